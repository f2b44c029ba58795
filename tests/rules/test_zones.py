"""The shapes of areas, and what they do to those who move through them."""

import numpy as np
import pytest
from msgspec.structs import replace

from bot.rules.grid.square import COMPASS, Position, parse_square
from bot.rules.model.creature import PARTY, Mode, TurnState
from bot.rules.model.zone import Zone
from bot.rules.movement.hazards import Hazards, is_inside, triggered_when
from bot.rules.movement.speed import feet_left
from bot.rules.movement.steps import BURROWING, FLYING
from bot.rules.srd.spells import spells_of
from tests.rules.boards import draw, go, paid_steps, picture, prices, shown, spell, token, who

LANE = "a . . . . . . ."


def area(shape, size, at="A1", direction="e", **more):
    at, direction = parse_square(at), COMPASS[direction]
    return Zone(id=1, name="Area", shape=shape, size=size, at=at, direction=direction, **more)


def assert_covers(zone, expected, **creatures):
    """`o` marks what the zone covers, on a board that is otherwise as drawn."""
    scene = draw(expected.replace("o", "."), **creatures)
    drawn = np.array([row.split() for row in picture(expected).splitlines()])
    covered = scene.area(zone) & ~np.isin(drawn, ["b"])
    assert shown(np.where(covered, "o", np.where(drawn == "o", ".", drawn))) == picture(expected)


def triggered_hazards(scene, route, **how):
    steps = [(s.start, s.end, s.flying) for s in go(scene, route, **how).steps]
    return [triggered.text for triggered in Hazards(scene, token(scene)).along(steps)]


@pytest.mark.parametrize("shape", ["sphere", "cylinder"])
def test_a_round_area_holds_the_squares_whose_centres_it_holds(shape):
    expected = """
        . . . . . . . .
        . . o o o o . .
        . o o o o o o .
        . o o o o o o .
        . o o o o o o .
        . o o o o o o .
        . . o o o o . .
        . . . . . . . .
    """
    assert_covers(area(shape, 15, "E5"), expected)


def test_a_cube_runs_east_and_south():
    expected = """
        . . . .
        . o o .
        . o o .
        . . . .
    """
    assert_covers(area("cube", 10, "B2"), expected)


def test_a_cone_is_as_wide_as_it_is_far():
    expected = """
        . . . . . .
        . . . . o .
        . . o o o .
        . . o o o .
        . . . . o .
        . . . . . .
    """
    assert_covers(area("cone", 20, "B4"), expected)


@pytest.mark.parametrize(
    ("direction", "expected"),
    [
        ("e", ". . . . . . . .\n. . . b b o o o\n. . . b b o o o\n. . . . . . . ."),
        ("w", ". . . . . . . .\no o o b b . . .\no o o b b . . .\n. . . . . . . ."),
        ("s", ". . . . . . . .\n. . . b b . . .\n. . . b b . . .\n. . . o o . . ."),
    ],
)
def test_a_line_that_follows_a_creature_starts_at_the_side_it_is_aimed_from(direction, expected):
    zone = area("line", 15, direction=direction, breadth=10, follows=ord("b"))
    assert_covers(zone, expected, b=who("large"))


def test_a_wall_beside_a_creature_stops_the_line_that_follows_it():
    assert not draw("a | . .").area(area("line", 10, follows=ord("a"))).any()


def test_a_cone_can_point_along_a_diagonal():
    expected = """
        o o . . .
        o o o o .
        . o o . .
        . o . . .
        . . . . .
    """
    assert_covers(area("cone", 20, "A1", "se"), expected)


@pytest.mark.parametrize(
    ("direction", "breadth", "expected"),
    [
        ("e", 5, ". . . . .\n. o o o .\n. . . . ."),
        ("e", 10, ". o o o .\n. o o o .\n. . . . ."),
        ("s", 5, ". . .\n. o .\n. o .\n. o .\n. . ."),
        ("se", 5, ". . . .\n. o . .\n. . o .\n. . . ."),
    ],
)
def test_a_line_covers_its_length_and_width(direction, breadth, expected):
    assert_covers(area("line", 15, "B2", direction, breadth=breadth), expected)


def test_an_emanation_goes_by_grid_range_from_its_creature():
    expected = """
        . . . . . .
        . o o o o .
        . o b b o .
        . o b b o .
        . o o o o .
    """
    assert_covers(area("emanation", 5, follows=ord("b")), expected, b=who("large"))


def test_an_area_stops_at_a_wall():
    expected = """
        o o # . .
        o o # . .
        o o # . .
    """
    assert_covers(area("sphere", 20, "B2"), expected)


def test_a_creature_is_in_if_any_of_its_squares_is():
    zone = area("cube", 5, "B2")
    scene = draw("a a b\na a .", a=who("large"), zones=[zone])
    assert [is_inside(scene, token(scene, letter), zone) for letter in "ab"] == [True, False]


@pytest.mark.parametrize(
    ("zone", "highest"),
    [(area("sphere", 20), 15), (area("cube", 10), 5), (area("cylinder", 10, tall=40), 35)],
)
def test_an_areas_height_depends_on_its_shape(zone, highest):
    scenes = [draw("a", a=who(fly=30, height=z), zones=[zone]) for z in (highest, highest + 5)]
    assert [is_inside(scene, token(scene), zone) for scene in scenes] == [True, False]


def test_spike_growth_is_difficult_and_its_dice_are_totalled():
    scene = draw(LANE, zones=[spell("spike-growth", "D1", size=5)])
    assert prices(scene, "E1") == [5, 10, 10, 5]
    assert triggered_hazards(scene, "E1") == ["4d4 Piercing"]


def test_a_flier_or_a_burrower_misses_what_lies_on_the_ground():
    scene = draw(LANE, a=who(fly=30, burrow=30), zones=[spell("spike-growth", "D1", size=5)])
    for gait in (FLYING, BURROWING):
        assert prices(scene, "E1", gait=gait) == [5, 5, 5, 5]
        assert triggered_hazards(scene, "E1", gait=gait) == []


def test_a_teleport_sets_off_only_what_acts_on_entry():
    scene = draw(LANE, zones=[spell("spike-growth", "H1"), spell("web", "F1")])
    found = Hazards(scene, token(scene)).on_arrival(
        Position(0, 0, 0), Position(6, 0, 0), flying=False
    )
    assert [triggered.zone.name for triggered in found] == ["Web"]


def test_plant_growth_and_a_wall_of_thorns_cost_four_feet_a_foot():
    assert prices(draw("a . :", zones=[spell("plant-growth")]), "C1") == [20, 25]
    thorns = spell("wall-of-thorns", "C1", direction=COMPASS["s"])
    assert prices(draw(LANE, zones=[thorns]), "D1") == [5, 20, 5]


@pytest.mark.parametrize(("rules", "saves"), [("2024", 1), ("2014", 2)])
def test_entering_a_web_twice_in_a_turn_calls_for_a_second_save_only_in_2014(rules, saves):
    scene = draw(LANE, zones=[spell("web", "B1", rules)], rules=rules)
    steps = [(s.start, s.end, False) for s in go(scene, "2e 2w 1e").steps]
    [triggered] = Hazards(scene, token(scene)).along(steps)
    assert len(triggered.places) == saves


def test_a_once_a_turn_hazard_is_not_triggered_again_by_a_later_move():
    web = spell("web", "B1")
    scene = draw(LANE, a=who(turn=TurnState(hazards_met=(web.id,))), zones=[web])
    assert triggered_hazards(scene, "C1") == []


def test_a_gust_of_wind_doubles_only_steps_toward_its_source():
    scene = draw(". . a . .", zones=[spell("gust-of-wind")])
    assert prices(scene, "1e 2w") == [5, 10, 10]


def test_spirit_guardians_halve_speed_inside_and_are_not_difficult():
    guardians = spell("spirit-guardians", follows=ord("b"))
    scene = draw("a . . . . . . .\n. . . . b . . .", zones=[guardians])
    assert prices(scene, "5e") == [5] * 5
    assert paid_steps(scene, "5e") == 3


def test_spirit_guardians_spare_the_exempt_and_stop_at_the_ground():
    guardians = spell("spirit-guardians", follows=ord("b"))
    spared = spell("spirit-guardians", follows=ord("b"), exempt_sides=(PARTY,))
    scenes = [
        draw("a b", zones=[guardians]),
        draw("a b", zones=[spared]),
        draw("a b", a=who(height=-5), zones=[guardians]),
        draw("a~ b~", a=who(height=-5), zones=[guardians]),
    ]
    assert [feet_left(scene, token(scene))[Mode.WALK] for scene in scenes] == [15, 30, 30, 15]


@pytest.mark.parametrize(("rules", "moment"), [("2024", "end"), ("2014", "start")])
def test_spirit_guardians_strike_as_a_turn_ends_in_2024_and_as_it_starts_in_2014(rules, moment):
    zones = [spell("spirit-guardians", rules=rules, follows=ord("b"))]
    scene = draw("a b", zones=zones, rules=rules)
    assert [when for when in ("start", "end") if triggered_when(scene, token(scene), when)] == [
        moment
    ]
    assert triggered_when(scene, token(scene, "b"), moment) == []


def test_a_dms_note_is_told_to_whoever_enters():
    scene = draw(LANE, zones=[area("cube", 10, "C1", note="The floor clicks")])
    assert triggered_hazards(scene, "B1") == []
    assert triggered_hazards(scene, "F1") == ["The floor clicks"]


@pytest.mark.parametrize(
    "name", [name for name, known in spells_of("2024").items() if "difficult" in known.effects]
)
def test_a_spells_difficult_terrain_does_not_stack_with_rubble(name):
    assert prices(draw("a . :", zones=[spell(name)]), "C1") == [10, 10]


def test_many_zones_are_priced_for_each_mover_and_each_place_on_one_board():
    def mires(at, **more):
        mire = area("cube", 5, at, effects=("difficult",), **more)
        return [replace(mire, id=number) for number in range(12)]

    assert prices(draw(LANE, zones=mires("B1")), "D1") == [10, 5, 5]
    assert prices(draw(LANE, zones=mires("C1")), "D1") == [5, 10, 5]
    assert prices(draw(LANE, zones=mires("C1", exempt_sides=(PARTY,))), "D1") == [5, 5, 5]
    flier = draw(LANE, zones=mires("C1"), a=who(fly=30, height=10))
    assert prices(flier, "D1") == [5, 5, 5]
