"""The range of heights that a search must try for a flier, burrower or diver."""

from collections.abc import Iterator

import numpy as np

from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Mask
from bot.rules.grid.masks import grown, window
from bot.rules.grid.square import SQUARE_FEET
from bot.rules.movement.square_flags import level_of
from bot.rules.movement.steps import FLYING, Gait, Movement
from bot.rules.pathfinding.graph import Box, Graph

HIGHEST_LEVEL = 1_000 // SQUARE_FEET


def levels_worth_trying(movement: Movement, gait: Gait, box: Box, low: int, high: int) -> range:
    """Return the levels from `low` to `high`, plus enough to pass over or under obstacles."""
    square_flags = movement.square_flags(gait)
    floor = square_flags.fit.floor[box]
    lowest, highest = level_of(int(floor.min())), level_of(int(floor.max()))
    given = low, high
    if gait is FLYING:
        high = max(high, highest + _may_gain_by_rising(movement))
    else:
        low = min(low, lowest - 1)  # where nothing that lies on the ground is in the way
    bands = {(under, over) for under, over, _ in _obstacle_levels(movement, gait, box)}
    for under, over in sorted(bands):
        high = max(high, over) if under < high else high
    for under, over in sorted(bands, key=lambda band: -band[1]):
        low = min(low, under) if over > low else low
    low, high = (max(low, lowest), high) if gait is FLYING else (low, min(high, highest))
    low, high = max(low, -HIGHEST_LEVEL), min(high, HIGHEST_LEVEL)
    return range(min(low, given[0]), max(high, given[1]) + 1)


def needlessly_high(graph: Graph) -> Mask | None:
    """Return a mask of the places too high to save a flier any feet or attacks.

    A flier need only be high near its start and near what it has to clear. That holds only where
    changing height is free, so with other diagonals, or for a Frightened flier, this returns None.
    """
    movement, levels = graph.movement, graph.levels
    is_free = movement.scene.options.diagonals == "standard" and not movement.feared
    if not (levels and graph.gait is FLYING and is_free):
        return None
    tops = level_of(graph.square_flags.fit.floor) + _may_gain_by_rising(movement)
    (x, y, z), obstacles = movement.mover.position, _obstacle_levels(movement, FLYING, graph.box)
    for _, over, squares in (*obstacles, (0, level_of(z), window(x - 1, y - 1, x + 2, y + 2))):
        np.maximum(tops[squares], over, out=tops[squares])
    tops = tops[graph.box]
    useful = np.ones(graph.shape, bool)
    useful[-1] = tops >= levels[-1]
    for layer in range(len(levels) - 2, 0, -1):
        useful[layer] = grown(useful[layer + 1]) | (tops >= levels[layer])
    useful[0] = True
    return ~useful.reshape(-1)


def _may_gain_by_rising(movement: Movement) -> bool:
    """Return whether a flier might do better just above open ground than on it."""
    straddles = movement.mover.size.width > 1 and not movement.scene.board.is_flat
    zones = movement.square_flags(FLYING).zones
    return straddles or any(zone.tall == 0 and "half-speed" in zone.effects for zone, _ in zones)


def _obstacle_levels(movement: Movement, gait: Gait, box: Box) -> Iterator[tuple[int, int, Box]]:
    """Yield the level just under and just over each obstacle in the box, and its squares."""
    square_flags, (ys, xs), pad = movement.square_flags(gait), box, movement.mover.size.width - 1
    # On uneven ground a level may stand up to 2 ft off its usual height.
    slack = int(square_flags.fit.is_ragged)
    for bottom, top, (rows, columns) in _obstacles(movement, gait):
        # One that squeezes is also stopped by what would block it at full size nearby.
        west, east = columns.start - pad, columns.stop + pad
        north, south = rows.start - pad, rows.stop + pad
        if west < xs.stop and xs.start < east and north < ys.stop and ys.start < south:
            under, over = (bottom - square_flags.tall) // SQUARE_FEET, -(-top // SQUARE_FEET)
            yield under - slack, over + slack, window(west, north, east, south)


def _obstacles(movement: Movement, gait: Gait) -> Iterator[tuple[int, int, Box]]:
    """Yield the bottom, top and squares of all that slows, stops or harms the mover."""
    square_flags, scene = movement.square_flags(gait), movement.scene
    around: list[tuple[Body, int]] = [(other.body, 0) for other in square_flags.occupants]
    if movement.threats.on_entry or not movement.threats.leaves_freely(flying=gait is FLYING):
        around += [(reach.body, reach.feet) for reach in movement.threats.reaches]
    for source in movement.feared:
        feet = int(scene.range_between(movement.mover, source)) + 2 * SQUARE_FEET
        around.append((scene.bodies[source.id], feet))
    for (x, y, z, width, tall), feet in around:
        span = feet // SQUARE_FEET
        squares = window(x - span, y - span, x + width + span, y + width + span)
        yield z - feet, z + tall + feet, squares
    for zone, space in (*square_flags.zones, *movement.hazards.zones):
        if zone.tall != 0:
            yield space.bottom, space.top, space.place
