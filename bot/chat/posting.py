"""Posts messages to a channel without an interaction, and never the same one twice."""

import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import discord

from bot.chat import components, faults
from bot.chat.faults import DISCORD_FAULTS, Code
from bot.chat.uplink import Uplink
from bot.commands.core.drawing import Drawn, draw
from bot.game.visibility.views import known
from bot.service import Service, StoreError, Unposted
from bot.views.map_view import MapView
from bot.views.reply import Message

log = logging.getLogger(__name__)

_RECENT = 5  # a message without buttons is looked for among this many of our latest


@dataclass
class OutgoingMessage:
    """A message, and those of its drawn parts that have yet to go out."""

    message: Message
    parts: list[Drawn]


def upload_size(part: Drawn) -> int:
    picture = len(part.picture.data) if part.picture else 0
    return picture + sum(len(file.data) for file in part.message.files)


class Poster:
    def __init__(self, client: discord.Client, service: Service) -> None:
        self._client = client
        self._service = service
        self.uplink = Uplink()
        self._sending: set[str] = set()

    @contextmanager
    def sending(self, messages: Sequence[Message]) -> Iterator[None]:
        """Stops the outbox from posting these messages while they are being sent."""
        ids = {message.id for message in messages}
        self._sending |= ids
        try:
            yield
        finally:
            self._sending -= ids

    async def prepare(self, message: Message, *, pictures: bool = True) -> OutgoingMessage:
        note = "" if pictures else faults.NO_PICTURES
        return OutgoingMessage(
            message, await draw(self._service, message, as_text=not pictures, note=note)
        )

    async def send_parts(
        self,
        outgoing: OutgoingMessage,
        send: Callable[[Drawn], Awaitable[object]],
        *,
        urgent: bool = False,
    ) -> None:
        """Sends the remaining parts. If Discord refuses the picture, sends the text map instead."""
        while outgoing.parts:
            try:
                async with self.uplink.carrying(upload_size(outgoing.parts[0]), urgent=urgent):
                    await send(outgoing.parts[0])
            except discord.HTTPException as error:
                if not (outgoing.parts[0].picture and faults.blames_upload(error)):
                    raise
                note = faults.NO_PICTURES if error.code == Code.NO_PERMISSION else ""
                outgoing.parts = await draw(
                    self._service, outgoing.message, as_text=True, note=note
                )
            else:
                del outgoing.parts[0]

    async def post(self, channel: int, outgoing: OutgoingMessage) -> None:
        """Posts the message, or raises one of DISCORD_FAULTS."""
        await self.send_parts(outgoing, partial(self.send, channel))

    async def send(self, channel: int, part: Drawn) -> discord.Message:
        # Discord drops a second message with the same nonce, so a retry cannot double it.
        target = self._client.get_partial_messageable(channel)
        return await target.send(nonce=part.message.id, **components.new_message(part))

    async def post_or_log(self, channel: int, outgoing: OutgoingMessage) -> bool:
        """Posts the message and logs any failure. Returns False if it should be tried again."""
        try:
            await self.post(channel, outgoing)
        except DISCORD_FAULTS as error:
            cause = faults.explain(error, "View Channel and Send Messages (or in Threads)")
            log.warning("Could not post in channel %d. %s", channel, cause)
            await self._forget_if_deleted(channel, error)
            if faults.is_temporary(error):
                return False
            await self._keep_for_the_dm(channel, faults.code_of(error))
        return True

    async def post_stored(self, channel: int, messages: Sequence[Message]) -> None:
        """Posts messages that no interaction asked for, and takes them out of the outbox."""
        with self.sending(messages):
            for message in messages:
                if await self.post_or_log(channel, await self.prepare(message)):
                    await self.mark_posted(channel, message.id)

    async def mark_posted(self, channel: int, *message_ids: str) -> None:
        try:
            await self._service.posted(channel, *message_ids)
        except StoreError as error:  # `is_in_channel` will keep the outbox from posting them again
            log.warning("Could not note that a message was posted. %s", error)

    async def post_late(self, unposted: Unposted) -> None:
        """Posts what a crash or an outage left in the outbox, with the map as it is now."""
        channel, message = unposted.channel, unposted.message
        if message.id in self._sending:
            return
        with self.sending([message]):
            if not await self.is_in_channel(channel, message):
                if unposted.had_map:
                    message = replace(message, map=await self._current_map(channel))
                empty = not (message.text or message.map)
                if not (empty or await self.post_or_log(channel, await self.prepare(message))):
                    return
            await self.mark_posted(channel, message.id)

    async def is_in_channel(self, channel: int, message: Message, after: int | None = None) -> bool:
        """Looks for the message among the channel's latest. Returns False if it cannot tell."""
        history = self._client.get_partial_messageable(channel).history(
            limit=50, after=discord.Object(after) if after else None
        )
        try:
            ours = [posted async for posted in history if posted.author == self._client.user]
        except DISCORD_FAULTS:
            return False
        if message.offers:
            return any(components.has_controls_of(posted, message) for posted in ours)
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

    async def _keep_for_the_dm(self, channel: int, code: int) -> None:
        try:
            if await self._service.recall(channel):
                await self._service.post_failed(channel, code)
        except StoreError as error:
            log.warning("Could not note that a post failed. %s", error)

    async def _forget_if_deleted(self, channel: int, error: BaseException) -> None:
        if faults.code_of(error) != Code.UNKNOWN_CHANNEL:
            return
        try:  # ask a second time before deleting a game
            await self._client.fetch_channel(channel)
        except DISCORD_FAULTS as second:
            if faults.code_of(second) == Code.UNKNOWN_CHANNEL:
                await self._service.forget_channel(channel)
