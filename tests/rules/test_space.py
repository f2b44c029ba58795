"""Sizes, corners, walls and tight places."""

import pytest

from bot.rules.model.size import Size
from tests.rules.boards import EDITIONS, draw, go, path, prices, token, who

TUNNEL = """
    a a # # . .
    a a . . . .
"""


def test_each_size_is_from_one_to_four_squares_wide():
    assert [size.width for size in Size] == [1, 1, 1, 2, 3, 4]


@pytest.mark.parametrize(("footprint", "feet"), [("any", [10, 10, 5]), ("entered", [10, 5, 5])])
def test_a_large_mover_pays_for_a_difficult_square_while_it_covers_it(footprint, feet):
    scene = draw(
        """
        a a : . .
        a a . . .
        """,
        a=who("large"),
        footprint=footprint,
    )
    assert prices(scene, "3e") == feet


def test_a_big_mover_pays_once_however_much_of_it_is_in_rubble_or_water():
    scene = draw(
        """
        a a : . ~
        a a : . .
        """,
        a=who("large"),
    )
    assert prices(scene, "3e") == [10, 10, 10]


def test_any_square_of_a_big_mover_meets_a_blocker():
    scene = draw(
        """
        a a . . .
        a a b . .
        """,
        a=who("large"),
    )
    assert prices(scene, "D1") == "creature"


def test_one_wall_square_beside_a_diagonal_blocks_it():
    scene = draw(
        """
        a #
        . .
        """
    )
    assert prices(scene, "1se") == "wall"
    assert path(go(scene, "B2")) == "A2 B2"


def test_the_end_of_a_thin_wall_blocks_a_diagonal():
    scene = draw(
        """
        a | .
        .   .
        """
    )
    assert path(go(scene, "B1")) == "A2 B2 B1"


def test_creatures_never_block_a_diagonal():
    scene = draw(
        """
        a b
        c .
        """
    )
    assert prices(scene, "B2") == [5]


def test_a_corner_blocks_any_square_of_a_footprint():
    scene = draw(
        """
        a a #
        a a .
        . . .
        """,
        a=who("large"),
    )
    assert prices(scene, "1se") == "wall"


def test_a_slanting_wall_separates_the_squares_on_either_side():
    scene = draw(
        """
        a . . .
        . . . .
        . . . .
        """,
        walls=[(3.2, 0, 0.7, 3)],
    )
    assert prices(scene, "B1") == [5]
    assert prices(scene, "D3") == "wall"


def test_a_step_off_the_map_is_refused():
    assert prices(draw("a ."), "2e") == "edge"


@pytest.mark.parametrize(
    ("board", "feet"), [("a + .", "wall"), ("a / .", [5, 5]), ("a ! . .", "wall")]
)
def test_a_shut_door_or_a_window_is_a_wall_and_an_open_door_is_not(board, feet):
    assert prices(draw(board), "C1") == feet


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_large_creature_squeezes_down_a_five_foot_passage(rules):
    scene = draw(TUNNEL, a=who("large"), rules=rules)
    assert path(go(scene, "E1")) == "B2 C2 D2 E2 E1"
    assert prices(scene, "E1") == [10, 10, 10, 10, 5]


@pytest.mark.parametrize(("rules", "feet"), [("2024", 10), ("2014", 15)])
def test_squeezing_through_rubble_stacks_only_in_2014(rules, feet):
    assert prices(draw("a :", a=who("large"), rules=rules), "B1") == [feet]
    assert prices(draw("a ':", rules=rules), "B1") == [feet]


def test_a_squeezed_creature_fills_the_smaller_footprint():
    scene = draw(
        """
        . . # # . .
        . . a . . .
        """,
        a=who("large"),
    )
    assert scene.body(token(scene)).width == 1


def test_a_huge_creature_does_not_fit_a_five_foot_passage():
    scene = draw(
        """
        a a a # . . .
        a a a . . . .
        a a a # . . .
        """,
        a=who("huge"),
    )
    assert prices(scene, "E1") == "wall"


def test_nobody_squeezes_to_slip_past_a_creature():
    scene = draw(
        """
        a a . b . . .
        a a . . . . .
        """,
        a=who("large"),
    )
    assert prices(scene, "F1") == "creature"


@pytest.mark.parametrize(("size", "feet"), [("small", [5]), ("medium", [10]), ("large", "narrow")])
def test_a_narrow_opening_slows_one_size_larger_and_stops_the_rest(size, feet):
    assert prices(draw("a '", a=who(size)), "1e") == feet
