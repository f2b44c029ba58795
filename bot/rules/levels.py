"""How far up and down a flier, burrower or diver could have any reason to go."""

from collections.abc import Iterator

import numpy as np

from bot.rules.course import FLYING, Course, Gait
from bot.rules.distance import Body
from bot.rules.footing import level_of
from bot.rules.grids import grown, window
from bot.rules.ground import Mask
from bot.rules.lattice import Box, Lattice
from bot.rules.square import SQUARE_FEET

HIGHEST_LEVEL = 1_000 // SQUARE_FEET


def levels_worth_trying(course: Course, gait: Gait, box: Box, low: int, high: int) -> range:
    """From `low` to `high`, widened just enough to get over or under whatever lies between."""
    footings = course.footings(gait)
    floor = footings.fit.floor[box]
    lowest, highest = level_of(int(floor.min())), level_of(int(floor.max()))
    given = low, high
    if gait is FLYING:
        high = max(high, highest + _skimming_hinders(course))
    else:
        low = min(low, lowest - 1)  # where nothing that lies on the ground is in the way
    bands = {(under, over) for under, over, _ in _things(course, gait, box)}
    for under, over in sorted(bands):
        high = max(high, over) if under < high else high
    for under, over in sorted(bands, key=lambda band: -band[1]):
        low = min(low, under) if over > low else low
    low, high = (max(low, lowest), high) if gait is FLYING else (low, min(high, highest))
    low, high = max(low, -HIGHEST_LEVEL), min(high, HIGHEST_LEVEL)
    return range(min(low, given[0]), max(high, given[1]) + 1)


def needlessly_high(lattice: Lattice) -> Mask | None:
    """The places that save a flier neither feet nor attacks, where rising and sinking are free.

    It need only be high near what it has to clear, and near where it starts.
    """
    course, levels = lattice.course, lattice.levels
    is_free = course.scene.options.diagonals == "standard" and not course.feared
    if not (levels and lattice.gait is FLYING and is_free):
        return None
    tops = level_of(lattice.footings.fit.floor) + _skimming_hinders(course)
    (x, y, z), things = course.mover.position, _things(course, FLYING, lattice.box)
    for _, over, squares in (*things, (0, level_of(z), window(x - 1, y - 1, x + 2, y + 2))):
        np.maximum(tops[squares], over, out=tops[squares])
    tops = tops[lattice.box]
    useful = np.ones(lattice.shape, bool)
    useful[-1] = tops >= levels[-1]
    for layer in range(len(levels) - 2, 0, -1):
        useful[layer] = grown(useful[layer + 1]) | (tops >= levels[layer])
    useful[0] = True
    return ~useful.reshape(-1)


def _skimming_hinders(course: Course) -> bool:
    """Whether a flier might do better just above the ground than on it, whatever it has cleared."""
    straddles = course.mover.size.width > 1 and not course.scene.board.is_flat
    zones = course.footings(FLYING).zones
    return straddles or any(zone.tall == 0 and "half-speed" in zone.effects for zone, _ in zones)


def _things(course: Course, gait: Gait, box: Box) -> Iterator[tuple[int, int, Box]]:
    """The level just under, and just over, each obstacle in that box; and where it is met."""
    footings, (ys, xs), pad = course.footings(gait), box, course.mover.size.width - 1
    # On uneven ground a level may stand up to 2 ft off its usual height.
    slack = int(footings.fit.is_ragged)
    for bottom, top, (rows, columns) in _spaces(course, gait):
        # One that squeezes is also stopped by what would block it at full size nearby.
        west, east = columns.start - pad, columns.stop + pad
        north, south = rows.start - pad, rows.stop + pad
        if west < xs.stop and xs.start < east and north < ys.stop and ys.start < south:
            under, over = (bottom - footings.tall) // SQUARE_FEET, -(-top // SQUARE_FEET)
            yield under - slack, over + slack, window(west, north, east, south)


def _spaces(course: Course, gait: Gait) -> Iterator[tuple[int, int, Box]]:
    """For all that slows, stops or harms the mover: its bottom and top in feet, and its squares."""
    footings, scene = course.footings(gait), course.scene
    around: list[tuple[Body, int]] = [(other.body, 0) for other in footings.occupants]
    if not (course.threats.flyby and gait is FLYING):
        around += [(reach.body, reach.feet) for reach in course.threats.reaches]
    for source in course.feared:
        feet = int(scene.range_between(course.mover, source)) + 2 * SQUARE_FEET
        around.append((scene.bodies[source.id], feet))
    for (x, y, z, width, tall), feet in around:
        span = feet // SQUARE_FEET
        squares = window(x - span, y - span, x + width + span, y + width + span)
        yield z - feet, z + tall + feet, squares
    for zone, space in (*footings.zones, *course.hazards.zones):
        if zone.tall != 0:
            yield space.bottom, space.top, space.place
