"""Keeps the time while the bot was down from counting toward a skip."""

from sqlalchemy import bindparam, func, select, update

from bot.store import notes
from bot.store.shards import Shards, within
from bot.store.statements import Executor, Prepared, scalar
from bot.store.tables import alarms, channels, journal

_a, _c = alarms.c, channels.c
_DELAY_WAIT = Prepared(
    update(channels)
    .where(_c.id == bindparam("place"))
    .values(waiting_since=_c.waiting_since + bindparam("delay"))
)
_DELAY_SKIP = Prepared(
    update(alarms)
    .where(_a.channel == bindparam("place"), _a.kind == "skip")
    .values(due=_a.due + bindparam("delay"))
)


async def note_up(db: Executor, shards: Shards | None, now: float) -> None:
    await notes.put(db, _key(shards), repr(now))


async def discount(
    db: Executor, shards: Shards | None, down_since: float | None, now: float
) -> list[int]:
    """Moves each wait later by the part of it spent down, and returns the channels concerned.

    Without `down_since`, the downtime began when these shards were last known to be up.
    """
    if down_since is None:
        down_since = await _last_up(db, shards) or now
    waiting = select(_c.id, _c.waiting_since).where(
        _c.waiting_key.is_not(None), within(shards, _c.guild)
    )
    delays = {
        channel: delay
        for channel, since in await db.rows(waiting)
        if (delay := now - max(since, down_since)) > 0
    }
    rows = [{"place": channel, "delay": delay} for channel, delay in delays.items()]
    await db.run_each(_DELAY_WAIT, rows)
    await db.run_each(_DELAY_SKIP, rows)
    await note_up(db, shards, now)
    return list(delays)


async def _last_up(db: Executor, shards: Shards | None) -> float | None:
    """After an upgrade from 1.0 or a change of shards there is no note, so the journal tells."""
    if noted := await notes.get(db, _key(shards)):
        return float(noted)
    latest = (journal.c.channel == _c.id, journal.c.number == _c.version)
    time: float | None = await scalar(
        db, select(func.max(journal.c.time)).where(*latest, within(shards, _c.guild))
    )
    return time


def _key(shards: Shards | None) -> str:
    return f"up:{shards.count}:{','.join(map(str, shards.ids))}" if shards else "up"
