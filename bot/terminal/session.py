"""A game in a terminal: each typed line becomes a command or a button press."""

import secrets
from collections.abc import Awaitable, Callable

from discord import app_commands

from bot.commands.core import dispatch
from bot.commands.core.context import Context
from bot.commands.core.slash_commands import roots, slash_commands
from bot.game.errors import RefusedError
from bot.game.play import Actor
from bot.service import Call, Service, StoreError
from bot.terminal import sample
from bot.terminal.parse import find_command, read_arguments
from bot.terminal.players import FIRST, Players
from bot.terminal.screen import Screen
from bot.views.reply import Reply

GUILD = 0  # no real Discord server or channel has these ids
CHANNEL = 1
GUIDE = (
    "Type commands as in Discord: /move G7, /range, /help. Press a button by its number or with "
    "`click LABEL`. `as NAME` switches player, and `quit` leaves."
)
_SAMPLE_NOTE = "terminal:sample"

ReadLine = Callable[[str], Awaitable[str | None]]  # given a prompt; None at the end of input


class Session:
    def __init__(self, service: Service, players: Players, screen: Screen) -> None:
        self._service = service
        self.players = players
        self.screen = screen
        self.user = players.id_of(FIRST)

    async def open(self) -> None:
        """Show the last encounter, or the first time a sample."""
        if not await self._service.note(_SAMPLE_NOTE):
            for line in sample.LINES if await self._service.look(CHANNEL) is None else ():
                await self._mark_posted(await self._command(line))
            await self._service.set_note(_SAMPLE_NOTE, "made")
            self.screen.say(sample.WELCOME)
        await self._show(await self._command("/map"))
        self.screen.say(GUIDE, "dim")

    async def play(self, read: ReadLine, read_text: ReadLine) -> None:
        """Run lines until `quit` or the end of input. `read_text` reads a pasted text."""
        while (line := await read(f"{self.players.name_of(self.user)}> ")) is not None:
            line = line.strip()
            if line.lower().removeprefix("/") in ("quit", "exit"):
                return
            if line and not line.startswith("#"):
                try:
                    await self._show(await self._run_line(line, read_text))
                except (RefusedError, StoreError) as error:
                    self.screen.say(f"{error}\n", "red")

    async def suggest(self, name: str, option: str, typed: str) -> list[str]:
        return await dispatch.suggest(Context(self._service, self._call()), name, option, typed)

    async def _run_line(self, line: str, read_text: ReadLine) -> Reply:
        verb, *rest = line.split()
        if verb.lower() == "as":
            self.user = self.players.id_of(" ".join(rest))
            await self.players.save()
            return Reply()
        if pressed := self._button_named(line):
            control = self.screen.find(pressed, self.user)
            call = self._call()
            reply = await dispatch.run_offer(self._service, call, control.message_id, control.index)
        elif name := _message_command(line):
            return await self._paste(name, "text", "The message", read_text)
        else:
            reply = await self._command(line)
        if form := reply.form:
            return await self._paste(form.command, form.argument, form.label, read_text)
        return reply

    def _button_named(self, line: str) -> str | None:
        """Return the button that a line presses, if any.

        That is whatever follows `click`, or a bare number, or a whole label that is not a command.
        """
        verb, *rest = line.split()
        if verb.lower() in ("click", "choose"):
            if not rest:
                raise RefusedError("Say which button, by its label or its number.")
            return " ".join(rest)
        labels = {label.casefold() for label in self.screen.labels(self.user)}
        commands = {command.qualified_name for command in slash_commands()}
        return line if line.isdecimal() or line.casefold() in labels - commands else None

    async def _command(self, line: str) -> Reply:
        command, text = find_command(line)
        arguments = read_arguments(command, text, self.players.id_of)
        await self.players.save()
        return await self._run(command.qualified_name, arguments)

    async def _paste(self, name: str, argument: str, label: str, read_text: ReadLine) -> Reply:
        self.screen.say(f"{label} (paste it, then an empty line):")
        lines: list[str] = []
        while (line := await read_text("")) is not None and (line.strip(" ") or not lines):
            if line.strip(" "):
                lines.append(line)
        return await self._run(name, {argument: "\n".join(lines)})

    async def _run(self, name: str, arguments: dict[str, object]) -> Reply:
        return await dispatch.run(Context(self._service, self._call()), name, arguments)

    async def _show(self, reply: Reply) -> None:
        for message in reply.messages:
            await self.screen.show(message, self.user)
        await self._mark_posted(reply)

    async def _mark_posted(self, reply: Reply) -> None:
        await self._service.posted(CHANNEL, *(m.id for m in reply.messages if not m.private))

    def _call(self) -> Call:
        # The terminal's owner manages its one channel, whoever they play as.
        actor = Actor(self.user, manages_channel=self.user == self.players.id_of(FIRST))
        return Call(-1 - secrets.randbits(62), GUILD, CHANNEL, actor)


def _message_command(line: str) -> str | None:
    menus = (root for root in roots() if isinstance(root, app_commands.ContextMenu))
    wanted = line.removeprefix("/").casefold()
    return next((menu.name for menu in menus if menu.name.casefold() == wanted), None)
