"""Explains in words which rule a planned move breaks."""

from bot.game.battlemap.doors import door_name
from bot.game.describe import slowed_by, speed_now, taken_by
from bot.game.move.plan import Plan, Problem
from bot.game.phrases import listed, with_verb
from bot.rules.grid.square import format_feet
from bot.rules.model.creature import Creature, Mode
from bot.rules.model.size import Size
from bot.rules.movement.square_flags import SquareFlag

_PASSABLE = {
    "2024": "it is two sizes larger or smaller, Tiny, or Incapacitated",
    "2014": "it is two sizes larger or smaller",
}


def objection(plan: Plan) -> str:
    """Say why a plan is illegal, naming the square and the rule."""
    if not plan.has_speed:
        return (
            f"{plan.mover.name} has {speed_now(plan.movement.scene, plan.mover)}, and cannot move."
        )
    parts = []
    if plan.problem is Problem.NARROW:
        parts.append(_too_narrow(plan))
    elif plan.problem is Problem.BLOCKED:
        parts.append(_blocked(plan))
    elif plan.problem is Problem.FEAR:
        parts.append(_frightened(plan))
    elif plan.problem is Problem.OCCUPIED:
        parts.append(_occupied(plan))
    if plan.too_far:
        parts.append(_too_far(plan))
    return " ".join(parts)


def closed_doors(plan: Plan) -> str:
    """Name the doors that a plan would open, as in `the door at C3 is closed`."""
    names = dict.fromkeys(door_name(door) for doors in plan.openings.values() for door in doors)
    return f"{with_verb(names, most=4)} closed"


def _too_narrow(plan: Plan) -> str:
    assert plan.bad_step
    return (
        f"The opening at {plan.bad_step.end.square} is too narrow for {plan.mover.name}, who is "
        f"{plan.mover.size.title()} and can squeeze only through a gap made for one size smaller."
    )


def _blocked(plan: Plan) -> str:
    assert plan.bad_step
    mover, other = plan.mover, plan.objectors[0]
    edition = plan.movement.scene.options.rules
    whom = "an enemy" if mover.is_enemy(other) else "a creature that is not your ally"
    return (
        f"{other.name} blocks the way at {plan.bad_step.end.square}, and is {other.size.title()}. "
        f"You can pass {whom} only if {_PASSABLE[edition]}."
    )


def _frightened(plan: Plan) -> str:
    step = plan.bad_step
    assert step
    sources, riders = plan.objectors, plan.movement.scene.riders_of(plan.mover)
    afraid = next(c for c in (plan.mover, *riders) if sources[0].id in c.sources_of("frightened"))
    return (
        f"{afraid.name} is Frightened of {listed(source.name for source in sources)}, and cannot "
        f"willingly move closer. The step to {step.end.square} is closer."
    )


def _occupied(plan: Plan) -> str:
    def is_tiny(creature: Creature) -> bool:
        return creature.size is Size.TINY

    rule = "Nobody may willingly end a move in another creature's space."
    if is_tiny(plan.mover) and all(map(is_tiny, plan.crowd)) and len(plan.crowd) > 1:
        rule = "Four Tiny creatures fill a square."
    return f"{taken_by(plan.path[-1].square, plan.mover.size.width, plan.crowd)} {rule}"


def _too_far(plan: Plan) -> str:
    movement, mover, cost = plan.movement, plan.mover, format_feet(plan.feet)
    usual, slowed = movement.limits(mover.turn.dashes)
    if plan.order.allowance is not None:
        return f"That costs {cost}, but this move allows {format_feet(plan.order.allowance)}."
    index, step = next((i, step) for i, step in enumerate(plan.steps) if not step.affordable)
    mode, spent = step.price.mode, mover.turn.spent - plan.running[0]
    in_a_zone = bool(movement.flags(step.start, step.gait) & SquareFlag.SLOWING)
    most = (slowed if in_a_zone else usual)[mode]
    if in_a_zone and index:
        return (
            f"Too far: that costs {cost}. At {step.start.square} a zone halves the Speed of "
            f"{mover.name}, to {format_feet(most)} for the whole turn, with "
            f"{format_feet(plan.steps[index - 1].spent)} spent by then."
        )
    on_foot = all(each.price.mode is Mode.WALK for each in plan.steps)
    how = "" if on_foot else f" to {mode.value}"
    notes = [f"{format_feet(spent)} of {format_feet(most)} spent"] if spent else []
    if mover.turn.dashes:
        notes.append("with the Dash")
    notes += slowed_by(movement.scene, mover)
    detail = f" ({'; '.join(notes)})" if notes else ""
    left = format_feet(max(0, most - spent))
    return f"Too far: that costs {cost}, and {mover.name} has {left} left{how}{detail}."
