"""What one mover finds on every square, one layer of height at a time."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any, Final

import numpy as np

from bot.rules.grid.board import Through
from bot.rules.grid.ground import ROUGH, Cells, Terrain
from bot.rules.grid.masks import beside, footprint, gather, window
from bot.rules.grid.square import SQUARE_FEET, Direction
from bot.rules.model.creature import Creature
from bot.rules.model.size import Size
from bot.rules.model.zone import Zone
from bot.rules.movement.fit import fit_of
from bot.rules.movement.occupancy import occupants
from bot.rules.scene import Scene
from bot.rules.srd.editions import PassReason


class SquareFlag:
    """Bits that say what one mover finds at one place. Plain numbers, as they fill arrays."""

    ROUGH: Final = 1  # Difficult Terrain on the ground
    CLOGGED: Final = 2  # Difficult Terrain for a flier too
    WATER: Final = 4
    STEEP: Final = 8
    OVERGROWN: Final = 16  # 4 ft a foot, on the ground
    THICK: Final = 32  # 4 ft a foot, for a flier too
    SQUEEZED: Final = 64
    HEADWIND: Final = 128
    ROCK: Final = 256
    ABOVE: Final = 512
    BELOW: Final = 1024
    HOLD: Final = 2048  # something to cling to
    BLOCKED: Final = 4096  # by a creature
    CLOSED: Final = 8192  # an opening too small
    # The rest do not change the price of the step that enters.
    TAKEN: Final = 16384
    SLOWING: Final = 32768

    PRICED: Final = 16383
    BARRED: Final = BLOCKED | CLOSED  # passed only by a ruling
    GROUND: Final = ROUGH | WATER | STEEP | OVERGROWN


# A layer is a level, in steps of 5 ft from height 0, or the ground wherever that lies.
Layer = int | None
GROUND: Layer = None
# What a burrower or a diver passes beneath.
_ON_TOP = (
    SquareFlag.ROUGH
    | SquareFlag.STEEP
    | SquareFlag.OVERGROWN
    | SquareFlag.SQUEEZED
    | SquareFlag.CLOSED
)


def level_of(z: Any) -> Any:
    return (z + 2) // SQUARE_FEET


def gap_size(scene: Scene, mover: Creature) -> int:
    """The rank of the smallest opening that it passes without squeezing."""
    effect = scene.effect(mover)
    slips = effect.fluid or effect.fits_tiny_gaps or effect.incorporeal
    return Size.TINY.rank if slips else mover.size.rank


def slowing_kinds(scene: Scene, mover: Creature) -> Terrain:
    """The kinds of ground that are Difficult Terrain to it, furniture aside."""
    effect = scene.effect(mover)
    if effect.ignores_mundane_difficult:
        return Terrain(0)
    return ROUGH & ~(Terrain.ICE | Terrain.SNOW) if "ice" in effect.ignores else ROUGH


def zone_flags(scene: Scene, mover: Creature, zone: Zone) -> int:
    """What the zone adds to a step into it, against the wind if it has one."""
    effect, grounded = scene.effect(mover), zone.slows_the_ground
    at_ease = ("ice" in effect.ignores and "ice" in zone.tags) or (
        effect.ignores_mundane_difficult and "magic" not in zone.tags
    )
    bits = {
        "difficult": 0 if at_ease else SquareFlag.ROUGH if grounded else SquareFlag.CLOGGED,
        "thick": SquareFlag.OVERGROWN if grounded else SquareFlag.THICK,
        "wind": SquareFlag.HEADWIND,
        "half-speed": 0 if effect.freedom_of_movement else SquareFlag.SLOWING,
    }
    return sum(bits.get(name, 0) for name in set(zone.effects))


def _blows_against(zone: Zone, direction: Direction) -> bool:
    return direction[0] * zone.direction[0] + direction[1] * zone.direction[1] < 0


class SquareFlags:
    """Arrays of Footing bits by top-left square, built as they are asked for."""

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
        self._terrain = self._terrain_marks()
        self._work: float = 0
        self._layers: dict[tuple[Layer, Direction], Cells] = {}
        self._alike: dict[Hashable, Cells] = {}

    @property
    def is_barred_anywhere(self) -> bool:
        blockers = any(other.pass_reason is None for other in self.occupants)
        return blockers or bool((self._terrain & SquareFlag.CLOSED).any())

    def facing(self, direction: Direction) -> Hashable:
        """Equal for directions in which a step finds the same."""
        return direction if self._passes_thin_walls else self._facing_before_walls(direction)

    def _facing_before_walls(self, direction: Direction) -> Hashable:
        if self._only_entered:
            return direction
        return tuple(_blows_against(wind, direction) for wind in self._winds)

    def layer(self, layer: Layer, direction: Direction = (0, 0)) -> Cells:
        """For a step in that direction onto each square."""
        found = self._layer_before_walls(layer, direction)
        if not self._passes_thin_walls or direction == (0, 0):
            return found
        if direction not in self._thin_walls:
            self._thin_walls[direction] = self._through_thin_walls(direction)
        return found | self._thin_walls[direction]

    def _layer_before_walls(self, layer: Layer, direction: Direction) -> Cells:
        key = (layer, direction if self._only_entered or self._winds else (0, 0))
        if key not in self._layers:
            likeness = self._likeness(*key)
            if likeness not in self._alike:
                self._alike[likeness] = self._build(*key)
            self._layers[key] = self._alike[likeness]
        return self._layers[key]

    def take_work(self) -> float:
        """The units of a Budget that building layers has taken since this was last asked."""
        work, self._work = self._work, 0
        return work

    def heights(self, layer: Layer) -> Any:
        """The mover's elevation on each square of the layer: one number where all are alike."""
        floor, (lowest, highest) = self.fit.floor, self.floor_range
        if layer is None:
            return lowest if lowest == highest else floor
        if not (self.fit.is_ragged and level_of(lowest) <= layer <= level_of(highest)):
            return layer * SQUARE_FEET
        if lowest == highest:
            return lowest
        return np.where(level_of(floor) == layer, floor, layer * SQUARE_FEET)

    def _likeness(self, layer: Layer, direction: Direction) -> Hashable:
        """Equal for layers that hold the same things, so that the open sky is built once."""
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

    def _terrain_marks(self) -> Cells:
        scene, mover, board = self.scene, self.mover, self.scene.board
        marks = np.zeros(board.shape, np.uint16)
        present = Terrain(int(np.bitwise_or.reduce(board.kinds, axis=None)))

        def mark(kinds: Terrain, bit: int, also: Any = True) -> None:
            if kinds & present:
                marks[((board.kinds & kinds.value) != 0) & also] |= bit

        mark(slowing_kinds(scene, mover), SquareFlag.ROUGH)
        mark(Terrain.WATER, SquareFlag.WATER)
        mark(Terrain.CLIMB, SquareFlag.STEEP)
        if present & (Terrain.FURNITURE | Terrain.NARROW):
            cells, size = board.ground.cells, gap_size(scene, mover)
            if not scene.effect(mover).ignores_mundane_difficult:
                mark(Terrain.FURNITURE, SquareFlag.ROUGH, cells["furniture"] >= mover.size.rank)
            mark(Terrain.NARROW, SquareFlag.SQUEEZED, cells["narrow"] < size)
            mark(Terrain.NARROW, SquareFlag.CLOSED, cells["narrow"] < size - 1)
        if self.through != "nothing":
            marks[board.solid] |= SquareFlag.ROCK
        return marks

    def _build(self, layer: Layer, direction: Direction) -> Cells:
        z, full = self.heights(layer), self._widths[0]
        marks = self._terrain | self._zone_marks(z, direction)
        result = whole = self._for_width(marks, z, full, direction)
        roomy, effect = self.fit.widths == full, self.scene.effect(self.mover)
        for width in self._widths[1:]:
            squeezed = self._for_width(marks, z, width, direction)
            if not (effect.fluid or effect.fits_tiny_gaps):
                squeezed |= SquareFlag.SQUEEZED
            # Squeezing gets past walls, never past creatures.
            covering = [(-x, -y) for x, y in footprint(full - width + 1)]
            free = gather(roomy & (whole & SquareFlag.BLOCKED == 0), covering)
            squeezed[gather(roomy, covering) & ~free] |= SquareFlag.BLOCKED | SquareFlag.CLOGGED
            result = np.where(self.fit.widths == width, squeezed, result)
        if layer is None:
            return result
        # Mist cannot cross water at any height.
        aloft = SquareFlag.GROUND & ~(SquareFlag.WATER * effect.cannot_cross_water)
        airborne = result & np.uint16(~aloft & 0xFFFF) | SquareFlag.ABOVE
        if layer > level_of(self.floor_range[1]):
            return airborne
        sunk = result & np.uint16(~_ON_TOP & 0xFFFF) | SquareFlag.BELOW
        rise = layer - level_of(self.fit.floor)
        if self.floor_range[0] != self.floor_range[1]:
            # A big mover's squares lie at different heights, so only the ground layer is true.
            result = self._layer_before_walls(GROUND, direction)
        return np.where(rise > 0, airborne, np.where(rise < 0, sunk, result))

    def _zone_marks(self, z: Any, direction: Direction) -> Cells:
        marks, level = np.zeros(self.scene.board.shape, np.uint16), isinstance(z, int)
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
            calm = 0 if _blows_against(zone, direction) else SquareFlag.HEADWIND
            marks[space.place] |= inside * np.uint16(bits & ~calm)
        return marks

    def _for_width(self, marks: Cells, z: Any, width: int, direction: Direction) -> Cells:
        self._work += 100 + marks.size * (4 + width**2) / 2000 + 4 * len(self.occupants)
        result = gather(marks, footprint(width)).copy()
        entered = footprint(width, direction) if self._only_entered else None
        if entered:
            lingering = (
                SquareFlag.SQUEEZED | SquareFlag.CLOSED | SquareFlag.SLOWING | SquareFlag.ROCK
            )
            result = result & lingering | gather(marks, entered)
        lowest, highest = (z, z) if isinstance(z, int) else (int(z.min()), int(z.max()))
        for occupant in self.occupants:
            x, y, bottom, side, tall = occupant.body
            if highest <= bottom - self.tall or lowest >= bottom + tall:
                continue
            bits = SquareFlag.TAKEN if occupant.bars_stopping else 0
            if occupant.pass_reason is None:
                bits |= SquareFlag.BLOCKED
            slows = SquareFlag.CLOGGED if occupant.difficult else 0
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
        """CLOGGED wherever an incorporeal mover's step in that direction crosses a thin wall."""
        board, width = self.scene.board, self._widths[0]
        east, south = board.blocked
        dx, dy = direction
        crossing = np.zeros(board.shape, bool)
        if dx:
            crossing |= beside(east, min(-dx, 0), 0)
        if dy:
            crossing |= beside(south, 0, min(-dy, 0))
        return gather(crossing, footprint(width)) * np.uint16(SquareFlag.CLOGGED)
