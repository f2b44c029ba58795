"""What is wrong with a plan, and the rule that says so."""

from bot.game.describe import slowed_by, speed_now
from bot.game.doors import door_name
from bot.game.plan import Plan, Problem
from bot.game.refusal import listed
from bot.rules.creature import Creature, Mode
from bot.rules.price import Footing
from bot.rules.size import Size
from bot.rules.speed import speeds_here
from bot.rules.square import format_feet


def objection(plan: Plan | None, through_doors: Plan | None = None) -> str:
    parts = []
    if plan and not any(speeds_here(plan.course.scene, plan.mover).values()):
        return f"{plan.mover.name} has {speed_now(plan.course.scene, plan.mover)}, and cannot move."
    if plan and plan.problem is Problem.BLOCKED:
        parts.append(_blocked(plan))
    elif plan and plan.problem is Problem.FEAR:
        parts.append(_frightened(plan))
    elif plan and plan.problem is Problem.OCCUPIED:
        parts.append(_occupied(plan))
    if plan and plan.too_far:
        parts.append(_too_far(plan))
    if through_doors and (plan is None or not through_doors.problem):
        doors = [door for each in through_doors.openings.values() for door in each]
        names = list(dict.fromkeys(map(door_name, doors)))
        closed = f"{listed(names, most=4)} {'is' if len(names) == 1 else 'are'} closed"
        price = format_feet(through_doors.feet)
        parts.append(
            f"A shorter way costs {price}, but {closed}." if plan else f"No way through: {closed}."
        )
    return " ".join(parts)


def _blocked(plan: Plan) -> str:
    assert plan.bad_step
    mover, other = plan.mover, plan.blockers(plan.bad_step)[0]
    book, gap = plan.course.scene.options.rules, abs(mover.size.rank - other.size.rank)
    side = "an enemy" if mover.is_enemy(other) else "not an ally"
    size = f"one size from {mover.size.title()}" if gap else f"the same size as {mover.name}"
    allowed = {
        "2024": "an ally, a Tiny or Incapacitated creature, or one two sizes apart",
        "2014": "a creature that is not hostile, or one two sizes apart",
    }
    return (
        f"{other.name} blocks the way at {plan.bad_step.end.square}: {other.name} is "
        f"{other.size.title()}, {size}, and {side}. One may pass only through {allowed[book]}."
    )


def _frightened(plan: Plan) -> str:
    step = plan.bad_step
    assert step
    sources, riders = (
        plan.course.nears(step.start, step.end),
        plan.course.scene.riders_of(plan.mover),
    )
    afraid = next(c for c in (plan.mover, *riders) if sources[0].id in c.sources_of("frightened"))
    return (
        f"{afraid.name} is Frightened of {listed(source.name for source in sources)}, and cannot "
        f"willingly move closer, as the step to {step.end.square} would."
    )


def _occupied(plan: Plan) -> str:
    def is_tiny(creature: Creature) -> bool:
        return creature.size is Size.TINY

    rule = "Nobody may willingly end a move in another creature's space."
    if is_tiny(plan.mover) and all(map(is_tiny, plan.crowd)) and len(plan.crowd) > 1:
        rule = "Four Tiny creatures fill a square."
    names = listed(other.name for other in plan.crowd)
    return f"{plan.path[-1].square} is taken by {names}. {rule}"


def _too_far(plan: Plan) -> str:
    course, mover, cost = plan.course, plan.mover, format_feet(plan.feet)
    usual, slowed = course.limits(mover.turn.dashes)
    if plan.order.allowance is not None:
        return f"That costs {cost}, and the allowance is {format_feet(plan.order.allowance)}."
    index, step = next((i, step) for i, step in enumerate(plan.steps) if not step.affordable)
    mode, spent = step.price.mode, mover.turn.spent - plan.running[0]
    in_a_zone = bool(course.footing(step.start, step.gait) & Footing.SLOWING)
    most = (slowed if in_a_zone else usual)[mode]
    causes = slowed_by(course.scene, mover)
    if in_a_zone and index:
        return (
            f"Too far: that costs {cost}. At {step.start.square} a zone halves the Speed of "
            f"{mover.name}, to {format_feet(most)} for the whole turn, with "
            f"{format_feet(plan.steps[index - 1].spent)} spent by then."
        )
    how = "" if mode is Mode.WALK else f" to {mode.value}"
    notes = [f"{format_feet(spent)} of {format_feet(most)} spent"] if spent else []
    notes += ["with the Dash"] if mover.turn.dashes else []
    detail = f" ({'; '.join([*notes, *causes])})" if notes or causes else ""
    left = format_feet(max(0, most - spent))
    return f"Too far: that costs {cost}, and {mover.name} has {left} left{how}{detail}."
