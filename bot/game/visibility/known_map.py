"""The ground and doors as the players know them: seen now, remembered, or not at all."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from bot.game.state.encounter import Encounter
from bot.game.visibility import fog
from bot.rules.grid.ground import CELL, Door, Ground, Mask, Segments, Terrain
from bot.rules.grid.wall_segments import pieces


def known_map(
    encounter: Encounter, sighting: fog.Sighting | None
) -> tuple[Ground, tuple[Door, ...]]:
    """The players' ground and doors: secret doors are walls, and no door shows its lock."""
    ground = encounter.ground
    doors = [replace(door, locked=False) for door in encounter.doors.values() if not door.secret]
    if secret := [door for door in encounter.doors.values() if door.secret]:
        cells = ground.cells.copy()
        for x, y in (door.square for door in secret if door.square):
            cells["kinds"][y, x] |= Terrain.WALL.value
        walls = np.vstack([ground.walls, *(door.segment for door in secret if not door.square)])
        ground = Ground.of(cells, walls, ground.windows)
    if sighting:
        ground, doors = _as_far_as_seen(encounter, sighting, ground, doors)
    return ground, tuple(doors)


class _WallPieces:
    """Walls cut into pieces, since the party may have seen only part of a long one."""

    def __init__(self, walls: Segments, shape: tuple[int, int]) -> None:
        cut = pieces(walls)[0]
        self._pieces, self._sides = cut.astype(np.float32), fog.squares_either_side(cut, shape)
        self.nbytes = self._pieces.nbytes + self._sides.nbytes

    def beside(self, squares: Mask) -> Segments:
        return self._pieces.compress(squares.take(self._sides).any(axis=0), axis=0).astype(float)


def _as_far_as_seen(
    encounter: Encounter, sighting: fog.Sighting, ground: Ground, doors: list[Door]
) -> tuple[Ground, list[Door]]:
    """Blank out what is unexplored, and put back what the party remembers where it has changed."""
    board, memory = fog.table_board(encounter), encounter.memory
    outdated = sighting.outdated if memory else np.zeros_like(sighting.outdated)
    current = sighting.explored & ~outdated
    floor, cells = current & ~board.solid, np.zeros(board.shape, CELL)
    cells[current] = ground.cells[current]
    thin = []
    secret = tuple(door.segment for door in encounter.doors.values() if door.secret)
    for kind, walls in enumerate((ground.walls, ground.windows)):
        question = ("wall pieces", kind, secret)  # secret doors are among the players' walls
        cut = board.remember(question, partial(_WallPieces, walls, board.shape))
        thin.append(cut.beside(floor))
    found = fog.doors_at(doors, current, board)
    watched = fog.doors_at(doors, sighting.in_sight, board)
    doors = [d if d.id in watched else replace(d, open=d.seen_open) for d in doors if d.id in found]
    if memory and outdated.any():
        cells[outdated] = memory.ground.cells[outdated]
        for kind, old in enumerate((memory.ground.walls, memory.ground.windows)):
            kept = fog.beside(old, outdated) & ~fog.beside(old, floor)
            thin[kind] = np.vstack([thin[kind], old[kept]])
        old_doors = list(memory.doors)
        recalled = fog.doors_at(old_doors, outdated, board)
        recalled -= fog.doors_at(old_doors, current, board)
        doors = sorted([*doors, *(d for d in old_doors if d.id in recalled)], key=lambda d: d.id)
    return Ground.of(cells, *thin), doors
