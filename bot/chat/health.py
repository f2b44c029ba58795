"""GET /health: 200 while every shard is connected and the database answers, else 503."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from bot.chat.client import Fivefoot
from bot.game.errors import RefusedError
from bot.service import StoreError

_DATABASE_SECONDS = 3


@asynccontextmanager
async def serving_health(client: Fivefoot, host: str, port: int) -> AsyncIterator[None]:
    async def health(_: web.Request) -> web.Response:
        checks = {"discord": client.connected, "database": await _database_answers(client)}
        well = all(checks.values()) and not client.limiter.closing
        body = {"ok": well, **checks, "in_flight": client.limiter.in_flight}
        return web.json_response(body, status=200 if well else 503)

    application = web.Application()
    application.router.add_get("/health", health)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise RefusedError(
                f"The health endpoint cannot listen on {host}:{port} ({error.strerror}). "
                "Change HEALTH_PORT or HEALTH_HOST."
            ) from None
        yield
    finally:
        await runner.cleanup()


async def _database_answers(client: Fivefoot) -> bool:
    try:
        await asyncio.wait_for(client.service.ping(), _DATABASE_SECONDS)
    except (StoreError, TimeoutError):
        return False
    return True
