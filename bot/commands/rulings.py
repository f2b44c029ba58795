"""The DM's word: requests, corrections, opportunity attacks, and what is revealed."""

import dataclasses
import math

import msgspec

from bot.commands import completion
from bot.commands.context import Context
from bot.commands.moving import answered, pressed_token
from bot.commands.paging import one_page, page_buttons
from bot.commands.registry import command, group, press
from bot.commands.report import private
from bot.game import corrections, revealing, rulings
from bot.game.describe import users
from bot.game.encounter import Order, Ruling, Token
from bot.game.lookup import WhichTokenError, find_token, usual_token
from bot.game.offer import Offer
from bot.game.plan import Plan, Terms
from bot.game.play import Play
from bot.rules.square import Square, parse_square
from bot.views.markdown import escape, pages
from bot.views.plans import plan_lines, plan_map
from bot.views.reply import Button, Reply

_ON_A_PAGE = 4
_SUMMARY = 380  # characters, so that a page fits one message
_TOKEN = {"token": completion.tokens}

group("fog", "DM: lift or lower the fog by hand")


def _verdicts(ruling: Ruling) -> list[Button]:
    return [
        Button("Allow", Offer("allow", {"ruling": ruling.id}), "success"),
        Button("Deny", Offer("deny", {"ruling": ruling.id}), "danger"),
    ]


@press("ask-the-dm")
async def ask_the_dm(ctx: Context, token: int, order: object, terms: object) -> Reply:
    def action(play: Play) -> tuple[Ruling, Plan]:
        asked, promised = msgspec.convert(order, Order), msgspec.convert(terms, Terms)
        return rulings.ask(play, pressed_token(play, token), asked, promised)

    def answer(play: Play, result: tuple[Ruling, Plan]) -> Reply:
        ruling, plan = result
        request = ctx.report(play, [_verdicts(ruling)]).messages[0]
        text = pages([request.text, *plan_lines(plan)])[0]
        return Reply(
            [dataclasses.replace(request, text=text, map=plan_map(play.views.table, [plan]))]
        )

    return await answered(ctx.act(action, answer))


@press("allow")
async def allow(ctx: Context, ruling: int, anyway: bool = False) -> Reply:
    try:
        return await ctx.act(lambda play: rulings.allow(play, ruling, anyway=anyway))
    except rulings.NewObstacleError as change:
        again = Button("Move anyway", Offer("allow", {"ruling": ruling, "anyway": True}), "danger")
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
    encounter = (await ctx.look()).require_dm("see the waiting requests")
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


@press("answer-attack")
async def answer_attack(ctx: Context, attack: int, answer: corrections.Answer) -> Reply:
    return await ctx.act(lambda play: corrections.answer_attack(play, attack, answer))


@press("displace")
async def displace(ctx: Context, token: int, was: list[int], to: list[int]) -> Reply:
    return await ctx.act(
        lambda play: corrections.displace(
            play, pressed_token(play, token), Square(*was), Square(*to)
        )
    )


@command("fix", complete=_TOKEN)
async def fix(
    ctx: Context,
    token: str,
    at: str | None = None,
    left: int | None = None,
    reason: str | None = None,
) -> Reply:
    """DM: correct one token's square or movement, in public, and rewind nobody else.

    Args:
        token: Which token
        at: Its right square
        left: The feet that it has left this turn
        reason: Why, for the table to read
    """
    return await ctx.act(
        lambda play: corrections.fix(play, find_token(play.view, token), at, left, reason)
    )


@command("interrupt", complete=_TOKEN)
async def interrupt(ctx: Context, at: str, token: str | None = None) -> Reply:
    """DM: put a token back on a square of its last route, and refund the rest.

    Args:
        at: The square where it is stopped
        token: Which token. Left out: the one whose last route went by there
    """

    def action(play: Play) -> None:
        play.require_dm("interrupt a move")
        mover = _passer_by(play, at) if token is None else find_token(play.view, token)
        corrections.interrupt(play, mover, at)

    return await ctx.act(action)


def _passer_by(play: Play, at: str) -> Token:
    square, tokens = parse_square(at), play.view.tokens.values()
    passed = [
        t for t in tokens if t.trail and any(f.at.square == square for f in t.trail.footfalls[:-1])
    ]
    if len(passed) > 1:
        raise WhichTokenError(passed)
    return passed[0] if passed else usual_token(play)


@command("reveal", complete={"what": completion.hidden_things})
async def reveal(ctx: Context, what: str) -> Reply:
    """DM: show the table a hidden token, a hidden zone or a secret door.

    Args:
        what: A token or several, a zone, or a square beside a secret door
    """
    return await ctx.act(lambda play: revealing.reveal(play, what))


@command("fog reveal")
async def fog_reveal(ctx: Context, area: str) -> Reply:
    """DM: show an area and the tokens in it, on top of what the party sees.

    Args:
        area: C3, or C3:F6, or several parted by commas
    """
    return await ctx.act(lambda play: revealing.change_fog(play, area, revealing=True))


@command("fog hide")
async def fog_hide(ctx: Context, area: str) -> Reply:
    """DM: cover an area, even where the party would see it, but for the squares next to them.

    Args:
        area: C3, or C3:F6, or several parted by commas
    """
    return await ctx.act(lambda play: revealing.change_fog(play, area, revealing=False))
