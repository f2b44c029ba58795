from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from bot.game.state.encounter import Artwork
from bot.rules.grid.square import Square
from bot.views.picture.cache import CACHES
from bot.views.render import MissingPictureError, draw_picture
from tests.views.scenes import file_of, ground, known, mask, route, token, view


@pytest.fixture(autouse=True)
def _empty_caches():
    for each_cache in CACHES:
        each_cache.clear()


def noise(width, height):
    return np.random.default_rng(1).integers(0, 256, (height, width, 3), np.uint8)


def painted(width, height, pitch, *tokens, digest="art", left=0, **fields):
    artwork = Artwork(digest=digest, square_width=pitch, square_height=pitch, left=left)
    return known(ground(width, height), *tokens, artwork=artwork, **fields)


def test_pictures_are_asked_for_until_they_are_kept():
    shown = view(painted(6, 6, 20, token(1, "Aria", "B2", art="face")))
    pictures = {"art": file_of(noise(120, 120), "JPEG"), "face": file_of(noise(40, 60))}
    with pytest.raises(MissingPictureError) as missing:
        draw_picture(shown, {})
    assert missing.value.digests == {"art", "face"}

    first = draw_picture(shown, pictures)

    assert draw_picture(shown, {}) == first


def test_artwork_cut_for_another_crop_draws_the_same():
    table, pictures = painted(40, 12, 10.3), {"art": file_of(noise(412, 124), "JPEG")}
    here, nearby = (view(table, focus=[Square(x, 5)]) for x in (20, 16))
    cold = draw_picture(here, pictures)
    for each_cache in CACHES:
        each_cache.clear()
    draw_picture(nearby, pictures)

    assert draw_picture(here, {}) == cold


@pytest.mark.parametrize("data", [b"", b"no picture", file_of(noise(99, 99), "JPEG")[:900]])
def test_art_that_cannot_be_read_is_left_out(data):
    plain = known(ground(6, 6), token(1, "Aria", "B2"))
    broken = painted(6, 6, 20, token(1, "Aria", "B2", art="art"))

    assert draw_picture(view(broken), {"art": data}) == draw_picture(view(plain), {})


def test_artwork_lies_under_its_squares():
    pixels = np.full((120, 127, 3), 255, np.uint8)
    pixels[20:40, 47:67] = (0, 255, 0)
    table = painted(6, 6, 20, left=7)
    covered = replace(table, ground=ground(6, 6), explored=~mask(6, 6, "C2"))

    def green(shown):
        data = draw_picture(view(shown), {"art": file_of(pixels)}).data
        image = np.asarray(Image.open(BytesIO(data))).astype(int)
        return (image[..., 1] - image[..., 0] > 100).sum()

    assert green(table) == pytest.approx(56 * 56, rel=0.08)
    assert green(covered) == 0


@pytest.mark.parametrize(("side", "pitch"), [(6, 9.5), (6, 150.5), (100, 7.5)])
def test_unexplored_artwork_leaves_no_trace(side, pitch):
    pixels = noise(int(side * pitch), int(side * pitch))
    other = pixels.copy()
    other[:, int(3 * pitch) :] = 0
    other[int(3 * pitch) :] = 255
    pictures = {"one": file_of(pixels), "other": file_of(other)}
    fog = {"explored": mask(side, side, "A1:C3")}

    first, second = (
        draw_picture(view(painted(side, side, pitch, digest=digest, **fog), whole=True), pictures)
        for digest in pictures
    )

    assert first == second


def test_the_busiest_artwork_stays_under_a_megabyte():
    shown = view(painted(40, 40, 32), whole=True)

    assert len(draw_picture(shown, {"art": file_of(noise(1280, 1280), "JPEG")}).data) < 1_000_000


@pytest.mark.parametrize("overview", [False, True])
def test_a_move_over_the_busiest_artwork_stays_under_60_kb(overview):
    table = painted(24, 24, 32, token(1, "Aria", "H8"))
    shown = view(table, routes=[route("F8 G8 H8")], overview=overview)

    assert len(draw_picture(shown, {"art": file_of(noise(768, 768), "JPEG")}).data) < 60_000
