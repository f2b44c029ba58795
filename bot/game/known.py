"""What a viewer knows. Secrets are stripped here and nowhere else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from bot.game import fog
from bot.game.encounter import Absence, Artwork, Encounter, Settings, Token, TurnMode
from bot.rules.board import Board, board_of
from bot.rules.ground import Door, Ground, Mask, Terrain
from bot.rules.scene import Measured, Scene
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

    @property
    def tokens_up(self) -> list[Token]:
        return [self.tokens[key] for key in self.up]

    def keeper(self, token: Token) -> int | None:
        """Its owner, or the last to whom it was lent: a borrower who leaves may lend it on."""
        user = token.owner
        for _ in self.absences:
            if user is not None and user in self.absences:
                user = self.absences[user].borrower or user
        return user

    def runners(self, token: Token) -> tuple[int, ...]:
        """Who is asked when it is to act: its keeper, or else the DMs."""
        keeper = self.keeper(token)
        return self.dms if keeper is None else (keeper,)


class Outlook:
    """The slow part of what the table knows. It serves for all states that `fog.looks_alike`."""

    def __init__(self, encounter: Encounter) -> None:
        self._encounter = encounter
        self._zones_in_sight: dict[Zone, bool] = {}

    @cached_property
    def sighting(self) -> fog.Sighting | None:
        return fog.sighting(self._encounter) if self._encounter.settings.fog == "on" else None

    @cached_property
    def known_map(self) -> tuple[Ground, tuple[Door, ...]]:
        return _known_map(self._encounter, self.sighting)

    @cached_property
    def true_board(self) -> Board:
        return board_of(self._encounter.ground, self._encounter.doors.values())

    @cached_property
    def table_board(self) -> Board:
        return fog.table_board(self._encounter)

    def sees(self, token: Token) -> bool:
        return not token.hidden and (self.sighting is None or token.id in self.sighting.tokens)

    def sees_some_of(self, zone: Zone) -> bool:
        if self.sighting is None:
            return True
        if zone not in self._zones_in_sight:
            scene = Scene(self.table_board, self._encounter.settings, self._encounter.tokens)
            space = scene.space_of(zone)
            in_sight = space.covers & self.sighting.in_sight[space.place]
            self._zones_in_sight[zone] = bool(in_sight.any())
        return self._zones_in_sight[zone]


class Views:
    """The ways to look at one state of an encounter, each worked out when first asked for."""

    def __init__(self, encounter: Encounter, earlier: "Views | None" = None) -> None:
        self.encounter = encounter
        self._measured: Measured = earlier._measured if earlier else {}
        if earlier and fog.looks_alike(earlier.encounter, encounter):
            self.outlook: Outlook = earlier.outlook
        else:
            self.outlook = Outlook(encounter)

    @cached_property
    def table(self) -> Known:
        return _known(self.encounter, self.outlook, for_dm=False)

    @cached_property
    def dm(self) -> Known:
        return _known(self.encounter, self.outlook, for_dm=True)

    @cached_property
    def truth(self) -> Scene:
        encounter = self.encounter
        return self._scene(
            self.outlook.true_board, encounter.tokens, tuple(encounter.zones.values())
        )

    @cached_property
    def in_the_open(self) -> Scene:
        """All that is not hidden, whether or not the party sees it."""
        encounter = self.encounter
        tokens = {key: token for key, token in encounter.tokens.items() if not token.hidden}
        return self._scene(self.outlook.table_board, tokens, _open_zones(encounter, tokens))

    @cached_property
    def in_public(self) -> Scene:
        """What the table sees, on the true ground."""
        if self.encounter.settings.fog == "off":
            return self.in_the_open
        seen = _seen_tokens(self.encounter, self.outlook)
        zones = _seen_zones(self.encounter, self.outlook, seen)
        return self._scene(self.outlook.table_board, seen, zones)

    def _scene(self, board: Board, tokens: Mapping[int, Token], zones: Sequence[Zone]) -> Scene:
        return Scene(board, self.encounter.settings, tokens, zones, self._measured)


def known(encounter: Encounter, for_dm: bool) -> Known:
    return _known(encounter, Outlook(encounter), for_dm)


def _known(encounter: Encounter, outlook: Outlook, for_dm: bool) -> Known:
    sighting, tokens = outlook.sighting, encounter.tokens
    seen = _seen_tokens(encounter, outlook)
    if for_dm:
        ground, doors = encounter.ground, tuple(encounter.doors.values())
        zones = tuple(encounter.zones.values())
    else:
        ground, doors = outlook.known_map
        zones = _seen_zones(encounter, outlook, seen)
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


def _seen_tokens(encounter: Encounter, outlook: Outlook) -> dict[int, Token]:
    return {key: token for key, token in encounter.tokens.items() if outlook.sees(token)}


def _seen_zones(encounter: Encounter, outlook: Outlook, seen: dict[int, Token]) -> tuple[Zone, ...]:
    return tuple(filter(outlook.sees_some_of, _open_zones(encounter, seen)))


def _open_zones(encounter: Encounter, tokens: Mapping[int, Token]) -> list[Zone]:
    """Those that are not hidden, and follow nobody or one of these tokens."""
    return [
        zone
        for zone in encounter.zones.values()
        if not zone.hidden and (zone.follows is None or zone.follows in tokens)
    ]


def _known_map(
    encounter: Encounter, sighting: fog.Sighting | None
) -> tuple[Ground, tuple[Door, ...]]:
    ground = encounter.ground
    doors = [replace(door, locked=False) for door in encounter.doors.values() if not door.secret]
    if secret := [door for door in encounter.doors.values() if door.secret]:
        cells = ground.cells.copy()
        for x, y in (door.square for door in secret if door.square):
            cells["kinds"][y, x] |= Terrain.WALL.value
        walls = np.vstack([ground.walls, *(door.segment for door in secret if not door.square)])
        ground = Ground.of(cells, walls, ground.windows)
    if sighting:
        ground, doors = _as_far_as_seen(encounter, sighting, ground, doors)
    return ground, tuple(doors)


def _as_far_as_seen(
    encounter: Encounter, sighting: fog.Sighting, ground: Ground, doors: list[Door]
) -> tuple[Ground, list[Door]]:
    board, memory = fog.table_board(encounter), encounter.memory
    outdated = sighting.outdated if memory else np.zeros_like(sighting.outdated)
    current = sighting.explored & ~outdated
    floor, cells = current & ~board.solid, ground.cells.copy()
    cells[~current] = 0
    thin = [pieces(walls)[0] for walls in (ground.walls, ground.windows)]
    thin = [walls[fog.beside(walls, floor)] for walls in thin]
    found = fog.doors_at(doors, current, board)
    watched = fog.doors_at(doors, sighting.in_sight, board)
    doors = [d if d.id in watched else replace(d, open=d.seen_open) for d in doors if d.id in found]
    if memory and outdated.any():
        cells[outdated] = memory.ground.cells[outdated]
        for kind, old in enumerate((memory.ground.walls, memory.ground.windows)):
            kept = fog.beside(old, outdated) & ~fog.beside(old, floor)
            thin[kind] = np.vstack([thin[kind], old[kept]])
        old_doors = list(memory.doors)
        recalled = fog.doors_at(old_doors, outdated, board)
        recalled -= fog.doors_at(old_doors, current, board)
        doors = sorted([*doors, *(d for d in old_doors if d.id in recalled)], key=lambda d: d.id)
    return Ground.of(cells, *thin), doors
