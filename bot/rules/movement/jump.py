"""Jumps: how far and how high a creature can go, whether a jump is legal, and what it costs."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from bot.rules.grid.square import DIRECTIONS, SQUARE_FEET, Feet, Position, Square
from bot.rules.model.creature import Creature, Mode
from bot.rules.movement.falling import STEP_HEIGHT
from bot.rules.movement.occupancy import in_the_way
from bot.rules.movement.square_flags import SquareFlag
from bot.rules.movement.step_cost import price_step
from bot.rules.movement.steps import ON_FOOT, Movement, Step
from bot.rules.scene import Scene

RUN_UP_STEPS = 2
LEAP_FEET, LEAP_COST = 30, 10
# What still slows a creature in mid-jump. Difficult Terrain is jumped over.
_SLOWS_IN_THE_AIR = SquareFlag.THICK | SquareFlag.HEADWIND


@dataclass(frozen=True)
class JumpDistance:
    """The longest and the highest jump that a creature can make, in feet."""

    long: int
    high: int


class JumpProblem(Enum):
    """Why a jump is illegal. The comments say what `IllegalJumpError.feet` then holds."""

    PRONE = auto()
    OFF_THE_GROUND = auto()
    GOES_NOWHERE = auto()
    WALL = auto()  # or an opening that is too narrow
    HIGH_GROUND = auto()  # how much higher the ground is
    CREATURE = auto()  # how high a jump would clear it
    FRIGHTENED = auto()
    LANDING_OCCUPIED = auto()
    NO_SPEED_TO_LAND = auto()
    TOO_FAR = auto()  # the width of the gap
    TOO_HIGH = auto()  # the width of the gap, which the jumper can clear


@dataclass
class IllegalJumpError(Exception):
    """The first problem with a jump, the square where it arises, and the creatures behind it."""

    problem: JumpProblem
    square: Square
    creatures: tuple[Creature, ...] = ()
    feet: int = 0


class JumpPart(Enum):
    """What one charge of a jump pays for."""

    GAP = auto()
    LANDING = auto()
    HEIGHT = auto()
    LEAP = auto()  # the flat price of a once-a-turn leap


@dataclass(frozen=True)
class JumpCharge:
    part: JumpPart
    feet: Feet
    steps: list[Step]  # empty for a jump straight up


@dataclass(frozen=True)
class Jump:
    """A legal jump. Its path starts where the jumper stands, and its charges add up to its cost."""

    path: list[Position]
    steps: list[Step]
    charges: list[JumpCharge]

    @property
    def feet(self) -> Feet:
        return sum(charge.feet for charge in self.charges)

    @property
    def uses_leap(self) -> bool:
        return any(charge.part is JumpPart.LEAP for charge in self.charges)


def jump_distance(scene: Scene, creature: Creature, *, running: bool) -> JumpDistance:
    """Return how far and how high the creature jumps, with a run-up or from standing."""
    effect = scene.effect(creature)
    score = max(creature.strength, creature.dexterity * effect.jumps_by_dexterity)
    long, high = score, max(0, 3 + score // 2 - 5)
    if running:
        bonus = max(0, creature.dexterity // 2 - 5) * effect.adds_dexterity_to_jumps
        long += max(0, creature.strength // 2 - 5) * effect.adds_strength_to_long_jumps
        long, high = max(long + bonus, effect.running_leap), high + bonus
    else:
        long, high = long // 2, high // 2
    factor = math.prod(effect.jump_factors)
    leap = effect.standing_leap
    return JumpDistance(max(long, leap) * factor, max(high, leap // 2) * factor)


def has_run_up(scene: Scene, creature: Creature, *, high: bool) -> bool:
    """Return whether the creature has just moved the 10 ft that a long or a high jump needs.

    That movement must be on foot, except before a 2024 long jump.
    """
    turn, on_foot = creature.turn, high or scene.edition_rules.long_jump_run_up_on_foot
    return turn.run_up >= RUN_UP_STEPS and not (on_foot and turn.foot_steps_needed)


def jump_distance_now(scene: Scene, creature: Creature) -> JumpDistance:
    """Return how far and how high the creature jumps, given what it has just done."""
    long, high = (
        jump_distance(scene, creature, running=has_run_up(scene, creature, high=high))
        for high in (False, True)
    )
    return JumpDistance(long.long, high.high)


def plan_jump(movement: Movement, square: Square, rise: int) -> Jump:
    """Check and price a jump to `square` that rises `rise` feet, or raise `IllegalJumpError`.

    Whether the jumper has enough movement left is for the caller to check.
    """
    mover = movement.mover
    if mover.has("prone"):
        raise IllegalJumpError(JumpProblem.PRONE, mover.at)
    if movement.scene.height_of(mover):
        raise IllegalJumpError(JumpProblem.OFF_THE_GROUND, mover.at)
    if square == mover.at and not rise:
        raise IllegalJumpError(JumpProblem.GOES_NOWHERE, square)
    # The jumper stays level with its start until it lands.
    path = [Position(*each, mover.elevation) for each in line(mover.at, square)[:-1]]
    path.append(Position(*square, movement.floor(square)))
    _check_path(movement, path, rise)
    steps = _priced_steps(movement, path)
    return Jump(path, steps, _charges(movement, steps, square, rise))


def line(start: Square, end: Square) -> list[Square]:
    """Return the squares on a straight line from `start` to `end`, both included."""
    steps = max(abs(end.x - start.x), abs(end.y - start.y))

    def along(first: int, last: int, step: int) -> int:
        return first + int(math.copysign(abs(last - first) * step / steps + 0.5, last - first))

    between = (
        Square(along(start.x, end.x, i), along(start.y, end.y, i)) for i in range(1, steps + 1)
    )
    return [start, *between]


def _check_path(movement: Movement, path: list[Position], rise: int) -> None:
    """Raise for the first wall, high ground, creature or source of fear that stops the jump."""
    square_flags, z = movement.square_flags(ON_FOOT), movement.mover.elevation
    for start, end in pairwise(path):
        direction = DIRECTIONS.index((end.x - start.x, end.y - start.y))
        is_open = square_flags.fit.steps.item(start.y, start.x) >> direction & 1
        if not is_open or movement.flags(end, ON_FOOT) & SquareFlag.CLOSED:
            raise IllegalJumpError(JumpProblem.WALL, end.square)
        if (step_up := movement.floor(end) - z) > max(rise, STEP_HEIGHT):
            raise IllegalJumpError(JumpProblem.HIGH_GROUND, end.square, feet=step_up)
        body = movement.body(Position(end.x, end.y, z + rise))
        for other in square_flags.occupants:
            if other.pass_reason is None and end != path[-1] and body.overlaps(other.body):
                to_clear = other.body.z + other.body.tall - z
                raise IllegalJumpError(
                    JumpProblem.CREATURE, end.square, (other.creature,), to_clear
                )
        if feared := movement.nears(start, end):
            raise IllegalJumpError(JumpProblem.FRIGHTENED, end.square, tuple(feared))
    if len(path) > 1 and (others := in_the_way(movement.scene, movement.mover, path[-1])):
        raise IllegalJumpError(JumpProblem.LANDING_OCCUPIED, path[-1].square, tuple(others))


def _priced_steps(movement: Movement, path: list[Position]) -> list[Step]:
    """Price each square of the path as a level step. Only the landing pays for the ground."""
    steps, odd = [], movement.odd_diagonal
    for start, end in pairwise(path):
        direction = (end.x - start.x, end.y - start.y)
        flags, diagonal = movement.flags(end, ON_FOOT, direction), all(direction)
        length = movement.diagonal_feet[odd] if diagonal else SQUARE_FEET
        if end == path[-1]:
            price = next(iter(movement.prices(ON_FOOT, flags, length, 0)), None)
        else:
            flags &= _SLOWS_IN_THE_AIR
            price = price_step(movement.pace, Mode.WALK, flags, length, 0)
        if price is None:
            raise IllegalJumpError(JumpProblem.NO_SPEED_TO_LAND, end.square)
        odd ^= diagonal and movement.alternates
        steps.append(Step(start, end, ON_FOOT, price, flags, 0, odd, True))
    return steps


def _charges(movement: Movement, steps: list[Step], square: Square, rise: int) -> list[JumpCharge]:
    """Price the jump as an ordinary one, or as a once-a-turn leap if that is needed or cheaper."""
    scene, mover, gap, landing = movement.scene, movement.mover, steps[:-1], steps[-1:]
    charges = [
        JumpCharge(part, sum(step.price.feet for step in some), some)
        for part, some in ((JumpPart.GAP, gap), (JumpPart.LANDING, landing))
        if some
    ]
    cost = sum(charge.feet for charge in charges)
    # From standing its length counts too, or a 1-ft hop would buy a square again and again.
    if rise and ((has_run_up(scene, mover, high=True) and not gap) or rise >= cost):
        charges, cost = [JumpCharge(JumpPart.HEIGHT, rise, landing)], rise
    gap_feet, distance = SQUARE_FEET * len(gap), jump_distance_now(scene, mover)
    is_within_reach = gap_feet <= distance.long and rise <= distance.high
    has_leap = scene.effect(mover).leaps and not mover.turn.leapt
    if has_leap and max(gap_feet, rise) <= LEAP_FEET and (not is_within_reach or cost > LEAP_COST):
        # The longest leap takes it over the gap only, and then the landing is a step of its own.
        if gap_feet == LEAP_FEET:
            return [JumpCharge(JumpPart.LEAP, LEAP_COST, gap), charges[-1]]
        return [JumpCharge(JumpPart.LEAP, LEAP_COST, steps)]
    if not is_within_reach:
        problem = JumpProblem.TOO_FAR if gap_feet > distance.long else JumpProblem.TOO_HIGH
        raise IllegalJumpError(problem, square, feet=gap_feet)
    return charges
