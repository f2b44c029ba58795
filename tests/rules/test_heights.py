"""Ledges, climbing, flying, burrowing, diving and falling."""

import pytest
from msgspec.structs import replace

from bot.rules.grid.square import Position
from bot.rules.model.creature import Mode
from bot.rules.movement.falling import Fall, fall_of
from bot.rules.movement.steps import BURROWING, FLYING
from bot.rules.scene import Scene
from tests.rules.boards import draw, go, paid_steps, path, prices, spell, token, who


def heights(found):
    return [step.end.z for step in found.steps]


def test_a_rise_or_drop_of_five_feet_is_an_ordinary_step():
    assert prices(draw("a 1 2 1 ."), "E1") == [5, 5, 5, 5]


def test_a_higher_ledge_is_climbed_foot_by_foot_on_top_of_the_step():
    assert prices(draw("a 2 ."), "C1") == [5 + 20, 5 + 20]
    assert prices(draw("a 2 .", a=who(climb=30)), "C1") == [5 + 10, 5 + 10]


def test_a_route_goes_round_a_pit_when_that_is_cheaper():
    scene = draw(
        """
        a -2 .
        . -2 .
        .  . .
        """
    )
    assert path(go(scene, "C1")) == "A2 B3 C2 C1"


def test_a_big_creature_stands_on_the_highest_ground_under_it():
    scene = draw(
        """
        a a -2 . .
        a a -2 . .
        """,
        a=who("large"),
    )
    assert heights(go(scene, "D1")) == [0, 0, 0]


def test_a_wall_is_climbed_only_where_there_is_one():
    scene = draw("a . #")
    assert prices(scene, "1up") == "mode"
    assert prices(scene, "1e 2up") == [5, 10, 10]
    assert go(scene, "B1", height=10).at == Position(1, 0, 10)


def test_a_creature_clinging_to_a_wall_climbs_down_to_go_on():
    assert prices(draw("# a . .", a=who(height=10)), "D1") == [5 + 20, 5]


def test_a_creature_clinging_to_a_cliff_climbs_the_rest_of_the_way():
    assert prices(draw("a 4 4", a=who(height=15, climb=30)), "C1") == [5 + 5, 5]


def test_spider_climb_crosses_a_ceiling():
    scene = draw("# a . . .", a=who("medium", "spider-climb", climb=30, height=10))
    assert heights(go(scene, "3e")) == [10, 10, 10]
    assert prices(scene, "3e") == [5, 5, 5]


def test_a_flier_rises_as_it_goes_as_a_diagonal_does():
    scene = draw("a . . .", a=who(fly=30))
    assert heights(go(scene, "D1", height=15)) == [5, 10, 15]
    assert prices(scene, "D1", height=15) == [5, 5, 5]
    scene = draw("a . . .", a=who(fly=30), diagonals="alternating")
    assert prices(scene, "D1", height=15) == [5, 10, 5]


def test_a_flier_ignores_the_ground_even_at_height_0_but_not_walls():
    scene = draw("a : ~ -2 . # .", a=who(fly=30))
    assert prices(scene, "E1", gait=FLYING) == [5, 5, 5, 5]
    assert prices(scene, "G1", gait=FLYING) == "wall"


def test_a_flier_on_the_ground_stays_there_unless_told():
    assert prices(draw("a : .", a=who(fly=30)), "C1") == [10, 5]


def test_a_flier_in_the_air_keeps_its_height():
    assert heights(go(draw("a . . .", a=who(fly=30, height=20)), "D1")) == [20, 20, 20]


def test_creatures_meet_only_where_their_heights_overlap():
    scene = draw("a b .", a=who(fly=30))
    assert heights(go(scene, "C1", gait=FLYING)) == [5, 0]
    assert prices(draw("a b .", b=who(fly=30, height=5)), "C1") == [5, 5]


def test_a_flier_clears_a_ridge():
    scene = draw("a . . 3 . . .", a=who(fly=30))
    assert heights(go(scene, "G1", gait=FLYING)) == [5, 10, 15, 10, 5, 0]


def test_a_flier_goes_over_a_web_when_that_is_cheaper():
    scene = draw("a . . . . . . .", a=who(fly=60), zones=[spell("web", "D1", size=10)])
    assert prices(scene, "H1", gait=FLYING) == [5] * 7


def test_a_dive_of_a_thousand_feet_is_priced():
    scene = draw("\n".join(["a" + " ." * 99, *[". " * 100] * 99]), a=who(fly=30, height=1000))
    assert go(scene, "Z20", height=0).spent == 1000


def test_range_is_the_larger_of_across_and_up():
    scene = draw("a . b c", a=who(fly=30, height=15))
    assert [scene.range_between(token(scene), token(scene, other)) for other in "bc"] == [15, 15]
    scene = draw("a . . . b", a=who(fly=30, height=15))
    assert scene.range_between(token(scene), token(scene, "b")) == 20


@pytest.mark.parametrize(("spent", "walked", "flown"), [(10, 4, 6), (20, 2, 4), (30, 0, 2)])
def test_switching_speeds_subtracts_all_the_distance_moved_so_far(spent, walked, flown):
    scene = draw("a . . . . . . . .", a=who(fly=40, spent=spent))
    assert paid_steps(scene, "I1") == walked
    assert paid_steps(scene, "I1", gait=FLYING) == flown


def test_a_burrower_passes_under_creatures_and_rubble_but_not_walls():
    scene = draw("a b : . # .", a=who(burrow=20))
    assert prices(scene, "D1", gait=BURROWING) == [5, 5, 5]
    assert heights(go(scene, "D1", gait=BURROWING))[0] == -5
    assert prices(scene, "F1", gait=BURROWING) == "wall"


def test_a_burrower_comes_up_to_reach_a_creature():
    found = go(draw("a . . b", a=who(burrow=20, height=-10)), "b")
    assert (found.at, found.spent) == (Position(2, 0, 0), 10)


def test_going_down_is_burrowing_in_earth_and_swimming_in_water():
    digger = who(burrow=20, swim=20)
    assert go(draw("a", a=digger), "1down").step.price.mode is Mode.BURROW
    assert go(draw("a~", a=digger), "1down").step.price.mode is Mode.SWIM
    assert prices(draw("a"), "1down") == "mode"


def test_a_diver_follows_the_water_however_far_round_it_goes():
    scene = draw(
        """
        a~ . ~
        ~  . ~
        ~  . ~
        ~  . ~
        ~  . ~
        ~  . ~
        ~  ~ ~
        """,
        a=who(walk=0, swim=60, height=-10),
    )
    assert heights(go(scene, "C1")) == [-10] * 12


def test_under_water_another_creatures_space_is_still_difficult():
    scene = draw("a~ b~ ~", a=who(swim=30, height=-5), b=who("tiny", height=-5), rules="2014")
    assert prices(scene, "2e") == [10, 5]


@pytest.mark.parametrize(
    ("flier", "in_2024", "in_2014"),
    [
        ({}, False, False),
        ({"has": ["prone"]}, True, True),
        ({"has": ["restrained"]}, True, True),
        ({"has": ["incapacitated"]}, True, False),
        ({"has": ["stunned"]}, True, True),
        ({"has": ["prone", "paralyzed"], "hover": True}, False, False),
        ({"has": ["prone", "fly"]}, False, False),
        ({"has": ["dead"], "hover": True}, True, True),
    ],
)
def test_a_flier_falls_when_it_cannot_fly_unless_it_hovers(flier, in_2024, in_2014):
    scenes = [draw("a", a=who(fly=30, height=20, **flier), rules=r) for r in ("2024", "2014")]
    assert [fall_of(scene, token(scene)) is not None for scene in scenes] == [in_2024, in_2014]


@pytest.mark.parametrize(("feet", "dice"), [(5, 0), (10, 1), (25, 2), (200, 20), (500, 20)])
def test_a_fall_is_a_d6_for_each_ten_feet_up_to_twenty(feet, dice):
    scene = draw("a~", a=who(height=feet))
    assert fall_of(scene, token(scene)) == Fall(feet, lands_at=0, into_water=True)
    assert fall_of(scene, token(scene)).dice == dice


def test_a_climber_holds_on_until_it_is_unconscious():
    awake, asleep = (draw("# a", a=who(height=10, has=has)) for has in ([], ["unconscious"]))
    assert fall_of(awake, token(awake)) is None
    assert fall_of(asleep, token(asleep)).feet == 10


def test_a_flier_left_between_levels_still_finds_its_way():
    scene = draw("a . .", a=who(fly=30, height=10))
    odd = replace(token(scene), elevation=12)
    assert heights(go(Scene(scene.board, scene.options, {odd.id: odd}), "C1")) == [10, 10]
