"""/move and /moves, with the questions and buttons that they lead to."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.dispatch import run as run_command
from bot.commands.core.registry import command, press
from bot.commands.core.report import in_rows, messages, private
from bot.game import limits
from bot.game.dm.corrections import force_move
from bot.game.errors import RefusedError
from bot.game.move import single
from bot.game.move.alternatives import Alternative
from bot.game.move.group import lead, march, march_on, move_several
from bot.game.move.plan import Plan, Quote
from bot.game.move.single import MoveRefusedError, PressedButton, RouteQuestionError
from bot.game.parsing.default_token import own_token
from bot.game.parsing.names import check_text
from bot.game.parsing.routes import Unit, UnitUnknownError
from bot.game.parsing.tokens import exactly, still_there
from bot.game.permissions.tokens import check_runs
from bot.game.phrases import with_verb
from bot.game.play import Play
from bot.game.state.encounter import MoveMode, Order, Token
from bot.game.state.offer import Offer
from bot.rules.model.creature import PARTY
from bot.views.markdown import escape
from bot.views.plans import headline, plan_lines, plan_map, risk_line
from bot.views.reply import Button, Reply


@command("move", complete={"token": completion.own_tokens})
async def move(
    ctx: Context,
    to: str,
    token: str | None = None,
    dash: bool = False,
    disengage: bool = False,
    preview: bool = False,
    say: str | None = None,
    mode: MoveMode | None = None,
    height: int | None = None,
    route: Literal["cheapest", "safest"] | None = None,
    allowance: int | None = None,
    force: bool = False,
) -> Reply:
    """Move a token: checked, charged, explained and drawn.

    Args:
        to: A square (G7), waypoints (C3 G7), directions (3e 2ne, 15ft n, 2up) or a token to reach
        token: Who moves, if not your only token. While exploring, party moves the whole group
        dash: Take the Dash, if none was taken this turn
        disengage: Disengage first, and provoke no opportunity attacks
        preview: Show the price in private, and move only on Confirm
        say: Narration to post with the move
        mode: How to go. Left out, each step takes the cheapest way that the ground allows
        height: Feet above the ground to end at
        route: Which to take when the cheapest way has a risk that another avoids
        allowance: Feet of a readied or granted move. Out of turn it spends the reaction
        force: DM: skip the checks. Costs nothing and provokes nothing
    """
    given = {
        "to": to,
        "dash": dash,
        "disengage": disengage,
        "say": check_text(say or "", "narration", limits.NARRATION),
        "mode": mode,
        "height": height,
        "route": route,
        "allowance": allowance,
    }
    if preview and force:
        raise RefusedError("A forced move has no price to preview. Leave one of them out.")
    request = _Request(token, msgspec.convert(given, Order), preview, force)
    arguments = given | {"token": token, "preview": preview, "force": force}
    return await _with_unit(ctx, "move", arguments, partial(_answer_move, ctx, request))


@dataclass(frozen=True)
class _Request:
    """The options of one /move."""

    token: str | None
    order: Order
    preview: bool
    force: bool


async def _answer_move(ctx: Context, request: _Request, unit: Unit | None) -> Reply:
    order = replace(request.order, unit=unit)
    if request.preview:
        return await answered(ctx.read(partial(_preview, token=request.token, order=order)))
    action = _force_move if request.force else _make_move
    return await answered(ctx.act(partial(action, token=request.token, order=order)))


def _make_move(play: Play, token: str | None, order: Order) -> None:
    if _means_the_party(play, token):
        march(play, order)
    else:
        single.move(play, own_token(play, token), order)


def _force_move(play: Play, token: str | None, order: Order) -> None:
    if _means_the_party(play, token):
        raise RefusedError("force moves one token at a time. Name it in token.")
    force_move(play, own_token(play, token), order)


def _means_the_party(play: Play, token: str | None) -> bool:
    named = token is not None and token.strip().casefold() == PARTY
    return named and not exactly(play.view.tokens.values(), PARTY)


@command("moves")
async def moves(ctx: Context, orders: str, end: bool = False) -> Reply:
    """Move several tokens in order, all or none, with one map and one undo.

    Args:
        orders: A token and its route, and so on: GO1 D4; GO2 Aria
        end: End their turns too
    """
    answer = partial(_answer_moves, ctx, orders, end)
    return await _with_unit(ctx, "moves", {"orders": orders, "end": end}, answer)


async def _answer_moves(ctx: Context, orders: str, end: bool, unit: Unit | None) -> Reply:
    return await ctx.act(partial(move_several, text=orders, unit=unit, end=end))


async def _with_unit(
    ctx: Context,
    name: str,
    arguments: dict[str, Any],
    run: Callable[[Unit | None], Awaitable[Reply]],
) -> Reply:
    """What the user means by a bare `5n` is looked up, or asked, only when a route has one."""
    try:
        return await run(None)
    except UnitUnknownError as question:
        if unit := await ctx.service.unit(ctx.user):
            return await run(unit)
        then = {"name": name, "arguments": arguments}
        buttons = [
            Button(unit.title(), Offer("choose-unit", then | {"unit": unit}, ctx.user, True))
            for unit in ("feet", "squares")
        ]
        return private(str(question), [buttons])


@press("choose-unit")
async def choose_unit(ctx: Context, unit: Unit, name: str, arguments: dict[str, Any]) -> Reply:
    await ctx.service.set_unit(ctx.user, unit)
    return await run_command(ctx, name, arguments)


@press("take-route")
async def take_route(
    ctx: Context, token: int, order: object, terms: object, overrules: bool = False
) -> Reply:
    pressed = PressedButton(msgspec.convert(terms, Quote), overrules)
    action = partial(_take_route, token=token, order=msgspec.convert(order, Order), pressed=pressed)
    return await answered(ctx.act(action))


def _take_route(play: Play, token: int, order: Order, pressed: PressedButton) -> None:
    if order.with_party:
        march_on(play, still_there(play.view, token), order, pressed)
    else:
        single.move(play, pressed_token(play, token), order, pressed)


def pressed_token(play: Play, key: int) -> Token:
    return check_runs(play, still_there(play.view, key))


def route_offer(plan: Plan, command: str = "take-route", **more: object) -> Offer:
    """Its terms keep it from being taken twice, so the rest of its message may stay open."""
    arguments = {"token": plan.token.id, "order": plan.order, "terms": plan.quote} | more
    return Offer(command, msgspec.to_builtins(arguments), plan.prepared.actor.id)


def _buttons(alternatives: list[Alternative]) -> list[Button]:
    return [
        Button(
            alternative.label, route_offer(alternative.plan), "secondary" if index else "primary"
        )
        for index, alternative in enumerate(alternatives)
    ]


async def answered(attempt: Awaitable[Reply]) -> Reply:
    """The reply to a move, or else its refusal or question, with the buttons that would work."""
    try:
        return await attempt
    except MoveRefusedError as refusal:
        return await asyncio.to_thread(_refusal, refusal)
    except RouteQuestionError as question:
        plans = [alternative.plan for alternative in question.alternatives[:2]]
        lines = [
            escape(str(question)),
            *(risk_line(r.label, r.plan) for r in question.alternatives),
        ]
        view = plan_map(question.plan.prepared.view, plans)
        return Reply(
            messages(lines, private=True, rows=[_buttons(question.alternatives)], view=view)
        )


def _refusal(refusal: MoveRefusedError) -> Reply:
    plan, rows = refusal.plan, in_rows(_buttons(refusal.alternatives))
    if plan is None:
        return private(str(refusal), rows)
    if plan.prepared.is_dm:
        rows.append([Button("Move anyway", route_offer(plan, overrules=True), "danger")])
    else:
        rows.append([Button("Ask the DM", route_offer(plan, "ask-the-dm"))])
    lines = [escape(str(refusal)), *plan_lines(plan)]
    return Reply(
        messages(lines, private=True, rows=rows, view=plan_map(plan.prepared.view, [plan]))
    )


def _preview(play: Play, token: str | None, order: Order) -> Reply:
    if _means_the_party(play, token):
        mover, order, followers = lead(play, order)
    else:
        mover, followers = own_token(play, token), []
    plan, choices = single.preview(play, mover, order)
    # Confirm takes the route that is shown, without asking again which route is wanted.
    confirmed = plan.ordered(replace(plan.order, route="cheapest")) if choices else plan
    others = [choice for choice in choices if choice.plan.order != confirmed.order]
    lines = [headline(plan), *plan_lines(plan), *(risk_line(r.label, r.plan) for r in others)]
    if followers:
        behind = with_verb((each.name for each in followers), "follows", "follow")
        lines.append(escape(f"{behind}, in marching order."))
    rows = [_buttons([Alternative("Confirm", confirmed), *others])]
    return Reply(messages(lines, private=True, rows=rows, view=plan_map(play.view, [plan])))
