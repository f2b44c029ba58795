"""One thing that can be looked up, with what is said of it under every edition and setting."""

from dataclasses import dataclass, field

from bot.game.state.encounter import Settings
from bot.rules.options import Edition

BOOK_TITLES: dict[Edition, str] = {"2024": "SRD 5.2.1", "2014": "SRD 5.1"}


@dataclass(frozen=True)
class Line:
    """`text` is markdown. It holds `when` each of those settings has that value."""

    text: str
    when: tuple[tuple[str, str], ...] = ()

    def holds(self, settings: Settings) -> bool:
        return all(getattr(settings, name) == value for name, value in self.when)


@dataclass(frozen=True, kw_only=True)
class Topic:
    title: str
    also: tuple[str, ...] = ()  # other words that people type for it
    srd: dict[Edition, str] = field(default_factory=dict)  # its section in each book that has one
    rules: tuple[Line, ...] = ()
    rulings: tuple[Line, ...] = ()  # where the books leave it open
    settings: tuple[str, ...] = ()  # those that change it
    example: str = ""
    see: tuple[str, ...] = ()


@dataclass(frozen=True)
class Chapter:
    title: str
    topics: tuple[Topic, ...]
    index: Topic | None = None  # names its topics, if they are the rows of a table
