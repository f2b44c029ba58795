"""A whole route: its legs in order, each in the gait that the mover's place and orders call for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bot.rules.grid.square import SQUARE_FEET, Feet, Position, Square
from bot.rules.model.creature import Creature, Mode
from bot.rules.movement.falling import has_hold
from bot.rules.movement.occupancy import may_share
from bot.rules.movement.square_flags import level_of
from bot.rules.movement.steps import BURROWING, DIVING, FLYING, ON_FOOT, Gait, Movement, Obstacle
from bot.rules.pathfinding.altitude_bounds import HIGHEST_LEVEL
from bot.rules.pathfinding.astar import PartialRoute, Search, cheapest, safest
from bot.rules.pathfinding.budget import MOST_STEPS, Budget, SearchTooLongError
from bot.rules.pathfinding.goal import AtPlace, Goal, InReach
from bot.rules.pathfinding.graph import Graph
from bot.rules.pathfinding.heuristic import WHOLE_MAP, Heuristic
from bot.rules.reach import Reach


class Stride(NamedTuple):
    """Exactly these steps."""

    dx: int
    dy: int
    dz: int
    squares: int


Leg = Square | Stride | Creature


@dataclass(frozen=True)
class RouteOptions:
    """How the mover was told to go. With no `gait`, its place decides: air, earth or ground."""

    gait: Gait | None = None
    on_the_ground: Gait = ON_FOOT
    climbing: bool = False
    height: int | None = None  # above the ground, at the end


@dataclass
class NoRouteError(Exception):
    """`way` is how far the route had got; `end` is the square that could not be reached."""

    obstacle: Obstacle
    way: PartialRoute
    gait: Gait
    end: Position | Creature
    exact: bool  # a step that was spelled out, as opposed to a search that found nothing


class Router:
    def __init__(self, movement: Movement, route_options: RouteOptions, budget: Budget) -> None:
        self.movement, self.route_options, self.budget = movement, route_options, budget
        self._lattices: dict[tuple[Gait, bool], Graph] = {}
        self._searches: dict[tuple[int, Position, bool], Search] = {}
        self._leg_costs: list[Feet] = []

    def cheapest(self, legs: Sequence[Leg]) -> PartialRoute:
        """Takes a step that needs a ruling only where nothing else leads there."""
        way, self._leg_costs = self._start(), []
        for index in range(len(legs)):
            before, way = way, self._leg(way, legs, index, None)
            self._leg_costs.append(way.spent - before.spent)
            if way.count > MOST_STEPS:
                raise SearchTooLongError
        return self._to_height(way)

    def safest(self, legs: Sequence[Leg]) -> PartialRoute | None:
        """After `cheapest`. Each leg may use what the cheapest of the later legs leave over."""
        way = self._start()
        try:
            for index in range(len(legs)):
                way = self._leg(way, legs, index, sum(self._leg_costs[index + 1 :]))
            way = self._to_height(way)
        except (NoRouteError, SearchTooLongError):
            return None
        return way if all(step.affordable and not step.obstacle for step in way.steps) else None

    def _start(self) -> PartialRoute:
        return PartialRoute(
            self.movement.mover.position, self.movement.spent, self.movement.odd_diagonal
        )

    def gait(self, way: PartialRoute, bound: int = 0) -> Gait:
        """`bound` is positive if the mover is to go up from here, and negative if down."""
        movement, route_options, at = self.movement, self.route_options, way.at
        if route_options.gait:
            return route_options.gait
        height = at.z - movement.floor(at)
        if height < 0 or (height == 0 and bound < 0):
            return DIVING if self._is_wet(at.square) else BURROWING
        flying = way.step.flying if way.step else movement.mover.flying
        may_fly = (
            Mode.FLY in movement.modes and not route_options.climbing and not movement.pace.crawling
        )
        if (height > 0 and flying) or (bound > 0 and may_fly):
            return FLYING
        return route_options.on_the_ground

    def _is_wet(self, square: Square) -> bool:
        return self.movement.scene.is_wet_under(self.movement.mover, square)

    def _leg(
        self, way: PartialRoute, legs: Sequence[Leg], index: int, reserve: Feet | None
    ) -> PartialRoute:
        """The cheapest way on, or with a `reserve` to keep back, the safest."""
        leg, last = legs[index], index == len(legs) - 1
        if isinstance(leg, Stride):
            for remaining in range(leg.squares - 1, -1, -1):
                way = self._stride(way, leg, remaining if last else None)
            return way
        gait = self.gait(way, self.route_options.height or 0)
        key = (index, way.at, way.odd_diagonal)
        if key not in self._searches:
            goal = self._goal(way.at, leg, gait, last)
            self._searches[key] = self._search(way, goal, gait, overruled=False)
        search = self._searches[key]
        if reserve is not None:
            left = self.movement.most(gait) - reserve - way.spent
            found = safest(search, way, left) or cheapest(search, way)
        else:
            found = cheapest(search, way)
            if not found and (
                self.movement.feared or self.movement.square_flags(gait).is_barred_anywhere
            ):
                found = cheapest(self._search(way, search.goal, gait, overruled=True), way)
        if not found:
            end = self._place(way.at, leg, gait, last) if isinstance(leg, Square) else leg
            raise NoRouteError(Obstacle.WALL, way, gait, end, exact=False)
        return found

    def _search(self, way: PartialRoute, goal: Goal, gait: Gait, *, overruled: bool) -> Search:
        movement, key = self.movement, (gait, overruled)
        if gait.on_surface and key not in self._lattices:
            self._lattices[key] = Graph(movement, gait, WHOLE_MAP, self.budget, overruled=overruled)
        start, ground = (way.at, way.odd_diagonal), self._lattices.get(key)
        heuristic = Heuristic(movement, gait, start, goal, self.budget, ground, overruled=overruled)
        return Search(movement, gait, goal, heuristic, self.budget, overruled)

    def _place(self, start: Position, square: Square, gait: Gait, last: bool) -> Position:
        """Where on that square a leg ends. Off the ground, the mover stays level unless told."""
        movement, height = self.movement, self.route_options.height
        floor = level_of(movement.floor(square))
        if gait.on_surface:
            return movement.place(square, floor + (level_of(height) if height and last else 0))
        level = floor if gait is DIVING and not self._is_wet(square) else level_of(start.z)
        if height is not None:
            steps = (
                HIGHEST_LEVEL * 2 if last else max(abs(square.x - start.x), abs(square.y - start.y))
            )
            level += max(-steps, min(steps, floor + level_of(height) - level))
        if height is None or not last:
            level = max(level, floor) if gait is FLYING else min(level, floor)
        return movement.place(square, level)

    def _goal(self, start: Position, leg: Square | Creature, gait: Gait, last: bool) -> Goal:
        if isinstance(leg, Square):
            return AtPlace(self._place(start, leg, gait, last))
        movement, scene = self.movement, self.movement.scene
        fighter = next(iter(scene.riders_of(movement.mover)), movement.mover)
        closest = 0 if may_share(scene, movement.mover, leg) and fighter.reaches else SQUARE_FEET
        reach = Reach(scene, leg, scene.body(leg), max((closest, *fighter.reaches)))
        goal = InReach(movement, gait, reach, must_be_free=last)
        if self.route_options.height is None or gait.on_surface or not last:
            return goal
        level = level_of(movement.floor(leg.at)) + level_of(self.route_options.height)
        return replace(goal, level=level) if level in goal.extent[2] else goal

    def _stride(self, way: PartialRoute, stride: Stride, remaining: int | None) -> PartialRoute:
        """One step. On a route's last stride, `remaining` lets a flier climb as it goes."""
        movement, at, height = self.movement, way.at, self.route_options.height
        square = Square(at.x + stride.dx, at.y + stride.dy)
        gait, level = self.gait(way, stride.dz or height or 0), level_of(at.z) + stride.dz
        if not movement.scene.board.ground.holds(square) or abs(level) > HIGHEST_LEVEL:
            raise NoRouteError(Obstacle.EDGE, way, gait, Position(*square, level * 5), exact=True)
        floor = level_of(movement.floor(square))
        if gait is DIVING and not stride.dz and level < floor - 1 and not self._is_wet(square):
            return self._stride(self._stride(way, Stride(0, 0, 1, 1), None), stride, remaining)
        if not stride.dz and gait.on_surface:
            clinging = self.route_options.climbing or at.z > movement.floor(at)
            ceilings = movement.scene.effect(
                movement.mover
            ).walks_on_ceilings and at.z > movement.floor(at)
            stays = clinging and (
                ceilings or has_hold(movement.scene, movement.mover, Position(*square, at.z))
            )
            level = max(level, floor) if stays else floor
        elif not stride.dz:
            if height is not None and remaining is not None:
                level += int(np.sign(floor + level_of(height) - level))
            follows = floor - level if gait is FLYING else level - floor
            ashore = gait is DIVING and not self._is_wet(square)
            if (follows > 0 or ashore) and abs(floor - level_of(at.z)) <= 1:
                level = floor
        end = movement.place(square, level)
        step = movement.step(at, end, gait, way.spent, way.odd_diagonal)
        if isinstance(step, Obstacle):
            raise NoRouteError(step, way, gait, end, exact=True)
        self.budget.spend(30)
        return way.then(movement, step)

    def _to_height(self, way: PartialRoute) -> PartialRoute:
        if self.route_options.height is None:
            return way
        rise = (
            level_of(self.movement.floor(way.at))
            + level_of(self.route_options.height)
            - level_of(way.at.z)
        )
        for _ in range(abs(rise)):
            way = self._stride(way, Stride(0, 0, 1 if rise > 0 else -1, 1), None)
        return way
