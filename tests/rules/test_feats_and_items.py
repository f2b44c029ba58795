"""What feats, class features and magic items do to speeds, steps and ranges."""

import pytest

from bot.rules.movement.jump import jump_distance
from bot.rules.movement.speed import speeds
from tests.rules.boards import draw, picture, prices, range_shown, token, who


@pytest.mark.parametrize(
    ("features", "rules", "expected"),
    [
        (["dragon-wings"], "2024", {"walk": 30, "fly": 60}),
        (["dragon-wings"], "2014", {"walk": 30, "fly": 30}),
        (["fly", "winged-boots"], "2024", {"walk": 30, "fly": 60}),
        (["gaseous-form"], "2024", {"fly": 10}),
        (["ring-of-swimming", "cloak-of-the-manta-ray"], "2024", {"walk": 30, "swim": 60}),
        (["boots-of-speed", "mobile"], "2014", {"walk": 80}),
        (["hamstring-blow", "stunning-strike"], "2024", {"walk": 7}),
        (["ring-of-free-action", "slow"], "2024", {"walk": 30}),
    ],
)
def test_features_and_items_combine_into_a_creatures_speeds(features, rules, expected):
    scene = draw("a", a=who("medium", *features), rules=rules)
    assert speeds(scene, token(scene)) == expected


def test_water_walk_crosses_water_as_solid_ground():
    assert prices(draw("a ~ ~:", a=who(has=["water-walk"])), "C1") == [5, 10]


def test_a_2014_remarkable_athlete_adds_its_strength_modifier_to_a_running_long_jump():
    scene = draw("a", a=who("medium", "remarkable-athlete", strength=16), rules="2014")
    assert [jump_distance(scene, token(scene), running=r).long for r in (True, False)] == [19, 8]


def test_a_mobile_creatures_range_ignores_difficult_terrain_only_with_a_dash():
    scene = draw("a : : : : : : :", a=who("medium", "mobile", walk=5))
    assert range_shown(scene) == "a o d d d d d ."


def test_a_range_marks_the_squares_that_enter_a_polearm_masters_reach():
    board = """
        a . . . . .
        . . . . . .
        . . . . . b
    """
    expected = """
        a o o O O O
        o o o O O O
        o o o O O .
    """
    scene = draw(board, b=who("medium", "polearm-master", reaches=(10,)))
    assert range_shown(scene) == picture(expected)
