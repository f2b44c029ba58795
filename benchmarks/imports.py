"""`python -m benchmarks.imports`: large and bad uploads to the real bot process. Linux only.

Each time runs from the command to its answer, so it includes the download, the worker, the database
and drawing the map.
"""

import asyncio
import re
import statistics
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks.load import ROUND_TRIP, SCENE, Game, report
from tests.loopback.records import Exchange
from tests.loopback.server import ANN, DM, BotProcess, Loopback, Upload, User
from tests.maps import files
from tests.maps.bad_files import BAD_FILES


def large_uvtt() -> bytes:
    """Make a 50 MB file: 56×38 squares at 128 px, with 2,000 walls."""
    random = np.random.default_rng(1)
    starts = random.uniform(0, (56, 38), (2000, 2))
    walls = np.hstack([starts, starts + random.uniform(-1, 1, (2000, 2))]).round(4).tolist()
    picture = files.saved(files.painting(7168, 4864), "PNG", compress_level=3)
    lines = [files.line(*wall) for wall in walls]
    return files.as_bytes(files.uvtt(56, 38, picture=picture, line_of_sight=lines))


def largest_pictures() -> dict[str, bytes]:
    art = files.painting(1500, 1000)
    return {
        "150-megapixel PNG": files.blank_png(15_000, 10_000),
        "150-megapixel JPEG": files.saved(art.resize((15_000, 10_000)), progressive=True),
        "50-megapixel WebP": files.saved(art.resize((8640, 5760)), "WEBP", method=0),
    }


def megabytes(process: int | str, kind: str) -> float:
    with suppress(OSError, IndexError):  # a worker may end at any moment
        status = Path(f"/proc/{process}/status").read_text()
        return int(re.findall(rf"Vm{kind}:\s+(\d+)", status)[0]) * 1024 / 1e6
    return 0


def children_of(process: int) -> list[str]:
    return Path(f"/proc/{process}/task/{process}/children").read_text().split()


class Bench:
    def __init__(self, discord: Loopback, bot: BotProcess) -> None:
        self.discord = discord
        self.pid = bot.process.pid

    def start(self, data: bytes, **options: object) -> Exchange:
        channel, upload = self.discord.add_channel(), Upload("map", data)
        return self.discord.slash(DM, channel, "encounter start", map=upload, **options)

    async def measure_upload(
        self, name: str, data: bytes, most: tuple[int, int], **options: str
    ) -> None:
        before, exchange, peak = megabytes(self.pid, "RSS"), self.start(data, **options), 0.0
        while not exchange.answered.is_set() and exchange.age < 60:
            held = sum(megabytes(worker, "HWM") for worker in children_of(self.pid))
            peak = max(peak, held + megabytes(self.pid, "RSS") - before)
            await asyncio.sleep(0.01)
        assert exchange.original.button("Show the table"), exchange.text
        report(f"{name}, {len(data) / 1e6:.0f} MB", exchange.age, "s", most[0])
        report("  the worker's peak and the bot's growth", peak, "MB", most[1])
        await asyncio.sleep(0.5)
        report("  kept by the bot afterwards", megabytes(self.pid, "RSS") - before, "MB")

    async def refusals(self) -> None:
        seconds = {}
        for name, (make, cause) in BAD_FILES.items():
            exchange = await self.start(files.as_bytes(make()))
            assert cause in exchange.text, exchange.text
            seconds[name] = exchange.age
        slowest = max(seconds, key=seconds.__getitem__)
        report(f"slowest of {len(seconds)} refusals: {slowest}", seconds[slowest], "s", 2)

    async def game(self, artwork: bytes = b"") -> Game:
        if artwork:
            started = await self.start(artwork, grid="30x20")
            await self.discord.click(DM, started.original, "Show the table")
        channel = started.channel if artwork else self.discord.add_channel()
        aria = {"name": "Aria", "at": ROUND_TRIP[1], "speed": "1000", "owner": User(ANN)}
        for command, options in (*SCENE[bool(artwork) :], ("place", aria)):
            await self.discord.slash(DM, channel, command, **options)
        return Game(self.discord, channel, ANN)

    async def moves(self, large: bytes) -> None:
        blank = await self.game()
        painted = await self.game(files.saved(files.painting(4200, 2800, 140), quality=90))
        pairs = [(await blank.move(), await painted.move()) for _ in range(100)]
        usual, over_art = (milliseconds(moves) for moves in zip(*pairs, strict=True))
        (picture,) = pairs[-1][1].original.files.values()
        report("/move on a blank map, median", statistics.median(usual), "ms")
        report("/move over artwork, median", statistics.median(over_art), "ms")
        report("  its picture", len(picture) / 1000, "kB", 1000)
        meanwhile = []
        for _ in range(3):
            importing = self.start(large)
            while not importing.answered.is_set():
                meanwhile.append(await blank.move())
        report("/move during an import, median", statistics.median(milliseconds(meanwhile)), "ms")
        report("  slowest", max(milliseconds(meanwhile)), "ms")
        report("  slowest with no import", max(usual), "ms")


def milliseconds(exchanges: list[Exchange]) -> list[float]:
    return [exchange.first_response * 1000 for exchange in exchanges]


async def main(large: bytes, pictures: dict[str, bytes]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder)) as discord:
            bot = await discord.start_bot()
            bench = Bench(discord, bot)
            await bench.game()  # so that no first use is timed
            await bench.measure_upload("Universal VTT, 2,000 walls", large, (3, 500))
            for name, data in pictures.items():
                await bench.measure_upload(name, data, (15, 1000), grid="60x40")
            await bench.refusals()
            await bench.moves(large)
            assert "Traceback" not in bot.log, bot.log


if __name__ == "__main__":
    print("Making the files.", flush=True)
    asyncio.run(main(large_uvtt(), largest_pictures()))
