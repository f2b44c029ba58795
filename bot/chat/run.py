"""Runs the bot's process, from start to a clean stop."""

import asyncio
import gc
import logging
import signal
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress

import discord

from bot.chat import memory
from bot.chat.client import Fivefoot
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.logs import start_logging
from bot.config import TOKEN_HELP, Settings
from bot.game.errors import RefusedError
from bot.service import Service

log = logging.getLogger(__name__)

BAD_TOKEN = f"Discord does not accept DISCORD_TOKEN: it is mistyped, or was reset. {TOKEN_HELP}"
SWITCH_IS_OFF = (
    "FOLLOW_AVRAE needs Message Content Intent, which is off. Switch it on under Privileged "
    "Gateway Intents, on the Bot page at https://discord.com/developers/applications, and restart."
)
_CLOSE_CODES = {
    4004: BAD_TOKEN,
    4010: "Discord does not accept these shards. Check SHARD_COUNT and SHARD_IDS.",
    4011: "The bot is in too many servers for its shards. Raise SHARD_COUNT, or leave it out.",
}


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
        client = Fivefoot(service, settings.shard_count, settings.shards, avrae)
        await stack.enter_async_context(client)
        if settings.health_port:
            from bot.chat.health import serving_health  # aiohttp's server is slow to import

            health = serving_health(client, settings.health_host, settings.health_port)
            await stack.enter_async_context(health)
        gc.freeze()  # or each full collection walks all that was imported, and holds up a reply
        await _serve(client, settings.discord_token, stopping)
    log.info("Stopped.")


async def _may_follow_avrae(settings: Settings) -> bool:
    """Checks the portal's switch first: Discord disconnects a bot that asks without it."""
    if not settings.follow_avrae:
        return False
    with _explaining_faults():
        async with discord.Client(intents=discord.Intents(guilds=True)) as client:
            await client.login(settings.discord_token)
            flags = client.application_flags
    if flags.gateway_message_content or flags.gateway_message_content_limited:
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
    with _explaining_faults():
        await client.start(token)


@contextmanager
def _explaining_faults() -> Iterator[None]:
    try:
        yield
    except discord.PrivilegedIntentsRequired:  # switched off since the start; a restart goes on
        raise ConnectionError(SWITCH_IS_OFF) from None
    except discord.LoginFailure:
        raise RefusedError(BAD_TOKEN) from None
    except discord.ConnectionClosed as error:
        if error.code in _CLOSE_CODES:
            raise RefusedError(_CLOSE_CODES[error.code]) from None
        raise ConnectionError(f"Discord closed the connection (code {error.code}).") from None
    except (*DISCORD_FAULTS, discord.GatewayNotFound) as error:
        raise ConnectionError(
            f"Discord cannot be reached ({type(error).__name__}). "
            "Check this machine's network, and https://discordstatus.com."
        ) from None
