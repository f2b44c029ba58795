"""`python -m benchmarks.limits`: whole commands with every limit reached at once. Linux only.

The map is 400×250 under fog, with 19,000 walls, 300 tokens, 30 viewers and 99 zones. Each command
is timed as `benchmarks.moves` times it, once by daylight and once in the dark.
"""

import asyncio
import random
import tempfile
from pathlib import Path

from benchmarks.load import report
from benchmarks.moves import Table
from bot.rules.grid.square import Square
from tests.loopback.server import ANN, DM, Loopback, Upload, User
from tests.maps import files

TARGET_MS = 500
LANE = 120  # the row that has no walls near it
SCOUTS = [f"Scout {number}" for number in range(50)]
HEROES = [f"Hero {number}" for number in range(1, 31)]
SPREAD_OUT = [f"{name} {Square(12 + n // 5, LANE - 2 + n % 5)}" for n, name in enumerate(HEROES)]
FIRST = {"token": HEROES[0]}
# Each case's name, command and options, and a piece of the answer that shows it was carried out.
CASES = (
    ("a short /move", "move", FIRST | {"to": str(Square(9, LANE))}, " → "),
    ("/move to a goal", "move", FIRST | {"to": "within 10 of Hero 30"}, " → "),
    ("/move to cover", "move", {"token": "Orc 1", "to": "cover from Orc 44"}, "from Orc 44"),
    ("/cast at a square", "cast", FIRST | {"spell": "Fireball", "at": "Z121"}, "Fireball"),
    ("/cast with no aim", "cast", {"token": "Orc 1", "spell": "Fireball"}, "Fireball"),
    ("/range", "range", FIRST, " ft"),
    ("/map", "map", {}, "Round"),
    ("/moves with 50 orders", "moves", {"orders": "; ".join(f"{s} 2e" for s in SCOUTS)}, " → "),
    ("30 march 100 ft", "move", {"to": str(Square(29, LANE)), "token": "party"}, " → "),
    ("30 march 400 ft", "move", {"to": str(Square(109, LANE)), "token": "party"}, " → "),
    ("/undo of that march", "undo", {}, "Undone"),
    ("/terrain, so all look afresh", "terrain", {"kind": "wall", "area": "B120"}, "B120"),
)
# A player's routes are planned on the map as far as it is explored, which each move changes.
PLAYERS_CASES = (
    ("a player's /move", "move", FIRST | {"to": str(Square(10, LANE))}, " → "),
    ("a player's 30 orders", "moves", {"orders": "; ".join(SPREAD_OUT)}, " → "),
    ("a player's march, 100 ft", "move", {"to": str(Square(37, LANE)), "token": "party"}, " → "),
)


async def table_at_every_limit(
    discord: Loopback, rng: random.Random, *, in_the_dark: bool
) -> Table:
    """Set up a map with short walls at all angles everywhere but one lane."""
    walls = []
    while len(walls) < 19_000:
        x, y = rng.uniform(1, 399), rng.uniform(1, 249)
        if abs(y - LANE) > 4:
            walls.append(files.line(x, y, x + rng.uniform(-1, 1), y + rng.uniform(-1, 1)))
    document = files.as_bytes(files.uvtt(400, 250, line_of_sight=walls, portals=[]))
    table = Table(discord)
    started = await table.run(DM, "encounter start", map=Upload("map.uvtt", document))
    await discord.click(DM, started.original, "Show the table")
    await table.change(DM, "turns start", mode="explore")
    party = {"count": len(HEROES), "side": "party", "owner": User(ANN)}
    await table.change(DM, "place", name="Hero", at=str(Square(2, LANE)), **party)
    for number, name in enumerate(SCOUTS):
        at = str(Square(150 + 4 * number, LANE))
        await table.change(DM, "place", name=name, at=at, side="enemies")
    for x in range(60, 360, 60):
        await table.change(DM, "place", name="Orc", at=str(Square(x, 30)), count=44, side="enemies")
    for number in range(99):
        zone = {"name": f"Mire {number}", "size": 20, "effect": "difficult"}
        await table.change(DM, "zone add", **zone, at=str(Square(4 * number, 200)))
    if in_the_dark:
        await table.change(DM, "encounter settings", light="dark")
        await table.change(DM, "token edit", token="Hero*", senses="darkvision 60")
        await table.change(DM, "token edit", token="Hero 1*", light="torch")
        for x in range(4, 400, 8):
            lit = await table.run(DM, "mark add", kind="light", at=str(Square(x, LANE + 3)))
            assert "A light shines" in lit.text, lit.text
    await table.change(DM, "encounter settings", fog="on")
    return table


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder)) as discord:
            bot = await discord.start_bot()
            rng = random.Random(1)  # each table has its own walls, so that no cache flatters it
            for heading, in_the_dark in (("By daylight", False), ("In the dark", True)):
                print(heading)
                for user, cases in ((DM, CASES), (ANN, PLAYERS_CASES)):
                    table = await table_at_every_limit(discord, rng, in_the_dark=in_the_dark)
                    for name, command, options, expected in cases:
                        exchange = await table.run(user, command, **options)
                        report(f"  {name}", exchange.age * 1000, "ms", TARGET_MS)
                        told = exchange.text + "".join(post.text for post in table.channel.public)
                        assert expected in told, told
            assert "Traceback" not in bot.log, bot.log


if __name__ == "__main__":
    asyncio.run(main())
