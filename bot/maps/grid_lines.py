"""Finding a grid from the lines drawn on a picture.

A faint line that runs the whole way across stands out once every row is averaged, while artwork
cancels. A comb is then slid over that profile, and the grid is the finest comb that finds a line
under most of its teeth, both across and down.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Profile = NDArray[np.float32]

_FINEST = 10  # pixels
_ROWS_SAMPLED = 700
_CONTRAST = 12  # grey levels; capped, so that a black wall counts for no more than a grid line
_SURE = 3.2  # how far most teeth must stand above the profile's noise
_WEAKER_LINES = 0.3  # a finer comb wins with this share of the best score: every fifth may be bold
_CANDIDATES = 10


class Lines(NamedTuple):
    """The spacing, and the first line across and down, in pixels."""

    spacing: float
    left: float
    top: float


class _Comb(NamedTuple):
    """`strengths` are what its teeth found across and down; `score` is 1 where it becomes sure."""

    score: float
    lines: Lines
    strengths: tuple[Profile, Profile]


def find_lines(picture: Image.Image) -> Lines | None:
    if min(picture.size) < 2 * _FINEST:
        return None
    grey = np.asarray(picture.convert("L"))
    samples = [_sampled(grey), _sampled(grey.T)]
    combs: list[_Comb] = []
    for reach in (2, 5):  # thin lines, then thick ones
        for sign in (1, -1):  # dark lines, then light ones
            across, down = (_profile(rows, reach, sign) for rows in samples)
            # A line echoes at `reach` to either side, which a finer comb would take for lines.
            spacings = [spacing for spacing in _spacings(across, down) if spacing > 4 * reach]
            combs += [_fit(across, down, spacing) for spacing in spacings]
    best = max((comb.score for comb in combs), default=0)
    if best < 1:
        return None
    sure = [comb for comb in combs if comb.score >= max(0.65, _WEAKER_LINES * best)]
    finest = min(comb.lines.spacing for comb in sure)
    alike = [comb for comb in sure if comb.lines.spacing < 1.05 * finest]
    return _above_tiles(max(alike, key=lambda comb: comb.score))


def _above_tiles(comb: _Comb) -> Lines:
    """Floors are often tiled two or three to a square: then the grid is the stronger lines."""
    spacing, left, top = comb.lines
    for every in (2, 3):
        x, y = (_stronger(strengths, every) for strengths in comb.strengths)
        if x is not None and y is not None:
            coarser = Lines(every * spacing, left + x * spacing, top + y * spacing)
            kept = (comb.strengths[0][x::every], comb.strengths[1][y::every])
            return _above_tiles(_Comb(comb.score, coarser, kept))
    return comb.lines


def _stronger(strengths: Profile, every: int) -> int | None:
    """Which tooth in each `every` is stronger than its neighbours nearly all the way along."""
    groups = strengths[: len(strengths) // every * every].reshape(-1, every)
    groups = groups[(groups > 1).any(axis=1) & ~np.isnan(groups).any(axis=1)]
    for index in range(every if len(groups) > 3 else 0):
        others = np.delete(groups, index, axis=1).max(axis=1)
        if np.mean(groups[:, index] > 1.1 * others) >= 0.7:
            return index
    return None


def _sampled(grey: NDArray[np.uint8]) -> NDArray[np.int16]:
    rows = np.linspace(0, len(grey) - 1, min(len(grey), _ROWS_SAMPLED)).astype(int)
    return np.asarray(grey[rows], np.int16)


def _profile(rows: NDArray[np.int16], reach: int, sign: int) -> Profile:
    """For each column, how much darker it is than both its sides, in units of the noise."""
    middle = rows[:, reach:-reach]
    before, after = sign * (rows[:, : -2 * reach] - middle), sign * (rows[:, 2 * reach :] - middle)
    ridge = np.minimum(before, after).clip(-_CONTRAST, _CONTRAST).mean(axis=0, dtype=np.float32)
    nearby = np.lib.stride_tricks.sliding_window_view(np.pad(ridge, 15, "reflect"), 31)
    ridge -= np.median(nearby, axis=1)
    noise = max(1.5 * float(np.median(np.abs(ridge))), 0.15)
    return np.pad(ridge / noise, reach).astype(np.float32)


def _spacings(across: Profile, down: Profile) -> list[int]:
    """The strongest peaks of the autocorrelation, to the nearest pixel."""
    longest = min(max(len(across), len(down)) // 3, min(len(across), len(down)) // 2) + 2
    total = np.zeros(longest + 1)
    for profile in (across, down):
        peaks = _widened(profile).clip(0, 10)
        spectrum = np.fft.rfft(peaks - peaks.mean(), 2 * len(peaks))
        total += np.fft.irfft(np.abs(spectrum) ** 2)[: longest + 1]
    lags = np.arange(_FINEST, longest)
    lags = lags[(total[lags] > total[lags - 1]) & (total[lags] >= total[lags + 1])]
    strongest = lags[np.argsort(-total[lags])[:_CANDIDATES]].tolist()
    parts = {round(lag / part) for lag in strongest[:2] for part in (2, 3, 4, 5)}
    return sorted({*strongest, *(part for part in parts if part >= _FINEST)})


def _widened(profile: Profile) -> Profile:
    """Lines at a fractional spacing are drawn up to a pixel off."""
    padded = np.pad(profile, 1)
    return np.maximum(np.maximum(padded[:-2], padded[2:]), profile)


def _fit(across: Profile, down: Profile, rough: int) -> _Comb:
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
    strengths = _under_teeth(across, spacing, left), _under_teeth(down, spacing, top)
    return _Comb(min(map(_sureness, strengths)), Lines(spacing, left + 0.5, top + 0.5), strengths)


def _comb_means(profile: Profile, spacings: NDArray[np.float64]) -> Profile:
    """The mean under the teeth, for each spacing and each position of the first tooth."""
    phases, teeth = int(spacings[-1]) + 1, int(len(profile) / spacings[0]) + 1
    smooth = np.convolve(profile.clip(-10, 40), (0.25, 0.5, 0.25), "same").astype(np.float32)
    places = np.rint(spacings[:, None] * np.arange(teeth)).astype(int)
    padded = np.pad(smooth, (0, int(places.max()) + phases))
    windows = np.lib.stride_tricks.sliding_window_view(padded, phases)
    return np.asarray(windows[places].mean(axis=1))


def _under_teeth(profile: Profile, spacing: float, first: int) -> Profile:
    """NaN at the picture's very edge, where no line can be told."""
    places = np.arange(first, len(profile) - 1, spacing).round().astype(int)
    wide = _widened(profile)
    inner = (places > 5) & (places < len(profile) - 6)
    return np.where(inner, wide[places] - np.median(wide), np.nan).astype(np.float32)


def _sureness(strengths: Profile) -> float:
    """A few teeth can meet walls by chance, so then all of them must find a strong line."""
    found = strengths[~np.isnan(strengths)]
    if len(found) > 5:
        return float(np.quantile(found, 0.4, method="lower")) / _SURE
    return float(found.min()) / (3 * _SURE) if len(found) else 0
