"""Stores what is needed to deliver messages: their offers, the outbox, the pin and alarms."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bot.game.errors import RefusedError
from bot.game.play import CLOCK
from bot.game.state.offer import Offer
from bot.service.base import Part
from bot.service.call import Call
from bot.service.packing import pack, unpack
from bot.store import alarms, channels, messages
from bot.store.channels import Pin
from bot.store.messages import NewMessages
from bot.store.shards import Shards
from bot.store.statements import Executor
from bot.views.reply import Message, Reply

GRACE_SECONDS = 5


@dataclass(frozen=True)
class Unposted:
    """A public message that was stored and never posted. Its map and files were not kept."""

    guild: int
    channel: int
    message: Message
    had_map: bool


@dataclass(frozen=True)
class Alarm:
    """A reminder or skip that is due. Act only if `key` is still the `waiting_key`."""

    kind: Literal["remind", "skip"]
    key: str
    call: Call  # by CLOCK, with an id that no interaction has
    claimed: float


class Delivery(Part):
    async def keep(self, call: Call, reply: Reply) -> None:
        """Store the offers of a reply before it is sent. Costs nothing if `act` stored them."""
        unstored = [m for m in reply.messages if m.offers and m.id not in self._just_stored]
        if rows := [pack(message, to_post=False) for message in unstored]:
            new = NewMessages(call.guild, call.channel, rows, self._clock())
            await self._database.write(messages.add, new)

    async def offer(self, channel: int, message_id: str, index: int) -> Offer:
        """Returns a control's offer. Raises RefusedError if it is unknown, expired or settled.

        The caller checks `Offer.user`, and sets `Call.settles` if the offer is single-use.
        """
        offers = await self._database.read(messages.open_offers, channel, message_id)
        if not 0 <= index < len(offers):
            raise RefusedError(messages.EXPIRED)
        return offers[index]

    async def posted(self, channel: int, *message_ids: str) -> None:
        """Take messages out of the outbox: they were posted, or never can be."""
        if message_ids:
            await self._database.write_in_bulk(messages.mark_posted, (channel, message_ids))

    async def claim_unposted(
        self, shards: Shards | None = None, grace: float = GRACE_SECONDS
    ) -> list[Unposted]:
        """Claims public messages stored over `grace` seconds ago and not `posted`, oldest first.

        Only one process gets each. Call `posted` once it is out: otherwise it comes up again,
        less and less often, for a day.
        """
        if not await self._database.read(messages.any_overdue, self._clock(), grace):
            return []
        rows = await self._database.write(messages.claim, self._clock(), grace, shards)
        return [Unposted(guild, channel, *unpack(row)) for guild, channel, row in rows]

    async def pin(self, channel: int) -> Pin | None:
        """The channel's pinned message, if one was set."""
        return await self._database.read(channels.pin, channel)

    async def set_pin(self, channel: int, pin: Pin | None) -> None:
        """Stores the channel's pinned message, unless nothing is stored for the channel."""
        await self._database.write(channels.set_pin, channel, pin)

    async def claim_alarms(self, shards: Shards | None = None) -> list[Alarm]:
        """Claims the due reminders and skips. One process gets each, and must `silence` it."""
        now = self._clock()
        if not await self._database.read(alarms.any_due, now):
            return []  # this runs every second, and should not hold up the writer
        due = await self._database.write(alarms.claim, now, shards)
        return [
            Alarm(kind, key, Call(-1 - secrets.randbits(62), guild, channel, CLOCK), now)
            for guild, channel, kind, key in due
        ]

    async def silence(self, alarm: Alarm, public: Sequence[Message] = ()) -> Sequence[Message]:
        """End an alarm and put its messages in the outbox, both or neither.

        Returns those to post: if the claim has expired, only what `act` has stored.
        """
        call = alarm.call
        stored = [message for message in public if message.id in self._just_stored]
        rows = [pack(m, to_post=True) for m in public if m.id not in self._just_stored]

        async def write(db: Executor) -> bool:
            if ours := await alarms.silence(db, call.channel, alarm.kind, alarm.claimed):
                await messages.add(db, NewMessages(call.guild, call.channel, rows, self._clock()))
            return ours

        return public if await self._database.write(write) else stored
