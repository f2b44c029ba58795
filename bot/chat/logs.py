"""Plain log lines that hold no secret, with a traceback only for what is a bug."""

import copy
import logging
import re

import discord

from bot.chat.faults import DISCORD_FAULTS
from bot.config import Settings
from bot.service import StoreError

_EXPECTED = (*DISCORD_FAULTS, discord.ConnectionClosed, discord.GatewayNotFound, StoreError)
# An interaction's token in an address, and a database's password.
_SECRETS = re.compile(r"(/(?:interactions|webhooks)/\d+/)[\w.-]+|(://[^\s:/@]*:)\S+(?=@)")


class PlainFormatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        cause = ""
        if isinstance(error, _EXPECTED):
            record = copy.copy(record)
            record.exc_info = record.exc_text = None
            cause = f" ({' '.join(str(error).split()) or type(error).__name__})"
        line = (super().format(record) + cause).replace(self._token, "[token]")
        return _SECRETS.sub(r"\1\2[secret]", line)


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(PlainFormatter(settings.discord_token))
    # The libraries' own debug lines hold whole messages and queries, with the DM's secrets.
    libraries = logging.ERROR if settings.log_level == "error" else logging.WARNING
    logging.basicConfig(level=libraries, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(settings.log_level.upper())
