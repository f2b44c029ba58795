from dataclasses import replace
from io import BytesIO
from itertools import combinations
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from bot.game.state.encounter import Health
from bot.game.visibility.drawn_labels import labels_as_drawn
from bot.rules.grid.ground import Door, Terrain
from bot.rules.grid.square import Square
from bot.rules.model.creature import Condition
from bot.rules.model.size import Size
from bot.rules.model.zone import Zone
from bot.views.framing import picture_crop
from bot.views.map_view import RangeMark, RouteKind
from bot.views.picture import zones
from bot.views.picture.badges import badges_of
from bot.views.picture.cache import CACHES
from bot.views.picture.canvas import Canvas
from bot.views.picture.ground import tile_codes
from bot.views.picture.routes import tracks_of
from bot.views.picture.seating import seat_tokens
from bot.views.picture.surfaces import Indexed
from bot.views.picture.tiles import tile
from bot.views.picture.zoom import zoom_for
from bot.views.render import draw_picture, draw_text
from bot.views.visible import Visible
from tests.views.scenes import ground, known, mask, places, route, skirmish, token, view

BLANK = ground(6, 6)


def drawn(table, **fields):
    return draw_picture(view(table, **fields), {}).data


def in_grey(data):
    """Dark or light only, and without the legend, whose words would tell anything apart."""
    return (np.asarray(Image.open(BytesIO(data)).convert("L"))[:460] > 185).tobytes()


def seen(table, **fields):
    shown = view(table, **fields)
    return Visible(shown, picture_crop(shown))


def badges(table, **fields):
    visible = seen(table, **fields)
    return {
        s.token.name: badges_of(visible, s, zoom_for(visible).is_close)
        for s in seat_tokens(visible.tokens, visible.crop)
    }


def test_a_picture_is_the_same_whatever_the_caches_hold():
    warm = [draw_picture(skirmish(), {}) for _ in range(2)]
    for each_cache in CACHES:
        each_cache.clear()

    assert warm == [draw_picture(skirmish(), {})] * 2


def test_ids_do_not_show():
    assert draw_picture(skirmish(1), {}) == draw_picture(skirmish(58), {})
    assert draw_text(skirmish(1)) == draw_text(skirmish(58))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    start=st.tuples(st.integers(0, 60), st.integers(0, 60)),
    step=st.tuples(st.integers(-9, 9), st.integers(-9, 9)).filter(any),
    cut=st.floats(0.1, 0.9),
    fog=st.booleans(),
)
def test_how_a_wall_is_cut_up_does_not_show(start, step, cut, fog):
    x1, y1 = 10 + start[0] / 6, 10 + start[1] / 6
    x2, y2 = x1 + step[0], y1 + step[1]
    x, y = x1 + step[0] * cut, y1 + step[1] * cut
    pieces = [(x2, y2, x, y), (x1, y1, x, y), (x, y, x1, y1)]
    explored = mask(30, 30, "A1:P30") if fog else None
    whole, split = (
        view(known(ground(30, 30, walls=walls), explored=explored), focus=[Square(15, 15)])
        for walls in ([(x1, y1, x2, y2)], pieces)
    )

    assert draw_picture(whole, {}) == draw_picture(split, {})
    assert draw_text(whole) == draw_text(split)


def test_a_gap_in_a_wall_shows():
    gapped = ground(6, 6, walls=[(1, 1, 2, 1), (3, 1, 5, 1)])

    assert drawn(known(gapped)) != drawn(known(ground(6, 6, walls=[(1, 1, 5, 1)])))


def test_nothing_under_fog_shows_to_the_table():
    fog = {"explored": mask(6, 6, "A1:C6"), "in_sight": mask(6, 6, "A1:B6")}
    secrets = known(
        ground(
            6, 6, {"D1": Terrain.WALL, "D3": Terrain.PIT}, {"D3": -10, "D5": 20}, [(4, 0, 5, 5)]
        ),
        doors=(Door(id=1, segment=(3, 1, 4, 2), square=Square(3, 1)),),
        zones=(Zone(id=1, name="Web", shape="cube", size=10, at=Square(4, 4)),),
        **fog,
    )
    empty = known(BLANK, **fog)

    assert draw_picture(view(secrets), {}) == draw_picture(view(empty), {})
    assert draw_text(view(secrets)) == draw_text(view(empty))
    assert drawn(replace(secrets, for_dm=True)) != drawn(replace(empty, for_dm=True))


def test_terrain_is_told_apart_without_colour():
    kinds = [*Terrain, Terrain.RUBBLE | Terrain.SNOW, Terrain(0)]

    assert len({in_grey(drawn(known(ground(6, 6, {"C3": kind})))) for kind in kinds}) == len(kinds)


def test_sides_are_told_apart_without_colour():
    sides = ["party", "enemies", "neutral", "cult"]
    pictures = [drawn(known(BLANK, token(1, "Aria", "C3", side=side))) for side in sides]
    shapes = [np.frombuffer(in_grey(picture), bool) for picture in pictures]

    assert all((one != other).sum() > 150 for n, one in enumerate(shapes) for other in shapes[:n])


def test_every_state_has_a_look_of_its_own():
    def aria(**fields):
        return known(BLANK, token(1, "Aria", "C3", **fields), token(2, "Bram", "D3"))

    def door(**fields):
        return known(BLANK, doors=(Door(id=1, segment=(2, 2, 3, 2), **fields),), for_dm=True)

    def web(**fields):
        return known(BLANK, zones=(Zone(id=1, name="Web", shape="cube", size=10, **fields),))

    tables = [
        aria(),
        aria(size=Size.TINY),
        aria(elevation=10),
        aria(elevation=-10),
        aria(conditions=["prone"]),
        aria(conditions=["dead"]),
        aria(conditions=["grappled"]),
        aria(conditions=[Condition("grappled", 2)]),
        replace(aria(), up=(1,)),
        replace(aria(), for_dm=True, unseen=frozenset({1})),
        door(),
        door(open=True),
        door(locked=True),
        door(secret=True),
        door(square=Square(2, 2)),
        door(square=Square(2, 2), open=True),
        web(),
        web(hidden=True),
        known(ground(6, 6, walls=[(2, 2, 3, 2)])),
        known(ground(6, 6, windows=[(2, 2, 3, 2)])),
        known(ground(6, 6, heights={"C3": 5})),
        known(ground(6, 6, heights={"C3": 10})),
    ]
    marks = [{}, {"planned": True}, {"affordable": 1}, {"attacks": places("B3")}]
    marks += [{"kind": kind} for kind in ("jump", "teleport", "push")]
    pictures = [drawn(table) for table in tables]
    pictures += [drawn(aria(), routes=[route("A2 A3 B3 C3", **mark)]) for mark in marks]
    none, some = mask(6, 6), mask(6, 6, "B2")
    for masks in ((some, none, none), (none, some, none), (some, none, some)):
        pictures.append(drawn(aria(), range=RangeMark(1, *masks)))

    assert len(set(pictures)) == len(pictures)


def test_labels_that_the_font_lacks_are_numbered():
    names = ["勇者", "魔王", "ÉM", "ЯР", "#1"]
    table = known(BLANK, *(token(n, name, f"A{n + 1}", name) for n, name in enumerate(names)))

    assert list(labels_as_drawn(table.tokens.values()).values()) == ["#2", "#3", "ÉM", "ЯР", "#1"]
    picture = draw_picture(view(table), {})
    assert "魔王 (#3, party) at A2" in picture.alt
    assert picture.key.startswith("#2 is 勇者 · #3 is 魔王")


def test_four_tiny_creatures_each_get_a_corner():
    rats = [token(n, "Rat", "B2", size=Size.TINY) for n in range(4)]
    visible = seen(known(BLANK, *rats))

    seats = seat_tokens(visible.tokens, visible.crop)

    assert len({(seat.x > 1.5, seat.y > 1.5) for seat in seats}) == 4


def test_standing_on_the_dead_makes_nobody_smaller():
    table = known(BLANK, token(1, "Aria", "B2"), token(2, "Orc", "B2", conditions=["dead"]))
    visible = seen(table)

    seats = seat_tokens(visible.tokens, visible.crop)

    assert [(seat.token.name, seat.width) for seat in seats] == [("Orc", 1), ("Aria", 1)]


def test_what_has_no_room_on_a_token_is_left_to_the_legend():
    aria = token(1, "Aria", "A1", conditions=["prone", "poisoned"])
    orc = token(2, "Orc", "B1", conditions=["prone", "poisoned", "blinded"])
    stacked = token(3, "Bram", "C3"), token(4, "Bat", "C3", elevation=10)

    near = badges(known(BLANK, aria, orc, *stacked))
    far = badges(known(ground(60, 60), aria), whole=True)

    assert (near["Aria"].text, near["Aria"].in_legend) == ("Pr Po", ())
    assert (near["Orc"].text, near["Orc"].in_legend) == ("Pr +2", ["Prone", "Poisoned", "Blinded"])
    assert (near["Bat"].height, near["Bat"].in_legend) == (0, ["10 ft up"])
    assert (far["Aria"].text, far["Aria"].in_legend) == ("", ["Prone", "Poisoned"])


@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_square_shows_each_zone_that_covers_it(count):
    def middle(looks):
        cubes = (
            Zone(id=n, name="Z", shape="cube", size=30 - 5 * n, at=Square(0, 0), look=look)
            for n, look in enumerate(looks)
        )
        visible = seen(known(BLANK, zones=tuple(cubes)))
        return tile(int(tile_codes(visible, zones.styled_areas(visible))[1, 1]), 32, False)

    looks = ["fire", "ice", "web", "acid"][:count]
    others = ([*looks[:n], "thunder", *looks[n + 1 :]] for n in range(count))

    assert len({middle(each) for each in (looks, *others)}) == count + 1


def test_zones_that_overlap_differ_in_colour_and_keep_it_in_any_crop():
    cubes = [
        Zone(id=n, name="Web", shape="cube", size=10, at=Square(x, 0))
        for n, x in enumerate((0, 4, 8, 12, 30, 1))
    ]
    table = known(ground(40, 4), zones=tuple(cubes))

    whole, part = (
        {each.area.number: each.style for each in zones.styled_areas(seen(table, **fields))}
        for fields in ({"whole": True}, {"focus": [Square(30, 0)]})
    )

    assert whole[1] != whole[6]
    assert part == {5: whole[5]}


def test_a_route_that_doubles_back_has_two_lanes():
    visible = seen(known(BLANK), routes=[route("A2 B2 C2 B2 A2")])
    canvas = Canvas(Indexed((600, 600)), (0, 0), visible.crop, zoom_for(visible))

    (track,) = tracks_of(canvas, visible)

    out, turn, back = (y for _, y in track.points[1:4])
    assert back < turn < out


def test_a_squeezing_route_runs_down_the_middle_of_the_gap():
    gap = ground(6, 4, {"C1": Terrain.WALL, "C3:C4": Terrain.WALL})
    table = known(gap, token(1, "Ogre", "C2", size=Size.LARGE))
    visible = seen(table, routes=[route("A2 B2 C2", width=2)])
    canvas = Canvas(Indexed((600, 600)), (0, 0), visible.crop, zoom_for(visible))

    (track,) = tracks_of(canvas, visible)

    assert (track.points[0], track.points[-1]) == (canvas.at(1, 2), canvas.at(2.5, 1.5))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    size=st.tuples(st.integers(1, 80), st.integers(1, 80)),
    steps=st.lists(st.tuples(st.integers(-1, 3), st.integers(-1, 3)), max_size=60),
    kind=st.sampled_from(get_args(RouteKind)),
    affordable=st.none() | st.integers(0, 60),
)
def test_any_route_is_drawn_and_described(size, steps, kind, affordable):
    path = [Square(0, 0)]
    for step in steps:
        path.append(Square(*np.clip(np.add(path[-1], step), 0, np.subtract(size, 1)).tolist()))
    names = " ".join(map(str, path))
    walk = route(names, kind=kind, affordable=affordable, attacks=places(names)[::9])

    picture = draw_picture(view(known(ground(*size), token(1, "Aria", "A1")), routes=[walk]), {})

    assert f" A1 to {path[-1]}, " in picture.alt


@pytest.mark.parametrize(("width", "height"), [(1, 1), (12, 1), (1, 400), (400, 1), (400, 250)])
def test_any_map_can_be_shown_whole(width, height):
    table = known(ground(width, height), token(1, "Aria", "A1", conditions=["prone"]))

    picture = draw_picture(view(table, whole=True, routes=[route("A1")]), {})

    assert max(Image.open(BytesIO(picture.data)).size) < 2500
    assert picture.alt.startswith(f"Battle map, {width} by {height} squares. ")


def test_the_alt_text_says_what_is_where():
    alt = draw_picture(skirmish(), {}).alt

    assert "Route B6 to H6, 35 ft, provokes at F5. Aria (AR, party, to act) at H6." in alt
    assert "Web at H1:J3." in alt
    assert "Rubble at E5:E7." in alt
    assert "Ground +10 ft at L8:N10. Locked door between J2 and K2." in alt


def test_a_crowded_alt_text_keeps_the_mover():
    crowd = [token(n, f"Goblin {n}", str(Square(n % 18, n // 18))) for n in range(300)]

    alt = draw_picture(
        view(known(ground(18, 18), *crowd), routes=[route("L18 L17")], whole=True), {}
    ).alt

    assert len(alt) <= 1024
    assert "Goblin 299 " in alt


@pytest.mark.parametrize("size", [Size.LARGE, Size.HUGE, Size.GARGANTUAN])
@pytest.mark.parametrize("count", [1, 2, 3, 4, 7])
def test_every_rider_has_a_seat_of_its_own_on_the_mount(size, count):
    riders = [token(n + 1, "Rider", "B2", mount=0) for n in range(count)]
    visible = seen(known(BLANK, token(0, "Mount", "B2", size=size), *riders))

    mount, *seats = seat_tokens(visible.tokens, visible.crop)

    assert len(seats) == count
    for one, other in combinations(seats, 2):
        assert max(abs(one.x - other.x), abs(one.y - other.y)) >= one.width - 1e-9
    assert all(max(abs(s.x - mount.x), abs(s.y - mount.y)) < mount.width / 2 for s in seats)


def test_each_health_word_and_marker_shows_on_the_token_and_in_words():
    tokens = [token(1, "Orc", "C3", health=word) for word in (None, *get_args(Health))]
    tokens += [token(1, "Orc", "C3", conditions=[word]) for word in ("bloodied", "blinded")]
    tokens += [token(1, "Orc", "C3", conditions=[Condition("blessed", marker=True)])]

    pictures = [draw_picture(view(known(BLANK, each)), {}) for each in tokens]

    maps = [np.asarray(Image.open(BytesIO(picture.data)))[:460].tobytes() for picture in pictures]
    assert len(set(maps)) == len(tokens)
    assert "Orc (OR, party, Critical)" in pictures[4].alt
