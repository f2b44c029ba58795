"""Everything that the rules look at: a board, the options, the creatures and the zones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from bot.rules.grid.board import Board, Through
from bot.rules.grid.distance import Body, range_between
from bot.rules.grid.ground import Mask
from bot.rules.grid.square import SQUARE_FEET, Feet, Position, Square
from bot.rules.model.creature import Creature
from bot.rules.model.modifiers import Effect
from bot.rules.model.zone import Zone
from bot.rules.options import Options
from bot.rules.srd.conditions import effect_on
from bot.rules.srd.editions import EDITIONS, EditionRules
from bot.rules.zone_area import Area, area_of

# By a zone's id, what its area was last measured from, and that area.
Measured = dict[int, tuple[object, Area]]


@dataclass(frozen=True, eq=False)
class Scene:
    """The scenes of one command share `measured`, as huge zones overflow the board's own cache."""

    board: Board
    options: Options
    creatures: Mapping[int, Creature]
    zones: Sequence[Zone] = ()
    measured: Measured = field(default_factory=dict)

    @property
    def edition_rules(self) -> EditionRules:
        return EDITIONS[self.options.rules]

    def effect(self, creature: Creature) -> Effect:
        return effect_on(creature, self.options.rules)

    def widths(self, creature: Creature) -> range:
        """Its own width, then each narrower one that it can squeeze down to."""
        effect, full = self.effect(creature), creature.size.width
        narrowest = 1 if effect.fluid or effect.fits_tiny_gaps else max(1, full - 1)
        return range(full, narrowest - 1, -1)

    def width_of(self, creature: Creature, at: Square | None = None) -> int:
        """Squares a side where it stands: fewer than its size says when it has to squeeze."""
        full = creature.size.width
        if full == 1:
            return 1
        x, y = at or creature.at
        through: Through = "everything" if self.effect(creature).incorporeal else "nothing"
        fitting = (w for w in self.widths(creature) if self.board.passage(w, through).fits[y, x])
        return next(fitting, min(full, self.board.shape[1] - x, self.board.shape[0] - y))

    def floor_under(self, creature: Creature, at: Square | None = None) -> int:
        if self.board.is_flat:
            return 0
        x, y = at or creature.at
        return int(self.board.floor(self.width_of(self.carrier(creature), at))[y, x])

    def is_wet_under(self, creature: Creature, at: Square) -> bool:
        return self.board.is_wet(*at, self.width_of(self.carrier(creature), at))

    def height_of(self, creature: Creature) -> int:
        """Feet above the ground, or below it if negative."""
        return creature.elevation - self.floor_under(creature)

    def carrier(self, creature: Creature) -> Creature:
        """Who does its moving: its mount, or itself."""
        if creature.mount is None:
            return creature
        return self.creatures.get(creature.mount, creature)

    def body(self, creature: Creature, at: Position | None = None) -> Body:
        """The space that it fills. A rider fills its mount's."""
        if at is None and creature.mount is None and creature.size.width == 1:
            return Body(*creature.at, creature.elevation)  # the usual case, and a hot one
        creature = self.carrier(creature)
        x, y, z = at or creature.position
        width = self.width_of(creature, Square(x, y))
        return Body(x, y, z, width, creature.size.width * SQUARE_FEET)

    @cached_property
    def bodies(self) -> dict[int, Body]:
        return {creature.id: self.body(creature) for creature in self.creatures.values()}

    def range_between(self, one: Creature, other: Creature) -> Feet:
        return range_between(self.body(one), self.body(other), self.options.diagonals)

    def riders_of(self, mount: Creature) -> list[Creature]:
        return [other for other in self.creatures.values() if other.mount == mount.id]

    def held_by(self, grappler: Creature) -> list[Creature]:
        held = (other for other in self.creatures.values() if other.conditions)
        return [other for other in held if grappler.id in other.sources_of("grappled")]

    def moves_with(self, mover: Creature) -> set[int]:
        """The ids of the mover, its riders, and whoever they drag."""
        carried = [mover, *self.riders_of(mover)]
        dragged = [self.carrier(held) for creature in carried for held in self.held_by(creature)]
        riding = [rider for held in dragged for rider in self.riders_of(held)]
        return {creature.id for creature in carried + dragged + riding}

    @cached_property
    def all_zones(self) -> list[Zone]:
        """The zones, and the auras of living creatures, each with its creature's id."""
        auras = [
            replace(aura, id=creature.id, follows=creature.id)
            for creature in self.creatures.values()
            if (creature.traits or creature.conditions) and not self.effect(creature).dead
            for aura in self.effect(creature).auras
        ]
        return [*self.zones, *auras]

    def origin_of(self, zone: Zone) -> Body:
        """The creature that the zone follows, or the square that it was put on."""
        followed = None if zone.follows is None else self.creatures.get(zone.follows)
        return self.body(followed) if followed else Body(*zone.at, zone.elevation)

    def space_of(self, zone: Zone) -> Area:
        question = (self.board, zone, self.origin_of(zone), self.options.diagonals)
        last = self.measured.get(zone.id)
        if last is None or last[0] != question:
            last = self.measured[zone.id] = (question, area_of(*question))
        return last[1]

    @cached_property
    def obscuring(self) -> list[tuple[Zone, Area]]:
        return [(zone, self.space_of(zone)) for zone in self.zones if "obscured" in zone.effects]

    def area(self, zone: Zone) -> Mask:
        """The squares of the whole map that the zone covers at some height."""
        space = self.space_of(zone)
        covered = np.zeros(self.board.shape, bool)
        covered[space.place] = space.covers
        return covered

    def zones_affecting(self, creature: Creature) -> list[Zone]:
        """Those that it is neither exempt from, nor the centre of, nor at home in."""
        ignored = set(self.effect(creature).ignores) - {"ice"}
        return [
            zone
            for zone in self.all_zones
            if creature.id != zone.follows
            and creature.id not in zone.exempt
            and creature.side not in zone.exempt_sides
            and ignored.isdisjoint(zone.tags)
        ]
