"""What the party sees under fog, and what it remembers."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from msgspec.structs import replace

from bot.game.state.encounter import Encounter, Fog, Token
from bot.game.visibility.last_looks import LastLooks, Look
from bot.rules.grid.board import Board, board_of
from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Cells, Door, Ground, Mask, Segments
from bot.rules.grid.masks import squares_under
from bot.rules.grid.square import Position
from bot.rules.ground_in_sight import ground_seen, squares_beside
from bot.rules.model.creature import PARTY
from bot.rules.model.zone import Zone
from bot.rules.options import Edition
from bot.rules.scene import Scene
from bot.rules.sight import Targets, each_sees_mover
from bot.rules.srd.conditions import effect_on

# How far to each side of a wall a seen square may lie for the wall to be known.
_SIDE_STEPS = (-0.9, -0.45, 0.45, 0.9)


@dataclass(frozen=True)
class Sighting:
    """What the party sees now, what it has seen, and which of that a DM has since changed."""

    in_sight: Mask
    explored: Mask
    outdated: Mask
    tokens: frozenset[int]


def unpack(packed: bytes, ground: Ground) -> Mask:
    """The mask of squares that was stored as those bytes."""
    shape = (ground.height, ground.width)
    if not packed:
        return np.zeros(shape, bool)
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), count=shape[0] * shape[1])
    return bits.reshape(shape).view(bool)


def pack(mask: Mask) -> bytes:
    """The bytes that store a mask of squares. An empty mask takes none."""
    return np.packbits(mask).tobytes() if mask.any() else b""


def is_ours(encounter: Encounter, token: Token) -> bool:
    """Whether it is the party's or a player's, so that players always see it and what it sees."""
    played = token.owner is not None and token.owner not in encounter.header.dms
    return not token.hidden and (token.side == PARTY or played)


def always_found(encounter: Encounter) -> set[int]:
    """The ids of the party, and of those that it rides or grapples, which it finds by touch."""
    shown = [token for token in encounter.tokens.values() if not token.hidden]
    ours = {token.id for token in shown if is_ours(encounter, token)}
    ridden = {token.mount for token in shown if token.id in ours}
    held = {t.id for t in shown if t.conditions and not ours.isdisjoint(t.sources_of("grappled"))}
    return ours | held | {token.id for token in shown if token.id in ridden}


def viewers(encounter: Encounter) -> list[Token]:
    """The living tokens whose sight the players share."""
    return [t for t in encounter.tokens.values() if is_ours(encounter, t) and not t.has("dead")]


def table_doors(encounter: Encounter) -> list[Door]:
    """The true doors, with each secret one shut until it is revealed."""
    return [replace(door, open=False) if door.secret else door for door in encounter.doors.values()]


def table_board(encounter: Encounter) -> Board:
    """The true map, with every secret door shut."""
    return board_of(encounter.ground, table_doors(encounter))


def open_zones(encounter: Encounter, tokens: Container[int]) -> list[Zone]:
    """The zones that are not hidden, and follow nobody or one of these tokens."""
    return [
        zone
        for zone in encounter.zones.values()
        if not zone.hidden and (zone.follows is None or zone.follows in tokens)
    ]


class Lookout:
    """What the party's tokens see of the ground and of strangers: the tokens that are not theirs.

    Hidden tokens and zones are left out of its scene, so they neither shed light nor block sight.
    """

    def __init__(self, encounter: Encounter) -> None:
        shown = {key: token for key, token in encounter.tokens.items() if not token.hidden}
        zones = [zone for zone in open_zones(encounter, shown) if zone.bears_on_sight]
        marks = tuple(encounter.marks.values())
        self.scene = Scene(table_board(encounter), encounter.settings, shown, zones, marks=marks)
        self.strangers = [token for token in shown.values() if not is_ours(encounter, token)]
        self._targets = Targets(self.scene, ((t, self.scene.body(t)) for t in self.strangers))
        covered = encounter.fog.covered
        self._uncovered = ~unpack(covered, encounter.ground) if covered else None

    def strangers_on(self, squares: Mask) -> Mask:
        """Which of the strangers stand on any of those squares."""
        return self._targets.on(squares)

    def look(
        self,
        eyes: Sequence[tuple[Token, Body]],
        known: Container[int],
        last_looks: LastLooks | None = None,
    ) -> tuple[Mask, list[Token]]:
        """The squares that viewers see from those places, and the strangers not `known` by id."""
        scene = self.scene
        for token, eye in eyes:
            if eye != scene.body(token):
                scene = scene.with_moved(token, Position(eye.x, eye.y, eye.z))
        squares = np.zeros(scene.board.shape, bool)
        unknown = np.array([token.id not in known for token in self.strangers], bool)
        unseen = unknown.copy()
        looking = [scene.creatures[token.id] for token, _ in eyes]
        looks = (
            last_looks.of(scene, looking)
            if last_looks
            else [Look(ground_seen(scene, viewer)) for viewer in looking]
        )
        for viewer, (_, eye), look in zip(looking, eyes, looks, strict=True):
            ground, among = look.ground, unseen
            if (allowed := self._not_covered_for(eye)) is not None:
                ground, among = ground & allowed, among & self.strangers_on(allowed)
            squares |= ground
            if among.any():
                unseen &= look.still_unseen(scene, viewer, self._targets, among)
        return squares, list(compress(self.strangers, unknown & ~unseen))

    def would_see(self, viewers: Sequence[Token], mover: Token, places: Sequence[Position]) -> Mask:
        """For each place, whether one of the viewers would see the mover there."""
        seen = np.zeros(len(places), bool)
        rows = each_sees_mover(self.scene, viewers, mover, places)
        for viewer, row in zip(viewers, rows, strict=True):
            allowed = self._not_covered_for(self.scene.body(viewer))
            seen |= row if allowed is None else row & self.stands_on(allowed, mover, places)
            if seen.all():
                break
        return seen

    def stands_on(self, squares: Mask, mover: Token, places: Sequence[Position]) -> Mask:
        """For each place, whether the mover would be on any of those squares there."""
        return np.array([squares[squares_under(self.scene.body(mover, at))].any() for at in places])

    def _not_covered_for(self, eye: Body) -> Mask | None:
        """The squares next to the viewer or not covered by a DM. None if nothing is covered."""
        if self._uncovered is None:
            return None
        allowed = self._uncovered.copy()
        allowed[squares_beside(eye)] = True
        return allowed


def sighting(
    encounter: Encounter, lookout: Lookout | None = None, last_looks: LastLooks | None = None
) -> Sighting:
    """What the party sees now: what any of its tokens sees, and what a DM has revealed."""
    lookout, ground = lookout or Lookout(encounter), encounter.ground
    in_sight, scene = unpack(encounter.fog.revealed, ground), lookout.scene
    found = {token.id for token in compress(lookout.strangers, lookout.strangers_on(in_sight))}
    found |= always_found(encounter)
    eyes = [(each, scene.body(each)) for each in viewers(encounter)]
    seen, strangers = lookout.look(eyes, found, last_looks)
    in_sight |= seen
    found.update(token.id for token in strangers)
    for key in found:
        in_sight[squares_under(scene.body(encounter.tokens[key]))] = True
    explored = in_sight | unpack(encounter.fog.explored, ground)
    outdated = unpack(encounter.fog.outdated, ground) & explored & ~in_sight
    return Sighting(in_sight, explored, outdated, frozenset(found))


def looks_alike(old: Encounter, new: Encounter) -> bool:
    """Whether nothing differs that could change what the party sees, or knows of the map."""
    parts = ("header", "settings", "ground", "doors", "fog", "memory", "marks")
    if any(getattr(old, part) is not getattr(new, part) for part in parts):
        return False
    if old.zones is not new.zones and _zones_bearing_on_sight(old) != _zones_bearing_on_sight(new):
        return False
    edition = new.settings.rules
    return old.tokens.keys() == new.tokens.keys() and all(
        _sight_facts(token, edition) == _sight_facts(old.tokens[key], edition)
        for key, token in new.tokens.items()
        if token is not old.tokens[key]
    )


def _zones_bearing_on_sight(encounter: Encounter) -> list[Zone]:
    return [zone for zone in encounter.zones.values() if zone.bears_on_sight]


def _sight_facts(token: Token, edition: Edition) -> tuple[object, ...]:
    """Everything about a token that bears on seeing and on being seen."""
    effect = effect_on(token, edition)
    squeezes = (effect.fluid, effect.fits_tiny_gaps, effect.incorporeal)
    space = (token.position, token.size, token.mount, squeezes)
    eyes = (token.senses, effect.senses, effect.sees_invisible, effect.blind, effect.dead)
    looks = (token.hidden, effect.invisible, effect.outlined, token.light, effect.lights)
    return token.side, token.owner, space, eyes, looks, token.sources_of("grappled")


def having_seen(encounter: Encounter, squares: Mask) -> Fog:
    """The fog after the party has seen those squares as they are now."""
    before, ground = encounter.fog, encounter.ground
    return replace(
        before,
        explored=pack(unpack(before.explored, ground) | squares),
        outdated=pack(unpack(before.outdated, ground) & ~squares),
    )


def beside(segments: Segments, squares: Mask) -> Mask:
    """Which short segments have one of those squares on either side."""
    return np.asarray(squares.take(squares_either_side(segments, squares.shape)).any(axis=0))


def squares_either_side(segments: Segments, shape: tuple[int, ...]) -> Cells:
    """A column for each short segment: the squares beside it, as indices into a flattened map."""
    middles, spans = (segments[:, :2] + segments[:, 2:]) / 2, segments[:, 2:] - segments[:, :2]
    across = spans[:, ::-1] * (1, -1) / np.maximum(np.hypot(*spans.T), 1e-9)[:, None]
    sides = (np.floor(middles + across * step).astype(int).T[::-1] for step in _SIDE_STEPS)
    return np.array([np.ravel_multi_index(tuple(side), shape, "clip") for side in sides], np.int32)


def doors_at(doors: list[Door], squares: Mask, board: Board) -> set[int]:
    """The ids of the doors that lie on those squares, or along their open ones."""
    edges = [door for door in doors if door.square is None]
    near = beside(np.array([door.segment for door in edges]).reshape(-1, 4), squares & ~board.solid)
    filling = {door.id for door in doors if door.square and squares[door.square[::-1]]}
    return filling | {door.id for door, is_near in zip(edges, near, strict=True) if is_near}
