"""`python -m benchmarks.load`: the real bot process, driven through a loopback Discord.

A figure's floor is measured in the same run: Pillow encoding the same picture, plus one bare SQLite
commit. The whole run takes about ten minutes; `--quick` is a tenth of it. Linux only.
"""

import argparse
import asyncio
import io
import itertools
import random
import re
import signal
import sqlite3
import statistics
import tempfile
import time
import timeit
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from bot.rules.grid.square import Square
from bot.views.picture import png
from tests.loopback.line import Line
from tests.loopback.records import Channel, Exchange
from tests.loopback.server import BotProcess, Loopback, User

PARTS = ("start", "move", "throughput", "overload", "flood", "growth", "memory", "line")
# Mbit/s up, and moves a second
LINE_LOADS = ((0.5, 1), (0.5, 2), (0.5, 4), (20, 20), (20, 50))
LINE_SECONDS = 20
ROUND_TRIP = ("H9", "D7")
SCENE = (
    ("encounter start", {"width": 30, "height": 20}),
    ("terrain", {"kind": "wall", "area": "L3:L9 L12:L17 R6:X6"}),
    ("terrain", {"kind": "rubble", "area": "F6:G10 T12:W15"}),
    ("place", {"name": "Goblin", "at": "P10", "count": 8}),
    ("place", {"name": "Guard", "at": "C12", "count": 3, "side": "party"}),
)


@dataclass
class Game:
    """A game of twelve tokens on 30×20 squares, one of which moves back and forth."""

    discord: Loopback
    channel: Channel
    player: int
    moves: int = 0

    def send(self) -> Exchange:
        self.moves += 1
        to = ROUND_TRIP[(self.moves - 1) % 2]
        return self.discord.slash(self.player, self.channel, "move", to=to)

    async def move(self) -> Exchange:
        if self.moves % 30 == 29:  # its 1,000 ft must not run out
            await self.discord.slash(self.player, self.channel, "endturn")
        self.channel.posts.clear()
        exchange = await self.send()
        assert self.told() == 1, exchange.text
        return exchange

    def told(self) -> int:
        return sum("**Aria** moves" in post.text for post in self.channel.public)


class Bench:
    def __init__(self, discord: Loopback, bot: BotProcess, scale: float) -> None:
        self.discord = discord
        self.bot = bot
        self.scale = scale
        self.games: list[Game] = []
        self._users = itertools.count(100)

    async def start(self) -> None:
        seconds = []
        for _ in range(5):
            await self.bot.end(signal.SIGTERM)
            self.bot = await self.discord.start_bot()
            seconds.append(self.bot.ready_after)
        report("first start, with migrations", self.discord.bots[0].ready_after, "s", 3)
        report("later starts, median", statistics.median(seconds), "s", 3)
        report("command registrations in six starts", self.discord.rest.syncs, "", 1)

    async def move(self) -> None:
        (game,) = await self._games(1)
        self.discord.rest.keep_pictures = True
        times, floors, refusals = [], [], []
        with closing(Floor(self.discord.folder / "floor.db")) as floor:
            for _ in range(10):
                await game.move()
            for _ in range(self._scaled(500)):
                exchange = await game.move()
                times.append(exchange.first_response * 1000)
                await asyncio.sleep(0.02)  # the bot's tidying up must not slow the floor
                (picture,) = exchange.original.files.values()
                floors.append(floor.measure(picture))
                refused = await self.discord.slash(game.player, game.channel, "move", to="A99")
                refusals.append(refused.first_response * 1000)
        self.discord.rest.keep_pictures = False
        pillow, ours, commit = map(statistics.median, zip(*floors, strict=True))
        least = pillow + commit
        report(f"floor: Pillow encodes {len(picture) // 1000} kB, and a commit", least, "ms")
        report("  the same with the bot's own encoder", ours + commit, "ms")
        report("  a refusal, with no picture and no commit", statistics.median(refusals), "ms")
        report("whole /move, median", statistics.median(times), "ms", 2 * least, least)
        report("whole /move, p95", statistics.quantiles(times, n=20)[-1], "ms", 3 * least, least)

    async def throughput(self) -> None:
        games = await self._games(200)
        count = self._scaled(50 * 60)
        latest: dict[int, asyncio.Task[Exchange]] = {}
        moves, started, cpu = [], time.perf_counter(), cpu_seconds(self.bot)
        for number, game in zip(range(count), itertools.cycle(games)):
            await asyncio.sleep(started + number / 50 - time.perf_counter())
            if game.player in latest:  # a player waits for one answer before the next move
                await latest[game.player]
            latest[game.player] = asyncio.create_task(game.move())
            moves.append(latest[game.player])
        exchanges = await asyncio.gather(*moves)
        elapsed = time.perf_counter() - started
        firsts = [exchange.first_response * 1000 for exchange in exchanges]
        report("200 channels, offered 50 a second: held", count / elapsed, "/s")
        report("  first response, median", statistics.median(firsts), "ms")
        report("  first response, slowest", max(firsts), "ms", 1000)
        report("  deferred", sum(exchange.deferred for exchange in exchanges), "")
        report("  processor time a move", (cpu_seconds(self.bot) - cpu) / count * 1000, "ms")

    async def overload(self) -> None:
        games = await self._games(200)
        for game in games:
            await self.discord.slash(game.player, game.channel, "endturn")
            game.channel.posts.clear()
        started = time.perf_counter()
        burst = [
            self.discord.slash(game.player, game.channel, "move", to="1n") for game in games * 3
        ]
        await asyncio.gather(*burst, return_exceptions=True)  # one may miss Discord's 3 seconds
        elapsed = time.perf_counter() - started
        busy = Counter(each.channel for each in burst if "too busy" in each.text)
        wrong = sum(abs(game.told() + busy[game.channel] - 3) for game in games)
        report("600 moves at once: served at", (600 - busy.total()) / elapsed, "/s")
        report("  told that it is busy", busy.total(), "")
        firsts = [each.first_response * 1000 for each in burst if each.first_response]
        report("  first response, slowest", max(firsts), "ms", 3000)
        report("  no first response in time", len(burst) - len(firsts), "", 0)
        report("  dropped or doubled", wrong, "", 0)

    async def line(self) -> None:
        """Offers moves at a steady rate, at 300 ms of latency and under Discord's rate limits."""
        games = await self._games(50)
        for megabits, rate in LINE_LOADS:
            await self.bot.end(signal.SIGTERM)  # it would remember the last line's speed
            self.discord.gateway.line = Line()
            for game in games:
                game.channel.posts.clear()
            self.bot = await self.discord.start_bot()
            self.discord.use_line(Line(0.3, megabits))
            await asyncio.sleep(3)  # it has a little work to do after connecting
            refused = self.discord.rest.rate_limits.refused
            moves, started = [], time.perf_counter()
            for number, game in zip(range(LINE_SECONDS * rate), itertools.cycle(games)):
                await asyncio.sleep(started + number / rate - time.perf_counter())
                moves.append(asyncio.create_task(self._seconds_until_told(game)))
            exchanges, seconds = zip(*await asyncio.gather(*moves), strict=True)
            report(
                f"{megabits} Mbit/s, {rate} a second: told in, median",
                statistics.median(seconds),
                "s",
            )
            report("  slowest", max(seconds), "s")
            report("  deferred", sum(each.deferred for each in exchanges), f"of {len(moves)}")
            report(
                "  no first response in time", sum(not e.first_response for e in exchanges), "", 0
            )
            report("  answers of 429", self.discord.rest.rate_limits.refused - refused, "")
        self.discord.gateway.line = Line()
        self.discord.rest.rate_limits.enforced = False

    async def _seconds_until_told(self, game: Game) -> tuple[Exchange, float]:
        wanted = game.told() + 1
        exchange = game.send()
        while game.told() < wanted and "too busy" not in exchange.text:
            assert exchange.age < 300, exchange.text
            await asyncio.sleep(0.1)
        return exchange, exchange.age

    async def flood(self) -> None:
        """One member keeps 40 of the costliest look-ups waiting, in a channel of their own."""
        (game,) = await self._games(1)
        member, channel = next(self._users), self.discord.add_channel()
        await self.discord.slash(member, channel, "encounter start", width=200, height=200)
        await self.discord.slash(member, channel, "place", name="Roc", at="CV100", speed="fly 300")

        async def send_lookups() -> None:
            while True:
                channel.posts.clear()
                answer = await self.discord.slash(member, channel, "range")
                assert "ft left" in answer.text, answer.text

        calm = await self._paced_moves(game)
        pesterers = [asyncio.create_task(send_lookups()) for _ in range(40)]
        await asyncio.sleep(1)
        flooded = await self._paced_moves(game)
        assert all(each.cancel() for each in pesterers), "the flood ended early"
        await self.discord.slash(member, channel, "map")  # it queues behind the last of them
        report("/move in a quiet bot, median", statistics.median(calm), "ms")
        report("  while another channel is flooded", statistics.median(flooded), "ms")
        report("  slowest", max(flooded), "ms", 1000)

    async def _paced_moves(self, game: Game) -> list[float]:
        times, rng = [], random.Random(1)
        for _ in range(max(20, self._scaled(100))):
            await asyncio.sleep(rng.uniform(0.05, 0.25))
            times.append((await game.move()).first_response * 1000)
        return times

    async def growth(self) -> None:
        """Compare with a second bot that has a tenth of the games, alternating between the two."""
        few, many = self._scaled(100), self._scaled(1000)
        async with running(self.scale) as small:
            pairs = zip(await small._games(few), await self._games(many), strict=False)
            times = [
                [(await game.move()).first_response * 1000 for game in pair]
                for pair in itertools.islice(itertools.cycle(pairs), 300)
            ]
        before, after = map(statistics.median, zip(*times, strict=True))
        report(f"/move with {few} encounters stored", before, "ms")
        report(f"/move with {len(self.games)} encounters stored", after, "ms", 1.2 * before)

    async def memory(self) -> None:
        games = await self._games(many := self._scaled(1000))
        for quarter in range(1, 5):
            for _ in range(5):
                for first in range(0, many, 4):
                    await asyncio.gather(*(game.move() for game in games[first : first + 4]))
            self.discord.rest.exchanges.clear()
            report(
                f"resident after {quarter * 5 * many} moves", megabytes(self.bot, "RSS"), "MB", 200
            )
        report("resident at most", megabytes(self.bot, "HWM"), "MB", 200)

    async def _games(self, count: int) -> list[Game]:
        while (missing := count - len(self.games)) > 0:
            self.games += await asyncio.gather(*(self._new_game() for _ in range(min(missing, 4))))
        return self.games[:count]

    async def _new_game(self) -> Game:
        channel, dm, player = self.discord.add_channel(), next(self._users), next(self._users)
        aria = {"name": "Aria", "at": ROUND_TRIP[1], "speed": "1000", "owner": User(player)}
        # No two maps are alike, or the games would share what is cached of theirs.
        rng = random.Random(player)
        area = " ".join(str(Square(rng.randrange(30), row)) for row in (0, 1, 17, 18, 19))
        own_ground = ("terrain", {"kind": "undergrowth", "area": area})
        for command, options in (*SCENE, own_ground, ("place", aria)):
            channel.posts.clear()
            exchange = await self.discord.slash(dm, channel, command, **options)
            assert channel.public, exchange.text
        return Game(self.discord, channel, player)

    def _scaled(self, count: int) -> int:
        return round(count * self.scale)


class Floor:
    """The least that a move could cost: encoding the picture, and one commit to disk."""

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path, isolation_level=None)
        self._database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE moves (data)"
        )

    def measure(self, encoded: bytes) -> list[float]:
        """The milliseconds of Pillow's encoder, of the bot's, and of the commit."""
        picture = Image.open(io.BytesIO(encoded))
        pixels, palette = np.asarray(picture), bytes(picture.getpalette())
        steps = (
            lambda: picture.save(io.BytesIO(), "PNG", compress_level=3),  # a file of the same size
            lambda: png.encode(pixels, palette),
            lambda: self._database.execute("INSERT INTO moves VALUES (zeroblob(200))"),
        )
        return [timeit.timeit(step, number=1) * 1000 for step in steps]

    def close(self) -> None:
        self._database.close()


def cpu_seconds(bot: BotProcess) -> float:
    """The processor time that the bot has used, to a hundredth of a second."""
    fields = Path(f"/proc/{bot.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / 100


def megabytes(bot: BotProcess, kind: str) -> float:
    status = Path(f"/proc/{bot.process.pid}/status").read_text()
    return int(re.findall(rf"Vm{kind}:\s+(\d+)", status)[0]) * 1024 / 1e6


def report(
    name: str, value: float, unit: str, at_most: float | None = None, floor: float | None = None
) -> None:
    line = f"{name:<44}{value:>8.{0 if isinstance(value, int) else 1}f} {unit:<3}"
    if floor:
        line += f"{value / floor:.1f} × the floor; "
    if at_most is not None:
        verdict = "met" if value <= at_most else f"MISSED by {value - at_most:.1f}"
        line += f"target {at_most:.4g}: {verdict}"
    print(line.rstrip(), flush=True)


@asynccontextmanager
async def running(scale: float) -> AsyncIterator[Bench]:
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder)) as discord:
            discord.rest.keep_pictures = False
            bench = Bench(discord, await discord.start_bot(), scale)
            yield bench
            assert "Traceback" not in bench.bot.log, bench.bot.log


async def main(parts: list[str], scale: float) -> None:
    async with running(scale) as bench:
        for part in parts:
            await getattr(bench, part)()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    asyncio.run(main([p for p in PARTS if p in arguments.only], 0.1 if arguments.quick else 1))
