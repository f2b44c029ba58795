"""/fix and /interrupt."""

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.registry import command, press
from bot.commands.movement.replies import pressed_token
from bot.game.dm import corrections
from bot.game.parsing.default_token import WhichTokenError, usual_token
from bot.game.parsing.squares import loose_square
from bot.game.parsing.tokens import find_token
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.grid.square import Square
from bot.views.reply import Reply

_TOKEN = {"token": completion.tokens}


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
        mover = _passer_by(play, at) if token is None else find_token(play.view, token)
        corrections.interrupt(play, mover, at)

    return await ctx.act(action)


def _passer_by(play: Play, at: str) -> Token:
    square, tokens = loose_square(at), play.view.tokens.values()
    passed = [
        t for t in tokens if t.trail and any(f.at.square == square for f in t.trail.footfalls[:-1])
    ]
    if len(passed) > 1:
        raise WhichTokenError(passed)
    return passed[0] if passed else usual_token(play)
