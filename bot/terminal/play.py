"""`fivefoot play`: a prompt with history and completion, or lines from a pipe."""

import io
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from prompt_toolkit import PromptSession
from rich.console import Console

from bot.commands.core import registry
from bot.service import Service
from bot.terminal.completion import LineCompleter
from bot.terminal.players import Players
from bot.terminal.screen import Screen
from bot.terminal.session import ReadLine, Session


async def play(database_url: str) -> None:
    registry.load()
    service = await Service.open(database_url)
    try:
        players = await Players.load(service)
        screen = Screen(service, players, Console(highlight=False), Path())
        session = Session(service, players, screen)
        await session.open()
        if sys.stdin.isatty():
            commands = PromptSession[str](completer=LineCompleter(session))
            await session.play(partial(_ask, commands), partial(_ask, PromptSession[str]()))
        else:
            if isinstance(sys.stdin, io.TextIOWrapper):
                sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
            read = _piped(sys.stdin, screen)
            await session.play(read, read)
    finally:
        await service.close()


async def _ask(prompts: PromptSession[str], prompt: str) -> str | None:
    try:
        return await prompts.prompt_async(prompt)
    except KeyboardInterrupt:  # Ctrl+C drops the line, and on an empty one leaves
        return "" if prompts.default_buffer.text else None
    except EOFError:
        return None


def _piped(source: Iterable[str], screen: Screen) -> ReadLine:
    """Read lines from a pipe, echoing each so that the output reads as a transcript."""
    lines = iter(source)

    async def read(prompt: str) -> str | None:
        if (line := next(lines, None)) is None:
            return None
        line = line.rstrip("\r\n")
        screen.say(prompt + line, "bold")
        return line

    return read
