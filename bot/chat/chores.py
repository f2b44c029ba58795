"""What the bot does unasked: reminders and skips, the outbox, sweeping, registering commands."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Awaitable, Callable
from itertools import groupby

from discord import app_commands

from bot.chat import faults, memory
from bot.chat.courier import Courier
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.gate import Gate
from bot.chat.pins import Pins
from bot.commands.core import dispatch
from bot.game.play import CLOCK
from bot.service import Alarm, Call, Service, Shards, StoreError, Unposted

log = logging.getLogger(__name__)

ALARM_SECONDS = 1
OUTBOX_SECONDS = 2
BOARD_SECONDS = 10
MEMORY_SECONDS = 5
REGISTER_SECONDS = 300
SWEEP_SECONDS = 3600


class Chores:
    def __init__(
        self, service: Service, shards: Shards | None, gate: Gate, courier: Courier, pins: Pins
    ) -> None:
        self._service = service
        self._shards = shards
        self._gate = gate
        self._courier = courier
        self._pins = pins
        self._loops: list[asyncio.Task[None]] = []
        self._registered = False

    async def start(self, tree: app_commands.CommandTree) -> None:
        """Call before the gateway connects: whatever is in the outbox then was left by a crash."""
        self._post_late(await self._service.claim_unposted(self._shards, grace=0))
        self._loops = [
            asyncio.create_task(self._every(seconds, chore, first))
            for seconds, chore, first in (
                (REGISTER_SECONDS, lambda: self._register(tree), 0),
                (ALARM_SECONDS, self.ring_alarms, 0),
                (OUTBOX_SECONDS, self.empty_outbox, OUTBOX_SECONDS),
                (BOARD_SECONDS, self.mend_boards, BOARD_SECONDS),
                (MEMORY_SECONDS, lambda: asyncio.to_thread(memory.give_back), MEMORY_SECONDS),
                (SWEEP_SECONDS, self._service.sweep, 60),
            )
        ]

    async def stop(self) -> None:
        for loop in self._loops:
            loop.cancel()
        await asyncio.gather(*self._loops, return_exceptions=True)

    async def ring_alarms(self) -> None:
        for alarm in await self._service.claim_alarms(self._shards):
            if alarm.call.guild:
                self._gate.start(self._ring(alarm))
            else:  # the terminal's
                await self._service.silence(alarm)

    async def empty_outbox(self) -> None:
        self._post_late(await self._service.claim_unposted(self._shards))

    async def mend_boards(self) -> None:
        self._pins.refresh_stale()

    async def _every(
        self, seconds: float, chore: Callable[[], Awaitable[None]], first: float
    ) -> None:
        await asyncio.sleep(first)
        last_fault = ""
        while True:
            try:
                await chore()
                last_fault = ""
            except Exception as error:
                if repr(error) != last_fault:  # a fault that lasts is logged once
                    log.exception("Background work failed, and will be tried again.")
                last_fault = repr(error)
            await asyncio.sleep(seconds)

    async def _ring(self, alarm: Alarm) -> None:
        call = alarm.call
        try:
            async with self._gate.turn_of(call):
                public = await dispatch.ring(self._service, alarm)
        except StoreError as error:
            log.warning("Could not %s in channel %d just now. %s", alarm.kind, call.channel, error)
            return
        with self._courier.carrying(public):
            for message in public:
                if await self._courier.announce(call.channel, await self._courier.wrap(message)):
                    await self._courier.strike_off(call.channel, message.id)
        if public:
            self._pins.refresh(call)

    def _post_late(self, unposted: list[Unposted]) -> None:
        ours = sorted((each for each in unposted if each.guild), key=lambda each: each.channel)
        for _, of_channel in groupby(ours, key=lambda each: each.channel):
            self._gate.start(self._post_in_order(list(of_channel)))

    async def _post_in_order(self, unposted: list[Unposted]) -> None:
        try:
            for each in unposted:
                await self._courier.post_late(each)
        except StoreError as error:
            log.warning("Could not post from the outbox. %s", error)
        self._pins.refresh(Call(0, unposted[0].guild, unposted[0].channel, CLOCK))

    async def _register(self, tree: app_commands.CommandTree) -> None:
        """Discord allows few registrations a day, so register only what it does not have."""
        if self._registered:
            return
        payload = [command.to_dict(tree) for command in tree.get_commands()]
        digest = hashlib.sha256(json.dumps(payload, sort_keys=True).encode()).hexdigest()
        key = f"commands:{tree.client.application_id}"
        try:
            if await self._service.note(key) != digest or not await _has_all(tree):
                await tree.sync()
                await self._service.set_note(key, digest)
                log.info("Registered %d commands.", len(payload))
        except DISCORD_FAULTS as error:
            cause = faults.explain(error, "the applications.commands scope")
            log.error("Could not register the commands; trying again in five minutes. %s", cause)
        else:
            self._registered = True


async def _has_all(tree: app_commands.CommandTree) -> bool:
    """Another program run with the same token may have replaced them."""
    theirs = {command.name for command in await tree.fetch_commands()}
    return theirs == {command.name for command in tree.get_commands()}
