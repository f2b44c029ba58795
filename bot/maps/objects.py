"""Making the squares inside a pillar, a statue or another outlined object solid.

Nobody can see into an outline, so under fog its squares would stay unexplored in plain view. A
solid square is known as soon as the floor beside it is seen.
"""

import dataclasses
from collections.abc import Iterator

import numpy as np

from bot.maps.plain import PlainMap, counted
from bot.rules.grid.ground import Ground, Mask, Segments, Terrain
from bot.rules.grid.square import Square
from bot.rules.grid.wall_segments import blocked_steps

# In squares. Inside ordinary walls, anything larger than a pillar may be a room with no door.
_LARGEST_OBJECT, _LARGEST_PILLAR = 25, 3


def with_solid_objects(plain: PlainMap) -> PlainMap:
    """Fill each small enclosed space that has no door, window or token."""
    if plain.objects is None:
        return plain
    ground = plain.ground
    shape = (ground.height, ground.width)
    doors = np.array([door.segment for door in plain.doors]).reshape(-1, 4)
    in_use = _beside(np.vstack([doors, ground.windows]), shape)
    for figure in plain.figures:
        if ground.holds(figure.at):
            in_use[figure.at.y, figure.at.x] = True
    solid = np.zeros(shape, bool)
    for walls, largest in ((plain.objects, _LARGEST_OBJECT), (ground.walls, _LARGEST_PILLAR)):
        for pocket in _pockets(walls, shape, largest):
            xs, ys = np.array(list(pocket)).T
            solid[ys, xs] |= not in_use[ys, xs].any()
    if not solid.any():
        return plain
    cells = ground.cells.copy()
    cells["kinds"][solid] = Terrain.WALL
    note = f"Made solid: {counted(int(solid.sum()), 'square')} inside outlined objects."
    return dataclasses.replace(
        plain, ground=Ground.of(cells, ground.walls, ground.windows), notes=[*plain.notes, note]
    )


def _beside(segments: Segments, shape: tuple[int, int]) -> Mask:
    """Mark the squares at both ends of each step that crosses a segment."""
    east, south = blocked_steps(segments, shape)
    found = east | south
    found[:, 1:] |= east[:, :-1]
    found[1:] |= south[:-1]
    return found


def _pockets(walls: Segments, shape: tuple[int, int], largest: int) -> Iterator[set[Square]]:
    """Yield each area of at most `largest` squares that the walls enclose, away from the edge."""
    east, south = blocked_steps(walls, shape)
    rows, columns = shape
    seen: set[Square] = set()
    # A pocket's first square in reading order has walls to its west and north.
    for top, left in (np.argwhere(east[1:, :-1] & south[:-1, 1:]) + 1).tolist():
        waiting = [] if (left, top) in seen else [Square(left, top)]
        pocket = set(waiting)
        while waiting and len(pocket) <= largest:
            x, y = waiting[-1]
            if not (0 < x < columns - 1 and 0 < y < rows - 1):
                break
            waiting.pop()
            steps = {
                Square(x + 1, y): east[y, x],
                Square(x - 1, y): east[y, x - 1],
                Square(x, y + 1): south[y, x],
                Square(x, y - 1): south[y - 1, x],
            }
            new = [to for to, blocked in steps.items() if not blocked and to not in pocket]
            pocket.update(new)
            waiting += new
        seen |= pocket
        if pocket and not waiting:
            yield pocket
