"""A JPEG of the best quality that fits a number of bytes."""

from functools import cache
from io import BytesIO

from PIL import Image, JpegImagePlugin

_BEST_QUALITY, _LEAST_QUALITY = 70, 4
_GROWTH = 0.55  # the file's size grows about as this power of its quality
_COARSEST_AVERAGE = 10


def encode(image: Image.Image, most_bytes: int) -> bytes:
    """Try the best quality first. If that is too large, its size says how far to come down."""
    quality = _BEST_QUALITY
    while True:
        file = BytesIO()
        image.save(file, "JPEG", qtables=_tables(quality), optimize=quality < _BEST_QUALITY)
        if file.tell() <= most_bytes or quality == _LEAST_QUALITY:
            return file.getvalue()
        share = (most_bytes / file.tell()) ** (1 / _GROWTH)
        quality = max(_LEAST_QUALITY, min(quality - 2, int(quality * share)))


@cache
def _tables(quality: int) -> list[list[int]]:
    """Return the usual quantization tables, but with each block's average colour kept close.

    Fine detail is lost anyway at a phone's size, while a coarse average turns dark floors blotchy.
    """
    sample = BytesIO()
    Image.new("RGB", (1, 1)).save(sample, "JPEG", quality=quality)
    sample.seek(0)
    usual = JpegImagePlugin.JpegImageFile(sample).quantization.values()
    return [[min(table[0], _COARSEST_AVERAGE), *table[1:]] for table in usual]
