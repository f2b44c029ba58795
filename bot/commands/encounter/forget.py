"""Deleting what is stored, for good."""

from typing import Literal

from bot.commands.core.context import Context
from bot.commands.core.layout import private
from bot.commands.core.registry import command, press
from bot.game.permissions.history import check_may_forget_channel
from bot.game.state.offer import Offer
from bot.views.reply import Button, Message, Reply

What = Literal["channel", "me"]

_QUESTIONS: dict[What, str] = {
    "channel": "Delete this channel's encounters, with their history and pictures? /undo cannot "
    "bring them back, so /encounter export first if you want a copy.",
    "me": "Delete your saved characters, saved encounters and preferences, and take your name off "
    "your past moves? This cannot be undone. Your tokens stay in the games that they are in.",
}


@command("forget")
async def forget(ctx: Context, what: What) -> Reply:
    """Delete this channel's encounters (DM), or what is kept about you.

    Args:
        what: This channel's encounters, or your own saved things
    """
    if what == "channel":
        await _check_may_forget_channel(ctx)
    confirm = Button("Confirm", Offer("forget-confirmed", {"what": what}, ctx.user), "danger")
    return private(_QUESTIONS[what], [[confirm]])


@press("forget-confirmed")
async def forget_confirmed(ctx: Context, what: What) -> Reply:
    if what == "channel":
        await _check_may_forget_channel(ctx)
        await ctx.service.forget_channel(ctx.call.channel)
        text = "This channel's encounters are deleted. Messages already posted stay in Discord."
    else:
        await ctx.service.forget_user(ctx.user)
        text = "What was kept about you is deleted."
    return Reply([Message(text, private=True, replaces=True)])


async def _check_may_forget_channel(ctx: Context) -> None:
    check_may_forget_channel(await ctx.look(), await ctx.service.earlier_headers(ctx.call.channel))
