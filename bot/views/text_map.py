"""The map as text: a code block that fits a phone, and a legend."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from bot.rules.grid.square import Square, column_name
from bot.views import captions
from bot.views.framing import limited_crop, needed_columns
from bot.views.map_view import MapView
from bot.views.out_of_view import out_of_view, out_of_view_caption
from bot.views.text_grid import TextGrid
from bot.views.visible import Visible

WIDTH = 28
_ROWS = (26, 20, 16, 13, 10, 8, 6, 4, 3, 1)
_LEGEND_SHARE = 0.45
_ZONES_FIRST = 8  # any more are named after the tokens
_OPEN = "\0"  # an edge with nothing on it, until the gaps in walls are closed
_GAP_IN_A_WALL = re.compile(r"(?<=-) (?=-)")


def draw_text(view: MapView) -> str:
    """Return the map as markdown within the view's room, dropping rows to fit the legend."""
    room = view.room
    for rows in _ROWS:
        grid, gaps = _grid(view, rows)
        block = "```\n" + "\n".join(_lines(grid, gaps)) + "\n```\n"
        legend, last = list(_legend(grid)), captions.crop_caption(grid.visible)
        spare = room - len(block) - len(last) - 1
        if spare >= min(len("\n".join(legend)), room * _LEGEND_SHARE):
            kept = captions.as_many_as_fit(legend, "\n", spare)
            return (block + "\n".join(filter(None, [kept, last]))).rstrip()
    return captions.as_many_as_fit(legend, "\n", room)


def _grid(view: MapView, rows: int) -> tuple[TextGrid, Container[int]]:
    """Return the squares to show, and the columns that have a gap before them.

    All have, unless more of what was asked for fits when only those with a thin wall do.
    """
    space = WIDTH - len(str(view.known.ground.height)) - 1
    spaced = limited_crop(view, space // 2, rows)
    if needed_columns(view, space) > spaced.columns:
        most = space
        while (crop := limited_crop(view, most, rows)).columns > spaced.columns:
            grid = TextGrid(Visible(view, crop))
            gaps = {crop.left, *(square.x for square in grid.west)}
            excess = crop.columns + len(gaps) - 1 - space
            if excess <= 0:
                return grid, gaps
            most = crop.columns - (excess + 1) // 2
    return TextGrid(Visible(view, spaced)), range(spaced.left, spaced.right + 1)


def _lines(grid: TextGrid, gaps: Container[int]) -> Iterator[str]:
    crop = grid.visible.crop
    columns, indent = range(crop.left, crop.right), len(str(crop.bottom))

    def line(squares: Iterable[str], y: int | None = None) -> str:
        text = ("" if y is None else str(y + 1)).rjust(indent)
        for x, symbol in enumerate([*squares, ""], crop.left):
            if x in gaps:
                text += " " if y is None else grid.west.get(Square(x, y), " ")
            text += symbol
        return text.rstrip()

    depth = len(column_name(crop.right - 1))
    yield from map(line, zip(*(column_name(x).rjust(depth) for x in columns), strict=True))
    for y in range(crop.top, crop.bottom + 1):
        edges = [grid.north.get(Square(x, y), _OPEN) for x in columns]
        if set(edges) != {_OPEN}:
            yield _GAP_IN_A_WALL.sub("-", line(edges)).replace(_OPEN, " ").rstrip()
        if y < crop.bottom:
            yield line(grid.symbols[y - crop.top].tolist(), y)


def _legend(grid: TextGrid) -> Iterator[str]:
    visible = grid.visible
    if key := grid.key:
        symbols: dict[str, str] = defaultdict(str)
        for symbol, meaning in key.items():
            symbols[meaning] += f"`{symbol}` "
        yield " · ".join(shown + meaning for meaning, shown in symbols.items())
    zones = [
        f"`{symbol}` {_inert(captions.area_caption(area, visible.crop))}"
        for symbol, area in grid.zones
    ]
    yield from zones[:_ZONES_FIRST]
    for token in captions.tokens_by_interest(visible):
        notes = ", ".join([token.side, *captions.token_notes(visible, token)])
        yield f"`{grid.letters[token.id]}` {_inert(token.name)} {token.at} ({_inert(notes)})"
    yield from captions.route_captions(visible.view)
    if distant := out_of_view(visible):
        yield _inert(out_of_view_caption(distant))
    yield from zones[_ZONES_FIRST:]
    yield from captions.height_captions(visible)
    yield from captions.light_captions(visible)
    yield from captions.mark_captions(visible)


def _inert(text: str) -> str:
    return re.sub(r"([\\`*_~|<>\[\]#])", r"\\\1", " ".join(text.split())).replace("@", "@\u200b")
