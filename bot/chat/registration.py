"""Registers the commands with Discord when they have changed. It allows few changes a day."""

import hashlib
import json
import logging
from typing import Any

import discord
from discord import app_commands

from bot.chat.faults import Code
from bot.service import Service

log = logging.getLogger(__name__)

_ENTRY_POINT = 4  # the type of the command that launches an Activity


async def register(tree: app_commands.CommandTree, service: Service) -> None:
    payload = [command.to_dict(tree) for command in tree.get_commands()]
    digest = hashlib.sha256(json.dumps(payload, sort_keys=True).encode()).hexdigest()
    key = f"commands:{tree.client.application_id}"
    if await service.note(key) == digest and await _has_all(tree):
        return
    try:
        await tree.sync()
    except discord.HTTPException as error:
        if error.code != Code.ENTRY_POINT_OMITTED:
            raise
        await _sync_keeping_entry_point(tree.client, payload)
    await service.set_note(key, digest)
    log.info("Registered %d commands.", len(payload))


async def _has_all(tree: app_commands.CommandTree) -> bool:
    """Checks that Discord has our commands: a program with the same token can replace them."""
    theirs = {each.name for each in await tree.fetch_commands() if each.type.value != _ENTRY_POINT}
    return theirs == {command.name for command in tree.get_commands()}


async def _sync_keeping_entry_point(client: discord.Client, payload: list[Any]) -> None:
    """Registers the commands of an application that has Activities switched on.

    Discord refuses a list without its Entry Point command, which discord.py's tree cannot hold.
    Its public API could only delete that command, so this uses its undocumented `Client.http`.
    """
    assert client.application_id
    registered: list[Any] = await client.http.get_global_commands(client.application_id)
    kept = [command for command in registered if command.get("type") == _ENTRY_POINT]
    await client.http.bulk_upsert_global_commands(client.application_id, payload + kept)
