"""What lies in a crop, with fog applied. The picture, its alt text and the text map share it."""

from functools import cached_property

import numpy as np

from bot.game.state.encounter import Token
from bot.rules.grid.ground import CELL, Cells, Door, Mask, Segments, Terrain
from bot.rules.model.size import Size
from bot.rules.model.zone import Zone
from bot.views.areas import ShownArea, look_of
from bot.views.crop import Crop, footprint, whole_map
from bot.views.map_view import MapView, RangeMark
from bot.views.segments import joined
from bot.views.solid_cores import solid_cores

TERRAIN_NAMES = {
    Terrain.WALL: "wall",
    Terrain.PIT: "pit",
    Terrain.WATER: "deep water",
    Terrain.CLIMB: "climb",
    Terrain.NARROW: "narrow",
    Terrain.FURNITURE: "furniture",
    Terrain.RUBBLE: "rubble",
    Terrain.UNDERGROWTH: "undergrowth",
    Terrain.SLOPE: "slope",
    Terrain.ICE: "ice",
    Terrain.SNOW: "snow",
    Terrain.SHALLOWS: "shallows",
    Terrain.DIFFICULT: "difficult",
}
_TOUCH = 1e-3
_WIDEST = Size.GARGANTUAN.width


class Visible:
    """The contents of a crop. Its masks and cells are indexed from the crop's top-left square."""

    def __init__(self, view: MapView, crop: Crop) -> None:
        self.view = view
        self.known = view.known
        self.crop = crop
        self.explored = None if self.known.for_dm else self.known.explored
        self.shown: Mask = (
            np.ones((crop.rows, crop.columns), bool)
            if self.explored is None
            else self.explored[crop.slices]
        )
        self.cells: Cells = self.known.ground.cells[crop.slices]
        if self.explored is not None:
            self.cells = np.where(self.shown, self.cells, np.zeros((), CELL))
            cores = solid_cores(self.shown, self.cells["kinds"] & Terrain.WALL.value != 0)
            self.cells["kinds"][cores] = Terrain.WALL
            self.shown = self.shown | cores

    @property
    def is_whole(self) -> bool:
        return self.crop == whole_map(self.known)

    @cached_property
    def terrain(self) -> list[Terrain]:
        present = int(np.bitwise_or.reduce(self.cells["kinds"], axis=None))
        return [kind for kind in TERRAIN_NAMES if present & kind.value]

    @cached_property
    def tokens(self) -> list[tuple[Token, Crop]]:
        """Each token with its footprint, in the order of placing. A rider has its mount's."""
        left, top, right, bottom = self.crop
        near = (
            (token, footprint(self.known, self._carrier(token)))
            for token in self.known.tokens.values()
            if left - _WIDEST < token.at.x < right and top - _WIDEST < token.at.y < bottom
        )
        return [(token, place) for token, place in near if place.meets(self.crop)]

    def _carrier(self, token: Token) -> Token:
        return token if token.mount is None else self.known.tokens.get(token.mount, token)

    @cached_property
    def range(self) -> RangeMark | None:
        """The view's range, cut to the crop and to the ground that has been explored."""
        if (mark := self.view.range) is None:
            return None
        masks = (mark.now, mark.with_dash, mark.provokes)
        return RangeMark(mark.token, *(mask[self.crop.slices] & self.shown for mask in masks))

    @property
    def tokens_elsewhere(self) -> int:
        return len(self.known.tokens) - len(self.tokens)

    def is_secret(self, token: Token) -> bool:
        """Return whether the token is one that only a DM can see."""
        return token.hidden or token.id in self.known.unseen

    @cached_property
    def zones(self) -> list[tuple[Zone, Mask]]:
        areas = (
            (zone, self.known.scene.area(zone)[self.crop.slices] & self.shown)
            for zone in self.known.zones
        )
        return [(zone, area) for zone, area in areas if area.any()]

    @cached_property
    def areas(self) -> list[ShownArea]:
        """The zones in the crop, and then the areas of a cast."""
        numbers = {zone.id: number for number, zone in enumerate(self.known.zones, 1)}
        zones = [
            ShownArea(zone.name, squares, look_of(zone), numbers[zone.id], zone.hidden)
            for zone, squares in self.zones
        ]
        casts = []
        for number, mark in enumerate(self.view.areas, len(numbers) + 1):
            squares = mark.squares[self.crop.slices] & self.shown
            if not squares.any():
                continue
            caught = tuple(self.known.tokens[k] for k in mark.caught if k in self.known.tokens)
            same = [i for i, zone in enumerate(zones) if np.array_equal(zone.squares, squares)]
            if same and not mark.planned and zones[same[-1]].look in (mark.look, "plain"):
                zones[same[-1]] = zones[same[-1]]._replace(caught=caught)
            else:
                name = mark.label or "Area"
                casts.append(
                    ShownArea(name, squares, mark.look, number, False, mark.planned, caught)
                )
        return zones + casts

    @cached_property
    def walls(self) -> Segments:
        return self._keep(self.known.ground.walls)

    @cached_property
    def windows(self) -> Segments:
        return self._keep(self.known.ground.windows)

    @cached_property
    def doors(self) -> list[Door]:
        doors = self.known.doors
        if not doors:
            return []
        seen = self._seen(np.array([door.segment for door in doors], float))
        return [
            door
            for door, kept in zip(doors, seen.tolist(), strict=True)
            if kept and (door.square is None or self.shows(*door.square))
        ]

    def shows(self, x: int, y: int) -> bool:
        """Return whether a square is in the crop and has been explored."""
        return self.crop.holds(x, y) and bool(self.shown[y - self.crop.top, x - self.crop.left])

    def _keep(self, segments: Segments) -> Segments:
        if not len(segments):
            return segments
        near = joined(segments, self.crop)
        return near if self.explored is None else near[self._seen(near)]

    def _seen(self, segments: Segments) -> Mask:
        """Return which segments have a shown square in or beside their bounding box."""
        x1, y1, x2, y2 = segments.T
        left, right = _touched(x1 - self.crop.left, x2 - self.crop.left, self.crop.columns)
        top, bottom = _touched(y1 - self.crop.top, y2 - self.crop.top, self.crop.rows)
        seen: Mask = (left < right) & (top < bottom)
        if self.explored is not None:
            sums = np.zeros((self.crop.rows + 1, self.crop.columns + 1), np.int32)
            sums[1:, 1:] = self.shown.cumsum(0).cumsum(1)
            seen &= sums[bottom, right] - sums[top, right] > sums[bottom, left] - sums[top, left]
        return seen


def door_state(door: Door) -> str:
    shut = "locked" if door.locked else "closed"
    state = "open" if door.open else shut
    return f"{state} secret door" if door.secret else f"{state} door"


def _touched(one: Segments, other: Segments, count: int) -> tuple[Cells, Cells]:
    first = np.floor(np.minimum(one, other) - _TOUCH).clip(0, count)
    beyond = np.ceil(np.maximum(one, other) + _TOUCH).clip(0, count)
    return first.astype(np.intp), beyond.astype(np.intp)
