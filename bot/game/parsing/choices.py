"""Picks the one name that a user meant from a list, or asks."""

from collections.abc import Iterable, Mapping

from bot.game.errors import Reading, UnclearError, unknown
from bot.game.matching import match_key, matches
from bot.game.phrases import listed, quoted


class AmbiguousError(UnclearError):
    """What was typed has more than one reading."""


def ambiguous(text: str, readings: Iterable[Reading], option: str | None = None) -> AmbiguousError:
    """Returns the question that asks which of several readings of `text` was meant."""
    readings = list(readings)
    choices = listed((reading.label for reading in readings), "or")
    return AmbiguousError(f"{quoted(text)} could be {choices}. Which?", text, readings, option)


def choose(
    kind: str,
    text: str,
    names: Iterable[str],
    otherwise: str,
    *,
    synonyms: Mapping[str, str] | None = None,
    option: str | None = None,
) -> str:
    """Returns the one of `names` that `text` means, in full or abbreviated.

    Several matches raise a question, and a near miss raises a suggestion; both become buttons.
    Anything else is refused as an unknown `kind`, with the advice `otherwise`. `synonyms` gives
    the name for other words, which must be typed in full.
    """
    names = list(names)
    for word, name in (synonyms or {}).items():
        if match_key(word) == match_key(text):
            return name
    found = matches(text, names)
    if len(found) > 1:
        raise ambiguous(text, (Reading(name, name) for name in found), option)
    if not found:
        raise unknown(kind, text, names, otherwise, option)
    return found[0]
