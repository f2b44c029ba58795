"""Zones, the areas of a cast and a token's range, in the picture and in words."""

from io import BytesIO
from typing import get_args

import numpy as np
import pytest
from PIL import Image

from bot.rules.grid.ground import Terrain
from bot.rules.grid.square import Square, parse_square
from bot.rules.model.look import Look
from bot.rules.model.zone import Hazard, Zone
from bot.views.areas import look_of
from bot.views.map_view import AreaMark, RangeMark
from bot.views.render import draw_picture, draw_text
from tests.views.scenes import ground, known, mask, token, view

BLANK = ground(6, 6)
ARIA, ORC = token(1, "Aria", "A6"), token(2, "Orc", "C3", side="enemies")
MARGIN, SCALE = 32, 72


def cube(number, at, **fields):
    return Zone(id=number, name="Spell", shape="cube", size=15, at=parse_square(at), **fields)


def inside_of(square, table, **fields):
    """The pixels of one square, less its edges."""
    image = Image.open(BytesIO(draw_picture(view(table, **fields), {}).data)).convert("RGB")
    x, y = parse_square(square)
    left, top = (image.width - 6 * SCALE) // 2 + x * SCALE, MARGIN + y * SCALE - 8
    return np.asarray(image)[top + 14 : top + SCALE - 14, left + 14 : left + SCALE - 14]


def test_each_look_is_told_apart_without_colour():
    def shape(look):
        pixels = inside_of("C3", known(BLANK, zones=(cube(1, "A1", look=look),)))
        return (pixels != pixels[2, 20]).any(axis=2).tobytes()

    assert len(set(map(shape, get_args(Look)))) == len(get_args(Look))


@pytest.mark.parametrize(
    ("fields", "look"),
    [
        ({"tags": ("magic", "web"), "effects": ("difficult",)}, "web"),
        ({"tags": ("magic", "ice"), "effects": ("difficult", "obscured")}, "ice"),
        ({"tags": ("magic", "darkness"), "effects": ("obscured",)}, "darkness"),
        ({"effects": ("obscured",)}, "fog"),
        ({"effects": ("thick", "obscured")}, "plants"),
        ({"hazard": Hazard(("step",), "Piercing", (2, 4))}, "plants"),
        ({"effects": ("difficult",)}, "plain"),
    ],
)
def test_a_zone_stored_without_a_look_gets_one_from_what_it_does(fields, look):
    assert look_of(cube(1, "A1", **fields)) == look


def test_a_square_in_two_zones_shows_both():
    fire, ice = cube(1, "A1", look="fire"), cube(2, "C3", look="ice")

    def colours(square, *zones):
        pixels = inside_of(square, known(BLANK, zones=zones)).reshape(-1, 3)
        found, counts = np.unique(pixels, axis=0, return_counts=True)
        return [tuple(colour) for colour in found[np.argsort(-counts)]]

    assert {colours("C3", fire)[0], colours("E5", ice)[0]} <= set(colours("C3", fire, ice)[:4])


def test_a_cast_names_and_marks_those_it_catches():
    def cast(*caught):
        area = AreaMark(mask(6, 6, "B2:D4"), "fire", "Fireball", caught)
        return view(known(BLANK, ARIA, ORC), areas=[area])

    assert "Fireball at B2:D4, catching Orc." in draw_picture(cast(2), {}).alt
    assert "`%` Fireball at B2:D4, catching Orc" in draw_text(cast(2))
    assert draw_picture(cast(2), {}).data != draw_picture(cast(), {}).data
    assert draw_picture(cast(2, 99), {}) == draw_picture(cast(2), {})


def test_a_lasting_spell_and_its_zone_are_drawn_as_one():
    area = AreaMark(mask(6, 6, "B2:D4"), "web", "Spell", [2])
    shown = view(known(BLANK, ORC, zones=(cube(1, "B2", look="web"),)), areas=[area])

    assert draw_picture(shown, {}).alt.count("Spell at B2:D4") == 1


def test_the_unexplored_part_of_an_area_or_range_shows_in_neither_the_picture_nor_its_crop():
    table = known(ground(40, 40), ARIA, explored=mask(40, 40, "A1:F9"))

    def views(area):
        squares, none = mask(40, 40, area), mask(40, 40)
        marks = {"areas": [AreaMark(squares)]}, {"range": RangeMark(1, squares, none, none)}
        shown = [view(table, focus=[Square(0, 5)], **fields) for fields in marks]
        return [(draw_picture(each, {}), draw_text(each)) for each in shown]

    assert views("C3:F9") == views("C3:Z30")


@pytest.mark.parametrize("square", ["B2", "E2", "C5"])
def test_a_range_leaves_the_ground_inside_it_as_it_is(square):
    table = known(ground(6, 6, {"B2": Terrain.WATER}), ARIA)
    reach = RangeMark(1, mask(6, 6, "A1:C5"), mask(6, 6, "D1:F5"), mask(6, 6, "B3:D5"))

    assert (inside_of(square, table, range=reach) == inside_of(square, table)).all()
