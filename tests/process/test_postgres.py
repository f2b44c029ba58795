"""Two processes, a shard each, on one PostgreSQL. `.ci/postgres` provides the server."""

import asyncio
import signal

import pytest

from tests.loopback.games import corridor, moves_told
from tests.loopback.server import ANN, BOB, DM, until
from tests.store.databases import SERVER, fresh_database

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not SERVER, reason="needs TEST_DATABASE_URL")]


@pytest.fixture
async def empty_database(tmp_path):
    async with fresh_database(tmp_path) as url:
        yield url


async def test_two_processes_start_together_serve_their_shards_and_remind_once(
    empty_database, discord
):
    discord.database_url = empty_database
    starts = (discord.start_bot(SHARD_COUNT="2", SHARD_IDS=shard) for shard in "01")
    bots = await asyncio.gather(*starts)
    channels = [await corridor(discord, ANN, shard=shard) for shard in (0, 1)]

    await asyncio.gather(*(discord.slash(ANN, c, "move", to="1s") for c in channels * 5))
    for channel in channels:
        assert (await discord.tokens(channel))["Aria"]["at"] == "A6"
        assert len(moves_told(channel)) == 5
        await discord.slash(DM, channel, "encounter settings", remind=0.0003)
        await discord.slash(DM, channel, "turns start", mode="initiative")

    def pings(channel):
        return len([post for post in channel.public if post.pings == (ANN,)])

    await until(lambda: all(pings(channel) >= 2 for channel in channels))
    await asyncio.sleep(2.5)
    assert [pings(channel) for channel in channels] == [2, 2]  # the turn, and its reminder

    await bots[0].end()
    assert not (await discord.slash(BOB, channels[1], "map")).original.private
    assert await bots[1].end(signal.SIGTERM) == 0


async def test_two_processes_given_the_same_interaction_act_once(empty_database, discord):
    """As when an old process and its replacement overlap."""
    discord.database_url = empty_database
    for shard in "01":
        await discord.start_bot(SHARD_COUNT="2", SHARD_IDS=shard)
    channel = await corridor(discord, ANN)

    for _ in range(10):
        move = discord.slash(ANN, channel, "move", to="1s")
        discord.gateway.sessions[1].emit("INTERACTION_CREATE", move.payload)
        await move

    assert (await discord.tokens(channel))["Aria"]["at"] == "A11"
    assert len(moves_told(channel)) == 10
