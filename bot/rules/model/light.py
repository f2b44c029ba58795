"""Sources of light, and the three levels of light."""

from enum import IntEnum
from typing import NamedTuple

from msgspec import Struct

from bot.rules.grid.distance import Body
from bot.rules.grid.square import Direction


class Brightness(IntEnum):
    DARK = 0
    DIM = 1
    BRIGHT = 2


class Light(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Bright light out to `bright` feet, and dim light for a further `dim` feet."""

    name: str = ""
    bright: int = 0
    dim: int = 0
    direction: Direction | None = None  # of a cone; without one it shines all round
    lights_magical_darkness: bool = False

    @property
    def feet(self) -> int:
        """How far it reaches at all."""
        return self.bright + self.dim


class PlacedLight(NamedTuple):
    """A light, and the space of its bearer or the square that it is fixed on."""

    light: Light
    origin: Body
