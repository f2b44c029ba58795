"""The goals that one leg of a route can have: a position, or being within reach of a creature."""

from dataclasses import dataclass

import numpy as np

from bot.rules.grid.square import SQUARE_FEET, Position
from bot.rules.grid.wall_segments import Indices
from bot.rules.movement.square_flags import SquareFlag, level_of
from bot.rules.movement.steps import Gait, Movement
from bot.rules.pathfinding.graph import Graph
from bot.rules.pathfinding.threat_map import touched
from bot.rules.reach import Reach

# The columns, rows and levels within which a goal lies.
Extent = tuple[range, range, range]


@dataclass(frozen=True)
class AtPlace:
    """The goal of ending at exactly one position."""

    end: Position

    @property
    def extent(self) -> Extent:
        x, y, level = self.end.x, self.end.y, level_of(self.end.z)
        return range(x, x + 1), range(y, y + 1), range(level, level + 1)

    def holds(self, at: Position) -> bool:
        """Return whether a mover at that position has met the goal."""
        return at == self.end

    def places(self, graph: Graph) -> Indices:
        """Return the graph's places that meet the goal."""
        state = graph.state(self.end, False)
        return np.array([] if state is None else [state >> graph.parity_bits], np.intp)


@dataclass(frozen=True)
class InReach:
    """The goal of ending within reach of a creature.

    Reach is symmetrical, so `reach` has the mover's length but is measured from the target.
    """

    movement: Movement
    gait: Gait
    reach: Reach
    must_be_free: bool
    level: int | None = None

    @property
    def extent(self) -> Extent:
        (x, y, z, width, tall), feet = self.reach.body, self.reach.feet
        span, own = feet // SQUARE_FEET, self.movement.full_body
        levels = range(level_of(z - own.tall - feet + 1), level_of(z + tall + feet - 1) + 1)
        return (
            range(x - span - own.width + 1, x + width + span),
            range(y - span - own.width + 1, y + width + span),
            levels if self.level is None else range(self.level, self.level + 1),
        )

    def holds(self, at: Position) -> bool:
        movement = self.movement
        return (
            self.reach.touches(movement.body(at))
            and (at.z == movement.floor(at) or not self.gait.on_surface)
            and self.level in (None, level_of(at.z))
            and not (self.must_be_free and movement.flags(at, self.gait) & SquareFlag.TAKEN)
        )

    def places(self, graph: Graph) -> Indices:
        marks = np.zeros(graph.shape, bool)
        if found := touched(graph, self.reach):
            marks[found[0]] = found[1]
        places = np.flatnonzero(marks)
        if self.level is not None:
            places = places[level_of(graph.heights.take(places)) == self.level]
        if self.must_be_free:
            places = places[graph.flags.take(places) & SquareFlag.TAKEN == 0]
        return places


Goal = AtPlace | InReach
