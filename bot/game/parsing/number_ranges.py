"""Reads a run of numbered names, such as `GO1-3` or `goblins 2 to 4`."""

import re

from bot.game import limits
from bot.game.matching import match_key

_RANGE = re.compile(
    r"(?i)(\D+)([0-9]{1,3})\s*(?:[-–—]|\.{2,3}|…|(?:to|through|thru)\b)\s*(\D*)([0-9]{1,3})\W*"
)


def name_and_numbers(text: str) -> tuple[str, range] | None:
    """Returns `GO` and the numbers 1 to 3 for `GO1-3` or `GO1-GO3`, and None for any other text."""
    found = _RANGE.fullmatch(text) if len(text) <= 3 * limits.NAME else None
    if not found or not match_key(found[1]) or match_key(found[3]) not in ("", match_key(found[1])):
        return None
    first, last = sorted((int(found[2]), int(found[4])))
    return (found[1].strip(" #"), range(first, last + 1)) if first < last else None
