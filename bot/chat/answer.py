"""Answering one interaction: directly if there is time, else by a private deferral.

A public deferral could not turn private, and filling one notifies nobody. So after a deferral the
public messages go to the channel, as they do whenever the interaction itself is lost.
"""

import asyncio
import logging
from collections.abc import Sequence
from enum import Enum, auto

import discord

from bot.chat import faults, wire
from bot.chat.courier import Courier, Parcel
from bot.chat.faults import DISCORD_FAULTS, Code
from bot.commands.core.drawing import Drawn
from bot.views.reply import Form, Message

log = logging.getLogger(__name__)

# Discord waits three seconds, while discord.py would go on retrying for twenty-five.
FIRST_RESPONSE_SECONDS = 3.5
QUICK_UPLOAD_BYTES = 1 << 20


class Stage(Enum):
    WAITING = auto()
    DEFERRED = auto()
    ANSWERED = auto()
    LOST = auto()


class Answer:
    def __init__(self, interaction: discord.Interaction, courier: Courier) -> None:
        self._interaction = interaction
        self._courier = courier
        self._channel = interaction.channel_id or 0
        self._stage = Stage.WAITING
        self.allowed = interaction.app_permissions
        self.in_thread = isinstance(interaction.channel, discord.Thread)

    async def defer(self) -> None:
        try:
            async with asyncio.timeout(FIRST_RESPONSE_SECONDS):
                await self._interaction.response.defer(ephemeral=True, thinking=True)
            self._stage = Stage.DEFERRED
        except DISCORD_FAULTS as error:
            self._note(error)
            if faults.code_of(error) == Code.ALREADY_ANSWERED and await self._is_thinking():
                self._stage = Stage.DEFERRED  # an attempt that was reported as failed had worked

    async def show_form(self, form: Form) -> None:
        if self._stage is not Stage.WAITING:
            await self.tell("I was too slow to open the form. Try again.")
            return
        try:
            await self._interaction.response.send_modal(wire.modal(form))
        except DISCORD_FAULTS as error:
            self._note(error)

    async def tell(self, text: str) -> None:
        """Say something of our own to the user alone."""
        try:
            await self._send(Drawn(Message(text, private=True)))
        except DISCORD_FAULTS as error:
            self._note(error)

    async def deliver(self, parcels: Sequence[Parcel]) -> None:
        size = sum(len(file.data) for parcel in parcels for file in parcel.message.files)
        if self._stage is Stage.WAITING and size > QUICK_UPLOAD_BYTES:
            await self.defer()
        # Only the first response can rewrite the message that was pressed.
        settled = []
        for parcel in sorted(parcels, key=lambda parcel: not self._rewrites(parcel.message)):
            if parcel.message.private:
                await self._deliver_privately(parcel)
            elif await self._deliver_publicly(parcel):
                settled.append(parcel.message.id)
        await self._courier.strike_off(self._channel, *settled)

    async def finish(self) -> None:
        """Take away a deferral that nothing has filled."""
        if self._stage is Stage.DEFERRED:
            try:
                await self._interaction.delete_original_response()
                self._stage = Stage.ANSWERED
            except DISCORD_FAULTS:
                await self.tell("Done.")

    async def _deliver_privately(self, parcel: Parcel) -> None:
        try:
            await self._courier.hand_over(parcel, self._send)
        except DISCORD_FAULTS as error:
            self._note(error)
            if faults.code_of(error) != Code.ALREADY_ANSWERED:
                cause = faults.explain(error, "Attach Files")
                await self.tell(f"I could not send you my answer. {cause}")

    async def _deliver_publicly(self, parcel: Parcel) -> bool:
        """Returns False if the outbox should try again later."""
        if self._stage in (Stage.WAITING, Stage.ANSWERED):
            try:
                await self._courier.hand_over(parcel, self._send)
                return True
            except DISCORD_FAULTS as error:
                self._note(error)
            first = parcel.parts[0].message
            if await self._courier.shows(self._channel, first, after=self._interaction.id):
                del parcel.parts[0]
        if self._stage is Stage.LOST:
            return await self._courier.announce(self._channel, parcel)
        try:
            await self._courier.post(self._channel, parcel)
        except DISCORD_FAULTS as error:
            return await self._explain_unposted(parcel, error)
        if self._stage is Stage.WAITING:
            await self.tell("Done: my answer is in the channel.")
        return True

    async def _explain_unposted(self, parcel: Parcel, error: BaseException) -> bool:
        self._note(error)
        if faults.is_passing(error):
            await self.tell("That is done, but Discord would not take my post. I will try again.")
            return False
        cause = faults.explain(error, faults.posting_permissions(self.in_thread))
        await self.tell(f"That is done, but I could not post it in the channel. {cause}")
        try:  # a follow-up needs no permission
            await self._courier.hand_over(parcel, self._follow_up)
        except DISCORD_FAULTS as second:
            self._note(second)
        return True

    async def _send(self, part: Drawn) -> None:
        if self._stage is Stage.WAITING:
            async with asyncio.timeout(FIRST_RESPONSE_SECONDS):
                await self._respond(part)
            self._stage = Stage.ANSWERED
        elif self._stage is Stage.DEFERRED:
            await self._interaction.edit_original_response(**wire.edited_message(part))
            self._stage = Stage.ANSWERED
        else:
            await self._follow_up(part)

    async def _respond(self, part: Drawn) -> None:
        response = self._interaction.response
        if self._rewrites(part.message):
            try:
                await response.edit_message(**wire.edited_message(part))
                return
            except discord.NotFound as error:
                if error.code != Code.UNKNOWN_MESSAGE:  # else it was dismissed: send a new one
                    raise
        await response.send_message(ephemeral=part.message.private, **wire.new_message(part))

    async def _follow_up(self, part: Drawn) -> None:
        if self._stage is Stage.ANSWERED:
            arguments = wire.new_message(part)
            await self._interaction.followup.send(ephemeral=part.message.private, **arguments)

    def _rewrites(self, message: Message) -> bool:
        pressed = self._interaction.message
        on_private = pressed is not None and pressed.flags.ephemeral
        return message.replaces and message.private and on_private and self._stage is Stage.WAITING

    async def _is_thinking(self) -> bool:
        try:
            return (await self._interaction.original_response()).flags.loading
        except DISCORD_FAULTS:
            return False

    def _note(self, error: BaseException) -> None:
        code = faults.code_of(error)
        if code == Code.ALREADY_ANSWERED:
            self._stage = Stage.ANSWERED
            return
        too_late = code == Code.UNKNOWN_INTERACTION or isinstance(error, TimeoutError)
        if too_late and self._stage is Stage.WAITING:
            self._stage = Stage.LOST
        cause = faults.explain(error, faults.posting_permissions(self.in_thread))
        log.warning("An answer in channel %d did not get through. %s", self._channel, cause)
