"""Hears Avrae in the channels that follow it. Every other message is dropped here, unread."""

import logging
import secrets
from contextlib import suppress
from typing import Any

import discord
from cachetools import LRUCache

from bot.chat import faults
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.pins import Pins
from bot.chat.posting import Poster
from bot.chat.rate_limit import Queues, RateLimiter
from bot.commands.core import dispatch
from bot.commands.core.context import Context
from bot.game.play import AVRAE
from bot.maps.avrae import read_turn_message
from bot.service import Call, Service, StoreError

log = logging.getLogger(__name__)

_RECENT_MESSAGES = 100  # one request's worth


class AvraeListener:
    def __init__(
        self,
        client: discord.Client,
        avrae: int | None,
        service: Service,
        limiter: RateLimiter,
        poster: Poster,
        pins: Pins,
    ) -> None:
        self._client = client
        self._avrae = avrae
        self._service = service
        self._limiter = limiter
        self._poster = poster
        self._pins = pins
        self._in_order = Queues(1)
        # When each summary was last edited. The encounter knows only of edits that changed it.
        self._edited: LRUCache[int, int] = LRUCache(4096)

    def hear(self, message: discord.Message, *, is_edit: bool = False) -> None:
        """Acts on a turn message, or on an edit of a summary."""
        if message.author.id != self._avrae or message.channel.id not in self._service.following:
            return
        if not is_edit:
            if read_turn_message(message.content):
                self._start(message, "avrae-turn")
        elif message.edited_at and message.content.startswith("```"):
            time = discord.utils.time_snowflake(message.edited_at, high=True)
            if time >= self._edited.get(message.id, 0):
                self._edited[message.id] = time
                self._start(message, "avrae-summary", time=time)

    async def catch_up(self, shard: int) -> None:
        """Reads what Avrae did in a shard's channels while the bot was not connected."""
        for channel, guild in list(self._service.following.items()):
            server = self._client.get_guild(guild)
            if server is None or server.shard_id != shard or self._limiter.closing:
                continue
            try:
                await self._catch_up_in(channel)
            except DISCORD_FAULTS as error:
                cause = faults.explain(error, "View Channel and Read Message History")
                log.warning("Could not catch up with Avrae in channel %d. %s", channel, cause)
            except StoreError as error:
                log.warning("Could not catch up with Avrae in channel %d. %s", channel, error)

    async def _catch_up_in(self, channel_id: int) -> None:
        channel = self._client.get_partial_messageable(channel_id)
        encounter = await self._service.look(channel_id)
        if encounter and encounter.avrae.summary and not encounter.avrae.ended:
            with suppress(discord.NotFound):  # by its id, since Avrae unpins it at the end
                self.hear(await channel.fetch_message(encounter.avrae.summary), is_edit=True)
        summaries = [m async for m in channel.pins() if m.author.id == self._avrae]
        for summary in sorted(summaries, key=lambda summary: summary.id):
            self.hear(summary, is_edit=True)
        encounter = await self._service.look(channel_id)
        # With no combat in sight, a turn message would be that of one which has ended unheard.
        if summaries or (encounter and encounter.avrae.turn):
            async for message in channel.history(limit=_RECENT_MESSAGES):
                if message.author.id == self._avrae and read_turn_message(message.content):
                    self.hear(message)
                    break

    def _start(self, message: discord.Message, press: str, **arguments: int) -> None:
        channel = message.channel.id
        if not self._limiter.closing:  # the next start catches up
            call = Call(-1 - secrets.randbits(62), self._service.following[channel], channel, AVRAE)
            given = {"text": message.content, "message": message.id, **arguments}
            self._limiter.start(self._act(call, press, given))

    async def _act(self, call: Call, press: str, arguments: dict[str, Any]) -> None:
        async with self._in_order[call.channel]:
            reply = await dispatch.run(Context(self._service, call), press, arguments)
            public = [message for message in reply.messages if not message.private]
            await self._poster.post_stored(call.channel, public)
        self._pins.refresh(call)
