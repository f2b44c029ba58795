"""One real process, and a Discord that repeats itself, drops its gateway and fails."""

import asyncio
import socket

import aiohttp
import pytest
import pytest_asyncio

from tests.loopback import payloads
from tests.loopback.games import corridor, moves_told
from tests.loopback.server import ANN, BOB, Loopback, until

pytestmark = pytest.mark.asyncio(loop_scope="module")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def discord(tmp_path_factory):
    async with Loopback(tmp_path_factory.mktemp("bot")) as loopback:
        loopback.health_port = free_port()
        bot = await loopback.start_bot(HEALTH_PORT=str(loopback.health_port), LOG_LEVEL="debug")
        yield loopback
    assert "Traceback" not in bot.log, bot.log
    assert payloads.TOKEN not in bot.log


async def health(discord):
    address = f"http://127.0.0.1:{discord.health_port}/health"
    async with aiohttp.request("GET", address) as response:
        return response.status, await response.json()


async def idle(discord):
    while (await health(discord))[1]["in_flight"]:  # noqa: ASYNC110
        await asyncio.sleep(0.01)


async def test_it_asks_for_servers_alone_logs_its_invite_and_is_healthy(discord):
    assert discord.gateway.intents == 1
    assert f"client_id={payloads.BOT_ID}" in discord.bots[0].log
    assert "permissions=2252074691709952" in discord.bots[0].log
    well = {"ok": True, "discord": True, "database": True, "in_flight": 0}
    assert await health(discord) == (200, well)


async def test_an_interaction_delivered_twice_acts_once(discord):
    channel = await corridor(discord, ANN)

    move = discord.slash(ANN, channel, "move", to="1s")
    discord.deliver(move)
    discord.deliver(await move)

    assert (await discord.tokens(channel))["Aria"]["at"] == "A2"
    assert len(moves_told(channel)) == 1


async def test_a_dropped_gateway_resumes_and_what_was_missed_is_answered(discord):
    channel = await corridor(discord, ANN)

    await discord.gateway.drop()
    await discord.slash(ANN, channel, "move", to="1s")

    assert (discord.gateway.identified, discord.gateway.resumed) == (1, 1)
    assert len(moves_told(channel)) == 1


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param({"status": 429}, id="429"),
        pytest.param({"status": 404, "code": 10062}, id="unknown interaction"),
        pytest.param({"status": 500, "applied": True}, id="500 after it was posted"),
        pytest.param({"status": 500}, id="500", marks=pytest.mark.slow),
        pytest.param({"status": 500, "times": 9}, id="500 for ever", marks=pytest.mark.slow),
        pytest.param(
            {"status": 200, "applied": True, "delay": 9}, id="hang", marks=pytest.mark.slow
        ),
    ],
)
async def test_the_table_learns_of_a_stored_move_once(discord, fault):
    channel = await corridor(discord, ANN)

    move = discord.slash(ANN, channel, "move", to="1s")
    discord.fail(f"{move.token}/callback", **fault)
    await until(lambda: moves_told(channel))
    await idle(discord)

    assert len(moves_told(channel)) == 1
    assert (await discord.tokens(channel))["Aria"]["at"] == "A2"


async def test_a_channel_found_to_be_deleted_is_forgotten(discord):
    channel = await corridor(discord, ANN)
    del discord.rest.channels[channel.id]
    discord.fail("/callback", 404, 10062)

    discord.slash(ANN, channel, "move", to="1s")
    await until(lambda: "has been deleted" in discord.bots[0].log)
    await idle(discord)

    assert "/encounter start" in (await discord.slash(ANN, channel, "map")).text


@pytest.mark.slow
async def test_a_flood_is_answered_in_full_and_another_channel_does_not_wait_for_it(discord):
    flooded, calm = await corridor(discord, ANN, length=200), await corridor(discord, BOB)

    flood = [discord.slash(ANN, flooded, "move", to="1s") for _ in range(150)]
    await discord.slash(BOB, calm, "move", to="1s")
    done_first = len(moves_told(flooded))
    await asyncio.gather(*flood)

    refused = [each for each in flood if "Too many of your commands" in each.text]
    assert done_first < 25
    assert len(refused) > 0
    assert len(moves_told(flooded)) == 150 - len(refused)
    assert (await discord.tokens(flooded))["Aria"]["at"] == f"A{151 - len(refused)}"
