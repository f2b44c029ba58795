"""Laying another grid over an encounter's artwork."""

import math

import numpy as np
from msgspec.structs import replace

from bot.game.encounter import Artwork, Encounter, Fog
from bot.maps.artwork import laid_over
from bot.maps.grid import Grid, typed_grid
from bot.maps.imported import check_walls
from bot.maps.pictures import Picture
from bot.maps.plain import open_floor
from bot.maps.segments import as_segment, clip, lengths, walls_within
from bot.rules.ground import Cells, Door, Ground, Segments
from bot.rules.square import Square


def regridded(encounter: Encounter, data: bytes, typed: str) -> tuple[Encounter, Grid]:
    """Terrain, walls, doors and fog stay where they lie on the artwork, whose bytes are `data`.

    Tokens and zones are left on the squares of the same name, which may now be off the map.
    """
    old = encounter.header.artwork
    assert old is not None
    kept = Picture(data).size
    size = (kept[0] / old.upload_scale, kept[1] / old.upload_scale)
    grid = typed_grid(typed, size)
    new = laid_over(old.digest, kept, size, grid)
    shift = _Shift(old, new, encounter.ground, grid)
    before = encounter.ground
    walls = (walls_within(shift.segments(w), *shift.size) for w in (before.walls, before.windows))
    ground = Ground.of(shift.cells(before.cells, open_floor(*shift.size)), *walls)
    doors = {key: new for key, door in encounter.doors.items() if (new := shift.door(door))}
    check_walls(ground, list(doors.values()))
    header = replace(encounter.header, artwork=new)
    fog = Fog(**{name: shift.mask(getattr(encounter.fog, name)) for name in Fog.__struct_fields__})
    return replace(encounter, header=header, ground=ground, doors=doors, fog=fog), grid


class _Shift:
    """From places in the old squares to places in the new."""

    def __init__(self, old: Artwork, new: Artwork, ground: Ground, grid: Grid) -> None:
        square = np.array([new.square_width, new.square_height])
        self._scale = np.array([old.square_width, old.square_height]) / square
        self._offset = np.array([old.left - new.left, old.top - new.top]) / square
        self._old_shape = (ground.height, ground.width)
        self.size = (grid.columns, grid.rows)

    def segments(self, old: Segments) -> Segments:
        """Those that ran along grid lines still do, unless that leaves nothing of them."""
        moved = old * np.tile(self._scale, 2) + np.tile(self._offset, 2)
        snaps = (old == old.round()).all(axis=1) & (lengths(moved.round()) > 0)
        return np.where(snaps[:, None], moved.round(), moved)

    def cells(self, old: Cells, new: Cells) -> Cells:
        """Each new square takes what lay under its centre."""
        xs, ys = (
            np.floor((np.arange(count) + 0.5 - offset) / scale).astype(int)
            for count, offset, scale in zip(self.size, self._offset, self._scale, strict=True)
        )
        across, down = (xs >= 0) & (xs < old.shape[1]), (ys >= 0) & (ys < old.shape[0])
        new[np.ix_(down, across)] = old[np.ix_(ys[down], xs[across])]
        return new

    def mask(self, packed: bytes) -> bytes:
        if not packed:
            return packed
        bits = np.unpackbits(np.frombuffer(packed, np.uint8), count=math.prod(self._old_shape))
        new = self.cells(bits.reshape(self._old_shape), np.zeros(self.size[::-1], np.uint8))
        return np.packbits(new).tobytes()

    def door(self, door: Door) -> Door | None:
        if door.square is None:
            ends, inside = clip(self.segments(np.array([door.segment])), *self.size)
            return replace(door, segment=as_segment(ends[0])) if inside[0] else None
        x, y = np.floor((np.array(door.square) + 0.5) * self._scale + self._offset).tolist()
        if not (0 <= x < self.size[0] and 0 <= y < self.size[1]):
            return None
        return replace(door, square=Square(int(x), int(y)), segment=(x, y, x + 1, y + 1))
