"""Clear lines, cover and who sees whom."""

from collections.abc import Iterator
from enum import IntEnum
from math import floor

import numpy as np

from bot.rules.grid.board import Board, is_buried
from bot.rules.grid.distance import Body, range_between
from bot.rules.grid.ground import Mask, Segments, Terrain
from bot.rules.grid.masks import footprint
from bot.rules.grid.square import SQUARE_FEET, Position
from bot.rules.grid.wall_segments import CENTRE_X, CENTRE_Y, Numbers, cut
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Zone
from bot.rules.scene import Scene
from bot.rules.zone_area import Area

_INSET = 0.01
_CORNERS = np.array([(x, y) for y in (_INSET, 1 - _INSET) for x in (_INSET, 1 - _INSET)])
_CENTRE = np.array([CENTRE_X, CENTRE_Y])


class Cover(IntEnum):
    NONE = 0
    HALF = 1
    THREE_QUARTERS = 2
    TOTAL = 3


_COVER_BY_LINES = np.array([Cover.NONE, Cover.HALF, Cover.HALF, Cover.THREE_QUARTERS, Cover.TOTAL])


def _corners(squares: Numbers, walls: Segments) -> Numbers:
    """Four points just inside each square. One cut off by a slanting wall falls to the centre."""
    points = (squares[:, None] + _CORNERS).reshape(-1, 2)
    centres = np.repeat(squares + _CENTRE, 4, axis=0)
    return np.where(cut(np.hstack([centres, points]), walls)[:, None], centres, points)


def _squares(body: Body) -> Numbers:
    return np.array([(body.x + x, body.y + y) for x, y in footprint(body.width)], float)


def _lines(viewer: Body, squares: Numbers, walls: Segments) -> Numbers:
    """Indexed [eye, square, corner]: from the viewer's corners to each square's."""
    own, last = _squares(viewer), viewer.width - 1
    corners = _corners(own[[0, last, last * viewer.width, -1]], walls)[::5]
    # A big creature also looks from along its sides, as into a doorway between its corners.
    eyes = np.vstack([corners, own + _CENTRE]) if last else corners
    lines = np.empty((len(eyes), len(squares), 4, 4))
    lines[..., :2] = eyes[:, None, None]
    lines[..., 2:] = _corners(squares, walls).reshape(-1, 4, 2)
    return lines


def _walls_between(board: Board, viewer: Body, squares: Numbers, windows: bool) -> Segments:
    (left, top), (right, bottom) = squares.min(axis=0), squares.max(axis=0) + 1
    x, y, _, width, _ = viewer
    bounds = (min(left, x), min(top, y), max(right, x + width), max(bottom, y + width))
    walls = board.walls_within(*np.add(bounds, (_INSET, _INSET, -_INSET, -_INSET)), windows=windows)
    if len(squares) > 16 or len(walls) < 64:
        return walls
    # Over a long way, only the walls near the line of sight can matter.
    start = _squares(viewer).mean(axis=0) + 0.5
    dx, dy = squares.mean(axis=0) + 0.5 - start
    sides = (walls[:, ::2] - start[0]) * dy - (walls[:, 1::2] - start[1]) * dx
    margin = 3 * np.hypot(dx, dy)
    near: Segments = walls[(sides.min(axis=1) <= margin) & (sides.max(axis=1) >= -margin)]
    return near


def clear_lines(board: Board, viewer: Body, squares: Numbers, *, windows: bool) -> Mask:
    """For each square, as rows of x and y, whether any line from the viewer reaches it."""
    walls = _walls_between(board, viewer, squares, windows)
    if not len(walls):
        return np.ones(len(squares), bool)
    lines = _lines(viewer, squares, walls)
    return np.asarray(~cut(lines.reshape(-1, 4), walls).reshape(lines.shape[:3]).all(axis=(0, 2)))


def has_clear_line(board: Board, viewer: Body, target: Body, *, windows: bool) -> bool:
    return bool(clear_lines(board, viewer, _squares(target), windows=windows).any())


def _between(one: Body, other: Body, lift: float) -> Iterator[Position]:
    """The places along the line between two bodies, taken `lift` of the way up each."""
    (x, y, z), end = (
        (b.x + b.width / 2, b.y + b.width / 2, b.z + b.tall * lift) for b in (one, other)
    )
    dx, dy, dz = end[0] - x, end[1] - y, end[2] - z
    parts = 2 * int(max(abs(dx), abs(dy))) + 1
    for part in range(parts + 1):
        share = part / parts
        yield Position(floor(x + dx * share), floor(y + dy * share), floor(z + dz * share))


def _ground_between(board: Board, viewer: Body, target: Body) -> bool:
    if is_buried(board, viewer) or is_buried(board, target):
        return True
    if board.is_flat:
        return False
    # A creature at an edge can lean over it, so the ground next to either one does not count.
    return any(
        board.heights[y, x] > z
        and not board.kinds[y, x] & Terrain.WATER
        and not any(
            b.x - 1 <= x <= b.x + b.width and b.y - 1 <= y <= b.y + b.width
            for b in (viewer, target)
        )
        for x, y, z in _between(viewer, target, 1)
    )


def _outline(body: Body) -> list[tuple[float, float, float, float]]:
    left, top = body.x + _INSET / 2, body.y + _INSET / 2
    right, bottom = left + body.width - _INSET, top + body.width - _INSET
    ring = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return [(*ring[side - 1], *ring[side]) for side in range(4)]


def cover(scene: Scene, viewer: Creature, target: Body) -> Cover:
    """From the viewer's best corner to the target's most open square. Creatures give only half."""
    eye, squares = scene.body(viewer), _squares(target)
    if _ground_between(scene.board, eye, target):
        return Cover.TOTAL
    walls = _walls_between(scene.board, eye, squares, windows=False)
    lines = _lines(eye, squares, walls)
    flat = lines.reshape(-1, 4)
    by_walls = _COVER_BY_LINES[cut(flat, walls).reshape(lines.shape[:3]).sum(axis=2)]
    path = list(_between(eye, target, 0.5))

    def stands_in_the_way(body: Body) -> bool:
        z = min(path, key=lambda p: (p.x - body.x) ** 2 + (p.y - body.y) ** 2).z
        level = body.z - SQUARE_FEET < z < body.z + body.tall + SQUARE_FEET / 2 + 1
        return level and not body.overlaps(eye) and not body.overlaps(target)

    living = (scene.bodies[c.id] for c in scene.creatures.values() if not scene.effect(c).dead)
    sides = [side for body in living if stands_in_the_way(body) for side in _outline(body)]
    by_creatures = cut(flat, np.array(sides).reshape(-1, 4)).reshape(lines.shape[:3]).any(axis=2)
    return Cover(np.maximum(by_walls, by_creatures).min())


def perceives(scene: Scene, viewer: Creature, target: Creature | None, body: Body) -> bool:
    """Whether senses, conditions and obscuring zones let it see that body. Walls are apart."""
    eye, senses = scene.body(viewer), viewer.senses
    feet = max(1, range_between(eye, body, scene.options.diagonals))
    if feet <= senses.blindsight:
        return True
    if scene.effect(viewer).blind:
        return False
    if target and scene.effect(target).invisible and feet > senses.truesight:
        return False
    squares = max(abs(eye.x - body.x), abs(eye.y - body.y)) + body.width
    return not any(
        space.touches(Body(*place))
        for zone, space in obscuring(scene, eye, squares)
        if not ("darkness" in zone.tags and feet <= senses.truesight)
        for place in _between(eye, body, 0)
    )


def obscuring(scene: Scene, eye: Body, squares: int) -> list[tuple[Zone, Area]]:
    """The zones that block sight, and may lie within so many squares of that body."""
    return [
        (zone, space)
        for zone, space in scene.obscuring
        if space.place[1].start - eye.width - squares < eye.x < space.place[1].stop + squares
        and space.place[0].start - eye.width - squares < eye.y < space.place[0].stop + squares
    ]
