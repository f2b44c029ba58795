"""Moves that wait for a DM: Ask the DM, Allow, Deny and /rulings."""

import dataclasses
import math

import msgspec

from bot.commands.core.context import Context
from bot.commands.core.layout import private
from bot.commands.core.paging import one_page, page_buttons
from bot.commands.core.registry import command, press
from bot.commands.movement.replies import answered, pressed_token
from bot.commands.spells.replies import cast_map
from bot.game.casting.plan import CastPlan, CastQuote
from bot.game.describe import users
from bot.game.dm import cast_rulings, rulings
from bot.game.dm.requests import NewObstacleError
from bot.game.dm.rulings import ask
from bot.game.move.plan import Plan, Quote
from bot.game.play import Play
from bot.game.state.encounter import CastOrder, Order, Ruling, Token
from bot.game.state.offer import Offer
from bot.views.markdown import escape, pages
from bot.views.plans import plan_lines, plan_map
from bot.views.reply import Button, Reply

_ON_A_PAGE = 4
_SUMMARY = 380  # characters, so that a page fits one message


def _verdicts(ruling: Ruling) -> list[Button]:
    return [
        Button("Allow", Offer("allow", {"ruling": ruling.id}), "success"),
        Button("Deny", Offer("deny", {"ruling": ruling.id}), "danger"),
    ]


@press("ask-the-dm")
async def ask_the_dm(ctx: Context, token: int, order: object, terms: object) -> Reply:
    def action(play: Play) -> tuple[Ruling, Plan]:
        asked, promised = msgspec.convert(order, Order), msgspec.convert(terms, Quote)
        return ask(play, pressed_token(play, token), asked, promised)

    def answer(play: Play, result: tuple[Ruling, Plan]) -> Reply:
        ruling, plan = result
        request = ctx.report(play, [_verdicts(ruling)]).messages[0]
        text = pages([request.text, *plan_lines(plan)])[0]
        return Reply(
            [dataclasses.replace(request, text=text, map=plan_map(play.views.players, [plan]))]
        )

    return await answered(ctx.act(action, answer))


@press("ask-to-cast")
async def ask_to_cast(ctx: Context, token: int, order: object, terms: object) -> Reply:
    def action(play: Play) -> tuple[Ruling, CastPlan]:
        asked, promised = msgspec.convert(order, CastOrder), msgspec.convert(terms, CastQuote)
        return cast_rulings.ask_to_cast(play, pressed_token(play, token), asked, promised)

    def answer(play: Play, result: tuple[Ruling, CastPlan]) -> Reply:
        ruling, plan = result
        request = ctx.report(play, [_verdicts(ruling)]).messages[0]
        return Reply([dataclasses.replace(request, map=cast_map([plan]))])

    return await ctx.act(action, answer)


@press("allow")
async def allow(ctx: Context, ruling: int, anyway: bool = False) -> Reply:
    try:
        return await ctx.act(lambda play: rulings.allow(play, ruling, anyway=anyway))
    except NewObstacleError as change:
        label = "Cast anyway" if change.is_cast else "Move anyway"
        again = Button(label, Offer("allow", {"ruling": ruling, "anyway": True}), "danger")
        return private(str(change), [[again, Button("Deny", Offer("deny", {"ruling": ruling}))]])


@press("deny")
async def deny(ctx: Context, ruling: int) -> Reply:
    return await ctx.act(lambda play: rulings.deny(play, ruling))


@command("rulings")
async def list_rulings(ctx: Context) -> Reply:
    """DM: the requests that wait for you, each with Allow and Deny."""
    return await rulings_page(ctx)


@press("rulings-page")
async def rulings_page(ctx: Context, page: int | None = None) -> Reply:
    encounter = (await ctx.look()).encounter
    waiting = list(encounter.rulings.values())
    if not waiting:
        return private("No request is waiting.")
    count = math.ceil(len(waiting) / _ON_A_PAGE)
    shown = min(page or 0, count - 1)
    numbered = list(enumerate(waiting, 1))[shown * _ON_A_PAGE :][:_ON_A_PAGE]
    lines = [f"**{n}.** {_request_line(r, encounter.tokens[r.token])}" for n, r in numbered]
    rows = [
        [Button(f"{n}.", Offer("rulings-page"), disabled=True), *_verdicts(ruling)]
        for n, ruling in numbered
    ]
    rows.append(page_buttons("rulings-page", {}, shown, count))
    return one_page(pages(lines)[0], rows, replaces=page is not None)


def _request_line(ruling: Ruling, token: Token) -> str:
    stale = "" if token.position == ruling.path[0] else f" *It has moved since, to {token.at}.*"
    return f"{users([ruling.asker])}: {escape(ruling.summary[:_SUMMARY])}{stale}"
