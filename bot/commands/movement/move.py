"""/move and /moves, and the buttons that make a planned move."""

import dataclasses
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.dispatch import run as run_command
from bot.commands.core.layout import private
from bot.commands.core.questions import ask
from bot.commands.core.registry import command, press
from bot.commands.movement.ahead import answer_ready
from bot.commands.movement.destinations import suggest_routes, without_price
from bot.commands.movement.pad import new_pad
from bot.commands.movement.replies import answered, pressed_token, preview_reply
from bot.commands.movement.several import move_all_button
from bot.game import limits
from bot.game.dm.corrections import force_move
from bot.game.errors import RefusedError, UnclearError
from bot.game.move import single
from bot.game.move.group import lead, march, march_on, move_several
from bot.game.move.plan import Quote
from bot.game.move.single import PressedButton, PreviewFirstError
from bot.game.move.spending import is_exploring
from bot.game.parsing.default_token import own_token
from bot.game.parsing.names import check_text
from bot.game.parsing.sides import means_everyone, side_named
from bot.game.parsing.strides import Unit, UnitUnknownError
from bot.game.parsing.tokens import exactly, still_there
from bot.game.play import Play
from bot.game.state.encounter import MoveMode, Order
from bot.game.state.offer import Offer
from bot.game.turns.order import NotYourTurnError
from bot.rules.model.creature import PARTY
from bot.views.reply import Button, Reply


@command("move", complete={"to": suggest_routes, "token": completion.own_tokens})
async def move(
    ctx: Context,
    to: str | None = None,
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
    end: bool = False,
    trigger: str | None = None,
) -> Reply:
    """Move a token. With no options, opens a pad of arrows to tap.

    Args:
        to: A square (G7), waypoints (C3 G7), directions (3e, 15ft n, 2up), a token, or away from X
        token: Who moves, if not your only token. While exploring, party moves the whole group
        dash: Take the Dash, if none was taken this turn
        disengage: Disengage first, and provoke no opportunity attacks
        preview: Show the price in private, and move only on Confirm
        say: Narration to post with the move
        mode: Walk, fly, climb and so on. Left out, each step uses whichever costs least
        height: Feet above the ground to end at
        route: Which to take when the cheapest way has a risk that another avoids
        allowance: Feet for a readied move, or one from a feature. Out of turn it uses the reaction
        force: DM: skip the checks. Costs nothing and provokes nothing
        end: End the turn after the move, in the same message
        trigger: Ready the move for when this happens. Only the DM sees it
    """
    given = {
        "to": without_price(to or ""),
        "dash": dash,
        "disengage": disengage,
        "say": check_text(say or "", "narration", limits.NARRATION),
        "mode": mode,
        "height": height,
        "route": route,
        "allowance": allowance,
        "end": end,
    }
    if preview and force:
        raise RefusedError("A forced move has no price to preview. Leave one of them out.")
    when = check_text(trigger or "", "trigger", limits.NOTE)
    if when and (preview or force):
        raise RefusedError("A readied move waits for its trigger. Leave out preview and force.")
    request = _Request(token, msgspec.convert(given, Order), preview, force, when)
    if not (request.order.to or when):
        if force:
            raise RefusedError("A forced move needs a square to go to, as in to:C3.")
        return await ctx.read(partial(_open_pad, token=token, order=request.order))
    arguments = given | {"token": token, "preview": preview, "force": force, "trigger": when}
    try:
        return await _with_unit(ctx, "move", arguments, partial(_answer_move, ctx, request))
    except UnclearError as question:
        if token is None or question.typed != token or preview or force or when:
            raise
        button = await ctx.read(partial(move_all_button, token=token, order=request.order))
        if button is None:
            raise
        (asked,) = ask(question, ctx.user, "move", arguments).messages
        return Reply([dataclasses.replace(asked, rows=[[button], *asked.rows])])


@dataclasses.dataclass(frozen=True)
class _Request:
    """The options of one /move."""

    token: str | None
    order: Order
    preview: bool
    force: bool
    trigger: str


async def _answer_move(ctx: Context, request: _Request, unit: Unit | None) -> Reply:
    order = replace(request.order, unit=unit)
    if request.trigger:
        if await ctx.read(partial(_means_the_party, token=request.token)):
            raise RefusedError("A move is readied for one token at a time. Name one with token:.")
        return await answer_ready(ctx, request.token, order, request.trigger)
    if request.force:
        return await ctx.act(partial(_force_move, token=request.token, order=order))
    if not request.preview:
        # A goal that the bot picks is previewed, and so is a move that can only be queued.
        with suppress(PreviewFirstError, NotYourTurnError):
            return await answered(ctx.act(partial(_make_move, token=request.token, order=order)))
    return await answered(ctx.read(partial(_preview, token=request.token, order=order)))


def _open_pad(play: Play, token: str | None, order: Order) -> Reply:
    if _means_the_party(play, token):
        raise RefusedError("The pad moves one token. For the party, give a square, as in to:C3.")
    return new_pad(play, own_token(play, token), order)


def _make_move(play: Play, token: str | None, order: Order) -> None:
    if _means_the_party(play, token):
        march(play, order)
    else:
        single.move(play, own_token(play, token), order)


def _force_move(play: Play, token: str | None, order: Order) -> None:
    if _means_the_party(play, token):
        raise RefusedError("force:true moves one token at a time. Name one with token:.")
    force_move(play, own_token(play, token), order)


def _means_the_party(play: Play, token: str | None) -> bool:
    is_everyone = token is not None and means_everyone(token) and is_exploring(play)
    named = is_everyone or (token is not None and side_named(token) == PARTY)
    return named and not exactly(play.view.tokens.values(), token or "")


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
    """Run a command, and if a bare `5n` could be feet or squares, look that up or ask."""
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
    """Make the move of a button. `terms` is its stored Quote."""
    pressed = PressedButton(msgspec.convert(terms, Quote), overrules)
    action = partial(_take_route, token=token, order=msgspec.convert(order, Order), pressed=pressed)
    return await answered(ctx.act(action))


def _take_route(play: Play, token: int, order: Order, pressed: PressedButton) -> None:
    if order.with_party:
        march_on(play, still_there(play.view, token), order, pressed)
    else:
        single.move(play, pressed_token(play, token), order, pressed)


def _preview(play: Play, token: str | None, order: Order) -> Reply:
    if _means_the_party(play, token):
        mover, order, followers = lead(play, order)
    else:
        mover, followers = own_token(play, token), []
    return preview_reply(play, mover, order, followers)
