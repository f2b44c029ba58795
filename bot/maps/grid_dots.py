"""Finding a grid that is drawn as dotted lines, or as a dot at each corner.

A dot is a spot that is darker, or lighter, than everything around it. Planks, tiles and walls have
few of them, so counting the dots in each column and row shows the grid alone.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bot.maps.line_spacing import Comb, Lines, Pen, Profile, fit_combs, under_teeth
from bot.rules.grid.ground import Mask

_RADII = (2, 3, 5)  # pixels from a dot's middle to the background around it
_CONTRAST = 14  # grey levels
_FEWEST_DOTS = 20
_SMALLEST_SQUARE = 24  # pixels; finer dots are a texture
_STRIP = 5  # pixels to each side of where a line would be
_BLANK = 3  # the spread of grey levels on plain paper, leaving out the lines drawn on it

Grey = NDArray[np.uint8]


def find_dots(picture: Image.Image) -> Lines | None:
    """Return the grid that the picture's dots make, if they surely make one."""
    grey = np.asarray(picture.convert("L"))
    if min(grey.shape) < 4 * _SMALLEST_SQUARE:
        return None
    found = []
    for sign, radius in product((1, -1), _RADII):
        spots = _spots(grey if sign > 0 else ~grey, radius)
        comb = _best_comb(spots, Pen(radius, sign))
        if comb and _is_a_grid(grey, spots, comb):
            found.append(comb)
    return max(found).lines if found else None


def _spots(grey: Grey, radius: int) -> Mask:
    """Mark the pixels that are darker than all eight of those `radius` away."""
    rows, columns = grey.shape
    padded, darkest = np.pad(grey, radius), np.full_like(grey, 255)
    for x, y in product((0, radius, 2 * radius), repeat=2):
        if (x, y) != (radius, radius):
            np.minimum(darkest, padded[y : y + rows, x : x + columns], out=darkest)
    return np.asarray(np.maximum(darkest, _CONTRAST) - _CONTRAST > grey)


def _profile(counts: NDArray[np.intp]) -> Profile:
    """Return how far each count stands above those near it, in units of the noise."""
    nearby = np.lib.stride_tricks.sliding_window_view(np.pad(counts, 15, "reflect"), 31)
    usual = np.median(nearby, axis=1)
    return np.asarray((counts - usual) / np.sqrt(usual + 1), np.float32)


def _best_comb(spots: Mask, pen: Pen) -> Comb | None:
    """Return the finest comb that has many dots under its teeth, and alike under all of them."""
    if np.count_nonzero(spots) < _FEWEST_DOTS:
        return None
    across, down = _profile(spots.sum(axis=0)), _profile(spots.sum(axis=1))
    combs = [comb for comb in fit_combs(across, down, pen) if comb.score >= 1]
    best = max((comb.score for comb in combs), default=0)
    comb = min((c for c in combs if c.score >= best / 3), key=lambda c: c.lines, default=None)
    if comb is None or comb.lines.spacing < _SMALLEST_SQUARE:
        return None
    spacing, left, top = comb.lines
    for profile, offset in ((across, left), (down, top)):
        strengths = under_teeth(profile, spacing, int(offset))
        # Dotted lines between solid ones may only divide the true squares.
        classes = [strengths[first::every] for every in (2, 3) for first in range(every)]
        if len(strengths) < 5 or min(each.mean() for each in classes) < strengths.mean() / 3:
            return None
    return comb


def _is_a_grid(grey: Grey, spots: Mask, comb: Comb) -> bool:
    """Whether the dots are dotted lines or a grid's corners, and not a floor's pattern."""
    spacing, left, top = comb.lines
    ys, xs = np.nonzero(spots)
    across, down = (xs + 0.5 - left) / spacing, (ys + 0.5 - top) / spacing
    near = (comb.pen.reach + 1) / spacing
    on_column, on_row = (np.abs(axis - axis.round()) <= near for axis in (across, down))
    at_corner = on_column & on_row
    # A dotted line has dots in every fifth of a square's edge, where a tile has one or two.
    along_lines = [down[on_column & ~on_row] % 1, across[on_row & ~on_column] % 1]
    fifths = np.array([np.histogram(along, 5, (0, 1))[0] for along in along_lines])
    by_chance = np.count_nonzero(~on_column & ~on_row) * 2 * near / 5
    if fifths.min() > max(_FEWEST_DOTS, 2 * by_chance, fifths.max() / 5):
        return True
    corners = np.unique(np.column_stack([across, down])[at_corner].round(), axis=0)
    if len(corners) < _FEWEST_DOTS or at_corner.mean() < 10 * (2 * near) ** 2:
        return False
    pixels = (corners * spacing + (left, top)).astype(int).clip(0)
    if _are_joined(grey, pixels, spacing):  # they are where tiles meet, or where lines cross
        return False
    is_everywhere = len(corners) > 0.6 * grey.size / spacing**2
    return is_everywhere or _is_on_plain_paper(grey, pixels, spacing)


def _are_joined(grey: Grey, corners: NDArray[np.intp], spacing: float) -> bool:
    """Whether a line runs east from these corners, averaged over them all."""
    near, far = int(0.3 * spacing), int(0.7 * spacing)
    strips = [grey[y - _STRIP : y + _STRIP + 1, x + near : x + far] for x, y in corners]
    whole = [strip for strip in strips if strip.shape == (2 * _STRIP + 1, far - near)]
    return not whole or bool(np.ptp(np.mean(whole, axis=(0, 2))) > 2 * _BLANK)


def _is_on_plain_paper(grey: Grey, corners: NDArray[np.intp], spacing: float) -> bool:
    """Whether most of the squares with these top-left corners are one flat colour."""
    near, far = int(0.2 * spacing), int(0.8 * spacing)
    squares = [grey[y + near : y + far, x + near : x + far] for x, y in corners]
    spreads = [np.ptp(np.percentile(square, (20, 80))) for square in squares if square.size]
    return 2 * sum(int(spread < _BLANK) for spread in spreads) > len(squares)
