"""Decides which commands run and when, given duplicates, floods, overload and shutdown.

Only commands in flight are counted, so nobody who waits for each answer is ever held back.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Coroutine, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager
from weakref import WeakValueDictionary

from cachetools import FIFOCache

from bot.game.limits import WAITING_COMMANDS
from bot.service import Call

CAPACITY = 500
MEMBER_CAPACITY = CAPACITY // 2
MEMBER_AT_ONCE = 2
LOADED_AT = 8
OVERLOADED_AT = 64
# With this many waiting in a channel, a member's commands pause for longer than they run.
FLOOD_AT = 8
PAUSE_FACTOR, LONGEST_PAUSE = 3, 0.5

RESTARTING = "I am restarting, and have not done that. Try again in a moment."
BUSY = "I am too busy just now, and have not done that. Try again in a moment."
FLOODING = (
    "Too many of your commands are waiting ({limit} is the limit), so I have not done that one. "
    "Let them finish, then try again."
)


class Queues:
    """A first-come queue for each key, which exists only while someone is in it."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._queues: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> asyncio.Semaphore:
        return self._queues.setdefault(key, asyncio.Semaphore(self._at_once))


class RateLimiter:
    def __init__(self) -> None:
        self.closing = False
        self.in_flight = 0
        self._members = Queues(MEMBER_AT_ONCE)
        self._member_channels = Queues(1)
        self._waiting: Counter[Hashable] = Counter()
        self._pauses: dict[Hashable, float] = {}
        self._seen: FIFOCache[int, None] = FIFOCache(4096)
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def loaded(self) -> bool:
        return self.in_flight >= LOADED_AT

    @property
    def overloaded(self) -> bool:
        """Whether a new command is sure to wait too long for a direct answer."""
        return self.in_flight >= OVERLOADED_AT

    @asynccontextmanager
    async def turn_of(self, call: Call) -> AsyncIterator[None]:
        """Waits until the member may run a command: one at a time in a channel, and two in all."""
        key, now = (call.actor.id, call.channel), asyncio.get_running_loop().time
        async with self._member_channels[key]:
            if (pause := self._pauses.pop(key, 0)) and not self.closing:
                await asyncio.sleep(pause)
            async with self._members[call.actor.id]:
                started = now()
                yield
            if self._waiting[key] >= FLOOD_AT:
                self._pauses[key] = min(PAUSE_FACTOR * (now() - started), LONGEST_PAUSE)

    def is_new(self, interaction_id: int) -> bool:
        """Returns False for a recent duplicate from Discord. The journal catches older ones."""
        new = interaction_id not in self._seen
        self._seen[interaction_id] = None
        return new

    def refusal(self, call: Call) -> str | None:
        if self.closing:
            return RESTARTING
        for key, limit in self._limits(call).items():
            if self._waiting[key] >= limit:
                return FLOODING.format(limit=limit)
        return BUSY if self.in_flight >= CAPACITY else None

    @contextmanager
    def admitted(self, call: Call) -> Iterator[None]:
        keys = self._limits(call).keys()
        self.in_flight += 1
        self._waiting.update(keys)
        try:
            yield
        finally:
            self.in_flight -= 1
            for key in keys:
                self._waiting[key] -= 1
                if not self._waiting[key]:
                    del self._waiting[key]
                    self._pauses.pop(key, None)

    def start(self, work: Coroutine[object, object, None]) -> asyncio.Task[None]:
        """Starts a task that a shutdown will wait for."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def drain(self, seconds: float) -> int:
        """Refuses new commands and waits for running tasks. Returns how many it had to cancel."""
        self.closing = True
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        while self._tasks and loop.time() < deadline:
            await asyncio.wait(self._tasks, timeout=deadline - loop.time())
        unfinished = [task for task in self._tasks if task.cancel()]
        await asyncio.gather(*unfinished, return_exceptions=True)
        return len(unfinished)

    def _limits(self, call: Call) -> dict[Hashable, int]:
        member = call.actor.id
        return {(member, call.channel): WAITING_COMMANDS, member: MEMBER_CAPACITY}
