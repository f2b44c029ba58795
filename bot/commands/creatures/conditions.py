"""/condition."""

from functools import partial

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.layout import in_rows, private
from bot.commands.core.registry import command, group, press
from bot.game.effects.condition_lists import (
    for_each_condition,
    means_every_condition,
    remove_every_condition,
)
from bot.game.effects.conditions import add_condition, remove_condition
from bot.game.effects.markers import UnknownConditionError, marker_key
from bot.game.parsing.default_token import any_token, any_tokens
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.state.offer import Offer
from bot.views.reply import Button, Reply

_COMPLETE = {
    "condition": completion.conditions,
    "token": completion.several_tokens,
    "source": completion.tokens,
}

group("condition", "Put a condition or an effect on a token, or take one off")


def _source(play: Play, text: str | None) -> Token | None:
    return None if text is None else any_token(play, text)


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
        condition: Such as prone, dead, haste or concentrating. Any other word can be a marker
        token: Who gets it; or several: GO1,GO2 or GO* or a side
        source: What it is Frightened of, or Charmed or Grappled by
        level: Exhaustion's level. Left out: one more
        rounds: It ends after this many of the token's turns
    """

    def action(play: Play) -> None:
        tokens, cause = any_tokens(play, token), _source(play, source)
        add_one = partial(add_condition, play, tokens, source=cause, level=level, rounds=rounds)
        for_each_condition(play, tokens, condition, add_one, adding=True)

    try:
        return await ctx.act(action)
    except UnknownConditionError as refusal:
        word = marker_key(condition)
        arguments = {"word": word, "token": token, "source": source, "rounds": rounds}
        offer = Offer("add-marker", arguments, ctx.user, single_use=True)
        text = f"{refusal} A marker is drawn on the token, and changes no rule."
        typed = {"token": token, "source": source, "level": level, "rounds": rounds}
        meant = [
            Button(
                each.label, Offer("condition add", typed | {"condition": each.text}, ctx.user, True)
            )
            for each in refusal.readings
        ]
        return private(text, in_rows([*meant, Button("Add as a marker", offer)]))


@press("add-marker")
async def add_marker(
    ctx: Context,
    word: str,
    token: str | None = None,
    source: str | None = None,
    rounds: int | None = None,
) -> Reply:
    """Put a word that is no condition on tokens, once its user has confirmed it."""

    def action(play: Play) -> None:
        tokens = any_tokens(play, token)
        add_condition(play, tokens, word, _source(play, source), rounds=rounds, as_marker=True)

    return await ctx.act(action)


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
        condition: Which one; or several, or all
        token: Who loses it; or several: GO1,GO2 or GO* or a side
        source: Only that from this token
        level: How many levels of Exhaustion. Left out: all
    """

    def action(play: Play) -> None:
        tokens, cause = any_tokens(play, token), _source(play, source)
        if level is None and means_every_condition(condition, tokens):
            remove_every_condition(play, tokens, cause)
            return
        remove_one = partial(remove_condition, play, tokens, source=cause, level=level)
        for_each_condition(play, tokens, condition, remove_one)

    return await ctx.act(action)
