"""The course of one command: admit, decide, draw, acknowledge, send."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, nullcontext
from typing import Any

import discord

from bot.chat import wire
from bot.chat.answer import Answer
from bot.chat.courier import Courier, Parcel
from bot.chat.gate import Gate, Queues
from bot.chat.pins import Pins
from bot.service import Call
from bot.views.reply import Reply

log = logging.getLogger(__name__)

PATIENCE = 2.0
PATIENCE_UNDER_LOAD = 0.6

NOT_IN_A_SERVER = "I referee in a server's channels. Add me to a server, and use me there."
UNSENDABLE = "Something went wrong with my answer. See how things stand with /map."

Decide = Callable[[Call], Awaitable[Reply]]


class Desk:
    def __init__(self, gate: Gate, courier: Courier, pins: Pins) -> None:
        self._gate = gate
        self._courier = courier
        self._pins = pins
        # A channel's replies are drawn in the order decided, so that they are posted in it.
        self._easels = Queues(1)

    def take(self, interaction: discord.Interaction, decide: Decide, *, slow: bool = False) -> None:
        """A `slow` command, such as an import, does not hold up its sender's other commands."""
        if self._gate.is_new(interaction.id):
            self._gate.start(self._serve(interaction, decide, slow))

    async def _serve(self, interaction: discord.Interaction, decide: Decide, slow: bool) -> None:
        call, answer = wire.call_of(interaction), Answer(interaction, self._courier)
        installed = interaction.is_guild_integration() or not interaction.is_user_integration()
        refusal = self._gate.refusal(call) if call.guild and installed else NOT_IN_A_SERVER
        if refusal:
            await answer.tell(refusal)
            return
        with self._gate.admitted(call), ExitStack() as until_sent:
            work = asyncio.create_task(self._prepare(call, decide, slow, answer, until_sent))
            until_sent.callback(work.cancel)
            try:
                if not await self._done_in_time(work, interaction):
                    await answer.defer()
                reply, parcels = await work
                if reply.form:
                    await answer.show_form(reply.form)
                await answer.deliver(parcels)
                await answer.finish()
            except Exception:
                log.exception("Could not answer in channel %d.", call.channel)
                await answer.tell(UNSENDABLE)

    async def _prepare(
        self, call: Call, decide: Decide, slow: bool, answer: Answer, until_sent: ExitStack
    ) -> tuple[Reply, list[Parcel]]:
        async with nullcontext() if slow else self._gate.turn_of(call):
            reply = await decide(call)
            until_sent.enter_context(self._courier.carrying(reply.messages))
            sent = asyncio.Event()
            until_sent.callback(sent.set)
            if any(not message.private for message in reply.messages):
                self._pins.refresh(call, answer, sent)
            else:
                self._pins.take_down_if_forgotten(call)
            pictures = answer.allowed.attach_files
            has_map = any(message.map for message in reply.messages)
            async with self._easels[call.channel] if has_map else nullcontext():
                parcels = [await self._courier.wrap(m, pictures=pictures) for m in reply.messages]
        return reply, parcels

    async def _done_in_time(self, work: asyncio.Task[Any], asked: discord.Interaction) -> bool:
        if self._gate.swamped:
            return False
        # The time on the way counts too, within reason: this machine's clock may be wrong.
        age = (discord.utils.utcnow() - asked.created_at).total_seconds()
        patience = 0 if self._gate.loaded else PATIENCE - max(age, 0)
        await asyncio.wait([work], timeout=max(PATIENCE_UNDER_LOAD, patience))
        return work.done()
