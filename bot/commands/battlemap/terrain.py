"""/terrain, /wall and /door."""

from typing import Literal

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.registry import command, group
from bot.commands.creatures.tokens import SizeName
from bot.game.battlemap.doors import work_door
from bot.game.battlemap.terrain import paint
from bot.game.battlemap.walls import Edge, Kind, add_wall, remove_wall
from bot.rules.model.size import Size
from bot.views.reply import Reply

TerrainName = Literal[
    "difficult",
    "rubble",
    "undergrowth",
    "snow",
    "ice",
    "shallows",
    "slope",
    "furniture",
    "narrow",
    "water",
    "climb",
    "pit",
    "wall",
    "clear",
]
_OWN = {"token": completion.own_tokens}

group("wall", "DM: thin walls, windows and doors on the edges of squares")
group("door", "Open, close, lock or unlock a door")


@command("terrain")
async def terrain(
    ctx: Context,
    kind: TerrainName,
    area: str,
    size: SizeName | None = None,
    height: int | None = None,
) -> Reply:
    """DM: paint the ground. Kinds add up on a square, and clear removes them all.

    Args:
        kind: What lies there. water is deep, and is swum
        area: C3, or C3:F6, or several separated by commas
        size: The creatures that furniture (Medium) or a narrow opening (Small) is made for
        height: The ground's height in feet, or a pit's depth
    """
    return await ctx.act(lambda play: paint(play, kind, area, Size(size) if size else None, height))


@command("wall add")
async def wall_add(ctx: Context, area: str, edge: Edge | None = None, kind: Kind = "wall") -> Reply:
    """DM: put thin walls, windows or doors on the edges of squares.

    Args:
        area: C3, or C3:F6, or several separated by commas
        edge: That edge of each square, or a line through their corners. Left out: around the area
        kind: A secret door is a wall to players until /reveal
    """
    return await ctx.act(lambda play: add_wall(play, area, edge, kind))


@command("wall remove")
async def wall_remove(
    ctx: Context, area: str, edge: Edge | None = None, kind: Kind | None = None
) -> Reply:
    """DM: take thin walls, windows or doors away.

    Args:
        area: C3, or C3:F6, or several separated by commas
        edge: That edge of each square. Left out: every edge
        kind: Only this kind
    """
    return await ctx.act(lambda play: remove_wall(play, area, edge, kind))


@command("door open", complete=_OWN)
async def door_open(ctx: Context, at: str, token: str | None = None) -> Reply:
    """Open a door next to your token.

    Args:
        at: A square beside the door, or its own; or the squares on both sides of it
        token: Who opens it
    """
    return await ctx.act(lambda play: work_door(play, "open", at, token))


@command("door close", complete=_OWN)
async def door_close(ctx: Context, at: str, token: str | None = None) -> Reply:
    """Close a door next to your token.

    Args:
        at: A square beside the door, or its own; or the squares on both sides of it
        token: Who closes it
    """
    return await ctx.act(lambda play: work_door(play, "close", at, token))


@command("door lock", complete=_OWN)
async def door_lock(ctx: Context, at: str, token: str | None = None) -> Reply:
    """DM: close and lock a door.

    Args:
        at: A square beside the door, or its own; or the squares on both sides of it
        token: Who locks it
    """
    return await ctx.act(lambda play: work_door(play, "lock", at, token))


@command("door unlock", complete=_OWN)
async def door_unlock(ctx: Context, at: str, token: str | None = None) -> Reply:
    """DM: unlock a door.

    Args:
        at: A square beside the door, or its own; or the squares on both sides of it
        token: Who unlocks it
    """
    return await ctx.act(lambda play: work_door(play, "unlock", at, token))
