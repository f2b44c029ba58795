"""One square's tile. All that decides its look is packed into one integer, its code."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bot.rules.grid.ground import Terrain
from bot.views.picture import theme
from bot.views.picture.cache import TILES
from bot.views.picture.patterns import pattern
from bot.views.picture.sketch import CLEAR, Paint, Point, Sketch
from bot.views.picture.zone_symbols import zone_symbol

Codes = NDArray[np.int64]

# Where each field starts in a code. The terrain's own bits come first.
SHADE, ROCK_SIDES, LEDGE_SIDES, STEP_SIDES = range(16, 32, 4)
# Up to four zones, the topmost first, as places in theme.ZONE_STYLES, counted from 1.
ZONES = range(32, 56, 6)
GLOOM, SIGHT = 56, 58  # GLOOM is 1 in dim light, and 2 in darkness
_ZONE_FIELD, _GLOOM_FIELD = 63, 3
# For each number of zones on a square, the corners of each one's share, and its symbol's place.
_SHARES = {
    2: ((((0, 0), (1, 0), (0, 1)), (0.28, 0.28)), (((1, 0), (1, 1), (0, 1)), (0.72, 0.72))),
    3: (
        (((0, 0), (0.5, 0), (0.5, 0.5), (0, 0.8)), (0.25, 0.3)),
        (((0.5, 0), (1, 0), (1, 0.8), (0.5, 0.5)), (0.75, 0.3)),
        (((0, 0.8), (0.5, 0.5), (1, 0.8), (1, 1), (0, 1)), (0.5, 0.77)),
    ),
    4: tuple(
        (((x, y), (x + 0.5, y), (x + 0.5, y + 0.5), (x, y + 0.5)), (x + 0.25, y + 0.25))
        for y in (0, 0.5)
        for x in (0, 0.5)
    ),
}
SHADES = 4  # above the ground; as many again, from 8 up, are below it
SUNKEN = 8
_FIELD = 15
_PATTERN_SCALE = 16
# Turns a tile's north side into its north, east, south and west, which are bits 0 to 3.
_TURNS = (0, -90, 180, 90)


class Sight(IntEnum):
    REMEMBERED = 1
    UNEXPLORED = 2
    HINTED = 3  # unexplored, as a DM sees it


def shade(level: int) -> Paint:
    if level >= SUNKEN:
        return (*theme.LOWER, 30 * (level - SUNKEN))
    return (*theme.HIGHER, 30 * level)


@TILES.cached
def tile(code: int, scale: int, over_art: bool) -> bytes:
    """Return a square's RGBA pixels, which are opaque unless they go over artwork."""
    sight = code >> SIGHT & _FIELD
    if sight == Sight.UNEXPLORED:
        image = Image.new("RGBA", (scale, scale), theme.FOG)
        _draw_grid(image, theme.FOG_GRID)
        return image.tobytes()
    image = Image.new("RGBA", (scale, scale), CLEAR if over_art else theme.FLOOR)
    if code & Terrain.WALL.value:
        _rock(image, over_art)
    else:
        _terrain(image, code, over_art)
        if gloom := code >> GLOOM & _GLOOM_FIELD:
            _wash(image, (theme.GLOOM_ART if over_art else theme.GLOOM)[gloom - 1])
        _zones(image, code)
        if not over_art:  # which has its own lines
            _draw_grid(image, theme.GRID)
        _sides(image, code)
    if sight == Sight.REMEMBERED:
        _wash(image, theme.REMEMBERED_ART if over_art else theme.REMEMBERED)
    elif sight == Sight.HINTED:
        _wash(image, theme.FOG_HINT)
        image.alpha_composite(_fog_dots(scale))
    return image.tobytes()


def _wash(image: Image.Image, paint: Paint) -> None:
    image.alpha_composite(Image.new("RGBA", image.size, paint))


def _draw_grid(image: Image.Image, paint: Paint) -> None:
    scale = image.width
    if scale >= 8:
        width = 2 if scale >= 48 else 1
        lines = Image.new("RGBA", image.size, paint)
        lines.paste(CLEAR, (1, 1, scale + 1 - width, scale + 1 - width))
        image.alpha_composite(lines)


def _rock(image: Image.Image, over_art: bool) -> None:
    _wash(image, (*theme.ROCK, 190 if over_art else 255))
    if image.width >= _PATTERN_SCALE:
        image.alpha_composite(pattern(Terrain.WALL, image.width))


def _terrain(image: Image.Image, code: int, over_art: bool) -> None:
    kinds = [kind for kind in theme.TERRAIN if code & kind.value]
    patterned = image.width >= _PATTERN_SCALE
    if kinds:
        tint, ink = theme.TERRAIN[kinds[-1]]
        _wash(image, (*tint, 120 if over_art else 255))
        if not patterned:
            _wash(image, (*ink, 70))
    if level := code >> SHADE & _FIELD:
        _wash(image, shade(level))
    for kind in kinds if patterned else ():
        image.alpha_composite(pattern(kind, image.width))


def _zones(image: Image.Image, code: int) -> None:
    """Paint a square's zones. Those that overlap each take an equal share of it."""
    numbers = [number for field in ZONES if (number := code >> field & _ZONE_FIELD)]
    if len(numbers) == 1:
        is_web = theme.ZONE_STYLES[numbers[0] - 1].look == "web"
        _zone(image, numbers[0], (0.5, 0.5), size=1 if is_web else 0.5)
        return
    bare = image.copy()
    for index, number in enumerate(numbers):
        share = bare.copy()
        _zone(share, number, _SHARES[len(numbers)][index][1], size=0.36)
        for _ in range(numbers[:index].count(number)):  # another coat tells two of a kind from one
            _wash(share, (*theme.ZONE_STYLES[number - 1].ink, 60))
        image.paste(share, mask=_share(len(numbers), index, image.width) if index else None)


def _zone(image: Image.Image, number: int, middle: Point, size: float) -> None:
    style = theme.ZONE_STYLES[number - 1]
    _wash(image, style.wash)
    if image.width >= _PATTERN_SCALE:
        image.alpha_composite(zone_symbol(style.look, style.symbol, image.width, middle, size))


@TILES.cached
def _share(count: int, index: int, scale: int) -> Image.Image:
    sketch = Sketch(scale)
    sketch.polygon(list(_SHARES[count][index][0]), theme.WHITE)
    return sketch.finish().getchannel("A")


def _sides(image: Image.Image, code: int) -> None:
    for field in (STEP_SIDES, LEDGE_SIDES, ROCK_SIDES):
        for side, turn in enumerate(_TURNS):
            if code >> field + side & 1:
                image.alpha_composite(_side(field, turn, image.width))


@TILES.cached
def _side(field: int, turn: int, scale: int) -> Image.Image:
    """Return the foot of a wall, ledge or step, which is drawn on the lower square."""
    sketch = Sketch(scale)
    if field == ROCK_SIDES:
        sketch.box((0, 0, 1, 0.13), 0, (*theme.INK, 34))
        sketch.box((0, 0, 1, 0.05), 0, theme.INK)
    elif field == LEDGE_SIDES:
        sketch.box((0, 0, 1, 0.2), 0, (*theme.INK, 44))
        sketch.box((0, 0, 1, 0.055), 0, theme.INK)
        for x in (0.125, 0.375, 0.625, 0.875):
            sketch.polygon([(x - 0.06, 0), (x + 0.06, 0), (x, 0.22)], theme.INK)
    else:
        sketch.box((0, 0, 1, 0.04), 0, theme.LEDGE)
    return sketch.finish().rotate(turn)


@TILES.cached
def _fog_dots(scale: int) -> Image.Image:
    sketch = Sketch(scale)
    for x, y in ((0.25, 0.25), (0.75, 0.75)):
        sketch.disc(x, y, 0.04, theme.FOG)
    return sketch.finish()
