"""The settings, from the environment and from `.env`, checked before anything starts."""

import io
import os
import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from dotenv import dotenv_values
from msgspec import Meta, Struct

from bot.game.errors import RefusedError
from bot.game.phrases import quoted
from bot.maps.decoding import decode_text

TOKEN_HELP = (
    "To get one, create an application at https://discord.com/developers/applications, "
    "press Reset Token on its Bot page, and put DISCORD_TOKEN=... in the environment "
    "or in a file called .env in this folder."
)


class Settings(Struct, frozen=True, kw_only=True, rename="upper"):
    discord_token: Annotated[str, Meta(pattern=r"^[!-~]*$")] = ""
    database_url: str = "sqlite+aiosqlite:///fivefoot.db"
    shard_count: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    shard_ids: Annotated[str, Meta(pattern=r"^\d{1,4}(-\d{1,4})?([, ]+\d{1,4}(-\d{1,4})?)*$")] = ""
    health_port: Annotated[int, Meta(ge=1, le=65_535)] | None = None
    health_host: str = "127.0.0.1"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    follow_avrae: bool = False
    avrae_user_id: Annotated[int, Meta(ge=1)] = 261302296103747584

    def __repr__(self) -> str:
        return "Settings(…)"  # two of the fields are secrets

    @property
    def shards(self) -> list[int] | None:
        """The shards that this process runs, or None for all of them."""
        spans = re.findall(r"(\d+)(?:-(\d+))?", self.shard_ids)
        ends = [sorted((int(first), int(last or first))) for first, last in spans]
        return sorted({shard for low, high in ends for shard in range(low, high + 1)}) or None


_EXPECTED = {
    "DISCORD_TOKEN": "the bot's token alone, with no spaces or accents in it",
    "SHARD_COUNT": "a whole number from 1 to 10000",
    "SHARD_IDS": "shard numbers, such as 0,1 or 0-3",
    "HEALTH_PORT": "a port number from 1 to 65535",
    "LOG_LEVEL": "debug, info, warning or error",
    "FOLLOW_AVRAE": "true or false",
    "AVRAE_USER_ID": "the number that Copy User ID gives for your Avrae in Discord",
}


def load_settings(env_file: Path = Path(".env")) -> Settings:
    """Read and check the settings. The environment overrides the file; empty means unset."""
    sources = (_read(env_file), os.environ)
    values = {
        field.encode_name: value
        for field in msgspec.structs.fields(Settings)
        for source in sources
        if (value := (source.get(field.encode_name) or "").strip().strip("\"'"))
    }
    values["DISCORD_TOKEN"] = values.get("DISCORD_TOKEN", "").removeprefix("Bot ")
    values["LOG_LEVEL"] = values.get("LOG_LEVEL", "info").lower()
    for name, value in values.items():
        try:
            msgspec.convert({name: value}, Settings, strict=False)
        except msgspec.ValidationError:
            found = "" if name == "DISCORD_TOKEN" else f", not {quoted(value)}"
            raise RefusedError(f"{name} must be {_EXPECTED[name]}{found}.") from None
    settings = msgspec.convert(values, Settings, strict=False)
    _check_shards(settings)
    return settings


def _read(path: Path) -> dict[str, str | None]:
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise RefusedError(f"{path} cannot be read: {error.strerror}.") from None
    text = decode_text(data) if data else ""  # Windows PowerShell's `>` writes UTF-16
    values = dotenv_values(stream=io.StringIO(text), interpolate=False)
    return {name.upper(): value for name, value in values.items()}


def _check_shards(settings: Settings) -> None:
    shards, count = settings.shards, settings.shard_count
    if shards and count is None:
        raise RefusedError("SHARD_IDS needs SHARD_COUNT, the number of shards over all processes.")
    if shards and count and shards[-1] >= count:
        raise RefusedError(
            f"SHARD_IDS has {shards[-1]}, but with SHARD_COUNT={count} "
            f"the shards are 0 to {count - 1}."
        )
