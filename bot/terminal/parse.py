"""Reading a typed line as a command, using the same parameters that Discord is given."""

import asyncio
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from discord import AppCommandOptionType as Kind
from discord.app_commands import Parameter

from bot.commands.core.slash_commands import SlashCommand, slash_commands
from bot.game.errors import RefusedError, unknown
from bot.game.phrases import listed, quoted
from bot.rules.grid.square import parse_square

_QUOTED = r'"(?:[^"\\]|\\.)*"'
# An area such as C3:F6 has a digit before its colon, and an address has slashes after it.
_PIECE = re.compile(rf"{_QUOTED}|(?<!\S)(?P<option>[a-z_]+):(?!//)", re.IGNORECASE)
_WORD = re.compile(rf"{_QUOTED}|\S+")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LARGEST_NUMBER = 2**53  # as in Discord


@dataclass(frozen=True)
class LocalFile:
    path: Path
    filename: str
    size: int

    async def read(self) -> bytes:
        try:
            return await asyncio.to_thread(self.path.read_bytes)
        except OSError as error:
            raise RefusedError(f"{self.filename} cannot be read: {error.strerror}.") from None


def find_command(line: str) -> tuple[SlashCommand, str]:
    """The command that a line starts with, and the rest of the line."""
    commands = {command.qualified_name: command for command in slash_commands()}
    line = line.lstrip().removeprefix("/")
    for length in (2, 1):
        words = line.split(maxsplit=length)
        if command := commands.get(" ".join(words[:length]).lower()):
            return command, "".join(words[length:])
    first = "".join(line.split()[:1]).lower()
    if family := [f"/{name}" for name in commands if name.startswith(f"{first} ")]:
        raise RefusedError(f"Say which: {listed(family, 'or')}.")
    if parse_square(first):
        raise RefusedError(f"To go there, type /move {first.upper()}.")
    raise unknown("command", f"/{first}", (f"/{name}" for name in commands), "Try /help.")


def split_options(command: SlashCommand, text: str) -> tuple[str, list[tuple[Parameter, str]]]:
    """Split a line into the text before the first `option:`, and the text of each named option."""
    marks = []
    for piece in _PIECE.finditer(text):
        if name := piece["option"]:
            if option := command.get_parameter(name.lower()):
                marks.append((option, piece))
            elif len(name) > 1 and text[piece.end() : piece.end() + 1].strip():
                names = [each.name for each in command.parameters]
                raise unknown("option", name, names, f"It goes: {usage(command)}")
    ends = [piece.start() for _, piece in marks] + [len(text)]
    named = [
        (option, text[piece.end() : end])
        for (option, piece), end in zip(marks, ends[1:], strict=True)
    ]
    return text[: ends[0]], named


def read_arguments(
    command: SlashCommand, text: str, user_id: Callable[[str], int]
) -> dict[str, object]:
    bare, named = split_options(command, text)
    given = {option.name for option, _ in named}
    rest = [option for option in command.parameters if option.name not in given]
    arguments: dict[str, object] = {}
    for option, typed in _assign_unnamed(command, _WORD.findall(bare), rest) + named:
        if option.name in arguments:
            raise RefusedError(f"{option.name} is given twice.")
        if typed.strip():
            arguments[option.name] = _value(option, _unquoted(typed.strip()), user_id)
    if missing := [o.name for o in command.parameters if o.required and o.name not in arguments]:
        raise RefusedError(f"That needs {listed(missing)}. It goes: {usage(command)}")
    return arguments


def usage(command: SlashCommand) -> str:
    options = (o.name.upper() if o.required else f"[{o.name}:]" for o in command.parameters)
    return " ".join([f"/{command.qualified_name}", *options])


def _assign_unnamed(
    command: SlashCommand, words: list[str], options: list[Parameter]
) -> list[tuple[Parameter, str]]:
    """Give unnamed words to options in order. The first that takes free text gets the surplus."""
    slots = [option for option in options if option.required]
    if not any(option.required for option in command.parameters):
        if words and (option := _option_for_url_or_file(" ".join(words), options)):
            return [(option, " ".join(words))]
        for option in options:
            slots.append(option)
            if _is_free_text(option):
                break
    surplus = max(0, len(words) - len(slots))
    shares = []
    for option in slots:
        count = 1
        if _is_free_text(option):
            count, surplus = 1 + surplus, 0
        shares.append((option, " ".join(words[:count])))
        words = words[count:]
    if words:
        raise RefusedError(f"{quoted(' '.join(words))} is left over. It goes: {usage(command)}")
    return shares


def _option_for_url_or_file(text: str, options: list[Parameter]) -> Parameter | None:
    """Return the one option that a URL or a file's name must be meant for, if the text is one."""
    if "://" in text:
        return next((option for option in options if option.name == "url"), None)
    if re.search(r"\.[^\W\d]\w{1,6}[\"']?$", text):
        return next((option for option in options if option.type is Kind.attachment), None)
    return None


def _is_free_text(option: Parameter) -> bool:
    return option.type is Kind.string and not option.choices


def _unquoted(text: str) -> str:
    if re.fullmatch(_QUOTED, text):
        return text[1:-1].replace("\\n", "\n").replace('\\"', '"')
    return text


def _value(option: Parameter, text: str, user_id: Callable[[str], int]) -> object:
    if option.choices or option.type is Kind.boolean:
        choices = {choice.name.lower(): choice.value for choice in option.choices}
        if (value := (choices or _TRUTH).get(text.lower())) is None:
            allowed = listed(choices or ("true", "false"), "or", most=25)
            raise RefusedError(f"{option.name} is {allowed}, not {quoted(text)}.")
        return value
    if option.type is Kind.user:
        return user_id(text)
    if option.type is Kind.attachment:
        return _file(text)
    if option.type is Kind.string:
        _check_range(option, len(text), " characters long")
        return text
    return _number(option, text)


def _number(option: Parameter, text: str) -> float:
    whole = option.type is Kind.integer
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        number = math.nan
    if not abs(number) <= _LARGEST_NUMBER:
        kind = "a whole number" if whole else "a number"
        raise RefusedError(f"{option.name} is {kind}, not {quoted(text)}.")
    _check_range(option, number)
    return number


def _check_range(option: Parameter, number: float, unit: str = "") -> None:
    if option.min_value is not None and number < option.min_value:
        raise RefusedError(f"{option.name} is at least {option.min_value}{unit}.")
    if option.max_value is not None and number > option.max_value:
        raise RefusedError(f"{option.name} is at most {option.max_value}{unit}.")


def _file(text: str) -> LocalFile:
    try:
        name = text.removeprefix("file:").strip("'")
        # A file that is dragged into a terminal may come with a backslash before each space.
        for path in (Path(each).expanduser() for each in (name, re.sub(r"\\(\W)", r"\1", name))):
            if path.is_file():
                return LocalFile(path, path.name, path.stat().st_size)
    except (OSError, RuntimeError):  # a name too long, or ~nobody
        pass
    raise RefusedError(f"There is no file called {quoted(text)}.")
