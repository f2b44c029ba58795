"""Saves a change: one transaction takes a channel from one version to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, update

from bot.game import limits
from bot.game.state.records import Change
from bot.store import alarms, journal, messages, pictures
from bot.store.channels import Snapshot
from bot.store.statements import Executor, Prepared, insert_if_new, upsert
from bot.store.tables import channels, records

# An entry under this size skips the allowance check, so that a full server can still play.
_SMALL_ENTRY_BYTES = 16 * 1024


class ConflictError(Exception):
    """Since the channel was loaded it has changed, or the call or its button was handled."""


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


async def save(db: Executor, steps: Sequence[Step]) -> None:
    """Saves one step for each of several channels. Ordinary moves take four statements in all."""
    entries = [(step.channel, step.entry) for step in steps]
    if not await _advance(db, steps) or not await journal.add(db, entries):
        raise ConflictError
    changes = [(step.channel, change) for step in steps for change in step.changes]
    await db.run_each(
        _PUT, [{"channel": at, "key": c.key, "value": c.after} for at, c in changes if c.after]
    )
    await db.run_each(_DROP, [{"channel": at, "key": c.key} for at, c in changes if not c.after])
    for step in steps:
        if step.settles is not None and not await messages.settle(db, step.channel, step.settles):
            raise ConflictError
    await messages.add(
        db, *(messages.NewMessages(s.guild, s.channel, s.messages, s.entry.time) for s in steps)
    )
    for step in steps:
        await alarms.reset(db, step.guild, step.channel, step.before, step.after)
        await _apply_limits(db, step, gained_picture=await _update_picture_uses(db, step))


async def _advance(db: Executor, steps: Sequence[Step]) -> bool:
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
    changed = await db.run_each(_CREATE, created) + await db.run_each(_ADVANCE, advanced)
    return changed == len(steps)


async def _apply_limits(db: Executor, step: Step, *, gained_picture: bool) -> None:
    """Refuses a change that is over the server's allowance, and drops the oldest history."""
    entry = step.entry
    if entry.turns is not None:
        return
    if gained_picture or entry.size > _SMALL_ENTRY_BYTES:
        await pictures.check_allowance(db, step.guild)
    # Only a visible change ends every chance to redo, which needs the oldest undone entry.
    if entry.visible and entry.number > limits.JOURNAL_ENTRIES:
        await journal.drop_through(db, step.channel, entry.number - limits.JOURNAL_ENTRIES)


async def _update_picture_uses(db: Executor, step: Step) -> bool:
    """Records which pictures are now in use. Returns whether the encounter has gained one."""
    old, new = (s.state.pictures if s.state else set() for s in (step.before, step.after))
    if old == new:
        return False
    await pictures.add(db, {d: data for d, data in step.pictures.items() if d in new - old})
    await pictures.set_uses(db, pictures.Holder("table", step.channel, ""), step.guild, new)
    if step.entry.turns is None:
        holder = pictures.Holder("entry", step.channel, str(step.entry.number))
        await pictures.set_uses(db, holder, step.guild, old ^ new)
    return bool(new - old)
