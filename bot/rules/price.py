"""The price of one step. The search's tables and the explanation both come from `price_step`."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import Final

from bot.rules.creature import Mode
from bot.rules.square import Feet


class Footing:
    """Bits that say what one mover finds at one place. Plain numbers, as they fill arrays."""

    ROUGH: Final = 1  # Difficult Terrain on the ground
    CLOGGED: Final = 2  # Difficult Terrain for a flier too
    WATER: Final = 4
    STEEP: Final = 8
    OVERGROWN: Final = 16  # 4 ft a foot, on the ground
    THICK: Final = 32  # 4 ft a foot, for a flier too
    SQUEEZED: Final = 64
    HEADWIND: Final = 128
    ROCK: Final = 256
    ABOVE: Final = 512
    BELOW: Final = 1024
    HOLD: Final = 2048  # something to cling to
    BLOCKED: Final = 4096  # by a creature
    CLOSED: Final = 8192  # an opening too small
    # The rest do not change the price of the step that enters.
    TAKEN: Final = 16384
    SLOWING: Final = 32768

    PRICED: Final = 16383
    BARRED: Final = BLOCKED | CLOSED  # passed only by a ruling
    GROUND: Final = ROUGH | WATER | STEEP | OVERGROWN


class Extra(Enum):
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
        """Extra feet for each foot moved."""
        return 3 if self is Extra.THICK else 1


@dataclass(frozen=True)
class Pace:
    """All about the mover that a price depends on."""

    crawling: bool = False
    dragging: bool = False
    squeezing_is_difficult: bool = True
    ignores_difficult: bool = False
    unhindered: tuple[Mode, ...] = ()
    shuns_water: bool = False
    incorporeal: bool = False
    slow_in_rock: bool = False

    def climbing_rate(self, mode: Mode) -> int:
        """The cost of each foot up or down a face."""
        unskilled = mode in (Mode.WALK, Mode.SWIM) and Mode.CLIMB not in self.unhindered
        return 1 + unskilled + self.crawling + self.dragging


@dataclass(frozen=True)
class Price:
    feet: Feet
    mode: Mode  # whose speed pays
    extras: tuple[Extra, ...] = ()
    climbed: int = 0
    climbing_feet: Feet = 0  # the part of `feet` that the climbed height costs


@lru_cache(maxsize=4096)
def price_step(pace: Pace, mode: Mode, footing: int, length: Feet, climbed: int) -> Price | None:
    """A step of `length` feet onto that footing, after `climbed` feet up or down a face.

    Extras add up and never multiply. None if that mode cannot take the step.
    """
    if not _can_take(pace, mode, footing, climbed):
        return None
    on_foot = mode not in (Mode.FLY, Mode.BURROW)
    if not on_foot:
        footing &= ~Footing.GROUND
    unskilled = {
        skill
        for skill in (Mode.CLIMB, Mode.SWIM)
        if on_foot and skill not in (mode, *pace.unhindered)
    }
    difficult = footing & (Footing.ROUGH | Footing.CLOGGED) or (
        (footing & Footing.SQUEEZED and pace.squeezing_is_difficult)
        or (footing & Footing.ROCK and mode is not Mode.BURROW)
    )
    due = {
        Extra.DIFFICULT: difficult and not pace.ignores_difficult,
        Extra.CRAWLING: pace.crawling,
        Extra.CLIMBING: footing & (Footing.STEEP | Footing.ABOVE) and Mode.CLIMB in unskilled,
        Extra.SWIMMING: footing & Footing.WATER and Mode.SWIM in unskilled,
        Extra.SQUEEZING: footing & Footing.SQUEEZED and not pace.squeezing_is_difficult,
        Extra.DRAGGING: pace.dragging,
        Extra.THICK: footing & (Footing.OVERGROWN | Footing.THICK),
        Extra.HEADWIND: footing & Footing.HEADWIND,
        Extra.TUNNELLING: footing & Footing.ROCK and pace.slow_in_rock,
    }
    extras = tuple(extra for extra, applies in due.items() if applies and length)
    face = climbed * pace.climbing_rate(mode)
    return Price(length * (1 + sum(e.weight for e in extras)) + face, mode, extras, climbed, face)


def _can_take(pace: Pace, mode: Mode, footing: int, climbed: int) -> bool:
    wet = bool(footing & Footing.WATER)
    if wet and pace.shuns_water:
        return False
    if mode is Mode.BURROW:
        return not (footing & Footing.ABOVE or wet)
    if footing & Footing.ROCK and not pace.incorporeal:
        return False
    if mode is Mode.FLY:
        return not footing & Footing.BELOW
    if footing & Footing.BELOW and not wet:
        return False
    if footing & Footing.ABOVE and not footing & Footing.HOLD:
        return False
    if mode is Mode.CLIMB:
        return bool(climbed or footing & (Footing.STEEP | Footing.ABOVE))
    return wet or mode is Mode.WALK
