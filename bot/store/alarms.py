"""When to remind or skip whoever is awaited. A channel with neither setting has no rows here."""

from typing import Literal

from sqlalchemy import bindparam, delete, select, update

from bot.store.channels import Snapshot
from bot.store.shards import Shards, within
from bot.store.statements import Executor, Prepared, upsert
from bot.store.tables import alarms

Kind = Literal["remind", "skip"]
_KINDS: tuple[Kind, ...] = ("remind", "skip")
_CLAIMED_AT_ONCE = 100
CLAIM_SECONDS = 60

_a = alarms.c
_THIS = (_a.channel == bindparam("place"), _a.kind == bindparam("which"))
_SET = upsert(alarms)
_CLEAR = Prepared(delete(alarms).where(*_THIS))
_MOVE = Prepared(update(alarms).where(*_THIS, _a.due.is_not(None)).values(due=bindparam("due")))
_ANY_DUE = Prepared(select(_a.due).where(_a.due <= bindparam("now")).limit(1))
_POSTPONE = Prepared(
    update(alarms).where(*_THIS, _a.due == bindparam("seen")).values(due=bindparam("until"))
)


async def reset(db: Executor, guild: int, channel: int, before: Snapshot, after: Snapshot) -> None:
    """Sets the alarms for a new wait. A change of hours moves only those that have not rung."""
    for kind in _KINDS:
        old, new = _due(before, kind), _due(after, kind)
        if new is None:
            if old is not None:
                await db.run(_CLEAR, place=channel, which=kind)
        elif old is None or before.wait != after.wait:
            await db.run(_SET, channel=channel, kind=kind, guild=guild, key=after.wait.key, due=new)
        elif old != new:
            await db.run(_MOVE, place=channel, which=kind, due=new)


def _due(snapshot: Snapshot, kind: Kind) -> float | None:
    if snapshot.state is None or snapshot.wait.key is None:
        return None
    hours: float = getattr(snapshot.state.settings, kind)
    return snapshot.wait.since + hours * 3600 if hours > 0 else None


async def any_due(db: Executor, now: float) -> bool:
    return bool(await db.rows(_ANY_DUE, now=now))


async def claim(
    db: Executor, now: float, shards: Shards | None
) -> list[tuple[int, int, Kind, str]]:
    """Claims the due alarms, and returns the guild, channel, kind and waiting key of each.

    One that is not silenced in CLAIM_SECONDS is due again, so a crash cannot lose it.
    """
    due = await db.rows(
        select(_a.guild, _a.channel, _a.kind, _a.key, _a.due)
        .where(_a.due <= now, within(shards, _a.guild))
        .order_by(_a.due, _a.channel, _a.kind)
        .limit(_CLAIMED_AT_ONCE)
    )
    return [
        (guild, channel, kind, key)
        for guild, channel, kind, key, seen in due
        if await db.run(_POSTPONE, place=channel, which=kind, seen=seen, until=now + CLAIM_SECONDS)
    ]


async def silence(db: Executor, channel: int, kind: Kind, claimed: float) -> bool:
    """Ends an alarm. Returns False if the claim has expired, or the alarm was set again."""
    seen = claimed + CLAIM_SECONDS
    return bool(await db.run(_POSTPONE, place=channel, which=kind, seen=seen, until=None))
