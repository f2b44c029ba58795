"""Thin walls, windows and doors on the edges of squares."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bot.game import limits
from bot.game.battlemap.doors import doors_filling
from bot.game.battlemap.slanting_walls import WallLine
from bot.game.errors import RefusedError
from bot.game.parsing.areas import Region, find_area
from bot.game.parsing.directions import DIRECTION_NAMES
from bot.game.play import Play
from bot.game.visibility.audience import OnTheMap
from bot.rules.grid.ground import Door, Ground, Mask, Segments, Terrain
from bot.rules.grid.square import COMPASS, Square
from bot.rules.grid.wall_segments import pieces
from bot.rules.scene import Scene

Edge = Literal["n", "e", "s", "w", "around", "line"]
Kind = Literal["wall", "door", "secret-door", "window"]


@dataclass(frozen=True)
class _Edges:
    """A set of edges: `level[y, x]` is a square's north edge, `upright[y, x]` its west edge."""

    level: Mask
    upright: Mask

    @classmethod
    def of(cls, squares: Mask, edge: Edge | None) -> "_Edges":
        """Select one edge of each square, the outline of them all, or with no `edge` every edge."""
        north, south = (np.pad(squares, (rows, (0, 0))) for rows in ((0, 1), (1, 0)))
        west, east = (np.pad(squares, ((0, 0), columns)) for columns in ((0, 1), (1, 0)))
        if edge in ("around", None):
            join = np.logical_xor if edge else np.logical_or
            return cls(join(north, south), join(west, east))
        level = {"n": north, "s": south}.get(str(edge), np.zeros_like(north))
        return cls(level, {"w": west, "e": east}.get(str(edge), np.zeros_like(west)))

    def segments(self) -> Segments:
        (ys, xs), (rows, columns) = np.nonzero(self.level), np.nonzero(self.upright)
        level = np.column_stack([xs, ys, xs + 1, ys])
        return np.vstack([level, np.column_stack([columns, rows, columns, rows + 1])]).astype(float)

    def hold(self, short: Segments) -> Mask:
        """Which short segments lie along one of these edges, or nearer to it than to any other."""
        x, y = ((short[:, :2] + short[:, 2:]) / 2).T
        dx, dy = np.abs(short[:, 2:] - short[:, :2]).T

        def at(mask: Mask, ys: Segments, xs: Segments) -> Mask:
            rows = np.floor(ys).astype(int).clip(0, mask.shape[0] - 1)
            columns = np.floor(xs).astype(int).clip(0, mask.shape[1] - 1)
            return np.asarray(mask[rows, columns])

        return np.where(dx >= dy, at(self.level, y + 0.5, x), at(self.upright, y, x + 0.5))


def _cut(edges: _Edges | WallLine, walls: Segments) -> Segments:
    """Return the walls without the parts of them that lie along those edges."""
    short, owner = pieces(walls)
    gone = edges.hold(short)
    broken = np.isin(np.arange(len(walls)), owner[gone])
    return np.vstack([walls[~broken], short[broken[owner] & ~gone]])


def _chosen(play: Play, area: str, edge: Edge | None) -> tuple[Region, _Edges | WallLine]:
    """Return the squares that were typed, and their edges or the line through their corners."""
    if edge == "line":
        line = WallLine(play.encounter.ground, area)
        return line.region, line
    region = find_area(play.view, area)
    return region, _Edges.of(region.squares, edge)


def add_wall(play: Play, area: str, edge: Edge | None, kind: Kind) -> None:
    """Put a wall, window or door on edges, replacing what was there.

    A door with no `edge` fills its square.
    """
    (region, edges), before = _chosen(play, area, edge or "around"), play.views.everything
    old_doors = play.encounter.doors
    is_door, secret = kind in ("door", "secret-door"), kind == "secret-door"
    if is_door and edge is None:
        _fill_with_doors(play, region, secret=secret)
    else:
        new = edges.segments()
        _check_count(play, math.ceil(np.hypot(*(new[:, 2:] - new[:, :2]).T).sum()))
        _clear(play, edges, None)
        if is_door:
            play.save(
                *(Door(id=play.new_id(), segment=tuple(s), secret=secret) for s in new.tolist())
            )
        else:
            ground = play.encounter.ground
            walls, windows = ground.walls, ground.windows
            if kind == "wall":
                walls = np.vstack([walls, new])
            else:
                windows = np.vstack([windows, new])
            play.update(ground=Ground.of(ground.cells, walls, windows))
    _check_clear_of_tokens(before, play.views.everything)
    where = _where(region, edge) if edge or not is_door else f"in {region.name}"
    doors = [OnTheMap(door) for key, door in play.encounter.doors.items() if key not in old_doors]
    text = f"A {kind.replace('-', ' ')} {where}."
    play.tell(text, region.squares, *doors, shows_map=True, squares=region.corners)


def _check_clear_of_tokens(before: Scene, after: Scene) -> None:
    for token in after.creatures.values():
        x, y = token.at
        walled_in = after.board.solid[y, x] and not before.board.solid[y, x]
        if walled_in or after.width_of(token) < before.width_of(token):
            raise RefusedError(
                f"That would cut through {token.name}, at {token.at}. Move it first."
            )


def _fill_with_doors(play: Play, region: Region, *, secret: bool) -> None:
    squares = [Square(x, y) for y, x in np.argwhere(region.squares).tolist()]
    _check_count(play, len(squares))
    play.delete(*doors_filling(play.encounter, region.squares))
    ground = play.encounter.ground
    cells = ground.cells.copy()
    cells["kinds"][region.squares] &= ~np.uint16(Terrain.WALL)
    play.update(ground=Ground.of(cells, ground.walls, ground.windows))
    new = (
        Door(id=play.new_id(), segment=(x, y, x + 1, y + 1), square=Square(x, y), secret=secret)
        for x, y in squares
    )
    play.save(*new)


def _check_count(play: Play, more: int) -> None:
    encounter = play.encounter
    walls = np.vstack([encounter.ground.walls, encounter.ground.windows])
    length = np.hypot(*(walls[:, 2:] - walls[:, :2]).T).sum() + len(encounter.doors)
    count = len(walls) + len(encounter.doors)
    if count + more > limits.WALLS or length + more > limits.WALL_LENGTH:
        raise RefusedError(
            f"A map holds {limits.WALLS:,} walls and doors, {limits.WALL_LENGTH:,} squares long in "
            "all. For solid rock, /terrain kind:wall has no such limit."
        )


def _kind_of(door: Door) -> Kind:
    return "secret-door" if door.secret else "door"


def _clear(play: Play, edges: _Edges | WallLine, kind: Kind | None) -> None:
    ground = play.encounter.ground
    walls = _cut(edges, ground.walls) if kind in (None, "wall") else ground.walls
    windows = _cut(edges, ground.windows) if kind in (None, "window") else ground.windows
    play.update(ground=Ground.of(ground.cells, walls, windows))
    doors = [
        d for d in play.encounter.doors.values() if not d.square and kind in (None, _kind_of(d))
    ]
    short, owner = pieces(np.array([door.segment for door in doors]).reshape(-1, 4))
    play.delete(*(doors[index] for index in owner[edges.hold(short)]))


def remove_wall(play: Play, area: str, edge: Edge | None, kind: Kind | None) -> None:
    """Remove walls, windows or doors from edges.

    With no `edge`, remove all those in and around the area, including doors that fill a square.
    """
    before = play.encounter
    region, edges = _chosen(play, area, edge)
    _clear(play, edges, kind)
    if not edge:
        filling = doors_filling(before, region.squares)
        play.delete(*(door for door in filling if kind in (None, _kind_of(door))))
    what = (kind or "wall").replace("-", " ")
    where = _where(region, edge) if edge else f"at {region.name}"
    if play.encounter == before:
        raise RefusedError(
            f"There is no thin {what} {where}. /terrain kind:clear removes solid walls."
        )
    # To the table, a secret door was a wall.
    text = f"The {'wall' if kind == 'secret-door' else what} {where} is gone."
    play.tell(text, region.squares, shows_map=True, squares=region.corners)


def _where(region: Region, edge: Edge | None) -> str:
    if edge in COMPASS:
        return f"on the {DIRECTION_NAMES[COMPASS[str(edge)]]} edge of {region.name}"
    return f"through the corners of {region.name}" if edge == "line" else f"around {region.name}"
