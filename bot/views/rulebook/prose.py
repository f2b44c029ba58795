"""Reading what is written in `data/`.

A line there that starts with `[2014]` or `[2024 occupied:rules]` holds only under that edition and
those settings. `srd` is one section for both books, or a table of them by edition.
"""

import re
from functools import cache
from importlib import resources
from typing import TypeVar

import msgspec
from msgspec import Struct

from bot.rules.options import Edition
from bot.views.rulebook.topic import BOOK_TITLES, Line, Topic

_Shape = TypeVar("_Shape")
_WHEN = re.compile(r"\[([\w: ]+)\] ")


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    also: tuple[str, ...] = ()
    srd: str | dict[Edition, str] | None = None
    rules: tuple[str, ...] = ()
    rulings: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    example: str = ""
    see: tuple[str, ...] = ()

    def topic(self, title: str) -> Topic:
        srd = dict.fromkeys(BOOK_TITLES, self.srd) if isinstance(self.srd, str) else self.srd
        return Topic(
            title=title,
            also=self.also,
            srd=srd or {},
            rules=tuple(map(_line, self.rules)),
            rulings=tuple(map(_line, self.rulings)),
            settings=self.settings,
            example=self.example,
            see=self.see,
        )


def _line(text: str) -> Line:
    if not (found := _WHEN.match(text)):
        return Line(text)
    parts = (word.rpartition(":") for word in found[1].split())
    return Line(text[found.end() :], tuple((name or "rules", value) for name, _, value in parts))


def _read(name: str, shape: type[_Shape]) -> _Shape:
    text = (resources.files(__package__) / "data" / f"{name}.toml").read_text(encoding="utf-8")
    return msgspec.toml.decode(text, type=shape)


@cache
def entries(name: str) -> dict[str, Entry]:
    return _read(name, dict[str, Entry])


@cache
def setting_meanings() -> dict[str, dict[str, str]]:
    """By setting, what each value does. `N` is any number with no meaning of its own."""
    return _read("settings", dict[str, dict[str, str]])
