"""Shows a move that has not been made yet, in words and on the map."""

from collections.abc import Sequence

from bot.game.effects.hazards import hazard_line
from bot.game.move.plan import Plan, Problem
from bot.game.phrases import listed
from bot.game.visibility.known import Known
from bot.rules.grid.square import Square, format_feet
from bot.rules.model.creature import Creature
from bot.views.events import item_lines, priced
from bot.views.map_view import MapView, RouteMark
from bot.views.markdown import bold, escape

_PROBLEMS = {
    Problem.NARROW: "too narrow",
    Problem.BLOCKED: "blocked",
    Problem.FEAR: "too Frightened",
    Problem.OCCUPIED: "occupied",
    Problem.TOO_FAR: "too far",
}


def plan_lines(plan: Plan) -> list[str]:
    """Word a plan's cost breakdown, opportunity attacks and hazards."""
    name = plan.token.name
    attacks = [
        f"Would provoke an opportunity attack: {attacker.name}, as {name} "
        f"{_provoking_step(plan, step, attacker)}."
        for step, attacker in plan.attacks
    ]
    triggered_hazards = [hazard_line(triggered, name) for triggered in plan.triggered_hazards]
    return [
        *item_lines(plan.items),
        *map(escape, [*filter(None, [plan.goal]), *attacks, *triggered_hazards]),
    ]


def _provoking_step(plan: Plan, index: int, attacker: Creature) -> str:
    start, end = plan.path[index : index + 2]
    entering = plan.movement.threats.is_entering(attacker, start, end)
    return f"enters {end.square}" if entering else f"leaves {start.square}"


def headline(plan: Plan) -> str:
    start, end = plan.path[0], plan.path[-1]
    price = priced(end.z - plan.movement.floor(end), plan.feet)
    text = f"{bold(plan.token.name)} would move {start.square} → {end.square}{price}"
    taken = {"a Dash": plan.order.dash, "Disengage": plan.order.disengage}
    if extras := [name for name, is_taken in taken.items() if is_taken]:
        text += f", with {listed(extras)}"
    if plan.movement.allowance is None and plan.steps and not plan.too_far:
        last = plan.steps[-1]
        most = plan.movement.limits(plan.mover.turn.dashes)[0][last.price.mode]
        text += f", leaving {format_feet(max(0, most - last.spent))}"
    return f"{text}."


def risk_line(label: str, plan: Plan) -> str:
    """Sum up one of several routes, as in `Safest: 30 ft, no risk.`"""
    risks = [
        f"crosses {triggered.zone.name} ({triggered.text})" for triggered in plan.triggered_hazards
    ]
    if plan.attacks:
        risks.insert(0, f"provokes {listed(attacker.name for _, attacker in plan.attacks)}")
    return f"{bold(label)}: {format_feet(plan.feet)}, {escape(listed(risks) or 'no risk')}."


def price_tag(plan: Plan) -> list[str]:
    """Sum a plan up in a few plain words, as `25 ft` and `provokes Ogre`, for a suggestion."""
    tags = [format_feet(plan.feet)]
    if plan.goal or not isinstance(plan.parts[-1].leg, Square):
        tags.append(f"to {plan.path[-1].square}")
    if plan.problem:
        tags.append(_PROBLEMS[plan.problem])
    if plan.attacks:
        tags.append(f"provokes {listed((attacker.name for _, attacker in plan.attacks), most=3)}")
    if zones := dict.fromkeys(triggered.zone.name for triggered in plan.triggered_hazards):
        tags.append(f"crosses {listed(zones, most=3)}")
    if plan.safer:
        tags.append(f"safer way {format_feet(plan.safer.feet)}")
    return tags


def plan_map(known: Known, plans: Sequence[Plan]) -> MapView:
    marks = [
        RouteMark(
            path=plan.path,
            running=plan.running,
            width=plan.mover.size.width,
            planned=True,
            affordable=plan.possible_steps if plan.problem else None,
            attacks=[plan.steps[step].start for step, _ in plan.attacks],
        )
        for plan in plans
        if plan.steps
    ]
    return MapView(known, known.settings.style, [plans[0].mover.at], marks)
