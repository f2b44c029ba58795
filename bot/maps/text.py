"""Text maps: one character a square, typed by hand or saved by a spreadsheet."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.phrases import quoted
from bot.maps.decoding import lines_of
from bot.maps.plain import PlainMap, check_size, counted, left_out, open_floor
from bot.rules.grid.ground import PIT_DEPTH, Door, Ground, Terrain
from bot.rules.grid.square import Square, column_name

LEGEND = (
    "A text map has one character a square: . clear, # wall, : difficult, ~ deep water, "
    "^ climb, _ pit, + closed door, / open door."
)
# The largest map with every square quoted and spaced takes a fraction of this.
TEXT_LENGTH = 2 * limits.MIB
TEXT_LINES = 20 * limits.MAP_SIDE

_TERRAIN = {
    "#": Terrain.WALL,
    ":": Terrain.DIFFICULT,
    "~": Terrain.WATER,
    "^": Terrain.CLIMB,
    "_": Terrain.PIT,
}
_SYMBOLS = frozenset(".#:~^_+/")
_PADDING = re.compile(r"[\s,;|\"'“”‘’]+")
_CELL_PADDING = re.compile(r"[\s|\"'“”‘’]+")
_TABLE_RULE = re.compile(r"[\s:]*\|[\s|:]*-[\s|:-]*")  # under a Markdown table's first row
_HEADING = re.compile(r"\s*# \w{3,} #\s*")
_LABEL = re.compile(r"\d{1,3}|[A-Za-z]{1,2}(?![A-Za-z])")
_WORD = re.compile(r"(?<!\S)[^\W\d_]{3}|[^\W\d_]{3}(?!\S)")
# Longer than any heading's run of #, and not a banner, which would end as it began.
_ROW_THEN_WORDS = re.compile(r"(?:[\s\d,;|\"]*+[.#:~^_+/]){5,}+(?!.*[#~_]{3})")
_AXES = (
    "".join(column_name(x) for x in range(limits.MAP_SIDE)),
    "".join(str(x) for x in range(1, limits.MAP_SIDE + 1)),
    "".join(str(x) for x in range(limits.MAP_SIDE)),
)


class NoMapError(RefusedError):
    """The text has nothing like a row of a map in it."""


class _Row(NamedTuple):
    line: int
    cells: list[str]  # an empty spreadsheet cell is ""


def read_text_map(text: str) -> PlainMap:
    crowded = sum(map(text.count, _SYMBOLS)) > 2 * limits.MAP_SQUARES
    if crowded or len(text) > TEXT_LENGTH or len(lines := lines_of(text)) > TEXT_LINES:
        raise RefusedError(
            f"That is too much text for a map. The limit is {limits.MAP_SIDE} squares a side "
            f"and {limits.MAP_SQUARES:,} in all."
        )
    lines = ["" if _TABLE_RULE.fullmatch(line) else line for line in lines]
    lines, remarks = _without_remarks(lines)
    title, rows = _find_rows(lines)
    rows, labelled = _without_labels(rows)
    _check_symbols(rows)
    rows = _without_margins(_filled_out(rows), labelled)
    _check_even(rows)
    cells = open_floor(len(rows[0].cells), len(rows))
    symbols = np.array([row.cells for row in rows])
    for symbol, terrain in _TERRAIN.items():
        cells["kinds"][symbols == symbol] = terrain
    cells["height"][symbols == "_"] = -PIT_DEPTH
    places = np.argwhere((symbols == "+") | (symbols == "/")).tolist()
    doors = [_door(n, x, y, rows[y].cells[x] == "/") for n, (y, x) in enumerate(places, 1)]
    notes = left_out(remarks, "remark", "beside the map")
    return PlainMap("text map", Ground.of(cells), doors, name=title, notes=notes, shown=True)


def _door(number: int, x: int, y: int, is_open: bool) -> Door:
    segment = (float(x), float(y), x + 1.0, y + 1.0)
    return Door(id=number, segment=segment, square=Square(x, y), open=is_open, seen_open=is_open)


def _is_axis(line: str) -> bool:
    bare = _PADDING.sub("", line).upper()
    return len(bare) > 1 and any(axis.startswith(bare) for axis in _AXES)


def _is_drawn(line: str) -> bool:
    """Whether a line is a map row. Most symbols will do, so a typo is not taken for a title."""
    bare = _PADDING.sub("", line).strip("0123456789")
    symbols = sum(map(bare.count, _SYMBOLS))
    cells = [cell for cell in _PADDING.split(line) if cell and not cell.isdecimal()]
    if 2 * sum(cell in _SYMBOLS for cell in cells) > len(cells) > 2:
        return not _HEADING.fullmatch(line)
    if _WORD.search(line):
        return _ROW_THEN_WORDS.match(line) is not None
    return symbols > 0 and 2 * symbols >= len(bare)


def _without_remarks(lines: list[str]) -> tuple[list[str], int]:
    """Cut off a spreadsheet's columns of words, if they all lie to the right of the map."""
    separator = max(",;\t", key="".join(lines).count)
    rows = {n: line.split(separator) for n, line in enumerate(lines) if separator in line}
    marks = {
        n: [x for x, cell in enumerate(row) if cell.strip(' "') in _SYMBOLS]
        for n, row in rows.items()
        if len(row) <= 2 * limits.MAP_SIDE and any(map(_WORD.search, row[1:]))
    }
    starts = [
        next(x for x, cell in enumerate(rows[n]) if x and _WORD.search(cell))
        for n, columns in marks.items()
        if len(columns) > 1
    ]
    if not starts:
        return lines, 0
    cut = min(starts)
    if any(cell.strip(' "') in _SYMBOLS for row in rows.values() for cell in row[cut:]):
        return lines, 0
    kept = [separator.join(rows[n][:cut]) if n in rows else line for n, line in enumerate(lines)]
    return kept, len(marks)


def _is_empty_row(line: str, separator: str) -> bool:
    bare = _PADDING.sub("", line)
    numbered = bare.isdecimal() and len(bare) <= 3 and not _is_axis_of_cells(line)
    return bool(separator) and separator in line and (not bare or numbered)


def _is_axis_of_cells(line: str) -> bool:
    return _is_axis(line) and len([cell for cell in _PADDING.split(line) if cell]) > 1


def _find_rows(lines: list[str]) -> tuple[str, list[_Row]]:
    """The title, and the lines from the first row of the map to its last."""
    drawn = [n for n, line in enumerate(lines) if _is_drawn(line)]
    if len(drawn) > 2 and _fenced_by_tildes([lines[n] for n in drawn]):
        drawn = drawn[1:-1]
    body = "".join(lines[n] for n in drawn) if drawn else "".join(lines)
    separator = max(",;", key=body.count) if "," in body or ";" in body else "\t" * ("\t" in body)
    if not drawn and not any(map(_WORD.search, lines)):  # a sheet with nothing on it
        drawn = [n for n, line in enumerate(lines) if _is_empty_row(line, separator)]
    if not drawn:
        raise NoMapError(f"There is no map in that text. {LEGEND}")
    first, last = drawn[0], drawn[-1]
    while last + 1 < len(lines) and _is_empty_row(lines[last + 1], separator):
        last += 1
    while first > 0 and _is_empty_row(lines[first - 1], separator):
        first -= 1
    above = [line for line in lines[:first] if _PADDING.sub("", line)]
    if above and lines[first - 1] == above[-1] and not _is_axis(above[-1]):
        while not _PADDING.sub("", lines[first]):  # the gap under a title
            first += 1
    titles = [line for line in above if _WORD.search(line.replace(separator or " ", " "))]
    titles = [line for line in titles if not _is_axis(line) and "sep=" not in line.lower()]
    kept = [
        n
        for n in range(first, last + 1)
        if _PADDING.sub("", lines[n]) or _is_empty_row(lines[n], separator)
    ]
    if len(kept) > 2 * limits.MAP_SIDE:
        check_size(len(_split(lines[first], separator)), len(kept))
    rows = [_Row(n + 1, _split(lines[n], separator)) for n in kept]
    return titles[0].strip(' \t,;"#*=') if titles else "", rows


def _fenced_by_tildes(lines: list[str]) -> bool:
    ends = {lines[0].strip(), lines[-1].strip()}
    return ends == {"~~~"} and all(len(line.strip()) != 3 for line in lines[1:-1])


def _split(line: str, separator: str) -> list[str]:
    if len(line) > 20 * limits.MAP_SIDE:
        raise RefusedError(f"A row is too long: a map is at most {limits.MAP_SIDE} squares a side.")
    cells = [
        _CELL_PADDING.sub("", cell) for cell in (line.split(separator) if separator else [line])
    ]
    return [part for cell in cells for part in re.findall(r"[^\W_]+|\S", cell) or [""]]


def _without_labels(rows: list[_Row]) -> tuple[list[_Row], bool]:
    """Drop the labels at either end of the rows, if every row that holds anything has its own."""
    labelled = False
    for step in (1, -1):
        filled = [_Row(row.line, row.cells[::step]) for row in rows if any(row.cells)]
        labels = [next(filter(None, row.cells)) for row in filled]
        distinct = len(set(labels)) == len(labels) > 0
        if distinct and all(map(_LABEL.fullmatch, labels)) and _in_order(labels):
            rows = [
                _Row(row.line, row.cells[row.cells.index(label) + 1 :][::step])
                for row, label in zip(filled, labels, strict=True)
            ]
            labelled = True
    return rows, labelled


def _in_order(labels: list[str]) -> bool:
    return all(map(str.isdecimal, labels)) or _AXES[0].startswith("".join(labels).upper())


def _check_symbols(rows: list[_Row]) -> None:
    for row in rows:
        for cell in row.cells:
            if cell and cell not in _SYMBOLS:
                raise RefusedError(f"Line {row.line} has {quoted(cell)} in it. {LEGEND}")


def _filled_out(rows: list[_Row]) -> list[_Row]:
    """Pad short rows if clear squares are empty cells, which an editor may have trimmed off."""
    used = {cell for row in rows for cell in row.cells}
    if "." in used or "" not in used:
        return rows
    width = max(len(row.cells) for row in rows)
    if width > 2 * limits.MAP_SIDE:
        check_size(width, len(rows))
    return [_Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in rows]


def _without_margins(rows: list[_Row], labelled: bool) -> list[_Row]:
    """Trim empty cells around the map, if it shows where it ends. Otherwise they are clear.

    A map shows where it ends by writing all its clear squares as dots, or by a wall along its top
    and bottom.
    """
    filled = [n for n, row in enumerate(rows) if any(row.cells)]
    if not filled:
        return rows
    columns = [x for row in rows for x, cell in enumerate(row.cells) if cell]
    left, right = min(columns), max(columns) + 1
    inner = [_Row(row.line, row.cells[left:right]) for row in rows]
    box = inner[filled[0] : filled[-1] + 1]
    used = {cell for row in box if any(row.cells) for cell in row.cells}
    dotted = "." in used and "" not in used
    walled = len(box) > 2 and right - left > 2 and {*box[0].cells, *box[-1].cells} == {"#"}
    if not (dotted or walled):
        return rows
    return inner if labelled else box


def _check_even(rows: list[_Row]) -> None:
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for number, row in enumerate(rows, 1):
        if len(row.cells) != width:
            raise RefusedError(
                f"That map is ragged: row {number} (line {row.line}) has "
                f"{counted(len(row.cells), 'square')}, where others have {width}. "
                "Make every row the same length, with . for a clear square."
            )
