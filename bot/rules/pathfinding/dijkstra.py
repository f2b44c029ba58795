"""Dijkstra's algorithm over a graph, expanding a whole wave of states at a time.

No step costs under 5 ft, so all the states within 5 ft of the cheapest open one are final together.
"""

from collections.abc import Callable

import numpy as np

from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.square import SQUARE_FEET
from bot.rules.grid.wall_segments import Indices
from bot.rules.movement.steps import Limits
from bot.rules.pathfinding.budget import Budget
from bot.rules.pathfinding.graph import AXES, FAR, FOOT, LENGTH_BITS, OPPOSITE, Graph
from bot.rules.pathfinding.stair_edges import StairEdges
from bot.rules.pathfinding.threat_map import ThreatMap

_STEP = SQUARE_FEET * FOOT
_UNITS_PER_WAVE, _MOVES_PER_UNIT, _STEPS_PER_UNIT, _STATES_PER_UNIT = 45, 170, 40, 200


class Dijkstra:
    """The cheapest cost from the starting states to each state, or the reverse if `backward`.

    Only a backward search adds lengths to its costs. While it has a `threat_map`, it takes no step
    that provokes. A place whose cost is above its entry in `caps` is not expanded.
    """

    def __init__(
        self,
        graph: Graph,
        budget: Budget,
        *,
        backward: bool = False,
        limits: Limits | None = None,
        threat_map: ThreatMap | None = None,
        caps: Cells | None = None,
    ) -> None:
        budget.spend(graph.states / _STATES_PER_UNIT)
        self.graph, self._budget, self._backward = graph, budget, backward
        self.limits, self.threat_map, self._caps = limits, threat_map, caps
        self.costs = np.full(graph.states, FAR)
        self._open: Indices = np.zeros(0, np.intp)
        self._is_open: Mask = np.zeros(graph.states, bool)
        self._stamps = np.empty(graph.states, np.int32)
        has_stairs = graph.movement.stairs and graph.gait.on_surface
        self._stairs = StairEdges(graph, backward=backward, limits=limits) if has_stairs else None
        count = len(graph.moves)
        self._offsets = np.array(graph.offsets)[:, None] << graph.parity_bits
        self._flips = (np.array(AXES[:count]) > 1).astype(np.intp)[:, None]
        self._bits = np.uint32(1) << np.arange(count, dtype=np.uint32)[:, None]

    def offer(self, states: Indices, costs: Cells) -> None:
        """Give those states those costs, wherever that is cheaper than what they have."""
        lower = (costs < self.costs.take(states)).nonzero()[0]
        states = states.take(lower)
        np.minimum.at(self.costs, states, costs.take(lower))
        self.reopen(states)

    def reopen(self, states: Indices) -> None:
        """Queue those states to be expanded, even if they have been already."""
        order = np.arange(len(states), dtype=np.int32)
        self._stamps[states] = order
        states = states[self._stamps.take(states) == order]
        states = states[~self._is_open.take(states)]
        self._is_open[states] = True
        self._open = np.concatenate([self._open, states])

    def run(self, enough: Callable[[], int]) -> int:
        """Search until every cost up to `enough()` is final. Return a lower bound for the rest."""
        while len(self._open):
            costs = self.costs.take(self._open)
            lowest = int(costs.min()) >> LENGTH_BITS << LENGTH_BITS
            if lowest + _STEP > enough():
                return lowest + _STEP
            final = costs < lowest + _STEP
            states, self._open = self._open[final], self._open[~final]
            self._is_open[states] = False
            self._expand(states, costs[final])
            if self._stairs:
                self.offer(*self._stairs.onward(states, self.costs, safely=bool(self.threat_map)))
        return FAR

    def _expand(self, states: Indices, costs: Cells) -> None:
        """Offer the neighbours of those states the cost of stepping to them."""
        graph, shift = self.graph, self.graph.parity_bits
        if self._caps is not None:
            useful = costs >> LENGTH_BITS <= self._caps.take(states >> shift) >> LENGTH_BITS
            states, costs = states[useful], costs[useful]
        others = states + self._offsets
        if shift:
            others ^= self._flips
        may_improve = self.costs.take(others, mode="clip") > costs + _STEP
        may_improve &= (graph.exits.take(states >> shift) & self._bits) != 0
        chosen = may_improve.reshape(-1).nonzero()[0]
        checks = len(graph.modes) + len(graph.movement.feared) + bool(self.threat_map)
        pricing = (_UNITS_PER_WAVE + len(chosen) / _STEPS_PER_UNIT) * (3 + checks) / 4
        self._budget.spend(pricing + others.size / _MOVES_PER_UNIT)
        if not len(chosen):
            return
        moves = chosen // len(states)
        origins = chosen - moves * len(states)
        here, there, spent = states.take(origins), others.take(chosen), costs.take(origins)
        if self._backward:
            after = graph.costs(there, OPPOSITE.take(moves), here, spent, None, with_length=True)
        else:
            after = graph.costs(here, moves, there, spent, self.limits, with_length=False)
            if self.threat_map:
                after[self.threat_map.provoking(here >> shift, there >> shift)] = FAR
        self.offer(there, after)
