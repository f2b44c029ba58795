"""Connects to Discord, and explains why a connection or a login failed."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import aiohttp
import discord

from bot.certificates import trusting_context
from bot.chat import faults
from bot.chat.faults import DISCORD_FAULTS
from bot.config import TOKEN_HELP
from bot.game.errors import RefusedError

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

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def connector() -> aiohttp.TCPConnector:
    return aiohttp.TCPConnector(limit=0, ssl=trusting_context())


@asynccontextmanager
async def logged_in(token: str) -> AsyncIterator[discord.Client]:
    """Yields a client that can make requests. It starts no gateway session."""
    intents = discord.Intents(guilds=True)
    with explaining_faults():
        async with discord.Client(intents=intents, connector=connector()) as client:
            await client.login(token)
            yield client


def may_read_messages(client: discord.Client) -> bool:
    """Returns whether Message Content Intent is switched on in the portal."""
    flags = client.application_flags
    return flags.gateway_message_content or flags.gateway_message_content_limited


@contextmanager
def explaining_faults() -> Iterator[None]:
    """Raises RefusedError for what the owner must fix, and ConnectionError for the rest."""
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
    except aiohttp.ClientConnectorCertificateError as error:
        raise ConnectionError(faults.bad_certificate(error)) from None
    except (*DISCORD_FAULTS, discord.GatewayNotFound) as error:
        raise ConnectionError(
            f"Discord cannot be reached ({type(error).__name__}). "
            "Check this machine's network, and https://discordstatus.com."
        ) from None
