"""The 256 colours of a picture with no art in it, and how to blend within them."""

from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bot.rules.grid.ground import Terrain
from bot.views.picture import theme, tiles
from bot.views.picture.sketch import Paint
from bot.views.picture.theme import Colour

Colours = NDArray[np.float32]

_OPACITIES = 16


@cache
def colours() -> bytes:
    return bytes(_palette().getpalette() or ())


def nearest(image: Image.Image) -> NDArray[np.uint8]:
    """Return the palette index of each pixel's nearest colour."""
    return np.asarray(image.convert("RGB").quantize(palette=_palette(), dither=Image.Dither.NONE))


@lru_cache(maxsize=256)
def index_of(colour: Colour) -> int:
    return int(nearest(Image.new("RGB", (1, 1), colour))[0, 0])


@cache
def blends() -> NDArray[np.uint8]:
    """Return the table of blended colours, indexed [over, opacity * 256 + under]."""
    under = Image.frombytes("RGB", (256, 256), colours() * 256)
    over = under.transpose(Image.Transpose.TRANSPOSE)
    mixes = [nearest(Image.blend(under, over, n / (_OPACITIES - 1))) for n in range(_OPACITIES)]
    mixes[0], mixes[-1] = np.indices((256, 256), np.uint8)[::-1]
    return np.hstack(mixes)


def blend_keys(sprite: Image.Image) -> NDArray[Any]:
    """Return a sprite's indices into `blends`. They are cached on the sprite itself."""
    keys: NDArray[Any] | None = vars(sprite).get("blend_keys")
    if keys is None:
        keys = vars(sprite)["blend_keys"] = _keys(sprite)
    return keys


def _keys(sprite: Image.Image) -> NDArray[Any]:
    """Return indices into `blends`, to add to the colour beneath; or if opaque, its colours."""
    if sprite.mode == "RGB":
        return nearest(sprite)
    alpha = np.asarray(sprite if sprite.mode == "L" else sprite.getchannel("A")).astype(np.uint16)
    keys = (alpha * (_OPACITIES - 1) + 127) // 255 * 256
    if sprite.mode == "L":
        return keys
    return keys + nearest(sprite).astype(np.uint32) * (_OPACITIES * 256)


def _washed(base: Colours, washes: list[Paint]) -> Colours:
    """Return the colours, followed by each of them under each translucent wash."""
    paints = np.array(washes, np.float32)[:, None]
    washed = base + (paints[..., :3] - base) * paints[..., 3:] / 255
    return np.vstack([base, washed.reshape(-1, 3)])


@cache
def _palette() -> Image.Image:
    inks = [theme.INK, theme.ROUTE, theme.PUSH, theme.TELEPORT, theme.DANGER, theme.GOLD]
    inks += [theme.PARTY, theme.ENEMIES, theme.NEUTRAL, theme.DEAD, *theme.FACTIONS, theme.GUIDE]
    inks += [theme.WOOD, theme.SECRET, theme.LEDGE, theme.IN_RANGE, theme.WITH_DASH]
    grounds = [theme.FLOOR, *(colour for pair in theme.TERRAIN.values() for colour in pair)]
    plain = [theme.WHITE, theme.FRAME, theme.FRAME_TEXT, theme.FRAME_FAINT, theme.GLASS]
    plain += [theme.ROCK, theme.ROCK_GRAIN, theme.FOG, theme.FOG_GRID]
    plain += [colour for style in theme.ZONE_STYLES for colour in (style.ink, style.symbol)]
    plain += [colour for _, colour in theme.HEALTH.values()]
    marks: list[Paint] = [style.wash for style in theme.ZONE_STYLES]
    marks += [theme.REMEMBERED, theme.FOG_HINT, *theme.GLOOM]
    shades = [tiles.shade(base + n + 1) for base in (0, tiles.SUNKEN) for n in range(tiles.SHADES)]
    washes = [*marks, *shades]
    floors = _washed(_washed(np.array([theme.FLOOR], np.float32), washes), [theme.GRID])
    # What is climbed is nearly always raised.
    climbs = _washed(np.array(theme.TERRAIN[Terrain.CLIMB][:1], np.float32), shades[: tiles.SHADES])
    unlit = _washed(np.array([theme.FLOOR], np.float32), list(theme.GLOOM))[1:]
    unlit = _washed(_washed(unlit, [theme.REMEMBERED, theme.FOG_HINT])[2:], [theme.GRID])
    distinct = list(dict.fromkeys(inks + grounds + plain))
    exact = np.vstack([np.array(distinct, np.float32), floors, climbs[1:], unlit])

    edges: list[Paint] = [(*ink, 51 * n) for ink, n in product(inks, range(1, 5))]
    mixes = np.vstack(
        [
            _washed(np.array([theme.WHITE, theme.FLOOR, theme.FRAME], np.float32), edges),
            _washed(
                _washed(np.array([*grounds, theme.FOG], np.float32), marks + shades), [theme.GRID]
            ),
        ]
    )
    palette = Image.new("P", (1, 1))
    palette.putpalette(_filled_up(exact, mixes).round().astype(np.uint8).tobytes())
    # Pillow fills a palette's look-up table as it meets colours, unguarded, so fill it all now.
    cube = np.array(list(product(range(0, 256, 32), repeat=3)), np.uint8)
    Image.fromarray(cube[None]).quantize(palette=palette, dither=Image.Dither.NONE)
    return palette


def _filled_up(exact: Colours, mixes: Colours) -> Colours:
    """Fill the palette: the exact colours, then repeatedly the mix farthest from them all."""
    chosen = list(exact)
    errors = ((mixes[:, None] - exact) ** 2).sum(axis=2).min(axis=1)
    while len(chosen) < 256:
        chosen.append(mixes[errors.argmax()])
        errors = np.minimum(errors, ((mixes - chosen[-1]) ** 2).sum(axis=1))
    return np.array(chosen)
