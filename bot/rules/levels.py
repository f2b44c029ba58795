"""How far up and down a flier, burrower or diver could have any reason to go."""

from collections.abc import Iterator

from bot.rules.course import FLYING, Course, Gait
from bot.rules.distance import Body
from bot.rules.footing import level_of
from bot.rules.lattice import Box
from bot.rules.square import SQUARE_FEET

HIGHEST_LEVEL = 1_000 // SQUARE_FEET


def levels_worth_trying(course: Course, gait: Gait, box: Box, low: int, high: int) -> range:
    """From `low` to `high`, widened just enough to get over or under whatever lies between."""
    footings = course.footings(gait)
    floor = footings.fit.floor[box]
    lowest, highest = level_of(int(floor.min())), level_of(int(floor.max()))
    given = low, high
    # Just below the ground, nothing that lies on it is in the way.
    low, high = (low, max(high, highest)) if gait is FLYING else (min(low, lowest - 1), high)
    bands = {
        ((bottom - footings.tall) // SQUARE_FEET, -(-top // SQUARE_FEET))
        for bottom, top in _things(course, gait, box)
    }
    # On uneven ground a level may stand up to 2 ft off its usual height.
    slack = int(footings.fit.is_ragged)
    for under, over in sorted(bands):
        high = max(high, over + slack) if under - slack < high else high
    for under, over in sorted(bands, key=lambda band: -band[1]):
        low = min(low, under - slack) if over + slack > low else low
    low, high = (max(low, lowest), high) if gait is FLYING else (low, min(high, highest))
    low, high = max(low, -HIGHEST_LEVEL), min(high, HIGHEST_LEVEL)
    return range(min(low, given[0]), max(high, given[1]) + 1)


def _things(course: Course, gait: Gait, box: Box) -> Iterator[tuple[int, int]]:
    """The bottom and top, in feet, of all that slows, stops or harms the mover in that box."""
    footings, scene, (rows, columns) = course.footings(gait), course.scene, box
    own = course.mover.size.width

    def meets(x: int, y: int, width: int, height: int) -> bool:
        return bool(
            columns.start - width < x < columns.stop + own
            and rows.start - height < y < rows.stop + own
        )

    around: list[tuple[Body, int]] = [(other.body, 0) for other in footings.occupants]
    if not (course.threats.flyby and gait is FLYING):
        around += [(reach.body, reach.feet) for reach in course.threats.reaches]
    for (x, y, z, width, tall), feet in around:
        span = feet // SQUARE_FEET
        if meets(x - span, y - span, width + 2 * span, width + 2 * span):
            yield z - feet, z + tall + feet
    for source in course.feared:
        body, feet = scene.bodies[source.id], int(scene.range_between(course.mover, source))
        yield body.z - feet, body.z + body.tall + feet
    for zone, space in (*footings.zones, *course.hazards.zones):
        height, width = space.covers.shape
        if zone.tall != 0 and meets(space.place[1].start, space.place[0].start, width, height):
            yield space.bottom, space.top
