"""Posting to a channel without an interaction, each message once."""

import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import discord

from bot.chat import faults, wire
from bot.chat.faults import DISCORD_FAULTS, Code
from bot.commands.core.drawing import Drawn, draw
from bot.game.visibility.views import known
from bot.service import Service, StoreError, Unposted
from bot.views.map_view import MapView
from bot.views.reply import Message

log = logging.getLogger(__name__)

_RECENT = 5  # how many of our own last messages one that has no buttons is looked for among


@dataclass
class Parcel:
    """A message, and those of its drawn parts that have yet to go out."""

    message: Message
    parts: list[Drawn]


class Courier:
    def __init__(self, client: discord.Client, service: Service) -> None:
        self._client = client
        self._service = service
        self._carrying: set[str] = set()

    @contextmanager
    def carrying(self, messages: Sequence[Message]) -> Iterator[None]:
        """Keep the outbox away from these, however long they take."""
        ids = {message.id for message in messages}
        self._carrying |= ids
        try:
            yield
        finally:
            self._carrying -= ids

    async def wrap(self, message: Message, *, pictures: bool = True) -> Parcel:
        note = "" if pictures else faults.NO_PICTURES
        return Parcel(message, await draw(self._service, message, as_text=not pictures, note=note))

    async def hand_over(self, parcel: Parcel, send: Callable[[Drawn], Awaitable[object]]) -> None:
        """Send what is left of the parcel. If its picture is refused, the text map stands in."""
        while parcel.parts:
            try:
                await send(parcel.parts[0])
            except discord.HTTPException as error:
                if not (parcel.parts[0].picture and faults.blames_upload(error)):
                    raise
                note = faults.NO_PICTURES if error.code == Code.NO_PERMISSION else ""
                parcel.parts = await draw(self._service, parcel.message, as_text=True, note=note)
            else:
                del parcel.parts[0]

    async def post(self, channel: int, parcel: Parcel) -> None:
        """Raises one of DISCORD_FAULTS if it did not get through."""
        await self.hand_over(parcel, partial(self.send, channel))

    async def send(self, channel: int, part: Drawn) -> discord.Message:
        # Discord drops a second message with the same nonce, so a retry cannot double it.
        target = self._client.get_partial_messageable(channel)
        return await target.send(nonce=part.message.id, **wire.new_message(part))

    async def announce(self, channel: int, parcel: Parcel) -> bool:
        """Post with nobody to report to but the log. Returns whether to think no more of it."""
        try:
            await self.post(channel, parcel)
        except DISCORD_FAULTS as error:
            cause = faults.explain(error, "View Channel and Send Messages (or in Threads)")
            log.warning("Could not post in channel %d. %s", channel, cause)
            await self._forget_if_deleted(channel, error)
            if faults.is_passing(error):
                return False
        return True

    async def strike_off(self, channel: int, *message_ids: str) -> None:
        try:
            await self._service.posted(channel, *message_ids)
        except StoreError as error:  # `shows` will keep the outbox from posting them again
            log.warning("Could not note that a message was posted. %s", error)

    async def post_late(self, unposted: Unposted) -> None:
        """Post what a crash or an outage left in the outbox, with the map as it is now."""
        channel, message = unposted.channel, unposted.message
        if message.id in self._carrying:
            return
        with self.carrying([message]):
            if not await self.shows(channel, message):
                if unposted.had_map:
                    message = replace(message, map=await self._current_map(channel))
                empty = not (message.text or message.map)
                if not (empty or await self.announce(channel, await self.wrap(message))):
                    return
            await self.strike_off(channel, message.id)

    async def shows(self, channel: int, message: Message, after: int | None = None) -> bool:
        """Whether a send whose outcome was never learnt did arrive. In doubt, it did not."""
        history = self._client.get_partial_messageable(channel).history(
            limit=50, after=discord.Object(after) if after else None
        )
        try:
            ours = [posted async for posted in history if posted.author == self._client.user]
        except DISCORD_FAULTS:
            return False
        if message.offers:
            return any(wire.has_controls_of(posted, message) for posted in ours)
        if after:
            ours = [
                p for p in ours if p.interaction_metadata and p.interaction_metadata.id == after
            ]
        return any(posted.content.startswith(message.text.strip()) for posted in ours[:_RECENT])

    async def _current_map(self, channel: int) -> MapView | None:
        encounter = await self._service.look(channel)
        if encounter is None or encounter.header.ended or not encounter.header.shown:
            return None
        return MapView(known(encounter, for_dm=False), encounter.settings.style)

    async def _forget_if_deleted(self, channel: int, error: BaseException) -> None:
        if faults.code_of(error) != Code.UNKNOWN_CHANNEL:
            return
        try:  # a game is not deleted on one answer's word
            await self._client.fetch_channel(channel)
        except DISCORD_FAULTS as second:
            if faults.code_of(second) == Code.UNKNOWN_CHANNEL:
                await self._service.forget_channel(channel)
