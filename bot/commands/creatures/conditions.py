"""/condition."""

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.registry import command, group
from bot.game.effects.conditions import add_condition, remove_condition
from bot.game.parsing.default_token import any_tokens
from bot.game.parsing.tokens import find_token
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.views.reply import Reply

_COMPLETE = {
    "condition": completion.conditions,
    "token": completion.several_tokens,
    "source": completion.tokens,
}

group("condition", "Put a condition or an effect on a token, or take one off")


def _source(play: Play, text: str | None) -> Token | None:
    return None if text is None else find_token(play.view, text)


@command("condition add", complete=_COMPLETE)
async def add(
    ctx: Context,
    condition: str,
    token: str | None = None,
    source: str | None = None,
    level: int | None = None,
    rounds: int | None = None,
) -> Reply:
    """Put a condition, or an effect on movement, on any token that you see.

    Args:
        condition: Such as prone, restrained, dead, haste or longstrider
        token: Who gets it; or several: GO1,GO2 or GO* or a side
        source: What it is Frightened of, or Charmed or Grappled by
        level: Exhaustion's level. Left out: one more
        rounds: It ends after this many of the token's turns
    """
    return await ctx.act(
        lambda play: add_condition(
            play, any_tokens(play, token), condition, _source(play, source), level, rounds
        )
    )


@command("condition remove", complete=_COMPLETE)
async def remove(
    ctx: Context,
    condition: str,
    token: str | None = None,
    source: str | None = None,
    level: int | None = None,
) -> Reply:
    """Take a condition or an effect off any token that you see.

    Args:
        condition: Which one
        token: Who loses it; or several: GO1,GO2 or GO* or a side
        source: Only that from this token
        level: How many levels of Exhaustion. Left out: all
    """
    return await ctx.act(
        lambda play: remove_condition(
            play, any_tokens(play, token), condition, _source(play, source), level
        )
    )
