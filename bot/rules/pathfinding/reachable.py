"""Every square that a mover can still stop on this turn."""

from dataclasses import dataclass

import numpy as np

from bot.rules.grid.board import is_buried
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.masks import window
from bot.rules.grid.square import SQUARE_FEET, TOLERANCE
from bot.rules.model.creature import Mode
from bot.rules.movement.square_flags import SquareFlag, level_of
from bot.rules.movement.steps import (
    BURROWING,
    DIVING,
    FLYING,
    ON_FOOT,
    Gait,
    Limits,
    Movement,
    Step,
)
from bot.rules.pathfinding.altitude_bounds import levels_worth_trying, needlessly_high
from bot.rules.pathfinding.astar import PartialRoute
from bot.rules.pathfinding.budget import Budget, SearchTooLongError
from bot.rules.pathfinding.dijkstra import Dijkstra
from bot.rules.pathfinding.graph import FAR, MOST_PLACES, Box, Graph, cost_of
from bot.rules.pathfinding.levitation import along_walls, is_hanging
from bot.rules.pathfinding.threat_map import ThreatMap

_EXCLUDED = -1  # a cost that no step can lower


@dataclass(frozen=True)
class Range:
    """Masks of the top-left squares that a mover can stop on, at any height."""

    now: Mask
    with_dash: Mask  # only those that need it
    provokes: Mask  # those that cannot be reached without provoking, on the same movement
    costs: Cells | None = None  # for comparing squares; FAR where even a Dash falls short


def range_of(
    movement: Movement,
    off_ground: Gait | None,
    budget: Budget,
    *,
    may_dash: bool,
    within: Mask | None = None,
) -> Range:
    """Return every square that the mover can stop on with the movement that it has left.

    `off_ground` is the gait in which it flies, burrows or dives, if it does. It may then land and
    continue on foot. With `within`, no route leaves those squares.
    """
    if is_hanging(movement):
        return _range_along_walls(movement, budget, may_dash=may_dash, within=within)
    effect = movement.scene.effect(movement.mover)
    if may_dash and effect.dash_ignores_difficult and not movement.pace.ignores_difficult:
        # The Dash changes what steps cost, so it needs a search of its own.
        plain, dashed = (
            range_of(each, off_ground, budget, may_dash=False, within=within)
            for each in (movement, movement.after_a_dash())
        )
        return Range(
            plain.now, dashed.now & ~plain.now, np.where(plain.now, plain.provokes, dashed.provokes)
        )
    dashes, (x, y, _) = movement.mover.turn.dashes, movement.mover.position
    usual, dashing = movement.limits(dashes), movement.limits(dashes + may_dash)
    gaits = [gait for gait in (off_ground, ON_FOOT) if gait]
    if off_ground is FLYING and _flying_is_fastest(movement) and not movement.stairs:
        gaits.pop()
    most = max(dashing[0].get(mode, 0) for gait in gaits for mode in gait.modes)
    shape = movement.scene.board.shape
    steps = int(min(max(0, most - movement.spent) / SQUARE_FEET + TOLERANCE, 2 * max(shape)))
    box = _box_around(movement, steps)
    lands = len(gaits) > 1
    graphs = (_graph(movement, gait, box, steps, budget, lands) for gait in gaits)
    stages = [_Stage(graph, budget, within) for graph in graphs]
    far, safe_far = _cheapest(stages, dashing)
    near, safe_near, limit = far, safe_far, FAR - 1
    limits = {usual[0][mode] for stage in stages for mode in stage.graph.modes}
    only = min(limit, cost_of(max(limits, default=0) + TOLERANCE))
    # Where one limit holds throughout, the costs found with a Dash serve without it too.
    starts_slowed = movement.flags(movement.mover.position, gaits[0]) & SquareFlag.SLOWING
    if len(limits) == 1 and not starts_slowed and all(s.slowed_from >= only for s in stages):
        limit = only
    elif usual != dashing:
        near, safe_near = _cheapest(stages, usual)
    masks, now = np.zeros((3, *shape), bool), near <= limit
    masks[0][box], masks[1][box] = now, (far < FAR) & ~now
    masks[2][box] = np.where(now, safe_near > limit, (far < FAR) & (safe_far == FAR))
    masks[:, y, x] = False
    costs = np.full(shape, FAR)
    costs[box] = far
    return Range(masks[0], masks[1], masks[2], costs)


def _range_along_walls(
    movement: Movement, budget: Budget, *, may_dash: bool, within: Mask | None
) -> Range:
    """Return the range of a levitating mover, which keeps its height."""
    mover, shape = movement.mover, movement.scene.board.shape
    usual, dashing = (
        max(movement.limits(dashes)[0].get(mode, 0) for mode in ON_FOOT.modes) + TOLERANCE
        for dashes in (mover.turn.dashes, mover.turn.dashes + may_dash)
    )
    masks, costs = np.zeros((3, *shape), bool), np.full(shape, FAR)
    start = PartialRoute(mover.position, movement.spent, movement.odd_diagonal)
    for route in along_walls(movement, start, budget):
        if route.spent > dashing:
            break
        x, y, _ = route.at
        is_free = route.step is None or not route.step.flags & SquareFlag.TAKEN
        if is_free and costs[y, x] == FAR and (within is None or within[y, x]):
            costs[y, x] = cost_of(route.spent)
            masks[:, y, x] = route.spent <= usual, route.spent > usual, bool(route.attackers)
    masks[:, mover.at.y, mover.at.x] = False
    return Range(masks[0], masks[1], masks[2], costs)


def gait_off_the_ground(movement: Movement) -> Gait | None:
    """Return the gait in which the mover burrows, dives or can fly, for `range_of`."""
    scene, mover = movement.scene, movement.mover
    if scene.height_of(mover) < 0:
        return BURROWING if is_buried(scene.board, scene.body(mover)) else DIVING
    return FLYING if Mode.FLY in movement.modes else None


def _box_around(movement: Movement, steps: int) -> Box:
    """Return a box of the map that holds all that so many steps could reach, by stairs too."""
    centres, waiting = [movement.mover.at], dict(movement.stairs)
    for x, y in centres:  # grows as stairs are found
        for start in [s for s in waiting if max(abs(s.x - x), abs(s.y - y)) <= steps]:
            centres += waiting.pop(start)
    xs, ys = zip(*centres, strict=True)
    return window(min(xs) - steps, min(ys) - steps, max(xs) + steps + 1, max(ys) + steps + 1)


def _flying_is_fastest(movement: Movement) -> bool:
    """Return whether the mover flies so fast that going on foot could add no square."""
    limits = movement.limits(0)[0]
    return movement.scene.board.is_flat and limits.get(Mode.FLY, 0) >= max(limits.values())


def _graph(
    movement: Movement, gait: Gait, box: Box, steps: int, budget: Budget, lands: bool
) -> Graph:
    levels, level = None, level_of(movement.mover.elevation)
    if not gait.on_surface:
        floor = movement.square_flags(gait).fit.floor[box]
        ends = [level, *(level_of(int(z)) for z in (floor.min(), floor.max()) if lands)]
        worth = levels_worth_trying(movement, gait, box, min(ends), max(ends))
        levels = range(max(worth.start, level - steps), min(worth.stop, level + steps + 1))
    places = movement.scene.board.kinds[box].size * len(levels or [0])
    if places > MOST_PLACES:
        raise SearchTooLongError
    return Graph(movement, gait, box, budget, levels)


def _cheapest(stages: list["_Stage"], limits: Limits) -> list[Cells]:
    """Return the least cost of stopping on each square: by any route, and without provoking."""
    landings: list[Cells | None] = [None, None]
    stops = []
    for stage in stages:
        costs = stage.run(limits, *landings)
        stops.append([stage.stops(each) for each in costs])
        if stage is not stages[-1]:
            landings = [stage.landings(each) for each in costs]
    return list(np.min(stops, axis=0))


class _Stage:
    """The part of a move that is made in one gait."""

    def __init__(self, graph: Graph, budget: Budget, within: Mask | None) -> None:
        self.graph, self._budget = graph, budget
        self._threat_map, self._excluded = ThreatMap(graph, budget), needlessly_high(graph)
        if within is not None:
            places = np.broadcast_to(~within[graph.box], graph.shape)
            outside = np.repeat(places, 1 << graph.parity_bits)
            self._excluded = outside if self._excluded is None else outside | self._excluded
        self.slowed_from = FAR  # the least spent, in the last run, on reaching a slowing zone

    def run(
        self, limits: Limits, landed: Cells | None, landed_safely: Cells | None
    ) -> tuple[Cells, Cells]:
        """Return the cost of each state by any route, and by one that never provokes.

        The safe search runs first, and is then continued with provoking steps allowed.
        """
        graph, threat_map = self.graph, self._threat_map
        to_avoid = threat_map if threat_map.threatened.any() else None
        dijkstra = Dijkstra(graph, self._budget, limits=limits, threat_map=to_avoid)
        if self._excluded is not None:
            dijkstra.costs[self._excluded] = _EXCLUDED
        self._seed(dijkstra, landed_safely, safely=True)
        dijkstra.run(lambda: FAR)
        safe, dijkstra.threat_map = dijkstra.costs.copy(), None
        threatened = np.repeat(threat_map.threatened, 1 << graph.parity_bits)
        dijkstra.reopen(np.flatnonzero(threatened & (safe < FAR) & (safe != _EXCLUDED)))
        self._seed(dijkstra, landed, safely=False)
        dijkstra.run(lambda: FAR)
        if self._excluded is not None:
            dijkstra.costs[self._excluded] = safe[self._excluded] = FAR
        if graph.slowing is not None:
            slowed = dijkstra.costs.reshape(graph.places, -1)[graph.slowing]
            self.slowed_from = int(slowed.min())
        return dijkstra.costs, safe

    def _seed(self, dijkstra: Dijkstra, landed: Cells | None, *, safely: bool) -> None:
        """Start the search from the mover's position, and wherever an earlier stage landed."""
        graph, movement = self.graph, self.graph.movement
        mover, at, odd = movement.mover, movement.mover.position, movement.odd_diagonal
        if landed is not None:
            dijkstra.offer(np.arange(len(landed)), landed)
            if mover.flying or at.z <= movement.floor(at):
                return
        starts = [(at, odd, movement.spent)]
        if graph.state(at, odd) is None:
            steps = (
                movement.step(at, end, graph.gait, movement.spent, odd, dijkstra.limits)
                for end in movement.places_around(at, graph.gait)
            )
            starts = [
                (step.end, step.odd_diagonal, step.spent)
                for step in steps
                if isinstance(step, Step) and step.affordable and not step.obstacle
                if not (safely and movement.threats.provoked(at, step.end, flying=step.flying))
            ]
        for end, then_odd, spent in starts:
            if (state := graph.state(end, then_odd)) is not None:
                dijkstra.offer(np.array([state]), np.array([cost_of(spent)]))

    def _least(self, costs: Cells, excluded_flags: int) -> Cells:
        """Return the least cost over all layers, as [row, column, parity].

        Places that have any of `excluded_flags` do not count.
        """
        graph = self.graph
        allowed = (graph.flags & excluded_flags == 0).reshape(*graph.shape, 1)
        least: Cells = costs.reshape(*graph.shape, -1).min(axis=0, where=allowed, initial=FAR)
        return least

    def stops(self, costs: Cells) -> Cells:
        """Return the least cost of stopping on each square."""
        by_parity = self._least(costs, SquareFlag.TAKEN)
        return np.asarray(np.minimum(by_parity[..., 0], by_parity[..., -1]))

    def landings(self, costs: Cells) -> Cells:
        """Return the least cost of being on the ground, as the states of a ground graph."""
        return self._least(costs, SquareFlag.ABOVE | SquareFlag.BELOW).reshape(-1)
