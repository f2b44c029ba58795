"""An OTFBM address, as Avrae's map alias writes it. It is parsed, and nothing is fetched."""

import re
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import unquote

from bot.game.errors import RefusedError
from bot.game.phrases import listed, quoted
from bot.maps.plain import Figure, PlainMap, left_out, open_floor
from bot.maps.segments import as_segment, check_wall_count, clip, walls_within
from bot.rules.grid.ground import Door, Ground, Segment
from bot.rules.grid.square import Square, parse_square
from bot.rules.model.size import Size

KIND = "OTFBM map"
ADDRESS_LENGTH = 100_000

# Discord's link to a picture in a message wraps the address, and puts its query in front.
_WRAPPER = r"images-ext-\d+\.discordapp\.net/external/[\w-]+/(?:%3F(?P<query>[^/]*)/)?https?/"
_ADDRESS = re.compile(
    r"[\s<\"'`]*+(?P<link>!?\[[^\]\n]{0,100}\]\(<?)?"
    rf"(?:https?://)?(?:{_WRAPPER})?(?:www\.)?otfbm\.(?:io|com)(?=[/?\s>]|$)",
    re.IGNORECASE,
)
_SQ = r"[a-z]{1,2}\d{1,2}"
_COLOUR = r"(?:~[0-9a-f]{6}|~[0-9a-f]{3}|bk|gy|pu|pk|bn|[wkeargbypicno])"
_FLAGS = re.IGNORECASE | re.ASCII | re.DOTALL
_VIEW = re.compile(rf"(?:({_SQ}):)?(\d+)x(\d+)|({_SQ}):({_SQ})", _FLAGS)
# A lone G is green, so it is a size only when a colour follows.
_TOKEN = re.compile(rf"({_SQ})([tsmlh]|g(?={_COLOUR}))?{_COLOUR}?(?:-([^~]*))?(~[^$]*)?", _FLAGS)
_OBJECT = re.compile(rf"{_SQ}(?:{_SQ})?{_COLOUR}?\$\w+", _FLAGS)
_POINT = re.compile(rf"(?:-c{_COLOUR})?(?:-([dbso]))?(?:-c{_COLOUR})?({_SQ})", _FLAGS)
_SIZES = {size.value[0]: size for size in Size}


@dataclass
class _Sketch:
    width: float = 10
    height: float = 10
    widest: tuple[float, float] | None = None  # of all its views
    corner: Square = field(default_factory=lambda: Square(0, 0))
    figures: list[Figure] = field(default_factory=list)
    walls: list[Segment] = field(default_factory=list)
    doors: list[tuple[Segment, str]] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    unknown: list[str] = field(default_factory=list)


def is_otfbm(text: str) -> bool:
    return _ADDRESS.match(text) is not None


def check_address(address: str) -> re.Match[str]:
    host = _ADDRESS.match(address)
    if host is None:
        raise RefusedError(
            f"{quoted(address)} is not an OTFBM address, such as https://otfbm.io/10x10/C3-Aria. "
            "The bot fetches nothing: download any other map, and upload it as map:."
        )
    if len(address) > ADDRESS_LENGTH:
        raise RefusedError(f"That address is over the limit of {ADDRESS_LENGTH:,} characters.")
    return host


def read_otfbm(address: str) -> PlainMap:
    host = check_address(address)
    rest = address[host.end() :].rstrip(" \t\r\n>\"'`")
    if host["link"]:
        rest = rest.removesuffix(")").removesuffix(">")
    if re.search(r"\n\s*https?://", rest):
        raise RefusedError("That is several addresses. Give one at a time.")
    path, _, query = rest.partition("?")
    sketch = _Sketch()
    for part in unquote(path).split("/"):
        _read_part(sketch, part.strip())
    # The map alias writes the map's size, and after it any window that is being looked through.
    outside = any(f.at.x >= sketch.width or f.at.y >= sketch.height for f in sketch.figures)
    if outside and sketch.widest:
        sketch.width, sketch.height = sketch.widest
    cells = open_floor(sketch.width, sketch.height)
    height, width = cells.shape
    check_wall_count(len(sketch.walls) + len(sketch.doors))
    leaves, inside = clip([segment for segment, _ in sketch.doors], width, height)
    marks = [mark for (_, mark), kept in zip(sketch.doors, inside, strict=True) if kept]
    doors = [
        Door(id=n, segment=as_segment(leaf), open=m == "o", seen_open=m == "o", secret=m == "s")
        for n, (leaf, m) in enumerate(zip(leaves[inside], marks, strict=True), 1)
    ]
    notes = _notes(sketch, unquote(host["query"] or "") or query)
    notes += left_out(len(sketch.doors) - len(doors), "door", "outside the map")
    ground = Ground.of(cells, walls_within(sketch.walls, width, height))
    return PlainMap(KIND, ground, doors, sketch.figures, notes=notes)


def _square(name: str) -> Square:
    square = parse_square(name)
    assert square is not None
    return square


def _read_part(sketch: _Sketch, part: str) -> None:
    if view := _VIEW.fullmatch(part):
        _read_view(sketch, view)
    elif token := _TOKEN.fullmatch(part):
        size = _SIZES[(token[2] or "m").lower()]
        name = (token[3] or "").replace("_", " ")
        sketch.figures.append(Figure(name, _square(token[1]), size))
        sketch.skipped["token picture"] += bool(token[4])
    elif _OBJECT.fullmatch(part):
        sketch.skipped["object"] += 1
    elif part.startswith("_"):
        for line in part.split("_"):
            _read_wall(sketch, line)
    elif part.startswith("*"):
        sketch.skipped["fog area" if part[1:2].lower() == "f" else "overlay"] += 1
    elif part and not part.startswith("@"):
        sketch.unknown.append(part)


def _read_view(sketch: _Sketch, view: re.Match[str]) -> None:
    """Read the view. It is a window on absolute squares, so the map runs from A1 to its corner."""
    if view[4]:
        a, b = _square(view[4]), _square(view[5])
        sketch.corner = Square(min(a.x, b.x), min(a.y, b.y))
        sketch.width, sketch.height = max(a.x, b.x) + 1, max(a.y, b.y) + 1
    else:
        sketch.corner = _square(view[1] or "A1")
        sketch.width = sketch.corner.x + float(view[2])
        sketch.height = sketch.corner.y + float(view[3])
    width, height = sketch.widest or (0, 0)
    sketch.widest = max(width, sketch.width), max(height, sketch.height)


def _read_wall(sketch: _Sketch, line: str) -> None:
    last: Square | None = None
    for point in _POINT.finditer(line):
        corner = _square(point[2])
        if last is not None and point[1]:
            _add_door(sketch, last, corner, point[1].lower())
        elif last is not None:
            sketch.walls.append((*last, *corner))
        last = corner
    if rest := _POINT.sub("", line):  # OTFBM passes over it too, and draws on
        sketch.unknown.append(rest)


def _add_door(sketch: _Sketch, start: Square, end: Square, mark: str) -> None:
    """Add a door in the middle of a segment, with wall on either side.

    Where the middle falls between two squares the door takes both, or neither could be walked
    through.
    """
    span = max(abs(end.x - start.x), abs(end.y - start.y))
    share = min(1.0, (1 if span % 2 else 2) / span) if span else 1.0
    (x1, y1), (x2, y2) = (
        (start.x + (end.x - start.x) * t, start.y + (end.y - start.y) * t)
        for t in (0.5 - share / 2, 0.5 + share / 2)
    )
    sketch.doors.append(((x1, y1, x2, y2), mark))
    if share < 1:
        sketch.walls += [(*start, x1, y1), (x2, y2, *end)]


def _notes(sketch: _Sketch, query: str) -> list[str]:
    notes = []
    if sketch.corner != (0, 0):
        notes.append(f"The view starts at {sketch.corner}; the map starts at A1, so names agree.")
    for noun, count in sketch.skipped.items():
        notes += left_out(count, noun)
    if sketch.unknown:
        notes.append(f"Left out, not understood: {listed(map(quoted, sketch.unknown), most=4)}.")
    if re.search(r"(^|&)bg=", query, re.IGNORECASE):
        notes.append("Skipped the bg= picture, as the bot fetches nothing.")
    if re.search(r"(^|&)load=", query, re.IGNORECASE):
        notes.append("Skipped load=, as the bot fetches nothing: walls and tokens may be missing.")
    return notes
