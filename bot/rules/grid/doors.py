"""Door geometry: the squares on a door's two sides, who is next to it, and who passes it."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from bot.rules.grid.distance import Body, feet_above
from bot.rules.grid.ground import Cells, Door, Segment
from bot.rules.grid.masks import footprint
from bot.rules.grid.square import SQUARE_FEET, Square
from bot.rules.grid.wall_segments import CENTRE_X, CENTRE_Y, cut, distance_to

# In squares from a square's centre: a door on its edge, one that ends at its corner, and the
# farthest that a door drawn off the grid may lie and still be named by it.
ON_THE_EDGE, _AT_THE_CORNER, _NAMEABLE = 0.6, 0.75, 1.01
_BODY_INSET = 0.4
_NUDGE = 1e-3


def sides_of(door: Door) -> list[Square]:
    """Return the square that a door fills, or the two squares that it separates."""
    if door.square:
        return [door.square]
    if steps := steps_across(door.segment):
        return list(steps[0])
    x1, y1, x2, y2 = door.segment
    x, y = (x1 + x2) / 2, (y1 + y2) / 2
    # The nudges pick one side for a middle that lies on a grid line, or halfway between two.
    if abs(x2 - x1) >= abs(y2 - y1):
        points = [(x - _NUDGE, y + _NUDGE + half) for half in (-0.5, 0.5)]
    else:
        points = [(x + _NUDGE + half, y - _NUDGE) for half in (-0.5, 0.5)]
    sides = [Square(math.floor(across), math.floor(down)) for across, down in points]
    return [side for side in sides if min(side) >= 0] or [Square(0, 0)]


@lru_cache(maxsize=2048)
def steps_across(segment: Segment) -> tuple[tuple[Square, Square], ...]:
    """List the straight steps that cross a segment, nearest to its middle first.

    Each is a pair of squares, the western or northern one first.
    """
    x1, x2 = segment[0] - CENTRE_X, segment[2] - CENTRE_X
    y1, y2 = segment[1] - CENTRE_Y, segment[3] - CENTRE_Y
    souths = [(off, Square(x, y), Square(x, y + 1)) for off, x, y in _crossings(x1, y1, x2, y2)]
    easts = [(off, Square(x, y), Square(x + 1, y)) for off, y, x in _crossings(y1, x1, y2, x2)]
    return tuple((start, end) for _, start, end in sorted(souths + easts) if min(start) >= 0)


def _crossings(u1: float, v1: float, u2: float, v2: float) -> Iterator[tuple[float, int, int]]:
    """For each whole `u` on a line, yield its distance from the middle, `u`, and `v` floored."""
    if u1 != u2:
        for u in range(math.ceil(min(u1, u2)), math.floor(max(u1, u2)) + 1):
            along = (u - u1) / (u2 - u1)
            yield round(abs(along - 0.5), 2), u, math.floor(v1 + along * (v2 - v1))


def leads_between(door: Door, *squares: Square) -> bool:
    """Whether some step through the door starts or ends on each of the squares."""
    steps = () if door.square else steps_across(door.segment)
    return any(set(squares) <= set(step) for step in steps)


def distance_to_door(door: Door, square: Square) -> float:
    if door.square is None:
        return distance_to(door.segment, square.x + 0.5, square.y + 0.5)
    dx, dy = abs(door.square.x - square.x), abs(door.square.y - square.y)
    return math.hypot(max(0, dx - 0.5), max(0, dy - 0.5))


def doors_by(doors: Sequence[Door], square: Square) -> list[Door]:
    """Return the doors nearest to the square, if any is near. The leaves of a door count once."""
    near = [(door, away) for door in doors if (away := distance_to_door(door, square)) <= _NAMEABLE]
    filling = [door for door, _ in near if door.square == square]
    on_an_edge = [door for door, away in near if away <= ON_THE_EDGE or leads_between(door, square)]
    return one_leaf_each(filling or on_an_edge or [door for door, _ in near])


def one_leaf_each(leaves: Sequence[Door]) -> list[Door]:
    """Keep one leaf of each door: if possible, one that can be walked through."""
    ranked = sorted(leaves, key=lambda leaf: bool(leaf.square or steps_across(leaf.segment)))
    kept = {leaf.group or -leaf.id: leaf for leaf in ranked}
    return sorted(kept.values(), key=lambda leaf: leaf.id)


def doors_crossed(doors: Sequence[Door], bodies: Sequence[Body]) -> dict[int, list[Door]]:
    """Return the doors that a path passes, by the index of the first step through each."""
    if not doors:
        return {}
    found: dict[int, list[Door]] = {}
    segments, waiting = np.array([door.segment for door in doors]), np.ones(len(doors), bool)
    for index, (start, end) in enumerate(pairwise(bodies)):
        if max(abs(end.x - start.x), abs(end.y - start.y)) > 1:  # stairs pass no door
            continue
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
    """Whether the body is beside the door on the map, whatever its height."""
    squares = (Square(body.x + dx, body.y + dy) for dx, dy in footprint(body.width))
    return any(
        away <= _AT_THE_CORNER or leads_between(door, square)
        for square in squares
        if (away := distance_to_door(door, square)) <= _NAMEABLE
    )


def is_level_with(door: Door, body: Body, heights: Cells) -> bool:
    """Whether the body is neither too high nor too low to reach a door on a floor of `heights`."""
    rows, columns = heights.shape
    floors = [int(heights[min(y, rows - 1), min(x, columns - 1)]) for x, y in sides_of(door)]
    doorway = Body(0, 0, min(floors), tall=max(floors) - min(floors) + SQUARE_FEET)
    return bool(feet_above(body.z, body.tall, doorway) <= SQUARE_FEET)
