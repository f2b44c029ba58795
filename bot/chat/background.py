"""Background jobs: reminders and skips, the outbox, deleting old data, registering commands."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from itertools import groupby

from discord import app_commands

from bot.chat import faults, memory
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.pins import Pins
from bot.chat.posting import Poster
from bot.chat.rate_limit import RateLimiter
from bot.chat.registration import register
from bot.commands.core import dispatch
from bot.game.play import CLOCK
from bot.service import Alarm, Call, Service, Shards, StoreError, Unposted

log = logging.getLogger(__name__)

ALARM_SECONDS = 1
OUTBOX_SECONDS = 2
BOARD_SECONDS = 10
MEMORY_SECONDS = 1
REGISTER_SECONDS = 300
SWEEP_SECONDS = 3600


class BackgroundJobs:
    def __init__(
        self,
        service: Service,
        shards: Shards | None,
        limiter: RateLimiter,
        poster: Poster,
        pins: Pins,
    ) -> None:
        self._service = service
        self._shards = shards
        self._limiter = limiter
        self._poster = poster
        self._pins = pins
        self._loops: list[asyncio.Task[None]] = []
        self._registered = False
        self._heap = memory.Heap()

    async def start(self, tree: app_commands.CommandTree, connected: Callable[[], bool]) -> None:
        """Starts the jobs. Call it before connecting, when the outbox holds only old messages."""
        await self._service.load_failed_posts()
        self._post_late(await self._service.claim_unposted(self._shards, grace=0))
        self._loops = [
            asyncio.create_task(self._every(seconds, job, first))
            for seconds, job, first in (  # how often, what, and the wait before the first time
                (REGISTER_SECONDS, lambda: self._register(tree), 0),
                (ALARM_SECONDS, lambda: self.keep_time(connected()), 0),
                (OUTBOX_SECONDS, self.empty_outbox, OUTBOX_SECONDS),
                (BOARD_SECONDS, self.retry_boards, BOARD_SECONDS),
                (MEMORY_SECONDS, self._release_memory, MEMORY_SECONDS),
                (SWEEP_SECONDS, self._service.sweep, 60),
            )
        ]

    async def stop(self) -> None:
        for loop in self._loops:
            loop.cancel()
        await asyncio.gather(*self._loops, return_exceptions=True)

    async def keep_time(self, connected: bool) -> None:
        """Rings the alarms, unless players cannot reach the bot: their time then stands still."""
        if connected:
            await self._service.is_up(self._shards)
            await self.ring_alarms()

    async def ring_alarms(self) -> None:
        for alarm in await self._service.claim_alarms(self._shards):
            if alarm.call.guild:
                self._limiter.start(self._ring(alarm))
            else:  # a game in the terminal has no reminders
                await self._service.silence(alarm)

    async def empty_outbox(self) -> None:
        self._post_late(await self._service.claim_unposted(self._shards))

    async def retry_boards(self) -> None:
        self._pins.refresh_stale()

    async def _release_memory(self) -> None:
        await asyncio.to_thread(self._heap.trim_if_grown)

    async def _every(
        self, seconds: float, job: Callable[[], Awaitable[None]], first: float
    ) -> None:
        await asyncio.sleep(first)
        last_fault = ""
        while True:
            try:
                await job()
                last_fault = ""
            except Exception as error:
                if repr(error) != last_fault:  # a fault that lasts is logged once
                    log.exception("Background work failed, and will be tried again.")
                last_fault = repr(error)
            await asyncio.sleep(seconds)

    async def _ring(self, alarm: Alarm) -> None:
        call = alarm.call
        try:
            async with self._limiter.turn_of(call):
                public = await dispatch.ring(self._service, alarm)
        except StoreError as error:
            log.warning("Could not %s in channel %d just now. %s", alarm.kind, call.channel, error)
            return
        await self._poster.post_stored(call.channel, public)
        if public:
            self._pins.refresh(call)

    def _post_late(self, unposted: list[Unposted]) -> None:
        ours = sorted((each for each in unposted if each.guild), key=lambda each: each.channel)
        for _, of_channel in groupby(ours, key=lambda each: each.channel):
            self._limiter.start(self._post_in_order(list(of_channel)))

    async def _post_in_order(self, unposted: list[Unposted]) -> None:
        try:
            for each in unposted:
                await self._poster.post_late(each)
        except StoreError as error:
            log.warning("Could not post from the outbox. %s", error)
        self._pins.refresh(Call(0, unposted[0].guild, unposted[0].channel, CLOCK))

    async def _register(self, tree: app_commands.CommandTree) -> None:
        if self._registered:
            return
        try:
            await register(tree, self._service)
        except DISCORD_FAULTS as error:
            cause = faults.explain(error, "the applications.commands scope")
            log.error("Could not register the commands; trying again in five minutes. %s", cause)
        else:
            self._registered = True
