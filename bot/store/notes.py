"""Small values that the program keeps about itself."""

from sqlalchemy import bindparam, select

from bot.store.statements import Executor, Prepared, scalar, upsert
from bot.store.tables import notes

_GET = Prepared(select(notes.c.value).where(notes.c.key == bindparam("key")))
_PUT = upsert(notes)


async def get(db: Executor, key: str) -> str | None:
    value: str | None = await scalar(db, _GET, key=key)
    return value


async def put(db: Executor, key: str, value: str) -> None:
    await db.run(_PUT, key=key, value=value)
