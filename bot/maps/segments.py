"""Checking wall and door segments from a file, and clipping them to the map."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from bot.game import limits
from bot.game.errors import RefusedError
from bot.rules.grid.ground import Door, Ground, Mask, Segment, Segments
from bot.rules.grid.square import Square

_FARTHEST = 1e6
_EDGE = 1e-3  # a wall along the map's edge is on the map, whichever way it was rounded


def check_coordinates(values: ArrayLike) -> None:
    numbers = np.asarray(values, np.float64)
    absurd = numbers[~(np.abs(numbers) <= _FARTHEST)]
    if absurd.size:
        shown = f"{absurd[0]:g}".replace("nan", "NaN")
        raise RefusedError(
            f"That map has a coordinate of {shown}, which is no place on any map. "
            "Fix it, or export it again."
        )


def clip(lines: ArrayLike, width: int, height: int) -> tuple[Segments, Mask]:
    """Return each segment's part inside the map, and a mask of those that have such a part."""
    segments = np.asarray(lines, np.float64).reshape(-1, 4)
    check_coordinates(segments)
    start, span = segments[:, :2], segments[:, 2:] - segments[:, :2]
    corner = np.array([width, height])
    level = np.abs(span) < 1e-9
    divisor = np.where(level, 1, span)
    near, far = (-_EDGE - start) / divisor, (corner + _EDGE - start) / divisor
    enters = np.where(level, 0, np.minimum(near, far)).max(axis=1, initial=0)
    leaves = np.where(level, 1, np.maximum(near, far)).min(axis=1, initial=1)
    beside = (level & ((start < -_EDGE) | (start > corner + _EDGE))).any(axis=1)
    ends = np.hstack([start + span * enters[:, None], start + span * leaves[:, None]])
    return ends.clip(0, np.tile(corner, 2)), (enters <= leaves) & ~beside


def lengths(segments: Segments) -> np.ndarray:
    return np.asarray(np.hypot(*(segments[:, 2:] - segments[:, :2]).T))


def has_length(segments: Segments) -> Mask:
    return lengths(segments) > 1e-6


def walls_within(lines: ArrayLike, width: int, height: int) -> Segments:
    segments, inside = clip(lines, width, height)
    return segments[inside & has_length(segments)]


def as_segment(row: np.ndarray) -> Segment:
    x1, y1, x2, y2 = row.round(5).tolist()
    return x1, y1, x2, y2


def check_wall_count(count: int) -> None:
    if count > limits.WALLS:
        raise RefusedError(
            f"That map has {count:,} walls and doors; the limit is {limits.WALLS:,}. "
            "Export a part of it, or leave out the objects."
        )


def walls_to_spare(ground: Ground, doors: Sequence[Door]) -> int:
    """Return how many more walls the map can hold."""
    return max(0, limits.WALLS - len(ground.walls) - len(ground.windows) - len(doors))


def groups_by_shared_end(segments: Sequence[Segment]) -> list[int | None]:
    """Group segments that join end to end. Return each one's group number, or None if alone."""
    leader = list(range(len(segments)))

    def find(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    first_at: dict[tuple[float, float], int] = {}
    for index, (x1, y1, x2, y2) in enumerate(segments):
        for end in ((round(x1, 2), round(y1, 2)), (round(x2, 2), round(y2, 2))):
            leader[find(index)] = find(first_at.setdefault(end, index))
    leaders = [find(index) for index in range(len(segments))]
    sizes = Counter(leaders)
    return [index + 1 if sizes[index] > 1 else None for index in leaders]


def secret_square(number: int, square: Square, group: int | None = None) -> Door:
    """Make a secret door that fills its square, since a recess in the rock would give it away."""
    x, y = map(float, square)
    return Door(id=number, segment=(x, y, x + 1, y + 1), square=square, secret=True, group=group)
