"""How far and how high a creature jumps, and the squares that a jump passes over."""

import math
from dataclasses import dataclass

from bot.rules.grid.square import Square
from bot.rules.model.creature import Creature
from bot.rules.scene import Scene

RUN_UP_STEPS = 2
LEAP_FEET, LEAP_COST = 30, 10


@dataclass(frozen=True)
class JumpDistance:
    long: int
    high: int


def jump_distance(scene: Scene, creature: Creature, *, running: bool) -> JumpDistance:
    effect = scene.effect(creature)
    score = max(creature.strength, creature.dexterity * effect.jumps_by_dexterity)
    long, high = score, max(0, 3 + score // 2 - 5)
    if running:
        bonus = max(0, creature.dexterity // 2 - 5) * effect.adds_dexterity_to_jumps
        long, high = max(long + bonus, effect.running_leap), high + bonus
    else:
        long, high = long // 2, high // 2
    factor = math.prod(effect.jump_factors)
    leap = effect.standing_leap
    return JumpDistance(max(long, leap) * factor, max(high, leap // 2) * factor)


def line(start: Square, end: Square) -> list[Square]:
    """The squares from one to the other, both included, each next to the one before."""
    steps = max(abs(end.x - start.x), abs(end.y - start.y))

    def along(first: int, last: int, step: int) -> int:
        return first + int(math.copysign(abs(last - first) * step / steps + 0.5, last - first))

    between = (
        Square(along(start.x, end.x, i), along(start.y, end.y, i)) for i in range(1, steps + 1)
    )
    return [start, *between]
