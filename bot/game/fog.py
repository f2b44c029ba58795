"""What the party sees under fog, and what it remembers."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bot.game.encounter import Encounter, Fog, Token
from bot.rules.board import Board, board_of
from bot.rules.creature import PARTY
from bot.rules.distance import Body, level_range, range_between, squares_apart
from bot.rules.grids import grown, window
from bot.rules.ground import Door, Ground, Mask, Segments
from bot.rules.scene import Scene
from bot.rules.segments import CENTRE_X, CENTRE_Y
from bot.rules.sight import has_clear_line
from bot.rules.square import SQUARE_FEET, TOLERANCE
from bot.rules.vision import in_line_from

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


def squares_under(body: Body) -> tuple[slice, slice]:
    return window(body.x, body.y, body.x + body.width, body.y + body.width)


def is_ours(encounter: Encounter, token: Token) -> bool:
    """Whether the table sees it wherever it is, and sees through its eyes."""
    played = token.owner is not None and token.owner not in encounter.header.dms
    return not token.hidden and (token.side == PARTY or played)


def viewers(encounter: Encounter) -> list[Token]:
    return [t for t in encounter.tokens.values() if is_ours(encounter, t) and not t.has("dead")]


def table_board(encounter: Encounter) -> Board:
    """The true board, on which a secret door is shut until it is revealed."""
    doors = encounter.doors.values()
    return board_of(encounter.ground, (replace(d, open=False) if d.secret else d for d in doors))


class Lookout:
    """Sight over one board, from wherever a viewer may stand."""

    def __init__(self, encounter: Encounter) -> None:
        shown = {key: token for key, token in encounter.tokens.items() if not token.hidden}
        self.scene = Scene(table_board(encounter), encounter.settings, shown)
        self.strangers = [token for token in shown.values() if not is_ours(encounter, token)]
        self._sight = encounter.settings.sight or _UNLIMITED
        self._covered = unpack(encounter.fog.covered, encounter.ground)

    def look(self, viewer: Token, eye: Body) -> tuple[Mask, list[Token]]:
        """The squares, and the tokens other than the party's, that it sees from there."""
        board, diagonals, feet = self.scene.board, self.scene.options.diagonals, self._sight
        if self.scene.effect(viewer).blind:
            feet = min(feet, max(SQUARE_FEET, viewer.senses.blindsight))
        question = ("sight", eye.x, eye.y, eye.width, feet, diagonals)
        seen = board.remember(question, lambda: self._squares_seen(eye, feet))
        covered = self._covered.copy()
        covered[window(eye.x - 1, eye.y - 1, eye.x + eye.width + 1, eye.y + eye.width + 1)] = False
        seen = seen & ~covered
        found, near = [], []
        for token in self.strangers:
            body = self.scene.bodies[token.id]
            away = range_between(eye, body, diagonals)
            if seen[squares_under(body)].any():
                found.append(token)
            elif away <= min(feet, _PEEKING_FEET) and not covered[squares_under(body)].all():
                near.append((away, token.id, token))
        nearest = (token for *_, token in sorted(near)[:_MOST_PEEKS])
        return seen, found + [t for t in nearest if self._peeks(eye, self.scene.bodies[t.id])]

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
    found = {t.id for t in lookout.strangers if in_sight[squares_under(bodies[t.id])].any()}
    found |= {token.id for token in encounter.tokens.values() if is_ours(encounter, token)}
    for viewer in viewers(encounter):
        seen, strangers = lookout.look(viewer, bodies[viewer.id])
        in_sight |= seen
        found.update(token.id for token in strangers)
    for key in found:
        in_sight[squares_under(bodies[key])] = True
    explored = in_sight | unpack(encounter.fog.explored, ground)
    outdated = unpack(encounter.fog.outdated, ground) & explored & ~in_sight
    return Sighting(in_sight, explored, outdated, frozenset(found))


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
