"""Discord's JSON, cut down to the fields that discord.py needs."""

import itertools
import time

import discord

BOT_ID = 700_000_000_000_000_001
AVRAE_ID = 261_302_296_103_747_584
TOKEN = "bG9vcGJhY2s.only.this-token-opens-nothing"
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    send_messages_in_threads=True,
    pin_messages=True,
)
EPHEMERAL = 1 << 6
LOADING = 1 << 7

_TIMESTAMP = "2026-01-01T00:00:00+00:00"
_serial = itertools.count()


def snowflake():
    return (int(time.time() * 1000) - discord.utils.DISCORD_EPOCH) << 22 | next(_serial) % (1 << 22)


def user(user_id):
    return {
        "id": str(user_id),
        "username": f"user{user_id}",
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT_ID,
    }


def member(user_id):
    return {
        "user": user(user_id),
        "roles": [],
        "joined_at": _TIMESTAMP,
        "flags": 0,
        "permissions": "0",
    }


def application(message_content=False):
    return {
        "flags": discord.ApplicationFlags(gateway_message_content_limited=message_content).value,
        "id": str(BOT_ID),
        "name": "Fivefoot",
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
    }


def role(role_id, permissions):
    return {"id": str(role_id), "name": "role", "permissions": str(permissions.value)}


def channel(where):
    body = {
        "id": str(where.id),
        "guild_id": str(where.guild),
        "type": 0,
        "name": "table",
        "position": 0,
        "permission_overwrites": [],
    }
    if where.private_thread:
        state = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _TIMESTAMP}
        body |= {"type": 12, "parent_id": "1", "owner_id": "1", "thread_metadata": state}
        body |= {"message_count": 0, "member_count": 1}
    return body


def guild(guild_id, channels):
    return {
        "id": str(guild_id),
        "name": "Guild",
        "unavailable": False,
        "member_count": 2,
        "members": [member(BOT_ID)],
        "channels": [channel(each) for each in channels if not each.private_thread],
    }


def message(post):
    body = {
        "id": str(post.id),
        "type": 0,
        "channel_id": str(post.channel.id),
        "author": user(post.author),
        "content": post.text,
        "components": post.components,
        "flags": post.flags,
        "pinned": post.pinned,
        "timestamp": _TIMESTAMP,
        "edited_timestamp": post.edited_at,
    }
    if post.exchange:
        cause = post.exchange
        body["interaction_metadata"] = {"id": str(cause.id), "type": 2, "user": user(cause.user)}
    return body


def interaction(exchange, kind, data):
    where = exchange.channel
    return {
        "id": str(exchange.id),
        "application_id": str(BOT_ID),
        "type": kind,
        "token": exchange.token,
        "version": 1,
        "data": data,
        "guild_id": str(where.guild),
        "channel": channel(where),
        "member": member(exchange.user),
        "app_permissions": str(where.permissions.value),
        "authorizing_integration_owners": {"0": str(where.guild)},
        "attachment_size_limit": 10 << 20,
    }
