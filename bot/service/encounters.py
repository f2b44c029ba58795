"""Looking at a channel's encounter, and changing it."""

import asyncio
import random
import secrets
from collections.abc import Awaitable, Callable, Mapping

from bot.game.errors import RefusedError
from bot.game.permissions.history import check_players_undo
from bot.game.play import Play
from bot.game.state import history, records
from bot.game.state.encounter import Encounter, Header
from bot.game.state.history import Entry, Latest
from bot.game.turns.order import waiting_key
from bot.service.base import Part
from bot.service.call import AlreadyDoneError, Call
from bot.service.following import follows_avrae
from bot.service.packing import pack
from bot.store import channels, journal, messages
from bot.store.channels import Snapshot, Wait
from bot.store.saving import ConflictError, Step, save
from bot.views.reply import Reply

Action = Callable[[Play], Reply]
Answer = Callable[[Play, Entry], Reply]
# What to do to a channel as it stands, and the entry that this undoes or redoes.
_Plan = Callable[[Snapshot], Awaitable[tuple[Action, Entry | None]]]

_TRIES = 40


class Encounters(Part):
    async def look(self, channel: int) -> Encounter | None:
        """The encounter as stored, ended or not: the same object for as long as it is unchanged."""
        if self._snapshots.get(channel):
            stamp = await self._database.read(channels.stamp, channel)
            if (cached := self._snapshots.get(channel)) and cached.stamp == stamp:
                return cached.state
        return (await self._load(channel)).state

    async def recall(self, channel: int) -> Encounter | None:
        """As `look`, without asking whether another process has changed it since."""
        return (self._snapshots.get(channel) or await self._load(channel)).state

    async def act(
        self, call: Call, action: Action, pictures: Mapping[str, bytes] | None = None
    ) -> Reply:
        """Run `action` in a thread, under the channel's lock, and store what it did.

        If it changed `play.state` or added events, the change, the reply's offers, its public
        messages (until `posted`) and the `pictures` it now shows, by digest, are on disk when
        this returns. Otherwise nothing is stored, and the reply's offers need `keep`.

        `action` may run more than once, so it must touch nothing but its Play. Whatever it
        raises comes through, with nothing changed. Also raises AlreadyDoneError, and
        RefusedError if the channel is busy, the server full, or `call.settles` settled.
        """

        async def plan(_: Snapshot) -> tuple[Action, None]:
            return action, None

        return await self._carry_out(call, plan, pictures or {})

    async def undo(self, call: Call, answer: Answer, change: int | None = None) -> Reply:
        """Take back the caller's next change in line, which must be call `change` if given.

        As `act`, but `answer` finds `play.state` already rewound, and is told the entry.
        """

        async def plan(loaded: Snapshot) -> tuple[Action, Entry]:
            newest = await self._database.read(journal.newest, call.channel, undone=False)
            entry = history.next_undo(loaded.state, call.actor.id, newest, change)
            return _turning(entry, answer), entry

        return await self._carry_out(call, plan, {})

    async def redo(self, call: Call, answer: Answer) -> Reply:
        """The reverse of `undo`."""

        async def plan(loaded: Snapshot) -> tuple[Action, Entry]:
            newest = await self._database.read(journal.newest, call.channel, undone=True)
            entry = history.next_redo(loaded.state, call.actor.id, newest, loaded.latest)
            return _turning(entry, answer), entry

        return await self._carry_out(call, plan, {})

    async def log(
        self,
        channel: int,
        encounter: int,
        *,
        for_dm: bool,
        token: int | None = None,
        start: int | None = None,
        count: int = 20,
    ) -> list[Entry]:
        """The entries of one Header.id that a viewer may know of, newest first, from call `start`.

        They hold all their events: `history.events_for` picks the viewer's.
        """
        return await self._database.read(
            journal.log, channel, encounter, for_dm=for_dm, token=token, start=start, count=count
        )

    async def earlier_headers(self, channel: int) -> list[Header]:
        """The last header of each encounter in the channel's history that is not here now."""
        starts = await self._database.read(journal.starts, channel)
        # A start holds the header that it replaced, and, if it was undone, its own.
        found = (history.header_change(entry)[entry.undone] for entry in starts)
        return [header for header in found if header]

    async def _load(self, channel: int) -> Snapshot:
        cached = self._snapshots.get(channel)
        loaded = await channels.load(self._database, channel)
        meanwhile = self._snapshots.get(channel)
        if meanwhile and meanwhile.stamp == loaded.stamp:
            return meanwhile
        if meanwhile is cached:
            self._snapshots.put(channel, loaded)
        return loaded

    async def _carry_out(self, call: Call, plan: _Plan, pictures: Mapping[str, bytes]) -> Reply:
        """Act on the cached encounter unchecked, since saving checks it anyway.

        An outcome that saves nothing, a refusal too, counts only once the encounter is confirmed.
        """
        async with self._locks.held(call.channel):
            loaded = self._snapshots.get(call.channel) or await self._load(call.channel)
            for misses in range(_TRIES):
                try:
                    action, turns = await plan(loaded)
                    reply, step = await asyncio.to_thread(
                        self._play, call, loaded, action, turns, pictures
                    )
                except Exception:
                    if await self._still_stands(call, loaded):
                        raise
                else:
                    if step and await self._saved(step):
                        return reply
                    if await self._still_stands(call, loaded) and not step:
                        return reply
                await asyncio.sleep(random.uniform(0, 0.005 * misses))
                loaded = await self._load(call.channel)
        raise RefusedError("This channel is busy. Nothing has changed; try again in a moment.")

    async def _saved(self, step: Step) -> bool:
        try:
            await self._database.write_in_bulk(save, step)
        except ConflictError:
            return False
        self._snapshots.put(step.channel, step.after)
        if follows_avrae(step.after.state):
            self._following[step.channel] = step.guild
        else:
            self._following.pop(step.channel, None)
        self._just_stored.update(dict.fromkeys(message.id for message in step.messages))
        return True

    async def _still_stands(self, call: Call, loaded: Snapshot) -> bool:
        """Whether `loaded` is the latest. Raises if the call was done, or its offer is settled."""
        stamp, done = await self._database.read(channels.stamp_and_done, call.channel, call.id)
        if done:
            raise AlreadyDoneError from None
        if call.settles is not None:
            await self._database.read(messages.open_offers, call.channel, call.settles)
        return stamp == loaded.stamp

    def _play(
        self,
        call: Call,
        before: Snapshot,
        action: Action,
        turns: Entry | None,
        pictures: Mapping[str, bytes],
    ) -> tuple[Reply, Step | None]:
        play = Play(before.state, call.actor, before.version)
        reply = action(play)
        changes = records.diff(before.state, play.state)
        if not (changes or play.events or turns):
            return reply, None
        entry = journal.new_entry(play, call.id, self._clock(), changes, turns)
        after = _following(before, play.state, entry)
        packed = [pack(m, not m.private) for m in reply.messages if m.offers or not m.private]
        return reply, Step(
            call.guild, call.channel, before, after, changes, entry, packed, call.settles, pictures
        )


def _turning(entry: Entry, answer: Answer) -> Action:
    def action(play: Play) -> Reply:
        play.state = (history.redone if entry.undone else history.undone)(play.state, entry)
        check_players_undo(play, entry)
        return answer(play, entry)

    return action


def _following(before: Snapshot, state: Encounter | None, entry: journal.NewEntry) -> Snapshot:
    latest = before.latest
    if entry.turns is None:
        latest = Latest(entry.number, entry.number if entry.visible else latest.visible_change)
    key = waiting_key(state) if state else None
    wait = before.wait if key == before.wait.key else Wait(key, entry.time)
    return Snapshot(state, entry.number, secrets.randbits(63), latest, wait)
