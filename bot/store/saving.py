"""The one transaction that takes a channel from a version to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, update

from bot.game import limits
from bot.game.state.records import Change
from bot.store import alarms, journal, messages, pictures
from bot.store.channels import Snapshot
from bot.store.link import Link, Prepared, insert_if_new, upsert
from bot.store.tables import channels, records

# An entry under this size goes in unweighed, so that a full server can still play on.
_SMALL_ENTRY_BYTES = 16 * 1024


class MissedError(Exception):
    """The channel moved on, or the call was done or its offer settled, since it was loaded."""


@dataclass(frozen=True)
class Step:
    guild: int
    channel: int
    before: Snapshot
    after: Snapshot
    changes: Sequence[Change]
    entry: journal.NewEntry
    messages: Sequence[messages.Packed]
    settles: str | None
    pictures: Mapping[str, bytes]


_ADVANCED = (
    "version",
    "stamp",
    "last_change",
    "last_visible_change",
    "waiting_key",
    "waiting_since",
)
_CREATE = insert_if_new(channels)
_ADVANCE = Prepared(
    update(channels)
    .where(channels.c.id == bindparam("channel"), channels.c.stamp == bindparam("loaded"))
    .values({name: bindparam(name) for name in _ADVANCED})
    .values(journal_bytes=channels.c.journal_bytes + bindparam("size"))
)
_PUT = upsert(records)
_DROP = Prepared(
    delete(records).where(
        records.c.channel == bindparam("channel"), records.c.key == bindparam("key")
    )
)


async def save(link: Link, step: Step) -> None:
    channel, entry = step.channel, step.entry
    if not await _advance(link, step) or not await journal.add(link, channel, entry):
        raise MissedError
    if step.settles is not None and not await messages.settle(link, channel, step.settles):
        raise MissedError
    put = [{"channel": channel, "key": c.key, "value": c.after} for c in step.changes if c.after]
    await link.run_each(_PUT, put)
    await link.run_each(
        _DROP, [{"channel": channel, "key": c.key} for c in step.changes if not c.after]
    )
    await messages.add(link, step.guild, channel, step.messages, entry.time)
    await alarms.reset(link, step.guild, channel, step.before, step.after)
    shows_more = await _follow_pictures(link, step)
    if entry.turns is None and (shows_more or entry.size > _SMALL_ENTRY_BYTES):
        await pictures.check_allowance(link, step.guild)
    # Only a visible change ends every chance to redo, which needs the oldest undone entry.
    if entry.turns is None and entry.visible and entry.number > limits.JOURNAL_ENTRIES:
        await journal.drop_through(link, channel, entry.number - limits.JOURNAL_ENTRIES)


async def _advance(link: Link, step: Step) -> int:
    after, size = step.after, step.entry.size
    new = dict(
        zip(_ADVANCED, (after.version, after.stamp, *after.latest, *after.wait), strict=True)
    )
    if step.before.stamp is None:
        return await link.run(_CREATE, id=step.channel, guild=step.guild, journal_bytes=size, **new)
    return await link.run(
        _ADVANCE, channel=step.channel, loaded=step.before.stamp, size=size, **new
    )


async def _follow_pictures(link: Link, step: Step) -> bool:
    """Note who needs which pictures now. Returns whether the table has gained one."""
    old, new = (s.state.pictures if s.state else set() for s in (step.before, step.after))
    if old == new:
        return False
    await pictures.add(link, {d: data for d, data in step.pictures.items() if d in new - old})
    await pictures.set_uses(link, pictures.Holder("table", step.channel, ""), step.guild, new)
    if step.entry.turns is None:
        holder = pictures.Holder("entry", step.channel, str(step.entry.number))
        await pictures.set_uses(link, holder, step.guild, old ^ new)
    return bool(new - old)
