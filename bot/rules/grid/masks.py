"""Whole-map array operations. Arrays are indexed [y, x]."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.square import Direction


def beside(grid: Cells, dx: int, dy: int, outside: float = 0) -> Cells:
    """Return a shifted grid: for each square, the value that lies (dx, dy) from it."""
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
    """Return a creature's squares as offsets: all, or those that a step newly enters."""
    squares = [(x, y) for y in range(width) for x in range(width)]
    if entering is None or entering == (0, 0):
        return squares
    return [(x, y) for x, y in squares if (x + entering[0], y + entering[1]) not in squares]


def gather(
    grid: Cells, offsets: Iterable[Direction], combine: Any = np.bitwise_or, outside: float = 0
) -> Cells:
    """For each square, combine the grid's values at those offsets from it."""
    shifted = (beside(grid, dx, dy, outside) for dx, dy in offsets)
    result = next(shifted)
    for more in shifted:
        result = combine(result, more)
    return result


def grown(mask: Mask) -> Mask:
    """Return the mask with every square next to it added."""
    wider = mask.copy()
    wider[:, 1:] |= mask[:, :-1]
    wider[:, :-1] |= mask[:, 1:]
    result = wider.copy()
    result[1:] |= wider[:-1]
    result[:-1] |= wider[1:]
    return result


def window(left: int, top: int, right: int, bottom: int) -> tuple[slice, slice]:
    """Return slices for a rectangle, which may overhang the map. Right and bottom are excluded."""
    return slice(max(0, top), max(0, bottom)), slice(max(0, left), max(0, right))


def squares_under(body: Body) -> tuple[slice, slice]:
    """Return slices for the squares that a body covers."""
    return window(body.x, body.y, body.x + body.width, body.y + body.width)
