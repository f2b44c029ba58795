"""Reads an area of the map: squares and rectangles."""

import re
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
    for ends in find_squares(view, _with_both_corners(view, text)):
        first = Square(min(end.x for end in ends), min(end.y for end in ends))
        last = Square(max(end.x for end in ends), max(end.y for end in ends))
        squares[first.y : last.y + 1, first.x : last.x + 1] = True
        names.append(str(first) if first == last else f"{first}:{last}")
        corners += [first, last]
    return Region(squares, listed(names), tuple(corners))


def _with_both_corners(view: Known, text: str) -> str:
    """Rewrites `row 2`, `column C` and `A1-3` as two corners."""
    last = Square(view.ground.width - 1, view.ground.height - 1)
    if row := re.fullmatch(r"(?i)\W*row\s*([0-9]+)\W*", text):
        return f"A{row[1]}:{str(last).rstrip('0123456789')}{row[1]}"
    if column := re.fullmatch(r"(?i)\W*col(?:umn)?\s+([a-z]{1,2})\W*", text):
        return f"{column[1]}1:{column[1]}{last.y + 1}"
    return re.sub(r"(?i)\b([a-z]{1,2})([0-9]+)[-–:]([0-9]+)(?=\s*(?:[,;.]|$))", r"\1\2:\1\3", text)
