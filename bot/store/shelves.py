"""What a user keeps by name: saved encounters, characters, and imports that await `Confirm`."""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from sqlalchemy import bindparam, delete, select

from bot.game import limits
from bot.game.errors import RefusedError
from bot.store import pictures
from bot.store.link import Link, Prepared, scalar, upsert
from bot.store.tables import shelves

Kind = Literal["encounter", "character", "import"]


class Item(NamedTuple):
    kind: Kind
    owner: int
    name: str
    data: bytes
    pictures: Collection[str]


_s = shelves.c
_SHELF = (_s.owner == bindparam("owner"), _s.kind == bindparam("kind"))
_PUT = upsert(shelves)
_FETCH = Prepared(select(_s.data).where(*_SHELF, _s.key == bindparam("key")))
_REMOVE = Prepared(delete(shelves).where(*_SHELF, _s.key == bindparam("key")))
_NEWEST_FIRST = Prepared(select(_s.name).where(*_SHELF).order_by(_s.saved.desc()))


def _tidy(name: str) -> str:
    """PostgreSQL cannot hold a NUL, nor either database half a surrogate pair."""
    return " ".join(name.replace("\0", "").encode(errors="replace").decode().split())


def _key(name: str) -> str:
    return _tidy(name).casefold()


async def fetch(link: Link, kind: Kind, owner: int, name: str) -> bytes | None:
    data: bytes | None = await scalar(link, _FETCH, owner=owner, kind=kind, key=_key(name))
    return data


async def names(link: Link, kind: Kind, owner: int) -> list[str]:
    rows = await link.rows(_NEWEST_FIRST, owner=owner, kind=kind)
    return sorted((name for (name,) in rows), key=_key)


async def put(link: Link, item: Item, most: int, now: float) -> bool:
    """Returns whether it took the place of one with the same name."""
    keys = [_key(name) for name in await names(link, item.kind, item.owner)]
    replaces = _key(item.name) in keys
    if not replaces and len(keys) >= most:
        raise RefusedError(
            f"You have {most} saved {item.kind}s, which is the limit. Save this one under the "
            "name of one that you no longer need."
        )
    await _store(link, item, None, now)
    return replaces


async def hold(link: Link, item: Item, guild: int, new: Mapping[str, bytes], now: float) -> None:
    """Keep an import, at the server's expense. The user's oldest make way for it."""
    earlier = await link.rows(_NEWEST_FIRST, owner=item.owner, kind=item.kind)
    for (name,) in earlier[limits.WAITING_IMPORTS - 1 :]:
        await remove(link, item.kind, item.owner, name)
    await pictures.add(link, {d: data for d, data in new.items() if d in item.pictures})
    await _store(link, item, guild, now)
    await pictures.check_allowance(link, guild)


async def _store(link: Link, item: Item, guild: int | None, now: float) -> None:
    holder = pictures.Holder(item.kind, item.owner, _key(item.name))
    name = _tidy(item.name)
    await link.run(_PUT, **holder._asdict(), name=name, guild=guild, saved=now, data=item.data)
    await pictures.set_uses(link, holder, guild, item.pictures)


async def remove(link: Link, kind: Kind, owner: int, name: str) -> bool:
    holder = pictures.Holder(kind, owner, _key(name))
    await pictures.set_uses(link, holder, None, ())
    return bool(await link.run(_REMOVE, **holder._asdict()))


async def expire_imports(link: Link, before: float) -> None:
    old = select(_s.owner, _s.key).where(_s.guild.is_not(None), _s.saved < before)
    for owner, key in await link.rows(old):
        await remove(link, "import", owner, key)
