"""How brightly each square is lit."""

import copy
import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.rules.grid.board import Board
from bot.rules.grid.distance import Body, feet_above, level_range, squares_apart
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.masks import squares_under, window
from bot.rules.grid.raycast import in_line_from
from bot.rules.grid.square import SQUARE_FEET, TOLERANCE, Direction
from bot.rules.grid.wall_segments import CENTRE_X, CENTRE_Y
from bot.rules.model.light import Brightness, PlacedLight
from bot.rules.model.mark import Mark
from bot.rules.obscurement import passes_through
from bot.rules.options import Diagonals, Options
from bot.rules.zone_area import Area

_NO_HEIGHT = 30_000
# Added to a square's Brightness on the ground when a light falls on it at any height.
_LIT_AT_SOME_HEIGHT = 4


@dataclass(frozen=True, eq=False)
class Lighting:
    """The light over a whole map. Arrays are indexed [y, x]."""

    ambient: Brightness
    levels: Cells  # the Brightness on the ground
    # In the air, light falls between these heights in feet. Both are None unless the map is dark.
    lowest: Cells | None = None
    highest: Cells | None = None
    overpowering: Mask | None = None  # where light falls that magical darkness cannot stop

    def reaches(self, xs: Cells, ys: Cells, zs: Cells, tall: Cells) -> Mask:
        """For each creature-sized space, whether it is in at least dim light."""
        if self.lowest is None or self.highest is None:
            return np.ones(len(xs), bool)
        return np.asarray((zs < self.highest[ys, xs]) & (zs + tall > self.lowest[ys, xs]))

    def still_dark(self, darkness: Area) -> Area:
        """The part of an area of magical darkness that no stronger light falls on."""
        return darkness if self.overpowering is None else _without(darkness, self.overpowering)

    def only_on(self, squares: Mask) -> "Lighting":
        """This lighting on those squares, and the ambient light everywhere else."""
        lowest, highest, overpowering = self.lowest, self.highest, self.overpowering
        return Lighting(
            self.ambient,
            np.where(squares, self.levels, np.uint8(self.ambient)),
            None if lowest is None else np.where(squares, lowest, _NO_HEIGHT),
            None if highest is None else np.where(squares, highest, -_NO_HEIGHT),
            None if overpowering is None else overpowering & squares,
        )


def lighting_of(
    board: Board,
    options: Options,
    lights: Sequence[PlacedLight],
    marks: Sequence[Mark],
    darkness: Sequence[Area],
) -> Lighting:
    """Add up the ambient light, those lights and the fixed ones. The brightest wins."""
    ambient = Brightness[options.light.upper()]
    if ambient is Brightness.BRIGHT and not darkness:
        return Lighting(ambient, np.broadcast_to(np.uint8(ambient), board.shape))
    if darkness:
        total = _LightSum(board.shape, ambient)
        lights = [*lights, *_fixed_lights(board, marks)]
        overpowering = _add_with_darkness(total, board, options, lights, darkness)
    else:
        # The fixed lights are added up once, as a walk asks again at each step.
        question = ("fixed lights", tuple(marks), ambient, options.diagonals)
        fixed = board.remember(question, lambda: _sum_of_fixed(board, options, marks, ambient))
        total, overpowering = copy.deepcopy(fixed), None
        for source in lights:
            total.add(source, _patch_of(board, source, options.diagonals))
    if ambient is Brightness.DARK:
        return Lighting(ambient, total.levels, total.lowest, total.highest, overpowering)
    return Lighting(ambient, total.levels, overpowering=overpowering)


@dataclass(frozen=True)
class _Patch:
    """The rectangle round one light, and what it does to each square there."""

    place: tuple[slice, slice]
    bits: Cells

    @property
    def nbytes(self) -> int:
        return self.bits.nbytes


class _LightSum:
    """The arrays of a `Lighting`, while lights are added to them."""

    def __init__(self, shape: tuple[int, int], ambient: Brightness) -> None:
        self.levels = np.full(shape, ambient, np.uint8)
        self.lowest = np.full(shape, _NO_HEIGHT, np.int16)
        self.highest = np.full(shape, -_NO_HEIGHT, np.int16)
        self.nbytes = self.levels.nbytes + self.lowest.nbytes + self.highest.nbytes

    def add(self, source: PlacedLight, patch: _Patch) -> None:
        (_, _, z, _, tall), feet = source.origin, source.light.feet // SQUARE_FEET * SQUARE_FEET
        place, lit = patch.place, patch.bits != 0
        np.maximum(self.levels[place], patch.bits % _LIT_AT_SOME_HEIGHT, out=self.levels[place])
        np.minimum(self.lowest[place], z - feet, out=self.lowest[place], where=lit)
        np.maximum(self.highest[place], z + tall + feet, out=self.highest[place], where=lit)


def _fixed_lights(board: Board, marks: Sequence[Mark]) -> list[PlacedLight]:
    return [
        PlacedLight(mark.source, Body(*mark.at, board.heights.item(mark.at[::-1])))
        for mark in marks
        if mark.source
    ]


def _sum_of_fixed(
    board: Board, options: Options, marks: Sequence[Mark], ambient: Brightness
) -> _LightSum:
    total = _LightSum(board.shape, ambient)
    for source in _fixed_lights(board, marks):
        total.add(source, _patch_of(board, source, options.diagonals))
    return total


def _add_with_darkness(
    total: _LightSum,
    board: Board,
    options: Options,
    lights: Sequence[PlacedLight],
    darkness: Sequence[Area],
) -> Mask:
    """Add the lights and the magical darkness. Returns where a light overpowers any darkness."""
    overpowering = np.zeros(board.shape, bool)
    for source in (each for each in lights if each.light.lights_magical_darkness):
        total.add(source, patch := _patch_of(board, source, options.diagonals))
        overpowering[patch.place] |= patch.bits != 0
    darkness = [_without(area, overpowering) for area in darkness]
    if options.light != "bright":
        for source in (each for each in lights if not each.light.lights_magical_darkness):
            patch = _patch_of(board, source, options.diagonals)
            for area in darkness:
                patch = _without_shadow(patch, source.origin, area)
            total.add(source, patch)
    for area in darkness:
        on_the_ground = area.holds(board.heights[area.place], SQUARE_FEET)
        total.levels[area.place][on_the_ground] = Brightness.DARK
    return overpowering


def _without(area: Area, squares: Mask) -> Area:
    return dataclasses.replace(area, covers=area.covers & ~squares[area.place])


def shines_on(board: Board, source: PlacedLight, diagonals: Diagonals, squares: Mask) -> bool:
    """Whether the light would fall on any of those squares, if no darkness stopped it."""
    patch = _patch_of(board, source, diagonals)
    return bool(patch.bits[squares[patch.place]].any())


def ranges_around(
    board: Board, origin: Body, feet: int, diagonals: Diagonals
) -> tuple[tuple[slice, slice], Cells]:
    """The rectangle of squares that may be within so many feet, and the level range to each."""
    (x, y, _, width, _), span = origin, feet // SQUARE_FEET
    place = window(x - span, y - span, x + width + span, y + width + span)
    across = squares_apart(np.arange(board.shape[1])[place[1]], 1, x, width)
    down = squares_apart(np.arange(board.shape[0])[place[0], None], 1, y, width)
    return place, level_range(across, down, diagonals)


def _patch_of(board: Board, source: PlacedLight, diagonals: Diagonals) -> _Patch:
    return board.remember((source, diagonals), lambda: _trace(board, source, diagonals))


def _trace(board: Board, source: PlacedLight, diagonals: Diagonals) -> _Patch:
    light, origin = source
    place, ranges = ranges_around(board, origin, light.feet, diagonals)
    spread = (origin.width - 1) / 2
    x, y = origin.x + spread + CENTRE_X, origin.y + spread + CENTRE_Y
    clear = in_line_from(board, x, y, light.feet / SQUARE_FEET + origin.width, windows=False)
    if light.direction:
        clear[place] &= _in_cone(board, place, origin, light.direction)
    clear[squares_under(origin)] = True
    lit = clear[place] & (ranges <= light.feet + TOLERANCE)
    to_ground = np.maximum(ranges, feet_above(board.heights[place], SQUARE_FEET, origin))
    is_bright = (to_ground <= light.bright + TOLERANCE) & (light.bright > 0)
    is_dim = to_ground <= light.feet + TOLERANCE
    on_ground = np.where(is_bright, Brightness.BRIGHT, is_dim * Brightness.DIM)
    return _Patch(place, (lit * (_LIT_AT_SOME_HEIGHT + on_ground)).astype(np.uint8))


def _in_cone(board: Board, place: tuple[slice, slice], origin: Body, direction: Direction) -> Mask:
    """The squares in a cone that is as wide as it is far from the origin."""
    spread, (dx, dy) = (origin.width - 1) / 2, np.array(direction) / math.hypot(*direction)
    east = np.arange(board.shape[1])[place[1]] - origin.x - spread
    south = np.arange(board.shape[0])[place[0], None] - origin.y - spread
    return np.asarray(abs(east * dy - south * dx) <= (east * dx + south * dy) / 2 + TOLERANCE)


def _without_shadow(patch: _Patch, origin: Body, darkness: Area) -> _Patch:
    """An ordinary light's patch, less the squares in or beyond that magical darkness."""
    spans = zip(patch.place, darkness.place, strict=True)
    if any(one.stop <= other.start or other.stop <= one.start for one, other in spans):
        return patch
    rows, columns = np.nonzero(patch.bits)
    xs, ys = columns + patch.place[1].start, rows + patch.place[0].start
    shaded = passes_through(darkness, origin, xs, ys, np.full(len(xs), origin.z))
    bits = patch.bits.copy()
    bits[rows[shaded], columns[shaded]] = 0
    return _Patch(patch.place, bits)
