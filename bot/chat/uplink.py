"""Shares the machine's upload line, so that first responses reach Discord in time.

The line is taken to be slow until uploads show that it is faster. A picture that would not arrive
in time is sent after a deferral, and uploads with no deadline wait while the line is full.

A home line can slow down at any moment. One upload can be abandoned when it does, but a crowd of
them leaves no room for the deferrals. So a crowd goes only at a speed seen in the last few seconds.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

SLOW_LINE = 62_500  # bytes a second: 0.5 Mbit/s
SLOWEST_LINE = SLOW_LINE / 8
QUEUED_SECONDS = 1.0  # uploads with no deadline fill the line this far ahead
SHORTEST_SAMPLE = 0.2  # seconds: a line can take one small burst faster than it can keep up
MEASURE_SECONDS = 600  # how long the fastest speed seen is believed
CROWD_MEASURE_SECONDS = 3  # the same, for uploads that share the line


class Uplink:
    def __init__(self) -> None:
        self.speed: float = SLOW_LINE
        self._measured = time.monotonic()
        self._latest_speed = 0.0
        self._latest_expires = 0.0
        self._clear_at = 0.0  # when what has been started should have gone out
        self._sending = 0
        self._waiting = 0
        self._queue = asyncio.Lock()
        self._one_ended = asyncio.Event()
        self._recent: deque[tuple[float, int]] = deque(maxlen=64)  # each one's start and size

    def seconds_for(self, size: int) -> float:
        """Estimates how long an upload started now would take, with all that is ahead of it."""
        return self._backlog() + self._waiting / self._crowd_speed() + size / self.speed

    def was_too_slow(self) -> None:
        """Lowers the estimate after an upload took longer than it said."""
        self.speed = max(min(self.speed / 2, SLOW_LINE), SLOWEST_LINE)
        self._measured = time.monotonic()
        self._latest_speed = 0
        self._recent.clear()

    @asynccontextmanager
    async def carrying(self, size: int, *, urgent: bool) -> AsyncIterator[None]:
        """Accounts for an upload. Unless it is urgent, first waits until the line has room."""
        if not size:
            yield
            return
        if not urgent:
            await self._wait_for_room(size)
        started = time.monotonic()
        self._clear_at = started + self._backlog() + size / self._crowd_speed()
        self._sending += size
        try:
            yield
            self._measure(started, size)
        finally:
            self._sending -= size
            self._one_ended.set()

    async def _wait_for_room(self, size: int) -> None:
        self._waiting += size
        try:
            async with self._queue:
                while (excess := self._seconds_until_room(size)) > 0:
                    self._one_ended.clear()
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._one_ended.wait(), excess)
        finally:
            self._waiting -= size

    def _seconds_until_room(self, size: int) -> float:
        return self._backlog() - max(QUEUED_SECONDS - size / self._crowd_speed(), 0)

    def _backlog(self) -> float:
        if not self._sending:
            return 0
        return min(max(self._clear_at - time.monotonic(), 0), self._sending / self._crowd_speed())

    def _crowd_speed(self) -> float:
        latest = self._latest_speed if time.monotonic() < self._latest_expires else 0
        return min(self.speed, max(latest, SLOW_LINE))

    def _measure(self, started: float, size: int) -> None:
        """Raises the estimate to the best speed that the latest finished uploads prove."""
        self._recent.append((started, size))
        now, carried, proven = time.monotonic(), 0, 0.0
        for start, each in sorted(self._recent, reverse=True):
            carried += each
            proven = max(proven, carried / max(now - start, SHORTEST_SAMPLE))
        if proven > self._latest_speed or now >= self._latest_expires:
            self._latest_speed, self._latest_expires = proven, now + CROWD_MEASURE_SECONDS
        if proven > self.speed:
            self.speed, self._measured = proven, now
        elif now - self._measured > MEASURE_SECONDS:
            self.speed, self._measured = max(proven, SLOW_LINE), now
