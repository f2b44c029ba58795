"""The service: its parts put together, opened and closed."""

import time
from typing import Self

from bot.service.base import Clock
from bot.service.delivery import Delivery
from bot.service.encounters import Encounters
from bot.service.following import Following
from bot.service.library import Library
from bot.service.obstacles import Obstacles
from bot.service.upkeep import Upkeep
from bot.service.uptime import Uptime
from bot.store.database import Database


class Service(Encounters, Delivery, Following, Library, Obstacles, Upkeep, Uptime):
    """The way to all stored data. Any method may raise StoreError, which says what to fix."""

    @classmethod
    async def open(cls, database_url: str, clock: Clock = time.time) -> Self:
        """Connect, and bring the tables up to date. Several processes may do so at once."""
        return cls(await Database.open(database_url), clock)

    async def close(self) -> None:
        """Finish the writes under way, and disconnect."""
        await self._database.close()
