"""Builds the players' view and the DM's. Secrets are stripped here and nowhere else."""

import dataclasses
from collections.abc import Container, Mapping, Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from bot.game.state.encounter import Encounter, Token
from bot.game.visibility import fog
from bot.game.visibility.known import Known
from bot.game.visibility.known_map import known_map
from bot.game.visibility.last_looks import LastLooks
from bot.rules.grid.board import Board, board_of
from bot.rules.grid.ground import Door, Ground
from bot.rules.grid.square import Position
from bot.rules.lighting import Lighting
from bot.rules.model.mark import Mark
from bot.rules.model.zone import Zone
from bot.rules.scene import Measured, Scene


class Visibility:
    """The slow part of what the table knows. It serves for all states that `fog.looks_alike`."""

    def __init__(self, encounter: Encounter, earlier: "Visibility | None" = None) -> None:
        self._encounter = encounter
        self._last_looks: LastLooks = earlier._last_looks if earlier else LastLooks()
        self._measured: Measured = earlier._measured if earlier else {}
        self._zones_in_sight: dict[Zone, bool] = {}

    @cached_property
    def _lookout(self) -> fog.Lookout:
        return fog.Lookout(self._encounter)

    @cached_property
    def _always_found(self) -> set[int]:
        return fog.always_found(self._encounter)

    @cached_property
    def sighting(self) -> fog.Sighting | None:
        """What the party sees, or None when there is no fog."""
        if self._encounter.settings.fog == "off":
            return None
        return fog.sighting(self._encounter, self._lookout, self._last_looks)

    @cached_property
    def lighting(self) -> Lighting | None:
        """The light on the squares in sight under fog, whose sources may be out of sight.

        It is None where the players can work it out from what they see.
        """
        settings = self._encounter.settings
        if self.sighting is None or (settings.light == "bright" and not self._lookout.scene.zones):
            return None
        return self._lookout.scene.lighting.only_on(self.sighting.in_sight)

    @cached_property
    def known_marks(self) -> tuple[Mark, ...]:
        """The marks on the players' map: the lights that they see now, and stairs once seen."""
        in_sight = self.sighting.in_sight if self.sighting else None

        def is_known(mark: Mark) -> bool:
            ends = (mark.at, mark.to or mark.at)
            return mark.seen or in_sight is None or any(in_sight[y, x] for x, y in ends)

        marks = self._encounter.marks.values()
        return tuple(mark for mark in marks if mark.kind != "note" and is_known(mark))

    @cached_property
    def known_map(self) -> tuple[Ground, tuple[Door, ...]]:
        return known_map(self._encounter, self.sighting)

    @cached_property
    def known_board(self) -> Board:
        return board_of(*self.known_map)

    @cached_property
    def true_board(self) -> Board:
        return board_of(self._encounter.ground, self._encounter.doors.values())

    @cached_property
    def table_board(self) -> Board:
        return fog.table_board(self._encounter)

    @cached_property
    def _without_zones(self) -> Scene:
        encounter = self._encounter
        return Scene(self.table_board, encounter.settings, encounter.tokens, (), self._measured)

    def sees(self, token: Token) -> bool:
        return not token.hidden and (self.sighting is None or token.id in self.sighting.tokens)

    def sees_at(self, token: Token, places: Sequence[Position]) -> list[bool]:
        """For each place, whether the party would see the token if it stood there."""
        if token.hidden or not places or not self.sighting or token.id in self._always_found:
            return [not token.hidden] * len(places)
        encounter, lookout = self._encounter, self._lookout
        revealed = fog.unpack(encounter.fog.revealed, encounter.ground)
        seen = lookout.would_see(fog.viewers(encounter), token, places)
        return list(map(bool, seen | lookout.stands_on(revealed, token, places)))

    def sees_some_of(self, zone: Zone) -> bool:
        if self.sighting is None:
            return True
        if (is_seen := self._zones_in_sight.get(zone)) is None:
            space = self._without_zones.space_of(zone)
            in_sight = space.covers & self.sighting.in_sight[space.place]
            is_seen = self._zones_in_sight[zone] = bool(np.count_nonzero(in_sight))
        return is_seen


class Views:
    """The ways to look at one state of an encounter, each worked out when first asked for."""

    def __init__(self, encounter: Encounter, earlier: "Views | None" = None) -> None:
        self.encounter = encounter
        self._measured: Measured = earlier._measured if earlier else {}
        # While a plan only supposes that a token is elsewhere, the party must see nothing new.
        self.is_supposed: bool = earlier is not None and earlier.is_supposed
        if earlier and (self.is_supposed or fog.looks_alike(earlier.encounter, encounter)):
            self.visibility: Visibility = earlier.visibility
        else:
            self.visibility = Visibility(encounter, earlier.visibility if earlier else None)

    def afresh(self) -> "Views":
        """These views, with what the party really sees if that was only supposed."""
        if not self.is_supposed:
            return self
        views = Views(self.encounter, self)
        views.is_supposed, views.visibility = False, Visibility(self.encounter, self.visibility)
        return views

    def sees(self, key: int) -> bool:
        """Whether the table sees the token with that id."""
        token = self.encounter.tokens.get(key)
        return token is not None and (
            fog.is_ours(self.encounter, token) or self.visibility.sees(token)
        )

    @cached_property
    def players(self) -> Known:
        """What the players know, and nothing else."""
        ground, doors = self.visibility.known_map
        return self._known(False, ground, doors, self._seen_tokens, self._seen_zones)

    @cached_property
    def dm(self) -> Known:
        """The whole encounter, and which of it the players see."""
        encounter = self.encounter
        doors, zones = tuple(encounter.doors.values()), tuple(encounter.zones.values())
        return self._known(True, encounter.ground, doors, encounter.tokens, zones)

    @cached_property
    def known_zones(self) -> frozenset[int]:
        """The ids of the zones that the players know of."""
        zones = fog.open_zones(self.encounter, self._seen_ids)
        return frozenset(zone.id for zone in zones if self.visibility.sees_some_of(zone))

    @cached_property
    def known_doors(self) -> frozenset[int]:
        """The ids of the doors on the players' map."""
        return frozenset(door.id for door in self.visibility.known_map[1])

    @cached_property
    def everything(self) -> Scene:
        """The true map, with every token and zone."""
        encounter = self.encounter
        zones = tuple(encounter.zones.values())
        return self._scene(self.visibility.true_board, encounter.tokens, zones)

    @cached_property
    def players_scene(self) -> Scene:
        """The scene of `players`. It shares measured zones with the other scenes here."""
        return self._seen_scene(self.visibility.known_board)

    @cached_property
    def not_hidden(self) -> Scene:
        """All that no DM has hidden, whether or not the party sees it."""
        encounter = self.encounter
        if encounter.settings.fog == "off":
            return self.players_scene
        tokens = {key: token for key, token in encounter.tokens.items() if not token.hidden}
        return self._scene(self.visibility.table_board, tokens, fog.open_zones(encounter, tokens))

    @cached_property
    def seen_on_true_map(self) -> Scene:
        """The tokens and zones that the table sees, on the ground as it is under the fog."""
        if self.encounter.settings.fog == "off":
            return self.players_scene
        return self._seen_scene(self.visibility.table_board)

    @cached_property
    def _seen_ids(self) -> frozenset[int]:
        return frozenset(t.id for t in self.encounter.tokens.values() if self.visibility.sees(t))

    @cached_property
    def _seen_tokens(self) -> dict[int, Token]:
        known = self._seen_ids | self.known_zones
        tokens = self.encounter.tokens.items()
        return {key: _token_as_seen(token, known) for key, token in tokens if key in self._seen_ids}

    @cached_property
    def _seen_zones(self) -> tuple[Zone, ...]:
        zones = (zone for zone in self.encounter.zones.values() if zone.id in self.known_zones)
        return tuple(_zone_as_seen(zone, self._seen_ids) for zone in zones)

    def _scene(self, board: Board, tokens: Mapping[int, Token], zones: Sequence[Zone]) -> Scene:
        """A scene with every mark, lit by its own tokens and zones."""
        marks = tuple(self.encounter.marks.values())
        return Scene(board, self.encounter.settings, tokens, zones, self._measured, marks)

    def _seen_scene(self, board: Board) -> Scene:
        """A scene of the tokens, zones, marks and light that the table sees."""
        scene, visibility = self._scene(board, self._seen_tokens, self._seen_zones), self.visibility
        return dataclasses.replace(
            scene, marks=visibility.known_marks, known_lighting=visibility.lighting
        )

    def _known(
        self,
        for_dm: bool,
        ground: Ground,
        doors: tuple[Door, ...],
        tokens: Mapping[int, Token],
        zones: tuple[Zone, ...],
    ) -> Known:
        encounter, sighting = self.encounter, self.visibility.sighting
        return Known(
            for_dm=for_dm,
            name=encounter.header.name,
            settings=encounter.settings,
            artwork=encounter.header.artwork,
            ground=ground,
            doors=doors,
            tokens=tokens,
            zones=zones,
            mode=encounter.turns.mode,
            round=encounter.turns.round,
            up=tuple(key for key in encounter.turns.up if key in self._seen_ids),
            dms=encounter.header.dms,
            absences=encounter.absences,
            explored=sighting.explored if sighting else None,
            in_sight=sighting.in_sight if sighting else None,
            unseen=frozenset(tokens.keys() - self._seen_ids),
            marks=tuple(encounter.marks.values()) if for_dm else self.visibility.known_marks,
            lighting_seen=None if for_dm else self.visibility.lighting,
        )


def known(encounter: Encounter, for_dm: bool) -> Known:
    """The encounter as a DM knows it, or as the players do."""
    views = Views(encounter)
    return views.dm if for_dm else views.players


def _token_as_seen(token: Token, known: Container[int]) -> Token:
    """The token without its last route, and without any mention of an id that is not `known`."""
    if token.trail:
        token = replace(token, trail=None)
    if token.mount is not None and token.mount not in known:
        token = replace(token, mount=None)
    if token.alongside is not None and token.alongside not in known:
        token = replace(token, alongside=None)
    if token.turn.hazards_met:
        met = tuple(key for key in token.turn.hazards_met if key in known)
        token = replace(token, turn=replace(token.turn, hazards_met=met))
    if any(held.source is not None and held.source not in known for held in token.conditions):
        held = (c if c.source in known else replace(c, source=None) for c in token.conditions)
        token = replace(token, conditions=tuple(dict.fromkeys(held)))
    return token


def _zone_as_seen(zone: Zone, seen: Container[int]) -> Zone:
    """The zone without any mention of a token that is not `seen`."""
    exempt = tuple(key for key in zone.exempt if key in seen)
    if zone.caster is not None and zone.caster not in seen:
        zone = replace(zone, caster=None)
    return zone if exempt == zone.exempt else replace(zone, exempt=exempt)
