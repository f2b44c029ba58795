"""Zones and the areas of a cast: the style, the outline and the name of each."""

from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from bot.rules.grid.ground import Mask
from bot.views.areas import ShownArea
from bot.views.crop import runs
from bot.views.picture import theme
from bot.views.picture.canvas import Canvas
from bot.views.picture.lettering import drawable, pill
from bot.views.picture.theme import Colour
from bot.views.visible import Visible

_LONGEST_NAME = 20
_PLACES_TRIED = 12
_MOST_NESTED = 2  # outlines side by side; any more lie over each other
_STYLE_OF_LOOK = {style.look: index for index, style in enumerate(theme.ZONE_STYLES)}


class StyledArea(NamedTuple):
    area: ShownArea
    style: int  # its place in theme.ZONE_STYLES
    is_filled: bool = True

    @property
    def colour(self) -> Colour:
        return theme.ZONE_STYLES[self.style].ink


def drawn_name(area: ShownArea) -> str:
    """Return its name, or `Zone 2` if the font cannot write that."""
    return drawable(area.name) or f"Zone {area.number}"


def styled_areas(visible: Visible) -> list[StyledArea]:
    """Give each area a style, and sort them for drawing: the larger first, to lie beneath.

    Aims to choose from overlap so much that only the first is filled in. The other aims, and plain
    areas, take colours in turn, and keep them from crop to crop unless two would overlap.
    """
    if not visible.areas:
        return []
    count = len(theme.PLAIN_ZONES)
    painted = np.zeros((count, *visible.shown.shape), bool)
    styled: list[StyledArea] = []
    for area in visible.areas:
        is_alternative = area.planned and any(each.area.planned for each in styled)
        if area.look == "plain" or is_alternative:
            first = (area.number - 1) % count
            styles = islice(cycle(range(count)), first, first + count)
            style = next((n for n in styles if not (painted[n] & area.squares).any()), first)
            painted[style] |= area.squares
        else:
            style = _STYLE_OF_LOOK[area.look]
        styled.append(StyledArea(area, style, not is_alternative))
    return sorted(styled, key=lambda each: -np.count_nonzero(each.area.squares))


def draw_outlines(canvas: Canvas, areas: list[StyledArea]) -> None:
    """Draw each outline inside those beneath it, so that a shared edge shows both."""
    width = canvas.points(2 if any(each.area.planned for each in areas) else 1.4)
    depths = np.zeros((canvas.crop.rows, canvas.crop.columns), np.int8)
    for each in areas:
        squares, is_dashed = each.area.squares, each.area.hidden
        depth = min(int(depths[squares].max()), _MOST_NESTED) if canvas.is_close else 0
        depths[squares] = depth + 1
        inset = (width + 1) * (depth + 0.5)
        canvas.outline(squares, width + 2, theme.WHITE, inset=inset)
        canvas.outline(squares, width, each.colour, dashed=is_dashed, inset=inset)


def draw_names(canvas: Canvas, areas: list[StyledArea]) -> None:
    """Write each name on a part of its area that no other covers, or else just outside it."""
    layers = sum(each.area.squares.astype(np.int16) for each in areas)
    for each in reversed(areas):
        squares, name = each.area.squares, drawn_name(each.area)
        words = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1].rstrip() + "…"
        words += " (hidden)" if each.area.hidden else ""
        sprite, spans = pill(words, canvas.points(9), each.colour), runs(squares)
        own = sorted(runs(squares & (layers == 1)), key=lambda span: span[1] - span[2])
        tried = own[:_PLACES_TRIED] + spans[:_PLACES_TRIED]
        inside = [((a + b) / 2, row + 0.5) for row, a, b in tried]
        clear = sprite.height / 2 / canvas.scale
        outside = [
            ((a + b) / 2, row + dy)
            for (row, a, b), dy in ((spans[0], -clear), (spans[-1], 1 + clear))
        ]
        # A name would hide much of an area that is nowhere three squares across.
        is_roomy = bool(_eroded(squares).any())
        places = inside + outside if is_roomy else outside + inside
        canvas.tag(sprite, (canvas.in_crop(*at) for at in places), needed=each.area.planned)


def _eroded(squares: Mask) -> Mask:
    """Return which squares, but for those on the crop's edge, have all eight neighbours too."""
    across = squares[:, :-2] & squares[:, 1:-1] & squares[:, 2:]
    return across[:-2] & across[1:-1] & across[2:]
