"""The finished image as a file: a palette PNG, or a JPEG if it holds anyone's art.

A palette PNG is several times smaller and quicker to make than one in full colour. Finding a
palette for each picture would cost more than that saves, so one is made once from the theme.
"""

from functools import cache
from io import BytesIO
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bot.views.picture import theme, tiles
from bot.views.picture.sketch import Paint

Colours = NDArray[np.float32]

_MOST_BYTES = 950_000
_QUALITIES = (86, 70, 50, 30, 10)


def as_png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.quantize(palette=_palette(), dither=Image.Dither.NONE).save(file, "PNG", compress_level=3)
    return file.getvalue()


def as_jpeg(image: Image.Image) -> bytes:
    for quality in _QUALITIES:
        file = BytesIO()
        image.save(file, "JPEG", quality=quality, subsampling=0)
        if file.tell() <= _MOST_BYTES:
            break
    return file.getvalue()


def _washed(colours: Colours, washes: list[Paint]) -> Colours:
    """The colours, and each of them under each wash."""
    paints = np.array(washes, np.float32)[:, None]
    washed = colours + (paints[..., :3] - colours) * paints[..., 3:] / 255
    return np.vstack([colours, washed.reshape(-1, 3)])


@cache
def _palette() -> Image.Image:
    inks = [theme.INK, theme.ROUTE, theme.PUSH, theme.TELEPORT, theme.DANGER, theme.GOLD]
    inks += [theme.PARTY, theme.ENEMIES, theme.NEUTRAL, theme.DEAD, *theme.FACTIONS, *theme.ZONES]
    inks += [theme.WOOD, theme.SECRET, theme.LEDGE, theme.IN_RANGE, theme.WITH_DASH]
    grounds = [theme.FLOOR, *(colour for pair in theme.TERRAIN.values() for colour in pair)]
    plain = [theme.WHITE, theme.FRAME, theme.FRAME_TEXT, theme.FRAME_FAINT, theme.GLASS]
    plain += [theme.ROCK, theme.ROCK_GRAIN, theme.FOG, theme.FOG_GRID]
    marks: list[Paint] = [(*colour, theme.ZONE_STRENGTH) for colour in theme.ZONES]
    marks += [theme.IN_RANGE_WASH, theme.WITH_DASH_WASH, theme.REMEMBERED, theme.FOG_HINT]
    shades = [tiles.shade(base + n + 1) for base in (0, tiles.SUNKEN) for n in range(tiles.SHADES)]
    floors = _washed(_washed(np.array([theme.FLOOR], np.float32), marks + shades), [theme.GRID])
    exact = np.vstack([np.array(inks + grounds + plain, np.float32), floors])

    edges: list[Paint] = [(*ink, 51 * n) for ink, n in product(inks, range(1, 5))]
    blends = np.vstack(
        [
            _washed(np.array([theme.WHITE, theme.FLOOR, theme.FRAME], np.float32), edges),
            _washed(
                _washed(np.array([*grounds, theme.FOG], np.float32), marks + shades), [theme.GRID]
            ),
        ]
    )
    palette = Image.new("P", (1, 1))
    palette.putpalette(_spread(exact, blends).round().astype(np.uint8).tobytes())
    # Pillow fills a palette's look-up table as it meets colours, unguarded, so fill it all now.
    cube = np.array(list(product(range(0, 256, 32), repeat=3)), np.uint8)
    Image.fromarray(cube[None]).quantize(palette=palette, dither=Image.Dither.NONE)
    return palette


def _spread(exact: Colours, blends: Colours) -> Colours:
    """The exact colours, then again and again the blend that is worst served, up to 256."""
    chosen = list(exact)
    errors = ((blends[:, None] - exact) ** 2).sum(axis=2).min(axis=1)
    while len(chosen) < 256:
        chosen.append(blends[errors.argmax()])
        errors = np.minimum(errors, ((blends - chosen[-1]) ** 2).sum(axis=1))
    return np.array(chosen)
