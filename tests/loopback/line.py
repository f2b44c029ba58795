"""The line between the bot and the loopback Discord: its latency and its upload speed."""

import asyncio
import time
from dataclasses import dataclass, field

from aiohttp import web

_SLICE = 1460  # uploads take turns a packet at a time, much as TCP connections share a line
_HEADERS = 400
_HANDSHAKE_TRIPS = 2  # TCP, then TLS


@dataclass
class Line:
    latency: float = 0  # seconds for a round trip
    megabits_up: float | None = None
    _free_at: float = 0
    _connections: set = field(default_factory=set)

    async def carry(self, request, handler):
        if not (self.latency or self.megabits_up):
            return await handler(request)
        if request.protocol not in self._connections:
            self._connections.add(request.protocol)
            await asyncio.sleep(_HANDSHAKE_TRIPS * self.latency)
        try:
            await self._upload(request, _HEADERS + len(await request.read()))
        except ConnectionError:
            return web.Response(status=400)
        await asyncio.sleep(self.latency / 2)
        response = await handler(request)
        await asyncio.sleep(self.latency / 2)
        return response

    async def _upload(self, request, size):
        if not self.megabits_up:
            return
        speed = self.megabits_up * 125_000
        most = max(_SLICE, speed / 50)  # a sleep is too coarse to time a shorter slice
        while size > 0:
            if request.transport is None:
                raise ConnectionResetError  # the bot gave up on it
            self._free_at = max(self._free_at, time.monotonic()) + min(size, most) / speed
            size -= most
            await asyncio.sleep(self._free_at - time.monotonic())


def slow_line():
    return Line(latency=0.3, megabits_up=0.5)
