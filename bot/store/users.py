"""What is kept about a user."""

from collections.abc import Sequence
from typing import Literal, get_args

from sqlalchemy import bindparam, delete, or_, select, update

from bot.store import saved_items
from bot.store import tables as t
from bot.store.statements import Executor, Prepared, scalar, upsert

Unit = Literal["feet", "squares"]

_UNIT = Prepared(select(t.users.c.unit).where(t.users.c.id == bindparam("user")))
_SET_UNIT = upsert(t.users)


async def unit(db: Executor, user: int) -> Unit | None:
    found: Unit | None = await scalar(db, _UNIT, user=user)
    return found


async def set_unit(db: Executor, user: int, new: Unit) -> None:
    await db.run(_SET_UNIT, id=user, unit=new)


async def channels_played_in(db: Executor, user: int) -> list[int]:
    """Returns the channels where the user made changes. It is slow, so keep it out of a write."""
    j = t.journal.c
    query = select(j.channel).where(or_(j.actor == user, j.turned_by == user)).distinct()
    return [channel for (channel,) in await db.rows(query)]


async def forget(db: Executor, user: int, played_in: Sequence[int]) -> None:
    j, uses = t.journal.c, t.picture_uses.c
    for column in (j.actor, j.turned_by):
        theirs = (j.channel.in_(played_in), column == user)
        await db.run(update(t.journal).where(*theirs).values({column: None}))
    await db.run(delete(t.users).where(t.users.c.id == user))
    await db.run(delete(t.shelves).where(t.shelves.c.owner == user))
    saved = uses.kind.in_(get_args(saved_items.Kind))
    await db.run(delete(t.picture_uses).where(saved, uses.owner == user))
