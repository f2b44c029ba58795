"""Door geometry: the squares on a door's two sides, who is next to it, and who passes it."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Door
from bot.rules.grid.masks import footprint
from bot.rules.grid.square import Square
from bot.rules.grid.wall_segments import cut, distance_to

# In squares from a square's centre: a door on its edge, one that ends at its corner, and the
# farthest that a door drawn off the grid may lie and still be named by it.
ON_THE_EDGE, _AT_THE_CORNER, _NAMEABLE = 0.6, 0.75, 1.0
_BODY_INSET = 0.4
_NUDGE = 1e-3


def sides_of(door: Door) -> list[Square]:
    """Return the square that the door fills, or the two squares that it separates."""
    if door.square:
        return [door.square]
    x1, y1, x2, y2 = door.segment
    x, y = (x1 + x2) / 2, (y1 + y2) / 2
    # The nudges break the tie for a middle that lies on a grid line, or halfway between two.
    if abs(x2 - x1) >= abs(y2 - y1):
        points = [(x - _NUDGE, y + _NUDGE + half) for half in (-0.5, 0.5)]
    else:
        points = [(x + _NUDGE + half, y - _NUDGE) for half in (-0.5, 0.5)]
    sides = [Square(math.floor(across), math.floor(down)) for across, down in points]
    return [side for side in sides if min(side) >= 0] or [Square(0, 0)]


def distance_to_door(door: Door, square: Square) -> float:
    if door.square is None:
        return distance_to(door.segment, square.x + 0.5, square.y + 0.5)
    dx, dy = abs(door.square.x - square.x), abs(door.square.y - square.y)
    return math.hypot(max(0, dx - 0.5), max(0, dy - 0.5))


def doors_by(doors: Sequence[Door], square: Square) -> list[Door]:
    """Return the doors nearest to the square, if any is near. A double door counts once."""
    for limit in (0, ON_THE_EDGE, _NAMEABLE):
        if found := [door for door in doors if distance_to_door(door, square) <= limit]:
            return list({door.group or -door.id: door for door in found}.values())
    return []


def doors_crossed(doors: Sequence[Door], bodies: Sequence[Body]) -> dict[int, list[Door]]:
    """Return the doors that a path passes, by the index of the first step through each."""
    if not doors:
        return {}
    found: dict[int, list[Door]] = {}
    segments, waiting = np.array([door.segment for door in doors]), np.ones(len(doors), bool)
    for index, (start, end) in enumerate(pairwise(bodies)):
        width = min(start.width, end.width)
        left, top = min(start.x, end.x) + _BODY_INSET, min(start.y, end.y) + _BODY_INSET
        right = max(start.x + width, end.x + end.width) - _BODY_INSET
        bottom = max(start.y + width, end.y + end.width) - _BODY_INSET
        ring = [(left, top), (right, top), (right, bottom), (left, bottom)]
        sides = np.array([(*ring[side - 1], *ring[side]) for side in range(4)])
        xs, ys = segments[:, 0], segments[:, 1]
        inside = (left < xs) & (xs < right) & (top < ys) & (ys < bottom)
        crossed = waiting & (inside | cut(segments, sides))
        if crossed.any():
            found[index] = [doors[number] for number in np.flatnonzero(crossed).tolist()]
            waiting &= ~crossed
    return found


def is_next_to(door: Door, body: Body) -> bool:
    squares = (Square(body.x + dx, body.y + dy) for dx, dy in footprint(body.width))
    return any(distance_to_door(door, square) <= _AT_THE_CORNER for square in squares)
