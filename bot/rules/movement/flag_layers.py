"""The flags that one mover meets on the whole map, as an array for each layer of height."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from bot.rules.grid.board import Through
from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Cells, Terrain
from bot.rules.grid.masks import beside, footprint, gather, window
from bot.rules.grid.square import SQUARE_FEET, Direction
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Zone
from bot.rules.movement.fit import fit_of
from bot.rules.movement.occupancy import Occupant, occupants
from bot.rules.movement.square_flags import (
    GROUND,
    Layer,
    SquareFlag,
    level_of,
    terrain_flags,
    zone_flags,
)
from bot.rules.scene import Scene
from bot.rules.srd.editions import PassReason

_MANY_ZONES = 10
# The flags that do not apply to a creature under the ground or under water.
_SURFACE_ONLY = (
    SquareFlag.ROUGH
    | SquareFlag.STEEP
    | SquareFlag.OVERGROWN
    | SquareFlag.SQUEEZED
    | SquareFlag.CLOSED
)


def _blows_against(zone: Zone, direction: Direction) -> bool:
    return direction[0] * zone.direction[0] + direction[1] * zone.direction[1] < 0


class SquareFlags:
    """The `SquareFlag` bits that one mover meets, indexed by its top-left square.

    Each layer of height is built when it is first asked for.
    """

    def __init__(self, scene: Scene, mover: Creature, *, burrowing: bool = False) -> None:
        self.scene, self.mover, effect = scene, mover, scene.effect(mover)
        self.through: Through = "nothing"
        if effect.incorporeal or (burrowing and effect.burrows_rock):
            self.through = "everything" if effect.incorporeal else "rock"
        self._widths = scene.widths(mover)
        self.fit = fit_of(scene.board, self._widths, self.through)
        self.floor_range = self.fit.floor_range
        self.tall = mover.size.width * SQUARE_FEET
        here = scene.body(mover)
        self.occupants = [
            replace(other, pass_reason=PassReason.INSIDE)
            if other.pass_reason is None and here.overlaps(other.body)
            else other
            for other in occupants(scene, mover)
        ]
        slowing = [(z, zone_flags(scene, mover, z)) for z in scene.zones_affecting(mover)]
        self.zones = [(zone, scene.space_of(zone)) for zone, bits in slowing if bits]
        self._zone_bits = [bits for _, bits in slowing if bits]
        self._winds = [zone for zone, _ in self.zones if "wind" in zone.effects]
        self._only_entered = scene.options.footprint == "entered" and mover.size.width > 1
        self._passes_thin_walls = effect.incorporeal and len(scene.board.thin_walls) > 0
        self._thin_walls: dict[Direction, Cells] = {}
        self._terrain = terrain_flags(scene, mover, self.through)
        self._work: float = 0
        self._layers: dict[tuple[Layer, Direction], Cells] = {}
        self._by_contents: dict[Hashable, Cells] = {}

    @property
    def is_barred_anywhere(self) -> bool:
        """Whether a creature or a narrow opening blocks the mover anywhere on the map."""
        blockers = any(other.pass_reason is None for other in self.occupants)
        return blockers or bool((self._terrain & SquareFlag.CLOSED).any())

    def occupants_in(self, body: Body) -> list[Occupant]:
        """Return the other creatures whose spaces overlap that one."""
        if body.width == 1 and (body.x, body.y) not in self._occupied_squares:
            return []
        return [other for other in self.occupants if body.overlaps(other.body)]

    @cached_property
    def _occupied_squares(self) -> set[tuple[int, int]]:
        bodies = [other.body for other in self.occupants]
        wide = {(b.x + x, b.y + y) for b in bodies if b.width > 1 for x, y in footprint(b.width)}
        return wide | {body[:2] for body in bodies}

    def facing(self, direction: Direction) -> Hashable:
        """Return a key that is equal for directions in which steps meet the same flags."""
        return direction if self._passes_thin_walls else self._facing_before_walls(direction)

    def _facing_before_walls(self, direction: Direction) -> Hashable:
        if self._only_entered:
            return direction
        return tuple(_blows_against(wind, direction) for wind in self._winds)

    def layer(self, layer: Layer, direction: Direction = (0, 0)) -> Cells:
        """Return the flags met by a step in that direction onto each square of a layer."""
        found = self._layer_before_walls(layer, direction)
        if not self._passes_thin_walls or direction == (0, 0):
            return found
        if direction not in self._thin_walls:
            self._thin_walls[direction] = self._through_thin_walls(direction)
        return found | self._thin_walls[direction]

    def _layer_before_walls(self, layer: Layer, direction: Direction) -> Cells:
        key = (layer, direction if self._only_entered or self._winds else (0, 0))
        if key not in self._layers:
            contents = self._contents_key(*key)
            if contents not in self._by_contents:
                self._by_contents[contents] = self._build(*key)
            self._layers[key] = self._by_contents[contents]
        return self._layers[key]

    def take_work(self) -> float:
        """Return the `Budget` units spent on building layers since the last call."""
        work, self._work = self._work, 0
        return work

    def heights(self, layer: Layer) -> Any:
        """Return the mover's elevation on each square of a layer; one int if all are equal."""
        floor, (lowest, highest) = self.fit.floor, self.floor_range
        if layer is None:
            return lowest if lowest == highest else floor
        if not (self.fit.is_ragged and level_of(lowest) <= layer <= level_of(highest)):
            return layer * SQUARE_FEET
        if lowest == highest:
            return lowest
        return np.where(level_of(floor) == layer, floor, layer * SQUARE_FEET)

    def _contents_key(self, layer: Layer, direction: Direction) -> Hashable:
        """Return a key that is equal for layers with the same contents, such as open sky."""
        lowest, highest = map(level_of, self.floor_range)
        if layer is None or lowest <= layer <= highest:
            is_level = self.floor_range[0] == self.floor_range[1]
            return lowest if is_level else layer, self._facing_before_walls(direction)
        z = layer * SQUARE_FEET
        zones = [
            zone
            for zone, space in self.zones
            if zone.tall != 0 and space.bottom - self.tall < z < space.top
        ]
        matters = self._only_entered or any("wind" in zone.effects for zone in zones)
        facing = self._facing_before_walls(direction) if matters else None
        if zones:
            return layer, facing
        met = (o for o in self.occupants if o.body.z - self.tall < z < o.body.z + o.body.tall)
        return layer > highest, tuple(occupant.creature.id for occupant in met), facing

    def _build(self, layer: Layer, direction: Direction) -> Cells:
        z, full = self.heights(layer), self._widths[0]
        flags = self._terrain | self._remembered_zone_flags(layer, direction)
        result = whole = self._for_width(flags, z, full, direction)
        at_full_size, effect = self.fit.widths == full, self.scene.effect(self.mover)
        for width in self._widths[1:]:
            squeezed = self._for_width(flags, z, width, direction)
            if not (effect.fluid or effect.fits_tiny_gaps):
                squeezed |= SquareFlag.SQUEEZED
            # Squeezing gets past walls, never past creatures.
            covering = [(-x, -y) for x, y in footprint(full - width + 1)]
            free = gather(at_full_size & (whole & SquareFlag.BLOCKED == 0), covering)
            squeezed[gather(at_full_size, covering) & ~free] |= (
                SquareFlag.BLOCKED | SquareFlag.CLOGGED
            )
            result = np.where(self.fit.widths == width, squeezed, result)
        if layer is None:
            return result
        # Mist cannot cross water at any height.
        aloft = SquareFlag.GROUND & ~(SquareFlag.WATER * effect.cannot_cross_water)
        airborne = result & np.uint16(~aloft & 0xFFFF) | SquareFlag.ABOVE
        if layer > level_of(self.floor_range[1]):
            return airborne
        below = result & np.uint16(~_SURFACE_ONLY & 0xFFFF) | SquareFlag.BELOW
        rise = layer - level_of(self.fit.floor)
        if self.floor_range[0] != self.floor_range[1]:
            # A big mover's squares lie at different heights, so use the ground layer's flags.
            result = self._layer_before_walls(GROUND, direction)
        return np.where(rise > 0, airborne, np.where(rise < 0, below, result))

    def _remembered_zone_flags(self, layer: Layer, direction: Direction) -> Cells:
        """Many zones are slow to lay down, and the next mover most likely meets the same."""
        scene, lay_down = self.scene, partial(self._zone_flags, self.heights(layer), direction)
        if len(self.zones) < _MANY_ZONES:
            return lay_down()
        zones = tuple((zone, scene.origin_of(zone)) for zone, _ in self.zones)
        mover = (self._widths, self.through, *self._zone_bits)
        question = ("zone flags", zones, scene.options.diagonals, mover, layer, direction)
        return scene.board.remember(question, lay_down)

    def _zone_flags(self, z: Any, direction: Direction) -> Cells:
        flags, level = np.zeros(self.scene.board.shape, np.uint16), isinstance(z, int)
        for (zone, space), bits in zip(self.zones, self._zone_bits, strict=True):
            low, high = (
                self.floor_range if zone.tall == 0 else (space.bottom - self.tall, space.top)
            )
            if level and not low <= z <= high:
                continue
            here, floor = z if level else z[space.place], self.fit.floor[space.place]
            inside = space.holds(here, self.tall)
            if zone.tall == 0:
                inside = inside & (here == floor)
            elif not (level and z >= self.floor_range[1]):
                wet = self.scene.board.kinds[space.place] & Terrain.WATER.value != 0
                inside = inside & ((here >= floor) | wet)
            no_headwind = 0 if _blows_against(zone, direction) else SquareFlag.HEADWIND
            flags[space.place] |= inside * np.uint16(bits & ~no_headwind)
        return flags

    def _for_width(self, flags: Cells, z: Any, width: int, direction: Direction) -> Cells:
        """Combine the flags under a footprint of that width, and add other creatures."""
        self._work += 100 + flags.size * (4 + width**2) / 2000 + 4 * len(self.occupants)
        result = gather(flags, footprint(width)).copy()
        entered = footprint(width, direction) if self._only_entered else None
        if entered:
            whole_body = (
                SquareFlag.SQUEEZED | SquareFlag.CLOSED | SquareFlag.SLOWING | SquareFlag.ROCK
            )
            result = result & whole_body | gather(flags, entered)
        lowest, highest = (z, z) if isinstance(z, int) else (int(z.min()), int(z.max()))
        for occupant in self.occupants:
            x, y, bottom, side, tall = occupant.body
            if highest <= bottom - self.tall or lowest >= bottom + tall:
                continue
            bits = SquareFlag.TAKEN if occupant.bars_stopping else 0
            if occupant.pass_reason is None:
                bits |= SquareFlag.BLOCKED
            slows = SquareFlag.CLOGGED if occupant.difficult else 0
            if side == width == 1 and not entered and isinstance(z, int):  # the usual case, quickly
                result[y, x] |= bits | slows
                continue
            around = window(x - width + 1, y - width + 1, x + side, y + side)
            places = [(around, bits if entered else bits | slows)] + [
                (window(x - dx, y - dy, x - dx + side, y - dy + side), slows)
                for dx, dy in entered or ()
            ]
            for place, found in places:
                if isinstance(z, int):
                    result[place] |= found
                else:
                    level_with = (bottom - self.tall < z[place]) & (z[place] < bottom + tall)
                    result[place][level_with] |= found
        return result

    def _through_thin_walls(self, direction: Direction) -> Cells:
        """Return CLOGGED wherever an incorporeal mover's step crosses a thin wall."""
        board, width = self.scene.board, self._widths[0]
        east, south = board.blocked
        dx, dy = direction
        crossing = np.zeros(board.shape, bool)
        if dx:
            crossing |= beside(east, min(-dx, 0), 0)
        if dy:
            crossing |= beside(south, 0, min(-dy, 0))
        return gather(crossing, footprint(width)) * np.uint16(SquareFlag.CLOGGED)
