"""Loads and deletes a channel's stored encounter, and stores its pinned message."""

import asyncio
from typing import NamedTuple

from msgspec import msgpack
from sqlalchemy import bindparam, delete, exists, select, update

from bot.game.state.encounter import Encounter, Header, Settings
from bot.game.state.history import Latest
from bot.game.state.records import patched
from bot.store import notes
from bot.store.database import Database
from bot.store.errors import explained
from bot.store.shards import Shards, within
from bot.store.statements import Executor, Prepared, scalar
from bot.store.tables import alarms, channels, journal, messages, picture_uses, records


class Wait(NamedTuple):
    key: str | None = None
    since: float = 0


class Snapshot(NamedTuple):
    """A channel at one version. The defaults are a channel where nothing is stored."""

    state: Encounter | None = None
    version: int = 0
    stamp: int | None = None
    latest: Latest = Latest()
    wait: Wait = Wait()


class Pin(NamedTuple):
    message: int
    fingerprint: str  # of what it shows


_c = channels.c
_THIS = _c.id == bindparam("channel")
_STAMP = Prepared(select(_c.stamp).where(_THIS))
_STAMP_AND_DONE = Prepared(
    select(
        select(_c.stamp).where(_THIS).scalar_subquery(),
        exists().where(journal.c.call == bindparam("call")),
    )
)
# One statement, so that the records and the version belong together.
_LOAD = Prepared(
    select(
        records.c.key,
        records.c.value,
        _c.version,
        _c.stamp,
        _c.last_change,
        _c.last_visible_change,
        _c.waiting_key,
        _c.waiting_since,
    )
    .outerjoin_from(channels, records, records.c.channel == _c.id)
    .where(_THIS)
)
_PIN = Prepared(select(_c.pin_message, _c.pin_fingerprint).where(_THIS))
_SET_PIN = Prepared(
    update(channels)
    .where(_THIS)
    .values(pin_message=bindparam("message"), pin_fingerprint=bindparam("fingerprint"))
)


async def stamp(db: Executor, channel: int) -> int | None:
    found: int | None = await scalar(db, _STAMP, channel=channel)
    return found


async def stamp_and_done(db: Executor, channel: int, call: int) -> tuple[int | None, bool]:
    """Returns the channel's stamp, and whether this call is already in the journal."""
    [(found, done)] = await db.rows(_STAMP_AND_DONE, channel=channel, call=call)
    return found, bool(done)


async def load(database: Database, channel: int) -> Snapshot:
    rows = await database.read(lambda db: db.rows(_LOAD, channel=channel))
    if not rows:
        return Snapshot()
    _, _, version, found, change, visible_change, key, since = rows[0]
    stored = {row[0]: row[1] for row in rows if row[0] is not None}
    with explained():
        state = await asyncio.to_thread(patched, None, stored)
    return Snapshot(state, version, found, Latest(change, visible_change), Wait(key, since))


async def pin(db: Executor, channel: int) -> Pin | None:
    rows = await db.rows(_PIN, channel=channel)
    return Pin(*rows[0]) if rows and rows[0][0] is not None else None


async def set_pin(db: Executor, channel: int, new: Pin | None) -> None:
    message, fingerprint = new or (None, None)
    await db.run(_SET_PIN, channel=channel, message=message, fingerprint=fingerprint)


async def following_avrae(db: Executor, shards: Shards | None) -> dict[int, int]:
    """Returns the server of each channel whose running encounter has `follow:avrae`."""
    settings, header = records.alias(), records.alias()
    rows = await db.rows(
        select(_c.id, _c.guild, settings.c.value, header.c.value)
        .join(settings, (settings.c.channel == _c.id) & (settings.c.key == "settings"))
        .join(header, (header.c.channel == _c.id) & (header.c.key == "header"))
        .where(within(shards, _c.guild))
    )
    return {
        channel: guild
        for channel, guild, its_settings, its_header in rows
        if msgpack.decode(its_settings, type=Settings).follow == "avrae"
        and not msgpack.decode(its_header, type=Header).ended
    }


async def of_server(db: Executor, guild: int) -> list[int]:
    return [channel for (channel,) in await db.rows(select(_c.id).where(_c.guild == guild))]


async def forget(db: Executor, channel: int) -> None:
    # The channel's own row goes first: every change takes its lock, so none can slip in between.
    await db.run(delete(channels).where(_c.id == channel))
    for table in (records, journal, messages, alarms):
        await db.run(delete(table).where(table.c.channel == channel))
    await notes.drop(db, f"{notes.FAILED_POST}{channel}")
    uses = picture_uses.c
    await db.run(
        delete(picture_uses).where(uses.kind.in_(("table", "entry")), uses.owner == channel)
    )
