"""`fivefoot doctor`: checks the set-up from the settings to each server, and changes nothing."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Literal

import discord

from bot.chat import faults
from bot.chat.faults import DISCORD_FAULTS, PERMISSIONS
from bot.chat.login import SWITCH_IS_OFF, logged_in, may_read_messages
from bot.config import TOKEN_HELP, Settings, load_settings
from bot.game.errors import RefusedError
from bot.service import StoreError, check_database

PORTAL = "https://discord.com/developers/applications"
_SCOPES = ("bot", "applications.commands")
_NAMES = {"read_messages": "View Channel", "send_messages_in_threads": "Send Messages in Threads"}
# Nothing that the bot sends needs Embed Links, and a board works unpinned.
_OPTIONAL = discord.Permissions(embed_links=True, pin_messages=True)


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "warn", "FAIL", "skip"]
    subject: str
    text: str

    def __str__(self) -> str:
        line = f"{self.subject}: {self.text}"  # a server's name can hold anything
        return f"{self.verdict:<5}" + "".join(c if c.isprintable() else " " for c in line)


async def doctor(say: Callable[[str], None]) -> bool:
    """Says one line for each check, and returns whether none of them failed."""
    healthy = True
    async for finding in _findings():
        say(str(finding))
        healthy &= finding.verdict != "FAIL"
    return healthy


async def _findings() -> AsyncIterator[Finding]:
    try:
        settings = load_settings()
    except RefusedError as error:
        yield Finding("FAIL", "Settings", str(error))
        yield Finding("skip", "Database and Discord", "Fix the settings first.")
        return
    yield Finding("ok", "Settings", "All are valid.")
    try:
        yield Finding("ok", "Database", await check_database(settings.database_url))
    except StoreError as error:
        yield Finding("FAIL", "Database", str(error))
    try:
        async for finding in _ask_discord(settings):
            yield finding
    except (RefusedError, ConnectionError) as error:
        yield Finding("FAIL", "Token" if isinstance(error, RefusedError) else "Discord", str(error))
        yield Finding("skip", "Portal and servers", "Fix that first.")


async def _ask_discord(settings: Settings) -> AsyncIterator[Finding]:
    if not settings.discord_token:
        raise RefusedError(f"DISCORD_TOKEN is not set. {TOKEN_HELP}")
    async with logged_in(settings.discord_token) as client:
        assert client.application
        assert client.user
        yield Finding("ok", "Token", f"Discord accepts it, for {client.user}.")
        yield _install_scopes(client.application)
        yield _intents(settings.follow_avrae, may_read_messages(client))
        yield _endpoint(client.application)
        servers = [server async for server in client.fetch_guilds(limit=None, with_counts=False)]
        if not servers:
            invite = faults.invite_address(client.application.id)
            yield Finding("warn", "Servers", f"The bot is in none yet. Add it at {invite}")
        for server in servers:
            yield await _permissions(client, server, client.user.id)


def _install_scopes(application: discord.AppInfo) -> Finding:
    subject, config = "Install scopes", application.guild_integration_config
    fix = f"On the Installation page at {PORTAL},"
    if config is None and application.user_integration_config:
        return Finding("FAIL", subject, f"No server can add the bot. {fix} tick Guild Install.")
    install = (config and config.oauth2_install_params) or application.install_params
    if install is None or application.custom_install_url:
        invite = faults.invite_address(application.id)
        return Finding("ok", subject, f"The portal's own link is not in use. Invite with {invite}")
    if missing := [scope for scope in _SCOPES if scope not in install.scopes]:
        return Finding(
            "FAIL",
            subject,
            f"The Add App button installs only part of the bot. {fix} add "
            f"{' and '.join(missing)} to the scopes of Guild Install.",
        )
    if lacking := _lacking(install.permissions):
        text = f"{fix} add these to the permissions of Guild Install: {_named(lacking)}."
        return Finding("warn", subject, text)
    return Finding("ok", subject, "Guild Install has both scopes and every permission.")


def _intents(follows_avrae: bool, switched_on: bool) -> Finding:
    if not follows_avrae:
        return Finding("ok", "Intents", "No privileged intent is needed without FOLLOW_AVRAE.")
    if switched_on:
        return Finding("ok", "Intents", "Message Content Intent is on, as FOLLOW_AVRAE needs.")
    return Finding("FAIL", "Intents", SWITCH_IS_OFF)


def _endpoint(application: discord.AppInfo) -> Finding:
    if application.interactions_endpoint_url:
        return Finding("FAIL", "Endpoint", faults.ENDPOINT_IS_SET)
    return Finding("ok", "Endpoint", "Interactions Endpoint URL is empty, as it should be.")


async def _permissions(client: discord.Client, server: discord.Guild, bot: int) -> Finding:
    subject = f"Server {server.name}"
    try:
        with_roles = await client.fetch_guild(server.id, with_counts=False)
        lacking = _lacking((await with_roles.fetch_member(bot)).guild_permissions)
    except DISCORD_FAULTS as error:
        return Finding("FAIL", subject, f"Not checked. {faults.explain(error, 'View Channel')}")
    if not lacking:
        text = "The bot's roles have every permission. A channel's own overrides are not checked."
        return Finding("ok", subject, text)
    return Finding(
        "warn" if lacking <= _OPTIONAL else "FAIL",
        subject,
        f"The bot lacks {_named(lacking)}. Add that to its role under Server Settings, Roles.",
    )


def _lacking(granted: discord.Permissions) -> discord.Permissions:
    return discord.Permissions.none() if granted.administrator else PERMISSIONS & ~granted


def _named(permissions: discord.Permissions) -> str:
    names = (name for name, included in permissions if included)
    return ", ".join(_NAMES.get(name, name.replace("_", " ").title()) for name in names)
