"""The errors that refuse a command or ask what it meant, and the commonest refusals."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from bot.game.matching import abbreviates, near_misses
from bot.game.phrases import listed, quoted

_MOST_SUGGESTIONS = 5


class RefusedError(Exception):
    """Nothing has changed. The message is plain text that names the cause and what would work."""


@dataclass(frozen=True)
class Reading:
    """One thing that the user may have meant, to be offered as a button."""

    label: str
    text: str  # what to put in place of the unclear text; it must have only one reading itself
    options: Mapping[str, object] = field(default_factory=dict)  # other options to set as well


class UnclearError(RefusedError):
    """Some typed text has several readings, or is a near miss for something.

    Each reading becomes a button that runs the same command again with `typed` corrected. `typed`
    is an option's value, or one item of a list in it. Give `option` if another option may well
    hold the same text. Readings must come only from what the user is allowed to know.
    """

    def __init__(
        self,
        message: str,
        typed: str = "",
        readings: Iterable[Reading] = (),
        option: str | None = None,
    ) -> None:
        super().__init__(message)
        self.typed, self.readings, self.option = typed, list(readings), option


@contextmanager
def reading_part(text: str, start: int, end: int) -> Iterator[None]:
    """Makes a question about `text[start:end]` a question about the whole of `text`."""
    try:
        yield
    except UnclearError as error:
        before, found, after = text[start:end].partition(error.typed or "\0")
        if found:
            before, after = text[:start] + before, after + text[end:]
            error.readings = [replace(r, text=before + r.text + after) for r in error.readings]
            error.typed = text
        raise


def unknown(
    kind: str, text: str, choices: Iterable[str], otherwise: str, option: str | None = None
) -> UnclearError:
    """Returns the refusal of a name that matches nothing.

    It suggests the choices that are near misses, or gives the advice `otherwise` if none is.
    """
    names = list(dict.fromkeys(choices))
    near = [*(name for name in names if abbreviates(text, name)), *near_misses(text, names)]
    near = list(dict.fromkeys(near))[:_MOST_SUGGESTIONS]
    advice = f"Did you mean {listed(near, 'or')}?" if near else otherwise
    message = f"There is no {kind} called {quoted(text)}. {advice}"
    return UnclearError(message, text, [Reading(name, name) for name in near], option)


def within(value: int, least: int, most: int, what: str, unit: str = "") -> int:
    """Returns the value if it is in bounds, and otherwise refuses it, giving the bounds."""
    if not least <= value <= most:
        raise RefusedError(f"{what} must be from {least:,} to {most:,}{unit}, not {value:,}.")
    return value
