"""donjon's random dungeons, as JSON or TSV. A cell is 10 ft, so it becomes 2×2 squares."""

import dataclasses
import re
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.phrases import quoted
from bot.maps.decoding import lines_of
from bot.maps.document import Document, damaged, readable_field, typed
from bot.maps.donjon_contents import with_contents
from bot.maps.plain import Key, PlainMap, check_size, solid_rock
from bot.maps.segments import check_wall_count, secret_square
from bot.rules.grid.ground import Door, Ground, Mask
from bot.rules.grid.square import Square

KIND = "donjon dungeon"
_BITS = {
    "room": 0x2,
    "corridor": 0x4,
    "door": 0x20000,
    "locked": 0x40000,
    "trapped": 0x80000,
    "secret": 0x100000,
    "portcullis": 0x200000,
}
_CODE = re.compile(r"F|D[SP]?[TBLR]?|SUU?|SDD?")
_SMALLEST = 15  # cells a side; a smaller table was made by hand
_BLEED = 4  # cells of margin, which only a way out crosses
_Flags = Annotated[int, Meta(ge=-(1 << 32), le=1 << 62)]
_Row = tuple[int, list[str]]  # its line's number, and its cells


class _Settings(Struct):
    name: str | None = None


class _Margin(Struct):
    bleed: Annotated[int, Meta(ge=0, le=100)] = 0


class _File(Struct):
    cells: list[list[_Flags | None]]
    cell_bit: dict[str, _Flags] = {}
    settings: _Settings | None = None


def is_donjon(document: Document) -> bool:
    return "cells" in document


def read_donjon(document: Document) -> PlainMap:
    file = typed(document, _File, KIND)
    width = max(map(len, file.cells), default=0)
    check_size(2 * width, 2 * len(file.cells))
    if any(len(row) != width for row in file.cells):
        raise damaged(KIND, "its rows of cells differ in length")
    cells = np.array([[cell or 0 for cell in row] for row in file.cells], np.int64)
    has = {name: cells & file.cell_bit.get(name, bit) != 0 for name, bit in _BITS.items()}
    doors = has["door"] | has["locked"] | has["trapped"] | has["secret"] | has["portcullis"]
    name = (file.settings and file.settings.name) or ""
    floor = has["room"] | has["corridor"] | doors
    plain = _doubled(floor, doors, has["secret"], has["locked"], name, [])
    margin = readable_field(document, "settings", _Margin) or _Margin()
    return with_contents(plain, document, margin.bleed, has["trapped"])


def is_donjon_table(text: str) -> bool:
    """Whether the text is a donjon table, whose floor cells are the letter F.

    A text map's cells are symbols, but its row of column labels may hold one F.
    """
    floors = re.findall(
        r"(?:^|(?<=[\t,;|]))[ \"]*F[ \"]*(?=[\t,;|\r\n]|$)", text, re.IGNORECASE | re.MULTILINE
    )
    return len(floors) > max(2, len(re.findall(r"[.#:~^_+/]", text)) // 4) or (
        bool(floors) and all(map(_CODE.fullmatch, re.findall(r"[^\s,;|\"\ufeff]+", text.upper())))
    )


def read_donjon_table(text: str) -> PlainMap:
    lines = lines_of(text)
    separator = max("\t,;|", key=text.count)
    if len(lines) > 20 * limits.MAP_SIDE or text.count(separator) > 4 * limits.MAP_SQUARES:
        check_size(2 * max(line.count(separator) + 1 for line in lines), 2 * len(lines))
    rows = [
        (number, [cell.strip(" \t\"'").upper() for cell in line.split(separator)])
        for number, line in enumerate(lines, 1)
        if separator in line or line.strip()
    ]
    rows, titled = _without_titles(rows)
    for number, row in rows:
        if stray := next((cell for cell in row if cell and not _CODE.fullmatch(cell)), None):
            raise damaged(KIND, f"line {number} has {quoted(stray)}, which is no donjon code")
    width = max((len(row) for _, row in rows), default=0)
    check_size(2 * width, 2 * len(rows))
    codes = np.array([row + [""] * (width - len(row)) for _, row in rows])
    codes = _without_stray_rows(_without_stray_rows(codes, titled).T, False).T
    doors, secret = np.char.startswith(codes, "D"), np.char.startswith(codes, "DS")
    notes = ["Every empty cell is rock, those around the edge too."]
    across = np.char.endswith(codes, "L") | np.char.endswith(codes, "R")
    down = np.char.endswith(codes, "T") | np.char.endswith(codes, "B")
    plain = _doubled(codes != "", doors, secret, np.zeros_like(doors), "", notes, (across, down))
    stairs = [
        Key(Square(2 * column, 2 * row), way)
        for code, way in (("SU", "up"), ("SD", "down"))
        for row, column in np.argwhere(codes == code).tolist()
    ]
    return dataclasses.replace(plain, stairs=stairs)


def _without_titles(rows: list[_Row]) -> tuple[list[_Row], bool]:
    """Drop lines of words above and below the table. Also return whether any were above."""
    coded = [n for n, (_, row) in enumerate(rows) if any(map(_CODE.fullmatch, row))]
    if not coded:
        return [], False
    first, last = coded[0], coded[-1]
    while first > 0 and not any(rows[first - 1][1]):
        first -= 1
    while last + 1 < len(rows) and not any(rows[last + 1][1]):
        last += 1
    return rows[first : last + 1], first > 0


def _without_stray_rows(codes: np.ndarray, titled: bool) -> np.ndarray:
    """Drop blank rows that an editor added, which would otherwise be read as rock.

    A donjon table has an odd number of rows, and ends where an exit corridor does. If the number is
    even, the stray row cuts the dungeon in two, is under a title, or is the last.
    """
    if min(codes.shape) < _SMALLEST:
        return codes
    if len(codes) % 2 == 0:
        used = (codes != "").any(axis=1)
        first, last = np.flatnonzero(used)[[0, -1]]
        suspects = [*range(first, last), *[0] * titled, len(codes) - 1]
        codes = np.delete(codes, [row for row in suspects if not used[row]][:1], axis=0)
    end = np.flatnonzero((codes != "").any(axis=1))[-1] + 1
    return codes[: end | 1] if _is_way_out(codes[:end][-_BLEED:] != "") else codes


def _is_way_out(floor: Mask) -> bool:
    """Whether these rows hold only exits: straight corridors that are one cell wide."""
    return bool((floor == floor[-1]).all() and not (floor[-1, 1:] & floor[-1, :-1]).any())


def _doubled(
    floor: Mask,
    door_cells: Mask,
    secret: Mask,
    locked: Mask,
    name: str,
    notes: list[str],
    stated: tuple[Mask, Mask] | None = None,
) -> PlainMap:
    """Build the map with 2×2 squares for each cell.

    `stated` marks the doors that the file says are passed east to west, and north to south.
    """
    if not floor.any():
        raise RefusedError("That donjon dungeon has no floor in it. Download it again.")
    check_wall_count(int(door_cells.sum()))
    cells = solid_rock(2 * floor.shape[1], 2 * floor.shape[0])
    cells["kinds"][floor.repeat(2, 0).repeat(2, 1)] = 0
    around = np.pad(floor, 1).astype(int)
    east_west = around[1:-1, :-2] + around[1:-1, 2:] > around[:-2, 1:-1] + around[2:, 1:-1]
    if stated:
        east_west = stated[0] | (east_west & ~stated[1])
    doors: list[Door] = []
    for row, column in np.argwhere(door_cells).tolist():
        x, y, number = 2 * column, 2 * row, len(doors) + 1
        if secret[row, column]:
            squares = [Square(x + n % 2, y + n // 2) for n in range(4)]
            doors += [secret_square(number + n, at, number) for n, at in enumerate(squares)]
            continue
        upright = (x + 1.0, float(y), x + 1.0, y + 2.0)
        level = (float(x), y + 1.0, x + 2.0, y + 1.0)
        segment = upright if east_west[row, column] else level
        doors.append(Door(id=number, segment=segment, locked=bool(locked[row, column])))
    notes = ["Each 10-ft cell is 2×2 squares.", *notes]
    return PlainMap(KIND, Ground.of(cells), doors, name=name, notes=notes)
