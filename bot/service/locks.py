"""One command at a time in each channel, in the order they came."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.game import limits
from bot.game.errors import RefusedError


class ChannelLocks:
    """A lock exists only while it is held or awaited."""

    def __init__(self) -> None:
        self._locks: dict[int, asyncio.Lock] = {}
        self._callers: Counter[int] = Counter()

    @asynccontextmanager
    async def held(self, channel: int) -> AsyncIterator[None]:
        if self._callers[channel] > limits.WAITING_COMMANDS:
            raise RefusedError(
                f"This channel is busy: {limits.WAITING_COMMANDS} commands are waiting. "
                "Nothing has changed; try again in a moment."
            )
        self._callers[channel] += 1
        try:
            async with self._locks.setdefault(channel, asyncio.Lock()):
                yield
        finally:
            self._callers[channel] -= 1
            if not self._callers[channel]:
                del self._callers[channel], self._locks[channel]
