"""Fitting doors that were drawn off the grid, so that a token can walk through each.

A token steps from the centre of one square to the centre of the next. A door that lies between two
such lines, or has a wall drawn under it, would open on to nothing.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from bot.game.phrases import listed
from bot.maps.plain import PlainMap, counted
from bot.maps.segments import as_segment, groups_by_shared_end, lengths, walls_to_spare
from bot.rules.grid.doors import sides_of, steps_across
from bot.rules.grid.ground import Door, Ground, Segments
from bot.rules.grid.square import Square
from bot.rules.grid.wall_segments import (
    CENTRE_X,
    CENTRE_Y,
    Numbers,
    blocked_steps,
    bounds_of,
    cut,
    touching,
)

# All in squares.
_FARTHEST_WIDENING = 0.55
_HALF_THICKNESS = 0.25  # a wall this near to a door's line is the wall that the door is set in
_CLEARANCE = 0.15  # between a token's path and the doorpost
# These bound the work on a map that is scribbled over with walls.
_MOST_FITTED = 300
_MOST_WALLS_NEAR = 500


def with_passable_doors(plain: PlainMap) -> PlainMap:
    """Widen each door that no token could walk through, and name those for which that fails."""
    ground, doors = plain.ground, _with_halves_joined(plain.doors)
    walls = ground.walls
    most_walls = len(walls) + walls_to_spare(ground, doors)
    widened: dict[int, Door] = {}
    failed: list[str] = []
    for leaves in _impassable(ground, doors):
        door = max(leaves, key=lambda leaf: lengths(np.array([leaf.segment]))[0])
        fitted = _fit(door, walls, ground) if len(widened) + len(failed) < _MOST_FITTED else None
        if fitted and len(fitted[1]) <= most_walls:
            widened[door.id], walls = fitted
        elif len(sides := sides_of(door)) > 1 and all(map(ground.holds, sides)):
            failed.append(f"{sides[0]}–{sides[1]}")
    notes = list(plain.notes)
    if widened:
        notes.append(f"Widened {counted(len(widened), 'door')} to fit the grid.")
    if failed:
        notes.append(
            f"A wall or window blocks {counted(len(failed), 'door')}: {listed(failed, most=6)}. "
            "/wall remove clears the way."
        )
    return dataclasses.replace(
        plain,
        ground=Ground.of(ground.cells, walls, ground.windows),
        doors=[widened.get(door.id, door) for door in doors],
        notes=notes,
    )


def _with_halves_joined(doors: Sequence[Door]) -> list[Door]:
    """Make one door of a double door that has a half too narrow to walk through by itself."""
    single = [door for door in doors if door.square is None and door.group is None]
    touching_doors = defaultdict(list)
    for door, group in zip(single, groups_by_shared_end([d.segment for d in single]), strict=True):
        if group is not None:
            touching_doors[group, door.secret, door.open, door.locked].append(door)
    joined = {
        half.id: replace(half, group=halves[0].id)
        for halves in touching_doors.values()
        if len(halves) == 2 and not all(steps_across(half.segment) for half in halves)
        for half in halves
    }
    return [joined.get(door.id, door) for door in doors]


def _impassable(ground: Ground, doors: Sequence[Door]) -> list[list[Door]]:
    """Return the leaves of each door through which no step is clear of walls."""
    shape = (ground.height, ground.width)
    east, south = blocked_steps(np.vstack([ground.walls, ground.windows]), shape)

    def is_clear(start: Square, end: Square) -> bool:
        blocked = east if start.y == end.y else south
        return ground.holds(start) and ground.holds(end) and not blocked[start.y, start.x]

    grouped = defaultdict(list)
    for door in doors:
        if door.square is None:
            grouped[door.group or -door.id].append(door)
    return [
        leaves
        for leaves in grouped.values()
        if not any(is_clear(*step) for leaf in leaves for step in steps_across(leaf.segment))
    ]


class _DoorAxes:
    """Coordinates along a door from its first end, and out from its line, in squares."""

    def __init__(self, door: Door) -> None:
        self._origin = np.array(door.segment[:2])
        span = np.array(door.segment[2:]) - self._origin
        self.length = float(np.hypot(*span))
        dx, dy = span / (self.length or 1)
        self._rotation = np.array([[dx, -dy], [dy, dx]])

    def from_map(self, segments: Segments) -> Segments:
        return np.asarray((segments.reshape(-1, 2) - self._origin) @ self._rotation).reshape(-1, 4)

    def to_map(self, segments: Segments) -> Segments:
        return np.asarray(segments.reshape(-1, 2) @ self._rotation.T + self._origin).reshape(-1, 4)


def _fit(door: Door, walls: Segments, ground: Ground) -> tuple[Door, Segments] | None:
    """Widen a door to the nearest step that only its own wall blocks, and cut that wall back."""
    axes = _DoorAxes(door)
    left, top, right, bottom = bounds_of(np.array([door.segment]))[:, 0]
    is_near = touching(bounds_of(walls), left - 2, top - 2, right + 2, bottom + 2)
    near, windows = axes.from_map(walls[is_near]), axes.from_map(ground.windows)
    middle = axes.length / 2
    # A door over a window is a shutter, and is not meant to be walked through.
    across = np.array([[middle, -_HALF_THICKNESS, middle, _HALF_THICKNESS]])
    if not axes.length or len(near) > _MOST_WALLS_NEAR or cut(across, windows)[0]:
        return None
    widest = np.array([-_FARTHEST_WIDENING, 0, axes.length + _FARTHEST_WIDENING, 0])
    for start, end in steps_across(as_segment(axes.to_map(widest)[0])):
        step = axes.from_map(np.array([*start, *end]) + (CENTRE_X, CENTRE_Y) * 2)
        u1, v1, u2, v2 = step[0].tolist()
        if not (ground.holds(start) and ground.holds(end)) or v1 == v2:
            continue
        crossing = u1 + (u2 - u1) * v1 / (v1 - v2)
        low, high = min(0, crossing - _CLEARANCE), max(axes.length, crossing + _CLEARANCE)
        is_cut = cut(near, step)
        stumps = [_cut_back(wall, low, high) for wall in near[is_cut]]
        if any(stump is None for stump in stumps):
            continue
        added = np.vstack([np.empty((0, 4)), *(stump for stump in stumps if stump is not None)])
        # Both squares must be in the rooms that the door joins, and not behind a partition.
        approaches = np.array([[middle, 0, u1, v1], [middle, 0, u2, v2], step[0]])
        if cut(approaches, np.vstack([near[~is_cut], windows])).any() or cut(step, added)[0]:
            continue
        on_map = axes.to_map(np.vstack([[low, 0, high, 0], added]))
        on_map = on_map.clip(0, (ground.width, ground.height) * 2)
        kept = np.delete(walls, np.flatnonzero(is_near)[is_cut], axis=0)
        return replace(door, segment=as_segment(on_map[0])), np.vstack([kept, on_map[1:]])
    return None


def _cut_back(wall: Numbers, low: float, high: float) -> Segments | None:
    """Remove a wall's part between `low` and `high` along a door, and join the rest to the door.

    The joins leave no gap while the door is shut. Return None if the wall is not the door's own.
    """
    (u1, v1), (u2, v2) = sorted(wall.reshape(2, 2).tolist())
    first, last = max(u1, low), min(u2, high)
    if last <= first:
        return None
    out_first, out_last = np.interp([first, last], [u1, u2], [v1, v2]).tolist()
    if max(abs(out_first), abs(out_last)) > _HALF_THICKNESS:
        return None
    rest = np.array([[u1, v1, first, out_first], [last, out_last, u2, v2]])
    joins = np.array([[first, out_first, first, 0], [last, out_last, last, 0]])
    kept = np.vstack([rest, joins])
    return np.asarray(kept[lengths(kept) > 1e-5])
