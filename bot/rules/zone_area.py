"""The squares and heights that a zone covers."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bot.rules.grid.board import Board
from bot.rules.grid.distance import Body, level_range, squares_apart
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.masks import window
from bot.rules.grid.raycast import in_line_from
from bot.rules.grid.square import SQUARE_FEET, TOLERANCE
from bot.rules.model.zone import Zone
from bot.rules.options import Diagonals

_HALF = SQUARE_FEET / 2
_ANY_HEIGHT = 10_000
# The origin is a grid corner. Taking it just inside its own square settles which side of a wall it
# is on, and which of two rows a line fills.
_NUDGE_X, _NUDGE_Y = 0.011, 0.007


@dataclass(frozen=True)
class Area:
    """`covers`, `lowest` and `highest` (feet) are cut to the rectangle `place` of the map."""

    place: tuple[slice, slice]
    covers: Mask
    lowest: Cells
    highest: Cells
    bottom: int  # feet, rounded outward, over all of it
    top: int

    @property
    def nbytes(self) -> int:
        varying = [each for each in (self.lowest, self.highest) if any(each.strides)]
        return self.covers.nbytes + sum(each.nbytes for each in varying)

    def holds(self, z: Any, tall: int, part: Any = ...) -> Mask:
        """Where a creature at height `z` has the centre of one of its cubes inside."""
        reached = (z + _HALF <= self.highest[part]) & (z + tall - _HALF >= self.lowest[part])
        return np.asarray(self.covers[part] & reached)

    def touches(self, body: Body) -> bool:
        left, top = body.x - self.place[1].start, body.y - self.place[0].start
        rows, columns = self.covers.shape
        if not (rows and -body.width < left < columns and -body.width < top < rows):
            return False
        if body.width == 1:
            return bool(
                self.covers.item(top, left)
                and body.z + _HALF <= self.highest.item(top, left)
                and body.z + body.tall - _HALF >= self.lowest.item(top, left)
            )
        part = window(left, top, left + body.width, top + body.width)
        return bool(self.holds(body.z, body.tall, part).any())


def area_of(board: Board, zone: Zone, origin: Body, diagonals: Diagonals) -> Area:
    """`origin` is the creature that the zone follows, or the square that it was put on."""
    form = (zone.shape, zone.size, zone.direction, zone.breadth, zone.tall, zone.follows is None)
    question = (*form, origin, diagonals)
    return board.remember(question, lambda: _measure(board, zone, origin, diagonals))


def _corner(zone: Zone, origin: Body) -> tuple[int, int]:
    """From the origin's top-left corner: a creature's middle, or the side that it aims from."""
    if zone.follows is None or zone.shape == "cube":
        return 0, 0
    dx, dy = zone.direction if zone.shape in ("cone", "line") else (0, 0)
    return (dx + 1) * origin.width // 2, (dy + 1) * origin.width // 2


def _measure(board: Board, zone: Zone, origin: Body, diagonals: Diagonals) -> Area:
    span = math.ceil((zone.size * 1.2 + zone.breadth) / SQUARE_FEET) + origin.width
    place = window(origin.x - span, origin.y - span, origin.x + span, origin.y + span)
    xs = np.arange(board.shape[1])[place[1]]
    ys = np.arange(board.shape[0])[place[0], None]
    below: Any
    above: Any
    if zone.shape == "emanation":
        across = squares_apart(xs, 1, origin.x, origin.width)
        down = squares_apart(ys, 1, origin.y, origin.width)
        covers = level_range(across, down, diagonals) <= zone.size + TOLERANCE
        below, above = zone.size, origin.tall + zone.size
        dx = dy = origin.width / 2
    else:
        dx, dy = _corner(zone, origin)
        east, south = xs - origin.x - dx + 0.5, ys - origin.y - dy + 0.5
        covers, below, above = _solid(zone, east * SQUARE_FEET, south * SQUARE_FEET)
    if zone.tall == 0:
        below = above = _ANY_HEIGHT  # it lies on the ground, however that rises and falls
    elif zone.tall is not None:
        below, above = 0, zone.tall
    x = origin.x + min(dx + _NUDGE_X, origin.width - _NUDGE_X)
    y = origin.y + min(dy + _NUDGE_Y, origin.width - _NUDGE_Y)
    covers = covers & in_line_from(board, x, y, span, windows=True)[place]
    lowest = np.full(covers.shape, origin.z - below, np.float32)
    highest = np.full(covers.shape, origin.z + np.maximum(above, _HALF), np.float32)
    return _trimmed(place, covers, lowest, highest)


def _trimmed(place: tuple[slice, slice], covers: Mask, lowest: Cells, highest: Cells) -> Area:
    ys, xs = np.nonzero(covers)
    if not len(ys):
        return Area(window(0, 0, 0, 0), covers[:0, :0], lowest[:0, :0], highest[:0, :0], 0, 0)
    left, top, right, bottom = int(xs.min()), int(ys[0]), int(xs.max()) + 1, int(ys[-1]) + 1
    part, x, y = window(left, top, right, bottom), place[1].start, place[0].start
    return Area(
        window(x + left, y + top, x + right, y + bottom),
        covers[part].copy(),
        _compact(lowest[part]),
        _compact(highest[part]),
        math.floor(lowest[covers].min()),
        math.ceil(highest[covers].max()),
    )


def _compact(heights: Cells) -> Cells:
    """A copy, which takes no room if all are alike, as they are but for a sphere or a cone."""
    first = heights[0, 0]
    return np.broadcast_to(first, heights.shape) if (heights == first).all() else heights.copy()


def _solid(zone: Zone, east: Any, south: Any) -> tuple[Mask, Any, Any]:
    """From each centre's offset in feet: whether it is in, and the zone's depth and height."""
    size = zone.size + TOLERANCE
    if zone.shape == "cube":
        return (east > 0) & (east < size) & (south > 0) & (south < size), 0, zone.size
    if zone.shape in ("sphere", "cylinder"):
        spare = size**2 - east**2 - south**2
        rise = np.sqrt(np.maximum(spare, 0))
        return (spare >= 0, rise, rise) if zone.shape == "sphere" else (spare >= 0, 0, 2 * size)
    dx, dy = np.array(zone.direction) / math.hypot(*zone.direction)
    along = east * dx + south * dy
    aside = np.abs((east - _NUDGE_X) * dy - (south - _NUDGE_Y) * dx)
    half = along / 2 + _NUDGE_X if zone.shape == "cone" else zone.breadth / 2
    covers = (along > TOLERANCE) & (along <= size) & (aside <= half)
    return (covers, half, half) if zone.shape == "cone" else (covers, 0, zone.breadth)
