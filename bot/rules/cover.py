"""How much cover walls, the ground and other creatures give."""

from enum import IntEnum
from math import floor

import numpy as np

from bot.rules.grid.board import is_buried
from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Segment, Segments
from bot.rules.grid.lines import (
    INSET,
    corners_of,
    ground_between,
    squares_of,
    viewpoints,
    walls_between,
)
from bot.rules.grid.square import SQUARE_FEET, Position
from bot.rules.grid.wall_segments import cut
from bot.rules.model.creature import Creature
from bot.rules.scene import Scene


class Cover(IntEnum):
    NONE = 0
    HALF = 1
    THREE_QUARTERS = 2
    TOTAL = 3


COVER_BY_LINES = np.array([Cover.NONE, Cover.HALF, Cover.HALF, Cover.THREE_QUARTERS, Cover.TOTAL])


def cover(scene: Scene, viewer: Creature, target: Body) -> Cover:
    """The cover of the target's most open square, from the viewer's best corner.

    Creatures in the way give half cover at most.
    """
    board, eye, squares = scene.board, scene.body(viewer), squares_of(target)
    is_underground = is_buried(board, eye) or is_buried(board, target)
    if is_underground or ground_between(board, eye, np.array([target]))[0]:
        return Cover.TOTAL
    walls = _near_the_line(walls_between(board, eye, squares, windows=False), eye, target)
    eyes = viewpoints(board, eye, windows=False)
    shape = (len(eyes), len(squares), 4)
    lines = np.empty((*shape, 4))
    lines[..., :2], lines[..., 2:] = eyes[:, None, None], corners_of(squares, walls)
    flat = lines.reshape(-1, 4)
    by_walls = COVER_BY_LINES[cut(flat, walls).reshape(shape).sum(axis=2)]
    path = _middle_line(eye, target)
    left, top = min(eye.x, target.x), min(eye.y, target.y)
    right = max(eye.x + eye.width, target.x + target.width)
    bottom = max(eye.y + eye.width, target.y + target.width)

    def stands_in_the_way(body: Body) -> bool:
        if not (left - body.width < body.x < right and top - body.width < body.y < bottom):
            return False
        z = min(path, key=lambda p: (p.x - body.x) ** 2 + (p.y - body.y) ** 2).z
        level = body.z - SQUARE_FEET < z < body.z + body.tall + SQUARE_FEET / 2 + 1
        return level and not body.overlaps(eye) and not body.overlaps(target)

    living = (scene.bodies[c.id] for c in scene.creatures.values() if not scene.effect(c).dead)
    sides = [side for body in living if stands_in_the_way(body) for side in _outline(body)]
    by_creatures = cut(flat, np.array(sides).reshape(-1, 4)).reshape(shape).any(axis=2)
    return Cover(np.maximum(by_walls, by_creatures).min())


def _near_the_line(walls: Segments, one: Body, other: Body) -> Segments:
    """Leave out the walls that are too far to the side to come between the two."""
    x, y = one.x + one.width / 2, one.y + one.width / 2
    dx, dy = other.x + other.width / 2 - x, other.y + other.width / 2 - y
    sides = (walls[:, ::2] - x) * dy - (walls[:, 1::2] - y) * dx
    margin = max(one.width, other.width) * np.hypot(dx, dy)
    near: Segments = walls[(sides.min(axis=1) <= margin) & (sides.max(axis=1) >= -margin)]
    return near


def _middle_line(one: Body, other: Body) -> list[Position]:
    """The places along the line from the middle of one body to the middle of the other."""
    (x, y, z), end = (
        (b.x + b.width / 2, b.y + b.width / 2, b.z + b.tall / 2) for b in (one, other)
    )
    dx, dy, dz = end[0] - x, end[1] - y, end[2] - z
    parts = 2 * int(max(abs(dx), abs(dy))) + 1
    shares = (part / parts for part in range(parts + 1))
    return [Position(floor(x + dx * s), floor(y + dy * s), floor(z + dz * s)) for s in shares]


def _outline(body: Body) -> list[Segment]:
    left, top = body.x + INSET / 2, body.y + INSET / 2
    right, bottom = left + body.width - INSET, top + body.width - INSET
    ring = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return [(*ring[side - 1], *ring[side]) for side in range(4)]
