"""A Foundry scene, from version 0.6 to 14."""

import math
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Raw, Struct, field
from msgspec.structs import replace

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.phrases import listed
from bot.maps.document import Document, damaged, readable_field, readable_items, typed
from bot.maps.foundry_lights import Shine, is_dark, read_lights
from bot.maps.foundry_regions import read_costly_regions
from bot.maps.plain import Figure, Key, PlainMap, check_token_count, counted, left_out, open_floor
from bot.maps.segments import as_segment, check_coordinates, check_wall_count, clip, has_length
from bot.rules.grid.ground import Door, Ground, Terrain
from bot.rules.grid.square import SQUARE_FEET, Square
from bot.rules.model.creature import ENEMIES, NEUTRAL, PARTY
from bot.rules.model.size import Size

KIND = "Foundry scene"
_GRIDLESS, _SQUARE = 0, 1
_SECRET = 2
_OPEN, _LOCKED = 1, 2
_SEE_THROUGH = (0, 30)  # no restriction, and the proximity setting of Foundry's window tool
_LIMITED = 10  # the setting of Foundry's terrain wall, which outlines rocks and trees
_ABSENT = Raw(b"null")
_SIDES: dict[int | None, str] = {1: PARTY, 0: NEUTRAL}
_SIZES = {2: Size.LARGE, 3: Size.HUGE, 4: Size.GARGANTUAN}


class _Grid(Struct):
    size: float = 100
    type: int | None = None
    distance: float | None = None
    units: str | None = None


class _Background(Struct, rename="camel"):
    offset_x: float | None = None
    offset_y: float | None = None


class _Wall(Struct, gc=False):
    c: tuple[float, float, float, float]
    move: int | None = None
    sight: int | None = None
    sense: int | None = None
    door: int | None = None
    ds: int | None = None
    dir: int | None = None
    levels: list[str] | None = None

    @property
    def blocks_sight(self) -> int | None:
        return self.sense if self.sight is None else self.sight


class _Token(Struct):
    x: float
    y: float
    name: str | None = None
    width: float | None = None
    elevation: float | None = None
    hidden: bool | None = None
    disposition: int | None = None
    level: str | None = None
    light: Raw = _ABSENT
    bright_light: Raw = field(default=_ABSENT, name="brightLight")
    dim_light: Raw = field(default=_ABSENT, name="dimLight")


class _Pin(Struct):
    x: Annotated[float, Meta(ge=-1e9, le=1e9)]
    y: Annotated[float, Meta(ge=-1e9, le=1e9)]
    text: Annotated[str, Meta(min_length=1)]


class _Level(Struct, rename={"id": "_id"}):
    id: str = ""


class _Scene(Struct, rename="camel"):
    width: float
    height: float
    grid: float | _Grid = 100
    grid_type: int | None = None
    grid_distance: float | None = None
    grid_units: str | None = None
    name: str | None = None
    padding: Annotated[float, Meta(ge=0, le=10)] | None = None
    shift_x: float | None = None
    shift_y: float | None = None
    background: _Background | None = None
    walls: list[_Wall] | None = None
    tokens: list[_Token] | None = None
    levels: list[_Level] | None = None
    initial_level: str | None = None


def is_foundry(document: Document) -> bool:
    return "walls" in document or ("grid" in document and "width" in document)


def read_foundry(document: Document) -> PlainMap:
    scene = typed(document, _Scene, KIND)
    grid = _grid_of(scene)
    cells = open_floor(scene.width / grid.size, scene.height / grid.size)
    height, width = cells.shape
    padding = 0.25 if scene.padding is None else scene.padding
    # Foundry's own order of operations, on which its rounding depends.
    left, top = (
        math.ceil(padding * side * (1 / grid.size)) * grid.size
        for side in (scene.width, scene.height)
    )
    floors = [level.id for level in scene.levels or ()]
    floor = scene.initial_level if scene.initial_level in floors else next(iter(floors), None)
    drawn = [w for w in scene.walls or () if not (floor and w.levels and floor not in w.levels)]
    walls = [wall for wall in drawn if wall.move != 0 or wall.door]
    pixels = np.array([wall.c for wall in walls]).reshape(-1, 4)
    segments, inside = clip((pixels - (left, top, left, top)) / grid.size, width, height)
    is_door = np.array([bool(wall.door) for wall in walls], bool)
    clear = np.array([wall.blocks_sight in _SEE_THROUGH for wall in walls], bool)
    limited = np.array([wall.blocks_sight == _LIMITED for wall in walls], bool)
    solid = inside & ~is_door & has_length(segments)
    check_wall_count(int(solid.sum() + (inside & is_door).sum()))
    doors = [
        _door(number, walls[index], segments[index])
        for number, index in enumerate(np.flatnonzero(inside & is_door).tolist(), 1)
    ]
    tokens = [t for t in scene.tokens or () if not floor or t.level in (None, floor)]
    if len(tokens) > 10 * limits.TOKENS:  # fewer may yet fit, without those off the map
        check_token_count(len(tokens))
    notes = _grid_notes(grid)
    notes += left_out(max(0, len(floors) - 1), "other level")
    notes += left_out(len(drawn) - len(walls), "wall", "that anyone can walk through")
    notes += left_out(int((~inside).sum()), "wall", "outside the map")

    def in_squares(x: Any, y: Any) -> tuple[Any, Any]:
        return (x - left) / grid.size, (y - top) / grid.size

    units = grid.distance if grid.distance and grid.distance > 0 else SQUARE_FEET
    lights, light_notes = read_lights(document, floor, units, in_squares)
    difficult, region_notes = read_costly_regions(document, floor, (height, width), in_squares)
    cells["kinds"][difficult] = Terrain.DIFFICULT
    pins, blank_pins = readable_items(document, "notes", _Pin)
    notes += light_notes + region_notes + left_out(blank_pins, "journal pin", "with no text")
    notes += _notes_on_decorations(document)
    if any(wall.dir for wall in walls):
        notes.append("One-way walls block both ways.")
    return PlainMap(
        KIND,
        Ground.of(cells, segments[solid & ~clear], segments[solid & clear]),
        doors,
        [_figure(token, left, top, grid.size, units) for token in tokens],
        name=scene.name or "",
        notes=notes,
        frame=_frame(scene, grid.size),
        objects=segments[solid & limited],
        lights=lights,
        keys=[Key(Square(*map(math.floor, in_squares(pin.x, pin.y))), pin.text) for pin in pins],
        meant_light="dark" if is_dark(document) else None,
    )


def _notes_on_decorations(document: Document) -> list[str]:
    counts = {
        noun: len(readable_field(document, f"{noun}s", list[Raw]) or ())
        for noun in ("drawing", "tile", "sound", "template")
    }
    found = [counted(count, noun) for noun, count in counts.items() if count]
    return [f"Left out: {listed(found)}."] if found else []


def _grid_of(scene: _Scene) -> _Grid:
    grid = scene.grid
    if not isinstance(grid, _Grid):
        grid = _Grid(grid, scene.grid_type, scene.grid_distance, scene.grid_units)
    if grid.type not in (None, _GRIDLESS, _SQUARE):
        raise RefusedError(
            "That scene has a hex grid, and the bot plays on squares. "
            "Change the scene's grid to squares, and export it again."
        )
    if not 1 <= grid.size <= 100_000:
        raise damaged(KIND, f"its grid size is {grid.size:g} pixels")
    return grid


def _grid_notes(grid: _Grid) -> list[str]:
    notes = ["The scene has no grid, so one was laid over it."] if grid.type == _GRIDLESS else []
    if grid.distance not in (None, SQUARE_FEET):
        units = "".join(filter(str.isalpha, (grid.units or "")[:10])) or "ft"
        notes.append(f"The scene's squares are {grid.distance:g} {units}; here each is 5 ft.")
    return notes


def _door(number: int, wall: _Wall, segment: np.ndarray) -> Door:
    is_open = wall.ds == _OPEN or wall.move == 0
    return Door(
        id=number,
        segment=as_segment(segment),
        open=is_open,
        seen_open=is_open,
        locked=wall.ds == _LOCKED and not is_open,
        secret=wall.door == _SECRET,
        see_through=wall.blocks_sight in _SEE_THROUGH,
    )


def _figure(token: _Token, left: float, top: float, pixels: float, units: float) -> Figure:
    x, y, width = (token.x - left) / pixels, (token.y - top) / pixels, token.width or 1
    check_coordinates((x, y, width, token.elevation or 0))
    # The square under its middle, or under the middle of its top-left square if it is big.
    inset = min(max(width, 0), 1) / 2
    return Figure(
        token.name or "",
        Square(math.floor(x + inset), math.floor(y + inset)),
        Size.TINY if width <= 0.5 else _SIZES.get(min(round(width), 4), Size.MEDIUM),
        _SIDES.get(token.disposition, ENEMIES),
        bool(token.hidden),
        min(max(round((token.elevation or 0) / SQUARE_FEET) * SQUARE_FEET, 0), limits.HEIGHT),
        _shine_of(token).as_light(units),
    )


def _shine_of(token: _Token) -> Shine:
    """Return the light that a token carries, without its angle, as a token here has no facing."""
    fields = {"light": token.light, "bright": token.bright_light, "dim": token.dim_light}
    shine = readable_field(fields, "light", Shine) or Shine(
        readable_field(fields, "bright", float), readable_field(fields, "dim", float)
    )
    return replace(shine, angle=None)


def _frame(scene: _Scene, pixels: float) -> tuple[float, float, float, float]:
    background = scene.background or _Background()
    x, y = scene.shift_x or background.offset_x or 0, scene.shift_y or background.offset_y or 0
    check_coordinates((x, y))
    return -x / pixels, -y / pixels, scene.width / pixels, scene.height / pixels
