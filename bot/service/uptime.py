"""Tracks when the bot could take commands, so that nobody is skipped for its absence."""

from bot.service.base import Part
from bot.store import downtime
from bot.store.shards import Shards

LONGEST_PAUSE = 10  # seconds between two calls of `is_up`, beyond which the bot was down
NOTE_SECONDS = 60  # so a restart can give a player up to this much more than they lost


class Uptime(Part):
    _last_up: float | None = None
    _last_noted = 0.0

    async def is_up(self, shards: Shards | None = None) -> None:
        """Call this every second while connected, before claiming alarms.

        After a restart, a lost connection or the machine's sleep, it postpones the skips.
        """
        now, last = self._clock(), self._last_up
        if last is None or now - last > LONGEST_PAUSE:
            for channel in await self._database.write(downtime.discount, shards, last, now):
                self._snapshots.drop(channel)
            self._last_noted = now
        elif now - self._last_noted >= NOTE_SECONDS:
            await self._database.write(downtime.note_up, shards, now)
            self._last_noted = now
        self._last_up = self._clock()
