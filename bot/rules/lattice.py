"""Every step within a box of the map as arrays, and the cheapest cost to all of it at once.

Each distinct kind of step is priced once by `price_step`. Costs then spread by whole-array passes,
which is what makes a sealed room or a flier's range quick to answer.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bot.rules.budget import MOST_STEPS, Budget, SearchTooLongError
from bot.rules.course import Course, Gait
from bot.rules.creature import Mode
from bot.rules.distance import ranges_from
from bot.rules.footing import GROUND, Layer
from bot.rules.ground import Cells, Mask
from bot.rules.price import Footing, price_step
from bot.rules.square import DIRECTIONS, SQUARE_FEET, TOLERANCE, Direction, Feet
from bot.rules.support import STEP_HEIGHT

# No way there. Twice this still fits the 16 bits that whole feet are kept in.
FAR = 30_000
# Added to the search's cost, never to the price, so that a ruling covers few steps.
OVERRULED_PENALTY = 200


@dataclass(frozen=True)
class Edge:
    """One direction in one mode. Arrays are by the place left: [diagonal parity, flat index]."""

    offset: int
    costs: Cells
    flips_parity: bool
    mode: Mode
    limit: Any = None  # the most that may have been spent after it: a number, or one for each place


class Lattice:
    """Arrays are [row, layer, column] within `place`, and then flat."""

    def __init__(
        self,
        course: Course,
        gait: Gait,
        place: tuple[slice, slice],
        layers: Sequence[Layer],
        *,
        overruled: bool = False,
        walls_only: bool = False,
    ) -> None:
        self.course, self.gait, self.place, self.layers = course, gait, place, layers
        self._footings = course.footings(gait)
        self._overruled, self._walls_only = overruled, walls_only
        self._steps = self._footings.fit.steps[place]
        self.shape = (self._steps.shape[0], len(layers), self._steps.shape[1])
        self.size = self._steps.size * len(layers)
        self._parities = range(2 if course.alternates else 1)
        self._dtype = np.uint16 if float(course.diagonal_feet[0]).is_integer() else np.float64
        self._stacks: dict[Direction, tuple[Cells, Cells]] = {}
        self._entering: dict[tuple[Direction, Mode, Feet], Cells] = {}
        self._fears = [] if walls_only else [self._ranges(other.id) for other in course.feared]
        self.edges = list(self._edges())

    def stack(self, grid: Callable[[Layer], Any]) -> Cells:
        """A whole-map array, or one number, for each layer, as one flat array."""
        flat = self._footings.fit.steps.shape
        parts = [np.broadcast_to(grid(layer), flat)[self.place] for layer in self.layers]
        return np.stack(parts, axis=1).reshape(-1)

    def footing(self, direction: Direction = (0, 0)) -> Cells:
        return self._stack_of(direction)[0]

    def _stack_of(self, direction: Direction) -> tuple[Cells, Cells]:
        """The footings, and the distinct kinds among them."""
        if direction not in self._stacks:
            if self._walls_only:
                plain = Footing.WATER if Mode.SWIM in self.gait.modes else 0
                footing = np.full(self.size, plain, np.uint16)
            else:
                footing = self.stack(lambda layer: self._footings.layer(layer, direction))
            self._stacks[direction] = footing, np.flatnonzero(np.bincount(footing))
        return self._stacks[direction]

    def _cost(self, mode: Mode, footing: int, length: Feet, climbed: int = 0) -> Feet:
        price = price_step(self.course.pace, mode, footing & Footing.PRICED, length, climbed)
        if price is None or (footing & Footing.BLOCKED and not self._overruled):
            return FAR
        return min(FAR, price.feet + (OVERRULED_PENALTY if footing & Footing.BLOCKED else 0))

    def _cost_to_enter(self, direction: Direction, mode: Mode, length: Feet) -> Cells:
        key = (direction, mode, length)
        if key not in self._entering:
            footing, kinds = self._stack_of(direction)
            table = np.zeros(kinds[-1] + 1, self._dtype)
            table[kinds] = [self._cost(mode, kind, length) for kind in kinds.tolist()]
            self._entering[key] = table.take(footing)
        return self._entering[key]

    def _ranges(self, source: int) -> Cells:
        scene, (rows, columns) = self.course.scene, self._footings.fit.steps.shape
        xs, ys, body = np.arange(columns), np.arange(rows)[:, None], self.course.full_body
        other, diagonals = scene.bodies[source], scene.options.diagonals
        heights = self._footings.heights
        return self.stack(lambda layer: ranges_from(other, xs, ys, heights(layer), body, diagonals))

    def ahead(self, values: Cells, offset: int) -> Cells:
        """For each place, the value where that step ends. Meaningless where the step is shut."""
        cut = offset % self.size
        return np.concatenate([values[cut:], values[:cut]])

    def _shut(self, direction: Direction) -> Cells:
        """FAR where a wall or the box's side stops that step, else 0."""
        shut = np.zeros(self._steps.shape, self._dtype)
        if direction != (0, 0):
            shut[self._steps & 1 << DIRECTIONS.index(direction) == 0] = FAR
            for view, step in zip((shut.T, shut), direction, strict=True):
                if step:
                    view[-1 if step > 0 else 0] = FAR
        return shut[:, None, :]

    def _edges(self) -> Iterator[Edge]:
        _, layers, columns = self.shape
        uneven = self.layers == [GROUND] and len(set(self._footings.floor_range)) > 1
        floor = self.stack(self._footings.heights).astype(int) if uneven else None
        modes = [mode for mode in self.gait.modes if mode in self.course.modes]
        for dx, dy in (*DIRECTIONS, (0, 0)):
            shut = self._shut((dx, dy))
            direction = (dx, dy) if self._footings.by_direction else (0, 0)
            for dz in (0, 1, -1) if layers > 1 else (0,):
                axes = bool(dx) + bool(dy) + bool(dz)
                offset = (dy * layers + dz) * columns + dx
                lengths = self.course.diagonal_feet if axes > 1 else (SQUARE_FEET, SQUARE_FEET)
                for mode in modes if axes else ():
                    each = [
                        self._costs(direction, offset, mode, lengths[p], floor)
                        for p in self._parities
                    ]
                    costs = np.stack(each).reshape(-1, *self.shape)
                    np.maximum(costs, shut, out=costs)
                    if dz:
                        costs[:, :, -1 if dz > 0 else 0] = FAR
                    if costs.min() < FAR:
                        yield Edge(offset, costs.reshape(len(each), -1), axes > 1, mode)

    def _costs(
        self, direction: Direction, offset: int, mode: Mode, length: Feet, floor: Cells | None
    ) -> Cells:
        costs = self.ahead(self._cost_to_enter(direction, mode, length), offset)
        if floor is not None:
            rises = np.abs(self.ahead(floor, offset) - floor)
            ledges = np.flatnonzero(rises > STEP_HEIGHT)
            footing = self.ahead(self.footing(direction), offset)
            kinds, which = np.unique(rises[ledges] << 16 | footing[ledges], return_inverse=True)
            prices = [
                self._cost(mode, kind & 0xFFFF, length, kind >> 16) for kind in kinds.tolist()
            ]
            costs[ledges] = np.array(prices)[which]
        if self._fears:
            closer = np.any([self.ahead(r, offset) + TOLERANCE < r for r in self._fears], axis=0)
            penalty = OVERRULED_PENALTY if self._overruled else FAR
            costs[closer] = np.minimum(FAR, costs[closer] + penalty)
        return costs

    def without(self, barred: Callable[[Edge], Mask]) -> list[Edge]:
        """The edges, less the steps from the places that `barred` marks."""
        far = self._dtype(FAR)
        return [replace(e, costs=np.maximum(e.costs, barred(e) * far)) for e in self.edges]

    def unreached(self) -> Cells:
        return np.full((len(self._parities), self.size), FAR, self._dtype)


def spread(
    costs: Cells,
    edges: Sequence[Edge],
    budget: Budget,
    enough: Callable[[], Feet],
    *,
    backward: bool = False,
) -> Feet:
    """Lower `costs` along the edges until all up to `enough()` are final.

    Returns the bound under which they are: FAR if everything that can be reached has been.
    """
    known = np.flatnonzero((costs < FAR).any(axis=0))
    if not len(known) or not edges:
        return FAR
    margin = 3 * max(abs(edge.offset) for edge in edges)
    low, high, flipped = int(known[0]), int(known[-1]) + 1, costs[::-1]
    for _ in range(MOST_STEPS):
        low, high = max(0, low - margin), min(costs.shape[1], high + margin)
        part = costs[:, low:high]
        before = part.copy()
        budget.spend(15 + len(edges) * (3 + part.nbytes / 16_000))
        for edge in edges:
            first, last = max(low, low - edge.offset), min(high, high - edge.offset)
            if first >= last:
                continue
            here = costs[:, first:last]
            there = (flipped if edge.flips_parity else costs)[
                :, first + edge.offset : last + edge.offset
            ]
            source, target = (there, here) if backward else (here, there)
            offers = source + edge.costs[:, first:last]
            if edge.limit is not None:
                limit = edge.limit if np.isscalar(edge.limit) else edge.limit[first:last]
                np.putmask(offers, offers > limit, FAR)
            np.minimum(target, offers, out=target)
        changed = part < (before if before.dtype == np.uint16 else before - TOLERANCE)
        columns = np.flatnonzero(changed if len(changed) == 1 else changed.any(axis=0))
        if not len(columns):
            return FAR
        lowest = float(part[changed].min())
        if lowest > enough():
            return lowest
        low, high = low + int(columns[0]), low + int(columns[-1]) + 1
    raise SearchTooLongError
