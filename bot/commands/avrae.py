"""Taking over a fight that is running in Avrae."""

from bot.commands.context import Context
from bot.commands.registry import message_command, press
from bot.commands.report import messages, private
from bot.game.events import Note
from bot.game.offer import Offer
from bot.game.play import Play
from bot.game.sync import sync
from bot.maps.avrae import read_summary
from bot.views.markdown import escape
from bot.views.reply import Button, Reply


@message_command("Sync from Avrae")
async def sync_from_avrae(ctx: Context, text: str) -> Reply:
    def preview(play: Play) -> Reply:
        sync(play, read_summary(text))
        lines = [event.text for event in play.events if isinstance(event, Note)]
        if play.state == play.before:
            return private("\n".join(["The encounter already agrees with Avrae.", *lines]))
        offer = Offer("sync-confirmed", {"text": text}, ctx.user, single_use=True)
        told = map(escape, ["Take this from Avrae? Nothing has changed yet.", *lines])
        return Reply(messages(told, private=True, rows=[[Button("Confirm", offer, "primary")]]))

    return await ctx.read(preview)


@press("sync-confirmed")
async def sync_confirmed(ctx: Context, text: str) -> Reply:
    return await ctx.act(lambda play: sync(play, read_summary(text)))
