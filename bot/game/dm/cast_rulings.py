"""Refused casts that wait for a DM's ruling."""

from msgspec.structs import replace

from bot.game.casting.execute import make_cast
from bot.game.casting.plan import CastPlan, CastProblem, CastQuote
from bot.game.casting.planner import plan_cast
from bot.game.casting.single import check_still_holds
from bot.game.describe import users
from bot.game.dm.requests import NewObstacleError, submit
from bot.game.errors import RefusedError
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import CastOrder, Order, Ruling, Token

_ADVICE = "Deny it, or use /cast with force."


def ask_to_cast(
    play: Play, caster: Token, order: CastOrder, promised: CastQuote
) -> tuple[Ruling, CastPlan]:
    """Put a refused cast on the DM's waiting list."""
    check_still_holds(caster, promised)
    plan = plan_cast(play, caster, order)
    if not plan.problems:
        raise RefusedError("That cast is legal now, so the DM need not allow it. Use /cast again.")
    if any(r.token == caster.id and r.cast == plan.order for r in play.encounter.rulings.values()):
        raise RefusedError("The DM has been asked about that cast already, and has yet to answer.")
    place = f" at {plan.order.at}" if plan.order.at else ""
    ruling = Ruling(
        id=play.new_id(),
        token=caster.id,
        asker=play.actor.id,
        order=Order(to=""),
        path=(caster.position,),
        summary=f"{caster.name}, {plan.spell.name}{place}. {_concerns(plan)}",
        obstacles=_obstacles(plan),
        turn=caster.turn_number,
        cast=plan.order,
    )
    submit(play, ruling, "a cast")
    return ruling, plan


def allow_cast(play: Play, ruling: Ruling, order: CastOrder, *, anyway: bool) -> None:
    """Make a requested cast on the map as it is now, even if its turn has passed."""
    caster = play.token(ruling.token)
    if caster.position != ruling.path[0]:
        raise RefusedError(
            f"That can no longer be allowed: {caster.name} has moved to {caster.at}. {_ADVICE}"
        )
    if ruling.turn != caster.turn_number:
        order = replace(order, end=False)
    try:
        plan = plan_cast(play, caster, order)
    except RefusedError as error:
        raise RefusedError(f"That can no longer be allowed. {error} {_ADVICE}") from None
    if not (anyway or set(_obstacles(plan)) <= {*ruling.obstacles, CastProblem.OUT_OF_TURN}):
        text = f"Something has changed since the request. {_concerns(plan)}"
        raise NewObstacleError(text, is_cast=True)
    allowed = f"Ruling by {users([play.actor.id])}: {users([ruling.asker])}, your cast is allowed."
    play.tell(allowed, caster, pings=[ruling.asker])
    make_cast(play, plan)


def _obstacles(plan: CastPlan) -> tuple[str, ...]:
    """Return what a DM would be overruling: each problem, and each ally caught."""
    allies = (f"ally {token.id}" for token in plan.allies_at_risk)
    return (*(problem.value for problem in plan.problems), *allies)


def _concerns(plan: CastPlan) -> str:
    allies = listed(token.name for token in plan.allies_at_risk)
    return f"{plan.objection} It would catch {allies} too.".strip() if allies else plan.objection
