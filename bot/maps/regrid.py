"""Laying another grid over an encounter's artwork."""

import math
from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from bot.game.effects.relocate import relocate
from bot.game.errors import RefusedError
from bot.game.play import Play
from bot.game.state.encounter import Artwork, Encounter, Fog, Token
from bot.maps.artwork import laid_over
from bot.maps.grid import Grid, typed_grid
from bot.maps.imported import check_walls
from bot.maps.pictures import Picture
from bot.maps.plain import open_floor
from bot.maps.segments import as_segment, clip, lengths, walls_within
from bot.rules.grid.ground import Cells, Door, Ground, Segments
from bot.rules.grid.square import Position, Square
from bot.rules.model.mark import Mark
from bot.rules.movement.free_space import nearest_free


def regrid(play: Play, pictures: Mapping[str, bytes], typed: str) -> None:
    """Change the grid. Tokens keep their squares, or take the nearest free one if they must."""
    before = play.encounter
    heights = {key: play.views.everything.height_of(token) for key, token in before.tokens.items()}
    encounter, grid = regridded(before, pictures, typed)

    def held_in(square: Square, width: int = 1) -> Square:
        last = (max(0, side - width) for side in (grid.columns, grid.rows))
        return Square(*map(min, square, last))

    play.state = replace(
        encounter,
        tokens={
            key: replace(token, at=held_in(token.at, token.size.width), trail=None)
            for key, token in encounter.tokens.items()
        },
        zones={key: replace(zone, at=held_in(zone.at)) for key, zone in encounter.zones.items()},
        rulings={},
        attacks={},
        queues={},
        readied={},
    )
    play.tell(f"The grid is now {grid.columns}×{grid.rows} squares of {grid}.", shows_map=True)
    for old in before.tokens.values():
        if old.mount is None:
            _find_room(play, old, heights[old.id])


def _find_room(play: Play, old: Token, height: int) -> None:
    token = play.token(old)
    scene, at = play.scene_for(token), token.at
    if at != old.at or scene.board.solid[at.y, at.x]:
        free = nearest_free(scene, token, at, at)
        if not free:
            raise RefusedError(
                f"That grid has no room for {token.name}. Remove it, or try another."
            )
        at = free[0]
    relocate(play, token, Position(*at, scene.floor_under(token, at) + height), flying=token.flying)
    if at != old.at:
        play.tell(f"{token.name} no longer fits at {old.at}, and goes to {at}.", token)


def regridded(
    encounter: Encounter, pictures: Mapping[str, bytes], typed: str
) -> tuple[Encounter, Grid]:
    """Return the encounter under a new grid, with terrain, walls and fog fixed to the artwork.

    Tokens and zones are left on the squares of the same name, which may now be off the map.
    """
    old = encounter.header.artwork
    if old is None or old.digest not in pictures:
        raise RefusedError(
            "This map has no picture to lay a grid over. /encounter start takes one."
        )
    kept = Picture(pictures[old.digest]).size
    size = (kept[0] / old.upload_scale, kept[1] / old.upload_scale)
    grid = typed_grid(typed, size)
    new = laid_over(old.digest, kept, size, grid)
    shift = _Shift(old, new, encounter.ground, grid)
    before = encounter.ground
    walls = (walls_within(shift.segments(w), *shift.size) for w in (before.walls, before.windows))
    ground = Ground.of(shift.cells(before.cells, open_floor(*shift.size)), *walls)
    doors = {key: now for key, door in encounter.doors.items() if (now := shift.door(door))}
    check_walls(ground, list(doors.values()))
    header = replace(encounter.header, artwork=new)
    fog = Fog(**{name: shift.mask(getattr(encounter.fog, name)) for name in Fog.__struct_fields__})
    marks = {mark.id: mark for mark in map(shift.mark, encounter.marks.values()) if mark}
    moved = replace(encounter, header=header, ground=ground, doors=doors, marks=marks)
    return replace(moved, fog=fog, memory=None), grid


class _Shift:
    """Converts coordinates from the old grid to the new."""

    def __init__(self, old: Artwork, new: Artwork, ground: Ground, grid: Grid) -> None:
        square = np.array([new.square_width, new.square_height])
        self._scale = np.array([old.square_width, old.square_height]) / square
        self._offset = np.array([old.left - new.left, old.top - new.top]) / square
        self._old_shape = (ground.height, ground.width)
        self.size = (grid.columns, grid.rows)

    def segments(self, old: Segments) -> Segments:
        """Convert segments. Those on old grid lines snap to new ones, unless they would vanish."""
        moved = old * np.tile(self._scale, 2) + np.tile(self._offset, 2)
        snaps = (old == old.round()).all(axis=1) & (lengths(moved.round()) > 0)
        return np.asarray(np.where(snaps[:, None], moved.round(), moved))

    def cells(self, old: Cells, new: Cells) -> Cells:
        """Give each new square the value of the old square under its centre."""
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
        if (square := self.square(door.square)) is None:
            return None
        x, y = map(float, square)
        return replace(door, square=square, segment=(x, y, x + 1, y + 1))

    def mark(self, mark: Mark) -> Mark | None:
        at, to = self.square(mark.at), self.square(mark.to or mark.at)
        return replace(mark, at=at, to=mark.to and to) if at and to else None

    def square(self, old: Square) -> Square | None:
        """Return the new square under the old one's centre, unless that is off the map."""
        x, y = np.floor((np.array(old) + 0.5) * self._scale + self._offset).tolist()
        return Square(int(x), int(y)) if 0 <= x < self.size[0] and 0 <= y < self.size[1] else None
