"""Stored pictures: the map's artwork and the tokens' portraits.

Both are kept as small JPEGs at the size that is drawn, and are always drawn from those, so that the
result is the same whether or not they were in the cache.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from itertools import product
from threading import Lock

from PIL import Image, ImageDraw, ImageOps

from bot.game.state.encounter import Artwork
from bot.views.crop import Crop
from bot.views.picture import theme
from bot.views.picture.cache import PACKED_ART, UNPACKED_ART
from bot.views.picture.canvas import Canvas

Chunk = tuple[int, int]

_CHUNK_PIXELS = 256
_CHUNKS_AHEAD = 2  # cut around the crop while the file is open, since the next move is near
_PORTRAIT_PIXELS = 256
_FILTER = Image.Resampling.BILINEAR
_FORMATS = ("JPEG", "PNG", "WEBP")
_UNREADABLE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)
# A decoded map weighs up to 64 MB, so only one is open at a time.
_DECODING = Lock()


class MissingPictureError(Exception):
    """These stored pictures are needed, and were neither given nor in the cache."""

    def __init__(self, digests: Iterable[str]) -> None:
        self.digests = set(digests)
        super().__init__(", ".join(sorted(self.digests)))


def cached_portrait(digest: str) -> bytes | None:
    packed: bytes | None = PACKED_ART.get(digest)
    return packed


def load_portrait(digest: str, data: bytes) -> bytes | None:
    """Crop a token's art to a small square and cache it. Return None if it is unreadable."""
    try:
        with _DECODING, Image.open(BytesIO(data), formats=_FORMATS) as source:
            square = ImageOps.fit(source.convert("RGBA"), (_PORTRAIT_PIXELS, _PORTRAIT_PIXELS))
    except _UNREADABLE:
        return None
    portrait = Image.new("RGB", square.size, theme.FLOOR)
    portrait.paste(square, mask=square)
    packed = _pack(portrait, "JPEG")
    PACKED_ART.put(digest, packed)
    return packed


def cached_chunks(artwork: Artwork, crop: Crop, scale: int) -> dict[Chunk, bytes] | None:
    """Return the artwork under a crop, if all of it is in the cache."""
    grid = _chunk_grid(crop, scale)
    chunks = {chunk: PACKED_ART.get((artwork, scale, chunk)) for chunk in _each(grid)}
    return chunks if all(chunks.values()) else None


def load_chunks(
    artwork: Artwork, crop: Crop, scale: int, whole: Crop, data: bytes
) -> dict[Chunk, bytes] | None:
    """Cut the artwork under a crop from its file and cache it. Return None if unreadable."""
    needed = _chunk_grid(crop, scale)
    ahead = needed.grown(_CHUNKS_AHEAD).within(_chunk_grid(whole, scale))
    # A JPEG block that lay across two squares would carry a trace of one into the other.
    form = "PNG" if scale % 8 else "JPEG"
    with _DECODING:
        chunks = {chunk: PACKED_ART.get((artwork, scale, chunk)) for chunk in _each(ahead)}
        if not all(chunks[chunk] for chunk in _each(needed)):
            wanted = [chunk for chunk, packed in chunks.items() if not packed]
            try:
                for chunk, plate in _resized_chunks(data, artwork, wanted, scale):
                    _draw_grid(plate, scale)
                    chunks[chunk] = _pack(plate, form)
                    PACKED_ART.put((artwork, scale, chunk), chunks[chunk])
            except _UNREADABLE:
                return None
    return {chunk: chunks[chunk] for chunk in _each(needed)}


def draw_artwork(image: Image.Image, canvas: Canvas, chunks: Mapping[Chunk, bytes]) -> None:
    span = _span(canvas.scale)
    for (x, y), packed in chunks.items():
        left, top = canvas.at(x * span, y * span)
        image.paste(unpack(packed), (round(left), round(top)))


@UNPACKED_ART.cached
def unpack(packed: bytes) -> Image.Image:
    with Image.open(BytesIO(packed), formats=_FORMATS) as image:
        return image.convert("RGB")


def _pack(image: Image.Image, form: str) -> bytes:
    packed = BytesIO()
    image.save(packed, form, quality=90, subsampling=0, compress_level=1)
    return packed.getvalue()


def _span(scale: int) -> int:
    return _CHUNK_PIXELS // scale


def _chunk_grid(crop: Crop, scale: int) -> Crop:
    span = _span(scale)
    return Crop(
        crop.left // span, crop.top // span, -(-crop.right // span), -(-crop.bottom // span)
    )


def _each(grid: Crop) -> Iterable[Chunk]:
    return product(range(grid.left, grid.right), range(grid.top, grid.bottom))


def _resized_chunks(
    data: bytes, artwork: Artwork, chunks: Iterable[Chunk], scale: int
) -> Iterator[tuple[Chunk, Image.Image]]:
    """Yield the chunks at this scale one at a time, to keep memory low."""
    with Image.open(BytesIO(data), formats=_FORMATS) as source:
        full_width, full_height = source.size
        # Decoding at half the size is so much quicker that it is worth a slight enlargement.
        shrink = min(1.0, 0.75 * scale / min(artwork.square_width, artwork.square_height))
        draft = source.draft(
            "RGB", (math.ceil(full_width * shrink), math.ceil(full_height * shrink))
        )
        zoom = draft[1][2] / full_width if draft else 1
        across = artwork.left * zoom, artwork.square_width * zoom, source.width
        down = artwork.top * zoom, artwork.square_height * zoom, source.height
        span = _span(scale)
        for x, y in chunks:
            columns = _strips(*across, range(x * span, (x + 1) * span))
            rows = _strips(*down, range(y * span, (y + 1) * span))
            yield (x, y), _resample(source, columns, rows, scale)


def _resample(
    source: Image.Image, columns: list[Chunk], rows: list[Chunk], scale: int
) -> Image.Image:
    """Resize each column and then each row alone, so that no square bleeds into the next."""
    top, bottom = rows[0][0], rows[-1][1]
    narrowed = Image.new("RGB", (len(columns) * scale, bottom - top))
    for index, (first, beyond) in enumerate(columns):
        strip = source.crop((first, top, beyond, bottom))
        strip = strip if strip.mode == "RGB" else strip.convert("RGB")
        narrowed.paste(strip.resize((scale, strip.height), _FILTER), (index * scale, 0))
    plate = Image.new("RGB", (narrowed.width, len(rows) * scale))
    for index, (first, beyond) in enumerate(rows):
        strip = narrowed.crop((0, first - top, plate.width, beyond - top))
        plate.paste(strip.resize((plate.width, scale), _FILTER), (0, index * scale))
    return plate


def _draw_grid(plate: Image.Image, scale: int) -> None:
    """Draw grid lines, dark beside light so that they show on any artwork."""
    pen = ImageDraw.Draw(plate, "RGBA")
    for shift, paint in (
        ((0, theme.ART_GRID), (scale - 1, theme.ART_GRID_LIGHT)) if scale >= 16 else ()
    ):
        for x in range(shift, plate.width, scale):
            pen.line((x, 0, x, plate.height), paint)
        for y in range(shift, plate.height, scale):
            pen.line((0, y, plate.width, y), paint)


def _strips(origin: float, pitch: float, size: int, squares: range) -> list[Chunk]:
    """Return the range of pixels wholly inside each square. Any off the picture are black."""
    strips = []
    for square in squares:
        start = min(max(math.ceil(origin + square * pitch - 1e-6), -size), size)
        stop = min(math.floor(origin + (square + 1) * pitch + 1e-6), 2 * size, start + 2 * size)
        strips.append((start, max(stop, start + 1) if start < size else size + 1))
    return strips
