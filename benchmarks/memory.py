"""`python -m benchmarks.memory`: 1,000 varied games that fill every cache of the real process.

The maps run from 20×20 to 100×100; a quarter have fog, a third a pinned board, and one in 25 has
artwork. It takes about six minutes. Linux only.
"""

import asyncio
import random
import string
import tempfile
from pathlib import Path

from benchmarks.load import megabytes, report
from bot.rules.grid.square import Square
from tests.loopback.records import Channel
from tests.loopback.server import Loopback, Upload, User
from tests.maps import files

GAMES, AT_ONCE, ROUNDS = 1000, 4, 3
SIZES = ((20, 20), (30, 20), (40, 30), (60, 60), (100, 100))
PAINTING = files.painting(2100, 1400, 70)


class Game:
    def __init__(self, discord: Loopback, number: int) -> None:
        self._discord, self._number = discord, number
        self._channel: Channel = discord.add_channel()
        self._dm, self._player = 1000 + number, 5000 + number
        self._rng = random.Random(number)
        self._size = (30, 20) if number % 25 == 0 else self._rng.choice(SIZES)

    async def set_up(self) -> None:
        if self._number % 25 == 0:
            upload = Upload("map.jpg", files.saved(PAINTING.rotate(self._number / 100)))
            started = await self._discord.slash(
                self._dm, self._channel, "encounter start", map=upload, grid="30x20"
            )
            await self._discord.click(self._dm, started.original, "Show the table")
        else:
            (width, height), fog = self._size, "on" if self._number % 4 == 1 else "off"
            await self._run("encounter start", width=width, height=height, fog=fog)
        kind = self._rng.choice(("rubble", "snow", "ice"))
        await self._run("terrain", kind=kind, area=f"{self._square()}:H8")
        name = "".join(self._rng.choices(string.ascii_lowercase, k=9))
        await self._run("place", name=name, at="M12", count=11, side="party")
        await self._run("place", name="Aria", at="A1", speed="1000", owner=User(self._player))
        assert "Aria" in self._channel.public[-1].text
        if self._number % 3 == 0:
            await self._run("turns start", mode="sides")

    async def move(self) -> None:
        to = str(self._square())  # a few are refused, as taken
        await self._discord.slash(self._player, self._channel, "move", to=to, route="cheapest")

    async def _run(self, command: str, /, **options: object) -> None:
        await self._discord.slash(self._dm, self._channel, command, **options)

    def _square(self) -> Square:
        return Square(*(self._rng.randrange(min(side, 40)) for side in self._size))


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder)) as discord:
            discord.rest.keep_pictures = False
            bot = await discord.start_bot()
            report("resident at start", megabytes(bot, "RSS"), "MB")
            games = [Game(discord, number) for number in range(GAMES)]
            for done, step in enumerate((Game.set_up, *[Game.move] * ROUNDS)):
                for first in range(0, GAMES, AT_ONCE):
                    await asyncio.gather(*map(step, games[first : first + AT_ONCE]))
                report(f"resident after {done * GAMES} moves", megabytes(bot, "RSS"), "MB", 200)
            report("resident at most, as artwork is cut", megabytes(bot, "HWM"), "MB", 200)
            assert "Traceback" not in bot.log, bot.log


if __name__ == "__main__":
    asyncio.run(main())
