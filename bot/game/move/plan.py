"""A move that has been worked out and not yet made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from bot.game.errors import RefusedError
from bot.game.move.cost_breakdown import cost_breakdown
from bot.game.parsing.routes import RoutePart
from bot.game.play import Play
from bot.game.state.encounter import Order, Token
from bot.game.state.events import Item
from bot.rules.grid.doors import doors_crossed
from bot.rules.grid.ground import Door
from bot.rules.grid.square import Feet, Position
from bot.rules.model.creature import Creature
from bot.rules.movement.hazards import TriggeredHazard
from bot.rules.movement.occupancy import in_the_way
from bot.rules.movement.speed import speeds_here
from bot.rules.movement.steps import Movement, Obstacle, Step


class AlreadyThereError(RefusedError):
    """The token is at its goal already, so the route has no steps."""


class Problem(Enum):
    """A broken rule that a DM may overrule. A refusal names the first that applies."""

    NARROW = auto()
    BLOCKED = auto()
    FEAR = auto()
    OCCUPIED = auto()
    TOO_FAR = auto()


_PROBLEMS = {
    Obstacle.NARROW: Problem.NARROW,
    Obstacle.CREATURE: Problem.BLOCKED,
    Obstacle.FEAR: Problem.FEAR,
}


class Quote(Struct, frozen=True, array_like=True):
    """The price and risks that a button showed. It is refused if a fresh plan differs."""

    at: Position
    turn: int
    feet: Feet
    attackers: tuple[int, ...]
    hazards: tuple[int, ...]
    end: Position


@dataclass(frozen=True, eq=False)
class Plan:
    """The steps of a move, with its price, its risks and any rule that it breaks."""

    token: Token  # as it was named, and before anything was done
    order: Order
    parts: Sequence[RoutePart]
    prepared: Play  # with the Dash taken, the mover on its feet, and so on
    first: tuple[Item, ...]  # the cost of those preparations
    movement: Movement
    steps: Sequence[Step]
    shut_doors: Sequence[Door] = ()  # closed doors that the route may open
    safer: "Plan | None" = None
    goal: str = ""  # what it achieves, if the bot chose the place

    @property
    def mover(self) -> Creature:
        return self.movement.mover

    @property
    def path(self) -> tuple[Position, ...]:
        return (self.mover.position, *(step.end for step in self.steps))

    @property
    def running(self) -> tuple[Feet, ...]:
        """The cost so far at each place on the path."""
        before = sum(item.feet for item in self.first)
        return tuple(accumulate((step.price.feet for step in self.steps), initial=before))

    @property
    def feet(self) -> Feet:
        return self.running[-1]

    @cached_property
    def items(self) -> tuple[Item, ...]:
        return cost_breakdown(self.movement, self.steps, self.first)

    @cached_property
    def attacks(self) -> list[tuple[int, Creature]]:
        """The opportunity attacks: the index of the provoking step, and the attacker."""
        return self.movement.threats.along((s.start, s.end, s.flying) for s in self.steps)

    @cached_property
    def triggered_hazards(self) -> list[TriggeredHazard]:
        return self.movement.hazards.along((s.start, s.end, s.flying) for s in self.steps)

    @cached_property
    def openings(self) -> dict[int, list[Door]]:
        """The doors that must be opened, by the index of the step that passes them."""
        return doors_crossed(self.shut_doors, [self.movement.body(at) for at in self.path])

    @cached_property
    def crowd(self) -> list[Creature]:
        """The creatures in whose space the move would end."""
        return in_the_way(self.movement.scene, self.mover, self.path[-1])

    def blockers(self, step: Step) -> list[Creature]:
        """List the creatures that do not let the mover take this step."""
        body, flags = self.movement.body(step.end), self.movement.square_flags(step.gait)
        found = [other.creature for other in flags.occupants_in(body) if other.pass_reason is None]
        if found or step.obstacle is not Obstacle.CREATURE:
            return found
        # It would have to squeeze past them.
        around = body._replace(x=body.x - 1, y=body.y - 1, width=body.width + 2)
        return [other.creature for other in flags.occupants_in(around) if other.pass_reason is None]

    @cached_property
    def bad_step(self) -> Step | None:
        """The first step that breaks a rule, not counting an occupied last square."""
        ending_in = {creature.id for creature in self.crowd}
        for step in self.steps:
            if step.obstacle in (Obstacle.FEAR, Obstacle.NARROW):
                return step
            if step.obstacle and not {c.id for c in self.blockers(step)} <= ending_in:
                return step
        return None

    @property
    def too_far(self) -> bool:
        return not all(step.affordable for step in self.steps)

    @cached_property
    def problem(self) -> Problem | None:
        if self.bad_step and self.bad_step.obstacle:
            return _PROBLEMS[self.bad_step.obstacle]
        if self.crowd:
            return Problem.OCCUPIED
        return Problem.TOO_FAR if self.too_far else None

    @property
    def has_speed(self) -> bool:
        return any(speeds_here(self.movement.scene, self.mover).values())

    @property
    def objectors(self) -> list[Creature]:
        """The creatures that cause the problem: in the way, feared, or on the last square."""
        step = self.bad_step
        if step is None:
            return self.crowd
        if step.obstacle is Obstacle.FEAR:
            return self.movement.nears(step.start, step.end)
        return self.blockers(step)[:1]

    @property
    def obstacles(self) -> tuple[str, ...]:
        """Keys for every problem except the price, to compare with a later plan's."""
        blockers = (other for step in self.steps if step.obstacle for other in self.blockers(step))
        found = {f"passes {other.id}" for other in blockers}
        found |= {f"ends on {other.id}" for other in self.crowd}
        met = {step.obstacle for step in self.steps}
        found |= {each.name.lower() for each in (Obstacle.FEAR, Obstacle.NARROW) if each in met}
        if not self.has_speed:
            found.add("no speed")
        return tuple(sorted(found))

    @property
    def possible_steps(self) -> int:
        """The number of steps before the first one that is illegal or cannot be paid for."""
        bad = (i for i, step in enumerate(self.steps) if step.obstacle or not step.affordable)
        return next(bad, len(self.steps))

    @property
    def quote(self) -> Quote:
        return Quote(
            self.token.position,
            self.token.turn_number,
            round(self.feet, 4),
            tuple(sorted(attacker.id for _, attacker in self.attacks)),
            tuple(
                sorted(
                    triggered.zone.id
                    for triggered in self.triggered_hazards
                    for _ in triggered.places
                )
            ),
            self.path[-1],
        )

    def cut(self, count: int) -> "Plan":
        """Return this plan with only its first `count` steps."""
        return replace(self, steps=self.steps[:count], safer=None)

    def ordered(self, order: Order) -> "Plan":
        """Return this plan with the order that a button should store for it."""
        return replace(self, order=order)
