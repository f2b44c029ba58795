"""Remembers what kept the bot from posting, until a DM has been told."""

from bot.service.base import Part
from bot.store import notes


class Obstacles(Part):
    async def load_failed_posts(self) -> None:
        stored = await self._database.read(notes.starting_with, notes.FAILED_POST)
        self.failed_posts.update({int(channel): int(code) for channel, code in stored.items()})

    async def post_failed(self, channel: int, code: int) -> None:
        self.failed_posts[channel] = code
        await self._database.write(notes.put, f"{notes.FAILED_POST}{channel}", str(code))

    async def forget_failed_post(self, channel: int) -> None:
        self.failed_posts.pop(channel, None)
        await self._database.write(notes.drop, f"{notes.FAILED_POST}{channel}")

    async def was_told_to_invite(self, guild: int) -> bool:
        """Returns whether a server without the bot user has been given the invite address."""
        return await self._database.read(notes.get, f"{notes.TOLD_TO_INVITE}{guild}") is not None

    async def told_to_invite(self, guild: int) -> None:
        await self._database.write(notes.put, f"{notes.TOLD_TO_INVITE}{guild}", "")
