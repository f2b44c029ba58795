"""Watabou's One Page Dungeon. A cell is a square."""

from typing import Annotated

from msgspec import Meta, Raw, Struct

from bot.game import limits
from bot.maps.document import Document, damaged, readable_field, readable_items, typed
from bot.maps.plain import Key, PlainMap, left_out, solid_rock
from bot.maps.segments import check_wall_count, secret_square
from bot.rules.grid.ground import Door, Ground, Terrain
from bot.rules.grid.square import Square

KIND = "Watabou dungeon"
_SECRET = 6
_CLOSED = (1, 4, 5, _SECRET, 7)  # the other types are gaps, arches and stairs
_STAIRS = {3: "entrance", 8: "down", 9: "steps"}
_Coordinate = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
_Length = Annotated[int, Meta(ge=1, le=1_000_000_000)]


class _Cell(Struct, gc=False):
    x: _Coordinate
    y: _Coordinate


class _Rect(_Cell, gc=False):
    w: _Length
    h: _Length
    rotunda: bool | None = None


class _Door(_Cell):
    dir: _Cell
    type: int = 1


class _Point(Struct):
    x: Annotated[float, Meta(ge=-1_000_000, le=1_000_000)]
    y: Annotated[float, Meta(ge=-1_000_000, le=1_000_000)]


class _Note(Struct):
    text: str
    pos: _Point


class _File(Struct):
    rects: Annotated[list[_Rect], Meta(max_length=limits.WALLS)]
    doors: list[_Door] | None = None
    title: str | None = None
    water: list[_Cell] | None = None
    columns: list[Raw] | None = None


def is_watabou(document: Document) -> bool:
    return "rects" in document


def read_watabou(document: Document) -> PlainMap:
    file = typed(document, _File, KIND)
    if not file.rects:
        raise damaged(KIND, "it has no rooms")
    left, top = min(rect.x for rect in file.rects), min(rect.y for rect in file.rects)
    width = max(rect.x + rect.w for rect in file.rects) - left
    height = max(rect.y + rect.h for rect in file.rects) - top
    cells = solid_rock(width, height)
    floor = cells["kinds"] == 0
    for rect in file.rects:
        floor[rect.y - top : rect.y - top + rect.h, rect.x - left : rect.x - left + rect.w] = True

    def is_on_map(cell: _Cell) -> bool:
        return 0 <= cell.x - left < width and 0 <= cell.y - top < height

    doorways = list(filter(is_on_map, file.doors or ()))
    check_wall_count(len(doorways))
    for door in doorways:
        floor[door.y - top, door.x - left] = True
    cells["kinds"][floor] = 0
    pools = [c for c in file.water or () if is_on_map(c) and floor[c.y - top, c.x - left]]
    for cell in pools:
        cells["kinds"][cell.y - top, cell.x - left] = Terrain.SHALLOWS
    doors = [
        _door(number, Square(door.x - left, door.y - top), door)
        for number, door in enumerate((door for door in doorways if door.type in _CLOSED), 1)
    ]
    written, unreadable = readable_items(document, "notes", _Note)
    keys = [Key(Square(int(n.pos.x // 1) - left, int(n.pos.y // 1) - top), n.text) for n in written]
    stairs = [
        Key(Square(door.x - left, door.y - top), _STAIRS[door.type])
        for door in doorways
        if door.type in _STAIRS
    ]
    notes = left_out(len(file.columns or ()), "column")
    notes += left_out(unreadable, "note", "that cannot be read")
    if readable_field(document, "story", str):
        notes.append("Left out: the dungeon's story.")
    if pools:
        notes.append("Water is shallow, and so Difficult Terrain.")
    if any(rect.rotunda for rect in file.rects):
        notes.append("Round rooms are square.")
    return PlainMap(
        KIND, Ground.of(cells), doors, name=file.title or "", notes=notes, keys=keys, stairs=stairs
    )


def _door(number: int, square: Square, door: _Door) -> Door:
    if door.type == _SECRET:
        return secret_square(number, square)
    x, y = float(square.x + (door.dir.x < 0)), float(square.y + (door.dir.y < 0 and not door.dir.x))
    return Door(id=number, segment=(x, y, x, y + 1) if door.dir.x else (x, y, x + 1, y))
