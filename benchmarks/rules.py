"""`python -m benchmarks.rules`: the rules' part of a move or a range, against its target.

Times are CPU time, from a fresh Scene to the answer. Boards are compiled beforehand, as they are
once per map revision.
"""

import argparse
import math
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import get_args

import numpy as np
from msgspec.structs import replace

from bot.rules.grid.board import board_of
from bot.rules.grid.ground import CELL, Ground, Terrain
from bot.rules.grid.square import Square
from bot.rules.model.creature import ENEMIES, PARTY, Creature, Speeds
from bot.rules.model.size import Size
from bot.rules.movement.steps import FLYING, Movement
from bot.rules.options import Diagonals, Options
from bot.rules.pathfinding.budget import Budget, SearchTooLongError
from bot.rules.pathfinding.reachable import range_of
from bot.rules.pathfinding.router import NoRouteError, RouteOptions, Router
from bot.rules.scene import Scene
from bot.rules.srd.spells import spells_of

ZONES = (
    "spike-growth", "web", "spirit-guardians", "fog-cloud", "grease",
    "sleet-storm", "wall-of-thorns", "gust-of-wind", "entangle", "insect-plague",
)  # fmt: skip
WALKER, FLIER = Speeds(), Speeds(fly=120)

Job = Callable[[], str]


@dataclass(frozen=True)
class Field:
    width: int
    height: int
    tokens: int
    walls: int = 0
    zones: int = 0

    def scene(self, rng: random.Random, diagonals: Diagonals) -> Scene:
        """Scattered rubble, pillars and thin walls, with the last square but one sealed off."""
        cells = np.zeros((self.height, self.width), CELL)
        kinds = (0, Terrain.RUBBLE, Terrain.WALL)
        cells["kinds"] = np.reshape(rng.choices(kinds, (90, 7, 3), k=cells.size), cells.shape)
        cells["kinds"][-3:, -3:] = Terrain.WALL
        cells["kinds"][-2, -2] = 0
        corners = (self.square(rng) for _ in range(self.walls))
        walls = [(x, y, *rng.choice([(x + 1, y), (x, y + 1)])) for x, y in corners]
        board = board_of(Ground.of(cells, walls))
        creatures: dict[int, Creature] = {}
        taken = np.zeros(board.shape, bool)
        taken[-2, -2] = True
        while len(creatures) < self.tokens:
            number, (x, y) = len(creatures), self.square(rng)
            size = Size.LARGE if number % 5 == 4 else Size.MEDIUM
            space = taken[y : y + size.width, x : x + size.width]
            if board.passage(size.width).fits[y, x] and not space.any():
                space[:] = True
                creatures[number] = Creature(
                    id=number,
                    name=str(number),
                    at=Square(x, y),
                    size=size,
                    side=ENEMIES if number % 3 else PARTY,
                    reaches=(5, 10) if size is Size.LARGE else (5,),
                )
        zones = [
            replace(spells_of("2024")[name].zone, id=1000 + index, at=self.square(rng))
            for index, name in enumerate(ZONES[: self.zones])
        ]
        return Scene(board, Options(diagonals=diagonals), creatures, zones)

    def square(self, rng: random.Random) -> Square:
        return Square(rng.randrange(self.width), rng.randrange(self.height))


SKIRMISH, BATTLE, WAR = Field(30, 20, 12), Field(100, 100, 50, 2000, 10), Field(200, 200, 200)


def movement_of(scene: Scene, mover: Creature, allowance: float | None = None) -> Movement:
    creatures = {**scene.creatures, mover.id: mover}
    return Movement(Scene(scene.board, scene.options, creatures, scene.zones), mover, allowance)


def move(scene: Scene, mover: Creature, to: Square, allowance: float | None = None) -> str:
    router = Router(
        movement_of(scene, mover, allowance), RouteOptions(), Budget(scene.board.kinds.size)
    )
    with suppress(NoRouteError):
        way = router.cheapest([to])
        if way.attackers or way.hazards:
            router.safest([to])
        return "routed"
    return "no way"


def find_range(scene: Scene, mover: Creature) -> str:
    budget = Budget(scene.board.kinds.size)
    range_of(movement_of(scene, mover), FLYING if mover.flying else None, budget, may_dash=True)
    return "drawn"


def movers(field: Field, speeds: Speeds, diagonals: Diagonals) -> Iterator[tuple[Scene, Creature]]:
    rng = random.Random(1)
    while True:
        scene = field.scene(rng, diagonals)
        for mover in rng.sample(list(scene.creatures.values()), 10):
            elevation = rng.choice([5, 10, 20]) if speeds.fly else 0
            yield scene, replace(mover, speeds=speeds, elevation=elevation, flying=elevation > 0)


def moves(field: Field, speeds: Speeds, diagonals: Diagonals) -> Iterator[Job]:
    """Yield moves to open squares as many columns or rows away as the mover's speed reaches."""
    rng, squares = random.Random(2), (speeds.fly or speeds.walk) // 5
    for scene, mover in movers(field, speeds, diagonals):
        fits = np.argwhere(scene.board.passage(mover.size.width).fits)[:, ::-1]
        x, y = rng.choice(fits[np.abs(fits - mover.at).max(axis=1) == squares].tolist())
        yield partial(move, scene, mover, Square(x, y))


def sealed_moves(field: Field, speeds: Speeds, diagonals: Diagonals) -> Iterator[Job]:
    for scene, mover in movers(field, speeds, diagonals):
        yield partial(move, scene, mover, Square(field.width - 2, field.height - 2))


def journeys(field: Field, speeds: Speeds, diagonals: Diagonals) -> Iterator[Job]:
    """Yield moves to anywhere on the map, as while exploring."""
    rng = random.Random(3)
    for scene, mover in movers(field, speeds, diagonals):
        yield partial(move, scene, mover, field.square(rng), math.inf)


def ranges(field: Field, speeds: Speeds, diagonals: Diagonals) -> Iterator[Job]:
    for scene, mover in movers(field, speeds, diagonals):
        yield partial(find_range, scene, mover)


def maze_moves(diagonals: Diagonals) -> Iterator[Job]:
    """Yield moves through a maze with no loops, to squares up to 1,200 steps along it."""
    rng, cells = random.Random(4), np.zeros((200, 200), CELL)
    cells["kinds"] = Terrain.WALL
    kinds, trail, ends = cells["kinds"], [Square(101, 101)], []
    kinds[101, 101] = 0
    while trail:
        x, y = trail[-1]
        onward = [(x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)]
        onward = [(a, b) for a, b in onward if 0 < a < 200 and 0 < b < 200 and kinds[b, a]]
        if not onward:
            trail.pop()
            continue
        a, b = rng.choice(onward)
        kinds[b, a] = kinds[(y + b) // 2, (x + a) // 2] = 0
        trail.append(Square(a, b))
        ends += trail[-1:] if len(trail) <= 600 else []
    scene = Scene(board_of(Ground.of(cells)), Options(diagonals=diagonals), {})
    mover = Creature(id=0, name="0", at=Square(101, 101))
    while True:
        yield partial(move, scene, mover, rng.choice(ends), math.inf)


def cases(diagonals: Diagonals) -> dict[str, tuple[Iterator[Job], float]]:
    """List the benchmark's cases, each with its target median in milliseconds."""
    flight = 25 if diagonals == "standard" else 75
    table = (
        ("30×20, 30-ft move", moves, SKIRMISH, WALKER, 2),
        ("30×20, range", ranges, SKIRMISH, WALKER, 25),
        ("200×200, 30-ft move", moves, WAR, WALKER, 15),
        ("200×200, unreachable", sealed_moves, WAR, WALKER, 25),
        ("200×200, exploring", journeys, WAR, WALKER, 250),
        ("200×200, range at Speed 1,000", ranges, WAR, Speeds(walk=1000), 250),
        ("200×200, range flying 120 ft", ranges, WAR, FLIER, 250),
        ("200×200, range flying 1,000 ft", ranges, WAR, Speeds(fly=1000), 250),
        ("100×100, 120-ft flight", moves, BATTLE, FLIER, flight),
        ("100×100, range flying 120 ft", ranges, BATTLE, FLIER, flight),
        ("100×100, range at Speed 120", ranges, BATTLE, Speeds(walk=120), flight),
        ("100×100, exploring by air", journeys, BATTLE, FLIER, 250),
    )
    return {
        **{name: (jobs(field, speeds, diagonals), ms) for name, jobs, field, speeds, ms in table},
        "200×200 maze": (maze_moves(diagonals), 250),
    }


def measure(jobs: Iterator[Job], runs: int) -> tuple[list[float], Counter[str]]:
    times: list[float] = []
    outcomes: Counter[str] = Counter()
    for _, job in zip(range(runs), jobs, strict=False):
        began = time.process_time()
        try:
            outcomes[job()] += 1
        except SearchTooLongError:
            outcomes["too long"] += 1
        times.append((time.process_time() - began) * 1000)
    return times, outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--only", default="", help="the cases whose names hold this text")
    parser.add_argument("--diagonals", nargs="+", choices=get_args(Diagonals))
    arguments = parser.parse_args()
    for diagonals in arguments.diagonals or get_args(Diagonals):
        print(f"{diagonals + ' diagonals, ms':34} median   worst  target")
        for name, (jobs, target) in cases(diagonals).items():
            if arguments.only in name:
                times, outcomes = measure(jobs, arguments.runs)
                tally = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
                median = statistics.median(times)
                print(f"  {name:32}{median:7.1f}{max(times):8.1f}{target:8}  {tally}")


if __name__ == "__main__":
    main()
