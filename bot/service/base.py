"""What every part of the service works with."""

from collections.abc import Callable

from bot.store.database import Database

Clock = Callable[[], float]  # seconds since 1970

HOUR = 3600
DAY = 24 * HOUR


class Part:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
