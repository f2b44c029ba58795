"""The A* heuristic: the least that reaching one goal can cost from each position."""

import math
from collections.abc import Iterator

import numpy as np

from bot.rules.grid.ground import Cells
from bot.rules.grid.masks import window
from bot.rules.grid.square import SQUARE_FEET, Feet, Position
from bot.rules.movement.square_flags import level_of
from bot.rules.movement.steps import Gait, Movement, Step
from bot.rules.pathfinding.altitude_bounds import levels_worth_trying
from bot.rules.pathfinding.budget import Budget, SearchTooLongError
from bot.rules.pathfinding.dijkstra import Dijkstra
from bot.rules.pathfinding.goal import AtPlace, Goal
from bot.rules.pathfinding.graph import (
    AXES,
    FAR,
    FAR_FEET,
    FOOT,
    LENGTH_BITS,
    LENGTHS,
    MOST_PLACES,
    OVERRULED_PENALTY,
    Graph,
    cost_of,
)

WHOLE_MAP = (slice(0, None), slice(0, None))
_LENGTH_MASK = (1 << LENGTH_BITS) - 1
# Off the ground, a route that needs a ruling may be this much longer than walls alone demand.
_OVERRULED_DETOUR = 80

# A candidate step: its end and the diagonal parity there; its least cost and its length; and the
# least cost and length from its end to the goal.
Onward = tuple[Position, bool, Feet, int, Feet, int]


class Heuristic:
    """A backward Dijkstra search from the goal. `least` is its estimate from the start.

    It ignores only which speeds have run out, so it is nearly always exact, and never too high.

    For a surface gait, `ground` is the graph of the whole map. Off the ground, it builds a graph of
    only the places that a short enough route could pass.
    """

    def __init__(
        self,
        movement: Movement,
        gait: Gait,
        start: tuple[Position, bool],
        goal: Goal,
        budget: Budget,
        ground: Graph | None,
        *,
        overruled: bool,
    ) -> None:
        self._movement, self._gait, self._goal, self._budget = movement, gait, goal, budget
        self._start, self._overruled = start, overruled
        self._covered: Feet = math.inf  # no route that costs up to this leaves the graph
        self._perch = goal.end if isinstance(goal, AtPlace) and gait.on_surface else None
        if self._perch and self._perch.z == movement.floor(self._perch):
            self._perch = None
        self.least: Feet = self._solve(ground, None) if ground else self._solve_off_ground()

    def cover(self, feet: Feet) -> None:
        """Extend the search so that it is exact along every route that costs up to `feet`."""
        if feet > self._covered:
            self._solve_within(feet)
        self._bound = self._dijkstra.run(lambda: cost_of(feet) + _LENGTH_MASK)

    def _solve_off_ground(self) -> Feet:
        """Return the least cost, searching ever larger graphs until one is big enough."""
        movement, (at, _) = self._movement, self._start
        here = (at.x, at.y, level_of(at.z))
        gaps = sorted(_gap(*pair) for pair in zip(here, self._goal.extent, strict=True))
        diagonal = sum(movement.diagonal_feet) / 2 - SQUARE_FEET
        guess = gaps[2] * SQUARE_FEET * 1.15 + gaps[1] * diagonal + 10
        feet = FAR_FEET if self._overruled else self._solve_within(guess)
        if feet >= FAR_FEET and (self._overruled or self._covered < math.inf):
            by_walls = self._least_by_walls_alone()
            if by_walls >= FAR_FEET:
                self._covered = math.inf
                return by_walls
            detour = _OVERRULED_DETOUR if self._overruled else guess / 2
            feet = self._solve_within(max(by_walls * 1.15, guess) + detour)
        while feet > self._covered and (feet >= FAR_FEET or not self._overruled):
            feet = self._solve_within(feet if feet < FAR_FEET else self._covered * 2)
        return feet

    def _least_by_walls_alone(self) -> Feet:
        """Return the least cost if only walls mattered, which is quick for a whole map."""
        graph = Graph(self._movement, self._gait, WHOLE_MAP, self._budget, walls_only=True)
        (at, odd), (xs, ys, _) = self._start, self._goal.extent
        goals = np.zeros(graph.shape[1:], bool)
        goals[window(xs.start, ys.start, xs.stop, ys.stop)] = True
        dijkstra = Dijkstra(graph, self._budget, backward=True)
        self._seed(dijkstra, np.flatnonzero(goals))
        state = (at.y * graph.shape[2] + at.x) << graph.parity_bits | odd
        dijkstra.run(lambda: dijkstra.costs.item(state))
        return float(dijkstra.costs.item(state) / FOOT)

    def _solve_within(self, feet: Feet) -> Feet:
        """Return the least cost on a graph that holds every route of up to `feet`."""
        movement, (at, _), (xs, ys, wanted) = self._movement, self._start, self._goal.extent
        steps, level = int(feet // SQUARE_FEET), level_of(at.z)
        rows, columns = movement.scene.board.shape
        # If the graph would be too large, keep it near the straight line, at some risk of a detour.
        for most_aside in (math.inf, 8, 2):
            left, right = _axis_bounds(at.x, xs, steps, most_aside)
            top, bottom = _axis_bounds(at.y, ys, steps, most_aside)
            box = window(left, top, min(columns, right), min(rows, bottom))
            low, high = min(level, wanted.start), max(level, wanted.stop - 1)
            worth = levels_worth_trying(movement, self._gait, box, low, high)
            low, high = _axis_bounds(level, wanted, steps, math.inf)
            levels = range(max(low, worth.start), min(high, worth.stop))
            places = movement.scene.board.kinds[box].size * len(levels)
            if places <= MOST_PLACES:
                break
        else:
            raise SearchTooLongError
        graph = Graph(movement, self._gait, box, self._budget, levels, overruled=self._overruled)
        is_whole = graph.shape[1:] == (rows, columns) and levels == worth
        self._covered = math.inf if is_whole and steps > rows + columns else feet
        if self._overruled or self._covered == math.inf:
            return self._solve(graph, None)
        caps = self._caps(graph, feet)
        least = self._solve(graph, caps)
        if least >= FAR_FEET and (self._is_goal_enclosed(caps) and isinstance(self._goal, AtPlace)):
            self._covered = math.inf
        return least

    def _caps(self, graph: Graph, feet: Feet) -> Cells:
        """Return, for each place, `feet` minus the least that reaching it could cost."""
        at, lowest = self._start[0], (graph.levels or range(0)).start
        firsts = (lowest - level_of(at.z), graph.top - at.y, graph.left - at.x)
        up, down, across = (
            cost_of(feet) - np.abs(np.arange(count) + first) * (SQUARE_FEET * FOOT)
            for count, first in zip(graph.shape, firsts, strict=True)
        )
        caps: Cells = np.minimum(up[:, None, None], np.minimum(down[:, None], across))
        return caps.reshape(-1)

    def _is_goal_enclosed(self, caps: Cells) -> bool:
        """Return whether the search ended well short of its caps, so no larger one helps."""
        states = np.flatnonzero(self._dijkstra.costs < FAR)
        spare = caps.take(states >> self._graph.parity_bits) - self._dijkstra.costs.take(states)
        return bool((spare > cost_of(3 * SQUARE_FEET)).all())

    def _solve(self, graph: Graph, caps: Cells | None) -> Feet:
        """Search that graph backward from the goal, and return the cost from the start."""
        self._graph = graph
        self._dijkstra = dijkstra = Dijkstra(graph, self._budget, backward=True, caps=caps)
        places = self._goal.places(graph)
        if not self._overruled:
            places = places[~graph.nearer_fear(places, self._start[0])]
        self._seed(dijkstra, places)
        if self._perch:
            self._seed_below(self._perch)
        at, odd = self._start
        direct, firsts = (0 if self._goal.holds(at) else FAR), {}
        if (state := graph.state(at, odd)) is not None:
            firsts[state] = 0
        else:
            for step in self._movement.steps_from(at, self._gait, odd, self._perch):
                if step.end == self._perch:
                    direct = min(direct, self._cost(step))
                elif (state := graph.state(step.end, step.odd_diagonal)) is not None:
                    firsts[state] = self._cost(step)

        def least() -> int:
            return min([direct, *(dijkstra.costs.item(to) + cost for to, cost in firsts.items())])

        self._bound = dijkstra.run(lambda: least() | _LENGTH_MASK)
        return _split(least())[0]

    @staticmethod
    def _seed(dijkstra: Dijkstra, places: Cells) -> None:
        if dijkstra.graph.parity_bits:
            places = np.concatenate([places * 2, places * 2 + 1])
        dijkstra.offer(places, np.zeros(len(places), np.int64))

    def _seed_below(self, perch: Position) -> None:
        """Start the search from the ground beside a goal on a wall, which is off the graph."""
        movement = self._movement
        for square in movement.squares_around(perch, self._gait):
            below = Position(*square, movement.floor(square))
            for odd in {False, movement.alternates}:
                step = movement.step(below, perch, self._gait, math.inf, odd)
                if isinstance(step, Step):
                    state = self._graph.state(below, odd)
                    self._dijkstra.offer(np.array([state]), np.array([self._cost(step)]))

    def _cost(self, step: Step) -> int:
        if step.obstacle and not self._overruled:
            return FAR
        penalty = OVERRULED_PENALTY if step.obstacle else 0
        return cost_of(step.price.feet + penalty) + LENGTHS[step.axes]

    def onward(self, at: Position, odd: bool, spare: Feet) -> Iterator[Onward]:
        """Yield the steps from there after which the goal might be within `spare` feet."""
        graph, costs, bound = self._graph, self._dijkstra.costs, self._bound
        state, shift, perch = graph.state(at, odd), graph.parity_bits, self._perch
        is_by_the_perch = perch and max(abs(perch.x - at.x), abs(perch.y - at.y)) <= 1
        if state is None or is_by_the_perch or at.square in self._movement.stairs:
            for step in self._movement.steps_from(at, self._gait, odd, perch):
                state = graph.state(step.end, step.odd_diagonal)
                if state is not None or step.end == perch:
                    ahead = _split(0 if state is None else min(bound, costs.item(state)))
                    yield step.end, step.odd_diagonal, step.price.feet, LENGTHS[step.axes], *ahead
            return
        place, diagonal = state >> shift, self._movement.diagonal_feet[odd]
        exits, most = graph.exits.item(place), min(FAR - 1, cost_of(spare) + _LENGTH_MASK)
        straight = (odd, SQUARE_FEET, most - cost_of(SQUARE_FEET))
        slanting = (odd != bool(shift), diagonal, most - cost_of(diagonal))
        for offset, axes in zip(graph.offsets, AXES, strict=False):
            if exits & 1:
                then_odd, feet, room = straight if axes == 1 else slanting
                cost = costs.item((place + offset) << shift | then_odd)
                if cost <= room or bound <= room:
                    end = graph.position(place + offset)
                    yield end, then_odd, feet, LENGTHS[axes], *_split(min(cost, bound))
            exits >>= 1


def _split(cost: int) -> tuple[Feet, int]:
    """Unpack a cost into its feet and its length."""
    return (cost & ~_LENGTH_MASK) / FOOT, cost & _LENGTH_MASK


def _gap(here: int, there: range) -> int:
    return max(0, there.start - here, here - there.stop + 1)


def _axis_bounds(here: int, there: range, steps: int, most_aside: float) -> tuple[int, int]:
    """Return the start and stop, on one axis, of all that a route of `steps` can pass."""
    low = min(here, there.start) - most_aside
    high = max(here, there.stop - 1) + most_aside
    return (
        min(here, int(max(low, here - steps, (here + there.start - steps) // 2))),
        max(here, int(min(high, here + steps, (here + there.stop + steps) // 2))) + 1,
    )
