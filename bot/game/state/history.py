"""Who may undo and redo what, and what each viewer may read of the journal.

What a player is told here depends on visible entries alone, so secrets cannot colour it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct, msgpack
from msgspec.structs import replace

from bot.game.errors import RefusedError
from bot.game.state.encounter import Encounter, Header
from bot.game.state.events import Event
from bot.game.state.records import Change, replayed


class Entry(Struct, frozen=True, kw_only=True):
    """One change in the journal. Its numbers count secret changes too, so no player sees them."""

    number: int
    call: int
    actor: int | None  # None once they have been forgotten
    time: float
    encounter: int  # the Header.id after it
    revealed: bool
    undone: bool
    turned: int  # the number of the entry that last made, undid or redid it
    turned_by: int | None
    events: tuple[Event, ...]
    changes: tuple[Change, ...] = ()

    @property
    def visible(self) -> bool:
        return is_visible(self.events)


class Latest(NamedTuple):
    """The numbers of the newest changes. What was undone before them cannot be redone."""

    change: int = 0
    visible_change: int = 0


def is_visible(events: Sequence[Event]) -> bool:
    return any(not event.secret for event in events)


def events_for(entry: Entry, for_dm: bool) -> list[Event]:
    return [event for event in entry.events if for_dm or not event.secret]


def next_undo(
    state: Encounter | None, user: int, newest: Sequence[Entry], call: int | None = None
) -> Entry:
    """The entry that this user's undo takes back, which must be `call`'s if that is given.

    `newest` holds the last visible and the last secret entry in force.
    """
    for_dm = _is_dm(state, user)
    entry = _last([entry for entry in newest if for_dm or _on_the_table(state, entry)])
    if entry is None:
        raise RefusedError("There is nothing to undo here.")
    if call is not None and entry.call != call:
        raise RefusedError(
            "That is no longer the latest change: it was undone, or something has followed it. "
            + ("/undo takes back the latest." if for_dm else "A DM can /undo or /fix it.")
        )
    if not for_dm and entry.actor != user:
        raise RefusedError(
            "The latest change is someone else's, and you can undo only your own, while nothing "
            "has followed it. A DM can /undo anything, or /fix one token."
        )
    if not for_dm and entry.revealed:
        raise RefusedError("That change revealed something, so only a DM can /undo it.")
    return entry


def next_redo(state: Encounter | None, user: int, newest: Sequence[Entry], latest: Latest) -> Entry:
    """The entry that this user's redo brings back.

    `newest` holds the visible and the secret entry that were undone last.
    """
    entry = _last(newest)
    if entry and entry.turned > latest.change:
        # Whoever undoes the start of their encounter is no longer a DM, and may want it back.
        was_their_start = entry.turned_by == user and not _is_current(state, entry)
        if _is_dm(state, user) or was_their_start:
            return entry
    entry = _last([entry for entry in newest if _on_the_table(state, entry)])
    if entry is None or entry.turned <= latest.visible_change:
        raise RefusedError("There is nothing to redo: /redo works just after an /undo.")
    if _is_dm(state, user) or not entry.actor == entry.turned_by == user:
        raise RefusedError(
            "There is nothing for you to redo: /redo works just after your own /undo."
        )
    return entry


def undone(state: Encounter | None, entry: Entry) -> Encounter | None:
    """The encounter with that entry taken back. Nobody becomes a DM by it."""
    after = replayed(state, (Change(c.key, c.after, c.before) for c in entry.changes))
    replaced, started = header_change(entry)
    earlier = replaced.dms if replaced else ()
    # A DM who came along to the next map and was removed there stays removed.
    removed = set(started.dms) - set(state.header.dms) if started and state else set()
    dms = tuple(dm for dm in earlier if dm not in removed)
    if not dms and state and replaced and replaced.id in state.kept_maps:
        dms = state.header.dms  # they could return to that map with /encounter load anyway
    return _with_seats(state, after, dms)


def redone(state: Encounter | None, entry: Entry) -> Encounter | None:
    """The encounter with that entry made again. Nobody becomes a DM by it."""
    started, seated = header_change(entry)[1], state.header.dms if state else ()
    dms = [dm for dm in (started.dms if started else ()) if dm in seated]
    if entry.turned_by is not None and entry.turned_by not in dms:
        dms.append(entry.turned_by)
    return _with_seats(state, replayed(state, entry.changes), tuple(dms))


def header_change(entry: Entry) -> tuple[Header | None, Header | None]:
    """The header before and after the entry, if it changed that."""
    change = next((each for each in entry.changes if each.key == "header"), None)
    old, new = (change.before, change.after) if change else (None, None)
    return (
        msgpack.decode(old, type=Header) if old else None,
        msgpack.decode(new, type=Header) if new else None,
    )


def changes_seats(entry: Entry) -> bool:
    """Whether the entry named or removed a DM of an encounter that was running."""
    old, new = header_change(entry)
    return old is not None and new is not None and old.id == new.id and old.dms != new.dms


def _with_seats(
    before: Encounter | None, after: Encounter | None, of_the_other: tuple[int, ...]
) -> Encounter | None:
    """`after`, with no DM whom `before` lacks, and not without any.

    If it is another encounter, its DMs are `of_the_other`: those who were when it was last here.
    Should none of them be left, only a channel manager can fill its seat.
    """
    if after is None:
        return None
    dms = of_the_other
    if before and before.header.id == after.header.id:
        dms = tuple(dm for dm in after.header.dms if dm in before.header.dms) or before.header.dms
    if dms == after.header.dms:
        return after
    locked = after.header.seat_locked or not dms
    return replace(after, header=replace(after.header, dms=dms, seat_locked=locked))


def _last(entries: Sequence[Entry]) -> Entry | None:
    return max(entries, key=lambda entry: entry.turned, default=None)


def _is_dm(state: Encounter | None, user: int) -> bool:
    return state is not None and user in state.header.dms


def _is_current(state: Encounter | None, entry: Entry) -> bool:
    return state is not None and state.header.id == entry.encounter


def _on_the_table(state: Encounter | None, entry: Entry) -> bool:
    return entry.visible and _is_current(state, entry)
