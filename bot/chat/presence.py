"""Tells the service which servers still use the bot, so that their games are not deleted.

A server can add the commands without the bot user. Discord then leaves it out of the bot's list of
servers, just like one that removed the bot, and only its interactions show that it still plays.
"""

import logging

import discord

from bot.service import Service, Shards, StoreError

log = logging.getLogger(__name__)


class Presence:
    def __init__(self, client: discord.Client, service: Service, shards: Shards | None) -> None:
        self._client = client
        self._service = service
        self._shards = shards
        self._unlisted: set[int] = set()  # servers without the bot user, heard from lately
        self._checking: set[int] = set()

    async def compare_with_discord(self) -> None:
        """Marks the servers that Discord no longer lists as left, and clears the rest."""
        await self._service.present_in([guild.id for guild in self._client.guilds], self._shards)
        # Interactions arrive before the list does, and those must count too.
        unlisted, self._unlisted = self._unlisted, set()
        for guild in unlisted:
            await self._service.used_in(guild, is_member=False)

    async def heard_from(self, guild: int) -> None:
        """Clears the server's mark, if it has one. Call it for every interaction."""
        is_member = self._client.get_guild(guild) is not None
        if not is_member:
            self._unlisted.add(guild)
        if guild in self._checking:
            return
        self._checking.add(guild)
        try:
            await self._service.used_in(guild, is_member=is_member)
        except StoreError as error:
            log.warning("Could not note that server %d still uses the bot. %s", guild, error)
        finally:
            self._checking.remove(guild)
