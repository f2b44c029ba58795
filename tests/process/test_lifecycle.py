"""Starting, stopping and being killed."""

import asyncio
import random
import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from tests.loopback.games import corridor, moves_told
from tests.loopback.server import ANN, DM, until


@pytest.mark.skipif(sys.platform == "win32", reason="SIGTERM cannot be handled there")
@pytest.mark.slow
async def test_sigterm_finishes_what_is_in_flight_and_turns_the_rest_away(discord):
    bot = await discord.start_bot()
    channel = await corridor(discord, ANN)
    moves = [discord.slash(ANN, channel, "move", to="1s") for _ in range(8)]
    held = discord.fail(f"{moves[-1].token}/callback", 200, delay=0.5)
    await held.reached.wait()

    bot.process.send_signal(signal.SIGTERM)
    await until(lambda: "Stopping" in bot.log)
    late = await discord.slash(ANN, channel, "move", to="1s")

    assert await bot.process.wait() == 0
    assert len(moves_told(channel)) == 8
    assert "restarting" in late.text


@pytest.mark.slow
async def test_a_move_stored_before_a_kill_is_posted_once_after_it(discord):
    bot = await discord.start_bot()
    told, untold = await corridor(discord, ANN), await corridor(discord, ANN)
    moves = [discord.slash(ANN, channel, "move", to="1s") for channel in (told, untold)]
    for move, applied in zip(moves, (True, False), strict=True):
        discord.fail(f"{move.token}/callback", 500, applied=applied, delay=60)
    for fault in discord.rest.faults:
        await fault.reached.wait()
    await bot.end()

    bot = await discord.start_bot()
    for move in moves:
        discord.deliver(move)
    squares = [(await discord.tokens(channel))["Aria"]["at"] for channel in (told, untold)]
    await bot.end(signal.SIGTERM)

    assert squares == ["A2", "A2"]
    assert (len(moves_told(told)), len(moves_told(untold))) == (1, 1)
    assert discord.rest.syncs == 1


@pytest.mark.slow
async def test_sigkill_at_random_moments_loses_no_answered_move_and_stores_none_in_part(discord):
    chance = random.Random(5)
    bot = await discord.start_bot()
    channels = {player: await corridor(discord, player, length=200) for player in range(20, 32)}

    async def keep_walking(player, channel):
        while True:
            await discord.slash(player, channel, "move", to="1s")

    for _ in range(8):
        walkers = [asyncio.create_task(keep_walking(*each)) for each in channels.items()]
        await asyncio.sleep(chance.uniform(0.1, 0.9))
        await bot.end()
        for walker in walkers:
            walker.cancel()
        answered = {channel: len(moves_told(channel)) for channel in channels.values()}

        bot = await discord.start_bot()
        for channel in channels.values():
            aria = (await discord.tokens(channel))["Aria"]
            steps = int(aria["at"][1:]) - 1
            assert steps - answered[channel] in (0, 1)
            assert aria["movement_spent"] == 5 * steps
            await until(lambda c=channel, s=steps: len(moves_told(c)) == s)
    assert sum(answered.values()) > len(channels)


@pytest.mark.slow
async def test_a_bad_token_names_the_fix_and_is_not_logged(discord):
    bot = await discord.spawn_bot(DISCORD_TOKEN="not.the.one")

    assert await bot.process.wait() == 2
    assert "Reset Token" in bot.log
    assert "not.the.one" not in bot.log


@pytest.mark.slow
@pytest.mark.parametrize(("code", "fix"), [(4004, "Reset Token"), (4011, "SHARD_COUNT")])
async def test_a_gateway_that_refuses_the_login_stops_the_bot(discord, code, fix):
    bot = await discord.start_bot()

    await discord.gateway.drop(code)

    assert await bot.process.wait() == 2
    assert fix in bot.log


@pytest.mark.slow
async def test_a_damaged_database_names_the_fix(discord):
    (discord.folder / "bot.db").write_bytes(b"not a database" * 100)
    bot = await discord.spawn_bot()

    assert await bot.process.wait() == 1
    assert "fivefoot restore" in bot.log


@pytest.mark.slow
async def test_a_database_from_a_newer_version_names_the_fix(discord):
    await (await discord.start_bot()).end(signal.SIGTERM)
    with closing(sqlite3.connect(discord.folder / "bot.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = 'future'")
    bot = await discord.spawn_bot()

    assert await bot.process.wait() == 1
    assert "newer" in bot.log


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_a_full_disk_is_explained_and_play_goes_on_once_there_is_room(discord):
    import resource

    bot = await discord.start_bot()
    channel = await corridor(discord, ANN)

    usual = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (20_000, usual[1]))
    refused = await discord.slash(ANN, channel, "move", to="1s")
    shown = await discord.slash(ANN, channel, "map")
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, usual)
    await discord.slash(ANN, channel, "move", to="2s")

    assert refused.original.private
    assert "free some space" in refused.text
    assert shown.original.files
    assert (await discord.tokens(channel))["Aria"]["at"] == "A3"


@pytest.mark.slow
async def test_a_locked_database_is_explained_and_play_goes_on_once_it_is_free(discord):
    await discord.start_bot()
    channel = await corridor(discord, ANN)

    with closing(sqlite3.connect(discord.folder / "bot.db", timeout=10)) as database:
        database.execute("BEGIN IMMEDIATE")
        refused = await discord.slash(ANN, channel, "move", to="1s")
    await discord.slash(DM, channel, "move", to="2s", token="Aria")

    assert refused.original.private
    assert "locked" in refused.text
    assert (await discord.tokens(channel))["Aria"]["at"] == "A3"


@pytest.mark.slow
async def test_a_server_without_the_bot_user_is_not_marked_as_left_while_it_plays(discord):
    def marked():
        with closing(sqlite3.connect(discord.folder / "bot.db")) as database:
            return {guild for (guild,) in database.execute("SELECT guild FROM left_servers")}

    bot = await discord.start_bot()
    early, late, silent = [await corridor(discord, ANN) for _ in range(3)]
    await bot.end(signal.SIGTERM)
    discord.guilds.clear()
    discord.add_channel()  # the bot waits two seconds for more servers before it compares
    await discord.start_bot()

    await discord.slash(ANN, early, "map")
    await until(lambda: marked() == {late.guild, silent.guild})
    await discord.slash(ANN, late, "move", to="Z99")
    await until(lambda: marked() == {silent.guild})
