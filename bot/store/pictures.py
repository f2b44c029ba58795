"""Pictures, stored once for each content and for as long as something uses them."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import BigInteger, case, cast, delete, exists, func, insert, literal, or_, select

from bot.game import limits
from bot.game.errors import RefusedError
from bot.store.link import Link, insert_if_new
from bot.store.tables import channels, journal, picture_uses, pictures, shelves


class Holder(NamedTuple):
    kind: str
    owner: int
    key: str


_p, _u = pictures.c, picture_uses.c
_ADD = insert_if_new(pictures)


async def fetch(link: Link, digests: Collection[str]) -> dict[str, bytes]:
    rows = await link.rows(select(_p.digest, _p.data).where(_p.digest.in_(digests)))
    return {row[0]: row[1] for row in rows}


async def add(link: Link, new: Mapping[str, bytes]) -> None:
    await link.run_each(
        _ADD, [{"digest": d, "size": len(new[d]), "data": new[d]} for d in sorted(new)]
    )


async def set_uses(link: Link, holder: Holder, guild: int | None, digests: Collection[str]) -> None:
    """From now on the holder needs just these pictures, or those of them that are stored."""
    held = (_u.kind == holder.kind, _u.owner == holder.owner, _u.key == holder.key)
    await link.run(delete(picture_uses).where(*held))
    if digests:
        values = zip(picture_uses.columns, (*holder, None, guild), strict=True)
        row = (_p.digest if c is _u.digest else literal(value, c.type) for c, value in values)
        stored = select(*row).where(_p.digest.in_(sorted(digests)))
        await link.run(insert(picture_uses).from_select(list(picture_uses.columns), stored))


async def check_allowance(link: Link, guild: int) -> None:
    """Refuse, and so roll back, if the server now keeps more than it may."""
    used = select(_u.digest).where(_u.guild == guild)
    totals = (
        select(func.sum(_p.size)).where(_p.digest.in_(used)),
        select(func.sum(channels.c.journal_bytes)).where(channels.c.guild == guild),
        select(func.sum(func.length(shelves.c.data))).where(shelves.c.guild == guild),
    )
    [sizes] = await link.rows(select(*(total.scalar_subquery() for total in totals)))
    if sum(size or 0 for size in sizes) > limits.SERVER_BYTES:
        raise RefusedError(
            f"This server may keep {limits.SERVER_BYTES // limits.MIB:,} MiB of maps, pictures and "
            "history, and that would go over. /forget what:channel in a finished game "
            "frees its share."
        )


async def release_from_history(link: Link) -> None:
    """Let go of the pictures of entries that can never be undone or redone again."""
    j = journal.c
    # The CASE keeps PostgreSQL from casting the keys of other kinds, which are not numbers.
    number = cast(case((_u.kind == "entry", _u.key)), BigInteger)
    alive = exists().where(
        j.channel == _u.owner,
        j.number == number,
        channels.c.id == j.channel,
        or_(~j.undone, j.turned > channels.c.last_visible_change),
    )
    await link.run(delete(picture_uses).where(_u.kind == "entry", ~alive))


async def drop_unused(link: Link) -> None:
    await link.run(delete(pictures).where(~exists().where(_u.digest == _p.digest)))
