"""Enemy reach over a whole graph at once, to tell which steps provoke opportunity attacks."""

import numpy as np

from bot.rules.grid.board import is_buried
from bot.rules.grid.distance import feet_above
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.masks import footprint, gather, window
from bot.rules.grid.square import Position
from bot.rules.grid.wall_segments import Indices
from bot.rules.movement.square_flags import SquareFlag
from bot.rules.movement.steps import FLYING, SKIMMING
from bot.rules.pathfinding.budget import Budget
from bot.rules.pathfinding.graph import Graph
from bot.rules.reach import Reach
from bot.rules.sight import sees_mover

Part = tuple[slice, slice, slice]

_FULL_WORD = (1 << 32) - 1
_UNITS_PER_REACH, _UNITS_PER_LOOK = 60, 15


def touched(graph: Graph, reach: Reach) -> tuple[Part, Mask] | None:
    """Return a part of the graph, and a mask of the places in it that the reach touches.

    The part holds every such place and its neighbours. Returns None if it is outside the graph.
    """
    span, (down, across) = graph.movement.mover.size.width, reach.place
    rows, columns = reach.squares_shape
    top, left = max(graph.top, down.start - span), max(graph.left, across.start - span)
    bottom = min(graph.top + graph.shape[1], down.start + rows + 1)
    right = min(graph.left + graph.shape[2], across.start + columns + 1)
    if top >= bottom or left >= right:
        return None
    padded = np.zeros((rows + span + 1, columns + span + 1), bool)
    padded[span:-1, span:-1] = reach.squares
    dx, dy = span - across.start, span - down.start
    local = window(left + dx, top + dy, right + dx, bottom + dy)
    on_map, fit, board = window(left, top, right, bottom), graph.square_flags.fit, reach.scene.board
    near = padded[local]
    for width in range(2, span + 1):
        near = np.where(fit.bodies[on_map] == width, gather(padded, footprint(width))[local], near)
    dx, dy = -graph.left, -graph.top
    part = (slice(None), *window(left + dx, top + dy, right + dx, bottom + dy))
    heights = graph.heights[part]
    inside = near & (feet_above(heights, graph.square_flags.tall, reach.body) <= reach.feet)
    dry = graph.flags.reshape(graph.shape)[part] & SquareFlag.WATER == 0
    buried = (heights < fit.floor[on_map]) & dry
    return part, inside & (buried == is_buried(board, reach.body))


class ThreatMap:
    """For each place, a bit for each reach that touches it. Distant reaches share a bit."""

    def __init__(self, graph: Graph, budget: Budget) -> None:
        self._graph, self._budget, threats = graph, budget, graph.movement.threats
        self._words: list[tuple[Cells, Cells]] = []  # touched, and touched while seen
        # By a word's index, the bits of seen reaches that entering provokes too.
        self._on_entry: dict[int, Cells] = {}
        # The places that a provoking step may start from.
        self.threatened: Mask = np.zeros(graph.places, bool)
        self._leaves_freely = threats.leaves_freely(flying=graph.gait in (FLYING, SKIMMING))
        for index, reach in enumerate(threats.reaches):
            on_entry = bool(threats.on_entry >> index & 1)
            if (on_entry or not self._leaves_freely) and (found := touched(graph, reach)):
                self._add(reach, *found, on_entry=on_entry)
        for _, seen in self._words:
            self.threatened |= seen.reshape(-1) != 0

    def _add(self, reach: Reach, part: Part, inside: Mask, *, on_entry: bool) -> None:
        """Record a reach under a bit that no other reach uses in that part of the graph."""
        self._budget.spend(_UNITS_PER_REACH + inside.size / 100)
        for word, (held, seen) in enumerate(self._words):  # noqa: B007
            used = int(np.bitwise_or.reduce(held[part], axis=None))
            if used != _FULL_WORD:
                break
        else:
            held, seen = np.zeros((2, *self._graph.shape), np.uint32)
            self._words.append((held, seen))
            word, used = len(self._words) - 1, 0
        bit = np.uint32(~used & (used + 1))
        held[part] |= inside * bit
        seen[part] |= self._seen(reach, part, inside) * bit
        if on_entry:
            self._on_entry.setdefault(word, np.zeros_like(seen))[part] |= seen[part] & bit
            self.threatened.reshape(self._graph.shape)[part] = True

    def _seen(self, reach: Reach, part: Part, inside: Mask) -> Mask:
        """Return the places within the reach where its creature can see the mover."""
        graph, scene, mover = self._graph, reach.scene, self._graph.movement.mover
        if reach.sees_wherever_it_touches(mover):
            return inside
        top, left = graph.top + part[1].start, graph.left + part[2].start
        self._budget.spend(_UNITS_PER_LOOK * int(inside.sum()))
        _, rows, columns = np.nonzero(inside)
        places = np.column_stack([left + columns, top + rows, graph.heights[part][inside]])
        seen = inside.copy()
        positions = [Position(*place) for place in places.tolist()]
        seen[inside] = sees_mover(scene, [reach.creature], mover, positions)[0]
        return seen

    def provoking(self, starts: Indices, ends: Indices) -> Indices:
        """Return the indices of the steps, each from a start to an end, that provoke."""
        which = self.threatened.take(starts).nonzero()[0]
        starts, ends = starts.take(which), ends.take(which)
        left = np.zeros(len(which), np.uint32)
        for held, seen in () if self._leaves_freely else self._words:
            left |= seen.take(starts) & ~held.take(ends)
        for word, on_entry in self._on_entry.items():
            left |= on_entry.take(ends) & ~self._words[word][0].take(starts)
        return np.asarray(which[left != 0])
