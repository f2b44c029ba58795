"""Places on the grid, and their names."""

import re
from typing import NamedTuple

Feet = float
SQUARE_FEET = 5
# Sums of exact diagonals differ in their last bits, so comparisons of feet allow this much.
TOLERANCE = 1e-6

_NAME = re.compile(r"([a-z]{1,3})([0-9]{1,4})", re.IGNORECASE | re.ASCII)


class Square(NamedTuple):
    """A square's column and row, from zero. A1 is (0, 0), and covers (0, 0) to (1, 1)."""

    x: int
    y: int

    def __str__(self) -> str:
        return f"{column_name(self.x)}{self.y + 1}"


class Position(NamedTuple):
    """A creature's top-left square, and the elevation of its feet."""

    x: int
    y: int
    z: int

    @property
    def square(self) -> Square:
        return Square(self.x, self.y)


Direction = tuple[int, int]
COMPASS: dict[str, Direction] = {
    "n": (0, -1),
    "ne": (1, -1),
    "e": (1, 0),
    "se": (1, 1),
    "s": (0, 1),
    "sw": (-1, 1),
    "w": (-1, 0),
    "nw": (-1, -1),
}
DIRECTIONS = tuple(COMPASS.values())


def column_name(x: int) -> str:
    name = ""
    while x >= 0:
        x, letter = divmod(x, 26)
        name = chr(ord("A") + letter) + name
        x -= 1
    return name


def parse_square(text: str) -> Square | None:
    """Return the square that `text` names, on the map or not, or None if it names none."""
    match = _NAME.fullmatch(text.strip())
    if match is None:
        return None
    column = 0
    for letter in match[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return Square(column - 1, int(match[2]) - 1)


def format_feet(feet: Feet) -> str:
    """Format a distance as `30 ft`, or as `7.07 ft` when diagonals are exact."""
    return f"{round(feet, 2) + 0.0:.2f}".rstrip("0").rstrip(".") + " ft"
