"""The lights of a Foundry scene, and whether the scene is meant to be dark."""

import math
from collections.abc import Callable

from msgspec import Struct

from bot.maps.document import Document, readable_field, readable_items
from bot.maps.plain import FixedLight, left_out, light_of
from bot.rules.grid.square import DIRECTIONS, SQUARE_FEET
from bot.rules.model.light import Light

_WIDEST_CONE = 120  # degrees; a wider light shines all round


class Shine(Struct):
    """A light's radii, in the scene's units from its centre, and its angle in degrees."""

    bright: float | None = None
    dim: float | None = None
    angle: float | None = None
    negative: bool | None = None

    def as_light(self, units_a_square: float, rotation: float = 0) -> Light | None:
        """Return None if it gives no light. Old versions mark darkness by a negative radius."""
        bright, dim = ((r or 0) / units_a_square * SQUARE_FEET for r in (self.bright, self.dim))
        if self.negative or min(bright, dim) < 0:
            return None
        direction = None
        if 0 < (self.angle or 360) <= _WIDEST_CONE:
            turn = math.radians(rotation % 360)  # clockwise from south
            east, south = -math.sin(turn), math.cos(turn)
            direction = max(DIRECTIONS, key=lambda d: (d[0] * east + d[1] * south) / math.hypot(*d))
        return light_of(bright, max(bright, dim), direction)


class _Source(Shine, kw_only=True):
    """Up to version 0.8 the radii are its own fields, and after that they are in `config`."""

    x: float
    y: float
    config: Shine | None = None
    rotation: float | None = None
    hidden: bool | None = None
    levels: list[str] | None = None


class _GlobalLight(Struct):
    enabled: bool = False


class _Environment(Struct, rename="camel"):
    darkness_level: float = 0
    global_light: _GlobalLight | None = None


def read_lights(
    document: Document,
    level: str | None,
    units_a_square: float,
    in_squares: Callable[[float, float], tuple[float, float]],
) -> tuple[list[FixedLight], list[str]]:
    """Return the lights that shine on a level, and notes on those that are left out."""
    sources, unreadable = readable_items(document, "lights", _Source)
    here = [s for s in sources if not (level and s.levels and level not in s.levels)]
    on = [source for source in here if not source.hidden]
    lights = [
        FixedLight(*in_squares(source.x, source.y), light)
        for source in on
        if (light := (source.config or source).as_light(units_a_square, source.rotation or 0))
    ]
    notes = left_out(len(here) - len(on), "light", "switched off")
    notes += left_out(len(on) - len(lights), "light", "with no radius, or shedding darkness")
    return lights, notes + left_out(unreadable, "light", "that cannot be read")


def is_dark(document: Document) -> bool:
    """Whether Foundry would show its players only what lights and their own senses reveal."""
    environment = readable_field(document, "environment", _Environment) or _Environment()
    darkness = readable_field(document, "darkness", float) or environment.darkness_level
    is_lit = readable_field(document, "globalLight", bool) or (
        environment.global_light and environment.global_light.enabled
    )
    return darkness >= 0.75 or bool(readable_field(document, "tokenVision", bool) and not is_lit)
