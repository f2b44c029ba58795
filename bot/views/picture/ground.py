"""The ground: a tile for each square, the fog over it, and its heights."""

import numpy as np

from bot.rules.grid.ground import Mask, Terrain
from bot.views.picture import theme, tiles
from bot.views.picture.canvas import Canvas
from bot.views.picture.lettering import pill
from bot.views.picture.light import shade_unlit
from bot.views.picture.tiles import Codes, Sight
from bot.views.picture.zones import StyledArea
from bot.views.visible import Visible

_STEP = 5  # feet; a greater rise is a ledge
_SHADE_HEIGHTS = (0, 5, 10, 20)
_PLACES_TRIED = 12
_ALL, _FIRST, _LAST = slice(None), slice(None, -1), slice(1, None)
# The squares that have a neighbour to the north, east, south and west, and those neighbours.
_NEIGHBOURS = (
    ((_LAST, _ALL), (_FIRST, _ALL)),
    ((_ALL, _FIRST), (_ALL, _LAST)),
    ((_FIRST, _ALL), (_LAST, _ALL)),
    ((_ALL, _LAST), (_ALL, _FIRST)),
)


def tile_codes(visible: Visible, areas: list[StyledArea]) -> Codes:
    """Return the code of each square's tile, which says all that is drawn on it."""
    known, crop = visible.known, visible.crop
    codes = visible.cells["kinds"].astype(np.int64)
    rock = codes & Terrain.WALL.value != 0
    if rock.any():
        for side, (here, there) in enumerate(_NEIGHBOURS):
            codes[here] |= rock[there] << np.int64(tiles.ROCK_SIDES + side)
    if visible.cells["height"].any():
        _add_relief(codes, visible.cells["height"].astype(np.int64), visible.shown & ~rock)
    if areas:
        layers = np.zeros((len(tiles.ZONES), *codes.shape), np.int64)
        for area, style, _ in (each for each in areas if each.is_filled):
            layers[1:, area.squares] = layers[:-1, area.squares]
            layers[0, area.squares] = style + 1
        for field, layer in zip(tiles.ZONES, layers, strict=True):
            codes |= layer << field
    shade_unlit(codes, visible)
    codes[rock] = Terrain.WALL.value
    if known.explored is not None:
        explored = known.explored[crop.slices]
        if known.in_sight is not None:
            codes[explored & ~known.in_sight[crop.slices] & ~rock] |= (
                Sight.REMEMBERED << tiles.SIGHT
            )
        if known.for_dm:
            codes[~explored & ~rock] |= Sight.HINTED << tiles.SIGHT
        else:
            codes[~visible.shown] = Sight.UNEXPLORED << tiles.SIGHT
    return codes


def _add_relief(codes: Codes, heights: Codes, floor: Mask) -> None:
    levels = np.searchsorted(_SHADE_HEIGHTS, np.abs(heights)) + tiles.SUNKEN * (heights < 0)
    codes |= np.where(codes & Terrain.PIT.value, 0, levels) << tiles.SHADE
    for side, (here, there) in enumerate(_NEIGHBOURS):
        rise = (heights[there] - heights[here]) * floor[there]
        field = np.where(rise > _STEP, tiles.LEDGE_SIDES, tiles.STEP_SIDES)
        codes[here] |= (rise > 0) << field + side


def cover_unexplored(canvas: Canvas, visible: Visible, codes: Codes) -> None:
    """Lay the fog again, over the parts of walls that run on into it."""
    if not visible.shown.all():
        canvas.surface.draw_tiles(codes, canvas.scale, canvas.box[:2], only=~visible.shown)


def name_heights(canvas: Canvas, visible: Visible) -> None:
    """Write the height once on each stretch of ground that is not at height 0."""
    heights = visible.cells["height"]
    if not canvas.is_close or not heights.any():
        return
    raised = (heights != 0) & (visible.cells["kinds"] & Terrain.WALL.value == 0)
    unnamed = {(x, y): int(heights[y, x]) for y, x in np.argwhere(raised).tolist()}
    while unnamed:
        stretch = [next(iter(unnamed))]
        feet = unnamed.pop(stretch[0])
        for x, y in stretch:
            for beside in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
                if unnamed.get(beside) == feet:
                    del unnamed[beside]
                    stretch.append(beside)
        sprite = pill(f"{feet:+}".replace("-", "−"), canvas.points(8), theme.FLOOR, theme.LEDGE)
        canvas.tag(sprite, (canvas.in_crop(x + 0.5, y + 0.5) for x, y in stretch[:_PLACES_TRIED]))
