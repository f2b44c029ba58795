"""Small values that the program keeps about itself."""

from sqlalchemy import bindparam, delete, select

from bot.store.statements import Executor, Prepared, scalar, upsert
from bot.store.tables import notes

# Keys that end in the id of a channel and of a server, and are deleted with its data.
FAILED_POST, TOLD_TO_INVITE = "failed-post:", "told-to-invite:"

_GET = Prepared(select(notes.c.value).where(notes.c.key == bindparam("key")))
_PUT = upsert(notes)


async def get(db: Executor, key: str) -> str | None:
    value: str | None = await scalar(db, _GET, key=key)
    return value


async def put(db: Executor, key: str, value: str) -> None:
    await db.run(_PUT, key=key, value=value)


async def drop(db: Executor, key: str) -> None:
    await db.run(delete(notes).where(notes.c.key == key))


async def starting_with(db: Executor, prefix: str) -> dict[str, str]:
    """Returns the notes whose keys have this prefix, by the rest of the key."""
    found = select(notes.c.key, notes.c.value).where(notes.c.key.startswith(prefix))
    return {key.removeprefix(prefix): value for key, value in await db.rows(found)}
