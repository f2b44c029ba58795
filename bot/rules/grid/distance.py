"""The length of a step, and the range between creatures."""

import math
from typing import Any, NamedTuple

import numpy as np

from bot.rules.grid.square import SQUARE_FEET, Feet, Position
from bot.rules.options import Diagonals

# An exact diagonal is a whole number of these, so that its sums come out the same in any order.
FINEST_FOOT = 2.0**-28
_EXACT = round(SQUARE_FEET * math.sqrt(2) / FINEST_FOOT) * FINEST_FOOT

# The cost of the first diagonal of a turn, and of the second; then the pair repeats.
DIAGONAL_FEET: dict[Diagonals, tuple[Feet, Feet]] = {
    "standard": (5, 5),
    "alternating": (5, 10),
    "exact": (_EXACT, _EXACT),
    "double": (10, 10),
}


class Body(NamedTuple):
    """The space that a creature fills: `width` squares a side, `tall` feet up from `z`."""

    x: int
    y: int
    z: int
    width: int = 1
    tall: int = SQUARE_FEET

    def at(self, position: Position) -> "Body":
        return Body(*position, self.width, self.tall)

    def overlaps(self, other: "Body") -> bool:
        return (
            self.x - other.width < other.x < self.x + self.width
            and self.y - other.width < other.y < self.y + self.width
            and self.z - other.tall < other.z < self.z + self.tall
        )


def squares_apart(start: Any, length: int, other_start: int, other_length: int) -> Any:
    """Return the distance between two spans on one axis: 0 if they overlap, 1 if adjacent.

    `start` may be a number or an array.
    """
    gaps = (start - (other_start + other_length - 1), other_start - length + 1 - start)
    return np.maximum(0, np.maximum(*gaps)) if isinstance(start, np.ndarray) else max(0, *gaps)


def feet_above(z: Any, tall: int, other: Body) -> Any:
    """Return the vertical range to a body, rounded up to whole squares. `z` may be an array."""
    gap = squares_apart(z, tall, other.z, other.tall)
    return (gap + (SQUARE_FEET - 1)) // SQUARE_FEET * SQUARE_FEET


def level_range(across: Any, down: Any, diagonals: Diagonals) -> Any:
    """Return the horizontal range across that many columns and rows. Adjacent is always 5 ft."""
    longer = (across + down + abs(across - down)) // 2
    if diagonals == "standard":
        return longer * SQUARE_FEET
    corners, (first, second) = across + down - longer, DIAGONAL_FEET[diagonals]
    extra = (corners + 1) // 2 * (first - SQUARE_FEET) + corners // 2 * (second - SQUARE_FEET)
    return longer * SQUARE_FEET + extra * (longer > 1)


def range_between(one: Body, other: Body, diagonals: Diagonals) -> Feet:
    """Return the range between two bodies' nearest squares: horizontal or vertical, if more."""
    across = squares_apart(one.x, one.width, other.x, other.width)
    down = squares_apart(one.y, one.width, other.y, other.width)
    return float(max(level_range(across, down, diagonals), feet_above(one.z, one.tall, other)))


def ranges_from(other: Body, xs: Any, ys: Any, zs: Any, body: Body, diagonals: Diagonals) -> Any:
    """Return `range_between` for a creature shaped like `body` at each of many positions."""
    across = squares_apart(xs, body.width, other.x, other.width)
    down = squares_apart(ys, body.width, other.y, other.width)
    return np.maximum(level_range(across, down, diagonals), feet_above(zs, body.tall, other))
