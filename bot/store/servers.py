"""Servers that the bot was removed from."""

from collections.abc import Collection

from sqlalchemy import bindparam, delete, select

from bot.store.link import Link, Prepared, insert_if_new
from bot.store.shards import Shards, within
from bot.store.tables import channels, left_servers, messages, picture_uses, shelves

_LEFT = insert_if_new(left_servers)
_BACK = Prepared(delete(left_servers).where(left_servers.c.guild == bindparam("guild")))


async def mark_left(link: Link, guilds: Collection[int], now: float) -> None:
    await link.run_each(_LEFT, [{"guild": guild, "since": now} for guild in guilds])


async def mark_present(link: Link, guilds: Collection[int]) -> None:
    await link.run_each(_BACK, [{"guild": guild} for guild in guilds])


async def stored_and_left(link: Link, shards: Shards | None) -> tuple[set[int], set[int]]:
    stored, left = [
        await link.rows(select(column).where(within(shards, column)).distinct())
        for column in (channels.c.guild, left_servers.c.guild)
    ]
    return {guild for (guild,) in stored}, {guild for (guild,) in left}


async def left_before(link: Link, time: float) -> list[int]:
    rows = await link.rows(select(left_servers.c.guild).where(left_servers.c.since < time))
    return [guild for (guild,) in rows]


async def forget(link: Link, guild: int) -> None:
    """Delete what remains once its channels are forgotten."""
    for table in (messages, shelves, picture_uses, left_servers):
        await link.run(delete(table).where(table.c.guild == guild))
