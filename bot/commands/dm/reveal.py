"""/reveal and /fog."""

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.registry import command, group
from bot.game.dm.reveal import change_fog, reveal_hidden
from bot.views.reply import Reply

group("fog", "DM: lift or lower the fog by hand")


@command("reveal", complete={"what": completion.hidden_things})
async def reveal(ctx: Context, what: str) -> Reply:
    """DM: show the table a hidden token, a hidden zone or a secret door.

    Args:
        what: A token or several, a zone, or a square beside a secret door
    """
    return await ctx.act(lambda play: reveal_hidden(play, what))


@command("fog reveal")
async def fog_reveal(ctx: Context, area: str) -> Reply:
    """DM: show an area and the tokens in it, on top of what the party sees.

    Args:
        area: C3, or C3:F6, or several separated by commas
    """
    return await ctx.act(lambda play: change_fog(play, area, revealing=True))


@command("fog hide")
async def fog_hide(ctx: Context, area: str) -> Reply:
    """DM: cover an area, even where the party would see it, but for the squares next to them.

    Args:
        area: C3, or C3:F6, or several separated by commas
    """
    return await ctx.act(lambda play: change_fog(play, area, revealing=False))
