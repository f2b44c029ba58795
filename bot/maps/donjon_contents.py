"""What a donjon dungeon's JSON says is in it: room keys, corridor features, stairs and traps."""

import dataclasses
import re
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from bot.maps.document import Document, readable_field, readable_items
from bot.maps.plain import Key, PlainMap, Trap, left_out
from bot.rules.grid.ground import Mask, Terrain
from bot.rules.grid.square import Square
from bot.rules.options import AmbientLight

CELL_FEET = 10
_HEADINGS = {"monster": "", "trap": "Trap: ", "room_features": "", "hidden_treasure": "Hidden: "}
_ILLUMINATION: dict[str, AmbientLight] = {"Dark": "dark", "Shadowy": "dim"}
_Index = Annotated[int, Meta(ge=-1000, le=1000)]


class _Cell(Struct):
    row: _Index
    col: _Index


class _Door(_Cell):
    desc: str | None = None
    trap: str | None = None


class _Stairs(_Cell):
    key: str = ""


class _Contents(Struct):
    summary: str | None = None
    detail: dict[str, str | list[str] | None] = {}


class _Room(Struct):
    id: int
    north: _Index
    south: _Index
    west: _Index
    east: _Index
    contents: _Contents | None = None
    doors: dict[str, list[_Door]] = {}


class _Feature(Struct):
    marks: list[_Cell]
    detail: str
    summary: str = ""


def with_contents(plain: PlainMap, document: Document, margin: int, trapped: Mask) -> PlainMap:
    """Add the dungeon's contents. The file's rows and columns leave out `margin` cells of bleed.

    `trapped` marks the cells of trapped doors.
    """

    def corner(row: int, column: int) -> Square:
        return Square(2 * (column + margin), 2 * (row + margin))

    rooms, unreadable = readable_items(document, "rooms", _Room)
    floor = plain.ground.cells["kinds"] & Terrain.WALL.value == 0
    keys = [
        Key(_middle(floor, corner(r.north, r.west), corner(r.south + 1, r.east + 1)), _key_text(r))
        for r in rooms
    ]
    traps = {
        Square(2 * column, 2 * row): "Trapped door" for row, column in np.argwhere(trapped).tolist()
    }
    for door in (door for room in rooms for side in room.doors.values() for door in side):
        if door.trap:
            traps[corner(door.row, door.col)] = door.trap + (f" ({door.desc})" if door.desc else "")
    features = readable_field(document, "corridor_features", dict[str, _Feature]) or {}
    for feature in features.values():
        for at in (corner(cell.row, cell.col) for cell in feature.marks):
            if _is_a_name(feature.summary):
                traps[at] = feature.detail
            else:
                keys.append(Key(at, feature.detail))
    stairs, _ = readable_items(document, "stairs", _Stairs)
    details = readable_field(document, "details", dict[str, Any]) or {}
    return dataclasses.replace(
        plain,
        keys=keys,
        stairs=[Key(corner(s.row, s.col), "up" if s.key == "up" else "down") for s in stairs],
        traps=[Trap(at, CELL_FEET, _name_in(text), text) for at, text in traps.items()],
        meant_light=_ILLUMINATION.get(str(details.get("illumination")).partition(" ")[0]),
        notes=[
            *plain.notes,
            *_notes(document, rooms),
            *left_out(unreadable, "room key", "that cannot be read"),
        ],
    )


def _notes(document: Document, rooms: list[_Room]) -> Iterator[str]:
    if rooms:
        yield "A room's monsters, traps and treasure have no square, so they are in its note."
    parts = {
        "details": "the dungeon's general description",
        "wandering_monsters": "wandering monsters",
    }
    skipped = [text for field, text in parts.items() if field in document]
    if any(room.doors for room in rooms):
        skipped.append("descriptions of doors")
    if skipped:
        yield f"Left out: {', '.join(skipped)}."


def _middle(floor: Mask, first: Square, beyond: Square) -> Square:
    """Return the floor square nearest to a room's middle, which in a cave may be rock."""
    left, top = max(0, first.x), max(0, first.y)
    ys, xs = np.nonzero(floor[top : max(0, beyond.y), left : max(0, beyond.x)])
    if not len(xs):
        return first
    nearest = np.hypot(xs - xs.mean(), ys - ys.mean()).argmin()
    return Square(left + int(xs[nearest]), top + int(ys[nearest]))


def _key_text(room: _Room) -> str:
    contents = room.contents or _Contents()
    parts = []
    for field in dict.fromkeys([*_HEADINGS, *contents.detail]):
        if value := contents.detail.get(field):
            lines = [value] if isinstance(value, str) else [line for line in value if line != "--"]
            parts.append(_HEADINGS.get(field, "") + " ".join("; ".join(lines).split()))
    return f"Room {room.id}: {'. '.join(parts) or contents.summary or 'Empty'}."


def _is_a_name(summary: str) -> bool:
    """Whether a corridor's feature is a trap, which has a title where scenery has a sentence."""
    words = re.findall(r"[A-Za-z]{4,}", summary)
    return bool(words) and all(word[0].isupper() for word in words)


def _name_in(text: str) -> str:
    return re.split(r"[:(]", text, maxsplit=1)[0].strip()
