"""The buttons under a walk that has stopped on a trap."""

from bot.commands.core.context import Context
from bot.commands.core.registry import press
from bot.commands.movement.replies import answered, pressed_token
from bot.game.dm.traps import carry_on, reveal_traps
from bot.game.state.encounter import Order
from bot.rules.grid.square import Position
from bot.views.reply import Reply


@press("reveal-trap")
async def reveal_trap(ctx: Context, zones: list[int]) -> Reply:
    return await ctx.act(lambda play: reveal_traps(play, zones))


@press("carry-on")
async def carry_on_walking(
    ctx: Context,
    token: int,
    at: list[int],
    turn: int,
    rest: str,
    crawling: bool = False,
    with_party: bool = False,
    allowance: int | None = None,
    disengaged: bool = False,
) -> Reply:
    order = Order(
        to=rest,
        mode="crawl" if crawling else None,
        with_party=with_party,
        allowance=allowance,
        disengage=disengaged,
    )
    return await answered(
        ctx.act(lambda play: carry_on(play, pressed_token(play, token), Position(*at), turn, order))
    )
