"""/zone."""

from typing import Literal

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.registry import command, group
from bot.game.battlemap.zones import ZoneOptions, add_zone, end_zone, find_zone, move_zone
from bot.rules.model.zone import Shape
from bot.views.reply import Reply

_AIM = {"direction": completion.directions, "follows": completion.tokens}

group("zone", "Spell areas and hazards")


@command(
    "zone add", complete=_AIM | {"name": completion.spells, "exempt": completion.several_tokens}
)
async def add(
    ctx: Context,
    name: str,
    at: str | None = None,
    shape: Shape | None = None,
    size: int | None = None,
    direction: str | None = None,
    follows: str | None = None,
    effect: Literal["difficult", "half-speed", "obscured", "trap", "none"] | None = None,
    note: str | None = None,
    exempt: str | None = None,
    rounds: int | None = None,
    hidden: bool = False,
) -> Reply:
    """Add a spell's area or a hazard. A known spell's name fills in the rest.

    Args:
        name: Such as Spike Growth, Web or Spirit Guardians, or a name of your own
        at: The square whose top-left corner is its origin. For a wall, its ends: E1 E8
        shape: Its shape
        size: Its radius, side or length in feet
        direction: Of a cone, a line or a following cube: n, ne, e, se, s, sw, w, nw. Left out: east
        follows: The token that it moves with
        effect: What it does to movement or sight. A DM's trap is hidden, and a walk stops on it
        note: What whoever enters it is told
        exempt: Tokens or sides that it spares
        rounds: It ends after this many
        hidden: DM: keep it from the table until /reveal
    """
    options = ZoneOptions(
        at=at,
        shape=shape,
        size=size,
        direction=direction,
        follows=follows,
        effect=effect,
        note=note,
        exempt=exempt,
        rounds=rounds,
    )
    return await ctx.act(lambda play: add_zone(play, name, options, hidden=hidden))


@command("zone move", complete=_AIM | {"name": completion.zones})
async def move(
    ctx: Context,
    name: str,
    at: str | None = None,
    direction: str | None = None,
    follows: str | None = None,
    size: int | None = None,
) -> Reply:
    """Move, turn or resize a zone.

    Args:
        name: Which zone
        at: The square whose top-left corner is its new origin
        direction: Of a cone or a line: n, ne, e, se, s, sw, w, nw
        follows: The token that it moves with from now on
        size: Its new radius, side or length in feet
    """
    options = ZoneOptions(at=at, direction=direction, follows=follows, size=size)
    return await ctx.act(lambda play: move_zone(play, name, options))


@command("zone remove", complete={"name": completion.zones})
async def remove(ctx: Context, name: str) -> Reply:
    """End a zone.

    Args:
        name: Which zone
    """
    return await ctx.act(lambda play: end_zone(play, find_zone(play.view, name)))
