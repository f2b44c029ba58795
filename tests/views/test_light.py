"""Bright, dim and dark in the picture, its alt text and the text map."""

import io

from PIL import Image

from bot.views.map_view import MapView
from bot.views.render import draw_picture, draw_text
from tests.game.conftest import new_table, table

__all__ = ["new_table", "table"]


def view_of(table, settings):
    table.draw("a . . . . . . .", settings, a="Aria owner:ann light:candle")
    table.does("dm", "/mark add light H1 source:hood down")
    return MapView(table.ann("/map").messages[0].map.known, "picture")


def brightest_pixels(view):
    image = Image.open(io.BytesIO(draw_picture(view, {}).data)).convert("L")
    return sum(image.histogram()[225:])


def test_the_text_map_has_a_symbol_for_each_level_of_light(table):
    text = draw_text(view_of(table, "light:dark"))
    assert "A . · ¬ ¬ ¬ · ·" in text
    assert "`¬` dark · `·` dim light · `.` bright light" in text


def test_the_alt_text_says_where_the_light_is_and_who_carries_it(table):
    alt = draw_picture(view_of(table, "light:dark"), {}).alt
    assert "with Candle) at A1" in alt
    assert (
        "Bright light at A1:B1. Dim light at C1, G1, H1. Dark at D1:F1. Fixed lights at H1." in alt
    )


def test_a_bright_map_says_nothing_of_light_and_a_dark_one_is_shaded(new_table):
    bright, dark = (view_of(new_table(), f"light:{level}") for level in ("bright", "dark"))
    assert "light" not in draw_text(bright) + draw_picture(bright, {}).alt
    assert brightest_pixels(dark) < brightest_pixels(bright) / 2
