"""What the party sees under fog, and what it remembers."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from msgspec.structs import replace

from bot.game.state.encounter import Encounter, Fog, Token
from bot.rules.grid.board import Board, board_of
from bot.rules.grid.distance import Body, level_range, ranges_from, squares_apart
from bot.rules.grid.ground import Cells, Door, Ground, Mask, Segments
from bot.rules.grid.masks import footprint, grown, squares_under, window
from bot.rules.grid.raycast import in_line_from
from bot.rules.grid.square import SQUARE_FEET, TOLERANCE
from bot.rules.grid.wall_segments import CENTRE_X, CENTRE_Y
from bot.rules.model.creature import PARTY
from bot.rules.options import Edition
from bot.rules.scene import Scene
from bot.rules.sight import has_clear_line
from bot.rules.srd.conditions import effect_on

# Squares are seen from centre to centre. Within this range a creature is also seen round a corner,
# by the same lines as cover, so that nobody is attacked by something that the map leaves out.
_PEEKING_FEET = 100
_MOST_PEEKS = 16
_UNLIMITED = 10_000
# How far to each side of a wall a seen square may lie for the wall to be known.
_SIDE_STEPS = (-0.9, -0.45, 0.45, 0.9)


@dataclass(frozen=True)
class Sighting:
    in_sight: Mask
    explored: Mask
    outdated: Mask
    tokens: frozenset[int]


def unpack(packed: bytes, ground: Ground) -> Mask:
    shape = (ground.height, ground.width)
    if not packed:
        return np.zeros(shape, bool)
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), count=shape[0] * shape[1])
    return bits.reshape(shape).view(bool)


def pack(mask: Mask) -> bytes:
    return np.packbits(mask).tobytes() if mask.any() else b""


def _around(eye: Body) -> tuple[slice, slice]:
    """What a viewer sees even where a DM has covered the map."""
    return window(eye.x - 1, eye.y - 1, eye.x + eye.width + 1, eye.y + eye.width + 1)


def is_ours(encounter: Encounter, token: Token) -> bool:
    """Whether the table sees it wherever it is, and sees through its eyes."""
    played = token.owner is not None and token.owner not in encounter.header.dms
    return not token.hidden and (token.side == PARTY or played)


def viewers(encounter: Encounter) -> list[Token]:
    return [t for t in encounter.tokens.values() if is_ours(encounter, t) and not t.has("dead")]


def table_doors(encounter: Encounter) -> list[Door]:
    """The true doors, but that a secret one is shut until it is revealed."""
    return [replace(door, open=False) if door.secret else door for door in encounter.doors.values()]


def table_board(encounter: Encounter) -> Board:
    return board_of(encounter.ground, table_doors(encounter))


class Lookout:
    """Sight over one board, from wherever a viewer may stand."""

    def __init__(self, encounter: Encounter) -> None:
        shown = {key: token for key, token in encounter.tokens.items() if not token.hidden}
        self.scene = Scene(table_board(encounter), encounter.settings, shown)
        self.strangers = [token for token in shown.values() if not is_ours(encounter, token)]
        self._sight = encounter.settings.sight or _UNLIMITED
        self._is_covered = bool(encounter.fog.covered)
        self._uncovered = np.packbits(~unpack(encounter.fog.covered, encounter.ground))
        bodies = [self.scene.bodies[token.id] for token in self.strangers]
        self._crowd = Body(*np.array(bodies, int).reshape(-1, 5).T)  # each field is an array
        # Every square under a stranger, and whose it is.
        under = [
            (index, body.x + dx, body.y + dy)
            for index, body in enumerate(bodies)
            for dx, dy in footprint(body.width)
        ]
        self._whose, self._xs, self._ys = np.array(under, int).reshape(-1, 3).T

    def strangers_on(self, squares: Mask) -> Mask:
        """Which of the strangers stand on any of those squares."""
        found = np.zeros(len(self.strangers), bool)
        found[self._whose[squares[self._ys, self._xs]]] = True
        return found

    def look(
        self, eyes: Sequence[tuple[Token, Body]], known: Container[int]
    ) -> tuple[Mask, list[Token]]:
        """The squares that viewers see from there, and the strangers not yet `known` by id."""
        ground = self.scene.board.ground
        packed, close_by = np.zeros_like(self._uncovered), unpack(b"", ground)
        for viewer, eye in eyes:
            squares = self._packed_sight(eye, self._range_of(viewer))
            packed |= squares & self._uncovered
            if self._is_covered:
                close_by[_around(eye)] |= unpack(squares.tobytes(), ground)[_around(eye)]
        seen = unpack(packed.tobytes(), ground) | close_by
        found = self.strangers_on(seen)
        for viewer, eye in eyes:
            for index in self._within_a_peek(viewer, eye, ~found):
                key = self.strangers[index].id
                found[index] = key in known or self._peeks(eye, self.scene.bodies[key])
        return seen, [token for token in compress(self.strangers, found) if token.id not in known]

    def _range_of(self, viewer: Token) -> int:
        if self.scene.effect(viewer).blind:
            return min(self._sight, max(SQUARE_FEET, viewer.senses.blindsight))
        return self._sight

    def _within_a_peek(self, viewer: Token, eye: Body, among: Mask) -> list[int]:
        """The nearest few of those strangers, by index."""
        crowd = self._crowd
        away = ranges_from(eye, crowd.x, crowd.y, crowd.z, crowd, self.scene.options.diagonals)
        near = among & (away <= min(self._range_of(viewer), _PEEKING_FEET))
        if self._is_covered:
            uncovered = unpack(self._uncovered.tobytes(), self.scene.board.ground)
            uncovered[_around(eye)] = True
            near &= self.strangers_on(uncovered)
        nearest = np.flatnonzero(near)[np.argsort(away[near], kind="stable")]
        return [int(index) for index in nearest[:_MOST_PEEKS]]

    def _packed_sight(self, eye: Body, feet: int) -> Cells:
        """Packed, or on a large map one walk would push every other answer out of the cache."""
        question = ("sight", eye.x, eye.y, eye.width, feet, self.scene.options.diagonals)
        return self.scene.board.remember(
            question, lambda: np.packbits(self._squares_seen(eye, feet))
        )

    def _squares_seen(self, eye: Body, feet: int) -> Mask:
        board, spread = self.scene.board, (eye.width - 1) / 2
        x, y = eye.x + spread + CENTRE_X, eye.y + spread + CENTRE_Y
        seen = in_line_from(board, x, y, feet / SQUARE_FEET + eye.width, windows=False)
        seen &= ~board.solid
        seen |= grown(seen) & board.solid
        if feet < _UNLIMITED:
            across = squares_apart(np.arange(board.shape[1]), 1, eye.x, eye.width)
            down = squares_apart(np.arange(board.shape[0])[:, None], 1, eye.y, eye.width)
            seen &= level_range(across, down, self.scene.options.diagonals) <= feet + TOLERANCE
        seen[squares_under(eye)] = True
        return seen

    def _peeks(self, eye: Body, body: Body) -> bool:
        board = self.scene.board
        question = ("peek", eye.x, eye.y, eye.width, body.x, body.y, body.width)
        return board.remember(question, lambda: has_clear_line(board, eye, body, windows=False))


def sighting(encounter: Encounter) -> Sighting:
    lookout, ground = Lookout(encounter), encounter.ground
    in_sight, bodies = unpack(encounter.fog.revealed, ground), lookout.scene.bodies
    found = {token.id for token in compress(lookout.strangers, lookout.strangers_on(in_sight))}
    found |= {token.id for token in encounter.tokens.values() if is_ours(encounter, token)}
    seen, strangers = lookout.look([(each, bodies[each.id]) for each in viewers(encounter)], found)
    in_sight |= seen
    found.update(token.id for token in strangers)
    for key in found:
        in_sight[squares_under(bodies[key])] = True
    explored = in_sight | unpack(encounter.fog.explored, ground)
    outdated = unpack(encounter.fog.outdated, ground) & explored & ~in_sight
    return Sighting(in_sight, explored, outdated, frozenset(found))


def looks_alike(old: Encounter, new: Encounter) -> bool:
    """Whether nothing differs that could change what the party sees, or knows of the map."""
    parts = ("header", "settings", "ground", "doors", "fog", "memory")
    if any(getattr(old, part) is not getattr(new, part) for part in parts):
        return False
    edition = new.settings.rules
    return old.tokens.keys() == new.tokens.keys() and all(
        _stance(token, edition) == _stance(old.tokens[key], edition)
        for key, token in new.tokens.items()
        if token is not old.tokens[key]
    )


def _stance(token: Token, edition: Edition) -> tuple[object, ...]:
    """All of a token that bears on seeing and on being seen."""
    effect = effect_on(token, edition)
    squeezes = (effect.fluid, effect.fits_tiny_gaps, effect.incorporeal)
    space = (token.position, token.size, token.mount, squeezes)
    eyes = (token.side, token.owner, token.senses, effect.blind, effect.dead)
    return token.hidden, space, eyes


def having_seen(encounter: Encounter, squares: Mask) -> Fog:
    before, ground = encounter.fog, encounter.ground
    return replace(
        before,
        explored=pack(unpack(before.explored, ground) | squares),
        outdated=pack(unpack(before.outdated, ground) & ~squares),
    )


def beside(segments: Segments, squares: Mask) -> Mask:
    """Which short segments have one of those squares on either side."""
    middles, spans = (segments[:, :2] + segments[:, 2:]) / 2, segments[:, 2:] - segments[:, :2]
    across = spans[:, ::-1] * (1, -1) / np.maximum(np.hypot(*spans.T), 1e-9)[:, None]
    found, last = np.zeros(len(segments), bool), np.array(squares.shape[::-1]) - 1
    for step in _SIDE_STEPS:
        xs, ys = np.clip(np.floor(middles + across * step).astype(int), 0, last).T
        found |= squares[ys, xs]
    return found


def doors_at(doors: list[Door], squares: Mask, board: Board) -> set[int]:
    """The ids of the doors that lie on those squares, or along their open ones."""
    edges = [door for door in doors if door.square is None]
    near = beside(np.array([door.segment for door in edges]).reshape(-1, 4), squares & ~board.solid)
    filling = {door.id for door in doors if door.square and squares[door.square[::-1]]}
    return filling | {door.id for door, is_near in zip(edges, near, strict=True) if is_near}
