"""/mark."""

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.registry import command, group
from bot.game.battlemap.marks import add_light, add_note, add_stairs, remove_marks
from bot.game.errors import RefusedError
from bot.game.phrases import listed
from bot.game.play import Play
from bot.rules.model.mark import MarkKind
from bot.views.reply import Reply

_OPTIONS = {"light": ("source", "feet"), "stairs": ("to", "feet"), "note": ("text",)}

group("mark", "DM: things that are fixed to a square")


@command("mark add", complete={"source": completion.lights})
async def mark_add(
    ctx: Context,
    kind: MarkKind,
    at: str,
    to: str | None = None,
    feet: int | None = None,
    source: str | None = None,
    text: str | None = None,
) -> Reply:
    """DM: put a light, stairs or a note that only DMs see on a square.

    Args:
        kind: What to put there
        at: Its square, such as C3
        to: For stairs: the square at their other end
        feet: For stairs: their cost, 10 if left out. For a light: how far it is bright
        source: For a light: torch if left out, or lamp, candle or any other SRD source
        text: For a note: what it says
    """

    def action(play: Play) -> None:
        given = {"to": to, "feet": feet, "source": source, "text": text}
        if unused := [
            o for o, value in given.items() if value is not None and o not in _OPTIONS[kind]
        ]:
            raise RefusedError(
                f"Leave out {listed(unused)}: {kind} takes {listed(_OPTIONS[kind])}."
            )
        if kind == "light":
            add_light(play, at, source, feet)
        elif kind == "stairs":
            add_stairs(play, at, to, feet)
        else:
            add_note(play, at, text)

    return await ctx.act(action)


@command("mark remove")
async def mark_remove(ctx: Context, at: str, kind: MarkKind | None = None) -> Reply:
    """DM: take away what /mark add put on a square.

    Args:
        at: C3, or C3:F6, or several separated by commas
        kind: Only this kind
    """
    return await ctx.act(lambda play: remove_marks(play, at, kind))
