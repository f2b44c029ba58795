"""The scene that every rule is applied to: a board, the options, the creatures and the zones."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec.structs import astuple, replace

from bot.rules.grid.board import Board, Through
from bot.rules.grid.distance import Body, range_between
from bot.rules.grid.ground import Mask
from bot.rules.grid.square import SQUARE_FEET, Feet, Position, Square
from bot.rules.lighting import Lighting, lighting_of
from bot.rules.model.creature import Creature, Senses
from bot.rules.model.light import Light, PlacedLight
from bot.rules.model.mark import Mark
from bot.rules.model.modifiers import Effect
from bot.rules.model.zone import Zone
from bot.rules.options import Options
from bot.rules.srd.conditions import effect_on
from bot.rules.srd.editions import EDITIONS, EditionRules
from bot.rules.zone_area import Area, area_of

# For each zone's id: the arguments that its area was last computed from, and that area.
Measured = dict[int, tuple[object, Area]]


@dataclass(frozen=True, eq=False)
class Scene:
    """A board with its options, creatures and zones at one moment.

    `measured` caches the zones' areas. The scenes of one command share it, because huge zones
    overflow the board's own cache.
    """

    board: Board
    options: Options
    creatures: Mapping[int, Creature]
    zones: Sequence[Zone] = ()
    measured: Measured = field(default_factory=dict)
    marks: Sequence[Mark] = ()
    # Given where it is known already, or comes from sources that the party cannot see.
    known_lighting: Lighting | None = None

    def __post_init__(self) -> None:
        """Build the solid zones into the board, where every rule meets them as walls."""
        if solid := [zone for zone in self.zones if "solid" in zone.effects]:
            opaque = {s for zone in solid if "obscured" in zone.effects for s in zone.wall_squares}
            clear = {square for zone in solid for square in zone.wall_squares} - opaque
            object.__setattr__(self, "board", self.board.with_walls(opaque, clear))

    @property
    def edition_rules(self) -> EditionRules:
        return EDITIONS[self.options.rules]

    def effect(self, creature: Creature) -> Effect:
        """Return the combined effect of the creature's traits and conditions."""
        return effect_on(creature, self.options.rules)

    def senses_of(self, creature: Creature) -> Senses:
        """Its own senses, with those that spells and traits give it."""
        if not (given := self.effect(creature).senses):
            return creature.senses
        ranges = map(max, *map(astuple, (creature.senses, *given)))
        return Senses(**dict(zip(Senses.__struct_fields__, ranges, strict=True)))

    def is_invisible(self, creature: Creature) -> bool:
        """Whether it is Invisible or hiding, and nothing outlines it."""
        effect = self.effect(creature)
        return effect.invisible and not effect.outlined

    def lights_of(self, creature: Creature) -> tuple[Light, ...]:
        """What it carries, and the spells that shine from it."""
        spells = self.effect(creature).lights
        return (creature.light, *spells) if creature.light else spells

    def widths(self, creature: Creature) -> range:
        """Return the creature's full width, then each narrower one that it can squeeze to."""
        effect, full = self.effect(creature), creature.size.width
        narrowest = 1 if effect.fluid or effect.fits_tiny_gaps else max(1, full - 1)
        return range(full, narrowest - 1, -1)

    def width_of(self, creature: Creature, at: Square | None = None) -> int:
        """Return the creature's width in squares there, which is less where it squeezes."""
        full = creature.size.width
        if full == 1:
            return 1
        x, y = at or creature.at
        through: Through = "everything" if self.effect(creature).incorporeal else "nothing"
        fitting = (w for w in self.widths(creature) if self.board.passage(w, through).fits[y, x])
        return next(fitting, min(full, self.board.shape[1] - x, self.board.shape[0] - y))

    def floor_under(self, creature: Creature, at: Square | None = None) -> int:
        """Return the height of the ground under the creature, where it is or at `at`."""
        if self.board.is_flat:
            return 0
        x, y = at or creature.at
        return int(self.board.floor(self.width_of(self.carrier(creature), at))[y, x])

    def is_wet_under(self, creature: Creature, at: Square) -> bool:
        return self.board.is_wet(*at, self.width_of(self.carrier(creature), at))

    def height_of(self, creature: Creature) -> int:
        """Return how many feet above the ground the creature is; negative if below it."""
        return creature.elevation - self.floor_under(creature)

    def carrier(self, creature: Creature) -> Creature:
        """Return the creature's mount if it is riding, or else the creature itself."""
        if creature.mount is None:
            return creature
        return self.creatures.get(creature.mount, creature)

    def body(self, creature: Creature, at: Position | None = None) -> Body:
        """Return the space that the creature fills. A rider fills its mount's space."""
        if at is None and creature.mount is None and creature.size.width == 1:
            return Body(*creature.at, creature.elevation)  # a fast path for the usual case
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
        """Return the creatures that this one is grappling."""
        held = (other for other in self.creatures.values() if other.conditions)
        return [other for other in held if grappler.id in other.sources_of("grappled")]

    def moves_with(self, mover: Creature) -> set[int]:
        """Return the ids of the mover, its riders, and every creature that they drag."""
        carried = [mover, *self.riders_of(mover)]
        dragged = [self.carrier(held) for creature in carried for held in self.held_by(creature)]
        riding = [rider for held in dragged for rider in self.riders_of(held)]
        return {creature.id for creature in carried + dragged + riding}

    @cached_property
    def all_zones(self) -> list[Zone]:
        """The zones, plus the auras of living creatures. An aura has its creature's id."""
        auras = [
            replace(aura, id=creature.id, follows=creature.id)
            for creature in self.creatures.values()
            if (creature.traits or creature.conditions) and not self.effect(creature).dead
            for aura in self.effect(creature).auras
        ]
        return [*self.zones, *auras]

    def origin_of(self, zone: Zone) -> Body:
        """Return the space of the creature that the zone follows, or else its own square."""
        followed = None if zone.follows is None else self.creatures.get(zone.follows)
        width = zone.source_width
        placed = Body(*zone.at, zone.elevation, width, width * SQUARE_FEET)
        return self.body(followed) if followed else placed

    def space_of(self, zone: Zone) -> Area:
        """Return the three-dimensional area that the zone covers."""
        arguments = (self.board, zone, self.origin_of(zone), self.options.diagonals)
        last = self.measured.get(zone.id)
        if last is None or last[0] != arguments:
            last = self.measured[zone.id] = (arguments, area_of(*arguments))
        return last[1]

    @cached_property
    def obscuring(self) -> list[tuple[Zone, Area]]:
        return [(zone, self.space_of(zone)) for zone in self.zones if "obscured" in zone.effects]

    @cached_property
    def lighting(self) -> Lighting:
        """How brightly each square is lit, by all the sources in the scene."""
        if self.known_lighting:
            return self.known_lighting
        darkness = [area for zone, area in self.obscuring if "darkness" in zone.tags]
        lights = self.lights if darkness or self.options.light != "bright" else []
        return lighting_of(self.board, self.options, lights, self.marks, darkness)

    @cached_property
    def lights(self) -> list[PlacedLight]:
        """The lights of creatures and of spells."""
        everyone = self.creatures.values()
        carried = [PlacedLight(each, self.body(c)) for c in everyone for each in self.lights_of(c)]
        spells = [PlacedLight(z.light, self.origin_of(z)) for z in self.zones if z.light]
        return [*carried, *spells]

    def _carried_by(self, mover: Creature) -> list[Light | Zone]:
        """The lights and obscuring zones that go where the mover does."""
        group = [self.carrier(mover), *self.riders_of(self.carrier(mover))]
        ids = {creature.id for creature in group}
        zones = [zone for zone in self.zones if zone.follows in ids and zone.bears_on_sight]
        lights = [light for creature in group for light in self.lights_of(creature)]
        lights += [zone.light for zone in zones if zone.light]
        return [*lights, *(zone for zone in zones if "obscured" in zone.effects)]

    def bears_on_sight(self, mover: Creature) -> bool:
        """Whether a light or an obscuring zone goes where the mover does."""
        return bool(self._carried_by(mover))

    def is_lit_by_own_light(self, mover: Creature) -> bool:
        """Whether a light goes where the mover does."""
        return any(isinstance(each, Light) for each in self._carried_by(mover))

    def with_moved(self, mover: Creature, to: Position) -> "Scene":
        """The scene as it would be with that creature there, and its mount or riders too."""
        moved = replace(self.carrier(mover), at=to.square, elevation=to.z)
        creatures = {**self.creatures, moved.id: moved}
        lighting = None if self.bears_on_sight(mover) else self.lighting
        return dataclasses.replace(self, creatures=creatures, known_lighting=lighting)

    def area(self, zone: Zone) -> Mask:
        """Return a mask of the squares that the zone covers at any height."""
        space = self.space_of(zone)
        covered = np.zeros(self.board.shape, bool)
        covered[space.place] = space.covers
        return covered

    def zones_affecting(self, creature: Creature) -> list[Zone]:
        """Return the zones that can affect the creature, wherever it is.

        That leaves out those that follow it, those that exempt it, and those that a trait ignores.
        """
        ignored = set(self.effect(creature).ignores) - {"ice"}
        return [
            zone
            for zone in self.all_zones
            if creature.id != zone.follows
            and creature.id not in zone.exempt
            and creature.side not in zone.exempt_sides
            and ignored.isdisjoint(zone.tags)
        ]
