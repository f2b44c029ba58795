"""Deletes data on request or when it expires, and stores the program's own small values."""

from collections.abc import Collection

from bot.service.base import DAY, Part
from bot.store import channels, messages, notes, pictures, saved_items, servers, users
from bot.store.shards import Shards

OFFER_DAYS = 180
IMPORT_DAYS = 7
LEFT_SERVER_DAYS = 30


class Upkeep(Part):
    async def forget_channel(self, channel: int) -> None:
        """Delete its encounters, history, buttons, alarms and pin, and pictures only it used."""
        await self._database.write(channels.forget, channel)
        self._snapshots.drop(channel)
        self.failed_posts.pop(channel, None)
        self._following.pop(channel, None)
        await self._database.write(pictures.drop_unused)

    async def forget_user(self, user: int) -> None:
        """Delete their characters, saved encounters and unit, and take their id off changes.

        Tokens and seats in running encounters stay: they belong to the channel's game.
        """
        played_in = await self._database.read(users.channels_played_in, user)
        await self._database.write(users.forget, user, played_in)
        await self._database.write(pictures.drop_unused)

    async def left(self, guild: int) -> None:
        """Marks a server as left, so that `sweep` deletes its data in LEFT_SERVER_DAYS."""
        await self._database.write(servers.mark_left, [guild], self._clock())
        self._not_left.clear()

    async def joined(self, guild: int) -> None:
        """Cancel `left`."""
        await self._database.write(servers.mark_present, [guild])

    async def used_in(self, guild: int, *, is_member: bool) -> None:
        """Cancels `left` for a server that sent an interaction. Writes only if it was marked.

        A server without the bot user is marked by every process that starts, so it is looked up
        each time. One with the bot user should have no mark, and is looked up once an hour.
        """
        if is_member and guild in self._not_left:
            return
        if await self._database.read(servers.left_since, guild) is not None:
            await self.joined(guild)
        self._not_left[guild] = None

    async def present_in(self, guilds: Collection[int], shards: Shards | None = None) -> None:
        """Given every server of these shards, catch up on joins and removals missed while down.

        Server 0 is the terminal's, and is never left.
        """
        stored, left = await self._database.read(servers.stored_and_left, shards)
        present = {0, *guilds}
        if gone := stored - present - left:
            await self._database.write(servers.mark_left, gone, self._clock())
            self._not_left.clear()
        if back := left & present:
            await self._database.write(servers.mark_present, back)

    async def sweep(self) -> None:
        """Delete what has expired or is no longer used. Run it about hourly, in any process."""
        now, database = self._clock(), self._database
        deadline = now - LEFT_SERVER_DAYS * DAY
        for guild in await database.read(servers.left_before, deadline):
            for channel in await database.read(channels.of_server, guild):
                await database.write(servers.forget_channel, guild, channel, deadline)
            await database.write(servers.forget, guild, deadline)
        await database.write(messages.expire, now - OFFER_DAYS * DAY)
        await database.write(saved_items.expire_imports, now - IMPORT_DAYS * DAY)
        await database.write(pictures.release_from_history)
        await database.write(pictures.drop_unused)

    async def note(self, key: str) -> str | None:
        """A small value of the program's own, such as the hash of its registered commands."""
        return await self._database.read(notes.get, key)

    async def set_note(self, key: str, value: str) -> None:
        await self._database.write(notes.put, key, value)

    async def ping(self) -> None:
        """Raises StoreError unless the database answers."""
        await self.note("ping")
