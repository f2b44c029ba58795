"""The map as it is stored: what lies on each square, thin walls, and doors."""

from enum import IntFlag
from typing import Any, Self

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from bot.rules.grid.square import Square

Mask = NDArray[np.bool_]
Cells = NDArray[Any]
# Rows of x1, y1, x2, y2, in squares from the map's top-left corner.
Segments = NDArray[np.float64]
Segment = tuple[float, float, float, float]


class Terrain(IntFlag):
    """The kinds of terrain. A square can have several. The values are stored, so never change."""

    DIFFICULT = 1
    RUBBLE = 2
    UNDERGROWTH = 4
    SNOW = 8
    ICE = 16
    SHALLOWS = 32
    SLOPE = 64
    FURNITURE = 128
    NARROW = 256
    WATER = 512
    CLIMB = 1024
    PIT = 2048
    WALL = 4096


ROUGH = (
    Terrain.DIFFICULT
    | Terrain.RUBBLE
    | Terrain.UNDERGROWTH
    | Terrain.SNOW
    | Terrain.ICE
    | Terrain.SHALLOWS
    | Terrain.SLOPE
)
PIT_DEPTH = 10

# `height` is the floor's, in feet (negative in a pit). `furniture` and `narrow` hold the
# Size.rank that the thing was made for, and mean something only where that kind is set.
CELL = np.dtype([("kinds", "<u2"), ("height", "<i2"), ("furniture", "u1"), ("narrow", "u1")])


class Ground(Struct, frozen=True, kw_only=True):
    """A map's terrain and walls, packed into bytes to be small, immutable and quick to compare."""

    width: int
    height: int
    packed_cells: bytes
    packed_walls: bytes = b""
    packed_windows: bytes = b""

    @classmethod
    def blank(cls, width: int, height: int) -> Self:
        return cls.of(np.zeros((height, width), CELL))

    @classmethod
    def of(cls, cells: Cells, walls: ArrayLike = (), windows: ArrayLike = ()) -> Self:
        return cls(
            width=cells.shape[1],
            height=cells.shape[0],
            packed_cells=cells.tobytes(),
            packed_walls=np.asarray(walls, "<f4").tobytes(),
            packed_windows=np.asarray(windows, "<f4").tobytes(),
        )

    @property
    def cells(self) -> Cells:
        """The squares, as a read-only array of CELL indexed [y, x]."""
        return np.frombuffer(self.packed_cells, CELL).reshape(self.height, self.width)

    @property
    def walls(self) -> Segments:
        """The thin walls, which stop movement, reach and sight."""
        return _unpack(self.packed_walls)

    @property
    def windows(self) -> Segments:
        """The thin walls that can be seen through."""
        return _unpack(self.packed_windows)

    def holds(self, square: Square) -> bool:
        return 0 <= square.x < self.width and 0 <= square.y < self.height


class Door(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A door along `segment`, or one that fills `square`, as a text map's does.

    A door that fills a square has that square's diagonal as its segment. Doors with the same
    `group` are leaves of one door and open together. `seen_open` is how the party last saw it.
    A `see_through` door stops movement while it is closed, but not sight.
    """

    id: int
    segment: Segment
    square: Square | None = None
    open: bool = False
    locked: bool = False
    secret: bool = False
    group: int | None = None
    seen_open: bool = False
    see_through: bool = False


def _unpack(packed: bytes) -> Segments:
    return np.frombuffer(packed, "<f4").reshape(-1, 4).astype(np.float64)
