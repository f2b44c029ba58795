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
    if sighting:
        board = fog.table_board(encounter)
        cells[~sighting.explored] = 0
        walls, windows = pieces(walls)[0], pieces(windows)[0]
        floor = sighting.explored & ~board.solid
        walls, windows = walls[fog.beside(walls, floor)], windows[fog.beside(windows, floor)]
        found = fog.doors_at(doors, sighting.explored, board)
        watched = fog.doors_at(doors, sighting.in_sight, board)
        doors = [
            door if door.id in watched else replace(door, open=door.seen_open)
            for door in doors
            if door.id in found
        ]
    return Ground.of(cells, walls, windows), tuple(replace(door, locked=False) for door in doors)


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
