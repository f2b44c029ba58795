"""Reach, and the opportunity attacks that leaving it provokes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bot.rules.grid.board import is_buried
from bot.rules.grid.distance import Body, feet_above, level_range, squares_apart
from bot.rules.grid.ground import Mask
from bot.rules.grid.lines import clear_lines
from bot.rules.grid.masks import window
from bot.rules.grid.raycast import in_line_from
from bot.rules.grid.square import SQUARE_FEET, TOLERANCE, Position
from bot.rules.model.creature import Creature
from bot.rules.scene import Scene
from bot.rules.sight import needs_only_a_clear_line, sees_mover

# A longer reach than this casts rays to the squares' centres, as testing every corner is slow.
_LONGEST_TRACED = 20
_TILE = 8


@dataclass(frozen=True)
class Reach:
    """The space that a creature can touch with a reach of `feet`."""

    scene: Scene
    creature: Creature
    body: Body
    feet: int

    @cached_property
    def place(self) -> tuple[slice, slice]:
        """The rows and columns of the map that the reach could cover."""
        (x, y, _, width, _), span = self.body, self.feet // SQUARE_FEET
        return window(x - span, y - span, x + width + span, y + width + span)

    @property
    def squares_shape(self) -> tuple[int, ...]:
        """The shape of `squares`, found without tracing any line."""
        return self.scene.board.kinds[self.place].shape

    @cached_property
    def squares(self) -> Mask:
        """A mask of the squares within `place` that are in range and have a clear line."""
        x, y, _, width, _ = self.body
        key = ("reach", x, y, width, self.feet, self.scene.options.diagonals)
        return self.scene.board.remember(key, self._trace)

    def _trace(self) -> Mask:
        board, body = self.scene.board, self.body
        xs = np.arange(board.shape[1])[self.place[1]]
        ys = np.arange(board.shape[0])[self.place[0]]
        across = squares_apart(xs, 1, body.x, body.width)
        down = squares_apart(ys[:, None], 1, body.y, body.width)
        near: Mask = (
            level_range(across, down, self.scene.options.diagonals) <= self.feet + TOLERANCE
        )
        if self.feet > _LONGEST_TRACED:
            x, y = body.x + body.width / 2 + 0.002, body.y + body.width / 2 + 0.001
            span = self.feet / SQUARE_FEET + body.width
            return near & in_line_from(board, x, y, span, windows=True)[self.place]
        rows, columns = np.nonzero(near)
        squares = np.column_stack([xs[columns], ys[rows]]).astype(float)
        near[rows, columns] = clear_lines(board, body, squares, windows=True)
        return near

    def touches(self, other: Body) -> bool:
        """Return whether any part of that body is within this reach."""
        rows, columns = self.place
        x, y, z, width, tall = other
        if not (columns.start - width < x < columns.stop and rows.start - width < y < rows.stop):
            return False
        if feet_above(z, tall, self.body) > self.feet:
            return False
        left, top, board = x - columns.start, y - rows.start, self.scene.board
        if width == 1:
            near = self.squares.item(top, left)
        else:
            near = bool(self.squares[window(left, top, left + width, top + width)].any())
        return bool(near) and is_buried(board, other) == is_buried(board, self.body)

    def sees_wherever_it_touches(self, mover: Creature) -> bool:
        """Whether touching the mover is enough to see it, as a reach needs a clear line too."""
        is_traced = self.feet <= _LONGEST_TRACED
        return is_traced and needs_only_a_clear_line(self.scene, self.creature, mover, self.feet)


def within_reach(scene: Scene, creature: Creature, other: Creature) -> bool:
    """Return whether `other` is within the creature's reach, which is at least 5 ft here."""
    feet = max((SQUARE_FEET, *creature.reaches))
    return Reach(scene, creature, scene.body(creature), feet).touches(scene.body(other))


def has_reaction(scene: Scene, creature: Creature, *, for_an_attack: bool = False) -> bool:
    """Return whether the creature can take a reaction, or make an opportunity attack."""
    effect = scene.effect(creature)
    if effect.incapacitated or effect.no_reactions:
        return False
    if not for_an_attack:
        return creature.reactions_spent == 0
    spare = creature.reactions_spent <= effect.extra_opportunity_attacks
    return spare and not effect.no_opportunity_attacks


def could_attack(scene: Scene, attacker: Creature, mover: Creature) -> bool:
    """Return whether the attacker is able and willing to make an opportunity attack on it."""
    if not attacker.is_enemy(mover) or not has_reaction(scene, attacker, for_an_attack=True):
        return False
    is_blind = scene.effect(attacker).blind and not scene.senses_of(attacker).blindsight
    return not is_blind and mover.id not in attacker.sources_of("charmed")


class Threats:
    """The enemy reaches that one mover can provoke opportunity attacks from.

    A set of reaches is held as a bit mask, in which bit i stands for `reaches[i]`.
    """

    def __init__(
        self, scene: Scene, mover: Creature, *, disengaged: bool, provokes: bool = True
    ) -> None:
        self._scene, self._mover = scene, mover
        self.flyby, self._agile = scene.effect(mover).flyby, scene.effect(mover).never_provokes
        moving_together = scene.moves_with(mover)
        self.reaches = [
            Reach(scene, enemy, scene.bodies[enemy.id], feet)
            for enemy in (scene.creatures.values() if provokes else ())
            if not self._agile or scene.effect(enemy).strikes_on_entry
            if enemy.id not in moving_together and could_attack(scene, enemy, mover)
            if not disengaged or scene.effect(enemy).ignores_disengage
            for feet in enemy.reaches
        ]
        # The reaches that entering provokes too, as with Polearm Master.
        self.on_entry = sum(
            1 << index
            for index, reach in enumerate(() if disengaged else self.reaches)
            if scene.effect(reach.creature).strikes_on_entry
            and reach.feet == max(reach.creature.reaches)
        )
        self._near: dict[tuple[int, int], list[int]] = {}
        self._at: dict[Position, int] = {}
        self._seen: dict[tuple[int, Position], bool] = {}

    def leaves_freely(self, *, flying: bool) -> bool:
        """Return whether Agile or Flyby spares it as it leaves reach. Neither covers entering."""
        return self._agile or (flying and self.flyby)

    def _touching(self, at: Position) -> int:
        """Return the bit mask of the reaches that touch the mover at that position."""
        if at not in self._at:
            near = self._near_tile(at.x // _TILE, at.y // _TILE)
            body = self._scene.body(self._mover, at)
            self._at[at] = sum(1 << index for index in near if self.reaches[index].touches(body))
        return self._at[at]

    def _near_tile(self, column: int, row: int) -> list[int]:
        """Return the indices of the reaches that could touch a mover in one 8×8 tile."""
        if (column, row) not in self._near:
            side = _TILE + self._mover.size.width
            x, y = column * _TILE, row * _TILE
            self._near[column, row] = [
                index
                for index, (left, top, right, bottom) in enumerate(self._extents)
                if x < right and left < x + side and y < bottom and top < y + side
            ]
        return self._near[column, row]

    @cached_property
    def _extents(self) -> list[tuple[int, int, int, int]]:
        """The rectangle around each reach. Its right and bottom are excluded."""
        spans = ((reach.body, reach.feet // SQUARE_FEET) for reach in self.reaches)
        return [(b.x - by, b.y - by, b.x + b.width + by, b.y + b.width + by) for b, by in spans]

    def provoked(self, start: Position, end: Position, *, flying: bool) -> Sequence[Creature]:
        """Return the enemies who see the mover provoke them on this step."""
        if not self.reaches:
            return ()
        touching = 0 if self.leaves_freely(flying=flying) else self._touching(start)
        left = touching and touching & ~self._touching(end)
        entered = self._entered(start, end)
        if not (left or entered):
            return ()
        return [*self._owners(left, start), *self._owners(entered, end)]

    def around(self, at: Position, *, flying: bool) -> Sequence[Creature]:
        """Return the enemies whom the mover would provoke by going far from a place."""
        return () if self.leaves_freely(flying=flying) else self._owners(self._touching(at), at)

    def _owners(self, reaches: int, at: Position) -> list[Creature]:
        """Return the owners of a set of reaches, if they see the mover at that place."""
        attackers = {
            self.reaches[index].creature.id: self.reaches[index].creature
            for index in range(reaches.bit_length())
            if reaches >> index & 1 and self._sees(index, at)
        }
        return list(attackers.values())

    def _entered(self, start: Position, end: Position) -> int:
        """Return the bit mask of the reaches that this step provokes by entering."""
        return self.on_entry and self.on_entry & self._touching(end) & ~self._touching(start)

    def is_entering(self, attacker: Creature, start: Position, end: Position) -> bool:
        """Return whether this step provokes that attacker by entering its reach, not leaving."""
        entered = self._entered(start, end)
        return any(
            entered >> index & 1 and reach.creature.id == attacker.id
            for index, reach in enumerate(self.reaches)
        )

    def provoked_by_leaving_for(self, space: Body) -> list[Creature]:
        """Return the enemies provoked as the mover goes straight from where it is to that space.

        Mounting and dismounting do this, and change the size of the space that it fills.
        """
        if self._agile:
            return []
        at = self._mover.position
        touching = sum(1 << i for i, reach in enumerate(self.reaches) if reach.touches(space))
        return self._owners(self._touching(at) & ~touching, at)

    def _sees(self, index: int, at: Position) -> bool:
        """Whether the owner of that reach sees the mover at a place that the reach touches."""
        if (index, at) not in self._seen:
            reach, mover = self.reaches[index], self._mover
            self._seen[index, at] = reach.sees_wherever_it_touches(mover) or bool(
                sees_mover(self._scene, [reach.creature], mover, [at]).item()
            )
        return self._seen[index, at]

    def along(self, steps: Iterable[tuple[Position, Position, bool]]) -> list[tuple[int, Creature]]:
        """Return each enemy that a route provokes, with the index of the first such step.

        Each step is given as (start, end, flying).
        """
        found: dict[int, tuple[int, Creature]] = {}
        for index, (start, end, flying) in enumerate(steps):
            for attacker in self.provoked(start, end, flying=flying):
                found.setdefault(attacker.id, (index, attacker))
        return list(found.values())
