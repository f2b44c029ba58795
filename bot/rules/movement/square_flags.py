"""Flags that say what a mover meets on a square, and which of them terrain and zones give."""

from typing import Any, Final

import numpy as np

from bot.rules.grid.board import Through
from bot.rules.grid.ground import ROUGH, Cells, Terrain
from bot.rules.grid.square import SQUARE_FEET
from bot.rules.model.creature import Creature
from bot.rules.model.size import Size
from bot.rules.model.zone import Zone
from bot.rules.scene import Scene


class SquareFlag:
    """Bits that say what one mover meets on one square. They are plain ints, to fill arrays."""

    ROUGH: Final = 1  # Difficult Terrain on the ground
    CLOGGED: Final = 2  # Difficult Terrain for a flier too
    WATER: Final = 4
    STEEP: Final = 8
    OVERGROWN: Final = 16  # 4 ft a foot, on the ground
    THICK: Final = 32  # 4 ft a foot, for a flier too
    SQUEEZED: Final = 64
    HEADWIND: Final = 128
    ROCK: Final = 256  # inside a wall square
    ABOVE: Final = 512  # above the ground
    BELOW: Final = 1024  # under the ground or under water
    HOLD: Final = 2048  # something to cling to
    BLOCKED: Final = 4096  # by a creature
    CLOSED: Final = 8192  # an opening too small
    # The rest do not change the price of the step that enters.
    TAKEN: Final = 16384  # by a creature, so the mover cannot stop there
    SLOWING: Final = 32768  # Speed is halved there

    PRICED: Final = 16383
    BARRED: Final = BLOCKED | CLOSED  # passable only if a DM allows it
    GROUND: Final = ROUGH | WATER | STEEP | OVERGROWN


# A level is a height in steps of 5 ft. A layer is one level, or the ground at whatever height.
Layer = int | None
GROUND: Layer = None


def level_of(z: Any) -> Any:
    """Return the nearest 5-ft level to a height in feet, for a number or an array."""
    return (z + 2) // SQUARE_FEET


def gap_size(scene: Scene, mover: Creature) -> int:
    """Return the size rank of the smallest opening that the mover passes without squeezing."""
    effect = scene.effect(mover)
    fits_anywhere = effect.fluid or effect.fits_tiny_gaps or effect.incorporeal
    return Size.TINY.rank if fits_anywhere else mover.size.rank


def slowing_kinds(scene: Scene, mover: Creature) -> Terrain:
    """Return the kinds of terrain, other than furniture, that are difficult for the mover."""
    effect = scene.effect(mover)
    if effect.ignores_mundane_difficult:
        return Terrain(0)
    return ROUGH & ~(Terrain.ICE | Terrain.SNOW) if "ice" in effect.ignores else ROUGH


def zone_flags(scene: Scene, mover: Creature, zone: Zone) -> int:
    """Return the flags that the zone puts on its squares for this mover.

    A wind's flag is included whichever way the mover is going.
    """
    effect, grounded = scene.effect(mover), zone.slows_the_ground
    is_ignored = ("ice" in effect.ignores and "ice" in zone.tags) or (
        effect.ignores_mundane_difficult and "magic" not in zone.tags
    )
    bits = SquareFlag.HEADWIND if "wind" in zone.effects else 0
    if "difficult" in zone.effects and not is_ignored:
        bits |= SquareFlag.ROUGH if grounded else SquareFlag.CLOGGED
    if "thick" in zone.effects:
        bits |= SquareFlag.OVERGROWN if grounded else SquareFlag.THICK
    if "half-speed" in zone.effects and not effect.freedom_of_movement:
        bits |= SquareFlag.SLOWING
    return bits


def terrain_flags(scene: Scene, mover: Creature, through: Through) -> Cells:
    """Return the flags that the ground alone puts on each square. Do not change the result."""
    board, slowing, gap = scene.board, slowing_kinds(scene, mover), gap_size(scene, mover)
    rank = None if scene.effect(mover).ignores_mundane_difficult else mover.size.rank

    def lay_down() -> Cells:
        flags = np.zeros(board.shape, np.uint16)
        present = Terrain(int(np.bitwise_or.reduce(board.kinds, axis=None)))

        def mark(kinds: Terrain, bit: int, also: Any = True) -> None:
            if kinds & present:
                flags[((board.kinds & kinds.value) != 0) & also] |= bit

        mark(slowing, SquareFlag.ROUGH)
        mark(Terrain.WATER, SquareFlag.WATER)
        mark(Terrain.CLIMB, SquareFlag.STEEP)
        if present & (Terrain.FURNITURE | Terrain.NARROW):
            cells = board.ground.cells
            if rank is not None:
                mark(Terrain.FURNITURE, SquareFlag.ROUGH, cells["furniture"] >= rank)
            mark(Terrain.NARROW, SquareFlag.SQUEEZED, cells["narrow"] < gap)
            mark(Terrain.NARROW, SquareFlag.CLOSED, cells["narrow"] < gap - 1)
        if through != "nothing":
            flags[board.solid] |= SquareFlag.ROCK
        return flags

    return board.remember(("terrain flags", slowing, gap, rank, through), lay_down)
