"""Decoding untrusted pictures, and encoding the copies that are kept."""

import hashlib
import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps

from bot.game import limits
from bot.game.errors import RefusedError
from bot.maps.sniffing import picture_format

KEPT_PIXELS = 16_000_000
KEPT_SIDE = 16_000
ARTWORK_BYTES = 4 * limits.MIB
TOKEN_ART_SIDE = 128
TOKEN_ART_BYTES = 8_000

_ORIENTATION = 0x0112
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_STRIP_PIXELS = 2_000_000
_BACKDROP = (128, 128, 128)  # under transparent parts: dark and light line work both show on it


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Picture:
    """A picture whose header has been checked. `size` is as it is seen, after its EXIF turn."""

    def __init__(self, data: bytes, most_pixels: int | None = limits.PICTURE_PIXELS) -> None:
        self.format = picture_format(data)
        if self.format is None:
            raise RefusedError("That file is not a PNG, JPEG or WebP picture.")
        Image.MAX_IMAGE_PIXELS = None  # the limits here are checked instead, with a clear message
        with _decoding():
            self._image: Image.Image = Image.open(io.BytesIO(data), formats=[self.format])
        self._check_pixels(most_pixels)
        if self.format == "PNG" and data.rfind(b"IEND") < 0:
            raise _truncated()
        self._orientation = self._read_orientation(data)
        self.turned = self._orientation != 1
        width, height = self._image.size
        self.size = (height, width) if self._orientation > 4 else (width, height)

    def decode(self, scale: float = 1, mode: str = "RGB") -> Image.Image:
        """Decode it upright, scaled to at most `scale` and KEPT_PIXELS. Call this only once."""
        image = self._image
        scale = min(1, scale, math.sqrt(KEPT_PIXELS / math.prod(image.size)))
        scale = min(scale, KEPT_SIDE / max(image.size))
        target = scaled(image.size, scale)
        with _decoding():
            image.draft("RGB", target)
            image.load()
            reduced = _reduced(image, target, mode)
        image.close()
        turn = _TURNS.get(self._orientation)
        return reduced if turn is None else reduced.transpose(turn)

    def _check_pixels(self, most: int | None) -> None:
        if most is None:
            return
        advice = ", or shrink it with “fivefoot convert”" if most == limits.PICTURE_PIXELS else ""
        webp = self.format == "WEBP" and most > limits.WEBP_PIXELS
        most = limits.WEBP_PIXELS if webp else most
        width, height = self._image.size
        if width * height > most:
            raise RefusedError(
                f"That picture is {width:,}×{height:,} px, over the limit of {most // 10**6} "
                f"megapixels{' for WebP' if webp else ''}. Save it smaller{advice}."
            )
        if max(width, height) > 10 * KEPT_SIDE:
            raise RefusedError(f"That picture is {width:,}×{height:,} px, too thin to be a map.")

    def _read_orientation(self, data: bytes) -> int:
        # Looking for a PNG's EXIF decodes all of it, so look only if it is there.
        if self.format == "PNG" and b"eXIf" not in data and b"profile type exif" not in data:
            return 1
        with _decoding():
            try:
                orientation = self._image.getexif().get(_ORIENTATION)
            except (SyntaxError, ValueError):
                return 1
        return orientation if isinstance(orientation, int) and orientation in _TURNS else 1


def scaled(size: tuple[int, int], scale: float) -> tuple[int, int]:
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def encode_artwork(image: Image.Image, most: int = ARTWORK_BYTES) -> tuple[bytes, tuple[int, int]]:
    """Return a JPEG of at most `most` bytes and its size, lowering quality and then size to fit."""
    data = _encoded(image, "JPEG", 85)
    if len(data) > most:
        data = _encoded(image, "JPEG", 70)
    smaller = image
    while len(data) > most and max(smaller.size) > 1:
        size = scaled(smaller.size, min(0.9, 0.97 * math.sqrt(most / len(data))) - 0.01)
        smaller = image.resize(size if size != smaller.size else (1, 1), Image.Resampling.HAMMING)
        data = _encoded(smaller, "JPEG", 70)
    return data, smaller.size


def make_token_art(data: bytes) -> bytes:
    """Crop a small square from the middle, or from higher up a portrait, where the face is."""
    picture = Picture(data, limits.TOKEN_ART_PIXELS)
    image = picture.decode(2 * TOKEN_ART_SIDE / min(picture.size), "RGBA")
    side = (TOKEN_ART_SIDE, TOKEN_ART_SIDE)
    square = ImageOps.fit(image, side, Image.Resampling.LANCZOS, centering=(0.5, 0.3))
    for quality in (88, 70, 40):
        if len(art := _encoded(square, "WEBP", quality)) <= TOKEN_ART_BYTES:
            return art
    return _encoded(_flattened(square, "RGB"), "WEBP", 10)


def _encoded(image: Image.Image, format_name: str, quality: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, format_name, quality=quality)
    return buffer.getvalue()


def _reduced(image: Image.Image, size: tuple[int, int], mode: str) -> Image.Image:
    """Resize a strip at a time, so that the largest picture is never held in memory twice."""
    result = Image.new(mode, size)
    step = image.height / size[1]
    rows = max(1, int(_STRIP_PIXELS / image.width / step))
    # The filter reads a little beyond the strip, or seams would show. A whole step needs no filter.
    margin = 0 if step.is_integer() else 2
    for top in range(0, size[1], rows):
        bottom = min(top + rows, size[1])
        first, last = max(0, int((top - margin) * step)), int((bottom + margin) * step)
        last = min(last, image.height)
        strip = _flattened(image.crop((0, first, image.width, last)), mode)
        box = (0, top * step - first, image.width, min(bottom * step, last) - first)
        strip = strip.resize((size[0], bottom - top), Image.Resampling.HAMMING, box, 1)
        result.paste(strip, (0, top))
    return result


def _flattened(image: Image.Image, mode: str) -> Image.Image:
    if image.mode.startswith("I"):  # 16 bits of grey, which a plain conversion would clip
        image = image.convert("I").point(lambda level: level * (1 / 257)).convert("L")
        image.info.clear()
    if mode == "RGB" and image.has_transparency_data:
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        image = Image.new(mode, image.size, _BACKDROP)
        image.paste(layer, mask=layer)
    return image if image.mode == mode else image.convert(mode)


def _truncated() -> RefusedError:
    return RefusedError("That picture is truncated or damaged. Save or download it again.")


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except MemoryError:
        raise
    except Exception as error:  # Pillow's decoders raise nearly every kind on a damaged file
        raise _truncated() from error
