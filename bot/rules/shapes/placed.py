"""Shapes that are measured from a grid corner, or outward from a creature's space."""

import math
from typing import Any

import numpy as np

from bot.rules.grid.distance import Body, level_range, squares_apart
from bot.rules.grid.square import SQUARE_FEET, TOLERANCE
from bot.rules.model.zone import Zone
from bot.rules.options import Diagonals
from bot.rules.shapes.solid import NUDGE_X, NUDGE_Y, Solid


def emanation(zone: Zone, source: Body, east: Any, south: Any, diagonals: Diagonals) -> Solid:
    """Measure by grid range, for squares that lie `east` and `south` of the source's top-left."""
    across, down = (squares_apart(offset, 1, 0, source.width) for offset in (east, south))
    covers = level_range(across, down, diagonals) <= zone.size + TOLERANCE
    return Solid(covers, -zone.size, source.tall + zone.size)


def from_corner(zone: Zone, east: Any, south: Any) -> Solid:
    """Measure to the centres of squares, counted from the one whose top-left is the origin."""
    x, y = (east + 0.5) * SQUARE_FEET, (south + 0.5) * SQUARE_FEET
    size = zone.size + TOLERANCE
    if zone.shape == "cube":
        return Solid((x > 0) & (x < size) & (y > 0) & (y < size), 0, zone.size)
    if zone.shape == "cylinder":
        return Solid(x**2 + y**2 <= size**2, 0, 2 * size)
    if zone.shape == "sphere":
        spare = size**2 - x**2 - y**2
        rise = np.sqrt(np.maximum(spare, 0))
        return Solid(spare >= 0, -rise, rise)
    dx, dy = np.array(zone.direction) / math.hypot(*zone.direction)
    along = x * dx + y * dy
    aside = np.abs((x - NUDGE_X) * dy - (y - NUDGE_Y) * dx)
    half = along / 2 + NUDGE_X if zone.shape == "cone" else zone.breadth / 2
    covers = (along > TOLERANCE) & (along <= size) & (aside <= half)
    return Solid(covers, -half, half) if zone.shape == "cone" else Solid(covers, 0, zone.breadth)
