"""One square's tile. All that decides its look is packed into one integer, its code."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bot.rules.grid.ground import Terrain
from bot.views.picture import theme
from bot.views.picture.cache import TILES
from bot.views.picture.patterns import pattern
from bot.views.picture.sketch import CLEAR, Paint, Sketch

Codes = NDArray[np.int64]

# Where each field starts in a code. The terrain's own bits come first.
SHADE, ROCK_SIDES, LEDGE_SIDES, STEP_SIDES, ZONE, REACH, SIGHT = range(16, 44, 4)
SHADES = 4  # above the ground; as many again, from 8 up, are below it
SUNKEN = 8
_FIELD = 15
_PATTERN_SCALE = 16
# Turns a tile's north side into its north, east, south and west, which are bits 0 to 3.
_TURNS = (0, -90, 180, 90)


class Reach(IntEnum):
    NOW = 1
    DASH = 2
    PROVOKES = 4


class Sight(IntEnum):
    REMEMBERED = 1
    UNEXPLORED = 2
    HINTED = 3  # unexplored, as a DM sees it


def shade(level: int) -> Paint:
    if level >= SUNKEN:
        return (*theme.LOWER, 30 * (level - SUNKEN))
    return (*theme.HIGHER, 30 * level)


@TILES.keeps
def tile(code: int, scale: int, over_art: bool) -> bytes:
    """RGBA pixels: opaque, or to be laid over artwork."""
    sight = code >> SIGHT & _FIELD
    if sight == Sight.UNEXPLORED:
        image = Image.new("RGBA", (scale, scale), theme.FOG)
        _rule(image, theme.FOG_GRID)
        _mark_reach(image, code)
        return image.tobytes()
    image = Image.new("RGBA", (scale, scale), CLEAR if over_art else theme.FLOOR)
    if code & Terrain.WALL.value:
        _rock(image, over_art)
    else:
        _terrain(image, code, over_art)
        _tint(image, code, over_art)
        if not over_art:  # which has its own lines
            _rule(image, theme.GRID)
        _sides(image, code)
    if sight == Sight.REMEMBERED:
        _wash(image, theme.REMEMBERED_ART if over_art else theme.REMEMBERED)
    elif sight == Sight.HINTED:
        _wash(image, theme.FOG_HINT)
        image.alpha_composite(_fog_dots(scale))
    _mark_reach(image, code)
    return image.tobytes()


def _wash(image: Image.Image, paint: Paint) -> None:
    image.alpha_composite(Image.new("RGBA", image.size, paint))


def _rule(image: Image.Image, paint: Paint) -> None:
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


def _tint(image: Image.Image, code: int, over_art: bool) -> None:
    """Range tints only bare floor: over anything else the mix would be some third colour."""
    reach = code >> REACH & _FIELD
    if zone := code >> ZONE & _FIELD:
        _wash(image, (*theme.ZONES[zone - 1], theme.ZONE_STRENGTH))
    elif reach and not (over_art or code % (1 << ROCK_SIDES) or code >> SIGHT):
        _wash(image, theme.IN_RANGE_WASH if reach & Reach.NOW else theme.WITH_DASH_WASH)


def _mark_reach(image: Image.Image, code: int) -> None:
    if reach := code >> REACH & _FIELD:
        image.alpha_composite(_reach_marks(reach, image.width))


def _sides(image: Image.Image, code: int) -> None:
    for field in (STEP_SIDES, LEDGE_SIDES, ROCK_SIDES):
        for side, turn in enumerate(_TURNS):
            if code >> field + side & 1:
                image.alpha_composite(_side(field, turn, image.width))


@TILES.keeps
def _side(field: int, turn: int, scale: int) -> Image.Image:
    """The foot of a wall, ledge or step, drawn on the lower square."""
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


@TILES.keeps
def _reach_marks(reach: int, scale: int) -> Image.Image:
    """A dot, or a plus with a Dash. Edged in white, they show on any ground."""
    sketch, edge = Sketch(scale), (*theme.WHITE, 215)
    if reach & Reach.PROVOKES:
        sketch.polygon([(0.58, 0.04), (0.96, 0.04), (0.96, 0.42)], edge)
        sketch.polygon([(0.65, 0.06), (0.94, 0.06), (0.94, 0.35)], theme.DANGER)
    if reach & Reach.NOW:
        sketch.disc(0.5, 0.5, 0.16, edge)
        sketch.disc(0.5, 0.5, 0.125, theme.IN_RANGE)
    else:
        for width, paint in ((0.125, edge), (0.07, theme.WITH_DASH)):
            sketch.line([(0.37, 0.5), (0.63, 0.5)], width, paint)
            sketch.line([(0.5, 0.37), (0.5, 0.63)], width, paint)
    return sketch.finish()


@TILES.keeps
def _fog_dots(scale: int) -> Image.Image:
    sketch = Sketch(scale)
    for x, y in ((0.25, 0.25), (0.75, 0.75)):
        sketch.disc(x, y, 0.04, theme.FOG)
    return sketch.finish()
