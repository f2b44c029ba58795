"""Reading a route as it was typed: squares, directions and tokens, in any mix."""

import re
from typing import Literal, NamedTuple

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.parsing.areas import DIRECTION_WORDS
from bot.game.parsing.tokens import exactly, find_place, find_token, matching, the_one
from bot.game.phrases import counted, quoted
from bot.game.visibility.known import Known
from bot.rules.grid.square import SQUARE_FEET, parse_square
from bot.rules.pathfinding.budget import MOST_STEPS
from bot.rules.pathfinding.router import Leg, Stride

Unit = Literal["feet", "squares"]

SYNTAX = "Give a square (G7), waypoints (C3 G7), directions (3e 2ne, 15ft n) or a token's name."
_WAYS: dict[str, tuple[int, int, int]] = {
    **{word: (*way, 0) for word, way in DIRECTION_WORDS.items()},
    **dict.fromkeys(("up", "u"), (0, 0, 1)),
    **dict.fromkeys(("down", "d"), (0, 0, -1)),
}
_WAY = "|".join(sorted(_WAYS, key=len, reverse=True))
_UNIT = r"ft\.?|feet|foot|['’]|squares?|sq\.?"
_STRIDE = re.compile(rf"([0-9]+)\s*({_UNIT})?\s*({_WAY})(?![a-z])", re.IGNORECASE)
_GAP = re.compile(r"(?:[\s,→>]|->)*")
_WORD = re.compile(r"(?:(?!->)[^\s,→>])+")
_COMPOUND = re.compile(r"(?<![a-z])(north|south)[\s-]?(east|west)", re.IGNORECASE)
_LONGEST_NAME = 8  # words


class RoutePart(NamedTuple):
    leg: Leg
    text: str


class UnitUnknownError(RefusedError):
    """A bare multiple of five: feet in one popular bot, squares in another."""

    def __init__(self, number: int, way: str) -> None:
        squares = counted(number // SQUARE_FEET, "square")
        super().__init__(
            f"Is “{number}{way}” {number} feet ({squares}) or "
            f"{number} squares? I will remember. “{number}ft {way}” and “{number}sq {way}” "
            "always work."
        )


def read_route(view: Known, text: str, unit: Unit | None) -> list[RoutePart]:
    if len(text) > limits.ROUTE_TEXT:
        raise RefusedError(f"A route may have {limits.ROUTE_TEXT} characters. Move in parts.")
    rest = _COMPOUND.sub(r"\1\2", text)
    parts, unsure = [], None
    while rest := _GAP.sub("", rest, count=1):
        stride = _STRIDE.match(rest)
        if stride and not exactly(view.tokens.values(), rest):
            number = int(stride[1])
            if not (stride[2] or unit) and number and number % SQUARE_FEET == 0:
                unsure = unsure or UnitUnknownError(number, stride[3].lower())
            part = RoutePart(_stride(stride, unit or "feet"), stride[0])
        else:
            part = _named(view, rest)
        parts.append(part)
        rest = rest[len(part.text) :]
        if len(parts) > limits.ROUTE_PARTS:
            raise RefusedError(f"A route may have {limits.ROUTE_PARTS} parts. Move in stages.")
    if not parts:
        raise RefusedError(f"That route is empty. {SYNTAX}")
    if unsure:
        raise unsure
    return parts


def _stride(found: re.Match[str], usual: Unit) -> Stride:
    number, unit = int(found[1]), (found[2] or "").lower()
    in_feet = not unit.startswith("s") if unit else usual == "feet" and number % SQUARE_FEET == 0
    if in_feet and number % SQUARE_FEET:
        raise RefusedError(f"{quoted(found[0])} is not a whole number of squares, of 5 ft each.")
    squares = number // SQUARE_FEET if in_feet else number
    if not 1 <= squares <= MOST_STEPS:
        raise RefusedError(f"{quoted(found[0])}: a route has from 1 to {MOST_STEPS:,} steps.")
    return Stride(*_WAYS[found[3].lower()], squares)


def _named(view: Known, rest: str) -> RoutePart:
    """The square, direction or token that `rest` begins with. A name may have several words."""
    ends = [word.end() for word in _WORD.finditer(rest)][:_LONGEST_NAME]
    word, tokens = rest[: ends[0]], view.tokens.values()
    square = parse_square(word)
    if square and view.ground.holds(square):
        return RoutePart(square, word)
    for end in reversed(ends):
        name = rest[:end]
        found = exactly(tokens, name)
        if found or (name != word and (found := matching(tokens, name))):
            return RoutePart(the_one(found, name), name)
    if word.casefold() in _WAYS:
        return RoutePart(Stride(*_WAYS[word.casefold()], 1), word)
    if square:
        return RoutePart(find_place(view, word), word)
    if matching(tokens, word):
        return RoutePart(find_token(view, word), word)
    if re.fullmatch(r"[0-9]+[a-z]{1,2}", word, re.IGNORECASE):
        swapped = re.sub(r"([0-9]+)(.*)", r"\2\1", word)
        if (meant := parse_square(swapped)) and view.ground.holds(meant):
            raise RefusedError(f"I cannot read {quoted(word)}. Did you mean {meant}? {SYNTAX}")
    if word[0].isalpha():
        try:
            find_token(view, word)
        except RefusedError as error:
            raise RefusedError(f"{error} {SYNTAX}") from None
    raise RefusedError(f"I cannot read {quoted(word)} in that route. {SYNTAX}")
