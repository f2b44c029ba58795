"""Reads an area of the map: squares and rectangles."""

from dataclasses import dataclass

import numpy as np

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.parsing.squares import find_squares
from bot.game.phrases import listed
from bot.game.visibility.known import Known
from bot.rules.grid.ground import Mask
from bot.rules.grid.square import Square


@dataclass(frozen=True)
class Region:
    """Some squares of the map, with the text that names them and the rectangles' corners."""

    squares: Mask
    name: str
    corners: tuple[Square, ...]


def find_area(view: Known, text: str) -> Region:
    """Reads `C3`, `C3:F6`, `C3-F6` or `c 3 to f 6`, or several separated by commas or spaces."""
    if len(text) > limits.ROUTE_TEXT:
        raise RefusedError(f"An area may have {limits.ROUTE_TEXT} characters. Give it in parts.")
    squares = np.zeros((view.ground.height, view.ground.width), bool)
    names, corners = [], []
    for ends in find_squares(view, text):
        first = Square(min(end.x for end in ends), min(end.y for end in ends))
        last = Square(max(end.x for end in ends), max(end.y for end in ends))
        squares[first.y : last.y + 1, first.x : last.x + 1] = True
        names.append(str(first) if first == last else f"{first}:{last}")
        corners += [first, last]
    return Region(squares, listed(names), tuple(corners))
