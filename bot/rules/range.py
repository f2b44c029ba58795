"""Every square that a mover can still stop on this turn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from bot.rules.budget import Budget, SearchTooLongError
from bot.rules.course import BURROWING, FLYING, ON_FOOT, Course, Gait, Obstacle
from bot.rules.creature import Mode
from bot.rules.distance import feet_above
from bot.rules.footing import GROUND, Layer, level_of
from bot.rules.grids import footprint, gather, window
from bot.rules.ground import Cells, Mask
from bot.rules.guide import levels_worth_trying
from bot.rules.lattice import FAR, Edge, Lattice, spread
from bot.rules.price import Footing
from bot.rules.square import DIRECTIONS, SQUARE_FEET, TOLERANCE, Feet, Position, Square

_MOST_PLACES = 400_000


@dataclass(frozen=True)
class Range:
    """Masks of the map, by top-left square, at whatever height."""

    now: Mask
    with_dash: Mask  # only those that need it
    provokes: Mask  # those that no route within the same movement reaches unprovoked


def range_of(course: Course, off_ground: Gait | None, budget: Budget, *, may_dash: bool) -> Range:
    """`off_ground` is how it flies, burrows or dives, if it does."""
    mover, dashes = course.mover, course.mover.turn.dashes
    pools = [dashes, dashes + 1] if may_dash else [dashes]
    gaits = [gait for gait in (off_ground, ON_FOOT) if gait]
    most = max(course.limits(pools[-1])[0].get(m, 0) for gait in gaits for m in gait.modes)
    steps = int(min(400, max(0, most - course.spent) // SQUARE_FEET))
    x, y, z = mover.position
    place = window(x - steps, y - steps, x + steps + 1, y + steps + 1)
    stages = []
    for gait in gaits:
        layers: list[Layer] = [GROUND]
        if not gait.on_surface:
            worth = levels_worth_trying(course, gait, place, level_of(z), level_of(z))
            top = max(worth.stop, level_of(course.floor(mover.at)) + 1)
            levels = range(min(worth.start, level_of(course.floor(mover.at))), top)
            layers = [level for level in levels if abs(level - level_of(z)) <= steps]
        places = course.scene.board.kinds[place].size * len(layers)
        if places > _MOST_PLACES:
            raise SearchTooLongError
        budget.spend(places / 8)
        stages.append(_Stage(Lattice(course, gait, place, layers), budget))
    if off_ground is FLYING and _flies_best(course):
        stages.pop()
    threatened = any(stage.threatened for stage in stages)
    found = _reached(stages, pools, safely=False)
    safe = _reached(stages, pools, safely=True) if threatened else found
    masks = np.zeros((3, *course.scene.board.shape), bool)
    masks[0][place], masks[1][place] = found[0], found[-1] & ~found[0]
    masks[2][place] = np.where(found[0], ~safe[0], found[-1] & ~safe[-1])
    masks[:, y, x] = False
    return Range(*masks)


def _flies_best(course: Course) -> bool:
    """Then going on foot could add nothing."""
    limits = course.limits(0)[0]
    flat = course.scene.board.is_flat or course.scene.options.diagonals == "standard"
    return flat and limits[Mode.FLY] >= max(limits.values())


def _reached(stages: list["_Stage"], pools: list[int], *, safely: bool) -> list[Mask]:
    """For each number of Dashes. One spread serves both when a single limit holds everywhere."""
    course = stages[0].lattice.course
    results: list[Mask] = []
    simple = len(stages) == 1 and stages[0].has_one_limit
    landed: Cells | None = None
    for dashes in reversed(pools):
        if not (simple and results):
            landed = None
            for stage in stages:
                landed = stage.run(dashes, landed, safely=safely)
        most = max(course.limits(dashes)[0].values(), default=0)
        results.append(np.any([stage.stops(dashes, most) for stage in stages], axis=0))
    return results[::-1]


class _Stage:
    """The part of a move that is made in one gait."""

    def __init__(self, lattice: Lattice, budget: Budget) -> None:
        self.lattice, self._budget, course = lattice, budget, lattice.course
        self._slowed = lattice.footing() & Footing.SLOWING != 0
        self._modes = {edge.mode for edge in lattice.edges}
        self.has_one_limit = len(self._modes) <= 1 and not self._slowed.any()
        self._costs = lattice.unreached()
        self._threats = list(self._threat_words())
        flies_by = course.threats.flyby and lattice.gait is FLYING
        self.threatened = bool(self._threats) and not flies_by
        self._safe_edges = lattice.without(self._provoking) if self.threatened else lattice.edges

    def _threat_words(self) -> Iterator[Cells]:
        """For each place, the reaches that touch it. Reaches that never overlap share a bit."""
        lattice, course = self.lattice, self.lattice.course
        footings, shape = course.footings(lattice.gait), course.scene.board.shape
        heights = lattice.stack(footings.heights).reshape(lattice.shape)
        rows, columns = lattice.place
        words: list[Cells] = []
        for reach in () if lattice.gait is BURROWING else course.threats.reaches:
            (down, across), span = reach.place, course.mover.size.width
            if across.stop <= columns.start or across.start >= columns.stop + span:
                continue
            if down.stop <= rows.start or down.start >= rows.stop + span:
                continue
            near = window(
                across.start - span - 1, down.start - span - 1, across.stop + 1, down.stop + 1
            )
            squares = np.zeros(shape, bool)
            squares[reach.place] = reach.squares
            for width in course.scene.widths(course.mover) if span > 1 else ():
                own = footings.fit.widths[near] == width
                squares[near] = np.where(
                    own,
                    gather(_patch(reach.squares, reach.place, near, shape), footprint(width)),
                    squares[near],
                )
            top, left = near[0].start - rows.start, near[1].start - columns.start
            ys, xs = window(left, top, near[1].stop - columns.start, near[0].stop - rows.start)
            inside = squares[lattice.place][ys, None, xs] & (
                feet_above(heights[ys, :, xs], footings.tall, reach.body) <= reach.feet
            )
            for word in words:
                used = int(np.bitwise_or.reduce(word[ys, :, xs], axis=None))
                if used != 0xFFFF:
                    break
            else:
                word, used = np.zeros(lattice.shape, np.uint16), 0
                words.append(word)
            word[ys, :, xs] |= inside * np.uint16(~used & (used + 1))
        return (word.reshape(-1) for word in words)

    def _provoking(self, edge: Edge) -> Mask:
        left = self._threats[0] & ~self.lattice.ahead(self._threats[0], edge.offset)
        for word in self._threats[1:]:
            left |= word & ~self.lattice.ahead(word, edge.offset)
        return np.asarray(left != 0)

    def run(self, dashes: int, landed: Cells | None, *, safely: bool) -> Cells:
        """Spread from the mover, and from where an earlier stage landed. Returns its landings."""
        lattice, course = self.lattice, self.lattice.course
        usual, slowed = course.limits(dashes)
        self._costs = costs = lattice.unreached()
        if landed is not None:
            np.minimum(costs, landed, out=costs)
        for at, odd, spent in self._starts(usual, safely):
            layer = 0 if lattice.gait.on_surface else lattice.layers.index(level_of(at.z))
            row, column = at.y - lattice.place[0].start, at.x - lattice.place[1].start
            # Whole feet are kept, so a fraction left by another diagonal rule counts as spent.
            costs.reshape(-1, *lattice.shape)[int(odd), row, layer, column] = (
                spent if costs.dtype == np.float64 else min(FAR, np.ceil(spent - TOLERANCE))
            )
        edges = self._safe_edges if safely else lattice.edges
        if not self.has_one_limit or landed is not None:
            limits = {
                m: np.where(self._slowed, slowed[m], usual[m]) + TOLERANCE for m in self._modes
            }
            edges = [replace(edge, limit=limits[edge.mode]) for edge in edges]
        most = max((usual[mode] for mode in self._modes), default=0)
        spread(costs, edges, self._budget, lambda: most - SQUARE_FEET + TOLERANCE)
        on_floor = lattice.footing() & (Footing.ABOVE | Footing.BELOW) == 0
        paid = np.where(on_floor & (costs <= most + TOLERANCE), costs, FAR)
        return np.asarray(paid.reshape(-1, *lattice.shape).min(axis=2).reshape(len(costs), -1))

    def _starts(
        self, limits: dict[Mode, Feet], safely: bool
    ) -> Iterator[tuple[Position, bool, Feet]]:
        course, gait = self.lattice.course, self.lattice.gait
        at = course.mover.position
        if not gait.on_surface or at.z == course.floor(at):
            yield at, course.odd_diagonal, course.spent
        elif at.z > course.floor(at) and not course.mover.flying:
            # Clinging to a wall is no place on the lattice, so its first step is taken here.
            for dx, dy in (*DIRECTIONS, (0, 0)):
                square = Square(at.x + dx, at.y + dy)
                if not course.scene.board.ground.holds(square):
                    continue
                end = Position(*square, course.floor(square))
                step = course.step(at, end, gait, course.spent, course.odd_diagonal)
                if (
                    isinstance(step, Obstacle)
                    or step.obstacle
                    or step.spent > limits[step.price.mode]
                ):
                    continue
                if not (safely and course.threats.provoked(at, end, flying=False)):
                    yield end, step.odd_diagonal, step.spent

    def stops(self, dashes: int, most: Feet) -> Mask:
        lattice = self.lattice
        if self.has_one_limit and lattice.gait is not ON_FOOT:
            most = max((lattice.course.limits(dashes)[0][mode] for mode in self._modes), default=0)
        reached = self._costs.min(axis=0) <= min(most + TOLERANCE, FAR - 1)
        free = lattice.footing() & Footing.TAKEN == 0
        return np.asarray((reached & free).reshape(lattice.shape).any(axis=1))


def _patch(
    values: Mask, place: tuple[slice, slice], near: tuple[slice, slice], shape: tuple[int, int]
) -> Mask:
    whole = np.zeros(shape, bool)
    whole[place] = values
    return whole[near]
