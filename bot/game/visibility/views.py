"""Builds the players' view and the DM's. Secrets are stripped here and nowhere else."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from bot.game.state.encounter import Encounter, Token
from bot.game.visibility import fog
from bot.game.visibility.known import Known
from bot.game.visibility.known_map import known_map
from bot.rules.grid.board import Board, board_of
from bot.rules.grid.ground import Door, Ground
from bot.rules.model.zone import Zone
from bot.rules.scene import Measured, Scene


class Visibility:
    """The slow part of what the table knows. It serves for all states that `fog.looks_alike`."""

    def __init__(self, encounter: Encounter) -> None:
        self._encounter = encounter
        self._zones_in_sight: dict[Zone, bool] = {}

    @cached_property
    def sighting(self) -> fog.Sighting | None:
        return fog.sighting(self._encounter) if self._encounter.settings.fog == "on" else None

    @cached_property
    def known_map(self) -> tuple[Ground, tuple[Door, ...]]:
        return known_map(self._encounter, self.sighting)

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
            self.visibility: Visibility = earlier.visibility
        else:
            self.visibility = Visibility(encounter)

    @cached_property
    def players(self) -> Known:
        return _known(self.encounter, self.visibility, for_dm=False)

    @cached_property
    def dm(self) -> Known:
        return _known(self.encounter, self.visibility, for_dm=True)

    @cached_property
    def everything(self) -> Scene:
        encounter = self.encounter
        return self._scene(
            self.visibility.true_board, encounter.tokens, tuple(encounter.zones.values())
        )

    @cached_property
    def not_hidden(self) -> Scene:
        """All that is not hidden, whether or not the party sees it."""
        encounter = self.encounter
        tokens = {key: token for key, token in encounter.tokens.items() if not token.hidden}
        return self._scene(self.visibility.table_board, tokens, _open_zones(encounter, tokens))

    @cached_property
    def seen_on_true_map(self) -> Scene:
        """What the table sees, on the true ground."""
        if self.encounter.settings.fog == "off":
            return self.not_hidden
        seen = _seen_tokens(self.encounter, self.visibility)
        zones = _seen_zones(self.encounter, self.visibility, seen)
        return self._scene(self.visibility.table_board, seen, zones)

    def _scene(self, board: Board, tokens: Mapping[int, Token], zones: Sequence[Zone]) -> Scene:
        return Scene(board, self.encounter.settings, tokens, zones, self._measured)


def known(encounter: Encounter, for_dm: bool) -> Known:
    return _known(encounter, Visibility(encounter), for_dm)


def _known(encounter: Encounter, visibility: Visibility, for_dm: bool) -> Known:
    sighting, tokens = visibility.sighting, encounter.tokens
    seen = _seen_tokens(encounter, visibility)
    if for_dm:
        ground, doors = encounter.ground, tuple(encounter.doors.values())
        zones = tuple(encounter.zones.values())
    else:
        ground, doors = visibility.known_map
        zones = _seen_zones(encounter, visibility, seen)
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


def _seen_tokens(encounter: Encounter, visibility: Visibility) -> dict[int, Token]:
    return {key: token for key, token in encounter.tokens.items() if visibility.sees(token)}


def _seen_zones(
    encounter: Encounter, visibility: Visibility, seen: dict[int, Token]
) -> tuple[Zone, ...]:
    return tuple(filter(visibility.sees_some_of, _open_zones(encounter, seen)))


def _open_zones(encounter: Encounter, tokens: Mapping[int, Token]) -> list[Zone]:
    """Those that are not hidden, and follow nobody or one of these tokens."""
    return [
        zone
        for zone in encounter.zones.values()
        if not zone.hidden and (zone.follows is None or zone.follows in tokens)
    ]
