"""The form in which a shape says what it fills."""

from typing import Any, NamedTuple

from bot.rules.grid.square import SQUARE_FEET

HALF_SQUARE = SQUARE_FEET / 2
# An origin on a grid line is taken to lie this far off it, in squares or feet. That settles which
# side of a wall it is on, and which of two rows a line fills.
NUDGE_X, NUDGE_Y = 0.011, 0.007


class Solid(NamedTuple):
    """For each square that was asked about: whether the shape is over it, and at what heights.

    The heights are feet above the shape's origin. Each field is an array, or one value for all.
    """

    covers: Any
    lowest: Any
    highest: Any
