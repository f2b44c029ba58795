"""Runs the bot's process, from start to a clean stop."""

import asyncio
import logging
import signal
from contextlib import AsyncExitStack, suppress

from bot.chat import memory
from bot.chat.client import Fivefoot
from bot.chat.login import SWITCH_IS_OFF, connector, explaining_faults, logged_in, may_read_messages
from bot.chat.logs import start_logging
from bot.config import Settings
from bot.service import Service

log = logging.getLogger(__name__)


async def run(settings: Settings) -> None:
    """Serves until SIGTERM or Ctrl+C. Raises RefusedError for a setting the owner must fix."""
    start_logging(settings)
    memory.share_one_heap()
    stopping = asyncio.Event()
    with suppress(NotImplementedError):  # on Windows, Ctrl+C cancels this task instead
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with AsyncExitStack() as stack:
        service = await Service.open(settings.database_url)
        stack.push_async_callback(service.close)
        avrae = settings.avrae_user_id if await _may_follow_avrae(settings) else None
        client = Fivefoot(service, settings.shard_count, settings.shards, avrae, connector())
        await stack.enter_async_context(client)
        if settings.health_port:
            from bot.chat.health import serving_health  # aiohttp's server is slow to import

            health = serving_health(client, settings.health_host, settings.health_port)
            await stack.enter_async_context(health)
        memory.collect_garbage_seldom()
        await _serve(client, settings.discord_token, stopping)
    log.info("Stopped.")


async def _may_follow_avrae(settings: Settings) -> bool:
    """Checks the portal's switch first: Discord disconnects a bot that asks without it."""
    if not settings.follow_avrae:
        return False
    async with logged_in(settings.discord_token) as client:
        if may_read_messages(client):
            return True
    log.warning("%s Until then I run without following Avrae.", SWITCH_IS_OFF)
    return False


async def _serve(client: Fivefoot, token: str, stopping: asyncio.Event) -> None:
    connection = asyncio.create_task(_connect(client, token))
    connection.add_done_callback(lambda _: stopping.set())
    try:
        await stopping.wait()
    finally:
        await client.drain()
        connection.cancel()
        with suppress(asyncio.CancelledError):
            await connection


async def _connect(client: Fivefoot, token: str) -> None:
    with explaining_faults():
        await client.start(token)
