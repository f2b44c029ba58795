"""Refused moves that wait for a DM's ruling."""

from msgspec.structs import replace

from bot.game.describe import users
from bot.game.dm.cast_rulings import allow_cast
from bot.game.dm.requests import NewObstacleError, submit
from bot.game.errors import RefusedError
from bot.game.move.group import follow
from bot.game.move.plan import Plan, Quote
from bot.game.move.planner import Planner, new_budget
from bot.game.move.single import carry_out, fresh_plan
from bot.game.move.spending import carrier, is_exploring
from bot.game.move.why_illegal import objection
from bot.game.play import Play
from bot.game.state.encounter import Order, Ruling, Token
from bot.game.turns.order import is_its_turn
from bot.rules.grid.square import format_feet


def ask(play: Play, token: Token, order: Order, quote: Quote) -> tuple[Ruling, Plan]:
    encounter = play.encounter
    planner = Planner(play.fork(), token, new_budget(play), for_a_player=True)
    plan = fresh_plan(planner, order, quote)
    if plan.problem is None:
        raise RefusedError("That move is legal now, so the DM need not allow it. Use /move again.")
    if any(r.token == token.id and r.path == plan.path for r in encounter.rulings.values()):
        raise RefusedError("The DM has been asked about that move already, and has yet to answer.")
    way = f"{plan.path[0].square} → {plan.path[-1].square}"
    price = "" if plan.too_far and plan.steps[0].affordable else f" for {format_feet(plan.feet)}"
    summary = f"{token.name}, {way}{price}. {objection(plan)}"
    if order.end and not order.with_party:
        summary += " If it is allowed, the turn ends too."
    ruling = Ruling(
        id=play.new_id(),
        token=token.id,
        asker=play.actor.id,
        order=order,
        path=plan.path,
        summary=summary,
        obstacles=plan.obstacles,
        turn=token.turn_number,
    )
    submit(play, ruling, "a move")
    return ruling, plan


def _take_up(play: Play, key: int) -> Ruling:
    """Remove a request from the waiting list, and return it."""
    ruling = play.encounter.rulings.get(key)
    if ruling is None:
        raise RefusedError(
            "That request was already answered or withdrawn. /rulings lists the open ones."
        )
    play.delete(ruling)
    return ruling


def allow(play: Play, key: int, *, anyway: bool = False) -> None:
    """Make a requested move at its full cost, on the map as it is now."""
    ruling = _take_up(play, key)
    if ruling.cast:
        allow_cast(play, ruling, ruling.cast, anyway=anyway)
        return
    token, advice = play.token(ruling.token), "Deny it, or use /fix."
    if carrier(play, token).position != ruling.path[0]:
        raise RefusedError(
            f"That can no longer be allowed: {token.name} has moved to {token.at}. {advice}"
        )
    asked = f"{users([ruling.asker])}, your move is allowed."
    play.tell(asked, token, pings=[ruling.asker])
    if ruling.order.allowance is not None and not is_its_turn(play, token):
        play.update_token(token, reactions_spent=max(1, token.reactions_spent))
    planner = Planner(play, token, new_budget(play), for_a_player=play.is_seen(token))
    # A late answer must not end a later turn than the one that the player meant.
    ends = ruling.order.end and ruling.turn == token.turn_number and is_its_turn(play, token)
    try:
        plan = planner.plan(planner.as_stored(ruling.order, ruling.path[-1]))
        plan = plan.ordered(replace(plan.order, end=ends))
    except RefusedError as error:
        raise RefusedError(f"That can no longer be allowed. {error} {advice}") from None
    if plan.path != ruling.path:
        raise RefusedError(
            f"That can no longer be allowed: the route is not the one asked for. {advice}"
        )
    if not (anyway or set(plan.obstacles) <= set(ruling.obstacles)):
        raise NewObstacleError(f"Something has changed since the request. {objection(plan)}")
    carry_out(play, plan, overruled=True)
    mover = carrier(play, token)
    if not is_its_turn(play, token) and mover.turn.spent:
        play.update_turn(mover, late=True)
    if ruling.order.with_party and is_exploring(play):
        follow(play, token, planner.budget, mode=plan.order.mode)


def deny(play: Play, key: int) -> None:
    ruling = _take_up(play, key)
    token = play.token(ruling.token)
    asker, goal = users([ruling.asker]), ruling.path[-1].square
    text = f"{asker}, the move of {token.name} to {goal} is denied."
    if ruling.cast:
        text = f"{asker}, {token.name}'s {ruling.cast.spell} is denied."
    play.tell(f"Ruling by {users([play.actor.id])}: {text}", token, pings=[ruling.asker])
