"""The best way to one goal: A*, steered by a Guide, with ties settled as the table expects."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal

from bot.rules.budget import Budget
from bot.rules.course import Course, Gait, Obstacle, Step
from bot.rules.footing import level_of
from bot.rules.guide import Goal, Guide
from bot.rules.lattice import FAR, OVERRULED_PENALTY
from bot.rules.price import Footing
from bot.rules.square import DIRECTIONS, SQUARE_FEET, TOLERANCE, Feet, Position, Square

# `hurried` still finds a cheapest route, but spends no time on ties.
Preference = Literal["cheapest", "safest", "hurried"]

# The true length of a step along one, two or three axes, for "straightest".
_LENGTHS = (0, 10, 14, 17)
# Past this many ways to one place, ways are compared by how many attack and not by who does.
_DISTINCT_WAYS = 4
_UNITS_PER_PLACE, _UNITS_PER_STEP = 25, 14


@dataclass(frozen=True, slots=True)
class Way:
    """One way to have got somewhere."""

    at: Position
    spent: Feet
    odd_diagonal: bool
    attackers: frozenset[int] = frozenset()
    hazards: int = 0
    penalty: int = 0
    length: int = 0
    step: Step | None = None
    before: "Way | None" = None

    def then(self, course: Course, step: Step, *, heeding_risks: bool = True) -> "Way":
        start, end, attackers, hazards = step.start, step.end, self.attackers, self.hazards
        if heeding_risks:
            if provoked := course.threats.provoked(start, end, flying=step.flying):
                attackers |= {attacker.id for attacker in provoked}
            hazards += len(course.hazards.met(start, end, flying=step.flying))
        axes = (start.x != end.x) + (start.y != end.y) + (start.z != end.z)
        penalty = self.penalty + (OVERRULED_PENALTY if step.obstacle else 0)
        length = self.length + _LENGTHS[axes]
        return Way(
            end, step.spent, step.odd_diagonal, attackers, hazards, penalty, length, step, self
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
    course: Course
    gait: Gait
    goal: Goal
    guide: Guide
    budget: Budget
    overruled: bool

    def best(
        self, start: Way, prefer: Preference, ceiling: Feet, *, affordable: bool
    ) -> Way | None:
        """The best way that has spent no more than `ceiling` on arrival."""
        guide, course, order = self.guide, self.course, count()
        give_up_at = 0 if prefer == "hurried" else self.budget.left * 0.6
        heap: list[tuple[tuple[float, ...], int, Way]] = [((), next(order), start)]
        settled: dict[tuple[Position, bool], list[Way]] = {}
        while heap:
            way = heapq.heappop(heap)[2]
            rivals = settled.setdefault((way.at, way.odd_diagonal), [])
            if _is_beaten(way, rivals, prefer):
                continue
            rivals.append(way)
            if self._arrived(way.at):
                return way
            priced = 0
            for end in self._neighbours(way.at):
                least = (
                    way.spent + way.penalty + min(guide(end, False), guide(end, course.alternates))
                )
                if least + SQUARE_FEET > ceiling + TOLERANCE and end[:2] != way.at[:2]:
                    continue
                priced += 1
                step = course.step(way.at, end, self.gait, way.spent, way.odd_diagonal)
                if isinstance(step, Obstacle) or (affordable and not step.affordable):
                    continue
                ahead = guide(end, step.odd_diagonal)
                if (step.obstacle and not self.overruled) or ahead >= FAR:
                    continue
                if step.spent + way.penalty + ahead <= ceiling + TOLERANCE:
                    after = way.then(course, step, heeding_risks=prefer != "hurried")
                    heapq.heappush(
                        heap, (self._rank(start, after, ahead, prefer), next(order), after)
                    )
            self.budget.spend(_UNITS_PER_PLACE + _UNITS_PER_STEP * priced)
            if self.budget.left < give_up_at:
                raise OutOfPatienceError
        return None

    def _rank(self, start: Way, way: Way, ahead: Feet, prefer: Preference) -> tuple[float, ...]:
        total = round(way.spent + way.penalty + ahead, 5)
        goal_x, goal_y = self.goal.centre
        dx, dy = abs(goal_x - way.at.x), abs(goal_y - way.at.y)
        # How far it strays from the straight line, times that line's length.
        stray = abs(
            (way.at.x - start.at.x) * (goal_y - start.at.y)
            - (way.at.y - start.at.y) * (goal_x - start.at.x)
        )
        rest = _LENGTHS[1] * max(dx, dy) + (_LENGTHS[2] - _LENGTHS[1]) * min(dx, dy)
        if prefer == "hurried":
            return total, ahead, way.length + rest, stray
        if prefer == "safest":
            return len(way.attackers), way.hazards, total, way.length + rest, ahead, stray
        return total, len(way.attackers), way.hazards, way.length + rest, ahead, stray

    def _arrived(self, at: Position) -> bool:
        goal = self.goal
        if not goal.squares.item(at.y, at.x):
            return False
        if (
            at.z != self.course.floor(at)
            if goal.levels is None
            else level_of(at.z) not in goal.levels
        ):
            return False
        return not (goal.must_be_free and self.course.footing(at, self.gait) & Footing.TAKEN)

    def _neighbours(self, at: Position) -> Iterator[Position]:
        course, goal = self.course, self.goal
        open_steps = course.footings(self.gait).fit.steps.item(at.y, at.x)
        squares = [
            Square(at.x + dx, at.y + dy)
            for bit, (dx, dy) in enumerate(DIRECTIONS)
            if open_steps >> bit & 1
        ]
        level = level_of(at.z)
        levels = [each for each in (level, level + 1, level - 1) if each in self.guide.levels]
        for square in (*squares, at.square):
            if not self.gait.on_surface:
                ends = [course.place(square, each) for each in levels]
            else:
                ends = [Position(*square, course.floor(square))]
                if goal.levels and goal.squares.item(square.y, square.x):
                    ends.append(course.place(square, goal.levels.start))
            yield from (end for end in ends if end != at)


def _is_beaten(way: Way, rivals: list[Way], prefer: Preference) -> bool:
    cost = way.spent + way.penalty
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


def cheapest(search: Search, start: Way) -> Way | None:
    """The cheapest way that the mover can pay for, or else the cheapest of all."""
    least = start.spent + start.penalty + search.guide(start.at, start.odd_diagonal)
    if least >= FAR:
        return None
    most = search.course.most(search.gait)
    # The guide is nearly always exact, and a ceiling at its figure keeps the search narrow.
    attempts = [(least, False), (math.inf, False)]
    if least <= most + TOLERANCE:
        attempts = [(least, True), (most, True), *attempts]
    for ceiling, affordable in attempts:
        try:
            way = search.best(start, "cheapest", ceiling, affordable=affordable)
        except OutOfPatienceError:
            way = search.best(start, "hurried", ceiling, affordable=affordable)
        if way:
            return way
    return None


def safest(search: Search, start: Way, ceiling: Feet) -> Way | None:
    """The way with fewest opportunity attacks, then fewest hazards, within `ceiling`."""
    try:
        return search.best(start, "safest", ceiling, affordable=True)
    except OutOfPatienceError:
        return None
