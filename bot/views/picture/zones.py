"""Zones: a colour each, an outline, and a name on the part that shows its colour."""

from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from bot.rules.grid.ground import Mask
from bot.views.areas import ShownArea
from bot.views.crop import runs
from bot.views.picture import theme
from bot.views.picture.canvas import Canvas
from bot.views.picture.lettering import drawable, pill
from bot.views.visible import Visible

_LONGEST_NAME = 20
_PLACES_TRIED = 12
_MOST_NESTED = 2  # outlines side by side; any more lie over each other


class Tinted(NamedTuple):
    zone: ShownArea
    area: Mask
    tint: int  # its place in theme.ZONES
    name: str


def drawn_name(area: ShownArea) -> str:
    """Its name, or `Zone 2` if the font cannot write that."""
    return drawable(area.name) or f"Zone {area.number}"


def tinted(visible: Visible) -> list[Tinted]:
    """The larger first, to lie beneath. Each keeps its colour from crop to crop, if it can."""
    if not visible.areas:
        return []
    count = len(theme.ZONES)
    painted = np.zeros((count, *visible.shown.shape), bool)
    zones = []
    for zone in visible.areas:
        area, first = zone.squares, (zone.number - 1) % count
        tints = islice(cycle(range(count)), first, first + count)
        tint = next((tint for tint in tints if not (painted[tint] & area).any()), first)
        painted[tint] |= area
        zones.append(Tinted(zone, area, tint, drawn_name(zone)))
    return sorted(zones, key=lambda zone: -np.count_nonzero(zone.area))


def draw_outlines(canvas: Canvas, zones: list[Tinted]) -> None:
    """Each inside its own squares and the outlines beneath it, so that a shared edge shows both."""
    width = canvas.points(1.4)
    depths = np.zeros((canvas.crop.rows, canvas.crop.columns), np.int8)
    for zone, area, tint, _ in zones:
        depth = min(int(depths[area].max()), _MOST_NESTED) if canvas.is_close else 0
        depths[area] = depth + 1
        inset = width * (depth + 0.5)
        canvas.outline(area, width, theme.ZONES[tint], dashed=zone.hidden, inset=inset)


def draw_names(canvas: Canvas, zones: list[Tinted]) -> None:
    covered = np.zeros((canvas.crop.rows, canvas.crop.columns), bool)
    for zone, area, tint, name in reversed(zones):
        words = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1].rstrip() + "…"
        words += " (hidden)" if zone.hidden else ""
        sprite, spans = pill(words, canvas.points(9), theme.ZONES[tint]), runs(area)
        own = sorted(runs(area & ~covered), key=lambda span: span[1] - span[2])[:_PLACES_TRIED]
        inside = [((a + b) / 2, row + 0.5) for row, a, b in own + spans[:_PLACES_TRIED]]
        clear = sprite.height / 2 / canvas.scale
        outside = [
            ((a + b) / 2, row + dy)
            for (row, a, b), dy in ((spans[0], -clear), (spans[-1], 1 + clear))
        ]
        # A name would hide a zone of a square or two.
        places = outside + inside if np.count_nonzero(area) <= 2 else inside + outside
        canvas.tag(sprite, (canvas.in_crop(*place) for place in places))
        covered |= area
