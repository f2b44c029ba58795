"""The steps by stairs within a graph, which are few and do not join neighbouring places."""

import math

import numpy as np

from bot.rules.grid.ground import Cells
from bot.rules.grid.square import TOLERANCE, Position
from bot.rules.movement.square_flags import SquareFlag
from bot.rules.movement.steps import Limits, Step
from bot.rules.pathfinding.graph import FAR, LENGTHS, OVERRULED_PENALTY, Graph, cost_of


class StairEdges:
    """Each edge leads from a state of the graph to another, or the reverse if `backward`."""

    def __init__(self, graph: Graph, *, backward: bool, limits: Limits | None) -> None:
        movement, rows = graph.movement, []
        for step in _steps(graph):
            cost = cost_of(step.price.feet + (OVERRULED_PENALTY if step.obstacle else 0))
            cost += LENGTHS[step.axes] if backward else 0
            is_slowed = bool(movement.flags(step.start, graph.gait) & SquareFlag.SLOWING)
            most = cost_of(limits[is_slowed][step.price.mode] + TOLERANCE) if limits else FAR
            provokes = bool(movement.threats.provoked(step.start, step.end, flying=step.flying))
            for odd in {False, movement.alternates}:
                here, there = graph.state(step.start, odd), graph.state(step.end, odd)
                if here is not None and there is not None:
                    ends = (there, here) if backward else (here, there)
                    rows.append((*ends, cost, most, provokes))
        self._from, self._to, self._cost, self._most, self._provokes = (
            np.array(rows, np.int64).reshape(-1, 5).T
        )

    def onward(self, states: Cells, costs: Cells, *, safely: bool) -> tuple[Cells, Cells]:
        """Return the states that stairs lead to from these, and what reaching them costs.

        `costs` is for every state of the graph. Going `safely`, no step provokes.
        """
        after = costs.take(self._from) + self._cost
        usable = np.isin(self._from, states) & (after <= self._most)
        if safely:
            usable &= self._provokes == 0
        return self._to[usable], after[usable]


def _steps(graph: Graph) -> list[Step]:
    movement = graph.movement
    places = (
        [Position(*square, movement.floor(square)) for square in (start, end)]
        for start, ends in movement.stairs.items()
        for end in ends
    )
    steps = (movement.step(start, end, graph.gait, math.inf, False) for start, end in places)
    return [s for s in steps if isinstance(s, Step) and (graph.overruled or not s.obstacle)]
