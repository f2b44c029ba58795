"""The ground and doors as the players know them: seen now, remembered, or not at all."""

import numpy as np
from msgspec.structs import replace

from bot.game.state.encounter import Encounter
from bot.game.visibility import fog
from bot.rules.grid.ground import Door, Ground, Terrain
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


def _as_far_as_seen(
    encounter: Encounter, sighting: fog.Sighting, ground: Ground, doors: list[Door]
) -> tuple[Ground, list[Door]]:
    """Blank out what is unexplored, and put back what the party remembers where it has changed."""
    board, memory = fog.table_board(encounter), encounter.memory
    outdated = sighting.outdated if memory else np.zeros_like(sighting.outdated)
    current = sighting.explored & ~outdated
    floor, cells = current & ~board.solid, ground.cells.copy()
    cells[~current] = 0
    thin = [pieces(walls)[0] for walls in (ground.walls, ground.windows)]
    thin = [walls[fog.beside(walls, floor)] for walls in thin]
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
