"""Tab completion: commands, options, their choices, players and buttons."""

from collections.abc import AsyncGenerator, Iterable

from discord import AppCommandOptionType as Kind
from discord.app_commands import Parameter
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from bot.commands.core.completion import label_of
from bot.commands.core.slash_commands import SlashCommand, slash_commands
from bot.game.errors import RefusedError
from bot.terminal.parse import find_command, split_options
from bot.terminal.session import Session


class LineCompleter(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        """Offer nothing: `get_completions_async` does the work, since it may ask the database."""
        return ()

    async def get_completions_async(
        self, document: Document, event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        for completion in await self.complete(document.text_before_cursor):
            yield completion

    async def complete(self, line: str) -> list[Completion]:
        verb, space, rest = line.partition(" ")
        if space and verb == "as":
            return _starting_with(rest, dict.fromkeys(self._session.players.names, ""))
        if space and verb in ("click", "choose"):
            labels = self._session.screen.labels(self._session.user)
            return _starting_with(rest, dict.fromkeys(labels, ""))
        commands = {f"/{c.qualified_name}": c.description for c in slash_commands()}
        if found := _starting_with(line, commands):
            return found
        try:
            return await self._in_options(*find_command(line))
        except RefusedError:
            return []

    async def _in_options(self, command: SlashCommand, text: str) -> list[Completion]:
        bare, named = split_options(command, text)
        given = {option.name for option, _ in named}
        unused = [option for option in command.parameters if option.name not in given]
        option, typed = named[-1] if named else (next(iter(unused), None), bare)
        found = await self._values(command, option, typed) if option else []
        if " " in typed or not named:
            names = {f"{each.name}:": each.description for each in unused}
            found += _starting_with(typed.rpartition(" ")[2], names)
        return found

    async def _values(
        self, command: SlashCommand, option: Parameter, typed: str
    ) -> list[Completion]:
        if option.autocomplete:
            found = await self._session.suggest(command.qualified_name, option.name, typed)
            return (
                []
                if typed.endswith(" ")
                else [Completion(text, -len(typed), label_of(text)) for text in found]
            )
        if option.type is Kind.attachment:
            paths = PathCompleter(expanduser=True)
            return list(paths.get_completions(Document(typed), CompleteEvent()))
        fixed = {Kind.boolean: ["true", "false"], Kind.user: self._session.players.names}
        values = fixed.get(option.type, [choice.name for choice in option.choices])
        return _starting_with(typed, dict.fromkeys(values, ""))


def _starting_with(typed: str, described: dict[str, str]) -> list[Completion]:
    return [
        Completion(text, -len(typed), display_meta=description or None)
        for text, description in described.items()
        if text.casefold().startswith(typed.casefold())
    ]
