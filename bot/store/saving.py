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


async def save(link: Link, steps: Sequence[Step]) -> None:
    """Saves one step for each of several channels. Ordinary moves take four statements in all."""
    entries = [(step.channel, step.entry) for step in steps]
    if not await _advance(link, steps) or not await journal.add(link, entries):
        raise MissedError
    changes = [(step.channel, change) for step in steps for change in step.changes]
    await link.run_each(
        _PUT, [{"channel": at, "key": c.key, "value": c.after} for at, c in changes if c.after]
    )
    await link.run_each(_DROP, [{"channel": at, "key": c.key} for at, c in changes if not c.after])
    for step in steps:
        if step.settles is not None and not await messages.settle(link, step.channel, step.settles):
            raise MissedError
    await messages.add(
        link, *(messages.NewMessages(s.guild, s.channel, s.messages, s.entry.time) for s in steps)
    )
    for step in steps:
        await alarms.reset(link, step.guild, step.channel, step.before, step.after)
        await _apply_limits(link, step, gained_picture=await _follow_pictures(link, step))


async def _advance(link: Link, steps: Sequence[Step]) -> bool:
    """Moves each channel to its next version. Returns False if one changed since it was loaded."""
    created, advanced = [], []
    for step in steps:
        after, size = step.after, step.entry.size
        values = (after.version, after.stamp, *after.latest, *after.wait)
        new: dict[str, object] = dict(zip(_ADVANCED, values, strict=True))
        if step.before.stamp is None:
            created.append(new | {"id": step.channel, "guild": step.guild, "journal_bytes": size})
        else:
            advanced.append(
                new | {"channel": step.channel, "loaded": step.before.stamp, "size": size}
            )
    changed = await link.run_each(_CREATE, created) + await link.run_each(_ADVANCE, advanced)
    return changed == len(steps)


async def _apply_limits(link: Link, step: Step, *, gained_picture: bool) -> None:
    """Refuses a change that is over the server's allowance, and drops the oldest history."""
    entry = step.entry
    if entry.turns is not None:
        return
    if gained_picture or entry.size > _SMALL_ENTRY_BYTES:
        await pictures.check_allowance(link, step.guild)
    # Only a visible change ends every chance to redo, which needs the oldest undone entry.
    if entry.visible and entry.number > limits.JOURNAL_ENTRIES:
        await journal.drop_through(link, step.channel, entry.number - limits.JOURNAL_ENTRIES)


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
