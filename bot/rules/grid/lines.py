"""Straight lines between the corners of squares, and the walls and ground that stop them."""

import math

import numpy as np

from bot.rules.grid.board import Board
from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Mask, Segments, Terrain
from bot.rules.grid.masks import footprint
from bot.rules.grid.wall_segments import CENTRE_X, CENTRE_Y, Indices, Numbers, crosses, cut, runs

# Corners are taken this far inside their square, so that a line along a wall is not cut by it.
INSET = 0.01
_CORNERS = np.array([(x, y) for y in (INSET, 1 - INSET) for x in (INSET, 1 - INSET)])
_CENTRE = np.array([CENTRE_X, CENTRE_Y])
_CORNERS_AND_CENTRE = np.vstack([_CORNERS, _CENTRE])
# Up to this many pairs of a line and a wall, testing them all is quicker than sorting by angle.
_FEW_PAIRS = 6_000
# Among more walls than this, the nearest are tried first, ring by ring: they stop most lines.
_MANY_WALLS, _RINGS = 3_000, (8, 32)


def squares_of(body: Body) -> Numbers:
    """The squares that a body fills, as rows of x and y."""
    return np.array([(body.x + x, body.y + y) for x, y in footprint(body.width)], float)


def walls_between(board: Board, viewer: Body, squares: Numbers, *, windows: bool) -> Segments:
    """The walls in the smallest rectangle that holds the viewer and those squares."""
    (left, top), (right, bottom) = squares.min(axis=0), squares.max(axis=0) + 1
    x, y, _, width, _ = viewer
    bounds = (min(left, x), min(top, y), max(right, x + width), max(bottom, y + width))
    return board.walls_within(*np.add(bounds, (INSET, INSET, -INSET, -INSET)), windows=windows)


def _corners_cut_off(squares: Numbers, walls: Segments) -> Mask:
    """Indexed [square, corner]: whether a wall stands between that corner and the centre."""
    corners = (squares[:, None] + _CORNERS).reshape(-1, 2)
    centres = np.repeat(squares + _CENTRE, 4, axis=0)
    return cut(np.hstack([centres, corners]), walls).reshape(-1, 4)


def corners_of(squares: Numbers, walls: Segments) -> Numbers:
    """Indexed [square, corner]. The centre stands in for a corner that a slanting wall cuts off."""
    offsets = np.where(_corners_cut_off(squares, walls)[..., None], _CENTRE, _CORNERS)
    return np.asarray(squares[:, None] + offsets)


def viewpoints(board: Board, viewer: Body, *, windows: bool) -> Numbers:
    """The points that a creature looks from: its four corners."""
    own, last = squares_of(viewer), viewer.width - 1
    walls = walls_between(board, viewer, own, windows=windows)
    corners = corners_of(own[[0, last, last * viewer.width, -1]], walls).reshape(-1, 2)[::5]
    # A big creature also looks from along its sides, as into a doorway between its corners.
    return np.vstack([corners, own + _CENTRE]) if last else corners


def clear_lines(board: Board, viewer: Body, squares: Numbers, *, windows: bool) -> Mask:
    """For each square (a row of x and y), whether a line from the viewer reaches a corner of it.

    With `windows`, they stop a line as walls do.
    """
    walls = walls_between(board, viewer, squares, windows=windows)
    if not len(walls):
        return np.ones(len(squares), bool)
    x, y, _, width, _ = viewer
    rings = [
        board.walls_within(x - by, y - by, x + width + by, y + width + by, windows=windows)
        for by in (_RINGS if len(walls) > _MANY_WALLS else ())
    ]
    points = (squares[:, None] + _CORNERS_AND_CENTRE).reshape(-1, 2)
    reached = np.zeros(len(points), bool)
    for eye in viewpoints(board, viewer, windows=windows):
        left = np.flatnonzero(~reached)
        for near in rings:
            if len(left):
                left = left[~stopped_lines(eye, points[left], near)]
        if len(left):
            if rings:  # only the walls around the lines that are left can stop them
                ends = np.vstack([eye, points[left]])
                walls = board.walls_within(*ends.min(axis=0), *ends.max(axis=0), windows=windows)
            reached[left[~stopped_lines(eye, points[left], walls)]] = True
    corners, centres = reached.reshape(-1, 5)[:, :4], reached[4::5]
    clear: Mask = corners.any(axis=1) & centres
    # Where only one of the two is reached, it matters whether the centre stands in for a corner.
    unsure = corners.any(axis=1) != centres
    if unsure.any():
        cut_off = _corners_cut_off(squares[unsure], _walls_on(board, squares[unsure], windows))
        clear[unsure] = np.where(cut_off, centres[unsure, None], corners[unsure]).any(axis=1)
    return clear


def _walls_on(board: Board, squares: Numbers, windows: bool) -> Segments:
    """The walls that may pass through any of those squares."""
    boxes = np.hstack([squares + INSET, squares + 1 - INSET])
    return np.vstack([board.walls_within(*box, windows=windows) for box in boxes])


def stopped_lines(eye: Numbers, points: Numbers, walls: Segments) -> Mask:
    """For each point, whether a wall lies between it and the eye."""
    lines = np.empty((len(points), 4))
    lines[:, :2], lines[:, 2:] = eye, points
    if len(points) * len(walls) <= _FEW_PAIRS:
        return cut(lines, walls)
    # Sort the lines by angle, and test each wall against only those in the angle that it fills.
    angles = np.arctan2(points[:, 1] - eye[1], points[:, 0] - eye[0])
    order = np.argsort(angles)
    twice_round = np.concatenate([angles[order], angles[order] + math.tau])
    ends = [np.arctan2(walls[:, x + 1] - eye[1], walls[:, x] - eye[0]) for x in (0, 2)]
    low, high = np.minimum(*ends), np.maximum(*ends)
    wraps = high - low > math.pi
    first = np.searchsorted(twice_round, np.where(wraps, high, low) - 1e-6)
    last = np.searchsorted(twice_round, np.where(wraps, low + math.tau, high) + 1e-6)
    wall, place = runs(first, last - first)
    line = order[place % len(order)]
    stopped = np.zeros(len(points), bool)
    stopped[line[crosses(lines.take(line, axis=0), walls.take(wall, axis=0))]] = True
    return stopped


def has_clear_line(board: Board, viewer: Body, target: Body, *, windows: bool) -> bool:
    """Whether a line from the viewer reaches any square of the target."""
    return bool(clear_lines(board, viewer, squares_of(target), windows=windows).any())


def remembered_sight_lines(board: Board, viewer: Body, xs: Indices, ys: Indices) -> Mask:
    """`clear_lines` through windows, tracing each square from each place only once.

    Answers are kept at two bits a square (traced, clear), so a large party's fit in the cache.
    """
    question = ("sight lines", viewer.x, viewer.y, viewer.width)
    answers = board.remember(question, lambda: np.zeros(board.kinds.size // 4 + 1, np.uint8))
    byte, quarter = np.divmod(ys * board.shape[1] + xs, 4)
    bits = answers[byte] >> 2 * quarter & 3
    if (new := bits == 0).any():
        squares = np.column_stack([xs[new], ys[new]]).astype(float)
        bits[new] = 1 + 2 * clear_lines(board, viewer, squares, windows=False)
        np.bitwise_or.at(answers, byte[new], (bits << 2 * quarter)[new].astype(np.uint8))
    return np.asarray(bits == 3)


def ground_between(board: Board, viewer: Body, targets: Numbers) -> Mask:
    """For each target (a row with the fields of a `Body`), whether higher ground hides it.

    The line runs from head to head. A creature at an edge can lean over it, so the ground next to
    either of the two does not count.
    """
    hidden = np.zeros(len(targets), bool)
    if board.is_flat:
        return hidden
    x, y, z, width, tall = targets.T
    start = (viewer.x + viewer.width / 2, viewer.y + viewer.width / 2, viewer.z + viewer.tall)
    dx, dy, dz = x + width / 2 - start[0], y + width / 2 - start[1], z + tall - start[2]
    parts = 2 * np.maximum(abs(dx), abs(dy)).astype(np.intp) + 1
    highest = board.remember("highest ground", board.heights.max)
    may_be_hidden = highest > np.minimum(z + tall, start[2])
    line, part = runs(np.zeros_like(parts), (parts + 1) * may_be_hidden)
    share = part / parts[line]
    xs, ys = (start[0] + dx[line] * share).astype(int), (start[1] + dy[line] * share).astype(int)
    above = np.flatnonzero(board.heights[ys, xs] > start[2] + dz[line] * share)
    line, xs, ys = line[above], xs[above], ys[above]
    blocks = board.kinds[ys, xs] & Terrain.WATER.value == 0
    for left, top, side in ((viewer.x, viewer.y, viewer.width), (x[line], y[line], width[line])):
        blocks &= (xs < left - 1) | (xs > left + side) | (ys < top - 1) | (ys > top + side)
    hidden[line[blocks]] = True
    return hidden
