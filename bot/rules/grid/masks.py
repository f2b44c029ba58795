"""Whole-map array operations. Arrays are indexed [y, x]."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.square import Direction


def beside(grid: Cells, dx: int, dy: int, outside: float = 0) -> Cells:
    """For each square, the value that lies (dx, dy) from it."""
    if not dx and not dy:
        return grid
    rows, columns = grid.shape[:2]
    result = np.full_like(grid, outside)
    if abs(dx) < columns and abs(dy) < rows:
        result[max(0, -dy) : rows - max(0, dy), max(0, -dx) : columns - max(0, dx)] = grid[
            max(0, dy) : rows - max(0, -dy), max(0, dx) : columns - max(0, -dx)
        ]
    return result


def footprint(width: int, entering: Direction | None = None) -> list[Direction]:
    """A creature's squares from its top-left one: all, or those that a step newly enters."""
    squares = [(x, y) for y in range(width) for x in range(width)]
    if entering is None or entering == (0, 0):
        return squares
    return [(x, y) for x, y in squares if (x + entering[0], y + entering[1]) not in squares]


def gather(
    grid: Cells, offsets: Iterable[Direction], combine: Any = np.bitwise_or, outside: float = 0
) -> Cells:
    """For each top-left square, the values under those squares of its footprint, combined."""
    shifted = (beside(grid, dx, dy, outside) for dx, dy in offsets)
    result = next(shifted)
    for more in shifted:
        result = combine(result, more)
    return result


def grown(mask: Mask) -> Mask:
    """The mask and every square next to it."""
    return gather(gather(mask, [(-1, 0), (0, 0), (1, 0)]), [(0, -1), (0, 0), (0, 1)])


def window(left: int, top: int, right: int, bottom: int) -> tuple[slice, slice]:
    """An index of those squares, right and bottom left out, that is safe off the map's edges."""
    return slice(max(0, top), max(0, bottom)), slice(max(0, left), max(0, right))


def squares_under(body: Body) -> tuple[slice, slice]:
    return window(body.x, body.y, body.x + body.width, body.y + body.width)
