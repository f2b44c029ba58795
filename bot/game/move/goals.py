"""Works out where to stand for a goal such as `away from the ogre` or `cover from the archer`.

Everything here is decided on the scene that the move is planned on, which for a player holds only
what the players know. Each goal lists the squares that would do, the best first, and the first
one that can really be reached is taken.
"""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np
from msgspec.structs import replace

from bot.game.errors import RefusedError
from bot.game.move.plan import AlreadyThereError, Plan
from bot.game.parsing.route_vocabulary import Kind
from bot.game.parsing.routes import Goal, leg_text
from bot.game.phrases import listed
from bot.game.state.encounter import Order
from bot.game.visibility.known import Known
from bot.rules.cover import Cover, cover
from bot.rules.grid.distance import Body, range_between, ranges_from
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.square import SQUARE_FEET, TOLERANCE, Position, Square
from bot.rules.model.creature import Creature
from bot.rules.movement.free_space import room_for
from bot.rules.movement.occupancy import in_the_way
from bot.rules.movement.steps import Movement
from bot.rules.pathfinding.budget import Budget
from bot.rules.pathfinding.reachable import gait_off_the_ground, range_of
from bot.rules.scene import Scene
from bot.rules.sight import sees

_MOST_ROUTES = 4  # squares that are routed to, before settling for one with a problem
_MOST_SIGHT_CHECKS = 400
_MOST_ENEMIES = 8  # the nearest, when no one is named
_COVER_NAMES = {
    Cover.HALF: "Half Cover",
    Cover.THREE_QUARTERS: "Three-Quarters Cover",
    Cover.TOTAL: "Total Cover",
}


def plan_goal(
    goal: Goal,
    order: Order,
    view: Known,
    movement: Movement,
    budget: Budget,
    plan: Callable[[Order], Plan],
) -> Plan:
    """Returns the plan that meets the goal. Its order names a place, so a button can repeat it."""
    finder = _Finder(goal, view, movement, budget)
    if goal.kind is Kind.TOWARD:
        return _toward(finder, order, plan)
    ways = {
        Kind.AWAY: finder.away,
        Kind.WITHIN: finder.within,
        Kind.BEHIND: finder.behind,
        Kind.FLANK: finder.flank,
        Kind.COVER: finder.cover,
    }
    fallback: Plan | None = None
    refusal = RefusedError(f"{finder.mover.name} finds no free square for that. /range may help.")
    for square, outcome in islice(ways[goal.kind](), _MOST_ROUTES):
        try:
            found = plan(replace(order, to=str(square), route=order.route or "safest"))
        except RefusedError as error:
            refusal = error
            continue
        found = dataclasses.replace(found, goal=outcome)
        if not found.problem:
            return found
        fallback = fallback or found
    if fallback is None:
        raise refusal
    return fallback


def _toward(finder: "_Finder", order: Order, plan: Callable[[Order], Plan]) -> Plan:
    """Plans the whole way, and cuts it short where the movement or the given distance runs out."""
    order = replace(order, to=leg_text(finder.goal.targets[0], finder.view))
    whole = plan(order)
    most = min(whole.possible_steps, (finder.goal.feet or 10**9) // SQUARE_FEET)
    stops = (
        n for n in range(most, 0, -1) if not in_the_way(finder.scene, whole.mover, whole.path[n])
    )
    count = next(stops, len(whole.steps))
    if count < len(whole.steps):
        whole = whole.cut(count).ordered(replace(order, stop_after=count))
    feet = finder.range_from(finder.bodies[0], whole.path[-1].square)
    return dataclasses.replace(whole, goal=f"Ends {feet:g} ft from {finder.names}.")


class _Finder:
    """Lists the squares that meet one goal, each with a sentence that says what it achieves."""

    def __init__(self, goal: Goal, view: Known, movement: Movement, budget: Budget) -> None:
        self.goal, self.view, self.movement, self.budget = goal, view, movement, budget
        self.scene, self.mover = movement.scene, movement.mover
        carried = {self.mover.id, *(rider.id for rider in self.scene.riders_of(self.mover))}
        self.others = [
            creature
            for creature in self.scene.creatures.values()
            if creature.id in view.tokens
            and creature.id not in carried
            and not creature.has("dead")
        ]
        self.targets: list[Creature | Square] = [*goal.targets] or [*self._nearest_enemies()]
        if not self.targets:
            raise RefusedError("There is no enemy in sight. Name someone, as in away from Ogre.")
        if any(isinstance(each, Creature) and each.id in carried for each in self.targets):
            raise RefusedError(f"{self.mover.name} is the one who moves. Name someone else.")
        self.bodies = [self._body_of(target) for target in self.targets]
        self.names = listed((getattr(target, "name", target) for target in self.targets), most=4)
        self.ys, self.xs = np.indices(self.scene.board.shape)
        floor = self.scene.board.floor(self.mover.size.width).astype(int)
        self.zs = floor + self.scene.height_of(self.mover)

    def _nearest_enemies(self) -> list[Creature]:
        enemies = [other for other in self.others if other.is_enemy(self.mover)]
        enemies.sort(key=lambda enemy: self.scene.range_between(self.mover, enemy))
        return enemies[:_MOST_ENEMIES]

    def _body_of(self, target: Creature | Square) -> Body:
        if isinstance(target, Square):
            return Body(*target, int(self.scene.board.heights[target.y, target.x]))
        return self.scene.body(target)

    def _position(self, square: Square) -> Position:
        return Position(*square, int(self.zs[square.y, square.x]))

    def _body_at(self, square: Square) -> Body:
        return self.scene.body(self.mover, self._position(square))

    def range_from(self, body: Body, square: Square) -> float:
        return round(range_between(self._body_at(square), body, self.scene.options.diagonals), 2)

    def _ranges(self, body: Body) -> Cells:
        """Returns the range to a body from every square of the map."""
        own, diagonals = self.scene.body(self.mover), self.scene.options.diagonals
        return np.asarray(ranges_from(body, self.xs, self.ys, self.zs, own, diagonals))

    def _best_first(self, wanted: Mask, *ranks: Cells, this_turn: bool = False) -> list[Square]:
        """Returns the wanted squares that have room, in order of preference.

        Those within this turn's movement come first, then those that provoke no attack. After
        that come the lowest `ranks`, and then the cheapest to reach.
        """
        movement = self.movement
        if movement.allowance == np.inf:  # while exploring, one turn's worth
            movement = Movement(self.scene, self.mover, provokes=movement.provokes)
        reach = range_of(movement, gait_off_the_ground(movement), self.budget, may_dash=True)
        assert reach.costs is not None
        wanted = wanted & (reach.now if this_turn else room_for(self.scene, self.mover, free=True))
        if self.view.explored is not None and not self.view.for_dm:
            wanted &= self.view.explored
        straight = (self.xs - self.mover.at.x) ** 2 + (self.ys - self.mover.at.y) ** 2
        keys = [~reach.now, ~(reach.now | reach.with_dash), reach.provokes, *ranks]
        order = np.lexsort([key[wanted] for key in (*keys, reach.costs, straight)][::-1])
        return list(map(Square, self.xs[wanted][order].tolist(), self.ys[wanted][order].tolist()))

    def away(self) -> Iterator[tuple[Square, str]]:
        ranges = np.min([self._ranges(body) for body in self.bodies], axis=0)
        wanted = ranges > ranges[self.mover.at.y, self.mover.at.x] + TOLERANCE
        if self.goal.feet:
            wanted &= self._steps_from_mover() * SQUARE_FEET <= self.goal.feet
        enemies = [self._ranges(self.scene.body(e)) <= SQUARE_FEET for e in self._nearest_enemies()]
        beside_an_enemy = np.any([np.zeros_like(wanted), *enemies], axis=0)
        squares = self._best_first(wanted, beside_an_enemy, -ranges, this_turn=True)
        if not squares:
            raise RefusedError(
                f"{self.mover.name} can get no further from {self.names} with that much "
                "movement. /range shows where it can go."
            )
        nearest = "the nearest of " * (len(self.targets) > 1)
        for square in squares:
            yield square, f"Ends {ranges[square.y, square.x]:.4g} ft from {nearest}{self.names}."

    def _steps_from_mover(self) -> Cells:
        at = self.mover.at
        return np.asarray(np.maximum(abs(self.xs - at.x), abs(self.ys - at.y)))

    def within(self) -> Iterator[tuple[Square, str]]:
        (target,), (body,), feet = self.targets, self.bodies, self.goal.feet or SQUARE_FEET
        creature = target if isinstance(target, Creature) else None
        ranges, here = self._ranges(body), self.mover.at
        wanted = (ranges > 0) & (ranges <= feet + TOLERANCE)

        def is_in_sight(square: Square) -> bool:
            viewer = replace(self.mover, at=square, elevation=self._position(square).z)
            return sees(self.scene, viewer, creature or body)

        if wanted[here.y, here.x] and is_in_sight(here):
            raise AlreadyThereError(
                f"{self.mover.name} is within {feet} ft of {self.names} and sees it already."
            )
        squares = filter(is_in_sight, self._best_first(wanted)[:_MOST_SIGHT_CHECKS])
        for square in _or_refuse(squares, f"within {feet} ft of {self.names} and in sight of it"):
            yield square, f"Ends {ranges[square.y, square.x]:.4g} ft from {self.names}, in sight."

    def _beside_target(self, wanted: Mask, what: str, *ranks: Cells) -> Iterator[Square]:
        """Yields the wanted squares that touch the target, with no wall between."""
        body, here = self.bodies[0], self.mover.at
        wanted = wanted & (self._ranges(body) == SQUARE_FEET)

        def is_open(square: Square) -> bool:
            viewer = replace(self.mover, at=square, elevation=self._position(square).z)
            return cover(self.scene, viewer, body) is not Cover.TOTAL

        if wanted[here.y, here.x] and is_open(here):
            raise AlreadyThereError(f"{self.mover.name} is {what} already.")
        return _or_refuse(filter(is_open, self._best_first(wanted, *ranks)), what)

    def behind(self) -> Iterator[tuple[Square, str]]:
        """Behind a friend is the side away from the nearest enemy; otherwise, from the mover."""
        target, body, front = self.targets[0], self.bodies[0], self.mover
        if isinstance(target, Creature) and target.is_ally(self.mover):
            enemies = self._nearest_enemies()
            front = min(enemies, key=lambda e: self.scene.range_between(target, e), default=front)
        (x, y), (front_x, front_y) = _centre(body), _centre(self.scene.body(front))
        half = self.mover.size.width / 2
        across, down = self.xs + half - x, self.ys + half - y
        lengths = np.hypot(across, down) * np.hypot(x - front_x, y - front_y) + TOLERANCE
        cosine = np.round((across * (x - front_x) + down * (y - front_y)) / lengths, 3)
        for square in self._beside_target(cosine > 0.7, f"behind {self.names}", -cosine):
            yield square, f"Ends on the far side of {self.names} from {front.name}."

    def flank(self) -> Iterator[tuple[Square, str]]:
        """Flanking is standing on the side or corner of the target that is opposite an ally."""
        body, width = self.bodies[0], self.mover.size.width
        across, down = (
            _side(self.xs, width, body.x, body.width),
            _side(self.ys, width, body.y, body.width),
        )
        opposite: dict[str, Mask] = {}
        for ally in self.others:
            own = self.scene.body(ally)
            is_beside = range_between(own, body, self.scene.options.diagonals) == SQUARE_FEET
            if is_beside and ally.is_ally(self.mover) and not self.scene.effect(ally).incapacitated:
                opposite[ally.name] = (across == -_side(own.x, own.width, body.x, body.width)) & (
                    down == -_side(own.y, own.width, body.y, body.width)
                )
        if not opposite:
            raise RefusedError(
                f"Flanking takes an ally on the other side, and none is next to {self.names}. "
                f"Try next to {self.names}, or behind {self.names}."
            )
        wanted = np.any(list(opposite.values()), axis=0)
        for square in self._beside_target(np.asarray(wanted), f"flanking {self.names}"):
            ally_name = next(name for name, mask in opposite.items() if mask[square.y, square.x])
            yield square, f"Ends flanking {self.names}, opposite {ally_name}."

    def cover(self) -> Iterator[tuple[Square, str]]:
        """The best cover that this turn's movement reaches, from all the targets at once."""
        scene = self.scene
        leaving = scene.moves_with(self.mover)
        staying = {key: c for key, c in scene.creatures.items() if key not in leaving}
        without_mover = Scene(scene.board, scene.options, staying, scene.zones)
        viewers = [
            Creature(id=-1, name="", at=target, elevation=body.z)
            if isinstance(target, Square)
            else target
            for target, body in zip(self.targets, self.bodies, strict=True)
        ]

        def cover_at(square: Square) -> Cover:
            covers = (cover(without_mover, viewer, self._body_at(square)) for viewer in viewers)
            return min(covers)

        now, best = cover_at(self.mover.at), list[tuple[Cover, Square]]()
        reachable = self._best_first(np.ones(scene.board.shape, bool), this_turn=True)
        for square in reachable[: _MOST_SIGHT_CHECKS // len(viewers)] if now < Cover.TOTAL else ():
            if (found := cover_at(square)) > now:
                best.append((found, square))
            if found is Cover.TOTAL:
                break
        if not best and now:
            raise AlreadyThereError(
                f"{self.mover.name} has {_COVER_NAMES[now]} from {self.names} already, and can "
                "reach no better."
            )
        if not best:
            raise RefusedError(
                f"{self.mover.name} can reach no cover from {self.names} with the movement that is "
                f"left. Try dash:true, or away from {self.names}."
            )
        for found, square in sorted(best, key=lambda each: -each[0]):
            yield square, f"Ends with {_COVER_NAMES[found]} from {self.names}."


def _or_refuse(squares: Iterable[Square], what: str) -> Iterator[Square]:
    """Yields the squares, or refuses if there are none."""
    remaining = iter(squares)
    first = next(remaining, None)
    if first is None:
        raise RefusedError(f"I find no free square {what}. Give a square, or see /range.")
    yield first
    yield from remaining


def _centre(body: Body) -> tuple[float, float]:
    return body.x + body.width / 2, body.y + body.width / 2


def _side(start: Cells | int, width: int, other_start: int, other_width: int) -> Cells:
    """Returns -1 for a span wholly before the other, 1 for one wholly after it, and otherwise 0."""
    after, before = start >= other_start + other_width, start + width <= other_start
    return np.where(after, 1, np.where(before, -1, 0))
