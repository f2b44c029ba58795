"""Cones, lines and cubes that point from a creature, at any angle, upward or downward too.

The axis runs from the creature's centre to what it aims at. The shape's tip is on that axis, in
the middle of the creature's outermost square, and its length counts from the edge of its space.
An aim is three numbers, or three arrays to try many aims at once.
"""

import math
from typing import Any

import numpy as np

from bot.rules.grid.distance import Body
from bot.rules.grid.square import SQUARE_FEET, TOLERANCE
from bot.rules.model.zone import Aim, Zone
from bot.rules.shapes.solid import HALF_SQUARE, NUDGE_X, NUDGE_Y, Solid

_CONE_COSINE = math.cos(math.atan(0.5) + TOLERANCE)  # a cone is as wide as it is long
_TINY = 1e-12  # stands in for a zero that would be divided by


def aim_between(creature: Body, target: Body) -> Aim:
    """Return the aim from a creature's centre to the target's, level if their heights overlap."""
    shift = (target.width - creature.width) / 2
    top = target.z + target.tall - SQUARE_FEET
    return (
        (target.x - creature.x + shift) * SQUARE_FEET,
        (target.y - creature.y + shift) * SQUARE_FEET,
        float(min(max(creature.z, target.z), top) - creature.z),
    )


def tip_of(creature: Body, aim: tuple[Any, Any, Any]) -> tuple[Any, Any, Any]:
    """Return the tip: squares east and south of the creature's top-left corner, and feet up."""
    dx, dy, dz = aim
    outward = (creature.width - 1) / 2 / np.maximum(np.maximum(abs(dx), abs(dy)), _TINY)
    up = np.clip(dz, 0, creature.tall - SQUARE_FEET) + HALF_SQUARE
    return creature.width / 2 + dx * outward, creature.width / 2 + dy * outward, up


def pointed(zone: Zone, creature: Body, aim: tuple[Any, Any, Any], east: Any, south: Any) -> Solid:
    """Measure to the centres of squares that lie `east` and `south` of the creature's top-left."""
    tip_x, tip_y, tip_z = tip_of(creature, aim)
    distance = np.hypot(aim[0], aim[1])
    # The heading as seen from above. One that is straight up or down counts as east.
    dx = np.where(distance > 0, aim[0] / np.maximum(distance, _TINY), 1)
    dy = aim[1] / np.maximum(distance, _TINY)
    dominant = np.maximum(abs(dx), abs(dy))
    run = np.maximum(distance - (creature.width - 1) * HALF_SQUARE / dominant, 0)
    rise = aim[2] + HALF_SQUARE - tip_z
    is_level, pitch = abs(rise) < TOLERANCE, np.arctan2(rise, run)
    flat, steep = np.cos(pitch), np.sin(pitch)

    x, y = (east + 0.5 - tip_x) * SQUARE_FEET, (south + 0.5 - tip_y) * SQUARE_FEET
    forward = x * dx + y * dy
    edge = HALF_SQUARE / np.maximum(dominant * flat, abs(steep)) + TOLERANCE
    lowest, highest = _heights_between(forward * flat, steep, edge, edge + zone.size)
    if zone.shape == "cone":
        covers, low, high = _within_cone(np.hypot(x, y), forward, flat, steep)
    else:
        breadth = zone.size if zone.shape == "cube" else zone.breadth
        side = -1 if creature.width % 2 else 1
        covers = abs((x - side * NUDGE_X) * dy - (y - side * NUDGE_Y) * dx) <= breadth / 2
        below = np.where(is_level, HALF_SQUARE, breadth / 2)  # a level one rests on the floor
        low, high = _heights_between(-forward * steep, flat, -below, breadth - below)
    lowest, highest = np.maximum(lowest, low), np.minimum(highest, high)
    is_own_space = (np.minimum(east, south) >= 0) & (np.maximum(east, south) < creature.width)
    covers = covers & (lowest <= highest) & ~(is_own_space & is_level)

    ahead = (east == np.floor(tip_x + dx / dominant)) & (south == np.floor(tip_y + dy / dominant))
    middle = np.where(covers, (lowest + highest) / 2, 0)
    # Where it is thinner than a square, it still fills one.
    lowest = np.minimum(np.where(covers, lowest, 0), middle - HALF_SQUARE)
    highest = np.maximum(np.where(covers, highest, 0), middle + HALF_SQUARE)
    return Solid(covers | (ahead & is_level), tip_z + lowest, tip_z + highest)


def _heights_between(start: Any, slope: Any, least: Any, most: Any) -> tuple[Any, Any]:
    """Return the lowest and highest z for which `start + slope * z` is from `least` to `most`."""
    slope = np.where(abs(slope) < _TINY, _TINY, slope)
    one, other = (least - start) / slope, (most - start) / slope
    return np.minimum(one, other), np.maximum(one, other)


def _within_cone(away: Any, forward: Any, flat: Any, steep: Any) -> tuple[Any, Any, Any]:
    """Return whether the cone passes over points `away` from its tip, and between what heights.

    Looking from the tip up and down such a point's column, the angle to the axis is smallest at
    the elevation `nearest`, and stays inside the cone for `spare` to either side of it.
    """
    away = np.maximum(away, TOLERANCE)
    facing = forward / away * flat
    best = np.maximum(np.hypot(facing, steep), _TINY)
    nearest, spare = np.arctan2(steep, facing), np.arccos(np.minimum(_CONE_COSINE / best, 1))
    low, high = np.maximum(nearest - spare, -math.pi / 2), np.minimum(nearest + spare, math.pi / 2)
    return (best >= _CONE_COSINE) & (low <= high), away * np.tan(low), away * np.tan(high)
