"""Converts replies to discord.py's objects, and interactions to calls and button presses."""

import io
from dataclasses import dataclass
from typing import Any, cast

import discord
from discord import ui

from bot.chat.faults import DISCORD_FAULTS
from bot.commands.core.drawing import Drawn
from bot.game.errors import RefusedError
from bot.game.play import Actor
from bot.service import Call
from bot.views.reply import Form, Message

_LABEL_LIMIT = 80
_CHOICE_LIMIT = 100
_ALT_LIMIT = 1024
_FORM_TITLE_LIMIT = 45


@dataclass(frozen=True)
class AttachedFile:
    """An `Upload` from Discord. A failed download is reported to the user as a refusal."""

    attachment: discord.Attachment
    filename: str
    size: int

    async def read(self) -> bytes:
        try:
            return await self.attachment.read()
        except DISCORD_FAULTS:
            raise RefusedError("Discord would not hand over that file. Upload it again.") from None


def plain_argument(value: object) -> object:
    if isinstance(value, discord.Attachment):
        return AttachedFile(value, value.filename, value.size)
    return value


def call_of(interaction: discord.Interaction) -> Call:
    allowed = interaction.permissions
    in_thread = isinstance(interaction.channel, discord.Thread)
    manages = allowed.manage_channels or (in_thread and allowed.manage_threads)
    actor = Actor(interaction.user.id, manages or allowed.administrator)
    return Call(interaction.id, interaction.guild_id or 0, interaction.channel_id or 0, actor)


def new_message(part: Drawn) -> dict[str, Any]:
    """Builds the keyword arguments that discord.py's send methods take."""
    users = [discord.Object(user) for user in dict.fromkeys(part.message.pings)][:100]
    arguments = {
        "content": part.message.text or None,
        "allowed_mentions": discord.AllowedMentions(users=users or False),
        "suppress_embeds": True,  # an address in a name or a narration stays text
    }
    optional = {"files": _files(part), "view": _view(part.message)}
    return arguments | {name: value for name, value in optional.items() if value}


def edited_message(part: Drawn) -> dict[str, Any]:
    """Builds the keyword arguments for an edit that replaces the whole message."""
    return {"content": part.message.text, "attachments": _files(part), "view": _view(part.message)}


def modal(form: Form) -> ui.Modal:
    """Builds a form. Its id names the command to run, so an open form survives a restart."""
    dialog = ui.Modal(
        title=form.title[:_FORM_TITLE_LIMIT], custom_id=f"{form.command}:{form.argument}"
    )
    field: ui.TextInput[ui.Modal] = ui.TextInput(
        custom_id=form.argument,
        style=discord.TextStyle.paragraph,
        placeholder=form.placeholder[:_CHOICE_LIMIT] or None,
    )
    dialog.add_item(ui.Label(text=form.label[:_FORM_TITLE_LIMIT], component=field))
    dialog.stop()
    return dialog


def submitted(interaction: discord.Interaction) -> tuple[str, dict[str, Any]]:
    """Returns the command and arguments of a submitted form."""
    data = cast(dict[str, Any], interaction.data)
    command, _, argument = data["custom_id"].rpartition(":")
    return command, {argument: data["components"][0]["component"]["value"]}


def pressed(interaction: discord.Interaction) -> tuple[str, list[int]]:
    """Returns the id of the pressed message, and the index of each chosen offer (-1 for none)."""
    data = cast(dict[str, Any], interaction.data)
    message_id, _, place = data["custom_id"].rpartition(":")
    places = data.get("values") or [place]
    return message_id, [int(each) if each.isdecimal() else -1 for each in places]


def has_controls_of(posted: discord.Message, message: Message) -> bool:
    rows = (row.children for row in posted.components if isinstance(row, discord.ActionRow))
    return any((each.custom_id or "").startswith(f"{message.id}:") for r in rows for each in r)


def _files(part: Drawn) -> list[discord.File]:
    files = [discord.File(io.BytesIO(file.data), file.name) for file in part.message.files]
    if picture := part.picture:
        alt = picture.alt[:_ALT_LIMIT]
        files.insert(0, discord.File(io.BytesIO(picture.data), picture.filename, description=alt))
    return files


def _view(message: Message) -> ui.View | None:
    if not message.offers:
        return None
    view, place = ui.View(timeout=None), 0
    rows = [row for row in message.rows if row]
    for number, row in enumerate(rows):
        for button in row:
            view.add_item(
                ui.Button(
                    label=button.label[:_LABEL_LIMIT],
                    style=discord.ButtonStyle[button.style],
                    disabled=button.disabled,
                    custom_id=f"{message.id}:{place}",
                    row=number,
                )
            )
            place += 1
    if menu := message.menu:
        options = [
            discord.SelectOption(
                label=choice.label[:_CHOICE_LIMIT],
                description=choice.description[:_CHOICE_LIMIT] or None,
                value=str(index),
            )
            for index, choice in enumerate(menu.choices, place)
        ]
        view.add_item(
            ui.Select(
                custom_id=f"{message.id}:menu",
                placeholder=menu.prompt[:_CHOICE_LIMIT],
                options=options,
                max_values=len(options) if menu.several else 1,
                row=len(rows),
            )
        )
    view.stop()  # or discord.py would keep it; one listener routes every press
    return view
