"""Tracks the servers that the bot has left, and deletes their data."""

from collections.abc import Collection

from sqlalchemy import bindparam, delete, exists, select

from bot.store import channels, notes, tables
from bot.store.shards import Shards, within
from bot.store.statements import Executor, Prepared, insert_if_new, scalar
from bot.store.tables import left_servers, messages, picture_uses, shelves

_LEFT = insert_if_new(left_servers)
_BACK = Prepared(delete(left_servers).where(left_servers.c.guild == bindparam("guild")))
_SINCE = Prepared(select(left_servers.c.since).where(left_servers.c.guild == bindparam("guild")))


async def mark_left(db: Executor, guilds: Collection[int], now: float) -> None:
    await db.run_each(_LEFT, [{"guild": guild, "since": now} for guild in guilds])


async def mark_present(db: Executor, guilds: Collection[int]) -> None:
    await db.run_each(_BACK, [{"guild": guild} for guild in guilds])


async def left_since(db: Executor, guild: int) -> float | None:
    """Returns when the server was marked as left, or None if it is not marked."""
    since: float | None = await scalar(db, _SINCE, guild=guild)
    return since


async def stored_and_left(db: Executor, shards: Shards | None) -> tuple[set[int], set[int]]:
    stored, left = [
        await db.rows(select(column).where(within(shards, column)).distinct())
        for column in (tables.channels.c.guild, left_servers.c.guild)
    ]
    return {guild for (guild,) in stored}, {guild for (guild,) in left}


async def left_before(db: Executor, time: float) -> list[int]:
    """Returns the servers marked before that time, in which nobody has changed a game since.

    Version 1.0.0 did not clear the mark of a server that went on playing.
    """
    channel, entry = tables.channels.c, tables.journal.c
    played_since = exists().where(
        channel.guild == left_servers.c.guild,
        entry.channel == channel.id,
        entry.time >= time,
        entry.call > 0,  # a timed skip has a negative id
    )
    query = select(left_servers.c.guild).where(left_servers.c.since < time, ~played_since)
    return [guild for (guild,) in await db.rows(query)]


async def forget_channel(db: Executor, guild: int, channel: int, deadline: float) -> None:
    """Deletes a channel, unless its server has come back since the sweep began."""
    if await _has_expired(db, guild, deadline):
        await channels.forget(db, channel)


async def forget(db: Executor, guild: int, deadline: float) -> None:
    """Deletes what remains once the server's channels are gone, unless it has come back."""
    if await _has_expired(db, guild, deadline):
        for table in (messages, shelves, picture_uses, left_servers):
            await db.run(delete(table).where(table.c.guild == guild))
        await notes.drop(db, f"{notes.TOLD_TO_INVITE}{guild}")


async def _has_expired(db: Executor, guild: int, deadline: float) -> bool:
    since = await left_since(db, guild)
    return since is not None and since < deadline
