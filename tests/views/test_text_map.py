from textwrap import dedent

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rules.grid.ground import Door, Terrain
from bot.rules.grid.square import Square
from bot.rules.model.size import Size
from bot.rules.model.zone import Zone
from bot.views.map_view import RangeMark
from bot.views.render import draw_text
from tests.views.scenes import ground, known, mask, places, route, token, view


def block(text):
    return text.split("```")[1].strip("\n").splitlines()


def test_a_small_map_is_shown_whole_with_its_legend():
    table = known(
        ground(6, 4, {"A4": Terrain.WALL, "B1": Terrain.RUBBLE}, walls=[(4, 3, 6, 3)]),
        token(1, "Aria", "E2", conditions=["prone"]),
        token(2, "Ogre", "B3", size=Size.LARGE, side="enemies"),
        doors=(Door(id=1, segment=(4, 3, 4, 4)),),
    )

    text = draw_text(view(table, routes=[route("B2 C2 D2 E2", attacks=places("D2"))]))

    assert text == dedent(
        """\
        ```
          A B C D E F
        1 . : . . . .
        2 . ¤ * ! A .
        3 . o o . . .
                  ---
        4 # o o .+. .
        ```
        `!` provokes · `¤` start · `*` route · `+` closed door · `-` thin wall · `#` wall · `:` rubble
        `A` Aria E2 (party, Prone)
        `o` Ogre B3 (enemies, Large)
        Route B2 to E2, 15 ft, provokes at D2"""  # noqa: E501
    )


def test_a_range_marks_what_needs_a_dash_and_what_provokes():
    reach = RangeMark(1, mask(6, 1, "B1:C1"), mask(6, 1, "D1:E1"), mask(6, 1, "C1", "E1"))

    text = draw_text(view(known(ground(6, 1), token(1, "Aria", "A1")), range=reach))

    assert block(text)[1] == "1 A * ! ° ¡ ."


def test_a_route_too_long_to_fit_keeps_its_end():
    walk = route(" ".join(str(Square(x, 0)) for x in range(60)))

    text = draw_text(view(known(ground(90, 1), token(1, "Aria", "BH1")), routes=[walk]))

    assert "***A" in block(text)[-1]


def test_a_move_that_is_too_far_keeps_its_start():
    walk = route(" ".join(str(Square(x, 0)) for x in range(60)), planned=True, affordable=2)

    text = draw_text(view(known(ground(90, 1), token(1, "Aria", "A1")), routes=[walk]))

    assert block(text)[-1].startswith("1 A**×××")


def test_each_zone_has_a_symbol_and_the_smaller_lies_on_top():
    zones = (
        Zone(id=1, name="Web", shape="cube", size=5, at=Square(1, 0)),
        Zone(id=2, name="Fog", shape="cube", size=15, at=Square(0, 0)),
    )

    text = draw_text(view(known(ground(4, 1), zones=zones)))

    assert block(text)[1] == "1 ÷ % ÷ ."
    assert text.endswith("`%` Web at B1\n`÷` Fog at A1:C1")


def test_a_wide_map_has_gaps_only_for_its_thin_walls():
    walls = [(3, 0, 3, 1), (20, 0, 20, 2), (0, 1, 5, 1), (6, 1, 7, 1)]

    text = draw_text(view(known(ground(22, 2, walls=walls), token(1, "Aria", "V2"))))

    assert block(text) == [
        "  ABC DEFGHIJKLMNOPQRST UV",
        "1 ...|.................|..",
        "  ------ -",
        "2 ... .................|.A",
    ]


def test_two_routes_to_choose_from_are_named():
    cheapest = route("A1 B1 C1 D1", planned=True)
    safest = route("A1 A2 B2 C2 D1", planned=True)

    text = draw_text(view(known(ground(4, 2), token(1, "Aria", "A1")), routes=[cheapest, safest]))

    assert block(text)[1:] == ["1 A * * *", "2 ° ° ° ."]
    assert "`*` Cheapest route · `°` Safest route" in text
    assert "Safest route A1 to D1, 20 ft\nCheapest route A1 to D1, 15 ft" in text


def test_only_one_of_a_group_is_drawn_as_its_number():
    ogre = token(1, "Ogre", "A1", "OG1", side="enemies")
    first = token(2, "Orc 1", "B1", "OR1", side="enemies")
    eleventh = token(3, "Orc 11", "C1", "OR11", side="enemies")

    text = draw_text(view(known(ground(4, 1), first, eleventh, ogre, token(4, "Émile", "D1"))))

    assert block(text)[1] == "1 o 1 r E"


def test_a_range_too_wide_to_fit_fills_the_block_around_the_mover():
    reach = RangeMark(1, mask(99, 1, "A1:CU1"), mask(99, 1), mask(99, 1))

    text = draw_text(view(known(ground(99, 1), token(1, "Aria", "AX1")), range=reach))

    assert "*" * 12 + "A" + "*" * 12 in block(text)[-1]


def test_a_name_cannot_ping_or_break_the_layout():
    text = draw_text(view(known(ground(2, 1), token(1, "```@everyone <@1>", "A1", "EV"))))

    assert text.count("```") == 2
    assert "@everyone" not in text
    assert "<@1>" not in text


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    width=st.integers(1, 400),
    height=st.integers(1, 250),
    count=st.integers(1, 300),
    room=st.integers(0, 1900),
    walled=st.booleans(),
    whole=st.booleans(),
)
def test_it_always_fits_a_phone_and_its_room(width, height, count, room, walled, whole):
    squares = [
        Square((width - 1 - n % 15) % width, (height - 1 - n // 15) % height) for n in range(count)
    ]
    tokens = [token(n, f"Goblin {n}", str(at)) for n, at in enumerate(squares)]
    walls = [(x, 0, x, height) for x in range(width + 1) if walled]
    table = known(ground(width, height, walls=walls), *tokens)

    text = draw_text(view(table, focus=squares[:1], whole=whole, room=room))

    assert len(text) <= room
    if room >= 400:
        assert max(map(len, block(text))) <= 28
        assert "Goblin 0 " in text
        assert width <= 26 or text.splitlines()[-1].startswith(f"Part of a {width}×{height} map")
