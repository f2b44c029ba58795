"""The turn's picture shows the whole fight, and a cropped one points at the rest."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from bot.game.state.offer import Offer
from bot.rules.grid.square import Square, column_name, parse_square
from bot.views.framing import LEGIBLE, picture_crop
from bot.views.out_of_view import out_of_view
from bot.views.picture import axes
from bot.views.render import draw_picture, draw_text
from bot.views.reply import Button, Choice, Menu, Message
from bot.views.visible import Visible
from bot.views.whole_map import with_whole_map_button, zoom_menu
from tests.views.scenes import ground, known, mask, route, token, view

ARIA = token(1, "Aria", "B2")


def orc(at, number=2, **fields):
    return token(number, f"Orc {number}", at, f"OR{number}", side="enemies", **fields)


def turn(table, **fields):
    return view(replace(table, up=(1,)), overview=True, **fields)


@pytest.mark.parametrize("routes", [[], [route("X14 X15 X16")]])
def test_a_turn_on_24_by_16_shows_the_whole_map_even_after_a_move(routes):
    table = known(ground(24, 16), ARIA, orc("X16"))

    assert str(picture_crop(turn(table, routes=routes))) == "A1:X16"


def test_a_turn_on_a_large_map_shows_all_of_the_living_if_that_is_legible():
    table = known(ground(90, 90), ARIA, orc("AA20"), orc("BZ80", 3, conditions=["dead"]))

    crop = picture_crop(turn(table))

    assert crop.holds(*ARIA.at)
    assert crop.holds(*parse_square("AA20"))
    assert max(crop.columns, crop.rows) <= LEGIBLE


def test_a_turn_keeps_who_is_up_and_points_at_a_mover_far_away():
    shown = turn(known(ground(90, 90), ARIA, orc("BZ2")), routes=[route("BY2 BZ2")])

    assert picture_crop(shown).holds(*ARIA.at)
    for text in (draw_picture(shown, {}).alt, draw_text(shown)):
        assert "Out of view, from Aria: Orc 2 at BZ2, 380 ft east" in text


@pytest.mark.parametrize(
    ("at", "side"), [("A45", "left"), ("CL45", "right"), ("AS1", "top"), ("AS90", "bottom")]
)
def test_an_arrow_is_on_the_edge_that_faces_its_token(at, side):
    def pixels(conditions):
        table = known(ground(90, 90), token(1, "Aria", "AS45"), orc(at, conditions=conditions))
        return np.asarray(Image.open(BytesIO(draw_picture(turn(table), {}).data)))[:600]

    alive, dead = pixels([]), pixels(["dead"])

    y, x = np.argwhere(alive != dead).mean(axis=0) / alive.shape
    assert {"left": x, "right": 1 - x, "top": y, "bottom": 1 - y}[side] < 0.15


def test_enemies_get_the_arrows_before_nearer_allies():
    allies = [token(n, "Guard", str(Square(40, n))) for n in range(10, 30)]
    shown = turn(known(ground(90, 90), ARIA, *allies, orc("BZ80")))

    found = out_of_view(Visible(shown, picture_crop(shown)))

    assert [each.token.name for each in found.tokens] == ["Orc 2"] + ["Guard"] * 7


def test_every_column_and_row_of_a_60_by_40_map_is_named(monkeypatch):
    written, name = set(), axes._name
    monkeypatch.setattr(axes, "_name", lambda text, *size: written.add(text) or name(text, *size))

    draw_picture(view(known(ground(60, 40)), whole=True), {})

    assert written == {*map(column_name, range(60)), *map(str, range(1, 41))}


@pytest.mark.parametrize(("width", "height"), [(27, 10), (100, 100), (400, 250)])
def test_the_parts_to_zoom_in_on_cover_the_map(width, height):
    parts = [choice.label for choice in zoom_menu(known(ground(width, height))).choices]

    assert len(parts) <= 25
    assert mask(width, height, *parts).all()


def test_only_explored_parts_are_offered_to_zoom_in_on():
    table = known(ground(48, 48), ARIA, explored=mask(48, 48, "A1:C3"))

    assert [(c.label, c.description) for c in zoom_menu(table).choices] == [("A1:X24", "AR")]


@pytest.mark.parametrize(
    ("rows", "has_menu", "after"),
    [
        ([], False, [1]),
        ([2], True, [3]),
        ([4], False, [4, 1]),
        ([3, 3, 3], True, [3, 3, 3, 1]),
        ([3, 4, 4, 4], True, [3, 4, 4, 5]),
        ([2, 5, 5, 5, 5], False, [3, 5, 5, 5, 5]),
    ],
)
def test_whole_map_fits_into_discords_five_rows(rows, has_menu, after):
    button, cropped = Button("Other", Offer("map")), view(known(ground(90, 90), ARIA))
    menu = Menu("Go", [Choice("There", Offer("map"))]) if has_menu else None
    message = Message("", map=cropped, rows=[[button] * count for count in rows], menu=menu)

    twice = with_whole_map_button(with_whole_map_button(message))

    assert [len(row) for row in twice.rows] == after


def test_a_picture_of_the_whole_map_has_no_such_button():
    assert not with_whole_map_button(Message("", map=view(known(ground(9, 9), ARIA)))).rows
