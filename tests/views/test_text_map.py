from textwrap import dedent

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rules.ground import Door, Terrain
from bot.rules.size import Size
from bot.rules.square import Square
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
        `!` provokes · `*` route · `¤` start · `+` closed door · `-` thin wall · `#` wall · `:` rubble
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

    text = draw_text(view(table, focus=squares[:1], whole=whole), room)

    assert len(text) <= room
    if room >= 400:
        assert max(map(len, block(text))) <= 28
        assert "Goblin 0 " in text
