"""`python -m benchmarks.casts`: a whole /cast against a /move, and the search for the best aims.

The commands are timed as `benchmarks.moves` times them, taking turns so that both meet the same
load. The search is timed alone, in processor time, on a new board each run.
"""

import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path

from msgspec.structs import asdict, replace

from benchmarks.load import report
from benchmarks.moves import small_table
from benchmarks.rules import BATTLE
from bot.game.casting.planner import CastPlanner
from bot.game.casting.suggestions import best_aims
from bot.game.play import Actor, Play
from bot.game.state.encounter import CastOrder, Encounter, Header, Token
from bot.rules.grid.ground import Ground
from bot.rules.grid.square import Square
from tests.loopback.server import ANN, Loopback

CASTS = {
    "Fireball at a square": {"spell": "Fireball", "at": "T12"},
    "Shatter at a token": {"spell": "Shatter", "at": "GO1"},
    "Lightning Bolt at a token": {"spell": "Lightning Bolt", "at": "GO1"},
}
SEARCHED = ("Fireball", "Web", "Circle of Death", "Cone of Cold", "Lightning Bolt")
RUNS = 20


async def whole_commands() -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Loopback(Path(folder)) as discord:
            await discord.start_bot()
            table, times = await small_table(discord), dict[str, list[float]]()
            for to in ("H9", "K11", "N8", "J5", "E3", "D7") * 10:
                times.setdefault("/move", []).append(await table.move(to))
                for name, options in CASTS.items():
                    exchange = await table.run(ANN, "cast", **options)
                    if table.channel.public:  # from some squares it is refused, or asks
                        times.setdefault(name, []).append(exchange.first_response * 1000)
    move = statistics.median(times.pop("/move"))
    report("/move, 30×20, 12 tokens", move, "ms")
    for name in CASTS:
        report(
            f"/cast {name} ({len(times[name])} casts)",
            statistics.median(times[name]),
            "ms",
            1.5 * move,
        )


def battle(seed: int, *, crowded: bool) -> Encounter:
    """Return 50 tokens on 100×100 with 2,000 walls: all over the map, or near its middle."""
    rng = random.Random(seed)
    scene = BATTLE.scene(rng, "standard")
    creatures, ground = list(scene.creatures.values()), scene.board.ground
    if crowded:
        walls = ground.walls.copy()
        if seed % 2:  # a clearing, in which every square is an aim to rank
            walls[(abs(walls[:, :2] - 50) < 18).all(axis=1)] -= (32, 0, 32, 0)
        ground = Ground.of(Ground.blank(100, 100).cells, walls)
        near = [Square(x, y) for x in range(35, 65, 2) for y in range(35, 65, 2)]
        places = rng.sample(near, len(creatures))
        creatures = [replace(each, at=at) for each, at in zip(creatures, places, strict=True)]
    tokens = {each.id + 1: Token(**asdict(each) | {"id": each.id + 1}) for each in creatures}
    return Encounter(header=Header(dms=(1,)), ground=ground, tokens=tokens)


def searches() -> None:
    for crowded in (False, True):
        for spell in SEARCHED:
            times, found = [], 0
            for seed in range(RUNS):
                encounter = battle(seed + RUNS * SEARCHED.index(spell), crowded=crowded)
                play, started = Play(encounter, Actor(1)), time.process_time()
                found += len(best_aims(CastPlanner(play, play.token(1), CastOrder(spell=spell))))
                times.append((time.process_time() - started) * 1000)
            where = "in a crowd" if crowded else "scattered"
            report(
                f"Best aims, {where}, {spell} ({found} found)", statistics.median(times), "ms", 100
            )
            report("    worst", max(times), "ms", 100)


if __name__ == "__main__":
    searches()
    asyncio.run(whole_commands())
