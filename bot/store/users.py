"""What is kept about a user."""

from collections.abc import Sequence
from typing import Literal, get_args

from sqlalchemy import bindparam, delete, or_, select, update

from bot.store import shelves
from bot.store import tables as t
from bot.store.link import Link, Prepared, scalar, upsert

Unit = Literal["feet", "squares"]

_UNIT = Prepared(select(t.users.c.unit).where(t.users.c.id == bindparam("user")))
_SET_UNIT = upsert(t.users)


async def unit(link: Link, user: int) -> Unit | None:
    found: Unit | None = await scalar(link, _UNIT, user=user)
    return found


async def set_unit(link: Link, user: int, new: Unit) -> None:
    await link.run(_SET_UNIT, id=user, unit=new)


async def channels_played_in(link: Link, user: int) -> list[int]:
    """Reads the whole journal, so it is kept out of the transaction that forgets."""
    j = t.journal.c
    query = select(j.channel).where(or_(j.actor == user, j.turned_by == user)).distinct()
    return [channel for (channel,) in await link.rows(query)]


async def forget(link: Link, user: int, played_in: Sequence[int]) -> None:
    j, uses = t.journal.c, t.picture_uses.c
    for column in (j.actor, j.turned_by):
        theirs = (j.channel.in_(played_in), column == user)
        await link.run(update(t.journal).where(*theirs).values({column: None}))
    await link.run(delete(t.users).where(t.users.c.id == user))
    await link.run(delete(t.shelves).where(t.shelves.c.owner == user))
    shelved = uses.kind.in_(get_args(shelves.Kind))
    await link.run(delete(t.picture_uses).where(shelved, uses.owner == user))
