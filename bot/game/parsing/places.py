"""Reads a list of squares or tokens, such as the ends of a wall."""

import re

from bot.game import limits
from bot.game.errors import RefusedError, UnclearError, reading_part
from bot.game.parsing.directions import find_direction
from bot.game.parsing.squares import loose_square
from bot.game.parsing.tokens import exactly, find_place, find_tokens, matching, without_preposition
from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.grid.square import Direction, Square, parse_square

_SEPARATOR = re.compile(r"(?i)[,;:–—]|\.\.|\s(?:to|and)\s|(?<=\d)\s*-|^\s*from\s")
_HEIGHT = re.compile(r"(?i)(?:^|[\s,])(\d{1,3}) ?(?:ft\.?|feet) (?:up|high)\W*$")


def find_places(view: Known, text: str) -> list[Square | Token]:
    """Return one square or token, or several: `E1 E8`, `E1:E8`, `E1 to E8` or `Orc, Goblin 2`."""
    if len(text) > limits.ROUTE_TEXT:
        raise RefusedError(f"at may have {limits.ROUTE_TEXT} characters. Name fewer places.")
    tokens = view.tokens.values()
    if loose_square(text) or matching(tokens, text):
        return [find_place(view, text)]
    places, start = [], 0
    for part in filter(str.strip, _SEPARATOR.split(text)):
        words = part.split()
        is_list = all(parse_square(word) or exactly(tokens, word) for word in words)
        for name in words if is_list and not exactly(tokens, part) else [part.strip()]:
            start = text.index(name, start)
            with reading_part(text, start, start + len(name)):
                places.append(find_place(view, name))
            start += len(name)
    return places or [find_place(view, text)]


def split_off_height(text: str) -> tuple[str, int | None]:
    """Return the place and the feet in `K5, 20 ft up`. The feet are None if there are none."""
    found = _HEIGHT.search(text) if len(text) <= limits.ROUTE_TEXT else None
    return (text[: found.start()].rstrip(", "), int(found[1])) if found else (text, None)


def compass_direction(view: Known, text: str) -> Direction | None:
    """Return the direction that `north` or `se` names, unless a token could be meant."""
    if matching(view.tokens.values(), without_preposition(text)):
        return None
    try:
        return find_direction(text)
    except UnclearError:
        return None


def find_group(view: Known, text: str) -> list[Token]:
    """Return the tokens in `the goblins` or `between GO1 and GO2`, or none if it is not several."""
    names = re.sub(r"(?i)^\s*between\s+", "", without_preposition(text[: limits.ROUTE_TEXT]))
    squares = map(parse_square, re.findall(r"\w+", names))
    if any(square and view.ground.holds(square) for square in squares):
        return []
    try:
        tokens = find_tokens(view, names)
    except RefusedError:
        return []
    return tokens if len(tokens) > 1 else []
