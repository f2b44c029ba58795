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
_SURE = 3.0  # how far most teeth must stand above the profile's noise
_WEAKER_LINES = 0.4  # a finer comb wins with this share of the best score: every fifth may be bold
_CANDIDATES = 10


class Lines(NamedTuple):
    """The spacing, and the first line across and down, in pixels."""

    spacing: float
    left: float
    top: float


def find_lines(picture: Image.Image) -> Lines | None:
    if min(picture.size) < 2 * _FINEST:
        return None
    grey = np.asarray(picture.convert("L"))
    samples = [_sampled(grey), _sampled(grey.T)]
    found: list[tuple[float, Lines]] = []
    for reach in (2, 5):  # thin lines, then thick ones
        for sign in (1, -1):  # dark lines, then light ones
            across, down = (_profile(rows, reach, sign) for rows in samples)
            found += [_fit(across, down, spacing) for spacing in _spacings(across, down)]
    best = max((score for score, _ in found), default=0)
    sure = [(score, lines) for score, lines in found if score >= max(_SURE, _WEAKER_LINES * best)]
    if not sure:
        return None
    finest = min(lines.spacing for _, lines in sure)
    return max(fit for fit in sure if fit[1].spacing < 1.05 * finest)[1]


def _sampled(grey: NDArray[np.uint8]) -> NDArray[np.int16]:
    rows = np.linspace(0, len(grey) - 1, min(len(grey), _ROWS_SAMPLED)).astype(int)
    return np.asarray(grey[rows], np.int16)


def _profile(rows: NDArray[np.int16], reach: int, sign: int) -> Profile:
    """For each column, how much darker it is than both its sides, in units of the noise."""
    middle = rows[:, reach:-reach]
    before, after = sign * (rows[:, : -2 * reach] - middle), sign * (rows[:, 2 * reach :] - middle)
    ridge = np.minimum(before, after).clip(-_CONTRAST, _CONTRAST).mean(axis=0, dtype=np.float32)
    ridge -= np.median(ridge)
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


def _fit(across: Profile, down: Profile, rough: int) -> tuple[float, Lines]:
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
    score = min(_most_teeth(across, spacing, left), _most_teeth(down, spacing, top))
    return score, Lines(spacing, left + 0.5, top + 0.5)


def _comb_means(profile: Profile, spacings: NDArray[np.float64]) -> Profile:
    """The mean under the teeth, for each spacing and each position of the first tooth."""
    phases, teeth = int(spacings[-1]) + 1, int(len(profile) / spacings[0]) + 1
    smooth = np.convolve(profile.clip(-10, 40), (0.25, 0.5, 0.25), "same").astype(np.float32)
    places = np.rint(spacings[:, None] * np.arange(teeth)).astype(int)
    padded = np.pad(smooth, (0, int(places.max()) + phases))
    windows = np.lib.stride_tricks.sliding_window_view(padded, phases)
    return np.asarray(windows[places].mean(axis=1))


def _most_teeth(profile: Profile, spacing: float, first: int) -> float:
    """What three teeth in five reach, above what the same comb finds between the lines."""
    places = np.rint(np.arange(first, len(profile), spacing)).astype(int)
    places = places[(places > 5) & (places < len(profile) - 6)]
    if not len(places):
        return 0
    wide = _widened(profile)
    # A few teeth can meet walls by chance, so then all of them must find a line.
    share = 0.4 if len(places) > 5 else 0
    return float(np.quantile(wide[places], share, method="lower") - np.median(wide))
