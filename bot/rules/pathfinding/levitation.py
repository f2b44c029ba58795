"""Where a levitating creature can get to at its own height, by pulling itself along walls."""

import heapq
import itertools
from collections.abc import Iterator

from bot.rules.grid.square import Feet, Position
from bot.rules.movement.falling import can_stay_flying
from bot.rules.movement.steps import ON_FOOT, Movement, Step
from bot.rules.pathfinding.astar import PartialRoute
from bot.rules.pathfinding.budget import Budget

_UNITS_PER_PLACE = 240


def is_hanging(movement: Movement) -> bool:
    """Return whether the mover hangs above the ground, and cannot fly."""
    scene, mover = movement.scene, movement.mover
    hangs = scene.effect(mover).hangs_in_the_air and scene.height_of(mover) > 0
    return hangs and not can_stay_flying(scene, mover)


def along_walls(movement: Movement, start: PartialRoute, budget: Budget) -> Iterator[PartialRoute]:
    """Yield the cheapest route to each place level with `start`, the cheapest first."""
    order, settled = itertools.count(), set[tuple[Position, bool]]()
    waiting: list[tuple[Feet, int, int, int, PartialRoute]] = [(0, 0, 0, 0, start)]
    while waiting:
        route = heapq.heappop(waiting)[-1]
        at, odd = route.at, route.odd_diagonal
        if (at, odd) in settled:
            continue
        settled.add((at, odd))
        yield route
        budget.spend(_UNITS_PER_PLACE)
        for square in movement.squares_around(at, ON_FOOT):
            if square == at.square or movement.floor(square) > at.z:
                continue
            step = movement.step(at, Position(*square, at.z), ON_FOOT, route.spent, odd)
            if isinstance(step, Step) and not step.obstacle:
                onward = route.then(movement, step)
                rank = (onward.spent, len(onward.attackers), onward.length, next(order))
                heapq.heappush(waiting, (*rank, onward))
