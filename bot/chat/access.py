"""Where an interaction came from, and what keeps the bot from posting there."""

import discord

from bot.chat import faults
from bot.chat.faults import Code


class Access:
    def __init__(self, interaction: discord.Interaction) -> None:
        channel = interaction.channel
        self.allowed = interaction.app_permissions
        self.in_thread = isinstance(channel, discord.Thread)
        self.in_private_thread = isinstance(channel, discord.Thread) and channel.is_private()
        # A server can add the commands alone. It is then not among the bot's servers.
        self.has_bot_user = interaction.client.get_guild(interaction.guild_id or 0) is not None
        self._application = interaction.application_id
        self._bot = interaction.client.user

    @property
    def may_post(self) -> bool:
        allowed = self.allowed
        sending = allowed.send_messages_in_threads if self.in_thread else allowed.send_messages
        return allowed.view_channel and sending

    @property
    def how_to_invite(self) -> str:
        return (
            "This server has added my commands but not my bot user, so I cannot post the pinned "
            "board, reminders or skips. Someone with Manage Server can add it here: "
            f"<{faults.invite_address(self._application)}>"
        )

    @property
    def how_to_join_thread(self) -> str:
        mention = f" ({self._bot.mention})" if self._bot else ""
        return (
            f"This thread is private. @mention me{mention} in a message here, so that I can join "
            "it and post the board and reminders."
        )

    def explain(self, error: BaseException) -> str:
        """Says why a post here failed, and how to fix it."""
        return self.fix_for(faults.code_of(error)) or faults.explain(error, self._permissions)

    def fix_for(self, code: int) -> str | None:
        """Returns the fix for an error code that means no access or no permission, else None."""
        if code not in (Code.NO_ACCESS, Code.NO_PERMISSION):
            return None
        if not self.has_bot_user:
            return self.how_to_invite
        if self.in_private_thread and code == Code.NO_ACCESS:
            return self.how_to_join_thread
        place = "the channel that this thread is in" if self.in_thread else "this channel"
        return faults.lacking(self._permissions, place)

    @property
    def _permissions(self) -> str:
        return f"View Channel and Send Messages{' in Threads' if self.in_thread else ''}"
