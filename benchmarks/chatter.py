"""`python -m benchmarks.chatter`: what other people's messages cost a bot that follows Avrae.

The messages are members' chat and edits, Avrae's dice in a following channel, and Avrae's turns in
a channel that does not follow. Quiet and chatter take turns, so that both meet the same noise.
"""

import asyncio
import itertools
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import Engine, event

from benchmarks.load import ROUND_TRIP, SCENE, Game, cpu_seconds, report
from bot.chat.client import Fivefoot
from bot.service import Service
from tests.loopback import payloads
from tests.loopback.launch import aim_at_loopback
from tests.loopback.records import Channel, Post
from tests.loopback.server import ANN, BOB, DM, Loopback, User, until

MESSAGES_A_SECOND = 200
BATCHES, MOVES_IN_A_BATCH = 30, 15
TURN = f"**Initiative 9 (round 1)**: Aria (<@{ANN}>)\n```md\nAria <9/9 HP>```"


def unrelated(following: Channel, other: Channel) -> Iterator[tuple[str, Post]]:
    """Yields gateway events that the bot must drop, without end."""
    chat = Post(following, text="I creep up to the door and listen. " * 6, author=BOB)
    dice = Post(following, text="**Result**: 1d20 (14) + 5 = `19`", author=payloads.AVRAE_ID)
    turn = Post(other, text=TURN, author=payloads.AVRAE_ID)
    created = [("MESSAGE_CREATE", post) for post in (chat, dice, turn)]
    return itertools.cycle([*created, ("MESSAGE_UPDATE", chat)])


async def following_game(discord: Loopback) -> Game:
    channel = discord.add_channel()
    for command, options in SCENE:
        await discord.slash(DM, channel, command, **options)
    aria = {"name": "Aria", "at": ROUND_TRIP[1], "speed": "1000", "owner": User(ANN)}
    await discord.slash(DM, channel, "place", **aria)
    answer = await discord.slash(DM, channel, "encounter settings", follow="avrae")
    assert not answer.original.private, answer.text
    return Game(discord, channel, ANN)


async def count_queries(discord: Loopback) -> None:
    """Runs the client in this process, where its SQL statements can be counted."""
    aim_at_loopback(discord.port)
    service = await Service.open(discord.database_url)
    async with Fivefoot(service, avrae=payloads.AVRAE_ID) as client:
        connection = asyncio.create_task(client.start(payloads.TOKEN))
        await until(client.is_ready)
        await client.jobs.stop()  # they poll the database every second
        game = await following_game(discord)
        await asyncio.sleep(1)
        statements: list[object] = []
        event.listen(Engine, "before_cursor_execute", lambda *found: statements.append(found[2]))
        for name, post in itertools.islice(unrelated(game.channel, discord.add_channel()), 2000):
            discord.announce(name, post)
        last = discord.post(BOB, game.channel, "That is all.")
        await client.wait_for("message", check=lambda message: message.id == last.id)
        await asyncio.sleep(0.5)
        report("SQL statements for 2,000 unrelated messages", len(statements), "", 0)
        discord.post(payloads.AVRAE_ID, game.channel, TURN)
        await until(lambda: game.channel.pins)
        report("  for one turn message, to compare", len(statements), "")
        await client.drain()
        connection.cancel()
    await service.close()


async def time_moves(discord: Loopback) -> None:
    bot = await discord.start_bot(FOLLOW_AVRAE="true")
    game = await following_game(discord)
    events, sent = unrelated(game.channel, discord.add_channel()), 0

    async def chatter() -> None:
        nonlocal sent
        started = time.perf_counter()
        for number, (name, post) in enumerate(events):
            await asyncio.sleep(started + number / MESSAGES_A_SECOND - time.perf_counter())
            discord.announce(name, post)
            sent += 1

    async def moves() -> list[float]:
        return [(await game.move()).first_response * 1000 for _ in range(MOVES_IN_A_BATCH)]

    await moves()
    quiet, noisy, seconds = [], [], 0.0
    for _ in range(BATCHES):
        quiet += await moves()
        talking, started = asyncio.create_task(chatter()), time.perf_counter()
        noisy += await moves()
        talking.cancel()
        seconds += time.perf_counter() - started
    before, after = statistics.median(quiet), statistics.median(noisy)
    report("/move in a quiet server, median", before, "ms")
    report(f"/move among {sent / seconds:.0f} messages a second", after, "ms")
    report("  slower by", 100 * (after / before - 1), "%", 20)
    cpu, sent, talking = cpu_seconds(bot), 0, asyncio.create_task(chatter())
    await asyncio.sleep(10)
    talking.cancel()
    report("processor time for each message", (cpu_seconds(bot) - cpu) / sent * 1000, "ms")


async def main() -> None:
    for part in (time_moves, count_queries):
        with tempfile.TemporaryDirectory() as folder:
            async with Loopback(Path(folder)) as discord:
                discord.rest.message_content, discord.rest.keep_pictures = True, False
                await part(discord)


if __name__ == "__main__":
    asyncio.run(main())
