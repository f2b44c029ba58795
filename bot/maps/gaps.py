"""Closing the hairline gaps in hand-drawn walls, through which a token could walk or see."""

import dataclasses

import numpy as np

from bot.maps.plain import PlainMap, counted
from bot.maps.segments import lengths, walls_to_spare
from bot.rules.grid.ground import Ground, Mask, Segments
from bot.rules.grid.wall_segments import CENTRE_X, CENTRE_Y, Indices, Numbers, pieces, runs

WIDEST_GAP = 0.15  # squares: 9 inches, and just over one notch of Foundry's snapping
_TOUCHING = 1e-4
# These bound the work and the memory on a map that is scribbled over with walls.
_MOST_NEIGHBOURS = 100
_ENDS_AT_ONCE = 2000
_ROW_LENGTH = 1000  # more than any map's width, so that each square has a key of its own


def without_hairline_gaps(plain: PlainMap) -> PlainMap:
    """Add a short wall across each gap between the end of a wall or door and its neighbour."""
    ground = plain.ground
    if not len(ground.walls) + len(ground.windows):
        return plain
    doors = np.array([door.segment for door in plain.doors if door.square is None]).reshape(-1, 4)
    segments = np.vstack([ground.walls, ground.windows, doors])
    bridges = _bridges(segments[lengths(segments) > _TOUCHING])
    # The gaps that a token could walk through come first, in case there is no room for them all.
    bridges = bridges[np.argsort(~_crosses_a_step(bridges), kind="stable")]
    room, notes = walls_to_spare(ground, plain.doors), list(plain.notes)
    if len(bridges) > room:
        notes.append(f"Left open, at the limit of walls: {counted(len(bridges) - room, 'gap')}.")
    sealed = Ground.of(ground.cells, np.vstack([ground.walls, bridges[:room]]), ground.windows)
    return dataclasses.replace(plain, ground=sealed, notes=notes)


class _WallIndex:
    """Finds the pieces of wall near a point, by keeping a list of them for each square."""

    def __init__(self, segments: Segments) -> None:
        self.pieces, self.owners = pieces(segments)
        starts, ends = self.pieces[:, :2], self.pieces[:, 2:]
        first = np.floor(np.minimum(starts, ends) - WIDEST_GAP).astype(np.intp)
        across, down = (np.floor(np.maximum(starts, ends) + WIDEST_GAP).astype(int) - first + 1).T
        piece, number = runs(np.zeros_like(across), across * down)
        squares = first[piece] + np.column_stack(np.divmod(number, down[piece]))
        keys = squares @ (1, _ROW_LENGTH)
        order = np.argsort(keys, kind="stable")
        self._keys, self._listed = keys[order], piece[order]

    def near(self, points: Numbers) -> tuple[Indices, Indices]:
        """Return pairs of a point's index and the index of a piece that may be near it."""
        keys = np.floor(points).astype(np.intp) @ (1, _ROW_LENGTH)
        first, last = self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right")
        point, place = runs(first, np.minimum(last - first, _MOST_NEIGHBOURS))
        return point, self._listed[place]


def _bridges(segments: Segments) -> Segments:
    index = _WallIndex(segments)
    # Each segment twice, from each of its ends to the other.
    ends = np.vstack([segments, segments[:, [2, 3, 0, 1]]])
    owners = np.tile(np.arange(len(segments)), 2)
    found = [np.empty((0, 4))] + [
        _bridges_from(ends[at : at + _ENDS_AT_ONCE], owners[at : at + _ENDS_AT_ONCE], index)
        for at in range(0, len(ends), _ENDS_AT_ONCE)
    ]
    # A gap between two ends is found from both of them.
    unique = {frozenset([(a, b), (c, d)]): (a, b, c, d) for a, b, c, d in np.vstack(found).round(5)}
    return np.array(list(unique.values())).reshape(-1, 4)


def _bridges_from(ends: Segments, owners: Indices, index: _WallIndex) -> Segments:
    """Join each of these ends to the nearest other wall that lies just ahead of it."""
    end, piece = index.near(ends[:, :2])
    is_other = index.owners[piece] != owners[end]
    end, walls = end[is_other], index.pieces[piece[is_other]]
    points, spans = ends[end, :2], walls[:, 2:] - walls[:, :2]
    along = ((points - walls[:, :2]) * spans).sum(axis=1) / (spans**2).sum(axis=1)
    bridges = np.hstack([points, walls[:, :2] + along.clip(0, 1)[:, None] * spans])
    widths = lengths(bridges)
    is_ahead = ((bridges[:, 2:] - points) * (points - ends[end, 2:])).sum(axis=1) > -_TOUCHING
    is_loose = ~np.isin(end, end[widths <= _TOUCHING])
    # A corner is near its own curve's other pieces, so it is joined only where a token would pass.
    wanted = is_ahead & (is_loose | _crosses_a_step(bridges))
    kept = np.flatnonzero(wanted & (widths > _TOUCHING) & (widths <= WIDEST_GAP))
    kept = kept[np.argsort(widths[kept], kind="stable")]
    _, nearest = np.unique(end[kept], return_index=True)
    return np.asarray(bridges[kept[nearest]])


def _crosses_a_step(segments: Segments) -> Mask:
    """Which segments cross a line between the centres of neighbouring squares."""
    squares = np.floor(segments - (CENTRE_X, CENTRE_Y) * 2)
    return np.asarray((squares[:, :2] != squares[:, 2:]).any(axis=1))
