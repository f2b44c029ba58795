"""Pictures, stored once for each content and for as long as something uses them."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import BigInteger, case, cast, delete, exists, func, insert, literal, or_, select

from bot.game import limits
from bot.game.errors import RefusedError
from bot.store.statements import Executor, insert_if_new
from bot.store.tables import channels, journal, picture_uses, pictures, shelves


class Holder(NamedTuple):
    kind: str
    owner: int
    key: str


_p, _u = pictures.c, picture_uses.c
_ADD = insert_if_new(pictures)


async def fetch(db: Executor, digests: Collection[str]) -> dict[str, bytes]:
    rows = await db.rows(select(_p.digest, _p.data).where(_p.digest.in_(digests)))
    return {row[0]: row[1] for row in rows}


async def add(db: Executor, new: Mapping[str, bytes]) -> None:
    await db.run_each(
        _ADD, [{"digest": d, "size": len(new[d]), "data": new[d]} for d in sorted(new)]
    )


async def set_uses(
    db: Executor, holder: Holder, guild: int | None, digests: Collection[str]
) -> None:
    """Replaces the set of pictures that the holder uses. Skips any that are not stored."""
    held = (_u.kind == holder.kind, _u.owner == holder.owner, _u.key == holder.key)
    await db.run(delete(picture_uses).where(*held))
    if digests:
        values = zip(picture_uses.columns, (*holder, None, guild), strict=True)
        row = (_p.digest if c is _u.digest else literal(value, c.type) for c, value in values)
        stored = select(*row).where(_p.digest.in_(sorted(digests)))
        await db.run(insert(picture_uses).from_select(list(picture_uses.columns), stored))


async def check_allowance(db: Executor, guild: int) -> None:
    """Raises RefusedError, which rolls the write back, if the server is over its allowance."""
    used = select(_u.digest).where(_u.guild == guild)
    totals = (
        select(func.sum(_p.size)).where(_p.digest.in_(used)),
        select(func.sum(channels.c.journal_bytes)).where(channels.c.guild == guild),
        select(func.sum(func.length(shelves.c.data))).where(shelves.c.guild == guild),
    )
    [sizes] = await db.rows(select(*(total.scalar_subquery() for total in totals)))
    if sum(size or 0 for size in sizes) > limits.SERVER_BYTES:
        raise RefusedError(
            f"This server may keep {limits.SERVER_BYTES // limits.MIB:,} MiB of maps, pictures and "
            "history, and that would go over. /forget what:channel in a finished game "
            "frees its share."
        )


async def release_from_history(db: Executor) -> None:
    """Releases the pictures of entries that can never be undone or redone again."""
    j = journal.c
    # The CASE keeps PostgreSQL from casting the keys of other kinds, which are not numbers.
    number = cast(case((_u.kind == "entry", _u.key)), BigInteger)
    alive = exists().where(
        j.channel == _u.owner,
        j.number == number,
        channels.c.id == j.channel,
        or_(~j.undone, j.turned > channels.c.last_visible_change),
    )
    await db.run(delete(picture_uses).where(_u.kind == "entry", ~alive))


async def drop_unused(db: Executor) -> None:
    await db.run(delete(pictures).where(~exists().where(_u.digest == _p.digest)))
