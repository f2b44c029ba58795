"""/cast, and the buttons and the menu that it leads to."""

from functools import partial

import msgspec

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.registry import command, press
from bot.commands.movement.replies import pressed_token
from bot.commands.spells.replies import answered, preview_reply
from bot.game import limits
from bot.game.casting import single
from bot.game.casting.failed_saves import apply_failed_saves
from bot.game.casting.known_spells import castable_by, find_caster, split_off_aim
from bot.game.casting.plan import CastQuote
from bot.game.parsing.names import check_text
from bot.game.parsing.tokens import still_there
from bot.game.permissions.tokens import mine_among
from bot.game.play import Play
from bot.game.state.encounter import CastOrder
from bot.game.state.events import FailedSave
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
) -> Reply:
    """Cast a spell or use a breath weapon: aimed, checked, and with everyone it catches.

    Args:
        spell: Such as Fireball, Misty Step, or a monster's Fire Breath
        at: A square or a token. For a wall, its ends: E1 E8. Left out, the best aims are offered
        token: Who casts, if not your only token
        preview: Show who would be caught in private, and cast only on Cast
        say: Narration to post with it
        force: DM: skip the checks, and the question about allies
    """
    narration = check_text(say or "", "narration", limits.NARRATION)
    if at is None and " " in spell:
        spell, at = await ctx.read(partial(split_off_aim, text=spell))
    order = CastOrder(spell=spell, at=at or "", say=narration)
    if preview:
        return await answered(ctx, ctx.read(partial(_preview, ctx.user, order, token, force)))
    make = single.force_cast if force else single.cast
    attempt = ctx.act(lambda play: make(play, find_caster(play, spell, token), order))
    return await answered(ctx, attempt)


def _preview(user: int, order: CastOrder, token: str | None, force: bool, play: Play) -> Reply:
    plan = single.preview_cast(play, find_caster(play, order.spell, token), order, forced=force)
    return preview_reply(user, plan, forced=force)


@press("take-aim")
async def take_aim(
    ctx: Context, token: int, order: object, terms: object = None, force: bool = False
) -> Reply:
    """Cast as a button says. Without `terms`, its targets have not been shown yet."""
    wanted, promised = msgspec.convert(order, CastOrder), msgspec.convert(terms, CastQuote | None)
    make = single.force_cast if force else single.cast
    attempt = ctx.act(lambda play: make(play, pressed_token(play, token), wanted, promised))
    return await answered(ctx, attempt)


@press("failed-save")
async def failed_save(
    ctx: Context, caster: int, spell: str, result: object, caught: object
) -> Reply:
    places = dict(msgspec.convert(caught, list[tuple[int, Position]]))
    effect = msgspec.convert(result, FailedSave)
    return await ctx.act(
        lambda play: apply_failed_saves(play, still_there(play.view, caster), spell, effect, places)
    )
