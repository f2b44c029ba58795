"""Finding evenly spaced lines on a picture.

A faint line that runs the whole way across stands out once every row is averaged, while artwork
cancels out. A comb filter (a set of evenly spaced sample points, its teeth) is then slid over that
profile, to find the spacing and offset that put a line under most teeth, both across and down.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Profile = NDArray[np.float32]
Rows = NDArray[np.int16]

_FINEST = 10  # pixels
_ROWS_SAMPLED = 704
_CONTRAST = 12  # grey levels; capped, so that a black wall counts for no more than a grid line
_SURE = 3.2  # how far most teeth must stand above the profile's noise
_POSSIBLE = 0.65  # of that
_WEAKER_LINES = 0.15  # a comb counts with this share of the best score: some lines may be bold
_CANDIDATES = 10


class Lines(NamedTuple):
    """The spacing, and the first line across and down, in pixels."""

    spacing: float
    left: float
    top: float


class Pen(NamedTuple):
    """A style of line: it differs from the pixels `reach` to either side, darker if `sign` is 1."""

    reach: int
    sign: int


class Comb(NamedTuple):
    """Evenly spaced lines that were found. A `score` of 1 or more is too strong for chance."""

    score: float
    lines: Lines
    pen: Pen


def sampled(picture: Image.Image) -> tuple[Rows, Rows]:
    """Return a sample of the picture's rows, and one of its columns, in grey."""
    grey = np.asarray(picture.convert("L"))
    across, down = (
        np.asarray(side[np.linspace(0, len(side) - 1, _ROWS_SAMPLED).astype(int)], np.int16)
        for side in (grey, grey.T)
    )
    return across, down


def find_combs(samples: tuple[Rows, Rows]) -> list[Comb]:
    """Return the best comb for each spacing at which there are lines, finest first."""
    if min(rows.shape[1] for rows in samples) < 2 * _FINEST:
        return []
    combs: list[Comb] = []
    for pen in (Pen(reach, sign) for reach in (2, 5) for sign in (1, -1)):
        across, down = (_profile(rows, pen) for rows in samples)
        combs += fit_combs(across, down, pen)
    kept: list[Comb] = []
    for comb in sorted(combs, reverse=True):
        if comb.score < max(_POSSIBLE, _WEAKER_LINES * kept[0].score if kept else 0):
            break
        if all(abs(comb.lines.spacing / other.lines.spacing - 1) > 0.05 for other in kept):
            kept.append(comb)
    return sorted(kept, key=lambda comb: comb.lines.spacing)


def fit_combs(across: Profile, down: Profile, pen: Pen) -> list[Comb]:
    """Fit a comb to both profiles at each spacing that they may repeat at."""
    # A line echoes at `reach` to either side, which a finer comb would take for lines.
    spacings = [spacing for spacing in _spacings(across, down) if spacing > 4 * pen.reach]
    return [_fit(across, down, spacing, pen) for spacing in spacings]


def ridges(rows: Rows, pen: Pen) -> Rows:
    """For each pixel, how much darker or lighter it is than both its sides."""
    reach, sign = pen
    middle = rows[:, reach:-reach]
    before, after = sign * (rows[:, : -2 * reach] - middle), sign * (rows[:, 2 * reach :] - middle)
    return np.pad(np.minimum(before, after).clip(-_CONTRAST, _CONTRAST), ((0, 0), (reach, reach)))


def widened(profile: Profile) -> Profile:
    """Widen each peak by a pixel, since lines at a fractional spacing are drawn that far off."""
    return np.maximum(np.maximum(np.roll(profile, 1, -1), np.roll(profile, -1, -1)), profile)


def _profile(rows: Rows, pen: Pen) -> Profile:
    """Each column's mean ridge, in units of the noise."""
    ridge = ridges(rows, pen).mean(axis=0, dtype=np.float32)
    nearby = np.lib.stride_tricks.sliding_window_view(np.pad(ridge, 15, "reflect"), 31)
    ridge -= np.median(nearby, axis=1)
    return np.asarray(ridge / max(1.5 * float(np.median(np.abs(ridge))), 0.15), np.float32)


def _spacings(across: Profile, down: Profile) -> list[int]:
    """The strongest peaks of the autocorrelation, to the nearest pixel."""
    longest = min(max(len(across), len(down)) // 3, min(len(across), len(down)) // 2) + 2
    total = np.zeros(longest + 1)
    for profile in (across, down):
        peaks = widened(profile).clip(0, 10)
        spectrum = np.fft.rfft(peaks - peaks.mean(), 2 * len(peaks))
        total += np.fft.irfft(np.abs(spectrum) ** 2)[: longest + 1]
    lags = np.arange(_FINEST, longest)
    lags = lags[(total[lags] > total[lags - 1]) & (total[lags] >= total[lags + 1])]
    strongest = lags[np.argsort(-total[lags])[:_CANDIDATES]].tolist()
    parts = {round(lag / part) for lag in strongest[:2] for part in (2, 3, 4, 5)}
    return sorted({*strongest, *(part for part in parts if part >= _FINEST)})


def _fit(across: Profile, down: Profile, rough: int, pen: Pen) -> Comb:
    spacing, spread = float(rough), 1.5
    teeth = max(len(across), len(down)) / rough
    # Steps so small that the last tooth moves by a pixel, and then by a fifth of one.
    for step in (1 / teeth, 0.2 / teeth):
        count = int(spread / step)
        spacings = spacing + step * np.arange(-count, count + 1)
        sums = [_comb_means(profile, spacings) for profile in (across, down)]
        index = int((sums[0].max(axis=1) + sums[1].max(axis=1)).argmax())
        spacing, spread = float(spacings[index]), step
    left, top = (int(means[index].argmax()) for means in sums)
    strengths = under_teeth(across, spacing, left), under_teeth(down, spacing, top)
    return Comb(min(map(_sureness, strengths)), Lines(spacing, left + 0.5, top + 0.5), pen)


def _comb_means(profile: Profile, spacings: NDArray[np.float64]) -> Profile:
    """The mean under the teeth, for each spacing and each position of the first tooth."""
    phases, teeth = int(spacings[-1]) + 1, int(len(profile) / spacings[0]) + 1
    smooth = np.convolve(profile.clip(-10, 40), (0.25, 0.5, 0.25), "same").astype(np.float32)
    places = np.rint(spacings[:, None] * np.arange(teeth)).astype(int)
    padded = np.pad(smooth, (0, int(places.max()) + phases))
    windows = np.lib.stride_tricks.sliding_window_view(padded, phases)
    return np.asarray(windows[places].mean(axis=1))


def under_teeth(profile: Profile, spacing: float, first: int) -> Profile:
    """Return the strength of the line under each tooth, except at the picture's very edge."""
    places = np.arange(first, len(profile) - 6, spacing).round().astype(int)
    wide = widened(profile)
    return np.asarray(wide[places[places > 5]] - np.median(wide))


def _sureness(strengths: Profile) -> float:
    """Score a comb. With few teeth, which can meet walls by chance, all must find a strong line."""
    if len(strengths) <= 5:
        return float(strengths.min()) / (3 * _SURE) if len(strengths) else 0
    lined = np.flatnonzero(strengths > _SURE)
    if len(lined) > 5:  # a dungeon's grid is often on its floor alone, inside a wide margin
        strengths = strengths[lined[0] : lined[-1] + 1]
    return float(np.quantile(strengths, 0.4, method="lower")) / _SURE
