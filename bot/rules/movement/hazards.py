"""The damage, saves and notes that zones trigger. Nothing here rolls dice."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from bot.rules.grid.board import is_buried
from bot.rules.grid.square import Position
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Trigger, Zone
from bot.rules.scene import Scene

_ONCE_A_TURN: set[Trigger] = {"enter-once", "enter-square"}
_EACH_SQUARE: set[Trigger] = {"step", "enter-square"}


@dataclass(frozen=True)
class TriggeredHazard:
    """A zone's hazard that a creature has set off, and where."""

    zone: Zone
    places: tuple[Position, ...]  # one for each time that it is triggered
    as_cast: bool = False

    @property
    def text(self) -> str:
        hazard, parts = self.zone.hazard, []
        if hazard and hazard.dice:
            parts.append(f"{hazard.dice[0] * len(self.places)}d{hazard.dice[1]} {hazard.text}")
        elif hazard:
            parts.append((self.as_cast and hazard.when_cast) or hazard.text)
        return "; ".join(filter(None, [*parts, self.zone.note])) or "it is a trap"


def _triggers(zone: Zone) -> set[Trigger]:
    """Return what sets the zone off. A trap, or a zone with only a note, acts on entry."""
    own = set(zone.hazard.triggers) if zone.hazard else set()
    return own or ({"enter"} if zone.note or "trap" in zone.effects else set())


def _stacking_key(zone: Zone) -> Hashable:
    """Return a key that is equal for castings of the same spell, which do not stack."""
    return (zone.hazard, zone.note) if "magic" in zone.tags and zone.hazard else zone.id


def _without_repeats(zones: Iterable[Zone]) -> list[Zone]:
    return list({_stacking_key(zone): zone for zone in reversed(list(zones))}.values())[::-1]


class Hazards:
    """The zones that one creature can set off by moving."""

    def __init__(self, scene: Scene, creature: Creature, *, own_turn: bool = True) -> None:
        self._scene, self._creature = scene, creature
        each_time = {"step", "enter", "enter-own-turn"} if own_turn else {"step", "enter"}
        self.zones = [
            (zone, scene.space_of(zone))
            for zone in scene.zones_affecting(creature)
            if _triggers(zone) & each_time
            or (_triggers(zone) & _ONCE_A_TURN and zone.id not in creature.turn.hazards_met)
        ]
        self._stacking_keys = [_stacking_key(zone) for zone, _ in self.zones]
        self._inside: dict[tuple[Position, bool], dict[Hashable, Zone]] = {}

    def _zones_at(self, at: Position, flying: bool) -> dict[Hashable, Zone]:
        """Return the zones that the creature is in there, one for each spell."""
        if (at, flying) not in self._inside:
            scene, creature = self._scene, self._creature
            body, found = scene.body(creature, at), self._inside.setdefault((at, flying), {})
            for key, (zone, space) in zip(self._stacking_keys, self.zones, strict=True):
                touches = key not in found and space.touches(body)
                if touches and _is_exposed(scene, creature, zone, at, flying):
                    found[key] = zone
        return self._inside[at, flying]

    def met(self, start: Position, end: Position, *, flying: bool) -> Sequence[Zone]:
        """Return the zones that this step sets off."""
        inside = self._zones_at(end, flying) if self.zones else None
        if not inside:
            return ()
        before = self._zones_at(start, flying)
        return [z for key, z in inside.items() if key not in before or _triggers(z) & _EACH_SQUARE]

    def along(self, steps: Iterable[tuple[Position, Position, bool]]) -> list[TriggeredHazard]:
        """Return the hazards that a route sets off. Each step is (start, end, flying)."""
        found: dict[Zone, list[Position]] = {}
        for start, end, flying in steps:
            for zone in self.met(start, end, flying=flying):
                again = _stacking_key(zone) in map(_stacking_key, found)
                if not again or not _triggers(zone) & _ONCE_A_TURN:
                    found.setdefault(zone, []).append(end)
        return [TriggeredHazard(zone, tuple(places)) for zone, places in found.items()]

    def on_arrival(self, start: Position, end: Position, *, flying: bool) -> list[TriggeredHazard]:
        """Return the hazards that a teleport sets off: only those that act on entry."""
        triggered = self.along([(start, end, flying)])
        return [each for each in triggered if "step" not in _triggers(each.zone)]


def _is_exposed(scene: Scene, creature: Creature, zone: Zone, at: Position, flying: bool) -> bool:
    """Return whether the creature is on the ground for a ground zone, or unburied for another."""
    if zone.tall == 0:
        return not flying and at.z == scene.floor_under(creature, at.square)
    return not is_buried(scene.board, scene.body(creature, at))


def is_inside(scene: Scene, creature: Creature, zone: Zone) -> bool:
    """Return whether the creature is in the zone and affected by it."""
    return (
        scene.space_of(zone).touches(scene.body(creature))
        and _is_exposed(scene, creature, zone, creature.position, creature.flying)
        and zone in scene.zones_affecting(creature)
        and not scene.effect(creature).dead
    )


def triggered_when(scene: Scene, creature: Creature, trigger: Trigger) -> list[TriggeredHazard]:
    """Return the hazards that act on a creature where it stands, for one trigger.

    The trigger is the start or end of its turn, or the casting of a spell.
    """
    zones = [
        zone
        for zone in scene.all_zones
        if zone.hazard
        and trigger in zone.hazard.triggers
        and not (
            trigger == "end" and zone.hazard.once_a_turn and zone.id in creature.turn.hazards_met
        )
        and is_inside(scene, creature, zone)
    ]
    return [
        TriggeredHazard(zone, (creature.position,), trigger == "cast")
        for zone in (zones if trigger == "cast" else _without_repeats(zones))
    ]
