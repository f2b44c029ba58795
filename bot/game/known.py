"""What a viewer knows. Secrets are stripped here and nowhere else."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from bot.game import fog
from bot.game.encounter import Absence, Artwork, Encounter, Settings, Token, TurnMode
from bot.rules.board import board_of
from bot.rules.ground import Door, Ground, Mask, Terrain
from bot.rules.scene import Scene
from bot.rules.segments import pieces
from bot.rules.zone import Zone


@dataclass(frozen=True, eq=False)
class Known:
    """The only form of an encounter that planners and views accept.

    For the table, hidden things are gone, a secret door is a wall, and what has never been seen
    is open ground. Under fog, `explored` is what may be drawn at all and `in_sight` what is seen
    now; a DM gets both too, beside the whole truth and the ids of the tokens that are `unseen`.
    """

    for_dm: bool
    name: str
    settings: Settings
    artwork: Artwork | None
    ground: Ground
    doors: tuple[Door, ...]
    tokens: Mapping[int, Token]
    zones: tuple[Zone, ...]
    mode: TurnMode
    round: int
    up: tuple[int, ...]
    dms: tuple[int, ...]
    absences: Mapping[int, Absence]
    explored: Mask | None = None
    in_sight: Mask | None = None
    unseen: frozenset[int] = frozenset()

    @cached_property
    def scene(self) -> Scene:
        return Scene(board_of(self.ground, self.doors), self.settings, self.tokens, self.zones)

    def runners(self, token: Token) -> tuple[int, ...]:
        """Who is asked when it is to act: its owner, its borrower if lent, or else the DMs."""
        if token.owner is None:
            return self.dms
        absence = self.absences.get(token.owner)
        return (absence.borrower if absence and absence.borrower else token.owner,)


def known(encounter: Encounter, for_dm: bool) -> Known:
    sighting = fog.sighting(encounter) if encounter.settings.fog == "on" else None
    tokens = encounter.tokens
    seen = {
        key: token
        for key, token in tokens.items()
        if not token.hidden and (sighting is None or key in sighting.tokens)
    }
    ground, doors = encounter.ground, tuple(encounter.doors.values())
    zones = tuple(encounter.zones.values())
    if not for_dm:
        ground, doors = _known_map(encounter, sighting)
        zones = _known_zones(encounter, seen, sighting)
    return Known(
        for_dm=for_dm,
        name=encounter.header.name,
        settings=encounter.settings,
        artwork=encounter.header.artwork,
        ground=ground,
        doors=doors,
        tokens=tokens if for_dm else seen,
        zones=zones,
        mode=encounter.turns.mode,
        round=encounter.turns.round,
        up=tuple(key for key in encounter.turns.up if key in seen),
        dms=encounter.header.dms,
        absences=encounter.absences,
        explored=sighting.explored if sighting else None,
        in_sight=sighting.in_sight if sighting else None,
        unseen=frozenset(tokens.keys() - seen.keys() if for_dm else ()),
    )


def _known_map(
    encounter: Encounter, sighting: fog.Sighting | None
) -> tuple[Ground, tuple[Door, ...]]:
    ground = encounter.ground
    doors = [door for door in encounter.doors.values() if not door.secret]
    secret = [door for door in encounter.doors.values() if door.secret]
    if not secret and sighting is None:
        return ground, tuple(replace(door, locked=False) for door in doors)
    cells, windows = ground.cells.copy(), ground.windows
    for x, y in (door.square for door in secret if door.square):
        cells["kinds"][y, x] |= Terrain.WALL.value
    walls = np.vstack([ground.walls, *(door.segment for door in secret if not door.square)])
    known = Ground.of(cells, walls, windows), [replace(door, locked=False) for door in doors]
    ground, doors = _as_far_as_seen(encounter, sighting, *known) if sighting else known
    return ground, tuple(doors)


def _as_far_as_seen(
    encounter: Encounter, sighting: fog.Sighting, ground: Ground, doors: list[Door]
) -> tuple[Ground, list[Door]]:
    board, memory = fog.table_board(encounter), encounter.memory
    outdated = sighting.outdated & bool(memory)
    current = sighting.explored & ~outdated
    floor, cells = current & ~board.solid, ground.cells.copy()
    cells[~current] = 0
    thin = [pieces(walls)[0] for walls in (ground.walls, ground.windows)]
    thin = [walls[fog.beside(walls, floor)] for walls in thin]
    found, watched = (fog.doors_at(doors, mask, board) for mask in (current, sighting.in_sight))
    doors = [d if d.id in watched else replace(d, open=d.seen_open) for d in doors if d.id in found]
    if memory and outdated.any():
        cells[outdated] = memory.ground.cells[outdated]
        for kind, old in enumerate((memory.ground.walls, memory.ground.windows)):
            kept = fog.beside(old, outdated) & ~fog.beside(old, floor)
            thin[kind] = np.vstack([thin[kind], old[kept]])
        old_doors = list(memory.doors)
        recalled = fog.doors_at(old_doors, outdated, board) - fog.doors_at(
            old_doors, current, board
        )
        doors = sorted([*doors, *(d for d in old_doors if d.id in recalled)], key=lambda d: d.id)
    return Ground.of(cells, *thin), doors


def _known_zones(
    encounter: Encounter, seen: Mapping[int, Token], sighting: fog.Sighting | None
) -> tuple[Zone, ...]:
    zones = [
        zone
        for zone in encounter.zones.values()
        if not zone.hidden and (zone.follows is None or zone.follows in seen)
    ]
    if sighting and zones:
        scene = Scene(fog.table_board(encounter), encounter.settings, seen)
        zones = [zone for zone in zones if (scene.area(zone) & sighting.in_sight).any()]
    return tuple(zones)
