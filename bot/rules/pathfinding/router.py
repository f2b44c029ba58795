"""Finding a whole route, one leg at a time, each in the gait that suits it."""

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
from bot.rules.pathfinding.levitation import along_walls, is_hanging
from bot.rules.reach import Reach

_MOST_STAIRS_TRIED = 12  # places at the foot of stairs that a flier considers, the nearest first


class Stride(NamedTuple):
    """A leg that is spelled out as a direction and a number of squares, such as `3ne`."""

    dx: int
    dy: int
    dz: int
    squares: int


Leg = Square | Stride | Creature


@dataclass(frozen=True)
class RouteOptions:
    """How the mover was told to go.

    With no `gait`, where it is decides whether it flies, burrows, dives or goes on foot.
    """

    gait: Gait | None = None
    on_the_ground: Gait = ON_FOOT
    climbing: bool = False
    height: int | None = None  # above the ground, at the end


@dataclass
class NoRouteError(Exception):
    """A leg cannot be completed. `route` is the route so far, and `end` the leg's goal."""

    obstacle: Obstacle
    route: PartialRoute
    gait: Gait
    end: Position | Creature
    exact: bool  # a step that was spelled out, as opposed to a search that found nothing


def _rank(route: PartialRoute) -> tuple[int, bool, Feet]:
    """Order routes: legal ones first, then those that can be paid for, then the cheapest."""
    return route.penalty, not all(step.affordable for step in route.steps), route.spent


class Router:
    """Finds one mover's route through a list of legs: squares, strides or creatures."""

    def __init__(self, movement: Movement, route_options: RouteOptions, budget: Budget) -> None:
        self.movement, self.route_options, self.budget = movement, route_options, budget
        self._ground_graphs: dict[tuple[Gait, bool], Graph] = {}
        self._searches: dict[tuple[int, Position, bool], Search] = {}
        self._leg_costs: list[Feet] = []

    def cheapest(self, legs: Sequence[Leg]) -> PartialRoute:
        """Return the cheapest route. It needs a DM's ruling only if no other route exists."""
        route, self._leg_costs = self._start(), []
        for index in range(len(legs)):
            before, route = route, self._leg(route, legs, index, None)
            self._leg_costs.append(route.spent - before.spent)
            if route.count > MOST_STEPS:
                raise SearchTooLongError
        return self._to_height(route)

    def safest(self, legs: Sequence[Leg]) -> PartialRoute | None:
        """Return the safest route that the mover can pay for, if any. Call `cheapest` first.

        Each leg keeps back what the later legs cost on the cheapest route.
        """
        route = self._start()
        try:
            for index in range(len(legs)):
                route = self._leg(route, legs, index, sum(self._leg_costs[index + 1 :]))
            route = self._to_height(route)
        except (NoRouteError, SearchTooLongError):
            return None
        return route if all(step.affordable and not step.obstacle for step in route.steps) else None

    def _start(self) -> PartialRoute:
        return PartialRoute(
            self.movement.mover.position, self.movement.spent, self.movement.odd_diagonal
        )

    def gait(self, route: PartialRoute, bound: int = 0) -> Gait:
        """Return the gait to go on in. `bound` is positive to go up, and negative to go down."""
        movement, route_options, at = self.movement, self.route_options, route.at
        if route_options.gait:
            return route_options.gait
        height = at.z - movement.floor(at)
        if height < 0 or (height == 0 and bound < 0):
            return DIVING if self._is_wet(at.square) else BURROWING
        flying = route.step.flying if route.step else movement.mover.flying
        may_fly = (
            Mode.FLY in movement.modes and not route_options.climbing and not movement.pace.crawling
        )
        if (height > 0 and flying) or (bound > 0 and may_fly):
            return FLYING
        return route_options.on_the_ground

    def _is_wet(self, square: Square) -> bool:
        return self.movement.scene.is_wet_under(self.movement.mover, square)

    def _leg(
        self, route: PartialRoute, legs: Sequence[Leg], index: int, reserve: Feet | None
    ) -> PartialRoute:
        """Extend the route by one leg: the cheapest, or with feet to `reserve`, the safest."""
        leg, last = legs[index], index == len(legs) - 1
        if isinstance(leg, Stride):
            for remaining in range(leg.squares - 1, -1, -1):
                route = self._stride(route, leg, remaining if last else None)
            return route
        if self._keeps_its_height(route):
            return self._along_walls(route, leg, last)
        gait = self.gait(route, self.route_options.height or 0)
        key = (index, route.at, route.odd_diagonal)
        if key not in self._searches:
            goal = self._goal(route.at, leg, gait, last)
            self._searches[key] = self._search(route, goal, gait, overruled=False)
        search = self._searches[key]
        if reserve is not None:
            left = self.movement.most(gait) - reserve - route.spent
            found = safest(search, route, left) or cheapest(search, route)
        else:
            found = cheapest(search, route)
            if not found and (
                self.movement.feared or self.movement.square_flags(gait).is_barred_anywhere
            ):
                found = cheapest(self._search(route, search.goal, gait, overruled=True), route)
        if (
            gait is FLYING
            and self._may_land_for_stairs(route)
            and not (found and reserve is not None)
        ):
            found = self._by_stairs(route, legs, index, reserve, found)
        if not found:
            end = self._place(route.at, leg, gait, last) if isinstance(leg, Square) else leg
            raise NoRouteError(Obstacle.WALL, route, gait, end, exact=False)
        return found

    def _by_stairs(
        self,
        route: PartialRoute,
        legs: Sequence[Leg],
        index: int,
        reserve: Feet | None,
        flown: PartialRoute | None,
    ) -> PartialRoute | None:
        """Return a flier's leg if it lands on stairs and takes them, or `flown` if that is as good.

        Stairs are taken only on the ground, so the search through the air knows nothing of them.
        """
        movement, at, best = self.movement, route.at, flown

        def least_cost(foot: Square) -> Feet:
            squares = max(abs(foot.x - at.x), abs(foot.y - at.y))
            return route.spent + squares * SQUARE_FEET + min(movement.stairs[foot].values())

        for foot in sorted(movement.stairs, key=least_cost)[:_MOST_STAIRS_TRIED]:
            if best and _rank(best) <= (0, False, least_cost(foot)):
                break
            landing = AtPlace(Position(*foot, movement.floor(foot)))
            try:
                landed = cheapest(self._search(route, landing, FLYING, overruled=False), route)
                onward = landed and self._leg(landed, legs, index, reserve)
            except NoRouteError:
                continue
            except SearchTooLongError:
                if best is None:
                    raise
                break
            climbs = onward and any(step.takes_stairs for step in onward.steps[route.count :])
            if onward and climbs and (best is None or _rank(onward) < _rank(best)):
                best = onward
        return best

    def _may_land_for_stairs(self, route: PartialRoute) -> bool:
        movement, options = self.movement, self.route_options
        is_aloft = route.at.z > movement.floor(route.at)
        return is_aloft and bool(movement.stairs) and not (options.gait or options.height)

    def _keeps_its_height(self, route: PartialRoute) -> bool:
        """Return whether the mover is levitating, and was given no other height to end at."""
        height = route.at.z - self.movement.floor(route.at)
        return (
            height > 0 and self.route_options.height in (None, height) and is_hanging(self.movement)
        )

    def _along_walls(self, route: PartialRoute, leg: Square | Creature, last: bool) -> PartialRoute:
        end = Position(*leg, route.at.z) if isinstance(leg, Square) else leg
        goal = (
            AtPlace(end) if isinstance(end, Position) else self._goal(route.at, end, FLYING, last)
        )
        for found in along_walls(self.movement, route, self.budget):
            if goal.holds(found.at):
                return found
        raise NoRouteError(Obstacle.NO_HOLD, route, ON_FOOT, end, exact=True)

    def _search(self, route: PartialRoute, goal: Goal, gait: Gait, *, overruled: bool) -> Search:
        movement, key = self.movement, (gait, overruled)
        if gait.on_surface and key not in self._ground_graphs:
            self._ground_graphs[key] = Graph(
                movement, gait, WHOLE_MAP, self.budget, overruled=overruled
            )
        start, ground = (route.at, route.odd_diagonal), self._ground_graphs.get(key)
        heuristic = Heuristic(movement, gait, start, goal, self.budget, ground, overruled=overruled)
        return Search(movement, gait, goal, heuristic, self.budget, overruled)

    def _place(self, start: Position, square: Square, gait: Gait, last: bool) -> Position:
        """Return where on that square a leg ends. A flier keeps its height unless given one."""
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

    def _stride(self, route: PartialRoute, stride: Stride, remaining: int | None) -> PartialRoute:
        """Extend the route by one step of a stride.

        On a route's last stride, `remaining` is given, which lets a flier change height as it goes.
        """
        movement, at, height = self.movement, route.at, self.route_options.height
        square = Square(at.x + stride.dx, at.y + stride.dy)
        gait, level = self.gait(route, stride.dz or height or 0), level_of(at.z) + stride.dz
        if not movement.scene.board.ground.holds(square) or abs(level) > HIGHEST_LEVEL:
            raise NoRouteError(Obstacle.EDGE, route, gait, Position(*square, level * 5), exact=True)
        floor = level_of(movement.floor(square))
        if gait is DIVING and not stride.dz and level < floor - 1 and not self._is_wet(square):
            return self._stride(self._stride(route, Stride(0, 0, 1, 1), None), stride, remaining)
        if not stride.dz and gait.on_surface:
            clinging = self.route_options.climbing or at.z > movement.floor(at)
            ceilings = movement.scene.effect(
                movement.mover
            ).walks_on_ceilings and at.z > movement.floor(at)
            stays = clinging and (
                ceilings or has_hold(movement.scene, movement.mover, Position(*square, at.z))
            )
            if not stays and self._keeps_its_height(route):
                raise NoRouteError(
                    Obstacle.NO_HOLD, route, gait, Position(*square, at.z), exact=True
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
        step = movement.step(at, end, gait, route.spent, route.odd_diagonal)
        if isinstance(step, Obstacle):
            raise NoRouteError(step, route, gait, end, exact=True)
        self.budget.spend(30)
        return route.then(movement, step)

    def _to_height(self, route: PartialRoute) -> PartialRoute:
        """Extend the route straight up or down to the height that was asked for."""
        if self.route_options.height is None:
            return route
        rise = (
            level_of(self.movement.floor(route.at))
            + level_of(self.route_options.height)
            - level_of(route.at.z)
        )
        for _ in range(abs(rise)):
            route = self._stride(route, Stride(0, 0, 1 if rise > 0 else -1, 1), None)
        return route
