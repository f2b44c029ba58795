"""Areas and compass directions as people type them."""

import re
from dataclasses import dataclass

import numpy as np

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.parsing.squares import find_square
from bot.game.phrases import listed, quoted
from bot.game.visibility.known import Known
from bot.rules.grid.ground import Mask
from bot.rules.grid.square import COMPASS, Direction, Square

_WINDS = {"n": "north", "s": "south", "e": "east", "w": "west"}
DIRECTION_NAMES = {way: "-".join(_WINDS[c] for c in key) for key, way in COMPASS.items()}
DIRECTION_WORDS = COMPASS | {name.replace("-", ""): way for way, name in DIRECTION_NAMES.items()}


@dataclass(frozen=True)
class Region:
    """Some squares of the map, and how to say which."""

    squares: Mask
    name: str
    corners: tuple[Square, ...]


def find_area(view: Known, text: str) -> Region:
    """`C3`, `C3:F6` or `C3-F6`, several separated by commas or spaces."""
    if len(text) > limits.ROUTE_TEXT:
        raise RefusedError(f"An area may have {limits.ROUTE_TEXT} characters. Give it in parts.")
    squares = np.zeros((view.ground.height, view.ground.width), bool)
    names, corners = [], []
    for part in re.findall(r"[^\s,;]+", re.sub(r"\s*(?:[:\-–—]|\.\.)\s*", ":", text)) or [text]:
        ends = [find_square(view, end) for end in part.split(":", 1)]
        first = Square(min(end.x for end in ends), min(end.y for end in ends))
        last = Square(max(end.x for end in ends), max(end.y for end in ends))
        squares[first.y : last.y + 1, first.x : last.x + 1] = True
        names.append(str(first) if first == last else f"{first}:{last}")
        corners += [first, last]
    return Region(squares, listed(names), tuple(corners))


def find_direction(text: str) -> Direction:
    direction = DIRECTION_WORDS.get(re.sub(r"[\s\-]", "", text.casefold()))
    if direction is None:
        raise RefusedError(f"{quoted(text)} is not a direction. Use {listed(COMPASS, 'or')}.")
    return direction
