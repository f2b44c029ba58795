"""The two things that a picture can be drawn on.

A palette PNG is small, sharp and quick to encode, but reducing a finished picture to a palette
costs as much again, so `Indexed` draws in the palette from the start. Anyone's art needs
`FullColour`, and a JPEG.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bot.rules.grid.ground import Mask
from bot.views.crop import runs
from bot.views.picture import jpeg, palette, png, tiles
from bot.views.picture.cache import TILES
from bot.views.picture.theme import Colour
from bot.views.picture.tiles import Codes

Box = tuple[int, int, int, int]
Pixel = tuple[int, int]


class Indexed:
    """A surface in the fixed 256-colour palette, which becomes a PNG."""

    extension = "png"

    def __init__(self, size: Pixel) -> None:
        self.size = size
        self._pixels = np.zeros(size[::-1], np.uint8)
        self._blends = palette.blends()

    def draw_tiles(self, codes: Codes, scale: int, corner: Pixel, only: Mask | None = None) -> None:
        """Put down the tiles of all the squares, or `only` of some."""
        sheet = _gather(codes, scale, np.uint8, lambda code: _indexed_tile(code, scale))
        left, top = corner
        ground = self._pixels[top : top + sheet.shape[0], left : left + sheet.shape[1]]
        if only is None:
            ground[:] = sheet
            return
        for row, first, beyond in runs(only):
            part = np.s_[row * scale : (row + 1) * scale, first * scale : beyond * scale]
            ground[part] = sheet[part]

    def fill(self, box: Box, colour: Colour) -> None:
        left, top, right, bottom = (max(0, edge) for edge in box)
        self._pixels[top:bottom, left:right] = palette.index_of(colour)

    def patch(self, image: Image.Image, corner: Pixel) -> None:
        """Copy an opaque image, which must lie wholly inside."""
        (left, top), keys = corner, palette.blend_keys(image)
        self._pixels[top : top + keys.shape[0], left : left + keys.shape[1]] = keys

    def stamp(self, sprite: Image.Image, corner: Pixel) -> None:
        self._blend(self._blends.reshape(-1), palette.blend_keys(sprite), corner)

    def stencil(self, mask: Image.Image, corner: Pixel, colour: Colour) -> None:
        self._blend(self._blends[palette.index_of(colour)], palette.blend_keys(mask), corner)

    def encode(self) -> bytes:
        return png.encode(self._pixels, palette.colours())

    def _blend(self, table: NDArray[np.uint8], keys: NDArray[Any], corner: Pixel) -> None:
        left, top = corner
        if left < 0 or top < 0:
            keys = keys[max(0, -top) :, max(0, -left) :]
            left, top = max(0, left), max(0, top)
        under = self._pixels[top : top + keys.shape[0], left : left + keys.shape[1]]
        if under.shape != keys.shape:
            keys = keys[: under.shape[0], : under.shape[1]]
        under[:] = table.take(keys + under, mode="clip")


class FullColour:
    """An RGB surface for artwork, which becomes a JPEG."""

    extension = "jpg"

    def __init__(self, size: Pixel, over_art: bool, most_bytes: int) -> None:
        self.size = size
        self._most_bytes = most_bytes
        self.image = Image.new("RGB", size)
        self._over_art = over_art

    def draw_tiles(self, codes: Codes, scale: int, corner: Pixel, only: Mask | None = None) -> None:
        wanted = np.ones(codes.shape, bool) if only is None else only
        # Blending is slow, and most squares either hide the artwork or leave it as it is.
        opaque = (codes >> tiles.SIGHT == tiles.Sight.UNEXPLORED) | (not self._over_art)
        for area, put in ((opaque, self.patch), (~opaque & (codes != 0), self.stamp)):
            for row, first, beyond in runs(area & wanted):
                sheet = self._sheet(codes[row : row + 1, first:beyond], scale)
                put(sheet, (corner[0] + first * scale, corner[1] + row * scale))

    def fill(self, box: Box, colour: Colour) -> None:
        self.image.paste(colour, box)

    def patch(self, image: Image.Image, corner: Pixel) -> None:
        self.image.paste(image, corner)

    def stamp(self, sprite: Image.Image, corner: Pixel) -> None:
        self.image.paste(sprite, corner, sprite)

    def stencil(self, mask: Image.Image, corner: Pixel, colour: Colour) -> None:
        self.image.paste(colour, corner, mask)

    def encode(self) -> bytes:
        return jpeg.encode(self.image, self._most_bytes)

    def _sheet(self, codes: Codes, scale: int) -> Image.Image:
        sheet = _gather(
            codes, scale, np.uint32, lambda code: tiles.tile(code, scale, self._over_art)
        )
        return Image.frombuffer(
            "RGBA", (sheet.shape[1], sheet.shape[0]), sheet, "raw", "RGBA", 0, 1
        )


Surface = Indexed | FullColour


def _gather(codes: Codes, scale: int, pixel: type, tile: Callable[[int], bytes]) -> NDArray[Any]:
    """Join the squares' tiles into one array of pixels."""
    distinct = sorted(set(codes.ravel().tolist()))
    strips: NDArray[Any] = np.frombuffer(b"".join(map(tile, distinct)), pixel).reshape(-1, scale)
    wanted = np.searchsorted(distinct, codes)[:, None, :] * scale + np.arange(scale)[:, None]
    return strips.take(wanted, axis=0, mode="clip").reshape(len(codes) * scale, -1)


@TILES.cached
def _indexed_tile(code: int, scale: int) -> bytes:
    tile = Image.frombytes("RGBA", (scale, scale), tiles.tile(code, scale, False))
    return palette.nearest(tile).tobytes()
