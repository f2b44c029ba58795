"""The cost of one step. The pathfinder and the cost breakdown both get it from `price_step`."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from bot.rules.grid.square import Feet
from bot.rules.model.creature import Mode
from bot.rules.movement.square_flags import SquareFlag


class Extra(Enum):
    """A reason that a step costs more than its length."""

    DIFFICULT = auto()
    CRAWLING = auto()
    CLIMBING = auto()
    SWIMMING = auto()
    SQUEEZING = auto()
    DRAGGING = auto()
    THICK = auto()
    HEADWIND = auto()
    TUNNELLING = auto()

    @property
    def weight(self) -> int:
        """The extra feet that this costs for each foot moved."""
        return 3 if self is Extra.THICK else 1


@dataclass(frozen=True)
class Pace:
    """The facts about a mover that the cost of its steps depends on."""

    crawling: bool = False
    dragging: bool = False
    squeezing_is_difficult: bool = True
    ignores_difficult: bool = False
    unhindered: tuple[Mode, ...] = ()
    cannot_cross_water: bool = False
    incorporeal: bool = False
    slow_in_rock: bool = False
    walks_on_water: bool = False
    climbs_and_swims: bool = False  # it has both speeds

    def climbing_rate(self, mode: Mode) -> int:
        """Return the cost of each foot climbed up or down a wall or cliff."""
        unskilled = mode in (Mode.WALK, Mode.SWIM) and Mode.CLIMB not in self.unhindered
        return 1 + unskilled + self.dragging


@dataclass(frozen=True)
class Price:
    """What one step costs, and why."""

    feet: Feet
    mode: Mode  # the speed that pays for it
    extras: tuple[Extra, ...] = ()
    climbed: int = 0
    climbing_feet: Feet = 0  # the part of `feet` that the climbed height costs


@lru_cache(maxsize=4096)
def price_step(pace: Pace, mode: Mode, flags: int, length: Feet, climbed: int) -> Price | None:
    """Price a step of `length` feet onto a square with those flags, climbing `climbed` feet.

    Extra costs add up and never multiply. Returns None if that mode cannot take the step.
    """
    if not _can_take(pace, mode, flags, climbed):
        return None
    on_foot = mode not in (Mode.FLY, Mode.BURROW)
    if not on_foot:
        flags &= ~SquareFlag.GROUND
    if pace.walks_on_water and not flags & SquareFlag.BELOW:
        flags &= ~SquareFlag.WATER
    # A big creature can be in water and on a cliff at once, and then uses both speeds.
    uses_both = pace.climbs_and_swims and mode in (Mode.CLIMB, Mode.SWIM)
    unskilled = {
        skill
        for skill in (Mode.CLIMB, Mode.SWIM)
        if on_foot and not uses_both and skill not in (mode, *pace.unhindered)
    }
    difficult = flags & (SquareFlag.ROUGH | SquareFlag.CLOGGED) or (
        (flags & SquareFlag.SQUEEZED and pace.squeezing_is_difficult)
        or (flags & SquareFlag.ROCK and mode is not Mode.BURROW)
    )
    applies_to_step = {
        Extra.DIFFICULT: difficult and not pace.ignores_difficult,
        Extra.CRAWLING: pace.crawling,
        Extra.CLIMBING: flags & (SquareFlag.STEEP | SquareFlag.ABOVE) and Mode.CLIMB in unskilled,
        Extra.SWIMMING: flags & SquareFlag.WATER and Mode.SWIM in unskilled,
        Extra.SQUEEZING: flags & SquareFlag.SQUEEZED and not pace.squeezing_is_difficult,
        Extra.DRAGGING: pace.dragging,
        Extra.THICK: flags & (SquareFlag.OVERGROWN | SquareFlag.THICK),
        Extra.HEADWIND: flags & SquareFlag.HEADWIND,
        Extra.TUNNELLING: flags & SquareFlag.ROCK and pace.slow_in_rock,
    }
    extras = tuple(extra for extra, applies in applies_to_step.items() if applies and length)
    climbing_feet = climbed * pace.climbing_rate(mode)
    return Price(
        length * (1 + sum(e.weight for e in extras)) + climbing_feet,
        mode,
        extras,
        climbed,
        climbing_feet,
    )


def _can_take(pace: Pace, mode: Mode, flags: int, climbed: int) -> bool:
    """Return whether that mode of movement can enter a square with those flags at all."""
    wet = bool(flags & SquareFlag.WATER)
    if wet and pace.cannot_cross_water:
        return False
    climbs = bool(climbed or flags & (SquareFlag.STEEP | SquareFlag.ABOVE))
    if pace.crawling and (climbs or mode not in (Mode.WALK, Mode.SWIM)):
        return False
    if mode is Mode.BURROW:
        return not (flags & SquareFlag.ABOVE or wet)
    if flags & SquareFlag.ROCK and not pace.incorporeal:
        return False
    if mode is Mode.FLY:
        return not flags & SquareFlag.BELOW
    if flags & SquareFlag.BELOW and not wet:
        return False
    if flags & SquareFlag.ABOVE and not flags & SquareFlag.HOLD:
        return False
    if mode is Mode.CLIMB:
        return climbs
    return wet or mode is Mode.WALK
