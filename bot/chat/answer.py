"""Answers one interaction: directly if there is time, otherwise after a private deferral.

A public deferral could not turn private, and filling one notifies nobody. So after a deferral the
public messages go to the channel, as they do whenever the interaction itself is lost.
"""

import asyncio
import logging
import time
from collections.abc import Sequence
from enum import Enum, auto

import discord

from bot.chat import components, faults
from bot.chat.access import Access
from bot.chat.faults import DISCORD_FAULTS, Code
from bot.chat.posting import OutgoingMessage, Poster, upload_size
from bot.commands.core.drawing import Drawn
from bot.views.reply import Form, Message

log = logging.getLogger(__name__)

# Discord waits three seconds, while discord.py would go on retrying for twenty-five.
FIRST_RESPONSE_SECONDS = 3.5
# A deferral must leave by this age: over a new, slow connection it takes most of a second.
DEFER_SECONDS = 1.8
ROUND_TRIP_SECONDS = 0.3
CROWDED_LINE_SECONDS = 0.4  # how much longer a deferral can take among other uploads
LONGEST_TRANSIT = 1.2  # an interaction that seems older means that this machine's clock is wrong


class Stage(Enum):
    WAITING = auto()
    DEFERRED = auto()
    ANSWERED = auto()
    LOST = auto()


class _SlowUploadError(TimeoutError):
    """A first response was abandoned for a deferral, and has yet to be sent."""


class Answer:
    """Sends the responses to one interaction, and tracks which kind Discord will accept next."""

    def __init__(self, interaction: discord.Interaction, poster: Poster) -> None:
        self._interaction = interaction
        self._poster = poster
        self._channel = interaction.channel_id or 0
        self._stage = Stage.WAITING
        self.access = Access(interaction)
        age = (discord.utils.utcnow() - interaction.created_at).total_seconds()
        self._defer_at = time.monotonic() + DEFER_SECONDS - min(max(age, 0), LONGEST_TRANSIT)
        self._gave_up_upload = False

    @property
    def seconds_left(self) -> float:
        """How long a direct answer may still take."""
        return self._defer_at - time.monotonic()

    @property
    def is_answered(self) -> bool:
        return self._stage is Stage.ANSWERED

    def hurry(self) -> None:
        """Gives up on a direct answer sooner, since a deferral may have to share the line."""
        self._defer_at -= CROWDED_LINE_SECONDS

    async def defer(self) -> None:
        try:
            async with asyncio.timeout(FIRST_RESPONSE_SECONDS):
                await self._interaction.response.defer(ephemeral=True, thinking=True)
            self._stage = Stage.DEFERRED
        except DISCORD_FAULTS as error:
            self._record_failure(error)
            if faults.code_of(error) == Code.ALREADY_ANSWERED and await self._is_thinking():
                self._stage = Stage.DEFERRED  # an attempt that was reported as failed had worked

    async def show_form(self, form: Form) -> None:
        if self._stage is not Stage.WAITING:
            await self.tell("I was too slow to open the form. Try again.")
            return
        try:
            await self._interaction.response.send_modal(components.modal(form))
        except DISCORD_FAULTS as error:
            self._record_failure(error)

    async def tell(self, text: str) -> bool:
        """Sends the user a private notice, such as an error. Returns whether it got through."""
        try:
            await self._send(Drawn(Message(text, private=True)))
        except DISCORD_FAULTS as error:
            self._record_failure(error)
            return False
        return self.is_answered

    async def deliver(self, messages: Sequence[OutgoingMessage]) -> None:
        # Only the first response can rewrite the message that was pressed.
        ordered = sorted(messages, key=lambda outgoing: not self._rewrites(outgoing.message))
        if ordered and self._stage is Stage.WAITING and not self._arrives_in_time(ordered[0]):
            await self.defer()
        settled = []
        for outgoing in ordered:
            if outgoing.message.private:
                await self._deliver_privately(outgoing)
            elif await self._deliver_publicly(outgoing):
                settled.append(outgoing.message.id)
        await self._poster.mark_posted(self._channel, *settled)

    async def finish(self) -> None:
        """Deletes the deferral's placeholder if no message has replaced it."""
        if self._stage is Stage.DEFERRED:
            try:
                await self._interaction.delete_original_response()
                self._stage = Stage.ANSWERED
            except DISCORD_FAULTS:
                await self.tell("Done.")

    def _arrives_in_time(self, first: OutgoingMessage) -> bool:
        size = upload_size(first.parts[0])
        left = self.seconds_left - ROUND_TRIP_SECONDS
        return not size or self._poster.uplink.seconds_for(size) <= left

    async def _send_parts(self, outgoing: OutgoingMessage) -> None:
        await self._poster.send_parts(outgoing, self._send, urgent=self._stage is Stage.WAITING)

    async def _deliver_privately(self, outgoing: OutgoingMessage) -> None:
        try:
            await self._send_parts(outgoing)
        except _SlowUploadError:
            await self._deliver_privately(outgoing)
        except DISCORD_FAULTS as error:
            self._record_failure(error)
            if faults.code_of(error) != Code.ALREADY_ANSWERED:
                cause = faults.explain(error, "Attach Files")
                await self.tell(f"I could not send you my answer. {cause}")

    async def _deliver_publicly(self, outgoing: OutgoingMessage) -> bool:
        """Returns False if the outbox should try again later."""
        if self._stage in (Stage.WAITING, Stage.ANSWERED):
            try:
                await self._send_parts(outgoing)
                return True
            except _SlowUploadError:
                pass
            except DISCORD_FAULTS as error:
                self._record_failure(error)
            first = outgoing.parts[0].message
            if await self._poster.is_in_channel(self._channel, first, after=self._interaction.id):
                del outgoing.parts[0]
        if self._stage is Stage.LOST:
            return await self._poster.post_or_log(self._channel, outgoing)
        try:
            await self._poster.post(self._channel, outgoing)
        except DISCORD_FAULTS as error:
            return await self._explain_unposted(outgoing, error)
        if self._stage is Stage.WAITING:
            await self.tell("Done: my answer is in the channel.")
        return True

    async def _explain_unposted(self, outgoing: OutgoingMessage, error: BaseException) -> bool:
        self._record_failure(error)
        if faults.is_temporary(error):
            await self.tell("That is done, but Discord would not take my post. I will try again.")
            return False
        if self.access.has_bot_user:
            cause = self.access.explain(error)
            await self.tell(f"That is done, but I could not post it in the channel. {cause}")
        else:  # the DM is told once why
            await self.tell("Done.")
        try:  # a follow-up needs no permission
            await self._poster.send_parts(outgoing, self._follow_up)
        except DISCORD_FAULTS as second:
            self._record_failure(second)
        return True

    async def _send(self, part: Drawn) -> None:
        if self._stage is Stage.WAITING:
            await self._respond_or_defer(part)
        elif self._stage is Stage.DEFERRED:
            await self._interaction.edit_original_response(**components.edited_message(part))
            self._stage = Stage.ANSWERED
        else:
            await self._follow_up(part)

    async def _respond_or_defer(self, part: Drawn) -> None:
        """Sends the first response, but defers instead if its upload is about to be too late."""
        may_give_up = upload_size(part) and not self._gave_up_upload
        seconds = max(self.seconds_left, ROUND_TRIP_SECONDS) if may_give_up else None
        try:
            async with asyncio.timeout(seconds or FIRST_RESPONSE_SECONDS):
                await self._respond(part)
            self._stage = Stage.ANSWERED
        except TimeoutError:
            if not may_give_up:
                raise
            self._gave_up_upload = True
            self._poster.uplink.was_too_slow()  # first, so that others leave the deferral room
            await self.defer()
            if not self.is_answered:  # else the upload had arrived after all
                raise _SlowUploadError from None

    async def _respond(self, part: Drawn) -> None:
        response = self._interaction.response
        if self._rewrites(part.message):
            try:
                await response.edit_message(**components.edited_message(part))
                return
            except discord.NotFound as error:
                if error.code != Code.UNKNOWN_MESSAGE:  # else it was dismissed: send a new one
                    raise
        await response.send_message(ephemeral=part.message.private, **components.new_message(part))

    async def _follow_up(self, part: Drawn) -> None:
        if self._stage is Stage.ANSWERED:
            arguments = components.new_message(part)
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

    def _record_failure(self, error: BaseException) -> None:
        code = faults.code_of(error)
        if code == Code.ALREADY_ANSWERED:
            self._stage = Stage.ANSWERED
            return
        too_late = code == Code.UNKNOWN_INTERACTION or isinstance(error, TimeoutError)
        if too_late and self._stage is Stage.WAITING:
            self._stage = Stage.LOST
        cause = self.access.explain(error)
        log.warning("An answer in channel %d did not get through. %s", self._channel, cause)
