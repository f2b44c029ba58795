"""Where a picture's squares are: as the DM typed it, or as the file's name says."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.game.errors import RefusedError
from bot.game.phrases import quoted
from bot.maps.plain import check_size
from bot.rules.grid.square import SQUARE_FEET

Pixels = tuple[float, float]
SMALLEST_SQUARE = 4  # pixels

_NUMBER = r"\d{1,6}(?:[.,]\d{1,6})?"
_TYPED = re.compile(
    rf"(?:(\d{{1,9}})(?:x|×|\*|by)(\d{{1,9}})(?:squares|sq)?|({_NUMBER})(?:px|pixels|ppi|dpi|ppg)?)"
    rf"(?:([+-]{_NUMBER})(?:px)?([+-]{_NUMBER})(?:px)?)?",
    re.ASCII,
)
# In a file's name, once its spaces, hyphens and underscores have become single spaces.
_NAMED_PAIR = re.compile(
    r"(?<!\d)(\d{1,3}) ?(?:w|in|sq|ft|\")? ?(?:x|×|by) ?h?(?=(\d{1,3})(?!\d)( ?f(?:ee)?t\b)?)",
    re.ASCII,
)
_NAMED_PIXELS = re.compile(
    r"(?<![\dx×])(\d{2,3}) ?(?:px|pixels|ppi|dpi|ppg|pps)(?![a-z])"
    r"|(?<![a-z])(?:ppi|dpi) ?(\d{2,3})(?![\dx×])",
    re.ASCII,
)
_USUAL_SQUARES = (70, 140, 100, 50, 72, 128, 150, 200, 256, 300, 64, 60, 40)


@dataclass(frozen=True)
class Grid:
    """A grid, in the pixels of the picture as it was uploaded. A1's corner is at (left, top)."""

    columns: int
    rows: int
    square_width: float
    square_height: float
    left: float = 0
    top: float = 0

    def __str__(self) -> str:
        offset = f"{self.left:+.0f}{self.top:+.0f}" if round(self.left) or round(self.top) else ""
        return f"{round(self.square_width, 2):g}px{offset}"

    @property
    def stretch(self) -> float:
        """How far its squares are from square: 0.1 if one side is a tenth longer."""
        short, long = sorted((self.square_width, self.square_height))
        return long / short - 1


@dataclass(frozen=True)
class GridQuestion:
    """A question to the DM about a picture's grid. Each guess is a valid `grid:` value."""

    text: str
    guesses: list[str]


def check_typed(text: str) -> re.Match[str]:
    paired = re.sub(r"^(\d+)[ ,]+(\d+)$", r"\1x\2", text[:100].strip())
    match = _TYPED.fullmatch("".join(paired.lower().split()))
    if match is None:
        raise RefusedError(
            f"{quoted(text)} is not a grid. Give the squares across and down (30x20), the pixels "
            "a square (140px), or either with the offset of A1's corner (140px+12+8)."
        )
    return match


def typed_grid(text: str, size: Pixels) -> Grid:
    match = check_typed(text)
    left, top = (float((number or "0").replace(",", ".")) for number in match.group(4, 5))
    if abs(left) >= size[0] or abs(top) >= size[1]:
        raise RefusedError(f"That offset is outside the picture, which is {_in_words(size)}.")
    if match[3]:
        return grid_of_squares(float(match[3].replace(",", ".")), size, left, top)
    columns, rows = check_size(int(match[1]), int(match[2]))
    # The offset may be a margin on one side or a border on both: take the squarer reading.
    readings = [
        Grid(columns, rows, (size[0] - n * left) / columns, (size[1] - n * top) / rows, left, top)
        for n in (1, 2)
    ]
    possible = [g for g in readings if min(g.square_width, g.square_height) >= SMALLEST_SQUARE]
    if not possible:
        raise _too_fine(size)
    return min(possible, key=lambda grid: round(grid.stretch, 3))


def grid_of_squares(side: float, size: Pixels, left: float = 0, top: float = 0) -> Grid:
    """Return a grid of squares `side` pixels wide. Half a square at the far edge counts as one."""
    if side < SMALLEST_SQUARE:
        raise _too_fine(size)
    columns, rows = int((size[0] - left) / side + 0.5), int((size[1] - top) / side + 0.5)
    if min(columns, rows) < 1:
        raise RefusedError(f"A square of {side:g} px does not fit a picture of {_in_words(size)}.")
    return Grid(*check_size(columns, rows), side, side, left, top)


def named_grid(filename: str, size: Pixels) -> Grid | None:
    """Read a grid from a file's name, such as `30x20` or `140ppi`.

    A pair counts only if it divides the picture into true squares of a usable size.
    """
    name = re.sub(r"[ _-]+", " ", filename.lower())
    pairs = [
        (int(across) // SQUARE_FEET, int(down) // SQUARE_FEET) if feet else (int(across), int(down))
        for across, down, feet in _NAMED_PAIR.findall(name)
    ]
    # Of several pairs, the smaller ones count something else: pages, tiles or floors.
    for across, down in sorted(pairs, key=math.prod, reverse=True):
        for text in (f"{across}x{down}", f"{down}x{across}"):
            grid = _if_possible(text, size)
            if grid and grid.stretch < 0.03 and grid.square_width >= 8 and grid.columns > 1:
                return grid
    for side in map("".join, _NAMED_PIXELS.findall(name)):
        grid = _if_possible(side, size)
        if grid and max(grid.columns, grid.rows) > 2:
            return grid
    return None


def ask_for_grid(size: Pixels, drawn: Sequence[Grid]) -> GridQuestion:
    """Ask for the grid, offering the `drawn` ones and then usual sizes that divide evenly."""
    grids = [grid for side in _USUAL_SQUARES if (grid := _if_possible(str(side), size))]
    grids = [grid for grid in grids if 4 <= max(grid.columns, grid.rows) <= 100]
    even = [g for g in grids if size[0] % g.square_width == size[1] % g.square_width == 0]
    guesses = dict.fromkeys(_as_typed(grid, size) for grid in [*drawn, *even] or grids[:3])
    doubt = "its lines leave a doubt" if drawn else "neither its name nor any grid lines say"
    return GridQuestion(
        f"How large is a square? That picture is {_in_words(size)}, and {doubt}.",
        list(guesses)[:5],
    )


def _as_typed(grid: Grid, size: Pixels) -> str:
    """Write a grid as `30x20` if its squares fill the picture exactly, or else in pixels."""
    spare = (size[0] - grid.columns * grid.square_width, size[1] - grid.rows * grid.square_height)
    fills = all(abs(pixels) < 1 for pixels in (grid.left, grid.top, *spare))
    return f"{grid.columns}x{grid.rows}" if fills else str(grid)


def _if_possible(text: str, size: Pixels) -> Grid | None:
    try:
        return typed_grid(text, size)
    except RefusedError:
        return None


def _too_fine(size: Pixels) -> RefusedError:
    return RefusedError(
        f"That makes a square under {SMALLEST_SQUARE} px on a picture of {_in_words(size)}. "
        "Give the squares across and down (30x20), or the pixels a square (140px)."
    )


def _in_words(size: Pixels) -> str:
    return f"{size[0]:.0f}×{size[1]:.0f} px"
