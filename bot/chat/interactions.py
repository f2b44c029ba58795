"""Takes one interaction through its steps: admit, run, draw, defer if need be, and send."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, nullcontext
from typing import Any

import discord

from bot.chat import components
from bot.chat.answer import DEFER_SECONDS, Answer
from bot.chat.notices import Notices
from bot.chat.pins import Pins
from bot.chat.posting import OutgoingMessage, Poster
from bot.chat.rate_limit import Queues, RateLimiter
from bot.service import Call
from bot.views.reply import Reply

log = logging.getLogger(__name__)

SHORT_WAIT_SECONDS = 0.6  # the age at which an import, or any command under load, is deferred

NOT_IN_A_SERVER = "I referee in a server's channels. Add me to a server, and use me there."
UNSENDABLE = "Something went wrong with my answer. See how things stand with /map."

Decide = Callable[[Call], Awaitable[Reply]]


class InteractionHandler:
    def __init__(self, limiter: RateLimiter, poster: Poster, pins: Pins, notices: Notices) -> None:
        self._notices = notices
        self._limiter = limiter
        self._poster = poster
        self._pins = pins
        # A channel's replies are drawn in the order decided, so that they are posted in it.
        self._drawing_order = Queues(1)

    def handle(
        self, interaction: discord.Interaction, decide: Decide, *, slow: bool = False
    ) -> None:
        """Starts answering. A `slow` command, such as an import, lets its sender's others pass."""
        if self._limiter.is_new(interaction.id):
            self._limiter.start(self._serve(interaction, decide, slow))

    async def _serve(self, interaction: discord.Interaction, decide: Decide, slow: bool) -> None:
        call, answer = components.call_of(interaction), Answer(interaction, self._poster)
        installed = interaction.is_guild_integration() or not interaction.is_user_integration()
        refusal = self._limiter.refusal(call) if call.guild and installed else NOT_IN_A_SERVER
        if refusal:
            await answer.tell(refusal)
            return
        with self._limiter.admitted(call), ExitStack() as until_sent:
            work = asyncio.create_task(self._prepare(call, decide, slow, answer, until_sent))
            until_sent.callback(work.cancel)
            try:
                if not await self._done_in_time(work, answer, slow):
                    await answer.defer()
                reply, messages = await work
                if reply.form:
                    await answer.show_form(reply.form)
                if self._limiter.loaded:
                    answer.hurry()
                await answer.deliver(messages)
                await answer.finish()
                if answer.is_answered:
                    await self._notices.tell_dm(call, answer)
            except Exception:
                log.exception("Could not answer in channel %d.", call.channel)
                await answer.tell(UNSENDABLE)

    async def _prepare(
        self, call: Call, decide: Decide, slow: bool, answer: Answer, until_sent: ExitStack
    ) -> tuple[Reply, list[OutgoingMessage]]:
        async with nullcontext() if slow else self._limiter.turn_of(call):
            reply = await decide(call)
            until_sent.enter_context(self._poster.sending(reply.messages))
            sent = asyncio.Event()
            until_sent.callback(sent.set)
            if any(not message.private for message in reply.messages):
                self._pins.refresh(call, answer, sent)
            else:
                self._pins.take_down_if_forgotten(call)
            pictures = answer.access.allowed.attach_files
            has_map = any(message.map for message in reply.messages)
            async with self._drawing_order[call.channel] if has_map else nullcontext():
                messages = [
                    await self._poster.prepare(m, pictures=pictures) for m in reply.messages
                ]
        return reply, messages

    async def _done_in_time(self, work: asyncio.Task[Any], answer: Answer, slow: bool) -> bool:
        if self._limiter.overloaded:
            return False
        sooner = DEFER_SECONDS - SHORT_WAIT_SECONDS if slow or self._limiter.loaded else 0
        await asyncio.wait([work], timeout=max(answer.seconds_left - sooner, 0))
        return work.done()
