"""Which lines pass through fog or magical darkness."""

from collections.abc import Callable

import numpy as np

from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.square import SQUARE_FEET
from bot.rules.zone_area import Area

# Lines are sampled this many points at a time, and one that has met the area is dropped.
_POINTS_AT_ONCE = 8


def passes_through(
    area: Area,
    start: Body,
    xs: Cells,
    ys: Cells,
    zs: Cells,
    counts: Callable[[Cells, Cells, Cells], Mask] | None = None,
) -> Mask:
    """For each place, whether the line to it from the nearest square of `start` touches the area.

    Both ends are part of the line. `counts` narrows the area to the places that it accepts.
    """
    (rows, columns), touched = area.place, np.zeros(len(xs), bool)
    if not area.covers.size:
        return touched
    x, y = (
        np.minimum(np.maximum(to, own), own + start.width - 1)
        for to, own in ((xs, start.x), (ys, start.y))
    )
    dx, dy, dz = xs - x, ys - y, zs - start.z
    parts = 2 * np.maximum(abs(dx), abs(dy)) + 1
    # Only the stretch of each line within the area's rectangle needs to be looked at.
    enters, leaves = np.zeros(len(xs)), np.ones(len(xs))
    with np.errstate(divide="ignore"):
        for own, way, span in ((x, dx, columns), (y, dy, rows)):
            one, other = (span.start - own - 0.5) / way, (span.stop - own - 0.5) / way
            enters = np.maximum(enters, np.minimum(one, other))
            leaves = np.minimum(leaves, np.maximum(one, other))
    lines = np.flatnonzero(enters <= leaves)
    first = np.floor(enters[lines] * parts[lines])
    last = np.ceil(leaves[lines] * parts[lines])
    while len(lines):
        part = np.maximum(last[:, None] - np.arange(_POINTS_AT_ONCE), first[:, None])
        share = part / parts[lines, None]
        px = (x[lines, None] + 0.5 + dx[lines, None] * share).astype(int)
        py = (y[lines, None] + 0.5 + dy[lines, None] * share).astype(int)
        pz = np.floor(start.z + dz[lines, None] * share).astype(int)
        hit = (px >= columns.start) & (px < columns.stop) & (py >= rows.start) & (py < rows.stop)
        hit[hit] = area.holds(pz[hit], SQUARE_FEET, (py[hit] - rows.start, px[hit] - columns.start))
        if counts:
            hit[hit] = counts(px[hit], py[hit], pz[hit])
        touched[lines] = hit.any(axis=1)
        last -= _POINTS_AT_ONCE
        going = ~touched[lines] & (last >= first)
        lines, first, last = lines[going], first[going], last[going]
    return touched
