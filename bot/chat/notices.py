"""Tells a DM, after a command of theirs, what keeps the bot from posting in their channel."""

import logging

import discord
from cachetools import LRUCache, TTLCache

from bot.chat import faults
from bot.chat.answer import Answer
from bot.chat.faults import DISCORD_FAULTS, Code
from bot.service import Call, Service, StoreError

log = logging.getLogger(__name__)

UNPOSTED = "While you were away, I could not post a reminder or another message here."


class Notices:
    def __init__(self, client: discord.Client, service: Service) -> None:
        self._client = client
        self._service = service
        self._told_servers: LRUCache[int, None] = LRUCache(4096)
        self._checked_threads: TTLCache[int, None] = TTLCache(4096, ttl=24 * 3600)

    async def tell_dm(self, call: Call, answer: Answer) -> None:
        """Sends at most one notice, privately, and only to a DM of the channel's encounter."""
        try:
            if not answer.access.has_bot_user:
                await self._tell_of_missing_bot_user(call, answer)
            elif call.channel in self._service.failed_posts:
                await self._tell_of_failed_post(call, answer)
            elif answer.access.in_private_thread:
                await self._tell_of_private_thread(call, answer)
        except StoreError as error:
            log.warning("Could not send a notice in channel %d. %s", call.channel, error)

    async def _tell_of_missing_bot_user(self, call: Call, answer: Answer) -> None:
        if call.guild in self._told_servers or not await self._is_dm(call):
            return
        if await self._service.was_told_to_invite(call.guild):
            self._told_servers[call.guild] = None
        elif await answer.tell(answer.access.how_to_invite):
            await self._service.told_to_invite(call.guild)

    async def _tell_of_failed_post(self, call: Call, answer: Answer) -> None:
        code = self._service.failed_posts[call.channel]
        fix = answer.access.fix_for(code) or faults.explain_code(code)
        if await self._is_dm(call) and await answer.tell(f"{UNPOSTED} {fix}"):
            await self._service.forget_failed_post(call.channel)

    async def _tell_of_private_thread(self, call: Call, answer: Answer) -> None:
        if call.channel in self._checked_threads or not await self._is_dm(call):
            return
        self._checked_threads[call.channel] = None
        try:
            await self._client.fetch_channel(call.channel)
        except DISCORD_FAULTS as error:
            if faults.code_of(error) == Code.NO_ACCESS:
                await answer.tell(answer.access.how_to_join_thread)

    async def _is_dm(self, call: Call) -> bool:
        encounter = await self._service.recall(call.channel)
        return encounter is not None and call.actor.id in encounter.header.dms
