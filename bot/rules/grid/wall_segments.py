"""Geometry for walls that are line segments: the steps they block and the lines they cut."""

import numpy as np
from numpy.typing import NDArray

from bot.rules.grid.ground import Cells, Mask, Segment, Segments
from bot.rules.grid.masks import beside

Numbers = NDArray[np.float64]
Indices = NDArray[np.intp]

# Centres are moved by unequal amounts, so that a wall drawn through one falls on one side of it.
CENTRE_X, CENTRE_Y = 0.5013, 0.5007
# A big creature's body stops this far inside its squares, so hand-drawn walls do not snag it.
_BODY_INSET = 0.4
_TOUCH = 1e-9
_SWAP_AXES = [1, 0, 3, 2]


def runs(first: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Expand runs of consecutive integers. Return each number's run index, and the numbers."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, (first - np.cumsum(counts) + counts)[owner] + np.arange(len(owner))


def _crossings(segments: Segments, offset: float) -> tuple[Numbers, Indices]:
    """Return the x and the row of each point where a segment crosses a line y = row + offset."""
    x1, y1, x2, y2 = segments[segments[:, 1] != segments[:, 3]].T
    first = np.ceil(np.minimum(y1, y2) - offset).astype(np.intp)
    last = np.floor(np.maximum(y1, y2) - offset).astype(np.intp)
    owner, rows = runs(first, last - first + 1)
    return x1[owner] + (rows + offset - y1[owner]) * ((x2 - x1) / (y2 - y1))[owner], rows


def _mark(mask: Mask, xs: Numbers | Indices, ys: Numbers | Indices) -> None:
    inside = (xs >= 0) & (xs < mask.shape[1]) & (ys >= 0) & (ys < mask.shape[0])
    mask[ys[inside].astype(np.intp), xs[inside].astype(np.intp)] = True


def blocked_steps(segments: Segments, shape: tuple[int, int]) -> tuple[Mask, Mask]:
    """Return masks of the squares whose step east, and step south, crosses a segment."""
    east, south = np.zeros(shape, bool), np.zeros(shape, bool)
    xs, rows = _crossings(segments, CENTRE_Y)
    _mark(east, np.floor(xs - CENTRE_X), rows)
    ys, columns = _crossings(segments[:, _SWAP_AXES], CENTRE_X)
    _mark(south, columns, np.floor(ys - CENTRE_Y))
    return east, south


def crossed_blocks(segments: Segments, shape: tuple[int, int]) -> Mask:
    """Return the top-left squares of the 2×2 blocks where a segment would touch a creature."""
    points: list[tuple[Cells, Cells]] = [
        (segments[:, 0], segments[:, 1]),
        (segments[:, 2], segments[:, 3]),
    ]
    for offset in (_BODY_INSET + 1e-6, 1 - _BODY_INSET - 1e-6):
        xs, rows = _crossings(segments, offset)
        ys, columns = _crossings(segments[:, _SWAP_AXES], offset)
        points += [(xs, rows + offset), (columns + offset, ys)]
    xs, ys = (np.concatenate(axis) for axis in zip(*points, strict=True))
    crossed = np.zeros(shape, bool)
    for left in (np.floor(xs - _BODY_INSET), np.ceil(xs - 2 + _BODY_INSET)):
        for top in (np.floor(ys - _BODY_INSET), np.ceil(ys - 2 + _BODY_INSET)):
            _mark(crossed, left, top)
    return crossed


def outline(solid: Mask) -> Segments:
    """Return the borders between solid and open squares, one segment to a straight stretch."""

    def level_stretches(mask: Mask) -> Segments:
        border = np.pad(mask[1:] != mask[:-1], ((0, 0), (0, 1)))
        rows, ends = np.nonzero(border != beside(border, -1, 0))
        return np.column_stack([ends[::2], rows[::2] + 1, ends[1::2], rows[::2] + 1]).astype(float)

    return np.vstack([level_stretches(solid), level_stretches(solid.T)[:, _SWAP_AXES]])


def pieces(segments: Segments) -> tuple[Segments, Indices]:
    """Cut walls into pieces no longer than a square. Also return each piece's wall index."""
    span = segments[:, 2:] - segments[:, :2]
    counts = np.maximum(1, np.ceil(np.abs(span).max(axis=1, initial=0) - 1e-4)).astype(np.intp)
    owner, number = runs(np.zeros_like(counts), counts)
    start, stride = segments[owner, :2], (span / counts[:, None])[owner]
    return np.hstack(
        [start + stride * number[:, None], start + stride * (number + 1)[:, None]]
    ), owner


def bounds_of(segments: Segments) -> Numbers:
    """Return the segments' bounding boxes, as rows of lefts, tops, rights and bottoms."""
    x1, y1, x2, y2 = segments.T
    return np.array(
        [np.minimum(x1, x2), np.minimum(y1, y2), np.maximum(x1, x2), np.maximum(y1, y2)]
    )


def touching(bounds: Numbers, left: float, top: float, right: float, bottom: float) -> Mask:
    """Return which of those bounding boxes touch that rectangle."""
    across: Mask = (bounds[0] <= right) & (bounds[2] >= left)
    down: Mask = (bounds[1] <= bottom) & (bounds[3] >= top)
    return across & down


def crosses(lines: Segments, walls: Segments) -> Mask:
    """Return whether each line touches the wall that numpy's broadcasting pairs it with."""
    x, y = lines[..., 0], lines[..., 1]
    dx, dy = lines[..., 2] - x, lines[..., 3] - y
    to_x, to_y = walls[:, 0] - x, walls[:, 1] - y
    wall_dx, wall_dy = walls[:, 2] - walls[:, 0], walls[:, 3] - walls[:, 1]
    with np.errstate(divide="ignore", invalid="ignore"):
        scale = 1 / (dx * wall_dy - dy * wall_dx)
        along_line = (to_x * wall_dy - to_y * wall_dx) * scale
        along_wall = (to_x * dy - to_y * dx) * scale
    on_both = np.maximum(np.abs(along_line - 0.5), np.abs(along_wall - 0.5)) <= 0.5 + _TOUCH
    return np.asarray(on_both)


def cut(lines: Segments, walls: Segments) -> Mask:
    """Return which of the lines touch any of the walls."""
    return np.asarray(crosses(lines[:, None], walls).any(axis=1))


def distance_to(segment: Segment, x: float, y: float) -> float:
    x1, y1, x2, y2 = segment
    dx, dy = x2 - x1, y2 - y1
    along = min(1, max(0, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy or 1)))
    return float(np.hypot(x1 + along * dx - x, y1 + along * dy - y))
