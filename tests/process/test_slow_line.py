"""Every command is answered over a home connection, under Discord's rate limits."""

import asyncio
import io

import numpy as np
import pytest
from PIL import Image

from tests.loopback.games import corridor, moves_told
from tests.loopback.line import Line, slow_line
from tests.loopback.server import ANN, DM, Upload, User, until

pytestmark = pytest.mark.slow


def artwork():
    """Noise, which makes the heaviest pictures."""
    pixels = np.random.default_rng(1).integers(0, 256, (150, 200, 3), np.uint8)
    Image.fromarray(pixels).resize((1400, 1050)).save(file := io.BytesIO(), "JPEG")
    return Upload("cave.jpg", file.getvalue())


async def cave(discord):
    channel = discord.add_channel()
    await discord.slash(DM, channel, "encounter start", map=artwork(), grid="20x15")
    await discord.slash(DM, channel, "place", name="Aria", at="J5", owner=User(ANN))
    await discord.slash(DM, channel, "encounter show")
    return channel


def size(post):
    return sum(map(len, post.files.values()))


async def test_an_import_and_the_large_export_of_it_are_answered(discord):
    await discord.start_bot()
    channel = discord.add_channel()
    discord.use_line(slow_line())

    imported = await discord.slash(DM, channel, "encounter start", map=artwork(), grid="20x15")
    await until(lambda: any(post.files for post in channel.posts.values()))
    export = discord.slash(DM, channel, "encounter export")
    await asyncio.sleep(1)
    meanwhile = await discord.slash(DM, channel, "map")
    await export

    assert imported.first_response < 3
    assert export.deferred
    assert size(export.original) > 3 * 62_500
    assert meanwhile.first_response < 3
    await until(lambda: meanwhile.original.files or len(channel.public) > 1)


async def test_a_lone_move_is_answered_directly(discord):
    await discord.start_bot()
    channel = await corridor(discord, ANN)
    discord.use_line(slow_line())

    assert not (await discord.slash(ANN, channel, "move", to="1s")).deferred
    assert len(moves_told(channel)) == 1


async def test_more_pictures_than_the_line_can_carry_all_arrive(discord):
    await discord.start_bot()
    channel = await cave(discord)
    discord.use_line(slow_line())

    asked = []
    for _ in range(6):
        for command, options in (("move", {"to": "1s"}), ("range", {})):
            asked.append(discord.slash(ANN, channel, command, **options))
            await asyncio.sleep(0.3)
    await asyncio.gather(*asked)

    assert any(each.deferred for each in asked)
    assert [bool(post.files) for post in moves_told(channel)] == [True] * 6
    assert all(each.original.private and each.original.files for each in asked[1::2])


async def test_a_burst_just_as_a_fast_line_turns_slow_is_deferred_in_time(discord):
    await discord.start_bot()
    channel = await cave(discord)
    discord.use_line(slow_line())

    asked = [discord.slash(member, channel, "map", private=True) for member in range(100, 145)]
    await until(lambda: all(each.first_response or each.age > 3 for each in asked))

    assert [each.deferred for each in asked] == [True] * 45


@pytest.mark.parametrize(("command", "options"), [("range", {}), ("move", {"to": "1s"})])
async def test_a_line_far_slower_than_expected_loses_nothing(discord, command, options):
    await discord.start_bot()
    channel = await cave(discord)
    await discord.slash(ANN, channel, command, **options)
    heaviest = size(list(channel.posts.values())[-1])
    channel.posts.clear()
    discord.use_line(Line(latency=0.05, megabits_up=heaviest / 125_000 / 4))

    answer = await discord.slash(ANN, channel, command, **options)

    assert answer.deferred
    (post,) = channel.posts.values()
    assert (post.private, bool(post.files)) == (command == "range", True)
