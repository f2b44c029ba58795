"""Walls that a spell makes: the squares that one runs through, and its length."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from bot.rules.grid.board import Board
from bot.rules.grid.distance import level_range
from bot.rules.grid.square import DIRECTIONS, SQUARE_FEET, Feet, Square
from bot.rules.model.zone import Zone
from bot.rules.options import Diagonals
from bot.rules.shapes.solid import Solid


def squares_through(points: Sequence[Square]) -> list[Square]:
    """Return, in order, the squares on straight lines from each point's centre to the next's.

    Each shares an edge with the one before, so that nobody can step diagonally through the wall.
    """
    return [points[0], *(square for ends in pairwise(points) for square in _squares_after(*ends))]


def _squares_after(start: Square, end: Square) -> Iterator[Square]:
    across, down = abs(end.x - start.x), abs(end.y - start.y)
    dx, dy = (1 if end.x > start.x else -1), (1 if end.y > start.y else -1)
    columns = rows = 0
    while columns < across or rows < down:
        if (2 * columns + 1) * down <= (2 * rows + 1) * across and columns < across:
            columns += 1
        else:
            rows += 1
        yield Square(start.x + columns * dx, start.y + rows * dy)


def wall_length(points: Sequence[Square], diagonals: Diagonals) -> Feet:
    """Return the feet of a wall through those points, counted as a range is, ends included."""
    legs = (level_range(abs(b.x - a.x), abs(b.y - a.y), diagonals) for a, b in pairwise(points))
    is_ring = len(points) > 2 and points[0] == points[-1]
    return float(sum(legs) + (0 if is_ring else SQUARE_FEET))


def unbroken_stretch(board: Board, squares: Sequence[Square], index: int) -> list[Square]:
    """Return the run of a wall's squares around that one, as far as the map's own walls allow."""
    steps = board.passage(1).steps

    def is_joined(start: Square, end: Square) -> bool:
        bit = DIRECTIONS.index((end.x - start.x, end.y - start.y))
        return bool(steps.item(start.y, start.x) >> bit & 1)

    first = last = index
    while first > 0 and is_joined(squares[first], squares[first - 1]):
        first -= 1
    while last + 1 < len(squares) and is_joined(squares[last], squares[last + 1]):
        last += 1
    return list(squares[first : last + 1])


def along_squares(zone: Zone, east: Any, south: Any) -> Solid:
    """Measure a wall for squares `east` and `south` of its first. A thick one grows sideways."""
    covers = np.zeros(np.broadcast(east, south).shape, bool)
    thickness = max(1, zone.breadth // SQUARE_FEET)
    columns, rows = (max(axis) - min(axis) for axis in zip(*zone.squares, strict=True))
    wide, deep = (1, thickness) if columns >= rows else (thickness, 1)
    for x, y in zone.squares:
        left, top = x - wide // 2, y - deep // 2
        covers |= ((east >= left) & (east < left + wide)) & ((south >= top) & (south < top + deep))
    return Solid(covers, 0, zone.breadth)
