"""The declared commands as discord.py objects, for Discord's command tree and the terminal."""

import inspect
from collections.abc import Iterator
from functools import cache
from typing import Any, Protocol, cast, get_type_hints

import discord
from discord import app_commands

from bot.commands.core import registry
from bot.commands.core.registry import Handler, Upload, UserId

SlashCommand = app_commands.Command[Any, ..., None]
Root = SlashCommand | app_commands.Group | app_commands.ContextMenu


class Host(Protocol):
    """The Discord client, as the commands see it."""

    async def answer(
        self, interaction: discord.Interaction, name: str, arguments: dict[str, Any]
    ) -> None: ...

    async def suggest(
        self, interaction: discord.Interaction, name: str, option: str, typed: str
    ) -> list[app_commands.Choice[str]]: ...


class _UserOption(app_commands.Transformer[discord.Client]):
    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.user

    async def transform(self, interaction: discord.Interaction, value: discord.User) -> UserId:
        return UserId(value.id)


_DISCORD_TYPES: list[tuple[object, object]] = [
    (UserId, _UserOption),
    (UserId | None, _UserOption),
    (Upload, discord.Attachment),
    (Upload | None, discord.Attachment),
]


def roots() -> list[Root]:
    """What Discord is told of: top-level commands, groups and message commands, by name."""
    return _roots(tuple(sorted(registry.names("command", "message"))))


def slash_commands() -> Iterator[SlashCommand]:
    """Every command that can be typed; its `qualified_name` is its handler's name."""
    for root in roots():
        if isinstance(root, app_commands.Group):
            yield from (
                cast(SlashCommand, child) for child in sorted(root.commands, key=lambda c: c.name)
            )
        elif isinstance(root, app_commands.Command):
            yield root


@cache
def _roots(names: tuple[str, ...]) -> list[Root]:
    found: dict[str, Root] = {}
    for name in names:
        parent = name.rpartition(" ")[0]
        if registry.declaration(name).kind == "message":
            found[name] = _message_command(name)
        elif parent:
            group = app_commands.Group(name=parent, description=registry.group_description(parent))
            cast(app_commands.Group, found.setdefault(parent, group)).add_command(
                _slash_command(name)
            )
        else:
            found[name] = _slash_command(name)
    return [found[name] for name in sorted(found)]


def _slash_command(name: str) -> SlashCommand:
    async def callback(interaction: discord.Interaction, **arguments: object) -> None:
        await cast(Host, interaction.client).answer(interaction, name, arguments)

    declared = registry.declaration(name)
    callback.__doc__ = declared.handler.__doc__
    callback.__signature__ = _discord_signature(declared.handler)  # type: ignore[attr-defined]
    slash: SlashCommand = app_commands.command(name=name.rpartition(" ")[2])(callback)
    for option in declared.completers:
        _autocomplete(slash, name, option)
    return slash


def _message_command(name: str) -> app_commands.ContextMenu:
    async def callback(interaction: discord.Interaction, message: discord.Message) -> None:
        text = "\n".join(filter(None, [message.content, *map(embed_text, message.embeds)]))
        await cast(Host, interaction.client).answer(interaction, name, {"text": text})

    return app_commands.ContextMenu(name=name, callback=callback)


def embed_text(embed: discord.Embed) -> str:
    """All the text of an embed, in reading order."""
    fields = (part for field in embed.fields for part in (field.name, field.value))
    return "\n".join(filter(None, [embed.title, embed.description, *fields]))


def _discord_signature(function: Handler) -> inspect.Signature:
    context, *options = inspect.signature(function).parameters.values()
    hints = get_type_hints(function, localns={"Context": object})
    for index, option in enumerate(options):
        ours = hints[option.name]
        theirs = next((new for old, new in _DISCORD_TYPES if old == ours), ours)
        options[index] = option.replace(annotation=theirs)
    return inspect.Signature([context, *options])


def _autocomplete(slash: SlashCommand, name: str, option: str) -> None:
    async def choices(
        interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        return await cast(Host, interaction.client).suggest(interaction, name, option, typed)

    slash.autocomplete(option)(choices)
