"""Small random scenes, the same for the same seed. The mover has id 1."""

import math
import random

import numpy as np
from msgspec.structs import replace

from bot.rules.grid.board import board_of
from bot.rules.grid.ground import CELL, Ground, Terrain
from bot.rules.grid.square import DIRECTIONS, Square
from bot.rules.model.creature import Condition, Creature, Senses, Speeds, TurnState
from bot.rules.model.size import Size
from bot.rules.movement.steps import BURROWING, DIVING, FLYING, ON_FOOT, SKIMMING, Movement
from bot.rules.options import Options
from bot.rules.scene import Scene
from bot.rules.srd.spells import spells_of

ROWS, COLUMNS = (4, 7), (5, 8)
SIZES = [*Size, *[Size.MEDIUM] * 7, Size.LARGE, Size.LARGE]
TRAITS = [
    "aberrant-ground", "air-form", "amorphous", "earth-glide", "flyby", "freedom-of-movement",
    "halfling-nimbleness", "ice-walk", "incorporeal-movement", "lands-stride", "mist-form",
    "ooze-cube", "spider-climb", "swarm", "tunneler", "unarmored-movement-9", "web-walker",
    "polearm-master", "water-walk", "agile",
]  # fmt: skip
CONDITIONS = ["blinded", "dead", "haste", "invisible", "paralyzed", "prone", "slow"]


def some(rng, choices, chance):
    return (rng.choice(choices),) if rng.random() < chance else ()


def random_ground(rng, wet):
    cells = np.zeros((rng.randint(*ROWS), rng.randint(*COLUMNS)), CELL)
    kinds = [*rng.sample(list(Terrain), rng.randint(0, 3)), Terrain.WALL]
    heights = rng.choice([[0], [0], [0, 0, 5, 10], [0, 0, 0, -10, 15], [0, 2, 3, 8, -4, 12]])
    for y, x in np.ndindex(cells.shape):
        here = sum(kind for kind in kinds if rng.random() < 0.12)
        here |= Terrain.WATER * (wet and rng.random() < 0.7)
        cells[y, x] = (here, rng.choice(heights), rng.randrange(6), rng.randrange(4))

    def wall():
        x, y = rng.randrange(cells.shape[1]), rng.randrange(cells.shape[0])
        dx, dy = rng.choice([(0, 1), (1, 0), (0, 2), (2, 0), (1.3, 0.8), (1, 1)])
        return x, y, x + dx, y + dy

    walls, windows = ([wall() for _ in range(rng.choice([0, 0, most]))] for most in (4, 1))
    return Ground.of(cells, walls, windows)


def random_creature(rng, scene, number):
    creature = Creature(
        id=number,
        name=f"creature {number}",
        at=Square(0, 0),
        size=rng.choice(SIZES),
        side="party" if number == 1 else rng.choice(["party", "neutral", *["enemies"] * 4]),
        reaches=rng.choice([(5,), (5,), (5,), (10,), (5, 10), (0,), ()]),
        senses=Senses(blindsight=rng.choice([0, 0, 0, 5])),
        traits=some(rng, TRAITS, 0.5 if number == 1 else 0.2),
        conditions=tuple(map(Condition, some(rng, CONDITIONS, 0.2))),
    )
    room = np.argwhere(scene.board.passage(scene.widths(creature)[-1]).fits).tolist()
    if not room:
        return random_creature(rng, scene, number)
    creature = replace(creature, at=Square(*rng.choice(room)[::-1]))
    floor, lift = scene.floor_under(creature), rng.choice([0] * 8 + [5, 10, -5]) * (number > 1)
    return replace(creature, elevation=lifted(floor, lift), flying=lift > 0)


def lifted(floor, feet):
    return (floor + 2) // 5 * 5 + feet if feet else floor


def random_zone(rng, scene, number):
    rows, columns = scene.board.shape
    spells = spells_of(scene.options.rules).values()
    zone = rng.choice([each for each in spells if set(each.effects) - {"solid"}]).zone
    return replace(
        zone,
        id=number,
        at=Square(rng.randrange(columns), rng.randrange(rows)),
        size=rng.choice([5, 10, 15]),
        tall=zone.tall and 10,
        direction=rng.choice(DIRECTIONS),
    )


def random_move(seed):
    """Return a Movement, the gait to move in, and the generator for further choices."""
    rng = random.Random(seed)
    gait = rng.choice([*[ON_FOOT] * 6, FLYING, FLYING, BURROWING, DIVING, SKIMMING])
    options = Options(
        rules=rng.choice(["2024", "2014"]),
        diagonals=rng.choice(["standard", "standard", "alternating", "exact", "double"]),
        occupied=rng.choice(["rules", "rules", "difficult"]),
        footprint=rng.choice(["any", "any", "entered"]),
        corpses=rng.choice(["clear", "difficult"]),
    )
    scene = Scene(board_of(random_ground(rng, gait is DIVING or rng.random() < 0.1)), options, {})
    creatures = {n: random_creature(rng, scene, n) for n in range(1, rng.randint(2, 6))}
    zones = [random_zone(rng, scene, 100 + n) for n in range(rng.choice([0, 0, 1, 2, 3]))]
    speeds = {mode: rng.choice([0, 0, 10, 40]) for mode in ("climb", "swim")}
    speeds["walk"] = rng.choice([30, 30, 30, 15, 45, 0])
    if gait is not ON_FOOT:
        speeds[gait.modes[-1].value] = rng.choice([15, 30, 40])
    lift = {FLYING: 10, BURROWING: -5, ON_FOOT: 10 * (rng.random() < 0.2)}.get(gait, 0)
    lift *= rng.random() < 0.5
    fears = [Condition("frightened", source) for source in some(rng, [2, 3], 0.15)]
    mover = creatures[1]
    creatures[1] = mover = replace(
        mover,
        speeds=Speeds(**speeds),
        elevation=lifted(mover.elevation, lift),
        flying=gait is FLYING and lift > 0,
        conditions=(*mover.conditions, *fears),
        turn=TurnState(
            spent=rng.choice([0, 0, 0, 5, 12]),
            dashes=rng.choice([0, 0, 1]),
            odd_diagonal=rng.random() < 0.3,
            disengaged=rng.random() < 0.05,
        ),
    )
    allowance = rng.choice([*[None] * 8, 20, math.inf])
    return Movement(Scene(scene.board, options, creatures, zones), mover, allowance), gait, rng
