"""Where a creature of a given width fits between the walls, at full size or squeezing."""

from dataclasses import dataclass, replace

import numpy as np

from bot.rules.grid.board import Board, Through
from bot.rules.grid.ground import Cells
from bot.rules.grid.masks import beside
from bot.rules.grid.square import DIRECTIONS, SQUARE_FEET


@dataclass(frozen=True)
class Fit:
    """How one creature fits on the map, as arrays indexed by its top-left square.

    `widths` is its width there (0 where it does not fit), `steps` has a bit for each direction that
    no wall blocks, and `floor` is the height that it stands at.
    """

    widths: Cells
    steps: Cells
    floor: Cells
    bodies: Cells  # the width of its space there, as `Scene.width_of` gives it
    floor_range: tuple[int, int]
    is_ragged: bool  # the height of some floor is not a multiple of 5 ft

    @property
    def nbytes(self) -> int:
        return 5 * self.widths.size


def fit_of(board: Board, widths: range, through: Through) -> Fit:
    """Return the cached fit of a creature that can take any of those widths."""
    return board.remember((widths, through), lambda: _measure_fit(board, widths, through))


def _measure_fit(board: Board, widths: range, through: Through) -> Fit:
    """Compute a fit. A step to or from a squeezed square is taken at the narrower width."""
    best, steps = np.zeros((2, *board.shape), np.uint8)
    for width in reversed(widths):
        best[board.passage(width, through).fits] = width
    for bit, direction in enumerate(DIRECTIONS):
        narrower = np.minimum(best, beside(best, *direction))
        for width in widths:
            steps |= board.passage(width, through).steps & (narrower == width) * np.uint8(1 << bit)
    if through == "rock":
        return replace(fit_of(board, widths, "nothing"), widths=best, steps=steps)
    rows, columns = board.shape
    room = np.minimum(np.arange(rows, 0, -1)[:, None], np.arange(columns, 0, -1))
    bodies = np.where(best > 0, best, np.minimum(room, widths[0])).astype(np.uint8)
    floor = board.heights.copy()
    for width in range(2, widths[0] + 1):
        floor[bodies == width] = board.floor(width)[bodies == width]
    extremes = int(floor.min()), int(floor.max())
    return Fit(best, steps, floor, bodies, extremes, bool((floor % SQUARE_FEET).any()))
