"""Where one leg of a route may end."""

from dataclasses import dataclass

import numpy as np

from bot.rules.course import Course, Gait
from bot.rules.exposure import touched
from bot.rules.footing import level_of
from bot.rules.lattice import Lattice
from bot.rules.price import Footing
from bot.rules.reach import Reach
from bot.rules.segments import Indices
from bot.rules.square import SQUARE_FEET, Position

# The columns, rows and levels within which a goal lies.
Extent = tuple[range, range, range]


@dataclass(frozen=True)
class AtPlace:
    end: Position

    @property
    def extent(self) -> Extent:
        x, y, level = self.end.x, self.end.y, level_of(self.end.z)
        return range(x, x + 1), range(y, y + 1), range(level, level + 1)

    def holds(self, at: Position) -> bool:
        return at == self.end

    def places(self, lattice: Lattice) -> Indices:
        state = lattice.state(self.end, False)
        return np.array([] if state is None else [state >> lattice.parity_bits], np.intp)


@dataclass(frozen=True)
class InReach:
    """Reach is symmetrical, so `reach` is the mover's, measured from the target."""

    course: Course
    gait: Gait
    reach: Reach
    must_be_free: bool
    level: int | None = None

    @property
    def extent(self) -> Extent:
        (x, y, z, width, tall), feet = self.reach.body, self.reach.feet
        span, own = feet // SQUARE_FEET, self.course.full_body
        levels = range(level_of(z - own.tall - feet + 1), level_of(z + tall + feet - 1) + 1)
        return (
            range(x - span - own.width + 1, x + width + span),
            range(y - span - own.width + 1, y + width + span),
            levels if self.level is None else range(self.level, self.level + 1),
        )

    def holds(self, at: Position) -> bool:
        course = self.course
        return (
            self.reach.touches(course.body(at))
            and (at.z == course.floor(at) or not self.gait.on_surface)
            and self.level in (None, level_of(at.z))
            and not (self.must_be_free and course.footing(at, self.gait) & Footing.TAKEN)
        )

    def places(self, lattice: Lattice) -> Indices:
        marks = np.zeros(lattice.shape, bool)
        if found := touched(lattice, self.reach):
            marks[found[0]] = found[1]
        places = np.flatnonzero(marks)
        if self.level is not None:
            places = places[level_of(lattice.heights.take(places)) == self.level]
        if self.must_be_free:
            places = places[lattice.footing.take(places) & Footing.TAKEN == 0]
        return places


Goal = AtPlace | InReach
