"""Stairs: a step between two squares that are far apart on the map."""

from collections import defaultdict
from collections.abc import Iterable

from bot.rules.grid.ground import Cells
from bot.rules.grid.masks import footprint
from bot.rules.grid.square import SQUARE_FEET, Position, Square
from bot.rules.model.mark import Mark

USUAL_FEET = 10
# From a top-left square, each top-left square that stairs lead to, and their length in feet.
Stairways = dict[Square, dict[Square, int]]


def are_apart(one: Square | Position, other: Square | Position) -> bool:
    """Return whether two places are too far apart for an ordinary step."""
    return abs(one.x - other.x) > 1 or abs(one.y - other.y) > 1


def stairways(marks: Iterable[Mark], width: int, widths: Cells) -> Stairways:
    """Return the ways by stairs, in both directions, for a creature `width` squares wide.

    It takes them from any place that covers one end to any that covers the other. `widths` is how
    wide it stands on each square, or 0 where it does not fit.
    """

    def covering(end: Square) -> list[Square]:
        offsets = ((dx, dy) for dx, dy in footprint(width) if dx <= end.x and dy <= end.y)
        return [
            Square(end.x - dx, end.y - dy)
            for dx, dy in offsets
            if widths[end.y - dy, end.x - dx] > max(dx, dy)
        ]

    ways: Stairways = defaultdict(dict)
    for mark in marks:
        if mark.kind == "stairs" and mark.to:
            feet = max(SQUARE_FEET, USUAL_FEET if mark.feet is None else mark.feet)
            for one in covering(mark.at):
                for other in covering(mark.to):
                    if are_apart(one, other):
                        ways[one][other] = ways[other][one] = min(feet, ways[one].get(other, feet))
    return dict(ways)
