"""The PNG encoder, on a machine that has no ISA-L."""

import io
import runpy
import sys
import zlib

import numpy as np
from PIL import Image

from bot.views.picture import png


def test_zlib_stands_in_for_isal(monkeypatch):
    monkeypatch.setitem(sys.modules, "isal", None)
    without_isal = runpy.run_path(png.__file__)
    pixels = np.arange(12, dtype=np.uint8).reshape(3, 4)

    picture = Image.open(io.BytesIO(without_isal["encode"](pixels, bytes(range(36)))))

    assert without_isal["zlib"] is zlib
    assert np.array_equal(np.asarray(picture), pixels)
