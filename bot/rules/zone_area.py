"""The squares and heights that a zone covers."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bot.rules.grid.board import Board
from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Cells, Mask, Terrain
from bot.rules.grid.masks import grown, window
from bot.rules.grid.raycast import in_line_from
from bot.rules.grid.square import DIRECTIONS, SQUARE_FEET
from bot.rules.model.zone import Aim, Zone
from bot.rules.options import Diagonals
from bot.rules.shapes.placed import emanation, from_corner
from bot.rules.shapes.pointed import pointed, tip_of
from bot.rules.shapes.solid import HALF_SQUARE, NUDGE_X, NUDGE_Y, Solid
from bot.rules.shapes.walls import along_squares

_ANY_HEIGHT = 10_000
_FAR_AWAY = 1_000.0  # feet, to turn a compass direction into an aim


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
        bottom, top = z + HALF_SQUARE, z + tall - HALF_SQUARE
        reached = (bottom <= self.highest[part]) & (top >= self.lowest[part])
        return np.asarray(self.covers[part] & reached)

    def may_meet(self, rows: range, columns: range) -> bool:
        """Whether the rectangle around it meets those rows and columns."""
        down, across = self.place
        is_level = down.start < rows.stop and rows.start < down.stop
        return bool(is_level and across.start < columns.stop and columns.start < across.stop)

    def touches(self, body: Body) -> bool:
        left, top = body.x - self.place[1].start, body.y - self.place[0].start
        rows, columns = self.covers.shape
        if not (rows and -body.width < left < columns and -body.width < top < rows):
            return False
        if body.width == 1:
            return bool(
                self.covers.item(top, left)
                and body.z + HALF_SQUARE <= self.highest.item(top, left)
                and body.z + body.tall - HALF_SQUARE >= self.lowest.item(top, left)
            )
        part = window(left, top, left + body.width, top + body.width)
        return bool(self.holds(body.z, body.tall, part).any())


def area_of(board: Board, zone: Zone, origin: Body, diagonals: Diagonals) -> Area:
    """Return what a zone or a cast covers. This is the one function that says so.

    `origin` is the creature that the zone follows, or the square that it was put on.
    """
    form = (zone.shape, zone.size, zone.breadth, zone.tall, zone.squares, zone.spread)
    question = (*form, zone.direction, zone.aim, zone.follows is None, origin, diagonals)
    return board.remember(question, lambda: _measure(board, zone, origin, diagonals))


def shape_of(
    zone: Zone, origin: Body, east: Any, south: Any, diagonals: Diagonals, aim: Any = None
) -> Solid:
    """Return what the zone would fill with no walls, for squares counted from the origin's.

    `aim` takes the place of a pointed zone's own, and may hold arrays.
    """
    if zone.squares:
        solid = along_squares(zone, east, south)
    elif zone.shape == "emanation":
        solid = emanation(zone, origin, east, south, diagonals)
    elif zone.is_pointed:
        solid = pointed(zone, origin, aim or _aim_of(zone), east, south)
    else:
        middle = 0 if zone.follows is None else origin.width // 2
        solid = from_corner(zone, east - middle, south - middle)
    if zone.tall == 0:  # it lies on the ground, however that rises and falls
        return Solid(solid.covers, -_ANY_HEIGHT, _ANY_HEIGHT)
    if zone.tall is not None:
        return Solid(solid.covers, 0, max(zone.tall, HALF_SQUARE))
    if zone.is_pointed:
        return solid
    return Solid(solid.covers, solid.lowest, np.maximum(solid.highest, HALF_SQUARE))


def point_of_origin(zone: Zone, origin: Body) -> tuple[float, float]:
    """Return the point that the area spreads from, in squares from the map's top-left corner."""
    if zone.shape == "emanation":
        east = south = origin.width / 2
    elif zone.is_pointed:
        east, south, _ = map(float, tip_of(origin, _aim_of(zone)))
    else:
        east = south = 0 if zone.follows is None else origin.width // 2
    return origin.x + east + NUDGE_X, origin.y + south + NUDGE_Y


def squares_reached(zone: Zone, origin: Body) -> int:
    """Return a number of squares from the origin beyond which the zone covers nothing."""
    if zone.squares:
        return (
            max(max(map(abs, square)) for square in zone.squares) + zone.breadth // SQUARE_FEET + 1
        )
    return math.ceil((zone.size * 1.25 + zone.breadth) / SQUARE_FEET) + origin.width


def _aim_of(zone: Zone) -> Aim:
    return zone.aim or (zone.direction[0] * _FAR_AWAY, zone.direction[1] * _FAR_AWAY, 0)


def _measure(board: Board, zone: Zone, origin: Body, diagonals: Diagonals) -> Area:
    span = squares_reached(zone, origin)
    place = window(origin.x - span, origin.y - span, origin.x + span, origin.y + span)
    east = np.arange(board.shape[1])[place[1]] - origin.x
    south = np.arange(board.shape[0])[place[0], None] - origin.y
    shape = shape_of(zone, origin, east, south, diagonals)
    if zone.squares or zone.spread == "everywhere":
        covers = shape.covers & ~board.rock[place]
    else:
        x, y = point_of_origin(zone, origin)
        covers = shape.covers & in_line_from(board, x, y, span, windows=True)[place]
    if zone.spread == "corners":
        covers = _around_corners(covers, shape.covers, board.passage(1).steps[place])
    if zone.aim and zone.aim[2] < 0:  # aimed downward, it ends where it meets dry ground
        is_wet = board.kinds[place] & Terrain.WATER.value != 0
        covers &= (origin.z + shape.highest > board.heights[place]) | is_wet
    lowest = np.full(covers.shape, origin.z + shape.lowest, np.float32)
    highest = np.full(covers.shape, origin.z + shape.highest, np.float32)
    return _trimmed(place, covers, lowest, highest)


def _around_corners(reached: Mask, shape: Mask, steps: Cells) -> Mask:
    """Add the squares that can be walked to from those reached, without leaving the shape."""
    hidden = shape & ~reached
    waiting = {(x, y) for y, x in np.argwhere(hidden).tolist()}
    frontier = [(x, y) for y, x in np.argwhere(reached & grown(hidden)).tolist()]
    reached = reached.copy()
    while frontier:
        x, y = frontier.pop()
        for bit, (dx, dy) in enumerate(DIRECTIONS):
            if (x + dx, y + dy) in waiting and steps.item(y, x) >> bit & 1:
                waiting.remove((x + dx, y + dy))
                frontier.append((x + dx, y + dy))
                reached[y + dy, x + dx] = True
    return reached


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
