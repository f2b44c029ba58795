"""What a user keeps by name: saved encounters, characters, and imports that await `Confirm`."""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from sqlalchemy import bindparam, delete, select

from bot.game import limits
from bot.game.errors import RefusedError
from bot.store import pictures
from bot.store.statements import Executor, Prepared, scalar, upsert
from bot.store.tables import shelves

Kind = Literal["encounter", "character", "import"]


class Item(NamedTuple):
    kind: Kind
    owner: int
    name: str
    data: bytes
    pictures: Collection[str]


_s = shelves.c
_OF_OWNER = (_s.owner == bindparam("owner"), _s.kind == bindparam("kind"))
_PUT = upsert(shelves)
_FETCH = Prepared(select(_s.data).where(*_OF_OWNER, _s.key == bindparam("key")))
_REMOVE = Prepared(delete(shelves).where(*_OF_OWNER, _s.key == bindparam("key")))
_NEWEST_FIRST = Prepared(select(_s.name).where(*_OF_OWNER).order_by(_s.saved.desc()))


def _tidy(name: str) -> str:
    """Removes extra spaces, and the NULs and lone surrogates that a database cannot store."""
    return " ".join(name.replace("\0", "").encode(errors="replace").decode().split())


def _key(name: str) -> str:
    return _tidy(name).casefold()


async def fetch(db: Executor, kind: Kind, owner: int, name: str) -> bytes | None:
    data: bytes | None = await scalar(db, _FETCH, owner=owner, kind=kind, key=_key(name))
    return data


async def names(db: Executor, kind: Kind, owner: int) -> list[str]:
    rows = await db.rows(_NEWEST_FIRST, owner=owner, kind=kind)
    return sorted((name for (name,) in rows), key=_key)


async def put(db: Executor, item: Item, most: int, now: float) -> bool:
    """Saves an item. Returns whether it replaced one with the same name."""
    keys = [_key(name) for name in await names(db, item.kind, item.owner)]
    replaces = _key(item.name) in keys
    if not replaces and len(keys) >= most:
        raise RefusedError(
            f"You have {most} saved {item.kind}s, which is the limit. Save this one under the "
            "name of one that you no longer need."
        )
    await _store(db, item, None, now)
    return replaces


async def hold(db: Executor, item: Item, guild: int, new: Mapping[str, bytes], now: float) -> None:
    """Stores an import within the server's allowance, dropping the user's oldest if need be."""
    earlier = await db.rows(_NEWEST_FIRST, owner=item.owner, kind=item.kind)
    for (name,) in earlier[limits.WAITING_IMPORTS - 1 :]:
        await remove(db, item.kind, item.owner, name)
    await pictures.add(db, {d: data for d, data in new.items() if d in item.pictures})
    await _store(db, item, guild, now)
    await pictures.check_allowance(db, guild)


async def _store(db: Executor, item: Item, guild: int | None, now: float) -> None:
    holder = pictures.Holder(item.kind, item.owner, _key(item.name))
    name = _tidy(item.name)
    await db.run(_PUT, **holder._asdict(), name=name, guild=guild, saved=now, data=item.data)
    await pictures.set_uses(db, holder, guild, item.pictures)


async def remove(db: Executor, kind: Kind, owner: int, name: str) -> bool:
    holder = pictures.Holder(kind, owner, _key(name))
    await pictures.set_uses(db, holder, None, ())
    return bool(await db.run(_REMOVE, **holder._asdict()))


async def expire_imports(db: Executor, before: float) -> None:
    old = select(_s.owner, _s.key).where(_s.guild.is_not(None), _s.saved < before)
    for owner, key in await db.rows(old):
        await remove(db, "import", owner, key)
