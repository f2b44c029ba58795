"""The journal: every change with its events, and whether it has been undone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import msgpack
from sqlalchemy import Select, bindparam, delete, func, or_, select, union_all, update

from bot.game.play import Play
from bot.game.state.events import Event
from bot.game.state.history import Entry, is_visible
from bot.game.state.records import Change
from bot.store.statements import Executor, Prepared, Row, insert_if_new
from bot.store.tables import channels, journal

_EVENTS = msgpack.Decoder(tuple[Event, ...])
_CHANGES = msgpack.Decoder(tuple[Change, ...])


class NewEntry(NamedTuple):
    number: int
    call: int
    actor: int
    time: float
    encounter: int
    visible: bool
    revealed: bool
    about: str
    events: bytes
    changes: bytes
    turns: Entry | None  # what it undoes or redoes

    @property
    def size(self) -> int:
        return len(self.events) + len(self.changes)


def new_entry(
    play: Play, call: int, time: float, changes: Sequence[Change], turns: Entry | None
) -> NewEntry:
    about = {_token_tag(token, event.secret) for event in play.events for token in event.tokens}
    return NewEntry(
        number=play.version + 1,
        call=call,
        actor=play.actor.id,
        time=time,
        encounter=play.state.header.id if play.state else 0,
        visible=is_visible(play.events),
        revealed=play.revealed,
        about="".join(sorted(about)),
        events=msgpack.encode(play.events),
        changes=msgpack.encode(() if turns else changes),
        turns=turns,
    )


def _token_tag(token: int, secret: bool) -> str:
    return f" {'s' if secret else 'p'}{token} "


_j = journal.c
_PLAIN = ("number", "call", "actor", "time", "encounter", "turned", "turned_by")
_READ = (*(_j[name] for name in _PLAIN), _j.revealed, _j.undone, _j.events)


def _last_turned(visible: bool) -> Select[*tuple[Any, ...]]:
    last = (
        select(*_READ, _j.changes)
        .where(_j.channel == bindparam("channel"), _j.undone == bindparam("undone"))
        .where(_j.visible == visible)
        .order_by(_j.turned.desc())
        .limit(1)
    )
    return select(last.subquery())


_ADD = insert_if_new(journal)
_NEWEST = Prepared(union_all(_last_turned(True), _last_turned(False)))
_TURN = Prepared(
    update(journal)
    .where(_j.channel == bindparam("place"), _j.number == bindparam("target"))
    .values({name: bindparam(name) for name in ("undone", "turned", "turned_by")})
)
_OLD = (_j.channel == bindparam("channel"), _j.number <= bindparam("last"))
_DROP = Prepared(delete(journal).where(*_OLD))
_OLD_BYTES = select(func.coalesce(func.sum(_j.size), 0)).where(*_OLD).scalar_subquery()
_SUBTRACT_SIZE = Prepared(
    update(channels)
    .where(channels.c.id == bindparam("channel"))
    .values(journal_bytes=channels.c.journal_bytes - _OLD_BYTES)
)


async def add(db: Executor, entries: Sequence[tuple[int, NewEntry]]) -> bool:
    """Adds each entry to its channel. Returns False if any of their calls is there already."""
    rows = []
    for channel, entry in entries:
        values = entry._asdict()
        turns = values.pop("turns")
        turned = {"turned": entry.number, "turned_by": entry.actor}
        if turns:
            target = {"place": channel, "target": turns.number}
            await db.run(_TURN, undone=not turns.undone, **target, **turned)
        undone = None if turns else False
        rows.append({"channel": channel, "undone": undone, "size": entry.size} | turned | values)
    return await db.run_each(_ADD, rows) == len(rows)


async def drop_through(db: Executor, channel: int, last: int) -> None:
    await db.run(_SUBTRACT_SIZE, channel=channel, last=last)
    await db.run(_DROP, channel=channel, last=last)


async def newest(db: Executor, channel: int, undone: bool) -> list[Entry]:
    """Returns the latest visible entry and the latest secret one, among those undone or not."""
    return [_entry(row) for row in await db.rows(_NEWEST, channel=channel, undone=undone)]


async def starts(db: Executor, channel: int) -> list[Entry]:
    """The entries that started an encounter, which takes its id from that entry's number."""
    query = select(*_READ, _j.changes).where(_j.channel == channel, _j.encounter == _j.number)
    return [_entry(row) for row in await db.rows(query)]


async def log(
    db: Executor,
    channel: int,
    encounter: int,
    *,
    for_dm: bool,
    token: int | None,
    start: int | None,
    count: int,
) -> list[Entry]:
    """Returns entries without their changes, newest first, from the one whose call is `start`."""
    is_change = _j.undone.is_not(None)
    query = select(*_READ).where(_j.channel == channel, _j.encounter == encounter, is_change)
    if not for_dm:
        query = query.where(_j.visible)
    if token is not None:
        marks = [_token_tag(token, secret) for secret in {False, for_dm}]
        query = query.where(or_(*(_j.about.contains(mark) for mark in marks)))
    if start is not None:
        first = journal.alias()
        number = select(first.c.number).where(first.c.call == start).scalar_subquery()
        query = query.where(_j.number <= number)
    return [_entry(row) for row in await db.rows(query.order_by(_j.number.desc()).limit(count))]


def _entry(row: Row) -> Entry:
    revealed, undone, events, *changes = row[len(_PLAIN) :]
    return Entry(
        **dict(zip(_PLAIN, row, strict=False)),
        revealed=bool(revealed),
        undone=bool(undone),
        events=_EVENTS.decode(events),
        changes=_CHANGES.decode(changes[0]) if changes else (),
    )
