"""What one mover finds on every square, one layer of height at a time."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bot.rules.board import Board, Through
from bot.rules.creature import Creature
from bot.rules.editions import Leave
from bot.rules.grids import beside, footprint, gather, window
from bot.rules.ground import ROUGH, Cells, Terrain
from bot.rules.occupancy import occupants
from bot.rules.price import Footing
from bot.rules.scene import Scene
from bot.rules.size import Size
from bot.rules.square import DIRECTIONS, SQUARE_FEET, Direction
from bot.rules.zone import Zone

# A layer is a level, in steps of 5 ft from height 0, or the ground wherever that lies.
Layer = int | None
GROUND: Layer = None


def level_of(z: Any) -> Any:
    return (z + 2) // SQUARE_FEET


@dataclass(frozen=True)
class Fit:
    """For each top-left square: the mover's width there (0: no room), open steps and floor."""

    widths: Cells
    steps: Cells
    floor: Cells

    @property
    def nbytes(self) -> int:
        return 4 * self.widths.size


def fit_of(board: Board, widths: range, through: Through) -> Fit:
    """A step to or from a squeezed square is taken at the narrower width."""
    if len(widths) == 1:
        passage = board.passage(widths[0], through)
        return Fit(passage.fits * np.uint8(widths[0]), passage.steps, board.floor(widths[0]))

    def merge() -> Fit:
        best, floor = np.zeros(board.shape, np.uint8), board.heights.copy()
        for width in reversed(widths):
            fits = board.passage(width, through).fits
            best[fits], floor[fits] = width, board.floor(width)[fits]
        steps = np.zeros(board.shape, np.uint8)
        for bit, direction in enumerate(DIRECTIONS):
            narrower = np.minimum(best, beside(best, *direction))
            for width in widths:
                steps |= board.passage(width, through).steps & (narrower == width) * np.uint8(
                    1 << bit
                )
        return Fit(best, steps, floor)

    return board.remember((widths, through), merge)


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


def zone_footing(scene: Scene, mover: Creature, zone: Zone, direction: Direction) -> int:
    """What the zone adds to a step into it."""
    effect, grounded = scene.effect(mover), zone.tall == 0
    at_ease = ("ice" in effect.ignores and "ice" in zone.tags) or (
        effect.ignores_mundane_difficult and "magic" not in zone.tags
    )
    against = direction[0] * zone.direction[0] + direction[1] * zone.direction[1] < 0
    bits = {
        "difficult": 0 if at_ease else Footing.ROUGH if grounded else Footing.CLOGGED,
        "thick": Footing.OVERGROWN if grounded else Footing.THICK,
        "wind": Footing.HEADWIND if against else 0,
        "half-speed": 0 if effect.shrugs_off_magic else Footing.SLOWING,
    }
    return sum(bits.get(name, 0) for name in set(zone.effects))


class Footings:
    """Arrays of Footing bits by top-left square, built as they are asked for."""

    def __init__(self, scene: Scene, mover: Creature, *, burrowing: bool = False) -> None:
        self.scene, self.mover, effect = scene, mover, scene.effect(mover)
        self.through: Through = "nothing"
        if effect.incorporeal or (burrowing and effect.burrows_rock):
            self.through = "everything" if effect.incorporeal else "rock"
        self._widths = scene.widths(mover)
        self.fit = fit_of(scene.board, self._widths, self.through)
        self.floor_range = int(self.fit.floor.min()), int(self.fit.floor.max())
        self.tall = mover.size.width * SQUARE_FEET
        here = scene.body(mover)
        self.occupants = [
            replace(other, leave=Leave.INSIDE)
            if other.leave is None and here.overlaps(other.body)
            else other
            for other in occupants(scene, mover)
        ]
        self.zones = [zone for zone in scene.zones_affecting(mover) if zone.effects]
        self._only_entered = scene.options.footprint == "entered" and mover.size.width > 1
        windy = any("wind" in zone.effects for zone in self.zones)
        self.by_direction = self._only_entered or windy or effect.incorporeal
        self._terrain = self._terrain_marks()
        self._layers: dict[tuple[Layer, Direction], Cells] = {}
        self._alike: dict[Hashable, Cells] = {}

    def layer(self, layer: Layer, direction: Direction = (0, 0)) -> Cells:
        """For a step in that direction onto each square."""
        key = (layer, direction if self.by_direction else (0, 0))
        if key not in self._layers:
            likeness = (self._likeness(layer), key[1])
            if likeness not in self._alike:
                self._alike[likeness] = self._build(*key)
            self._layers[key] = self._alike[likeness]
        return self._layers[key]

    def heights(self, layer: Layer) -> Any:
        """The mover's elevation on each square of the layer: one number where all are alike."""
        floor, (lowest, highest) = self.fit.floor, self.floor_range
        if layer is None:
            return lowest if lowest == highest else floor
        if not level_of(lowest) <= layer <= level_of(highest):
            return layer * SQUARE_FEET
        return lowest if lowest == highest else np.where(level_of(floor) == layer, floor, layer * 5)

    def _likeness(self, layer: Layer) -> Hashable:
        """Equal for layers that hold the same things, so that the open sky is built once."""
        lowest, highest = map(level_of, self.floor_range)
        if layer is None or lowest <= layer <= highest:
            return lowest if layer is None and len(set(self.floor_range)) == 1 else layer
        z = layer * SQUARE_FEET
        for zone in self.zones:
            if zone.tall != 0 and self.scene.space_of(zone).holds(z, self.tall).any():
                return layer
        met = (o for o in self.occupants if o.body.z - self.tall < z < o.body.z + o.body.tall)
        return layer > highest, tuple(occupant.creature.id for occupant in met)

    def _terrain_marks(self) -> Cells:
        scene, mover, board = self.scene, self.mover, self.scene.board
        marks = np.zeros(board.shape, np.uint16)
        present = Terrain(int(np.bitwise_or.reduce(board.kinds, axis=None)))

        def mark(kinds: Terrain, bit: int, also: Any = True) -> None:
            if kinds & present:
                marks[((board.kinds & kinds.value) != 0) & also] |= bit

        mark(slowing_kinds(scene, mover), Footing.ROUGH)
        mark(Terrain.WATER, Footing.WATER)
        mark(Terrain.CLIMB, Footing.STEEP)
        if present & (Terrain.FURNITURE | Terrain.NARROW):
            cells, size = board.ground.cells, gap_size(scene, mover)
            if not scene.effect(mover).ignores_mundane_difficult:
                mark(Terrain.FURNITURE, Footing.ROUGH, cells["furniture"] >= mover.size.rank)
            mark(Terrain.NARROW, Footing.SQUEEZED, cells["narrow"] == size - 1)
            mark(Terrain.NARROW, Footing.CLOSED, cells["narrow"] < size - 1)
        if self.through != "nothing":
            marks[board.solid] |= Footing.ROCK
        return marks

    def _build(self, layer: Layer, direction: Direction) -> Cells:
        z, full = self.heights(layer), self._widths[0]
        marks = self._terrain | self._zone_marks(z, direction)
        result = whole = self._for_width(marks, z, full, direction)
        roomy = self.fit.widths == full
        for width in self._widths[1:]:
            squeezed = self._for_width(marks, z, width, direction)
            if not self.scene.effect(self.mover).fluid:
                squeezed |= Footing.SQUEEZED
            # Squeezing gets past walls, never past creatures.
            covering = [(-x, -y) for x, y in footprint(full - width + 1)]
            free = gather(roomy & (whole & Footing.BLOCKED == 0), covering)
            squeezed[gather(roomy, covering) & ~free] |= Footing.BLOCKED | Footing.CLOGGED
            result = np.where(self.fit.widths == width, squeezed, result)
        if self.through == "everything":
            result[self._through_thin_walls(direction)] |= Footing.CLOGGED
        if layer is not None:
            airborne = result & np.uint16(~Footing.GROUND & 0xFFFF) | Footing.ABOVE
            buried = result & (Footing.WATER | Footing.ROCK | Footing.BLOCKED | Footing.TAKEN)
            rise = layer - level_of(self.fit.floor)
            result = np.where(
                rise > 0, airborne, np.where(rise < 0, buried | Footing.BELOW, result)
            )
        return result

    def _zone_marks(self, z: Any, direction: Direction) -> Cells:
        marks = np.zeros(self.scene.board.shape, np.uint16)
        for zone in self.zones:
            bits = zone_footing(self.scene, self.mover, zone, direction)
            space = self.scene.space_of(zone)
            here = z if np.isscalar(z) else z[space.place]
            inside = space.holds(here, self.tall)
            if zone.tall == 0:
                inside = inside & (here == self.fit.floor[space.place])
            marks[space.place][inside] |= bits
        return marks

    def _for_width(self, marks: Cells, z: Any, width: int, direction: Direction) -> Cells:
        result = gather(marks, footprint(width)).copy()
        entered = footprint(width, direction) if self._only_entered else None
        if entered:
            lingering = Footing.SQUEEZED | Footing.CLOSED | Footing.SLOWING | Footing.ROCK
            result = result & lingering | gather(marks, entered)
        for occupant in self.occupants:
            x, y, bottom, side, tall = occupant.body
            if isinstance(z, int) and not bottom - self.tall < z < bottom + tall:
                continue
            bits = (
                Footing.BLOCKED * (occupant.leave is None) | Footing.TAKEN * occupant.bars_stopping
            )
            slows = Footing.CLOGGED * occupant.difficult
            around = window(x - width + 1, y - width + 1, x + side, y + side)
            places = [(around, bits if entered else bits | slows)] + [
                (window(x - dx, y - dy, x - dx + side, y - dy + side), slows)
                for dx, dy in entered or ()
            ]
            for place, found in places:
                if isinstance(z, int):
                    result[place] |= found
                else:
                    result[place][(bottom - self.tall < z[place]) & (z[place] < bottom + tall)] |= (
                        found
                    )
        return result

    def _through_thin_walls(self, direction: Direction) -> Cells:
        """Where an incorporeal mover's step in that direction would otherwise have been stopped."""
        board, width = self.scene.board, self._widths[0]
        east, south = board.blocked
        dx, dy = direction
        crossing = np.zeros(board.shape, bool)
        if dx:
            crossing |= beside(east, min(-dx, 0), 0)
        if dy:
            crossing |= beside(south, 0, min(-dy, 0))
        return gather(crossing, footprint(width))
