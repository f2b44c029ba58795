"""Declaring a command once, for Discord and the terminal alike.

    @command("move", complete={"token": tokens})
    async def move(ctx: Context, to: str, token: str | None = None) -> Reply:
        '''Move a token.

        Args:
            to: A square, waypoints or directions
            token: Whose move it is
        '''

The decorators return the function unchanged. Slash commands, presses and message commands share
one namespace, since an offer may name any of them.
"""

from __future__ import annotations

import importlib
import inspect
import pkgutil
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NewType, Protocol, TypeVar, cast, get_type_hints

import discord
from discord import app_commands

import bot.commands
from bot.views.reply import Reply

if TYPE_CHECKING:
    from bot.commands.context import Context

UserId = NewType("UserId", int)


class Upload(Protocol):
    """An attachment in Discord, a path in the terminal."""

    @property
    def filename(self) -> str: ...

    @property
    def size(self) -> int: ...

    async def read(self) -> bytes: ...


class Host(Protocol):
    """The Discord client, as the commands see it."""

    async def answer(
        self, interaction: discord.Interaction, name: str, arguments: dict[str, Any]
    ) -> None: ...

    async def suggest(
        self, interaction: discord.Interaction, name: str, option: str, typed: str
    ) -> list[app_commands.Choice[str]]: ...


Handler = Callable[..., Awaitable[Reply]]
Completer = Callable[["Context", str], Awaitable[list[str]]]
SlashCommand = app_commands.Command[Any, ..., None]
Root = SlashCommand | app_commands.Group | app_commands.ContextMenu
_Declared = TypeVar("_Declared", bound=Handler)

_handlers: dict[str, Handler] = {}
_completers: dict[tuple[str, str], Completer] = {}
_roots: dict[str, Root] = {}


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


def group(name: str, description: str) -> None:
    """Describe the parent of the commands that are called `name something`."""
    _group(name).description = description


def command(
    name: str, *, complete: Mapping[str, Completer] | None = None
) -> Callable[[_Declared], _Declared]:
    """Declare a slash command. Its docstring describes it and, under `Args:`, its options."""

    def declare(function: _Declared) -> _Declared:
        async def callback(interaction: discord.Interaction, **arguments: object) -> None:
            await cast(Host, interaction.client).answer(interaction, name, arguments)

        press(name)(function)
        callback.__doc__ = function.__doc__
        callback.__signature__ = _discord_signature(function)  # type: ignore[attr-defined]
        parent, _, leaf = name.rpartition(" ")
        slash: SlashCommand = app_commands.command(name=leaf)(callback)
        for option, suggest in (complete or {}).items():
            _completers[name, option] = suggest
            _autocomplete(slash, name, option)
        if parent:
            _group(parent).add_command(slash)
        else:
            _roots[name] = slash
        return function

    return declare


def press(name: str) -> Callable[[_Declared], _Declared]:
    """Declare a handler that only offers and forms can name."""

    def declare(function: _Declared) -> _Declared:
        if name in _handlers:
            raise ValueError(f"The command {name!r} is declared twice.")
        _handlers[name] = function
        return function

    return declare


def message_command(name: str) -> Callable[[_Declared], _Declared]:
    """Declare an entry in a message's Apps menu. The handler gets that message as `text`."""

    def declare(function: _Declared) -> _Declared:
        async def callback(interaction: discord.Interaction, message: discord.Message) -> None:
            text = message.content or "\n".join(e.description or "" for e in message.embeds)
            await cast(Host, interaction.client).answer(interaction, name, {"text": text})

        _roots[name] = app_commands.ContextMenu(name=name, callback=callback)
        return press(name)(function)

    return declare


def load() -> None:
    """Import every module of `bot.commands`, so that all the commands are declared."""
    for module in pkgutil.walk_packages(bot.commands.__path__, "bot.commands."):
        importlib.import_module(module.name)


def handler(name: str) -> Handler:
    """Raises KeyError for a name that nothing declares, as an old stored offer may hold."""
    return _handlers[name]


def completer(name: str, option: str) -> Completer | None:
    return _completers.get((name, option))


def roots() -> list[Root]:
    """What Discord is told of: top-level commands, groups and message commands, by name."""
    return [_roots[name] for name in sorted(_roots)]


def slash_commands() -> Iterator[SlashCommand]:
    """Every command that can be typed; its `qualified_name` is its handler's name."""
    for root in roots():
        if isinstance(root, app_commands.Group):
            yield from (
                cast(SlashCommand, child) for child in sorted(root.commands, key=lambda c: c.name)
            )
        elif isinstance(root, app_commands.Command):
            yield root


def _group(name: str) -> app_commands.Group:
    # A subcommand's module may be imported before the one that describes its group.
    if name not in _roots:
        _roots[name] = app_commands.Group(name=name, description="…")
    return cast(app_commands.Group, _roots[name])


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
