"""Telling a picture's grid from the tiles of its floors.

A grid is drawn over everything, while tiles stop at a room's walls. So the picture is cut into
patches, and each is checked for the lines. If that does not decide it, the DM is asked.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bot.maps.grid_dots import find_dots
from bot.maps.line_spacing import Lines, Pen, Profile, Rows, find_combs, ridges, sampled, widened

_BANDS = 16
_PATCHES = 4  # each way
_EVERYWHERE = 0.8  # of the patches that are not blank
_ALONE = 0.12  # of the patches: two of them
_MORE_INK = 1.2  # less may come of how equal lines meet pixels and JPEG's blocks
_BOLDER = 2.5  # standard errors
_CRISP = 6  # a comb's score that line art reaches, and a painted floor does not
_TILES = (2, 3)  # to a square; four and six are found in two steps
_FEWEST = 7  # squares a side, for any pattern among the lines to mean something


class _LineSamples(NamedTuple):
    """Measurements of each line in one direction, in each band of the picture."""

    clearness: Profile  # how far it stands above the artwork beside it, in units of the noise
    ink: Profile  # its contrast times its width
    busy: NDArray[np.bool_]  # whether anything at all is drawn near it

    @property
    def lines(self) -> int:
        return int(self.ink.shape[1])

    def thinned(self, every: int, first: int) -> "_LineSamples":
        kept = np.s_[:, first::every]
        return _LineSamples(self.clearness[kept], self.ink[kept], self.busy[kept])


class _Mesh(NamedTuple):
    lines: Lines
    pen: Pen
    across: _LineSamples
    down: _LineSamples


# How strongly one line in `every`, from `first` on, stands out from the others.
_Evidence = Callable[[_LineSamples, int, int], float]


def find_lines(picture: Image.Image) -> tuple[list[Lines], bool]:
    """Return the possible grids, best first, and whether the first is sure."""
    guesses, sure = _find_solid_lines(picture)
    dots = None if sure else find_dots(picture)
    if dots is None:
        return guesses, sure
    others = [lines for lines in guesses if not _coincide(lines, dots)]
    return [dots, *others], not guesses or len(others) < len(guesses)


def _coincide(one: Lines, other: Lines) -> bool:
    shifts = ((one.left - other.left) / one.spacing, (one.top - other.top) / one.spacing)
    in_step = all(abs(shift - round(shift)) < 0.15 for shift in shifts)
    return in_step and abs(one.spacing / other.spacing - 1) < 0.03


def _find_solid_lines(picture: Image.Image) -> tuple[list[Lines], bool]:
    samples = sampled(picture)
    combs = find_combs(samples)
    meshes = [_mesh(samples, comb.lines, comb.pen) for comb in combs]
    mesh = next((mesh for mesh in meshes if _cover(mesh) >= 0.5), None)
    if mesh is None:
        return [comb.lines for comb in combs[:2]], False
    score = max(comb.score for comb in combs if comb.lines.spacing >= mesh.lines.spacing)
    mesh = _finer(samples, mesh) or mesh
    least = _CRISP if _is_tile_sized(mesh) else 1
    while coarser := _coarser(mesh, _shown_alone, _ALONE):
        mesh, least = coarser, 1
    guesses = [mesh.lines]
    sure = score >= least and _cover(mesh) >= _EVERYWHERE
    # Bolder lines may be the grid over tiles, or mark every 10 ft. Every fifth is graph paper.
    while coarser := _coarser(mesh, _bolder, _BOLDER):
        mesh, sure = coarser, False
        guesses.insert(0, mesh.lines)
    return guesses, sure


def _is_tile_sized(mesh: _Mesh) -> bool:
    """Whether the squares are so many and small that they may be tiles, as 40 across at 30 px."""
    return max(mesh.across.lines, mesh.down.lines) > max(36, 1.3 * mesh.lines.spacing)


def _mesh(samples: tuple[Rows, Rows], lines: Lines, pen: Pen) -> _Mesh:
    spacing, left, top = lines
    return _Mesh(
        lines,
        pen,
        _measure(samples[0], pen, spacing, left),
        _measure(samples[1], pen, spacing, top),
    )


def _measure(rows: Rows, pen: Pen, spacing: float, first: float) -> _LineSamples:
    places = np.arange(first - 0.5, rows.shape[1] - 1, spacing).round().astype(int)

    def banded(values: Rows) -> Profile:
        return np.asarray(values.reshape(_BANDS, -1, values.shape[1]).mean(axis=1), np.float32)

    def around(profile: Profile, reach: int) -> Profile:
        columns = places[:, None] + np.arange(-reach, reach + 1)
        return profile[:, columns.clip(0, rows.shape[1] - 1)]

    ridge, half = ridges(rows, pen), max(int(spacing / 2), 15)
    nearby = around(widened(banded(ridge)), half)
    level = np.median(nearby, axis=2)
    noise = 1.5 * np.median(np.abs(nearby - level[..., None]), axis=2) + 0.2
    grey = around(banded(rows), pen.reach + 1)
    ink = pen.sign * ((grey[..., :1] + grey[..., -1:]) / 2 - grey).sum(axis=2)
    inner = (places > pen.reach + 1) & (places < rows.shape[1] - pen.reach - 2)
    clearness = ((nearby[..., half] - level) / noise).clip(-2, 4)
    drawn = around(banded(ridge.clip(0)), half).mean(axis=2) > 0.1
    return _LineSamples(clearness, ink, inner & (drawn | (clearness > 2)))


def _finer(samples: tuple[Rows, Rows], mesh: _Mesh) -> _Mesh | None:
    """Return a finer mesh if there are lines between these, which a few small rooms may show."""
    spacing, left, top = mesh.lines
    for parts in _TILES:
        part = spacing / parts
        if part > 8 * mesh.pen.reach:
            finer = _mesh(samples, Lines(part, left % part, top % part), mesh.pen)
            sides = (finer.across, finer.down)
            if all(_share(_patches(t, parts, n)) > 0.5 for t in sides for n in range(parts)):
                return finer
    return None


def _coarser(mesh: _Mesh, test: _Evidence, enough: float) -> _Mesh | None:
    """Return a mesh of every second or third line, if `test` finds that those stand out."""
    spacing, left, top = mesh.lines
    for every in _TILES:
        if min(mesh.across.lines, mesh.down.lines) < _FEWEST * every:
            break
        (across, x), (down, y) = (
            max((test(measured, every, first), first) for first in range(every))
            for measured in (mesh.across, mesh.down)
        )
        if min(across, down) >= enough:
            lines = Lines(every * spacing, left + x * spacing, top + y * spacing)
            return _Mesh(
                lines, mesh.pen, mesh.across.thinned(every, x), mesh.down.thinned(every, y)
            )
    return None


def _patches(measured: _LineSamples, every: int = 1, first: int = 0) -> NDArray[np.float64]:
    """How clear one line in `every` is in each patch; NaN where the patch is blank."""
    bands, lines = (np.array_split(np.arange(count), _PATCHES) for count in measured.ink.shape)
    places = [np.ix_(band, line[line % every == first]) for band, line in product(bands, lines)]
    found = [measured.clearness[place][measured.busy[place]] for place in places]
    return np.array([values.mean() if len(values) >= 4 else np.nan for values in found])


def _cover(mesh: _Mesh) -> float:
    """The share of the picture that shows the lines, blank parts aside."""
    return min(_share(_patches(mesh.across)), _share(_patches(mesh.down)))


def _share(patches: NDArray[np.float64]) -> float:
    drawn = patches[~np.isnan(patches)]
    return float(np.mean(drawn > 0.8)) if len(drawn) else 0


def _shown_alone(measured: _LineSamples, every: int, first: int) -> float:
    """The share of the patches that show these lines and not the others."""
    classes = [_patches(measured, every, index) for index in range(every)]
    these = classes.pop(first)
    return float(np.mean((these > 1.5) & (np.max(classes, axis=0) < 0.3 * these)))


def _bolder(measured: _LineSamples, every: int, first: int) -> float:
    """How surely these lines have more ink than their neighbours, in standard errors."""
    whole = measured.lines // every * every
    clearness, ink, busy = (table[:, :whole].reshape(-1, every) for table in measured)
    ink = ink[(clearness > 2).any(axis=1) & busy.all(axis=1)]
    if len(ink) < _BANDS:
        return 0
    # Count only signs, so that a few heavy walls do not outweigh the rest.
    signs = np.sign(ink[:, first] - _MORE_INK * np.delete(ink, first, axis=1).mean(axis=1))
    return float(signs.sum() / np.sqrt(len(signs)))
