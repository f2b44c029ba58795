"""/cast, and the buttons and the menu that it leads to."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import msgspec

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.registry import command, press
from bot.commands.movement.ahead import queued_reply
from bot.commands.movement.replies import pressed_token
from bot.commands.spells.replies import answered, preview_reply, ruling_button
from bot.game import limits
from bot.game.ahead.queue import is_early_cast, looking_ahead, queue_cast
from bot.game.casting import single
from bot.game.casting.failed_saves import apply_failed_saves
from bot.game.casting.known_spells import castable_by, find_caster, split_off_aim
from bot.game.casting.plan import CastQuote
from bot.game.errors import RefusedError
from bot.game.parsing.names import check_text
from bot.game.parsing.tokens import still_there
from bot.game.permissions.tokens import mine_among
from bot.game.play import Play
from bot.game.state.encounter import CastOrder, QueuedCast, Token
from bot.game.state.events import FailedSave
from bot.game.turns.ending import check_may_end_turn
from bot.game.turns.order import NotYourTurnError
from bot.rules.grid.square import Position
from bot.views.reply import Reply


async def _spell_names(ctx: Context, typed: str) -> list[str]:
    """Suggest the actions of the caller's monsters, and then the edition's spells."""

    def names(play: Play) -> list[str]:
        if not play.is_open:
            return [spell.name for spell in castable_by([], "2024").values()]
        mine = mine_among(play, play.view.tokens.values())
        mine.sort(key=lambda token: token.id not in play.view.up)
        return [spell.name for spell in castable_by(mine, play.view.settings.rules).values()]

    return completion.best(await ctx.read(names), typed)


@command(
    "cast",
    complete={"spell": _spell_names, "at": completion.tokens, "token": completion.own_tokens},
)
async def cast(
    ctx: Context,
    spell: str,
    at: str | None = None,
    token: str | None = None,
    preview: bool = False,
    say: str | None = None,
    force: bool = False,
    end: bool = False,
) -> Reply:
    """Cast a spell or use a breath weapon: aimed, checked, and with everyone it catches.

    Args:
        spell: Such as Fireball, Misty Step, or a monster's Fire Breath
        at: A square or a token. For a wall, its ends: E1 E8. Left out, the best aims are offered
        token: Who casts, if not your only token
        preview: Show who would be caught in private, and cast only on Cast
        say: Narration to post with it
        force: DM: skip the checks, and the question about allies
        end: End the turn after the cast, in the same message
    """
    narration = check_text(say or "", "narration", limits.NARRATION)
    if at is None and " " in spell:
        spell, at = await ctx.read(partial(split_off_aim, text=spell))
    order = CastOrder(spell=spell, at=at or "", say=narration, end=end)
    caster = partial(find_caster, spell=spell, token=token)
    return await _answer_cast(ctx, caster, order, preview=preview, force=force)


async def _answer_cast(
    ctx: Context,
    caster: Callable[[Play], Token],
    order: CastOrder,
    promised: CastQuote | None = None,
    *,
    preview: bool = False,
    force: bool = False,
) -> Reply:
    """Cast, or else show the preview, which is also the answer to a cast that has to be queued."""
    if not preview:
        with suppress(NotYourTurnError):
            attempt = ctx.act(lambda play: _make(play, caster(play), order, promised, force))
            return await answered(ctx, attempt)
    return await answered(ctx, ctx.read(lambda play: _preview(play, caster(play), order, force)))


def _make(
    play: Play, caster: Token, order: CastOrder, promised: CastQuote | None, force: bool
) -> None:
    is_stale = promised is not None and promised.turn != caster.turn_number
    if not (force or is_stale) and is_early_cast(play, caster, order):
        raise NotYourTurnError
    if order.end and not is_stale:
        check_may_end_turn(play, caster)
    (single.force_cast if force else single.cast)(play, caster, order, promised)


def _preview(play: Play, caster: Token, order: CastOrder, force: bool) -> Reply:
    if force or not is_early_cast(play, caster, order):
        plan = single.preview_cast(play, caster, order, forced=force)
        return preview_reply(play.actor.id, plan, forced=force)
    ahead = looking_ahead(play, caster, QueuedCast)
    plan = single.preview_cast(ahead, ahead.token(caster), order)
    if plan.caster.position != caster.position:
        first = f"This is cast from {plan.caster.at}, after the move that you have queued."
        return preview_reply(play.actor.id, plan, first=first)
    ruling = ruling_button(play.actor.id, plan, by_a_dm=play.is_dm)
    return preview_reply(play.actor.id, plan, more=[ruling])


@press("take-aim")
async def take_aim(
    ctx: Context, token: int, order: object, terms: object = None, force: bool = False
) -> Reply:
    """Cast as a button says. Without `terms`, its targets have not been shown yet."""
    wanted, promised = msgspec.convert(order, CastOrder), msgspec.convert(terms, CastQuote | None)
    return await _answer_cast(ctx, partial(pressed_token, key=token), wanted, promised, force=force)


@press("queue-cast")
async def press_queue_cast(
    ctx: Context, token: int, order: object, terms: object, end: bool = False
) -> Reply:
    wanted, promised = msgspec.convert(order, CastOrder), msgspec.convert(terms, CastQuote)
    attempt = ctx.act(
        lambda play: queue_cast(play, pressed_token(play, token), wanted, promised, end),
        lambda play, _: queued_reply(ctx, play, token, QueuedCast),
    )
    return await answered(ctx, attempt)


@press("failed-save")
async def failed_save(
    ctx: Context, caster: int, spell: str, result: object, caught: object, change: int | None = None
) -> Reply:
    if change is not None and await _is_undone(ctx, change):
        raise RefusedError(
            f"That {spell} was undone, so nobody has a save to fail. Use /cast again."
        )
    places = dict(msgspec.convert(caught, list[tuple[int, Position]]))
    effect = msgspec.convert(result, FailedSave)
    return await ctx.act(
        lambda play: apply_failed_saves(play, still_there(play.view, caster), spell, effect, places)
    )


async def _is_undone(ctx: Context, change: int) -> bool:
    encounter = (await ctx.look()).encounter.header.id
    found = await ctx.service.log(ctx.call.channel, encounter, for_dm=True, start=change, count=1)
    return any(entry.call == change and entry.undone for entry in found)
