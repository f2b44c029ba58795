"""`fivefoot doctor`, against the loopback Discord."""

import sqlite3
from contextlib import closing

import pytest
from discord import Permissions
from discord.http import Route

from bot.chat.doctor import doctor
from bot.config import Settings
from bot.service import Service
from tests.loopback import payloads


def installs(*scopes, permissions=payloads.PERMISSIONS):
    defaults = {"scopes": scopes, "permissions": str(permissions.value)}
    return {"integration_types_config": {"0": {"oauth2_install_params": defaults}}}


@pytest.fixture
def examine(discord, monkeypatch):
    """Run the doctor on a sound set-up with these settings, and get its lines by verdict."""
    monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{discord.port}/api/v10")
    monkeypatch.chdir(discord.folder)
    for name in Settings.__struct_encode_fields__:
        monkeypatch.delenv(name, raising=False)
    discord.rest.portal = installs("bot", "applications.commands")
    discord.add_channel()

    async def examine(**settings):
        for name, value in ({"DISCORD_TOKEN": payloads.TOKEN} | settings).items():
            monkeypatch.setenv(name, value)
        lines = []
        healthy = await doctor(lines.append)
        found = {v: [line for line in lines if line.startswith(v)] for v in ("ok", "warn", "FAIL")}
        assert healthy == (not found["FAIL"])
        assert not any(payloads.TOKEN in line or "secret" in line for line in lines)
        return found

    return examine


async def test_a_sound_set_up_passes_and_nothing_is_created(discord, examine):
    found = await examine()

    assert [line.partition(":")[0][5:] for line in found["ok"]] == [
        *("Settings", "Database", "Token", "Install scopes", "Intents", "Endpoint", "Server Guild")
    ]
    assert list(discord.folder.iterdir()) == []
    assert (discord.rest.methods, discord.gateway.identified) == ({"GET"}, 0)


@pytest.mark.parametrize(
    ("settings", "portal", "fix"),
    [
        ({"SHARD_COUNT": "two"}, {}, "whole number"),
        ({"DISCORD_TOKEN": ""}, {}, "is not set"),
        ({"DISCORD_TOKEN": "a.wrong.secret"}, {}, "Reset Token"),
        ({"DATABASE_URL": "sqlite:///absent/games.db"}, {}, "permission to write"),
        ({"DATABASE_URL": "mysql://ann:secret@db/games"}, {}, "no SQLite or PostgreSQL"),
        ({"FOLLOW_AVRAE": "true"}, {}, "Message Content Intent"),
        ({}, installs("applications.commands"), "add bot to the scopes"),
        ({}, {"integration_types_config": {"1": {}}}, "tick Guild Install"),
        ({}, {"interactions_endpoint_url": "https://example.com"}, "empty Interactions Endpoint"),
    ],
)
async def test_a_mistake_fails_one_line_which_has_the_fix(discord, examine, settings, portal, fix):
    discord.rest.portal |= portal

    (failure,) = (await examine(**settings))["FAIL"]

    assert fix in failure


async def test_following_avrae_passes_with_the_switch_on(discord, examine):
    discord.rest.message_content = True

    assert (await examine(FOLLOW_AVRAE="true"))["FAIL"] == []


async def test_each_server_has_a_line_with_what_it_lacks(discord, examine):
    for granted in (
        payloads.PERMISSIONS & ~Permissions(view_channel=True, attach_files=True),
        payloads.PERMISSIONS & ~Permissions(pin_messages=True),
        Permissions(administrator=True),
    ):
        discord.rest.role_permissions[discord.add_channel().guild] = granted

    found = await examine()

    assert ["lacks View Channel, Attach Files." in line for line in found["FAIL"]] == [True]
    assert ["lacks Pin Messages." in line for line in found["warn"]] == [True]
    assert sum("overrides are not checked" in line for line in found["ok"]) == 2


@pytest.mark.parametrize(
    ("change", "verdict", "words"),
    [
        ("PRAGMA journal_mode = DELETE", "ok", "up to date"),
        ("UPDATE alembic_version SET version_num = 'future'", "FAIL", "newer version"),
        ("DROP TABLE alarms", "FAIL", "damaged"),
    ],
)
async def test_a_database_is_judged_and_left_as_it_was(discord, examine, change, verdict, words):
    await (await Service.open(discord.database_url)).close()
    with closing(sqlite3.connect(discord.folder / "bot.db", isolation_level=None)) as database:
        database.execute(change)
    before = {file: file.read_bytes() for file in discord.folder.iterdir()}

    found = await examine(DATABASE_URL=discord.database_url)

    assert any(words in line for line in found[verdict])
    assert {file: file.read_bytes() for file in discord.folder.iterdir()} == before


@pytest.mark.slow
@pytest.mark.parametrize(("token", "status"), [(payloads.TOKEN, 0), ("not.the.one", 1)])
async def test_the_exit_status_says_whether_a_check_failed(discord, token, status):
    program = await discord.spawn_bot("doctor", DISCORD_TOKEN=token)

    assert await program.process.wait() == status
    assert token not in program.log
