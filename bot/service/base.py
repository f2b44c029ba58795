"""The state that all parts of the service share."""

from collections.abc import Callable

from cachetools import FIFOCache, TTLCache

from bot.service.locks import ChannelLocks
from bot.service.snapshots import Snapshots
from bot.store.database import Database

Clock = Callable[[], float]  # seconds since 1970

DAY = 24 * 3600


class Part:
    """The base class of the service's parts. It holds the database, clock, locks and caches."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._locks = ChannelLocks()
        self._snapshots = Snapshots()
        # The ids of the latest messages that `act` stored and `keep` may skip.
        self._just_stored: FIFOCache[str, None] = FIFOCache(1000)
        # Servers that were found, within the last hour, not to be marked as left.
        self._not_left: TTLCache[int, None] = TTLCache(10_000, ttl=3600, timer=clock)
        self.hears_avrae = False  # this process is sent Avrae's messages
        self._following: dict[int, int] = {}  # the server of each channel that follows Avrae
        # Discord's error code for each channel with a failed post that no DM has heard of.
        self.failed_posts: dict[int, int] = {}
