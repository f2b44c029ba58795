"""Walls in one canonical form, so that how they were cut up cannot be seen."""

import numpy as np

from bot.rules.grid.ground import Segments
from bot.views.crop import Crop

# Segments this close, in radians and in squares, lie on one line. The steps and phases are odd so
# that the slopes and offsets which people draw do not fall between two bins.
_ANGLE_STEP = np.pi / 802
_OFFSET_STEP = 0.0173
_PHASE = 0.4631
_GAP = 2e-3
_FAR = 4096  # longer than any map's diagonal


def joined(segments: Segments, crop: Crop) -> Segments:
    """Cut wall segments to the crop, and merge those that touch or overlap along one line."""
    x1, y1, x2, y2 = segments.T
    near = (np.maximum(x1, x2) > crop.left - 1) & (np.minimum(x1, x2) < crop.right + 1)
    near &= (np.maximum(y1, y2) > crop.top - 1) & (np.minimum(y1, y2) < crop.bottom + 1)
    centre = np.array([crop.left + crop.right, crop.top + crop.bottom] * 2) / 2
    ends = _clipped(segments[near] - centre, crop.columns / 2 + _GAP, crop.rows / 2 + _GAP)
    if not len(ends):
        return ends
    angle = np.arctan2(ends[:, 3] - ends[:, 1], ends[:, 2] - ends[:, 0])
    bins = np.floor(angle / _ANGLE_STEP + _PHASE)
    half_turn = round(np.pi / _ANGLE_STEP)
    backward = (bins < 0) | (bins >= half_turn)
    ends[backward] = ends[backward][:, [2, 3, 0, 1]]
    angle[backward] += np.pi
    cos, sin = np.cos(angle), np.sin(angle)
    offsets = np.floor((ends[:, 1] * cos - ends[:, 0] * sin) / _OFFSET_STEP + _PHASE)
    # Laying all the lines end to end makes the joining one pass over sorted intervals.
    line = np.unique(bins % half_turn * 2**20 + offsets, return_inverse=True)[1] * _FAR
    starts = ends[:, 0] * cos + ends[:, 1] * sin + line
    stops = ends[:, 2] * cos + ends[:, 3] * sin + line
    by_start, by_stop = np.argsort(starts), np.argsort(stops)
    breaks = starts[by_start][1:] > stops[by_stop][:-1] + _GAP
    firsts, lasts = by_start[np.append(True, breaks)], by_stop[np.append(breaks, True)]
    whole: Segments = np.hstack([ends[firsts, :2], ends[lasts, 2:]]) + centre
    return whole


def _clipped(segments: Segments, half_width: float, half_height: float) -> Segments:
    start, step = segments[:, :2], segments[:, 2:] - segments[:, :2]
    limit = np.array([half_width, half_height])
    safe = np.where(step == 0, 1e-12, step)
    one, other = (-limit - start) / safe, (limit - start) / safe
    enter = np.minimum(one, other).max(axis=1).clip(min=0)[:, None]
    leave = np.maximum(one, other).min(axis=1).clip(max=1)[:, None]
    inside = ((leave - enter) * np.abs(step)).max(axis=1) > 2 * _GAP
    clipped: Segments = np.hstack([start + enter * step, start + leave * step])[inside]
    return clipped
