"""The replies to a move that is not made yet: its preview, its refusal, or a choice of routes."""

import asyncio
from collections.abc import Awaitable, Sequence

import msgspec
from msgspec.structs import replace

from bot.commands.core.layout import in_rows, messages
from bot.game.ahead.queue import is_early, looking_ahead
from bot.game.errors import RefusedError
from bot.game.move import single
from bot.game.move.alternatives import Alternative
from bot.game.move.plan import AlreadyThereError, Plan
from bot.game.move.single import MoveRefusedError, RouteQuestionError
from bot.game.parsing.tokens import still_there
from bot.game.permissions.tokens import check_runs
from bot.game.phrases import with_verb
from bot.game.play import Play
from bot.game.state.encounter import Order, QueuedMove, Token
from bot.game.state.offer import Offer
from bot.game.turns.ending import can_end_turn
from bot.game.turns.kept_by_avrae import avrae_keeps_turns
from bot.game.turns.order import not_its_turn
from bot.views.markdown import escape
from bot.views.plans import headline, plan_lines, plan_map, risk_line
from bot.views.reply import Button, Reply

_REACTION_HINT = "-# To move now as a reaction, add allowance: with the feet."


def pressed_token(play: Play, key: int) -> Token:
    """Find the token that a button was made for, and check that the presser may run it."""
    return check_runs(play, still_there(play.view, key))


def route_offer(plan: Plan, command: str = "take-route", **more: object) -> Offer:
    """Store a plan for a button. Its quote stops a second press, so it is not single-use."""
    arguments = {"token": plan.token.id, "order": plan.order, "terms": plan.quote} | more
    return Offer(command, msgspec.to_builtins(arguments), plan.prepared.actor.id)


def _is_early(plan: Plan) -> bool:
    return is_early(plan.prepared, plan.token, plan.order)


def _make_or_queue(plan: Plan) -> Offer:
    return route_offer(plan, "queue-move" if _is_early(plan) else "take-route")


def _buttons(alternatives: list[Alternative]) -> list[Button]:
    return [
        Button(
            alternative.label, _make_or_queue(alternative.plan), "secondary" if index else "primary"
        )
        for index, alternative in enumerate(alternatives)
    ]


async def answered(attempt: Awaitable[Reply]) -> Reply:
    """Await the reply to a move, or turn its refusal or question into one with buttons."""
    try:
        return await attempt
    except MoveRefusedError as refusal:
        return await asyncio.to_thread(_refusal, refusal)
    except RouteQuestionError as question:
        plans = [alternative.plan for alternative in question.alternatives[:2]]
        lines = [
            escape(str(question)),
            *(risk_line(r.label, r.plan) for r in question.alternatives),
            *end_notice(plans),
        ]
        view = plan_map(question.plan.prepared.view, plans)
        return Reply(
            messages(lines, private=True, rows=[_buttons(question.alternatives)], view=view)
        )


def _refusal(refusal: MoveRefusedError) -> Reply:
    plan, rows = refusal.plan, in_rows(_buttons(refusal.alternatives))
    notice = end_notice([plan, *(each.plan for each in refusal.alternatives)])
    if plan is None:
        return Reply(messages([escape(str(refusal)), *notice], private=True, rows=rows))
    if plan.prepared.is_dm:
        rows.append([Button("Move anyway", route_offer(plan, overrules=True), "danger")])
    else:
        rows.append([Button("Ask the DM", route_offer(plan, "ask-the-dm"))])
    lines = [escape(str(refusal)), *plan_lines(plan), *notice]
    return Reply(
        messages(lines, private=True, rows=rows, view=plan_map(plan.prepared.view, [plan]))
    )


def confirm_buttons(plan: Plan) -> list[Button]:
    """Make the buttons that carry a plan out: one keeps the turn going, and one ends it."""
    keeping, ending = (plan.ordered(replace(plan.order, end=end)) for end in (False, True))
    if plan.order.end:
        keeping = ending  # the turn's end was asked for already
    if _is_early(plan):
        buttons = [Button("Queue for my turn", _make_or_queue(keeping), "success")]
        also_end = Button("Queue and end turn", _make_or_queue(ending), "primary")
        offers_the_end = not (plan.order.end or avrae_keeps_turns(plan.prepared))
        return [*buttons, also_end] if offers_the_end else buttons
    buttons = [Button("Confirm", route_offer(keeping), "success")]
    if can_end_turn(plan.prepared, plan.token):
        buttons.append(Button("Confirm and end turn", route_offer(ending), "primary"))
    return buttons


def preview_reply(
    play: Play,
    mover: Token,
    order: Order,
    followers: Sequence[Token] = (),
    more: Sequence[Button] = (),
) -> Reply:
    """Show a move's route, price and risks in private, with the buttons that make it."""
    early = is_early(play, mover, order)
    plan, choices = (_preview_ahead if early else single.preview)(play, mover, order)
    # Confirm takes the route that is shown, without asking again which route is wanted.
    confirmed = plan.ordered(replace(plan.order, route="cheapest")) if choices else plan
    others = [choice for choice in choices if choice.plan.order != confirmed.order]
    lines = [headline(plan), *plan_lines(plan), *(risk_line(r.label, r.plan) for r in others)]
    if followers:
        behind = with_verb((each.name for each in followers), "follows", "follow")
        lines.append(escape(f"{behind}, in marching order."))
    if early:
        lines = [escape(not_its_turn(play, mover)), *lines, _REACTION_HINT]
    lines += end_notice([confirmed])
    shown = plan.prepared.view if early else play.view
    rows = in_rows(
        [
            *confirm_buttons(confirmed),
            *(Button(r.label, _make_or_queue(r.plan)) for r in others),
            *more,
        ]
    )
    return Reply(messages(lines, private=True, rows=rows, view=plan_map(shown, [plan])))


def _preview_ahead(play: Play, mover: Token, order: Order) -> tuple[Plan, list[Alternative]]:
    """Plan a move for the mover's next turn. A refusal offers to queue its alternatives."""
    ahead, waiting = looking_ahead(play, mover, QueuedMove), not_its_turn(play, mover)
    try:
        return single.preview(ahead, ahead.token(mover), order)
    except AlreadyThereError as refusal:
        raise RefusedError(f"{waiting} {refusal}") from None
    except MoveRefusedError as refusal:
        text = f"{waiting} That move could not be queued, either. {refusal}"
        if refusal.alternatives:
            text += " These buttons queue another for your turn."
        raise MoveRefusedError(text, None, refusal.alternatives) from None


def end_notice(plans: Sequence[Plan | None]) -> list[str]:
    """Warn that the buttons carry `end:true` over, since their labels do not say so."""
    ends = any(plan and plan.order.end and not plan.order.with_party for plan in plans)
    if ends and any(plan and avrae_keeps_turns(plan.prepared) for plan in plans):
        return ["-# Avrae keeps the turns in this fight, so end yours there."]
    return ["-# You asked to end the turn, so it ends after whichever move you choose."] * ends
