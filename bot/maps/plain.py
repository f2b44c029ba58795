"""The plain map that every reader gives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.game import limits
from bot.game.errors import RefusedError
from bot.rules.grid.ground import CELL, Cells, Door, Ground, Segments, Terrain
from bot.rules.grid.square import Square
from bot.rules.model.creature import ENEMIES
from bot.rules.model.size import Size


@dataclass(frozen=True)
class Figure:
    """A token as another program's file has it. A `size` of None means Medium."""

    name: str
    at: Square
    size: Size | None = None
    side: str = ENEMIES
    hidden: bool = False
    above_ground: int = 0


@dataclass(frozen=True)
class PlainMap:
    """`kind` names the format for the reply, and `notes` say what was left out or assumed.

    `frame` is what a picture of the map covers, in squares: left, top, width and height.
    `objects` are those of its walls that outline things such as pillars. It is None for a format
    that has no such outlines.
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
