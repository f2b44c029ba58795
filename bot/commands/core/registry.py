"""Declaring a command once, for Discord and the terminal alike.

    @command("move", complete={"token": tokens})
    async def move(ctx: Context, to: str, token: str | None = None) -> Reply:
        '''Move a token.

        Args:
            to: A square, waypoints or directions
            token: Whose move it is
        '''

Slash commands, presses and message commands share one namespace, since an offer may name any of
them. Each needs a row in `game/permissions/table.py`.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NewType, Protocol, TypeVar, cast

import bot.commands
from bot.game.permissions.table import PERMISSIONS
from bot.views.reply import Reply

if TYPE_CHECKING:
    from bot.commands.core.context import Context

UserId = NewType("UserId", int)


class Upload(Protocol):
    """An attachment in Discord, a path in the terminal."""

    @property
    def filename(self) -> str: ...

    @property
    def size(self) -> int: ...

    async def read(self) -> bytes: ...


Handler = Callable[..., Awaitable[Reply]]
Completer = Callable[["Context", str], Awaitable[list[str]]]
Kind = Literal["command", "press", "message"]
_Declared = TypeVar("_Declared", bound=Handler)


@dataclass(frozen=True)
class Declaration:
    kind: Kind
    handler: Handler
    completers: Mapping[str, Completer]


_declarations: dict[str, Declaration] = {}
_groups: dict[str, str] = {}


def group(name: str, description: str) -> None:
    """Describe the parent of the commands that are called `name something`."""
    _groups[name] = description


def command(
    name: str, *, complete: Mapping[str, Completer] | None = None
) -> Callable[[_Declared], _Declared]:
    """Declare a slash command. Its docstring describes it and, under `Args:`, its options."""
    return _declare(name, "command", complete or {})


def press(name: str) -> Callable[[_Declared], _Declared]:
    """Declare a handler that only buttons, menus and forms can name."""
    return _declare(name, "press", {})


def message_command(name: str) -> Callable[[_Declared], _Declared]:
    """Declare an entry in a message's Apps menu. The handler gets that message as `text`."""
    return _declare(name, "message", {})


def _declare(
    name: str, kind: Kind, completers: Mapping[str, Completer]
) -> Callable[[_Declared], _Declared]:
    def declare(function: _Declared) -> _Declared:
        if name in _declarations:
            raise ValueError(f"The command {name!r} is declared twice.")
        if name in PERMISSIONS:
            function = _with_permission(name, function)
        elif function.__module__.startswith("bot."):
            raise ValueError(f"The command {name!r} has no row in game/permissions/table.py.")
        _declarations[name] = Declaration(kind, function, completers)
        return function

    return declare


def _with_permission(name: str, function: _Declared) -> _Declared:
    """The handler, with its row of the permissions table in force for as long as it runs."""
    _, *options = inspect.signature(function).parameters

    @functools.wraps(function)
    async def checked(ctx: Context, *values: object, **named: object) -> Reply:
        ctx.running.append((name, dict(zip(options, values, strict=False)) | named))
        try:
            return await function(ctx, *values, **named)
        finally:
            ctx.running.pop()

    return cast(_Declared, checked)


def load() -> None:
    """Import every module of `bot.commands`, so that all the commands are declared."""
    for module in pkgutil.walk_packages(bot.commands.__path__, "bot.commands."):
        importlib.import_module(module.name)


def names(*kinds: Kind) -> list[str]:
    """The names of all the handlers of those kinds, in the order of their declaration."""
    return [name for name, declared in _declarations.items() if declared.kind in kinds]


def declaration(name: str) -> Declaration:
    """Raises KeyError for a name that nothing declares, as an old stored offer may hold."""
    return _declarations[name]


def handler(name: str) -> Handler:
    return declaration(name).handler


def completer(name: str, option: str) -> Completer | None:
    declared = _declarations.get(name)
    return declared.completers.get(option) if declared else None


def group_description(name: str) -> str:
    return _groups.get(name, "…")
