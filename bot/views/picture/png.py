"""A palette PNG. ISA-L packs it as small as Pillow does at its quick levels, ten times as fast."""

import struct

import numpy as np
from numpy.typing import NDArray

try:
    from isal import isal_zlib as zlib
except ImportError:  # it is installed only where it has a wheel
    import zlib  # type: ignore[no-redef]

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BIT_DEPTH, _PALETTE_COLOUR = 8, 3


def encode(pixels: NDArray[np.uint8], palette: bytes) -> bytes:
    height, width = pixels.shape
    rows = np.empty((height, width + 1), np.uint8)
    rows[:, 0] = 0  # each row's filter: none
    rows[:, 1:] = pixels
    chunks = (
        (b"IHDR", struct.pack(">IIBB3x", width, height, _BIT_DEPTH, _PALETTE_COLOUR)),
        (b"PLTE", palette),
        (b"IDAT", zlib.compress(rows.data, 2)),
        (b"IEND", b""),
    )
    return _SIGNATURE + b"".join(_chunk(kind, data) for kind, data in chunks)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)
