import io

import numpy as np
import pytest
from PIL import Image

from bot.views.picture import png


@pytest.mark.parametrize("shape", [(1, 1), (3, 7), (701, 849)])
def test_pillow_reads_back_every_pixel_and_colour(shape):
    rng = np.random.default_rng(1)
    pixels, palette = rng.integers(0, 256, shape, np.uint8), rng.bytes(768)
    data = png.encode(pixels, palette)

    Image.open(io.BytesIO(data)).verify()
    picture = Image.open(io.BytesIO(data))
    assert np.array_equal(picture, pixels)
    assert bytes(picture.getpalette()) == palette
