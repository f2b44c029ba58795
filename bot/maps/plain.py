"""The plain map that every reader gives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.game import limits
from bot.game.errors import RefusedError
from bot.rules.grid.ground import CELL, Cells, Door, Ground, Segments, Terrain
from bot.rules.grid.square import SQUARE_FEET, Direction, Square
from bot.rules.model.creature import ENEMIES
from bot.rules.model.light import Light
from bot.rules.model.size import Size
from bot.rules.options import AmbientLight


@dataclass(frozen=True)
class Figure:
    """A token as another program's file has it. A `size` of None means Medium."""

    name: str
    at: Square
    size: Size | None = None
    side: str = ENEMIES
    hidden: bool = False
    above_ground: int = 0
    light: Light | None = None


class FixedLight(NamedTuple):
    """A light at a point, in squares from the map's top-left corner."""

    x: float
    y: float
    light: Light


class Key(NamedTuple):
    """Words for the DM about one square: a room key, or which way a staircase goes."""

    at: Square
    text: str


class Trap(NamedTuple):
    """A trap that covers `feet` each way from the top-left corner of `at`."""

    at: Square
    feet: int
    name: str
    text: str


@dataclass(frozen=True)
class PlainMap:
    """`kind` names the format for the reply, and `notes` say what was left out or assumed.

    `frame` is what a picture of the map covers, in squares: left, top, width and height.
    `objects` are those of its walls that outline things such as pillars. It is None for a format
    that has no such outlines. `meant_light` is how dark the file says that it is, which the DM is
    offered and never given unasked.
    """

    kind: str
    ground: Ground
    doors: Sequence[Door] = ()
    figures: Sequence[Figure] = ()
    name: str = ""
    notes: Sequence[str] = ()
    shown: bool = False
    picture: bytes = b""
    frame: tuple[float, float, float, float] | None = None
    objects: Segments | None = None
    lights: Sequence[FixedLight] = ()
    keys: Sequence[Key] = ()
    stairs: Sequence[Key] = ()
    traps: Sequence[Trap] = ()
    meant_light: AmbientLight | None = None


def light_of(bright: float, reach: float, direction: Direction | None = None) -> Light | None:
    """Round a light's radii in feet to whole squares. Return None if it lights nothing."""
    if not reach > 0 or not bright >= 0:
        return None
    inner, outer = (
        int(min(feet, limits.FEET) / SQUARE_FEET + 0.5) * SQUARE_FEET for feet in (bright, reach)
    )
    return Light(bright=inner, dim=max(outer, SQUARE_FEET) - inner, direction=direction)


def check_size(width: float, height: float) -> tuple[int, int]:
    """Round a map's size up to whole squares, or refuse it. Call this before allocating."""
    if not (math.isfinite(width) and math.isfinite(height)) or min(width, height) < 0.01:
        raise RefusedError(f"A map needs at least one square; this one is {width:g}×{height:g}.")
    columns, rows = math.ceil(width - 0.005), math.ceil(height - 0.005)
    if max(columns, rows) > limits.MAP_SIDE or columns * rows > limits.MAP_SQUARES:
        raise RefusedError(
            f"That map is {columns:.9g}×{rows:.9g} squares. The limit is {limits.MAP_SIDE} a side "
            f"and {limits.MAP_SQUARES:,} in all: use a part of it."
        )
    return columns, rows


def check_token_count(count: int) -> None:
    if count > limits.TOKENS:
        raise RefusedError(
            f"That map has {count:,} tokens; the limit is {limits.TOKENS}. Remove some of them."
        )


def open_floor(width: float, height: float) -> Cells:
    columns, rows = check_size(width, height)
    return np.zeros((rows, columns), CELL)


def solid_rock(width: float, height: float) -> Cells:
    cells = open_floor(width, height)
    cells["kinds"] = Terrain.WALL
    return cells


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def left_out(number: int, noun: str, why: str = "") -> list[str]:
    return [f"Left out: {counted(number, noun)} {why}".rstrip() + "."] if number else []
