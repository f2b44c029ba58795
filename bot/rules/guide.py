"""For one goal, a lower bound on the cost from everywhere, which steers the search."""

from dataclasses import dataclass

import numpy as np

from bot.rules.budget import Budget
from bot.rules.course import FLYING, Course, Gait
from bot.rules.footing import GROUND, Layer, level_of
from bot.rules.grids import grown, window
from bot.rules.ground import Cells, Mask
from bot.rules.lattice import FAR, Lattice, spread
from bot.rules.price import Footing
from bot.rules.square import SQUARE_FEET, Feet, Position

WHOLE_MAP = (slice(0, None), slice(0, None))
HIGHEST_LEVEL = 1_000 // SQUARE_FEET
# Off the ground, routes up to this many steps longer than walls alone demand are looked at.
_DETOUR = 10
_MOST_PLACES = 150_000


@dataclass(frozen=True)
class Goal:
    """Any of these top-left squares, at any of these levels, or with no levels on the ground."""

    squares: Mask
    centre: tuple[float, float]
    levels: range | None = None
    must_be_free: bool = False


def levels_worth_trying(
    course: Course, gait: Gait, place: tuple[slice, slice], low: int, high: int
) -> range:
    """From `low` to `high`, widened just enough to get over or under whatever lies between."""
    footings, scene = course.footings(gait), course.scene
    rows, columns = (
        range(*side.indices(size)) for side, size in zip(place, scene.board.shape, strict=True)
    )
    spans = [(o.body, 0) for o in footings.occupants] + [
        (r.body, r.feet) for r in course.threats.reaches
    ]
    things: list[tuple[float, float]] = [
        (body.z - feet, body.z + body.tall + feet)
        for body, feet in spans
        if columns.start - feet / 5 - 4 <= body.x <= columns.stop + feet / 5 + 4
        and rows.start - feet / 5 - 4 <= body.y <= rows.stop + feet / 5 + 4
    ]
    for zone in {*footings.zones, *(zone for zone, _ in course.hazards.zones)}:
        space = scene.space_of(zone)
        top, left = space.place[0].start, space.place[1].start
        covered = space.covers[
            window(
                columns.start - left, rows.start - top, columns.stop - left + 3, rows.stop - top + 3
            )
        ]
        if zone.tall != 0 and covered.any():
            things.append((space.lowest[space.covers].min(), space.highest[space.covers].max()))
    floors = level_of(footings.fit.floor[place])
    lowest, highest = int(floors.min()), int(floors.max())
    low, high = (low, max(high, highest)) if gait is FLYING else (min(low, lowest), high)
    bands = [
        (int(np.floor((bottom - footings.tall) / 5)), int(level_of(top))) for bottom, top in things
    ]
    for under, over in sorted(bands):
        high = max(high, over) if under < high else high
    for under, over in sorted(bands, key=lambda band: -band[1]):
        low = min(low, under) if over > low else low
    if gait is FLYING:
        return range(max(low, lowest), min(high, HIGHEST_LEVEL) + 1)
    return range(max(low, -HIGHEST_LEVEL), max(low, min(high, highest)) + 1)


class Guide:
    """Exact for most moves: it leaves out only which speed is used up. It never overestimates."""

    def __init__(
        self,
        course: Course,
        gait: Gait,
        start: Position,
        goal: Goal,
        flat: Lattice,
        budget: Budget,
        *,
        overruled: bool,
    ) -> None:
        self._goal, self._start, self._budget = goal, start, budget
        self._spare = min(course.most(gait) - course.spent, 200)
        self.levels = range(0)
        seeds = goal.squares
        if gait.on_surface and goal.levels is not None:
            seeds = grown(seeds)  # the last step, onto a wall, is not one that the lattice knows
        elif gait.on_surface and goal.must_be_free:
            seeds = seeds & (course.footings(gait).layer(GROUND) & Footing.TAKEN == 0)
        self._solve(flat, seeds.reshape(-1))
        self._clings = gait.on_surface and start.z != course.floor(start)
        if not gait.on_surface and (feet := self(start, False)) < FAR:
            self._add_height(course, gait, int(feet) // SQUARE_FEET, overruled)

    def _solve(self, lattice: Lattice, seeds: Mask) -> None:
        costs = lattice.unreached()
        costs[:, seeds] = 0
        self._top, self._left = lattice.place[0].start, lattice.place[1].start
        self._rows, self._layers, self._columns = lattice.shape
        self._costs, self._bound, self._clings = costs, float(FAR), False

        def enough() -> Feet:
            return max(self._spare, self(self._start, False), self(self._start, len(costs) > 1))

        self._bound = spread(costs, lattice.edges, self._budget, enough, backward=True)

    def _add_height(self, course: Course, gait: Gait, steps: int, overruled: bool) -> None:
        start, wanted = self._start, self._goal.levels or range(0)
        ys, xs = np.nonzero(self._goal.squares)
        level = level_of(start.z)
        nearest = min(max(level, wanted.start), wanted.stop - 1)
        sides = []
        for here, there in ((start.x, xs), (start.y, ys)):
            least, most = min(here, int(there.min())), max(here, int(there.max()))
            spare = (max(0, steps - int(np.abs(there - here).min())) + _DETOUR) // 2
            sides.append((least - spare, most + spare + 1))
        place = window(sides[0][0], sides[1][0], sides[0][1], sides[1][1])
        self.levels = levels_worth_trying(
            course, gait, place, min(level, nearest), max(level, nearest)
        )
        places = self._goal.squares[place].size * len(self.levels)
        if places > _MOST_PLACES or level not in self.levels:
            return
        self._budget.spend(places / 8 + 300 * len(self.levels))
        lattice = Lattice(course, gait, place, self.levels, overruled=overruled)

        def seeds(layer: Layer) -> Cells | bool:
            return self._goal.squares if layer in wanted else False

        free = lattice.footing() & Footing.TAKEN == 0 if self._goal.must_be_free else True
        self._solve(lattice, lattice.stack(seeds) & free)

    def __call__(self, at: Position, odd_diagonal: bool) -> Feet:
        if self._clings and at == self._start:
            return 0  # the lattice starts from the floor beneath
        row, column = at.y - self._top, at.x - self._left
        if not (0 <= row < self._rows and 0 <= column < self._columns):
            return FAR
        layer, climb = 0, 0
        if self._layers > 1:
            layer = level_of(at.z) - self.levels.start
        elif self.levels and (wanted := self._goal.levels):
            level = level_of(at.z)
            climb = SQUARE_FEET * max(wanted.start - level, level - wanted.stop + 1)
        index = (row * self._layers + layer) * self._columns + column
        feet: Feet = min(self._costs.item(int(odd_diagonal), index), self._bound)
        return max(feet, climb)
