"""`python -m benchmarks.moves`: whole commands on large, foggy and long games. Linux only.

A time runs from the command leaving a loopback Discord to its answer arriving there from the real
bot process, so it has the rules, the commit and the picture in it.

`--against FOLDER` instead compares an ordinary /move with that of the checkout in the folder.
"""

import argparse
import asyncio
import io
import itertools
import os
import random
import statistics
import tempfile
import time
from collections.abc import Iterable
from contextlib import AsyncExitStack
from pathlib import Path

from PIL import Image, ImageDraw

from benchmarks.load import ROUND_TRIP, SCENE, report
from bot.rules.grid.square import Square
from tests.loopback.records import Channel, Exchange
from tests.loopback.server import ANN, DM, PROJECT, Loopback, Upload, User
from tests.maps import files

ARIA = {"name": "Aria", "speed": "1000", "owner": User(ANN)}
COMPARED_PAIRS, COMPARED_LAPS = 8, 20
TOUR = ("H9", "K11", "N8", "J5", "E3", "D7")


class Table:
    def __init__(self, discord: Loopback) -> None:
        self.discord = discord
        self.channel: Channel = discord.add_channel()
        self.told = ""  # of the latest move

    async def run(self, user: int, command: str, /, **options: object) -> Exchange:
        self.channel.posts.clear()
        self.discord.rest.exchanges.clear()
        return await self.discord.slash(user, self.channel, command, **options)

    async def change(self, user: int, command: str, /, **options: object) -> float:
        """Run the command, and return how many milliseconds it took."""
        exchange = await self.run(user, command, **options)
        assert self.channel.public, exchange.text
        return exchange.age * 1000 if exchange.deferred else exchange.first_response * 1000

    async def move(self, to: object) -> float:
        """A whole turn's move, with its picture."""
        milliseconds = await self.change(ANN, "move", to=str(to), route="cheapest")
        assert self.channel.public[0].files, self.channel.public[0].text
        self.told = self.channel.public[0].text
        await self.change(ANN, "endturn")
        return milliseconds


async def small_table(discord: Loopback) -> Table:
    table = Table(discord)
    for command, options in (*SCENE, ("place", ARIA | {"at": ROUND_TRIP[1]})):
        await table.change(DM, command, **options)
    return table


async def small(discord: Loopback) -> None:
    table, times, floors = await small_table(discord), [], []
    for to in TOUR * 25:
        times.append(await table.move(to))
        floors.append(bare_grid())
    floor = statistics.median(floors)
    report("Pillow: a bare 1280×880 grid as an RGB PNG", floor, "ms")
    summarise("/move, 30×20, 12 tokens", times, floor)


def bare_grid() -> float:
    started = time.perf_counter()
    picture = Image.new("RGB", (1280, 880), "white")
    pen = ImageDraw.Draw(picture)
    for x in range(40, 1241, 40):
        pen.line((x, 40, x, 840), "grey")
    for y in range(40, 841, 40):
        pen.line((40, y, 1240, y), "grey")
    picture.save(io.BytesIO(), "PNG")
    return (time.perf_counter() - started) * 1000


async def large(discord: Loopback) -> None:
    """Time Aria crossing a large map between two ranks of enemies, and aiming at a sealed room."""
    table = Table(discord)
    await table.change(DM, "encounter start", width=200, height=200)
    await table.change(DM, "terrain", kind="rubble", area="A100:GR102")
    await table.change(DM, "terrain", kind="wall", area="GA180:GE180 GA184:GE184 GA181:GA183")
    await table.change(DM, "terrain", kind="wall", area="GE181:GE183")
    await table.change(DM, "place", **ARIA, at="C101")
    for number in range(199):
        square = Square(number, (96, 104, 60, 150)[number % 4])
        await table.change(DM, "place", name=f"Orc {number}", at=str(square))
    there = [Square(x, 100 + x % 3 - 1) for x in range(8, 200, 7)]
    times = [await table.move(to) for to in (*there, *reversed(there[:-1]))]
    summarise("/move, 200×200, 200 tokens", times, 75)
    refusals = []
    for to in there[1:]:
        await table.move(to)
        exchange = await table.run(ANN, "move", to="GC182")
        assert "no way" in exchange.text.lower(), exchange.text
        refusals.append(exchange.first_response * 1000)
    summarise("  an unreachable square refused", refusals, 50)


async def fog(discord: Loopback) -> None:
    times = await walk_under_fog(discord, in_the_dark=False)
    summarise("60-ft /move, fog, 2,000 walls, six viewers", times, 150)


async def dark(discord: Loopback) -> None:
    times = await walk_under_fog(discord, in_the_dark=True)
    summarise("the same in the dark, a torch and 50 lights", times, 120)


async def walk_under_fog(discord: Loopback, *, in_the_dark: bool) -> list[float]:
    """Time moves under fog, along fresh lanes between short walls at all angles."""
    rng, lanes, walls = random.Random(1), (20, 50, 80), []
    while len(walls) < 2000:
        x, y = rng.uniform(1, 99), rng.uniform(1, 99)
        if all(abs(y - lane - 0.5) > 2 for lane in lanes):
            walls.append(files.line(x, y, x + rng.uniform(-1, 1), y + rng.uniform(-1, 1)))
    document = files.as_bytes(files.uvtt(100, 100, line_of_sight=walls, portals=[]))
    table, times = Table(discord), []
    started = await table.run(DM, "encounter start", map=Upload("map.uvtt", document), fog="on")
    await discord.click(DM, started.original, "Show the table")
    await table.change(DM, "place", **ARIA, at="A21")
    for number, (x, lane) in zip(range(5), itertools.product((30, 70), lanes), strict=False):
        scout = {"name": f"Scout {number}", "at": str(Square(x, lane + 1)), "side": "party"}
        await table.change(DM, "place", **scout)
    if in_the_dark:
        await table.change(DM, "encounter settings", light="dark")
        await table.change(DM, "token edit", token="Aria", light="torch")
        await table.change(DM, "token edit", token="Scout*", senses="darkvision 60")
        for x, y in itertools.product(range(5, 100, 10), (10, 23, 48, 65, 82)):
            lit = await table.run(DM, "mark add", kind="light", at=str(Square(x, y)))
            assert "A light shines" in lit.text, lit.text
    for lane in lanes:
        await table.change(DM, "fix", token="Aria", at=str(Square(1, lane)))
        for x in range(13, 100, 12):
            times.append(await table.move(Square(x, lane)))
            assert "for **60 ft**" in table.told, table.told
    return times


async def suggestions(discord: Loopback) -> None:
    """Time the priced suggestions for `to`, at each keystroke, among walls and twelve enemies."""
    rng, walls = random.Random(1), []
    for _ in range(2000):
        x, y = rng.uniform(1, 99), rng.uniform(1, 99)
        walls.append(files.line(x, y, x + rng.uniform(-1, 1), y + rng.uniform(-1, 1)))
    document = files.as_bytes(files.uvtt(100, 100, line_of_sight=walls, portals=[]))
    for fog_setting in ("off", "on"):
        table, times = Table(discord), dict[str, list[float]]()
        upload = Upload("map.uvtt", document)
        started = await table.run(DM, "encounter start", map=upload, fog=fog_setting)
        await discord.click(DM, started.original, "Show the table")
        await table.change(DM, "place", name="Aria", owner=User(ANN), at="T20")
        for at in ("W18", "Q24", "Y25", "N15"):
            await table.run(DM, "place", name="Orc", count=3, at=at)
        for x in range(16, 26):
            await table.run(DM, "fix", token="Aria", at=str(Square(x, 20)))
            squares = [Square(x + rng.randint(-8, 8), 20 + rng.randint(-8, 8)) for _ in range(5)]
            typing = {"a square": map(str, squares), "nothing or a name": ("", "o", "or", "orc")}
            for kind, texts in typing.items():
                for text in texts:
                    exchange = await discord.type(ANN, table.channel, "move", "to", text)
                    assert any(" · " in each for each in exchange.suggestions), text
                    times.setdefault(kind, []).append(exchange.first_response * 1000)
        for kind, each in times.items():
            summarise(f"Suggestions, fog {fog_setting}, {kind}", each, 50)


async def zones(discord: Loopback) -> None:
    """Time moves under hazards that cover the map, so that each also looks for a safer route."""
    table = Table(discord)
    await table.change(DM, "encounter start", width=200, height=200)
    await table.change(DM, "place", **ARIA, at="A1")
    for number in range(99):
        zone = {"name": f"Haze {number}", "size": 1000, "effect": "difficult", "note": "1d4"}
        await table.change(DM, "zone add", **zone, at=str(Square(number, 100)))
    times = [await table.change(ANN, "move", to=str(Square(x, 0))) for x in range(3, 30, 3)]
    summarise("/move among 99 zones of 1,000 ft", times, 250)


async def journal(discord: Loopback) -> None:
    """Time a long game against a short one, alternating so that both meet the same load."""
    short, long = await small_table(discord), await small_table(discord)
    for _ in range(10_000):
        await long.change(ANN, "endturn")
    times: dict[tuple[str, str], list[float]] = {}
    for sample in range(200):
        if sample % 2 == 0:  # six entries, and at most four more
            short = await small_table(discord)
        for table, name in ((short, "short"), (long, "long"))[:: 1 if sample % 4 < 2 else -1]:
            moved = await table.change(ANN, "move", to=ROUND_TRIP[0])
            times.setdefault(("/move", name), []).append(moved)
            times.setdefault(("/undo", name), []).append(await table.change(ANN, "undo"))
    for command in ("/move", "/undo"):
        few, many = (statistics.median(times[command, name]) for name in ("short", "long"))
        report(f"{command}, ten journal entries", few, "ms")
        report(f"{command}, 10,000 journal entries", many, "ms", 1.2 * few)


def summarise(name: str, times: list[float], target: float) -> None:
    report(name, statistics.median(times), "ms", target)
    report("    p95", statistics.quantiles(times, n=20, method="inclusive")[-1], "ms")


PARTS = {part.__name__: part for part in (small, large, fog, dark, suggestions, zones, journal)}


async def main(parts: Iterable[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder)) as discord:
            bot = await discord.start_bot()
            for part in parts:
                await PARTS[part](discord)
            assert "Traceback" not in bot.log, bot.log


async def compare(other: Path) -> None:
    """Time this checkout's bot against another's.

    Two processes of the same code can differ by 4%, so several pairs are run. PYTHONPATH is passed
    on, for any package that only the other checkout needs.
    """
    pairs = []
    for number in range(COMPARED_PAIRS):
        order = 1 if number % 2 else -1
        pairs.append((await median_moves([other, PROJECT][::order]))[::order])
    theirs, ours = map(statistics.mean, zip(*pairs, strict=True))
    report(f"/move in {other}", theirs, "ms")
    report(f"  here, {ours / theirs:.2f} times that", ours, "ms", 1.2 * theirs)
    print("  each pair:", *(f"{here / there:.2f}" for there, here in pairs))


async def median_moves(checkouts: list[Path]) -> list[float]:
    """Run each checkout's bot, and alternate their moves so that all meet the same load."""
    async with AsyncExitStack() as stack:
        times: dict[Table, list[float]] = {}
        for checkout in checkouts:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            discord = await stack.enter_async_context(Loopback(Path(folder)))
            path = os.pathsep.join([str(checkout), os.environ.get("PYTHONPATH", "")])
            await discord.start_bot(PYTHONPATH=path)
            times[await small_table(discord)] = []
        for _ in range(COMPARED_LAPS):
            for table, taken in times.items():
                for to in TOUR:
                    taken.append(await table.change(ANN, "move", to=to, route="cheapest"))
                    assert table.channel.public[0].files, table.channel.public[0].text
                    await asyncio.sleep(0.01)  # the bot's tidying up must not slow the next move
                await table.change(ANN, "endturn")
    return [statistics.median(taken) for taken in times.values()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--against", type=lambda text: Path(text).resolve(), metavar="FOLDER")
    arguments = parser.parse_args()
    asyncio.run(compare(arguments.against) if arguments.against else main(arguments.only))
