"""/mark."""

from typing import Literal

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.registry import command, group
from bot.game.battlemap.marks import add_light, remove_marks
from bot.rules.model.mark import MarkKind
from bot.views.reply import Reply

group("mark", "DM: things that are fixed to a square")


@command("mark add", complete={"source": completion.lights})
async def mark_add(
    ctx: Context,
    kind: Literal["light"],
    at: str,
    feet: int | None = None,
    source: str | None = None,
) -> Reply:
    """DM: fix a light to a square.

    Args:
        kind: What to put there
        at: Its square, such as C3
        feet: For a light: how far it is bright. It is dim for as far again
        source: For a light: torch if left out, or lamp, candle or any other SRD source
    """
    return await ctx.act(lambda play: add_light(play, at, source, feet))


@command("mark remove")
async def mark_remove(ctx: Context, at: str, kind: MarkKind | None = None) -> Reply:
    """DM: take away what /mark add put on a square.

    Args:
        at: C3, or C3:F6, or several separated by commas
        kind: Only this kind
    """
    return await ctx.act(lambda play: remove_marks(play, at, kind))
