"""Taking over a fight that is running in Avrae."""

from bot.commands.core.context import Context
from bot.commands.core.registry import message_command, press
from bot.commands.core.report import messages
from bot.game.avrae.sync import sync
from bot.game.play import Play
from bot.game.state.offer import Offer
from bot.maps.avrae import read_summary
from bot.views.events import event_lines
from bot.views.reply import Button, Reply


@message_command("Sync from Avrae")
async def sync_from_avrae(ctx: Context, text: str) -> Reply:
    def preview(play: Play) -> Reply:
        sync(play, read_summary(text))
        lines = [line for event in play.events for line in event_lines(event)]
        if play.state == play.before:
            told = ["The encounter already agrees with Avrae.", *lines]
            return Reply(messages(told, private=True))
        offer = Offer("sync-confirmed", {"text": text}, ctx.user, single_use=True)
        told = ["Take this from Avrae? Nothing has changed yet.", *lines]
        return Reply(messages(told, private=True, rows=[[Button("Confirm", offer, "primary")]]))

    return await ctx.read(preview)


@press("sync-confirmed")
async def sync_confirmed(ctx: Context, text: str) -> Reply:
    return await ctx.act(lambda play: sync(play, read_summary(text)))
