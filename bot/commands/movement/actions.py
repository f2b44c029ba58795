"""What else a creature does, or has done to it: stand, Dash, jump, push, grapple, ride."""

from collections.abc import Callable

import msgspec

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.layout import private
from bot.commands.core.registry import command, press
from bot.commands.movement.replies import answered, pressed_token
from bot.game.actions.grapple import end_grapple, start_grapple
from bot.game.actions.push import push_tokens
from bot.game.actions.retry import Action, Retry, RetryableError, attempt, take_retry
from bot.game.move import basic_actions
from bot.game.move.basic_actions import mark_reaction
from bot.game.parsing.default_token import own_token, usual_token
from bot.game.parsing.tokens import find_token, find_tokens
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.state.offer import Offer
from bot.views.reply import Button, Reply

_OWN = {"token": completion.own_tokens}
_OWN_AND_TARGET = _OWN | {"target": completion.tokens}


@command("stand", complete=_OWN)
async def stand(ctx: Context, token: str | None = None) -> Reply:
    """Stand up from Prone, for half your Speed.

    Args:
        token: Who stands, if not your only token
    """
    return await _try(ctx, lambda play: attempt(play, own_token(play, token), Action("stand")))


@command("prone", complete=_OWN)
async def prone(ctx: Context, token: str | None = None) -> Reply:
    """Drop Prone, at no cost.

    Args:
        token: Who drops, if not your only token
    """
    return await ctx.act(lambda play: basic_actions.prone(play, own_token(play, token)))


@command("dash", complete=_OWN)
async def dash(ctx: Context, token: str | None = None) -> Reply:
    """Add your Speed to this turn's movement once more.

    Args:
        token: Who Dashes, if not your only token
    """
    return await ctx.act(lambda play: basic_actions.dash(play, own_token(play, token)))


@command("disengage", complete=_OWN)
async def disengage(ctx: Context, token: str | None = None) -> Reply:
    """Provoke no opportunity attacks for the rest of this turn.

    Args:
        token: Who Disengages, if not your only token
    """
    return await ctx.act(lambda play: basic_actions.disengage(play, own_token(play, token)))


@command("reaction", complete=_OWN)
async def reaction(ctx: Context, token: str | None = None, used: bool = True) -> Reply:
    """Mark a reaction as spent, or give it back.

    Args:
        token: Whose reaction, if not your only token's
        used: False gives it back
    """
    return await ctx.act(lambda play: mark_reaction(play, own_token(play, token), used))


@command("jump", complete=_OWN)
async def jump(ctx: Context, to: str, token: str | None = None, height: int | None = None) -> Reply:
    """Make a long or a high jump. A run-up is 10 ft on foot just before it.

    Args:
        to: The square to land on, such as C3 or 2 north
        token: Who jumps, if not your only token
        height: Feet to jump up
    """
    action = Action("jump", to, height)
    return await _try(ctx, lambda play: attempt(play, own_token(play, token), action))


@command("teleport", complete=_OWN)
async def teleport(ctx: Context, to: str, token: str | None = None) -> Reply:
    """Teleport, at no cost and with no opportunity attacks.

    Args:
        to: The square to arrive on, such as C3 or 15 ft north
        token: Who teleports, if not your only token
    """
    return await _try(
        ctx, lambda play: attempt(play, own_token(play, token), Action("teleport", to))
    )


@command(
    "push",
    complete=dict.fromkeys(("away", "toward"), completion.tokens)
    | {"token": completion.several_tokens, "direction": completion.directions},
)
async def push(
    ctx: Context,
    token: str,
    distance: int,
    away: str | None = None,
    toward: str | None = None,
    direction: str | None = None,
) -> Reply:
    """Push or pull tokens in a straight line.

    Args:
        token: Who is moved. Several go farthest first: GO1, GO2
        distance: How many feet
        away: The token or square that it is pushed from
        toward: The token or square that it is pulled to
        direction: Or a compass direction: n, ne, e, se, s, sw, w, nw
    """
    return await ctx.act(
        lambda play: push_tokens(
            play, find_tokens(play.view, token), distance, away, toward, direction
        )
    )


@command("grapple", complete=_OWN_AND_TARGET)
async def grapple(ctx: Context, target: str, token: str | None = None) -> Reply:
    """Record a grapple that has succeeded. The grappler then drags its target.

    Args:
        target: Who is grappled
        token: Who grapples, if not your only token
    """

    def action(play: Play) -> None:
        held = find_token(play.view, target)
        start_grapple(play, _other_than(play, token, held), held)

    return await answered(ctx.act(action))


@command("release", complete=_OWN_AND_TARGET)
async def release(ctx: Context, target: str, token: str | None = None) -> Reply:
    """End a grapple: let go, or record an escape.

    Args:
        target: Who is held, or who holds you
        token: The other one in that grapple, if there is more than one
    """
    return await ctx.act(lambda play: end_grapple(play, find_token(play.view, target), token))


@command("mount", complete=_OWN_AND_TARGET)
async def mount(ctx: Context, target: str, token: str | None = None) -> Reply:
    """Mount a willing, larger creature within 5 ft, for half your Speed.

    Args:
        target: The mount
        token: The rider, if not your only other token
    """

    def action(play: Play) -> None:
        steed = find_token(play.view, target)
        attempt(play, _other_than(play, token, steed), Action("mount", steed=steed.id))

    return await _try(ctx, action)


@command("dismount", complete=_OWN)
async def dismount(ctx: Context, to: str, token: str | None = None) -> Reply:
    """Get down within 5 ft of your mount, for half your Speed. A Prone rider falls off free.

    Args:
        to: The square to get down on
        token: The rider, if not your only one
    """
    return await _try(
        ctx, lambda play: attempt(play, own_token(play, token), Action("dismount", to))
    )


@press("prepare-and-do")
async def prepare_and_do(ctx: Context, cure: object) -> Reply:
    """Retry a refused action after a Dash, standing up or a new turn.

    `cure` is the `Retry`. Buttons that are already posted use that name.
    """
    wanted = msgspec.convert(cure, Retry)
    return await _try(ctx, lambda play: take_retry(play, pressed_token(play, wanted.token), wanted))


async def _try(ctx: Context, action: Callable[[Play], None]) -> Reply:
    """Run an action. If it is refused, offer a button for each thing that would make it work."""
    try:
        return await answered(ctx.act(action))
    except RetryableError as refusal:
        buttons = [
            Button(
                retry.label,
                Offer("prepare-and-do", {"cure": msgspec.to_builtins(retry)}, ctx.user, True),
                "secondary" if index else "primary",
            )
            for index, retry in enumerate(refusal.retries)
        ]
        return private(str(refusal), [buttons])


def _other_than(play: Play, text: str | None, target: Token) -> Token:
    others = [token for token in play.view.tokens.values() if token.id != target.id]
    return usual_token(play, others) if text is None else own_token(play, text)
