"""`Sync from Avrae`, and what the bot does on Avrae's own messages in a channel that follows it."""

from bot.commands.core.context import Context
from bot.commands.core.layout import messages, private
from bot.commands.core.registry import message_command, press
from bot.game.avrae.follow import Passing, end_combat, follow_summary, follow_turn
from bot.game.avrae.sync import sync
from bot.game.play import Play
from bot.game.state.offer import Offer
from bot.maps.avrae import has_ended, read_summary, read_turn_message, read_whole_summary
from bot.views.events import event_lines
from bot.views.reply import Button, Reply

_FOLLOW_OFFER = "Shall I follow Avrae from now on? Then nobody has to end a turn twice."


@message_command("Sync from Avrae")
async def sync_from_avrae(ctx: Context, text: str) -> Reply:
    def preview(play: Play) -> Reply:
        sync(play, read_summary(text))
        lines = [line for event in play.events for line in event_lines(event)]
        if play.state == play.before:
            told = ["The encounter already agrees with Avrae.", *lines]
            return _with_follow_offer(ctx, play, Reply(messages(told, private=True)))
        offer = Offer("sync-confirmed", {"text": text}, ctx.user, single_use=True)
        told = ["Take this from Avrae? Nothing has changed yet.", *lines]
        return Reply(messages(told, private=True, rows=[[Button("Confirm", offer, "primary")]]))

    return await ctx.read(preview)


@press("sync-confirmed")
async def sync_confirmed(ctx: Context, text: str) -> Reply:
    return await ctx.act(
        lambda play: sync(play, read_summary(text)),
        lambda play, _: _with_follow_offer(ctx, play, ctx.report(play)),
    )


def _with_follow_offer(ctx: Context, play: Play, reply: Reply) -> Reply:
    """If the host has not opted in, offer it only once. The button then says what to ask for."""
    has_synced = play.before is not None and bool(play.before.avrae.entries)
    if play.encounter.settings.follow == "avrae" or (has_synced and not ctx.service.hears_avrae):
        return reply
    offer = Offer("encounter settings", {"follow": "avrae"}, ctx.user, single_use=True)
    asked = private(_FOLLOW_OFFER, [[Button("Follow Avrae", offer, "primary")]])
    return Reply([*reply.messages, *asked.messages])


@press("avrae-turn")
async def avrae_turn(ctx: Context, text: str, message: int) -> Reply:
    """Act on a new message of Avrae's, whose id is `message`."""
    if (turn := read_turn_message(text)) is None:
        return Reply()
    return await ctx.act(
        lambda play: follow_turn(play, turn, message),
        lambda play, passing: _post_of(ctx, play, passing),
    )


@press("avrae-summary")
async def avrae_summary(ctx: Context, text: str, message: int, time: int) -> Reply:
    """Act on an edit that Avrae made to `message`. `time` is its moment, as a Discord id."""

    def action(play: Play) -> Passing | None:
        roster = read_whole_summary(text)
        if has_ended(text):
            end_combat(play, roster, message, time)
            return None
        return follow_summary(play, roster, message, time) if roster else None

    return await ctx.act(action, lambda play, passing: _post_of(ctx, play, passing))


def _post_of(ctx: Context, play: Play, passing: Passing | None) -> Reply:
    """Post a player's turn, or what happened on the map as a turn passed. Avrae said the rest."""
    ran_orders = play.before is not None and play.before.queues != play.encounter.queues
    if passing is None or not (passing.is_worth_posting or ran_orders):
        return Reply()
    told = play.fork()
    del told.events[: passing.start]
    return ctx.report(told)
