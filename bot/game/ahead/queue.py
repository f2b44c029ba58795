"""Queuing a move or a cast for a token's next turn.

A queue is not part of the players' view, and its events are for DMs only. Each order is shown to
the user who gave it and to the DMs.
"""

from msgspec.structs import replace

from bot.game.casting.known_spells import find_spell
from bot.game.casting.plan import CastPlan, CastQuote
from bot.game.casting.single import CastChangedError, check_still_holds, preview_cast
from bot.game.describe import users
from bot.game.errors import RefusedError
from bot.game.move.plan import Plan, Quote
from bot.game.move.planner import Planner, new_budget
from bot.game.move.single import check_place_and_turn, check_quote, plan_or_refuse
from bot.game.move.why_illegal import objection
from bot.game.play import Play
from bot.game.state.encounter import (
    ORDERED,
    CastOrder,
    Order,
    Queue,
    QueuedCast,
    QueuedMove,
    QueuedOrder,
    Token,
)
from bot.game.turns.kept_by_avrae import avrae_keeps_turns
from bot.game.turns.order import is_its_turn
from bot.game.turns.start_and_end import clear_late_movement
from bot.rules.grid.square import Position, format_feet
from bot.rules.model.creature import Creature

Kind = type[QueuedMove] | type[QueuedCast]


def is_early(play: Play, token: Token, order: Order) -> bool:
    """Say whether a move has to wait for the token's turn. One with an allowance does not."""
    return order.allowance is None and not is_its_turn(play, token)


def is_early_cast(play: Play, caster: Token, order: CastOrder) -> bool:
    """Say whether a cast has to wait for the caster's turn. A reaction does not."""
    if is_its_turn(play, caster):
        return False
    return find_spell([caster], play.view.settings.rules, order.spell).timing == "own turn"


def orders_of(play: Play, token: Token) -> list[QueuedOrder]:
    """Return those of a token's queued orders that the actor may know of."""
    queue = play.encounter.queues.get(token.id)
    orders = queue.orders if queue else ()
    return [each for each in orders if play.is_dm or each.user == play.actor.id]


def looking_ahead(play: Play, token: Token, kind: Kind) -> Play:
    """Return a copy on which to plan an order of this kind for the token's next turn.

    In it the token has fresh movement, and stands where the order before this one would leave it.
    """
    trial, orders = play.fork(), orders_of(play, token)
    if orders and not isinstance(orders[0], kind) and orders[0].end != orders[0].start:
        trial = play.supposing(token, orders[0].end)
    for each in play.riding_party(token):
        clear_late_movement(trial, each)
    return trial


def queue_move(play: Play, token: Token, order: Order, promised: Quote) -> None:
    """Queue the move that a button showed, if it is still as it was shown."""
    trial = looking_ahead(play, token, QueuedMove)
    planner = Planner(trial, trial.token(token), new_budget(play))
    check_place_and_turn(planner.token, promised.at, promised.turn)
    plan = plan_or_refuse(planner, order)
    check_quote(plan, promised)
    if plan.problem:
        raise RefusedError(f"Only a legal move can be queued. {objection(plan)}")
    move = QueuedMove(
        user=play.actor.id,
        ends_turn=order.end and not avrae_keeps_turns(play),
        start=promised.at,
        end=promised.end,
        targets=targets_of_move(plan),
        order=replace(order, end=False),
        feet=promised.feet,
        attackers=promised.attackers,
        hazards=promised.hazards,
    )
    _store(play, token, move)


def queue_cast(play: Play, token: Token, order: CastOrder, promised: CastQuote, end: bool) -> None:
    """Queue the cast that a button showed, if it still catches those whom it showed."""
    trial = looking_ahead(play, token, QueuedCast)
    caster = trial.token(token)
    check_still_holds(caster, promised)
    plan = preview_cast(trial, caster, order)
    if plan.quote != promised:
        raise CastChangedError(plan)
    lands = caster.position
    if plan.spell.origin == "teleport" and (square := plan.aiming.square):
        lands = Position(*square, plan.view.scene.floor_under(caster, square))
    cast = QueuedCast(
        user=play.actor.id,
        ends_turn=(end or order.end) and not avrae_keeps_turns(play),
        start=caster.position,
        end=lands,
        targets=targets_of_cast(plan),
        order=replace(plan.order, end=False),
    )
    _store(play, token, cast)


def targets_of_move(plan: Plan) -> tuple[int, ...]:
    """Return the living tokens that a route names."""
    legs = (part.leg for part in plan.parts)
    return tuple(leg.id for leg in legs if isinstance(leg, Creature) and not leg.has("dead"))


def targets_of_cast(plan: CastPlan) -> tuple[int, ...]:
    """Return the living tokens that a cast names or catches."""
    tokens = filter(None, (plan.aiming.target, *plan.caught))
    return tuple(sorted({token.id for token in tokens if not token.has("dead")}))


def _store(play: Play, token: Token, new: QueuedOrder) -> None:
    """Add an order to the queue. It takes the place of an earlier one of its kind."""
    if play.encounter.turns.mode not in ORDERED:
        raise RefusedError("There is no turn order any more, so you need not wait. Just act.")
    queue = play.encounter.queues.get(token.id)
    earlier = queue.orders if queue and queue.turn == token.turn_number else ()
    by_kind = {type(each): each for each in (*earlier, new)}
    play.save(Queue(id=token.id, turn=token.turn_number, orders=tuple(by_kind.values())))
    play.tell_dm(f"{users([new.user])} queues for {token.name}: {order_text(new)}.", token)


def cancel_order(play: Play, token: Token, kind: Kind) -> QueuedOrder:
    """Drop the token's queued order of one kind, and return it."""
    found = next((each for each in orders_of(play, token) if isinstance(each, kind)), None)
    if found is None:
        raise RefusedError("That order is no longer queued: it has been run, or cancelled.")
    queue = play.encounter.queues[token.id]
    if rest := tuple(each for each in queue.orders if each is not found):
        play.save(replace(queue, orders=rest))
    else:
        play.delete(queue)
    play.tell_dm(f"{users([play.actor.id])} cancels for {token.name}: {order_text(found)}.", token)
    return found


def order_text(queued: QueuedOrder) -> str:
    """Describe a queued order, as in `move to E6 for 15 ft, and end the turn`."""
    if isinstance(queued, QueuedMove):
        text = f"move to {queued.end.square} for {format_feet(queued.feet)}"
    else:
        text = f"cast {queued.order.spell}" + (f" at {queued.order.at}" if queued.order.at else "")
    return text + ", and end the turn" * queued.ends_turn
