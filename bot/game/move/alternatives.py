"""Finds the moves to offer as buttons when the one that was asked for is refused."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from bot.game.describe import altitude
from bot.game.move.plan import Plan
from bot.game.move.planner import Planner
from bot.game.move.spending import carrier
from bot.game.parsing.routes import leg_text
from bot.game.state.encounter import Order
from bot.rules.grid.square import COMPASS, SQUARE_FEET, TOLERANCE
from bot.rules.model.creature import Mode
from bot.rules.movement.free_space import nearest_free
from bot.rules.movement.occupancy import in_the_way

_MOST_STOPS = 3


@dataclass(frozen=True)
class Alternative:
    """A legal move, with the label of the button that makes it."""

    label: str
    plan: Plan


def alternatives(planner: Planner, plan: Plan) -> list[Alternative]:
    """List the legal moves that come closest to a refused plan, the most useful first."""
    found: list[Alternative] = []
    if plan.crowd and not plan.bad_step:
        found += islice(_stops(planner, plan), _MOST_STOPS)
    elif not plan.bad_step:
        found += _other_ways(planner, plan)
    if not (plan.crowd and found) and (short := _as_far_as_it_can(plan)):
        # Second only to the best way of getting all the way there.
        found.insert(1, Alternative(f"Go as far as {_end_of(short)}", short))
    if not plan.bad_step:
        found += _part_of_a_climb(planner, plan)
    return found


def _end_of(plan: Plan) -> str:
    end = plan.path[-1]
    return f"{end.square}{altitude(end.z - plan.movement.floor(end))}"


def _part_of_a_climb(planner: Planner, plan: Plan) -> list[Alternative]:
    """Offer to climb part of a cliff that is too high for one turn.

    A whole climb is a single step of a route, so cutting the route short cannot do this.
    """
    step = next((step for step in plan.steps if not step.affordable), None)
    if step is None or step.price.climbed <= SQUARE_FEET:
        return []
    levels = step.price.climbed // SQUARE_FEET
    way = (step.end.x - step.start.x, step.end.y - step.start.y)
    parts = [] if step.start == plan.path[0] else [str(step.start.square)]
    if step.end.z > step.start.z:
        parts.append(f"{levels}sq up")
    else:
        parts += [f"1sq {name}" for name, each in COMPASS.items() if each == way]
        parts.append(f"{levels}sq down")
    whole = planner.attempt(replace(plan.order, to=" ".join(parts), mode="climb", height=None))
    part = whole and _as_far_as_it_can(whole)
    if not part or not (feet := abs(part.path[-1].z - step.start.z)):
        return []
    return [Alternative(f"Climb {feet} ft", part)]


def if_it_works(planner: Planner, label: str, order: Order) -> list[Alternative]:
    """Return the order as a list of one alternative, or of none if it is not legal."""
    plan = planner.attempt(order)
    return [Alternative(label, plan)] if plan and not plan.problem else []


def by_air(planner: Planner, order: Order) -> list[Alternative]:
    """Offer the same move flown, if the mover is on the ground and can fly."""
    mover, scene = carrier(planner.play, planner.token), planner.scene(planner.play)
    has_wings = mover.speeds.fly or scene.effect(mover).fly_speed
    if order.mode or scene.height_of(mover) > 0 or not has_wings:
        return []
    return if_it_works(planner, "Fly", replace(order, mode="fly"))


def _other_ways(planner: Planner, plan: Plan) -> Iterator[Alternative]:
    """Yield ways to get all the way there: crawling, a Dash, flying, or a new turn."""
    order, movement, mover = plan.order, plan.movement, plan.mover
    if plan.first and order.mode is None:
        yield from if_it_works(planner, "Crawl", replace(order, mode="crawl"))
    if order.allowance is not None:
        return

    def might_fit(spent: float, dashes: int) -> bool:
        return spent <= max(movement.limits(dashes)[0].values()) + TOLERANCE

    spent, dashes = plan.steps[-1].spent, mover.turn.dashes
    if not dashes and might_fit(spent, 1):
        yield from if_it_works(planner, "Dash and move", replace(order, dash=True))
    if Mode.FLY in movement.modes:
        yield from by_air(planner, order)
    has_moved = spent > plan.feet + TOLERANCE and not order.new_turn
    turns_are_free = planner.play.encounter.turns.mode == "free"
    if turns_are_free and has_moved and might_fit(plan.feet, 1 if order.dash else 0):
        yield from if_it_works(planner, "New turn and move", replace(order, new_turn=True))


def _as_far_as_it_can(plan: Plan) -> Plan | None:
    """Cut a plan back to the last free square that the mover can legally reach."""
    for count in range(min(plan.possible_steps, len(plan.steps) - 1), 0, -1):
        end = plan.steps[count - 1].end
        if not in_the_way(plan.movement.scene, plan.mover, end):
            order = replace(plan.order, stop_after=count)
            return plan.cut(count).ordered(order) if end != plan.path[0] else None
    return None


def _stops(planner: Planner, plan: Plan) -> Iterator[Alternative]:
    """Yield moves to free squares next to an occupied goal, starting with one on the route."""
    scene, end = plan.movement.scene, plan.path[-1]
    short = None if plan.too_far else _as_far_as_it_can(plan)
    if short:
        yield Alternative(f"Stop at {_end_of(short)}", short)
    z = None if end.z == plan.movement.floor(end) else end.z
    taken = (plan.mover.at, short and short.path[-1].square)
    earlier = [leg_text(part.leg, planner.view) for part in plan.parts[:-1]]
    for square in nearest_free(scene, plan.mover, end.square, plan.mover.at, z)[: _MOST_STOPS + 1]:
        if square not in taken:
            order = replace(plan.order, to=" ".join([*earlier, str(square)]))
            yield from if_it_works(planner, f"Stop at {square}", order)
