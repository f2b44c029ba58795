"""Rectangles of squares, such as the part of the map that a picture shows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.grid.ground import Mask
from bot.rules.grid.square import Square


class Crop(NamedTuple):
    """A rectangle of squares; `right` and `bottom` are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def at(cls, x: int, y: int, width: int = 1) -> "Crop":
        return cls(x, y, x + width, y + width)

    @property
    def columns(self) -> int:
        return self.right - self.left

    @property
    def rows(self) -> int:
        return self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        """The rows and columns, for indexing an array of the whole map."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def holds(self, x: int, y: int) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def meets(self, other: "Crop") -> bool:
        """Return whether the two rectangles share a square."""
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def join(self, other: "Crop") -> "Crop":
        """Return the smallest rectangle that holds both."""
        return Crop(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def within(self, other: "Crop") -> "Crop":
        """Return the part of this rectangle that lies inside the other."""
        return Crop(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def moved(self, dx: int, dy: int) -> "Crop":
        return Crop(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def grown(self, by: int) -> "Crop":
        return Crop(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def __str__(self) -> str:
        first, last = Square(self.left, self.top), Square(self.right - 1, self.bottom - 1)
        return str(first) if first == last else f"{first}:{last}"


def whole_map(known: Known) -> Crop:
    return Crop(0, 0, known.ground.width, known.ground.height)


def footprint(known: Known, token: Token) -> Crop:
    """Return the squares that a token stands on."""
    return Crop.at(*token.at, known.scene.width_of(token))


def bounds(mask: Mask) -> Crop | None:
    """Return the smallest rectangle that holds every square of a mask, or None if it is empty."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return None
    return Crop(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)


def runs(mask: Mask) -> list[tuple[int, int, int]]:
    """Return each unbroken run of squares in a mask's rows, as (row, start, stop)."""
    padded = np.zeros((mask.shape[0], mask.shape[1] + 2), bool)
    padded[:, 1:-1] = mask
    rows, columns = np.nonzero(padded[:, 1:] != padded[:, :-1])
    return list(zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True))


def span(parts: Sequence[Crop]) -> Crop:
    """Return the smallest rectangle that holds all of the parts."""
    lefts, tops, rights, bottoms = zip(*parts, strict=True)
    return Crop(min(lefts), min(tops), max(rights), max(bottoms))


def slid(first: int, length: int, low: int, high: int) -> int:
    """Return `first`, moved so that the length lies between the bounds, or centred if too long."""
    if length > high - low:
        return (low + high - length) // 2
    return min(max(first, low), high - length)
