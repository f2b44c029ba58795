"""A* search for the best route to one goal.

The cheapest route wins. Ties go to the fewest opportunity attacks, then the fewest hazards, then
the straightest.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Literal

from bot.rules.grid.square import SQUARE_FEET, TOLERANCE, Feet, Position
from bot.rules.movement.square_flags import level_of
from bot.rules.movement.steps import Gait, Movement, Obstacle, Step
from bot.rules.pathfinding.budget import MOST_STEPS, Budget, SearchTooLongError
from bot.rules.pathfinding.goal import Goal
from bot.rules.pathfinding.graph import FAR_FEET, LENGTHS, OVERRULED_PENALTY
from bot.rules.pathfinding.heuristic import Heuristic, Onward

# `hurried` finds a cheapest route too, but does not break ties by attacks and hazards.
Preference = Literal["cheapest", "safest", "hurried"]
Rank = tuple[float, ...]

# Past this many routes to one place, they are compared by how many enemies attack, not by which.
_DISTINCT_ROUTES = 6
# The search for a safer route allows each of these extra costs in turn, in feet.
_DETOURS = (10, 30, 90, 300)
_BUDGET_SHARE = 0.3  # the share of the budget left that one search for fewer risks may take
_UNITS_PER_PLACE, _UNITS_PER_STEP, _UNITS_PER_CANDIDATE = 15, 20, 5
_UNITS_TO_FOLLOW_A_STEP = _UNITS_PER_PLACE + _UNITS_PER_STEP + _UNITS_PER_CANDIDATE


@dataclass(frozen=True, slots=True)
class PartialRoute:
    """A route so far: where it ends, what it has cost and provoked, and its last step."""

    at: Position
    spent: Feet
    odd_diagonal: bool
    attackers: frozenset[int] = frozenset()
    hazards: int = 0
    penalty: int = 0
    length: int = 0
    step: Step | None = None
    before: "PartialRoute | None" = None
    count: int = 0  # of its steps

    def then(self, movement: Movement, step: Step) -> "PartialRoute":
        """Return this route extended by one step."""
        start, end, attackers, flying = step.start, step.end, self.attackers, step.flying
        if provoked := movement.threats.provoked(start, end, flying=flying):
            attackers |= {attacker.id for attacker in provoked}
        return PartialRoute(
            end,
            step.spent,
            step.odd_diagonal,
            attackers,
            self.hazards + len(movement.hazards.met(start, end, flying=flying)),
            self.penalty + (OVERRULED_PENALTY if step.obstacle else 0),
            self.length + LENGTHS[step.axes],
            step,
            self,
            self.count + 1,
        )

    @property
    def steps(self) -> list[Step]:
        steps, route = [], self
        while route.step and route.before:
            steps.append(route.step)
            route = route.before
        return steps[::-1]


class OutOfPatienceError(Exception):
    """A search has used up its share of the budget."""


@dataclass(frozen=True)
class Search:
    """An A* search for one goal in one gait."""

    movement: Movement
    gait: Gait
    goal: Goal
    heuristic: Heuristic
    budget: Budget
    overruled: bool

    def best(
        self,
        start: PartialRoute,
        prefer: Preference,
        most: Feet,
        *,
        affordable: bool,
        stop_at: float = 0,
    ) -> PartialRoute | None:
        """Return the best route that costs no more than `most`, penalties included.

        A step is queued at the least that it could cost, and priced only when it leaves the queue.
        """
        movement, order = self.movement, count()
        ceiling = start.spent + start.penalty + most + TOLERANCE
        heap: list[tuple[Rank, int, PartialRoute, Onward | None]] = [((), next(order), start, None)]
        settled: dict[tuple[Position, bool], list[PartialRoute]] = {}
        while heap:
            estimate, _, route, candidate = heapq.heappop(heap)
            if candidate:
                end, odd, feet, _, ahead, rest = candidate
                if _is_dominated(route, feet, settled.get((end, odd), ()), prefer):
                    continue
                self.budget.spend(_UNITS_PER_STEP * (1 + len(movement.feared)))
                step = movement.step(route.at, end, self.gait, route.spent, route.odd_diagonal)
                if isinstance(step, Obstacle) or (affordable and not step.affordable):
                    continue
                route = route.then(movement, step)
                total = route.spent + route.penalty + ahead
                if (step.obstacle and not self.overruled) or total > ceiling:
                    continue
                rank = (*_rank(route, total, prefer), route.length + rest, *estimate[-2:])
                if rank > estimate:
                    heapq.heappush(heap, (rank, next(order), route, None))
                    continue
            earlier = settled.setdefault((route.at, route.odd_diagonal), [])
            if _is_dominated(route, 0, earlier, prefer):
                continue
            earlier.append(route)
            if self.goal.holds(route.at):
                return route
            for rank, candidate in self._candidates(start, route, ceiling, prefer):
                heapq.heappush(heap, (rank, next(order), route, candidate))
            if self.budget.left < stop_at:
                raise OutOfPatienceError
        return None

    def _candidates(
        self, start: PartialRoute, route: PartialRoute, ceiling: Feet, prefer: Preference
    ) -> Iterator[tuple[Rank, Onward]]:
        """Yield each step worth trying from the end of the route, with its best possible rank."""
        if route.count >= MOST_STEPS:
            raise SearchTooLongError
        cost, (x, y, z), rises = route.spent + route.penalty, start.at, not self.gait.on_surface
        goal_x, goal_y, goal_level = self._centre
        across, down, up = goal_x - x, goal_y - y, (goal_level - level_of(z)) * rises
        candidates = list(self.heuristic.onward(route.at, route.odd_diagonal, ceiling - cost))
        self.budget.spend(_UNITS_PER_PLACE + _UNITS_PER_CANDIDATE * len(candidates))
        for candidate in candidates:
            end, _, feet, length, ahead, rest = candidate
            dx, dy, dz = end.x - x, end.y - y, (end.z - z) / 5 * rises
            # How far it strays from the straight line, times that line's length.
            stray = math.hypot(dx * down - dy * across, dx * up - dz * across, dy * up - dz * down)
            rank = _rank(route, cost + feet + ahead, prefer)
            yield (*rank, route.length + length + rest, -route.count, stray), candidate

    @cached_property
    def _centre(self) -> list[float]:
        return [(side.start + side.stop - 1) / 2 for side in self.goal.extent]


def _rank(route: PartialRoute, total: Feet, prefer: Preference) -> Rank:
    if prefer == "cheapest":
        return total, len(route.attackers), route.hazards
    return (len(route.attackers), route.hazards, total) if prefer == "safest" else (total,)


def _is_dominated(
    route: PartialRoute, more: Feet, earlier: "list[PartialRoute] | tuple[()]", prefer: Preference
) -> bool:
    """Return whether the route, after `more` feet, is no better than an earlier one there."""
    cost = route.spent + route.penalty + more
    for other in earlier:
        saving = cost - other.spent - other.penalty
        if saving < -TOLERANCE:
            continue
        if prefer == "hurried" or (prefer == "cheapest" and saving > TOLERANCE):
            return True
        crowded = len(earlier) >= _DISTINCT_ROUTES and len(other.attackers) <= len(route.attackers)
        if other.hazards <= route.hazards and (crowded or other.attackers <= route.attackers):
            return True
    return False


def cheapest(search: Search, start: PartialRoute) -> PartialRoute | None:
    """Return the cheapest route that the mover can pay for, or else the cheapest of all."""
    least, left = search.heuristic.least, search.movement.most(search.gait) - start.spent
    if least >= FAR_FEET:
        return None
    # The heuristic is nearly always exact, and a ceiling at its figure keeps the search narrow.
    attempts = [(least, False), (math.inf, False)]
    if least <= left + TOLERANCE and not search.overruled:
        attempts = [(least, True), (min(left, least + _DETOURS[-1]), True), *attempts]
    for most, affordable in attempts:
        if least < most < math.inf:
            search.heuristic.cover(most)
        share = search.budget.left * _BUDGET_SHARE
        # Merely walking so long a route once would use up that share of the budget.
        is_long = least / SQUARE_FEET * _UNITS_TO_FOLLOW_A_STEP > share
        prefer: Preference = "hurried" if is_long else "cheapest"
        stop_at = 0 if is_long else search.budget.left - share
        try:
            route = search.best(start, prefer, most, affordable=affordable, stop_at=stop_at)
        except OutOfPatienceError:
            route = search.best(start, "hurried", most, affordable=affordable)
        if route:
            return route
    return None


def safest(search: Search, start: PartialRoute, left: Feet) -> PartialRoute | None:
    """Return the route with the fewest attacks, then hazards, that costs at most `left`.

    If that takes too long to find, return the safest of the shorter detours.
    """
    found, least = None, search.heuristic.least
    stop_at = search.budget.left * (1 - _BUDGET_SHARE)
    for detour in _DETOURS if least <= left + TOLERANCE else ():
        most = min(left, least + detour)
        search.heuristic.cover(most)
        try:
            found = search.best(start, "safest", most, affordable=True, stop_at=stop_at)
        except OutOfPatienceError:
            break
        unharmed = found and (found.attackers, found.hazards) == (start.attackers, start.hazards)
        if unharmed or most == left:
            break
    return found
