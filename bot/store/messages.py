"""Stores what each message's buttons do, and the outbox of messages not yet posted."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import msgpack
from sqlalchemy import bindparam, delete, select, update

from bot.game.errors import RefusedError
from bot.game.state.offer import Offer
from bot.store.shards import Shards, within
from bot.store.statements import Executor, Prepared, upsert
from bot.store.tables import messages

EXPIRED = "That button has expired. Type the command again for a new one."
SETTLED = "That has been answered already, so nothing has changed."

LEAST_CLAIM_SECONDS = 5
MOST_CLAIM_SECONDS = 300
GIVE_UP_SECONDS = 24 * 3600
_CLAIMED_AT_ONCE = 100


class Packed(NamedTuple):
    id: str
    offers: bytes
    unposted: bytes | None


_m = messages.c
_THIS = (_m.channel == bindparam("place"), _m.id == bindparam("message"))
_ADD = upsert(messages)
_OFFERS = Prepared(select(_m.offers, _m.settled).where(*_THIS))
_SETTLE = Prepared(update(messages).where(*_THIS, ~_m.settled).values(settled=True))
_POSTED = Prepared(update(messages).where(*_THIS).values(claimed_until=None, unposted=None))
_ANY_OVERDUE = Prepared(
    select(_m.id)
    .where(_m.claimed_until <= bindparam("now"), _m.created + 0 <= bindparam("stored_by"))
    .limit(1)
)  # `+ 0` keeps it off the index of all messages
_CLAIM = Prepared(
    update(messages)
    .where(*_THIS, _m.claimed_until == bindparam("seen"))
    .values(claimed_until=bindparam("until"))
)


class NewMessages(NamedTuple):
    """The messages of one reply."""

    guild: int
    channel: int
    packed: Sequence[Packed]
    time: float


async def add(db: Executor, *replies: NewMessages) -> None:
    rows = []
    for guild, channel, packed, now in replies:
        for place, message in enumerate(packed):
            created = now - (len(packed) - place) * 1e-5  # so the outbox keeps a reply's order
            times = {"created": created, "claimed_until": created if message.unposted else None}
            rows.append(
                {"guild": guild, "channel": channel, "settled": False} | times | message._asdict()
            )
    await db.run_each(_ADD, rows)


async def open_offers(db: Executor, channel: int, message: str) -> list[Offer]:
    """Returns a message's offers. Raises RefusedError if it is unknown or already settled."""
    rows = await db.rows(_OFFERS, place=channel, message=message)
    if not rows or rows[0][1]:
        raise RefusedError(SETTLED if rows else EXPIRED)
    return msgpack.decode(rows[0][0], type=list[Offer])


async def settle(db: Executor, channel: int, message: str) -> bool:
    return bool(await db.run(_SETTLE, place=channel, message=message))


async def mark_posted(db: Executor, replies: Sequence[tuple[int, Sequence[str]]]) -> None:
    """Takes messages out of the outbox, given each reply's channel and message ids."""
    rows = [{"place": channel, "message": each} for channel, ids in replies for each in ids]
    await db.run_each(_POSTED, rows)


async def any_overdue(db: Executor, now: float, grace: float) -> bool:
    return bool(await db.rows(_ANY_OVERDUE, now=now, stored_by=now - grace))


async def claim(
    db: Executor, now: float, grace: float, shards: Shards | None
) -> list[tuple[int, int, Packed]]:
    """Claims overdue messages for a while, and returns each with its guild and channel."""
    waiting = await db.rows(
        select(_m.created, _m.claimed_until, _m.guild, _m.channel, _m.id, _m.offers, _m.unposted)
        .where(_m.claimed_until <= now, _m.created + grace <= now, within(shards, _m.guild))
        .order_by(_m.claimed_until, _m.created)
        .limit(_CLAIMED_AT_ONCE)
    )
    claimed = []
    for created, seen, guild, channel, *rest in sorted(waiting, key=lambda row: row[0]):
        message = Packed(*rest)
        this = {"place": channel, "message": message.id}
        until = now + min(max(now - created, LEAST_CLAIM_SECONDS), MOST_CLAIM_SECONDS)
        if seen - created > GIVE_UP_SECONDS:
            await db.run(_POSTED, **this)
        elif await db.run(_CLAIM, **this, seen=seen, until=until):
            claimed.append((guild, channel, message))
    return claimed


async def expire(db: Executor, before: float) -> None:
    await db.run(delete(messages).where(_m.created < before))
