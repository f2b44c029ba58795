"""Which squares have a clear line to a point, found by casting rays all round it."""

import math
from functools import lru_cache

import numpy as np

from bot.rules.grid.board import Board
from bot.rules.grid.ground import Mask, Segments
from bot.rules.grid.masks import window
from bot.rules.grid.wall_segments import CENTRE_X, CENTRE_Y, Numbers, bounds_of, runs, touching

# Enough that neighbouring rays are under a tenth of a square apart at the farthest square.
_RAYS_PER_SQUARE = 64
_MOST_RAYS = 8192
_RINGS = (12, 48)  # squares: walls this close are cast first, and often hide most of the rest


@lru_cache(maxsize=8)
def _directions(rays: int) -> tuple[Numbers, Numbers]:
    """How far east, and how far south, each ray goes in one square's length."""
    angles = np.arange(rays) * (math.tau / rays)
    return np.cos(angles), np.sin(angles)


def _cast(depths: Numbers, walls: Segments) -> None:
    """Shorten each ray from the origin to the nearest wall that it meets."""
    rays = len(depths)
    x1, y1, x2, y2 = walls.T
    turn = x1 * y2 - y1 * x2
    one, other = (np.arctan2(y, x) * rays / math.tau for x, y in ((x1, y1), (x2, y2)))
    start = np.where(turn > 0, one, other)
    sweep = (np.where(turn > 0, other, one) - start) % rays
    first = np.ceil(start - 1e-7).astype(np.intp)
    counts = np.floor(start + sweep + 1e-7).astype(np.intp) - first + 1
    wall, ray = runs(first, np.where(np.abs(turn) < 1e-9, 0, counts))
    ray %= rays
    east, south = _directions(rays)
    facing = east[ray] * (y2 - y1)[wall] - south[ray] * (x2 - x1)[wall]
    with np.errstate(divide="ignore"):
        np.minimum.at(depths, ray, np.abs(turn[wall] / facing))


def _reach_of(depths: Numbers, longest: float) -> tuple[float, float, float, float]:
    """A rectangle that holds every ray up to that length, with a margin for the gaps between."""
    lengths, (east, south) = np.minimum(depths, longest), _directions(len(depths))
    xs, ys, margin = lengths * east, lengths * south, 1 + longest * math.tau / len(depths)
    return xs.min() - margin, ys.min() - margin, xs.max() + margin, ys.max() + margin


def _around(x: float, y: float, radius: float) -> tuple[slice, slice]:
    return window(int(x - radius), int(y - radius), int(x + radius) + 1, int(y + radius) + 1)


def in_line_from(board: Board, x: float, y: float, radius: float, *, windows: bool) -> Mask:
    """The squares whose centres have a clear line to the point, out to `radius` squares away."""
    rows, columns = board.shape
    radius = min(radius, max(x, y, columns - x, rows - y))
    walls = board.walls_within(x - radius, y - radius, x + radius, y + radius, windows=windows)
    return clear_of(walls, board.shape, x, y, radius)


def clear_of(walls: Segments, shape: tuple[int, int], x: float, y: float, radius: float) -> Mask:
    """`in_line_from`, for any walls on a map of that shape."""
    (rows, columns), clear = shape, np.zeros(shape, bool)
    if not len(walls):
        clear[_around(x, y, radius)] = True
        return clear
    rays = min(_MOST_RAYS, _RAYS_PER_SQUARE * max(8, math.ceil(radius)))
    depths = np.full(rays, np.inf)
    walls = walls - (x, y, x, y)
    bounds, waiting = bounds_of(walls), np.ones(len(walls), bool)
    for ring in (ring for ring in _RINGS if ring < radius):
        is_near = waiting & touching(bounds, -ring, -ring, ring, ring)
        _cast(depths, walls.compress(is_near, axis=0))
        waiting &= ~is_near & touching(bounds, *_reach_of(depths, sum(shape)))
    if waiting.any():
        _cast(depths, walls.compress(waiting, axis=0))

    either_side = np.maximum(depths, np.roll(depths, -1))
    left, top, right, bottom = _reach_of(either_side, 2 * radius + 2)
    near = window(
        int(x + max(left, -radius)),
        int(y + max(top, -radius)),
        int(x + min(right, radius)) + 1,
        int(y + min(bottom, radius)) + 1,
    )
    dx = np.arange(columns)[near[1]] + CENTRE_X - x
    dy = np.arange(rows)[near[0], None] + CENTRE_Y - y
    before = np.floor(np.arctan2(dy, dx) * (rays / math.tau)).astype(np.intp) % rays
    clear[near] = dx * dx + dy * dy < (either_side * either_side)[before]
    return clear
