"""A map's artwork: the copy that is kept, and where the squares lie on it."""

import math
from contextlib import suppress

from msgspec.structs import replace
from PIL import Image

from bot.game.errors import RefusedError
from bot.game.state.encounter import Artwork
from bot.maps.grid import Grid, grid_of_squares
from bot.maps.grid_lines import find_lines
from bot.maps.line_spacing import Lines
from bot.maps.pictures import (
    ARTWORK_BYTES,
    KEPT_PIXELS,
    KEPT_SIDE,
    TOKEN_ART_BYTES,
    TOKEN_ART_SIDE,
    Picture,
    digest_of,
    encode_artwork,
    make_token_art,
    scaled,
)

KEPT_SQUARE = 100  # pixels
_SHARP_SQUARE = 64  # about the largest that a square is ever drawn
# A picture's grid may turn out to be finer than it was first given, so this much is always kept.
_KEPT_FOR_CORRECTION = 2000  # pixels along the longer side


def scale_for(grid: Grid, size: tuple[int, int], certain: bool) -> float:
    side = min(grid.square_width, grid.square_height)
    scale = KEPT_SQUARE / side
    # Scaling by exactly a half or a third is several times faster on a large picture.
    step = math.ceil(side / KEPT_SQUARE)
    if math.prod(size) > KEPT_PIXELS and side / step >= _SHARP_SQUARE:
        scale = 1 / step
    return scale if certain else max(scale, _KEPT_FOR_CORRECTION / max(size))


def keep(image: Image.Image, size: tuple[int, int], grid: Grid) -> tuple[Artwork, bytes]:
    """Encode `image` for storing. It is a scaled copy of an upload of `size`.

    `grid` is in the upload's pixels.
    """
    data, kept = encode_artwork(image)
    return laid_over(digest_of(data), kept, size, grid), data


def shrunk(image: Image.Image, size: tuple[int, int], scale: float) -> Image.Image:
    target = scaled(size, scale)
    return image.resize(target, Image.Resampling.HAMMING) if target[0] < image.width else image


def laid_over(digest: str, kept: tuple[int, int], size: tuple[float, float], grid: Grid) -> Artwork:
    across, down = kept[0] / size[0], kept[1] / size[1]
    return Artwork(
        digest=digest,
        square_width=grid.square_width * across,
        square_height=grid.square_height * down,
        left=grid.left * across,
        top=grid.top * down,
        upload_scale=across,
    )


def reencoded(artwork: Artwork, data: bytes, most_bytes: int) -> tuple[Artwork, bytes]:
    picture = Picture(data)
    data, kept = encode_artwork(picture.decode(), most_bytes)
    grid = Grid(0, 0, artwork.square_width, artwork.square_height, artwork.left, artwork.top)
    smaller = laid_over(digest_of(data), kept, picture.size, grid)
    return replace(smaller, upload_scale=smaller.upload_scale * artwork.upload_scale), data


def drawn_grids(image: Image.Image, size: tuple[int, int]) -> tuple[list[Grid], bool]:
    """Return the grids that may be drawn on `image`, best first, and whether the first is sure.

    They are in the pixels of the upload, of which `image` is a scaled copy.
    """
    guesses, sure = find_lines(image)
    grids = []
    for lines in guesses:
        with suppress(RefusedError):  # lines too fine to be a map's grid are only a texture
            grids.append(_grid_along(lines, size, size[0] / image.width))
    return grids, sure and bool(grids)


def _grid_along(lines: Lines, size: tuple[int, int], scale: float) -> Grid:
    side, left, top = (length * scale for length in lines)
    slack = max(0.06 * side, 2 * scale)
    left, top = (first - side if first > side - 2 * slack else first for first in (left, top))
    columns, rows = round(size[0] / side), round(size[1] / side)
    misses = (left, top, left + columns * side - size[0], top + rows * side - size[1])
    if all(math.fabs(miss) <= slack for miss in misses):
        grid = grid_of_squares(size[0] / columns, size)
        return Grid(grid.columns, rows, grid.square_width, size[1] / rows)
    return grid_of_squares(side, size, left, top)


def admitted_artwork(artwork: Artwork, data: bytes) -> tuple[Artwork, bytes]:
    """Check an export's artwork, and encode it again if it is beyond an import's limits."""
    picture = _verified(artwork.digest, data)
    small = math.prod(picture.size) <= 1.01 * KEPT_PIXELS and max(picture.size) <= KEPT_SIDE
    if picture.format != "JPEG" or picture.turned or not small or len(data) > ARTWORK_BYTES:
        return reencoded(artwork, data, ARTWORK_BYTES)
    picture.decode(1 / 8)
    return artwork, data


def admitted_token_art(digest: str, data: bytes) -> tuple[str, bytes]:
    picture = _verified(digest, data)
    if max(picture.size) > TOKEN_ART_SIDE or len(data) > TOKEN_ART_BYTES:
        data = make_token_art(data)
    else:
        picture.decode()
    return digest_of(data), data


def _verified(digest: str, data: bytes) -> Picture:
    if digest_of(data) != digest:
        raise RefusedError(
            "That export is damaged: a picture in it does not match its digest. Export it again."
        )
    return Picture(data)
