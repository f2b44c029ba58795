"""Keeps the pinned board up to date, editing it after a public reply that changes it."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass

import discord
from cachetools import LRUCache, TTLCache

from bot.chat import components, faults
from bot.chat.answer import Answer
from bot.chat.faults import DISCORD_FAULTS, Code
from bot.chat.posting import OutgoingMessage, Poster
from bot.chat.rate_limit import RateLimiter
from bot.commands.core.drawing import Drawn
from bot.commands.turn_order.pin import pinned_message, wants_pin
from bot.service import Call, Pin, Service, StoreError
from bot.views.reply import Reply

log = logging.getLogger(__name__)

LONGEST_DELAY = 10  # seconds for which a board's update waits while the bot is under load
_NEEDS_NEW_POST = (Code.UNKNOWN_MESSAGE, Code.TOO_MANY_EDITS, Code.THREAD_ARCHIVED)


@dataclass(frozen=True)
class _Request:
    call: Call
    answer: Answer | None  # where to report a failure
    sent: asyncio.Event | None  # the board is drawn beside the reply, and goes out after it


class Pins:
    """Updates the boards. One process serves each channel, so its cache of pins stays valid."""

    def __init__(
        self, client: discord.Client, service: Service, poster: Poster, limiter: RateLimiter
    ) -> None:
        self._client = client
        self._service = service
        self._poster = poster
        self._limiter = limiter
        self._pins: LRUCache[int, Pin | None] = LRUCache(4096)
        self._told: TTLCache[tuple[int, str], None] = TTLCache(1024, ttl=24 * 3600)
        # A channel is here while its board is worked on, with the latest request since.
        self._next: dict[int, _Request | None] = {}
        self._stale: dict[int, Call] = {}  # by channel: boards to retry after an outage
        self._to_pin: set[int] = set()  # channels whose board is posted, and not yet pinned

    def refresh(
        self, call: Call, answer: Answer | None = None, sent: asyncio.Event | None = None
    ) -> None:
        """Schedules an update. A burst of changes costs the edit under way and one more."""
        if call.channel not in self._next:
            self._limiter.start(self._work(call.channel))
        self._next[call.channel] = _Request(call, answer, sent)

    def refresh_stale(self) -> None:
        for call in self._stale.values():
            if call.channel not in self._next:
                self.refresh(call)

    def take_down_if_forgotten(self, call: Call) -> None:
        """Unpins the board after `/forget`, which answers privately and so triggers no refresh."""
        if call.channel not in self._pins or self._pins[call.channel]:
            self._limiter.start(self._take_down_if_forgotten(call.channel))

    async def _take_down_if_forgotten(self, channel: int) -> None:
        with suppress(StoreError):
            pin = await self._pin(channel)
            if pin and await self._service.look(channel) is None:
                await self._take_down(channel, pin)

    async def _work(self, channel: int) -> None:
        try:
            while self._next[channel]:
                for _ in range(LONGEST_DELAY):
                    if self._limiter.loaded and not self._limiter.closing:
                        await asyncio.sleep(1)
                request, self._next[channel] = self._next[channel], None
                assert request
                await self._try_update(request)
        finally:
            del self._next[channel]

    async def _try_update(self, request: _Request) -> None:
        self._stale.pop(request.call.channel, None)
        try:
            await self._update(request)
            if request.call.channel in self._to_pin:
                await self._pin_new_board(request)
        except DISCORD_FAULTS as error:
            if faults.is_temporary(error):
                self._stale[request.call.channel] = request.call
            cause = faults.explain(error, "View Channel and Send Messages")
            if request.answer:
                cause = request.answer.access.explain(error)
            await self._report(request, f"I could not update the board. {cause}", error)
        except StoreError as error:
            self._stale[request.call.channel] = request.call
            log.warning("Could not update the board. %s", error)
        except Exception:
            log.exception("Could not update the board in channel %d.", request.call.channel)

    async def _update(self, request: _Request) -> None:
        channel, answer = request.call.channel, request.answer
        pin, encounter = await self._pin(channel), await self._service.recall(channel)
        if not (encounter and wants_pin(encounter, bool(pin))):
            if pin:
                await self._take_down(channel, pin)
            return
        fingerprint, message = await asyncio.to_thread(pinned_message, encounter)
        if pin and pin.fingerprint == fingerprint:
            return
        if not pin and answer and not answer.access.may_post:
            cause = answer.access.fix_for(Code.NO_PERMISSION)
            await self._report(request, f"I cannot post the board or reminders. {cause}")
            return
        outgoing, _ = await asyncio.gather(
            self._poster.prepare(
                message, pictures=not answer or answer.access.allowed.attach_files
            ),
            self._service.keep(request.call, Reply([message])),
        )
        if request.sent:
            await request.sent.wait()
        if pin and await self._edit(channel, pin, outgoing):
            await self._remember(channel, Pin(pin.message, fingerprint))
        else:
            await self._put_up(request, outgoing, fingerprint)

    async def _edit(self, channel: int, pin: Pin, outgoing: OutgoingMessage) -> bool:
        """Returns False if the board has to be posted again."""

        async def edit(part: Drawn) -> None:
            if part.message.id == outgoing.message.id:  # a board is one message
                await self._message(channel, pin).edit(**components.edited_message(part))

        try:
            await self._poster.send_parts(outgoing, edit)
        except discord.HTTPException as error:
            if error.code not in _NEEDS_NEW_POST:
                raise
            if error.code != Code.UNKNOWN_MESSAGE:
                await self._take_down(channel, pin)
            return False
        return True

    async def _put_up(self, request: _Request, outgoing: OutgoingMessage, fingerprint: str) -> None:
        channel = request.call.channel
        posted: list[discord.Message] = []

        async def send(part: Drawn) -> None:
            if not posted:
                posted.append(await self._poster.send(channel, part))

        await self._poster.send_parts(outgoing, send)
        self._to_pin.add(channel)
        await self._remember(channel, Pin(posted[0].id, fingerprint))

    async def _pin_new_board(self, request: _Request) -> None:
        """Pins the board. Raises a fault that may pass, so that it is tried again."""
        channel = request.call.channel
        await self._take_down_if_forgotten(channel)  # `/forget` may have overtaken the post
        try:
            if pin := await self._pin(channel):
                await self._message(channel, pin).pin()
        except DISCORD_FAULTS as error:
            if faults.is_temporary(error):
                raise
            cause = faults.explain(error, "Pin Messages")
            text = f"I could not pin the board, but will keep it current where it is. {cause}"
            await self._report(request, text, error)
        self._to_pin.discard(channel)

    async def _take_down(self, channel: int, pin: Pin) -> None:
        with suppress(*DISCORD_FAULTS):
            await self._message(channel, pin).unpin()
        await self._remember(channel, None)

    async def _pin(self, channel: int) -> Pin | None:
        if channel in self._pins:
            return self._pins[channel]
        return self._pins.setdefault(channel, await self._service.pin(channel))

    async def _remember(self, channel: int, pin: Pin | None) -> None:
        self._pins[channel] = pin
        await self._service.set_pin(channel, pin)

    def _message(self, channel: int, pin: Pin) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel).get_partial_message(pin.message)

    async def _report(self, request: _Request, text: str, error: Exception | None = None) -> None:
        """Logs a failure and tells the user, at most once a day for the same one."""
        if (key := (request.call.channel, text)) in self._told:
            return
        log.warning("In channel %d: %s", request.call.channel, text)
        if request.answer and request.sent and not (error and faults.is_temporary(error)):
            self._told[key] = None
            if not request.answer.access.has_bot_user:
                return  # `Notices` says so, once
            await request.sent.wait()
            await request.answer.tell(text)
