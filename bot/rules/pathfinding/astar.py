"""The best way to one goal: A*, steered by a Guide, with ties settled as the table expects."""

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

# `hurried` still finds a cheapest route, but spends no time on its risks.
Preference = Literal["cheapest", "safest", "hurried"]
Rank = tuple[float, ...]

# Past this many ways to one place, ways are compared by how many attack and not by who does.
_DISTINCT_WAYS = 6
# A safer way is looked for close to the cheapest first, in feet over its price.
_DETOURS = (10, 30, 90, 300)
_PATIENCE = 0.3  # the share of the budget left that one search for fewer risks may take
_UNITS_PER_PLACE, _UNITS_PER_STEP, _UNITS_PER_HOPE = 15, 20, 5
_UNITS_TO_FOLLOW_A_STEP = _UNITS_PER_PLACE + _UNITS_PER_STEP + _UNITS_PER_HOPE


@dataclass(frozen=True, slots=True)
class PartialRoute:
    """One way to have got somewhere."""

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
        steps, way = [], self
        while way.step and way.before:
            steps.append(way.step)
            way = way.before
        return steps[::-1]


class OutOfPatienceError(Exception):
    """This search has had its share of the budget."""


@dataclass(frozen=True)
class Search:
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
        """The best way that costs no more than `most`, penalties included.

        A step is queued at the least that it could cost, and priced only when its turn comes.
        """
        movement, order = self.movement, count()
        ceiling = start.spent + start.penalty + most + TOLERANCE
        heap: list[tuple[Rank, int, PartialRoute, Onward | None]] = [((), next(order), start, None)]
        settled: dict[tuple[Position, bool], list[PartialRoute]] = {}
        while heap:
            hoped, _, way, hope = heapq.heappop(heap)
            if hope:
                end, odd, feet, _, ahead, rest = hope
                if _is_beaten(way, feet, settled.get((end, odd), ()), prefer):
                    continue
                self.budget.spend(_UNITS_PER_STEP * (1 + len(movement.feared)))
                step = movement.step(way.at, end, self.gait, way.spent, way.odd_diagonal)
                if isinstance(step, Obstacle) or (affordable and not step.affordable):
                    continue
                way = way.then(movement, step)
                total = way.spent + way.penalty + ahead
                if (step.obstacle and not self.overruled) or total > ceiling:
                    continue
                rank = (*_rank(way, total, prefer), way.length + rest, *hoped[-2:])
                if rank > hoped:
                    heapq.heappush(heap, (rank, next(order), way, None))
                    continue
            rivals = settled.setdefault((way.at, way.odd_diagonal), [])
            if _is_beaten(way, 0, rivals, prefer):
                continue
            rivals.append(way)
            if self.goal.holds(way.at):
                return way
            for rank, hope in self._hopes(start, way, ceiling, prefer):
                heapq.heappush(heap, (rank, next(order), way, hope))
            if self.budget.left < stop_at:
                raise OutOfPatienceError
        return None

    def _hopes(
        self, start: PartialRoute, way: PartialRoute, ceiling: Feet, prefer: Preference
    ) -> Iterator[tuple[Rank, Onward]]:
        if way.count >= MOST_STEPS:
            raise SearchTooLongError
        cost, (x, y, z), rises = way.spent + way.penalty, start.at, not self.gait.on_surface
        goal_x, goal_y, goal_level = self._centre
        across, down, up = goal_x - x, goal_y - y, (goal_level - level_of(z)) * rises
        hopes = list(self.heuristic.onward(way.at, way.odd_diagonal, ceiling - cost))
        self.budget.spend(_UNITS_PER_PLACE + _UNITS_PER_HOPE * len(hopes))
        for hope in hopes:
            end, _, feet, length, ahead, rest = hope
            dx, dy, dz = end.x - x, end.y - y, (end.z - z) / 5 * rises
            # How far it strays from the straight line, times that line's length.
            stray = math.hypot(dx * down - dy * across, dx * up - dz * across, dy * up - dz * down)
            rank = _rank(way, cost + feet + ahead, prefer)
            yield (*rank, way.length + length + rest, -way.count, stray), hope

    @cached_property
    def _centre(self) -> list[float]:
        return [(side.start + side.stop - 1) / 2 for side in self.goal.extent]


def _rank(way: PartialRoute, total: Feet, prefer: Preference) -> Rank:
    if prefer == "cheapest":
        return total, len(way.attackers), way.hazards
    return (len(way.attackers), way.hazards, total) if prefer == "safest" else (total,)


def _is_beaten(
    way: PartialRoute, more: Feet, rivals: "list[PartialRoute] | tuple[()]", prefer: Preference
) -> bool:
    """Whether `way`, after `more` feet, is no better than one of the ways that got there first."""
    cost = way.spent + way.penalty + more
    for rival in rivals:
        saving = cost - rival.spent - rival.penalty
        if saving < -TOLERANCE:
            continue
        if prefer == "hurried" or (prefer == "cheapest" and saving > TOLERANCE):
            return True
        crowded = len(rivals) >= _DISTINCT_WAYS and len(rival.attackers) <= len(way.attackers)
        if rival.hazards <= way.hazards and (crowded or rival.attackers <= way.attackers):
            return True
    return False


def cheapest(search: Search, start: PartialRoute) -> PartialRoute | None:
    """The cheapest way that the mover can pay for, or else the cheapest of all."""
    least, left = search.heuristic.least, search.movement.most(search.gait) - start.spent
    if least >= FAR_FEET:
        return None
    # The guide is nearly always exact, and a ceiling at its figure keeps the search narrow.
    attempts = [(least, False), (math.inf, False)]
    if least <= left + TOLERANCE and not search.overruled:
        attempts = [(least, True), (min(left, least + _DETOURS[-1]), True), *attempts]
    for most, affordable in attempts:
        if least < most < math.inf:
            search.heuristic.cover(most)
        patience = search.budget.left * _PATIENCE
        # Just following so long a route once would use the patience up.
        is_long = least / SQUARE_FEET * _UNITS_TO_FOLLOW_A_STEP > patience
        prefer: Preference = "hurried" if is_long else "cheapest"
        stop_at = 0 if is_long else search.budget.left - patience
        try:
            way = search.best(start, prefer, most, affordable=affordable, stop_at=stop_at)
        except OutOfPatienceError:
            way = search.best(start, "hurried", most, affordable=affordable)
        if way:
            return way
    return None


def safest(search: Search, start: PartialRoute, left: Feet) -> PartialRoute | None:
    """The way with fewest opportunity attacks, then fewest hazards, that costs at most `left`.

    If that takes too long to find, the safest of the shorter detours.
    """
    found, least = None, search.heuristic.least
    stop_at = search.budget.left * (1 - _PATIENCE)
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
