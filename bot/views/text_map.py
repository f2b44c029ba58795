"""The map as text: a code block that fits a phone, and a legend."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from bot.rules.ground import Terrain
from bot.rules.square import Square, column_name
from bot.views.alt_text import whereabouts
from bot.views.captions import as_many_as_fit, route_caption, token_notes, tokens_by_interest
from bot.views.crop import limited_crop
from bot.views.map_view import MapView
from bot.views.text_grid import TextGrid
from bot.views.visible import Visible

WIDTH = 28
_ROWS = (26, 20, 16, 13, 10, 8, 6, 4, 3, 1)
_LEGEND_SHARE = 0.45
_MOST_HEIGHTS = 4
_GAP_IN_A_WALL = re.compile(r"(?<=-) (?=-)")


def draw_text(view: MapView, room: int = 1200) -> str:
    """Markdown of at most `room` characters. Rows are given up until the legend has its share."""
    for rows in _ROWS:
        grid, spaced = _grid(view, rows)
        block = "```\n" + "\n".join(_lines(grid, spaced)) + "\n```\n"
        legend = list(_legend(grid))
        if len(block) + min(len("\n".join(legend)), room * _LEGEND_SHARE) <= room:
            return (block + as_many_as_fit(legend, "\n", room - len(block))).rstrip()
    return as_many_as_fit(legend, "\n", room)


def _grid(view: MapView, rows: int) -> tuple[TextGrid, bool]:
    """Squares are spaced out, unless more of what was asked for fits when they are packed."""
    space = WIDTH - len(str(view.known.ground.height)) - 1
    spaced = limited_crop(view, space // 2, rows)
    packed = limited_crop(view, space, rows)
    if packed.columns > spaced.columns and _needs_more(view, spaced.columns):
        grid = TextGrid(Visible(view, packed))
        if not grid.west:  # thin walls are drawn in the spaces
            return grid, False
    return TextGrid(Visible(view, spaced)), True


def _needs_more(view: MapView, columns: int) -> bool:
    xs = [place.x for route in view.routes for place in route.path] + [x for x, _ in view.focus]
    if view.range is not None:
        xs += np.flatnonzero((view.range.now | view.range.with_dash).any(axis=0)).tolist()
    if not xs and view.known.ground.width < WIDTH - 2:
        return True
    xs = xs or [token.at.x for token in view.known.tokens.values()]
    return view.whole or (bool(xs) and max(xs) - min(xs) >= columns)


def _lines(grid: TextGrid, spaced: bool) -> Iterator[str]:
    crop, gap = grid.visible.crop, " " if spaced else ""
    columns, indent = range(crop.left, crop.right), len(str(crop.bottom))
    margin = " " * (indent + 1)
    depth = len(column_name(crop.right - 1))
    for letters in zip(*(column_name(x).rjust(depth) for x in columns), strict=True):
        yield margin + gap.join(letters)
    for y in range(crop.top, crop.bottom + 1):
        edges = [grid.north.get(Square(x, y), " ") for x in columns]
        if line := _GAP_IN_A_WALL.sub("-", gap.join(edges)).rstrip():
            yield margin + line
        if y < crop.bottom:
            row = grid.symbols[y - crop.top].tolist()
            if spaced:
                wests = [grid.west.get(Square(x, y), " ") for x in range(crop.left, crop.right + 1)]
                squares = "".join(map("".join, zip(wests, [*row, ""], strict=True)))
            else:
                squares = " " + "".join(row)
            yield f"{y + 1:>{indent}}{squares}".rstrip()


def _legend(grid: TextGrid) -> Iterator[str]:
    visible = grid.visible
    if key := grid.key:
        symbols: dict[str, str] = defaultdict(str)
        for symbol, meaning in key.items():
            symbols[meaning] += f"`{symbol}` "
        yield " · ".join(shown + meaning for meaning, shown in symbols.items())
    for token in tokens_by_interest(visible):
        notes = ", ".join([token.side, *token_notes(visible, token)])
        yield f"`{grid.letters[token.id]}` {_inert(token.name)} {token.at} ({_inert(notes)})"
    for route in visible.view.routes:
        if route.path:
            caption = route_caption(route)
            yield caption[0].upper() + caption[1:]
    for zone, area in visible.zones:
        hidden = " (hidden)" if zone.hidden else ""
        yield f"`%` {_inert(zone.name)}{hidden} {whereabouts(area, visible.crop)}"
    heights = np.where(visible.cells["kinds"] & Terrain.WALL.value, 0, visible.cells["height"])
    for feet in np.unique(heights[heights != 0]).tolist()[:_MOST_HEIGHTS]:
        yield f"Ground {feet:+} ft {whereabouts(heights == feet, visible.crop)}"
    if not visible.is_whole:
        ground, others = visible.known.ground, visible.tokens_elsewhere
        elsewhere = f"; tokens out of view: {others}" if others else ""
        yield f"Part of a {ground.width}×{ground.height} map{elsewhere}"


def _inert(text: str) -> str:
    return re.sub(r"([\\`*_~|<>\[\]#])", r"\\\1", " ".join(text.split())).replace("@", "@\u200b")
