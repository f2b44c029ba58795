"""The positions in part of the map as a numbered graph, whose steps are priced in bulk.

A place is a position's number. A state is a place, plus a lowest bit for whether the next diagonal
is the expensive one, where diagonals alternate. Each distinct kind of step is priced once, by
`price_step`.
"""

from collections.abc import Hashable
from functools import cache, cached_property, lru_cache

import numpy as np

from bot.rules.grid.distance import FINEST_FOOT, range_between, ranges_from
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.square import DIRECTIONS, SQUARE_FEET, TOLERANCE, Feet, Position
from bot.rules.grid.wall_segments import Indices
from bot.rules.model.creature import Mode
from bot.rules.movement.falling import STEP_HEIGHT
from bot.rules.movement.square_flags import GROUND, SquareFlag, level_of
from bot.rules.movement.step_cost import price_step
from bot.rules.movement.steps import Gait, Limits, Movement
from bot.rules.pathfinding.budget import Budget

# Costs are whole numbers: feet in the high bits, and in the low ones a length that breaks ties.
LENGTH_BITS = 16
FOOT = round(1 / FINEST_FOOT) << LENGTH_BITS
FAR_FEET = 100_000  # the cost of a place that cannot be reached
FAR = FAR_FEET * FOOT
# The true length of a step along none, one, two or three axes, for "straightest".
LENGTHS = (1, 10, 14, 17)
# Added to the search's cost, never to the price, so that a ruling covers few steps.
OVERRULED_PENALTY = 200

Box = tuple[slice, slice]

_LEVEL_MOVES = [(dx, dy, 0) for dx, dy in DIRECTIONS]
MOVES = _LEVEL_MOVES + [(dx, dy, dz) for dz in (1, -1) for dx, dy in (*DIRECTIONS, (0, 0))]
FIRST_UPWARD, FIRST_DOWNWARD = 8, 17
AXES = [abs(dx) + abs(dy) + abs(dz) for dx, dy, dz in MOVES]
OPPOSITE = np.array([MOVES.index((-dx, -dy, -dz)) for dx, dy, dz in MOVES])
_FLAG_COMBINATIONS = SquareFlag.PRICED + 1
_KIND_OF_MOVE = (np.array(AXES) - 1) * _FLAG_COMBINATIONS
MOST_PLACES, _PLACES_PER_UNIT = 1_000_000, 80


def cost_of(feet: Feet) -> int:
    """Convert feet to the graph's whole-number cost."""
    return round(min(feet, FAR_FEET) / FINEST_FOOT) << LENGTH_BITS


@cache
def _moves_except(axis: int, sign: int) -> np.uint32:
    """Return a bit mask of all the moves but those that go in that direction on that axis."""
    return np.uint32(sum(1 << bit for bit, move in enumerate(MOVES) if move[axis] != sign))


@lru_cache(maxsize=4)
def _price_table(size: int, _terms: Hashable) -> Cells:
    """Return a table that every graph with those terms fills in. 0 is a price not yet known."""
    return np.zeros(size, np.int64)


class Graph:
    """The places within `box`, indexed [layer, row, column], and the steps between them.

    With no `levels` there is one layer, which follows the ground. With `walls_only`, terrain and
    creatures are ignored. With `overruled`, steps that need a DM's ruling are allowed at a penalty.
    """

    def __init__(
        self,
        movement: Movement,
        gait: Gait,
        box: Box,
        budget: Budget,
        levels: range | None = None,
        *,
        overruled: bool = False,
        walls_only: bool = False,
    ) -> None:
        self.movement, self.gait, self.box, self.levels = movement, gait, box, levels
        self.square_flags = movement.square_flags(gait)
        self.overruled, self._walls_only = overruled, walls_only
        self.top, self.left = int(box[0].start), int(box[1].start)
        rows, columns = self.square_flags.fit.steps[box].shape
        self.shape = (len(levels) if levels else 1, rows, columns)
        self.places = self.shape[0] * rows * columns
        self.parity_bits = int(movement.alternates)
        self.states = self.places << self.parity_bits
        self.moves = MOVES if self.shape[0] > 1 else _LEVEL_MOVES
        self.offsets = [(dz * rows + dy) * columns + dx for dx, dy, dz in self.moves]
        self.exits = self._exits()
        self.modes = [Mode.WALK] if walls_only else [m for m in gait.modes if m in movement.modes]
        lowest, highest = self.square_flags.floor_range
        self._has_ledges = not (levels or walls_only) and highest - lowest > STEP_HEIGHT
        budget.spend(self.places / _PLACES_PER_UNIT * (1 + 2 * len(movement.feared)))
        self._stack_flags(budget)
        self._fear_ranges = (
            [] if walls_only else [self._ranges_from(other.id) for other in movement.feared]
        )
        self._tables: dict[tuple[Mode, bool], Cells] = {}

    def _exits(self) -> Cells:
        """Return each place's moves that no wall or side of the box stops. Bit i is MOVES[i]."""
        level = self.square_flags.fit.steps[self.box].astype(np.uint32)
        if self.shape[0] > 1:
            level |= (level | 0x100) * np.uint32(1 << FIRST_UPWARD | 1 << FIRST_DOWNWARD)
        for axis, side in enumerate((level.T, level)):
            side[0] &= _moves_except(axis, -1)
            side[-1] &= _moves_except(axis, 1)
        exits = np.repeat(level[None], self.shape[0], axis=0)
        exits[0] &= _moves_except(2, -1)
        exits[-1] &= _moves_except(2, 1)
        return exits.reshape(-1)

    def _stack_flags(self, budget: Budget) -> None:
        """Copy the square flags into one stack of layers for each distinct facing.

        The first stack is for standing still.
        """
        directions = [(0, 0), *(move[:2] for move in self.moves)]
        facings = [self.square_flags.facing(direction) for direction in directions]
        distinct = list(dict.fromkeys(facings[:1] if self._walls_only else facings))
        stacks = np.zeros((len(distinct), *self.shape), np.uint16)
        self._stack_of_move = None
        if not self._walls_only:
            for stack, facing in zip(stacks, distinct, strict=True):
                direction = directions[facings.index(facing)]
                for index, layer in enumerate(self.levels or [GROUND]):
                    stack[index] = self.square_flags.layer(layer, direction)[self.box]
                    budget.spend(self.square_flags.take_work())
        if len(distinct) > 1:
            self._stack_of_move = np.array([distinct.index(f) for f in facings[1:]]) * self.places
        self.flags = stacks[0].reshape(-1)
        self._priced = stacks.reshape(-1) & SquareFlag.PRICED

    @cached_property
    def heights(self) -> Cells:
        """The mover's elevation at each place, as an array of the graph's shape."""
        floor = self.square_flags.fit.floor[self.box]
        if not self.levels:
            return np.ascontiguousarray(floor[None])
        levels = np.array(self.levels, np.int16)[:, None, None]
        return np.where(level_of(floor) == levels, floor, levels * SQUARE_FEET)

    def _ranges_from(self, source: int) -> Cells:
        """Return the range in feet from that creature to the mover at each place."""
        scene, (_, rows, columns) = self.movement.scene, self.shape
        xs, ys = np.arange(columns) + self.left, np.arange(rows)[:, None] + self.top
        other, body = scene.bodies[source], self.movement.full_body
        feet: Cells = ranges_from(other, xs, ys, self.heights, body, scene.options.diagonals)
        return feet.reshape(-1)

    def nearer_fear(self, places: Indices, start: Position) -> Mask:
        """Return which places are nearer than `start` to a source of the mover's fear."""
        movement, nearer = self.movement, np.zeros(len(places), bool)
        body, diagonals = movement.full_body.at(start), movement.scene.options.diagonals
        for source, feet in zip(movement.feared, self._fear_ranges, strict=True):
            now = range_between(body, movement.scene.bodies[source.id], diagonals)
            nearer |= feet.take(places) + TOLERANCE < now
        return nearer

    def state(self, at: Position, odd_diagonal: bool) -> int | None:
        """Return the state for a position, or None if it is off the graph, such as on a wall."""
        layers, rows, columns = self.shape
        row, column, level = at.y - self.top, at.x - self.left, level_of(at.z)
        layer = level - self.levels.start if self.levels else 0
        if not (0 <= layer < layers and 0 <= row < rows and 0 <= column < columns):
            return None
        if at.z != self.heights.item(layer, row, column):
            return None
        place: int = (layer * rows + row) * columns + column
        return place << self.parity_bits | odd_diagonal

    def position(self, place: int) -> Position:
        rest, column = divmod(place, self.shape[2])
        return Position(
            column + self.left, rest % self.shape[1] + self.top, self.heights.item(place)
        )

    def costs(
        self,
        starts: Indices,
        moves: Indices,
        ends: Indices,
        spent: Cells,
        limits: Limits | None,
        *,
        with_length: bool,
    ) -> Cells:
        """Return `spent` plus each step's cost in its cheapest mode that is within `limits`.

        The result is FAR or more for a step that no mode can take.
        """
        kinds = _KIND_OF_MOVE.take(moves)
        if self.parity_bits:
            kinds += (starts & 1) * (3 * _FLAG_COMBINATIONS)
            starts, ends = starts >> 1, ends >> 1
        entered = ends if self._stack_of_move is None else ends + self._stack_of_move.take(moves)
        flags = self._priced.take(entered)
        kinds += flags
        climbed = None
        if self._has_ledges:
            climbed = np.abs(self.heights.take(ends) - self.heights.take(starts)).astype(np.int64)
            climbed *= climbed > STEP_HEIGHT
            kinds += (climbed > 0) * (3 * _FLAG_COMBINATIONS << self.parity_bits)
        best = np.full(len(kinds), FAR)
        for mode in self.modes:
            after = self._prices(mode, kinds, with_length)
            after += spent
            if climbed is not None:
                after += climbed * (self.movement.pace.climbing_rate(mode) * FOOT)
            if limits:
                after[after > self._limit(limits, mode, starts)] = FAR
            np.minimum(best, after, out=best)
        if self._fear_ranges:
            closer: Mask = np.any(
                [feet.take(ends) + TOLERANCE < feet.take(starts) for feet in self._fear_ranges],
                axis=0,
            )
            unpenalised = closer & (flags & SquareFlag.BARRED == 0)
            best[unpenalised] += OVERRULED_PENALTY * FOOT if self.overruled else FAR
        return best

    @cached_property
    def slowing(self) -> Mask | None:
        """A mask of the places that halve the mover's Speed, or None if there are none."""
        slowing: Mask = self.flags & SquareFlag.SLOWING != 0
        return slowing if slowing.any() else None

    def _limit(self, limits: Limits, mode: Mode, starts: Indices) -> int | Cells:
        usual, slowed = (cost_of(each[mode] + TOLERANCE) for each in limits)
        if self.slowing is None:
            return usual
        return np.where(self.slowing.take(starts), slowed, usual)

    def _prices(self, mode: Mode, kinds: Indices, with_length: bool) -> Cells:
        """Return the cost of each kind of step, pricing those that are not in the table yet.

        A kind packs, from its low end: the square's flags, the axes, the parity, and whether it
        climbs a ledge.
        """
        if (mode, with_length) not in self._tables:
            size = 3 * _FLAG_COMBINATIONS << self.parity_bits << self._has_ledges
            terms = (self.movement.pace, self.movement.diagonal_feet, self.overruled)
            self._tables[mode, with_length] = _price_table(size, (*terms, mode, with_length))
        table = self._tables[mode, with_length]
        prices: Cells = table.take(kinds)
        if prices.all():
            return prices
        for kind in set(kinds[prices == 0].tolist()):
            table[kind] = self._price(mode, kind, with_length)
        return table.take(kinds)

    def _price(self, mode: Mode, kind: int, with_length: bool) -> int:
        rest, flags = divmod(kind, _FLAG_COMBINATIONS)
        rest, turns = divmod(rest, 3)
        ledge, odd = divmod(rest, 1 << self.parity_bits)
        length = self.movement.diagonal_feet[odd] if turns else SQUARE_FEET
        price = price_step(self.movement.pace, mode, flags, length, ledge)
        if price is None or (flags & SquareFlag.BARRED and not self.overruled):
            return FAR
        penalty = OVERRULED_PENALTY if flags & SquareFlag.BARRED else 0
        feet = price.feet - price.climbing_feet + penalty
        return cost_of(feet) + LENGTHS[turns + 1] * with_length
