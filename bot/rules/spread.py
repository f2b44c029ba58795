"""Dijkstra's search over a lattice, a whole wave of places at a time.

No step costs under 5 ft, so all the places within 5 ft of the cheapest open one are final together.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from bot.rules.budget import Budget
from bot.rules.course import Limits
from bot.rules.exposure import Exposure
from bot.rules.ground import Cells, Mask
from bot.rules.lattice import (
    AXES,
    FAR,
    FIRST_DOWNWARD,
    FIRST_UPWARD,
    FOOT,
    LENGTH_BITS,
    MOVES,
    OPPOSITE,
    Lattice,
)
from bot.rules.segments import Indices
from bot.rules.square import SQUARE_FEET

_STEP = SQUARE_FEET * FOOT
_WORTH_THINNING = 200  # states in a wave
_UNITS_PER_WAVE, _MOVES_PER_UNIT, _STEPS_PER_UNIT, _STATES_PER_UNIT = 45, 170, 40, 200

# For each step: the state spread from, the move, the state spread to, and the cost so far.
Steps = tuple[Indices, Indices, Indices, Cells]


class Spread:
    """The cheapest cost from the seeds to each state, or with `backward` from each to the seeds.

    Only a backward spread counts lengths. While it has an `exposure`, no step that provokes is
    taken. Nothing spreads from a place whose cost is above its entry in `caps`.
    """

    def __init__(
        self,
        lattice: Lattice,
        budget: Budget,
        *,
        backward: bool = False,
        limits: Limits | None = None,
        exposure: Exposure | None = None,
        caps: Cells | None = None,
    ) -> None:
        budget.spend(lattice.states / _STATES_PER_UNIT)
        self.lattice, self._budget, self._backward = lattice, budget, backward
        self.limits, self.exposure, self._caps = limits, exposure, caps
        self.costs = np.full(lattice.states, FAR)
        self._open: Indices = np.zeros(0, np.intp)
        self._is_open: Mask = np.zeros(lattice.states, bool)
        self._stamps = np.empty(lattice.states, np.int32)
        count = len(lattice.moves)
        self._offsets = np.array(lattice.offsets)[:, None] << lattice.parity_bits
        self._flips = (np.array(AXES[:count]) > 1).astype(np.intp)[:, None]
        self._bits = np.uint32(1) << np.arange(count, dtype=np.uint32)[:, None]

    @cached_property
    def _plain(self) -> Mask | None:
        """The places from which a step's price depends only on where it leads, if that helps."""
        lattice = self.lattice
        if self._backward or lattice.shape[0] == 1 or lattice.parity_bits or lattice.course.feared:
            return None
        plain = np.ones(lattice.places, bool) if lattice.slowing is None else ~lattice.slowing
        return plain & ~self.exposure.threatened if self.exposure else plain

    def offer(self, states: Indices, costs: Cells) -> None:
        """Lower those states to those costs, where that is lower."""
        lower = (costs < self.costs.take(states)).nonzero()[0]
        states = states.take(lower)
        np.minimum.at(self.costs, states, costs.take(lower))
        self.reopen(states)

    def reopen(self, states: Indices) -> None:
        """Spread from those states, again if need be."""
        order = np.arange(len(states), dtype=np.int32)
        self._stamps[states] = order
        states = states[self._stamps.take(states) == order]
        states = states[~self._is_open.take(states)]
        self._is_open[states] = True
        self._open = np.concatenate([self._open, states])

    def run(self, enough: Callable[[], int]) -> int:
        """Go on until every cost up to `enough()` is final. Returns a bound under all the rest."""
        while len(self._open):
            costs = self.costs.take(self._open)
            lowest = int(costs.min()) >> LENGTH_BITS << LENGTH_BITS
            if lowest + _STEP > enough():
                return lowest + _STEP
            ripe = costs < lowest + _STEP
            states, self._open = self._open[ripe], self._open[~ripe]
            self._is_open[states] = False
            self._step_from(states, costs[ripe])
        return FAR

    def _step_from(self, states: Indices, costs: Cells) -> None:
        lattice, shift = self.lattice, self.lattice.parity_bits
        if self._caps is not None:
            useful = costs >> LENGTH_BITS <= self._caps.take(states >> shift) >> LENGTH_BITS
            states, costs = states[useful], costs[useful]
        exits = lattice.exits.take(states >> shift)
        if self._plain is None or len(states) < _WORTH_THINNING:
            here, moves, there, spent = self._steps(states, costs, exits, 0, len(lattice.moves))
        else:
            here, moves, there, spent = self._thinned_steps(states, costs, exits, self._plain)
        work = _UNITS_PER_WAVE + len(moves) / _STEPS_PER_UNIT
        checks = len(lattice.modes) + len(lattice.course.feared) + bool(self.exposure)
        self._budget.spend(work * (3 + checks) / 4)
        if not len(moves):
            return
        if self._backward:
            after = lattice.costs(there, OPPOSITE.take(moves), here, spent, None, with_length=True)
        else:
            after = lattice.costs(here, moves, there, spent, self.limits, with_length=False)
            if self.exposure:
                after[self.exposure.provoking(here >> shift, there >> shift)] = FAR
        self.offer(there, after)

    def _steps(self, states: Indices, costs: Cells, exits: Cells, first: int, stop: int) -> Steps:
        """Those of the moves from `first` to `stop` that are open and might lower a cost."""
        self._budget.spend(len(states) * (stop - first) / _MOVES_PER_UNIT)
        others = states + self._offsets[first:stop]
        if self.lattice.parity_bits:
            others ^= self._flips[first:stop]
        hopeful = self.costs.take(others, mode="clip") > costs + _STEP
        hopeful &= (exits & self._bits[first:stop]) != 0
        chosen = hopeful.reshape(-1).nonzero()[0]
        moves = chosen // max(1, len(states))
        origins = chosen - moves * len(states)
        return states.take(origins), moves + first, others.take(chosen), costs.take(origins)

    def _thinned_steps(self, states: Indices, costs: Cells, exits: Cells, plain: Mask) -> Steps:
        """No need to rise or sink where the place above or below is as cheap and can go level."""
        layer = self.lattice.places // self.lattice.shape[0]
        parts = [self._steps(states, costs, exits, 0, FIRST_UPWARD)]
        for offset, first, stop in (
            (layer, FIRST_UPWARD, FIRST_DOWNWARD),
            (-layer, FIRST_DOWNWARD, len(MOVES)),
        ):
            beyond = states + offset
            served = self.costs.take(beyond, mode="clip") <= costs
            served &= plain.take(beyond, mode="clip")
            needy = (~served & (exits & self._bits[stop - 1] != 0)).nonzero()[0]
            parts.append(
                self._steps(states.take(needy), costs.take(needy), exits.take(needy), first, stop)
            )
        here, moves, there, spent = (np.concatenate(each) for each in zip(*parts, strict=True))
        return here, moves, there, spent
