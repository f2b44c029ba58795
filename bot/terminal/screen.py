"""Showing replies, and remembering which buttons and menus each player can see."""

import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.text import Text

from bot.commands.core.drawing import draw
from bot.game.errors import RefusedError, unknown
from bot.service import Service
from bot.terminal.markdown import plain, styled
from bot.terminal.players import Players
from bot.views.reply import File, Message

PICTURE_NAME = "fivefoot-map"


@dataclass(frozen=True)
class Control:
    label: str
    message_id: str
    index: int


@dataclass(frozen=True)
class _Shown:
    only_for: int | None
    controls: list[Control]


class Screen:
    def __init__(self, service: Service, players: Players, console: Console, folder: Path) -> None:
        self._service = service
        self._players = players
        self._console = console
        self._folder = folder
        self._shown: deque[_Shown] = deque(maxlen=100)

    def say(self, text: str, style: str = "") -> None:
        self._print(plain(text, style))

    async def show(self, message: Message, user: int) -> None:
        """Print a message with its text map, and save its picture to a file."""
        if message.private:
            self.say(f"Only {self._players.name_of(user)} sees this:", "dim")
        for part in await draw(self._service, message, as_text=True):
            self._print(styled(part.message.text, self._players.name_of))
        if picture := (await draw(self._service, message))[0].picture:
            name = PICTURE_NAME + Path(picture.filename).suffix
            self._save("Picture", self._folder / name, picture.data)
        for file in message.files:
            self._save("Saved", self._unused_path(file), file.data)
        self._show_controls(message, user)
        self.say("")

    def find(self, typed: str, user: int) -> Control:
        """Find a control by its number in the latest list, or by its most recent label."""
        in_sight = list(self._in_sight(user))
        if not in_sight:
            raise RefusedError("There is no button to press yet. Try /help.")
        if typed.isdecimal() and len(typed) < 4:
            if not 1 <= int(typed) <= len(in_sight[0]):
                raise RefusedError(f"The latest buttons are numbered 1 to {len(in_sight[0])}.")
            return in_sight[0][int(typed) - 1]
        wanted = typed.casefold()
        everything = list(itertools.chain(*in_sight))
        exact = [each for each in everything if each.label.casefold() == wanted]
        latest = [each for each in in_sight[0] if each.label.casefold().startswith(wanted)]
        older = [each for each in everything if each.label.casefold().startswith(wanted)]
        ranked = [each for each in exact if each in latest] + latest + exact + older
        if not (wanted and ranked):
            raise unknown("button", typed, self.labels(user), "Type its label or its number.")
        return ranked[0]

    def labels(self, user: int) -> list[str]:
        return list(dict.fromkeys(c.label for each in self._in_sight(user) for c in each))

    def _in_sight(self, user: int) -> Iterator[list[Control]]:
        return (each.controls for each in self._shown if each.only_for in (None, user))

    def _show_controls(self, message: Message, user: int) -> None:
        controls: list[Control] = []
        places = itertools.count()

        def numbered(label: str, place: int) -> Text:
            controls.append(Control(label, message.id, place))
            return plain(f"[{len(controls)} {label}]", "bold blue")

        for row in message.rows:
            placed = zip(row, places, strict=False)
            if texts := [numbered(b.label, place) for b, place in placed if not b.disabled]:
                self._print(Text(" ").join(texts))
        if message.menu:
            self.say(message.menu.prompt)
            for choice, place in zip(message.menu.choices, places, strict=False):
                self._print(numbered(choice.label, place) + plain(f" {choice.description}", "dim"))
        if controls:
            self._shown.appendleft(_Shown(user if message.private else None, controls))

    def _unused_path(self, file: File) -> Path:
        first = self._folder / Path(file.name).name
        others = (first.with_stem(f"{first.stem}-{number}") for number in itertools.count(2))
        return next(path for path in itertools.chain([first], others) if not path.exists())

    def _save(self, what: str, path: Path, data: bytes) -> None:
        try:
            path.write_bytes(data)
        except OSError as error:
            self.say(f"{path} cannot be written: {error.strerror}.", "red")
        else:
            self.say(f"{what}: {path}", "dim")

    def _print(self, text: Text) -> None:
        self._console.print(text, soft_wrap=True)
