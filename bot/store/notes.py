"""Small values that the program keeps about itself."""

from sqlalchemy import bindparam, select

from bot.store.link import Link, Prepared, scalar, upsert
from bot.store.tables import notes

_GET = Prepared(select(notes.c.value).where(notes.c.key == bindparam("key")))
_PUT = upsert(notes)


async def get(link: Link, key: str) -> str | None:
    value: str | None = await scalar(link, _GET, key=key)
    return value


async def put(link: Link, key: str, value: str) -> None:
    await link.run(_PUT, key=key, value=value)
