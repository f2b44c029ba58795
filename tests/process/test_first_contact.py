"""Applications and servers that are not set up as the bot would like."""

import asyncio
import signal

import pytest

from tests.loopback import payloads
from tests.loopback.games import corridor, moves_told
from tests.loopback.server import ANN, DM, until

pytestmark = pytest.mark.slow


def told(channel, words):
    return [post for post in channel.posts.values() if words in post.text]


async def test_an_activitys_entry_point_is_kept_and_the_commands_are_registered_once(discord):
    discord.rest.entry_point = {"name": "launch", "type": 4, "handler": 2}
    bot = await discord.start_bot()
    await until(lambda: "Registered" in bot.log)
    await bot.end(signal.SIGTERM)

    await discord.start_bot()
    await corridor(discord, ANN)

    assert {"launch", "move"} <= {command["name"] for command in discord.rest.commands}
    assert discord.rest.syncs == 1


async def test_a_server_without_the_bot_user_is_given_the_invite_address_once(discord):
    bot = await discord.start_bot()
    channel = await corridor(discord, ANN, channel=discord.add_channel_without_bot_user())
    await discord.slash(DM, channel, "turns start", mode="sides")
    await bot.end(signal.SIGTERM)

    bot = await discord.start_bot()
    await discord.slash(DM, channel, "move", to="1s", token="Aria")
    await bot.end(signal.SIGTERM)

    (notice,) = [post for post in channel.posts.values() if "board" in post.text]
    assert notice.private
    assert notice.exchange.user == DM
    assert f"client_id={payloads.BOT_ID}&scope=bot" in notice.text
    assert len(moves_told(channel)) == 1


async def test_in_a_private_thread_the_dm_is_told_to_mention_the_bot(discord):
    bot = await discord.start_bot()
    outside = discord.add_channel(private_thread=True, has_bot=False)
    inside = discord.add_channel(private_thread=True)
    for thread in (outside, inside):
        await corridor(discord, ANN, channel=thread)
    await bot.end(signal.SIGTERM)

    (notice,) = told(outside, f"@mention me (<@{payloads.BOT_ID}>)")
    assert (notice.private, notice.exchange.user) == (True, DM)
    assert told(inside, "@mention") == []


async def test_a_reminder_that_a_private_thread_kept_out_is_reported(discord):
    bot = await discord.start_bot()
    thread = discord.add_channel(private_thread=True, has_bot=False)
    await corridor(discord, ANN, channel=thread)
    await discord.slash(DM, thread, "encounter settings", remind=0.0001)
    await discord.slash(DM, thread, "turns start", mode="sides")
    await until(lambda: "Could not post" in bot.log)
    await asyncio.sleep(0.2)

    await discord.slash(DM, thread, "map")

    (notice,) = await until(lambda: told(thread, "could not post a reminder"))
    assert "@mention me" in notice.text
