"""Speeds under conditions and spells, and what each trait does to a step."""

import pytest

from bot.rules.model.creature import Condition, Mode
from bot.rules.movement.hazards import triggered_when
from bot.rules.movement.speed import feet_left, half_speed, speeds, stopped_by
from bot.rules.movement.steps import BURROWING, FLYING
from bot.rules.srd.conditions import key_of
from tests.rules.boards import EDITIONS, caused, draw, go, path, prices, spell, token, who

GHOST = who("medium", "incorporeal-movement")


def speeds_of(mover, rules="2024"):
    scene = draw("a", a=mover, rules=rules)
    return speeds(scene, token(scene))


def exhaustion(level):
    return Condition("exhaustion", level=level)


@pytest.mark.parametrize(
    ("has", "in_2024", "in_2014"),
    [
        (["incapacitated"], 30, 30),
        (["stunned"], 30, 0),
        (["surprised"], 30, 0),
        *(([name], 0, 0) for name in ("grappled", "restrained", "paralyzed", "petrified")),
        *(([name], 0, 0) for name in ("unconscious", "dead", "lethargic")),
        ([exhaustion(1)], 25, 30),
        pytest.param([exhaustion(2)], 20, 15, id="exhaustion 2"),
        ([exhaustion(5)], 5, 0),
        (["haste"], 60, 60),
        (["slow"], 15, 15),
        (["longstrider"], 40, 40),
        (["longstrider", "longstrider"], 40, 40),
        (["ray-of-frost", "slow-mastery"], 10, 10),
        (["ray-of-frost", "slow-mastery", exhaustion(4)], 0, 5),
        (["haste", "longstrider"], 80, 80),
        (["slow", exhaustion(3)], 7, 7),
        (["haste", "longstrider", "grappled"], 0, 0),
        (["freedom-of-movement", "slow", "ray-of-frost"], 30, 30),
        (["freedom-of-movement", "slow-mastery"], 20, 20),
    ],
)
def test_speed_takes_flat_changes_then_doubling_then_halving(has, in_2024, in_2014):
    assert [speeds_of(who(has=has), rules)[Mode.WALK] for rules in EDITIONS] == [in_2024, in_2014]


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_change_to_speed_applies_to_every_speed_that_a_creature_has(rules):
    assert speeds_of(who(fly=60, has=["longstrider"]), rules) == {Mode.WALK: 40, Mode.FLY: 70}


@pytest.mark.parametrize(
    ("trait", "rules", "expected"),
    [
        ("fast-movement", "2024", {"walk": 40}),
        ("heavy-armor", "2024", {"walk": 20}),
        ("unarmored-movement", "2024", {"walk": 40}),
        ("unarmored-movement-18", "2024", {"walk": 60}),
        ("roving", "2024", {"walk": 40, "climb": 40, "swim": 40}),
        ("second-story-work", "2024", {"walk": 30, "climb": 30}),
        ("second-story-work", "2014", {"walk": 30}),
        ("fly", "2024", {"walk": 30, "fly": 60}),
    ],
)
def test_class_features_add_speed_or_give_new_speeds(trait, rules, expected):
    assert speeds_of(who("medium", trait), rules) == expected


def test_the_spider_climb_spell_gives_a_climb_speed_and_the_trait_does_not():
    assert Mode.CLIMB in speeds_of(who(has=["spider-climb"]))
    assert Mode.CLIMB not in speeds_of(who("medium", "spider-climb"))


@pytest.mark.parametrize(("dashes", "left"), [(0, 0), (1, 10)])
def test_movement_already_spent_still_counts_when_speed_is_halved(dashes, left):
    scene = draw("a", a=who(has=["slow"], spent=20, dashes=dashes))
    assert feet_left(scene, token(scene)) == {Mode.WALK: left}


def test_a_dash_counts_for_every_mode():
    scene = draw("a", a=who(fly=40, spent=10, dashes=1))
    assert feet_left(scene, token(scene)) == {Mode.WALK: 50, Mode.FLY: 70}


@pytest.mark.parametrize(
    ("mover", "feet"),
    [
        (who(), 15),
        (who(dashes=1), 15),
        (who(walk=25), 12),
        (who(fly=80), 15),
        (who(walk=0, fly=50), 25),
    ],
)
def test_standing_costs_half_the_walking_speed(mover, feet):
    scene = draw("a", a=mover)
    assert half_speed(scene, token(scene)) == feet


def test_the_conditions_that_stop_a_creature_are_named():
    scene = draw("a", a=who(has=["poisoned", "slow", "restrained"]))
    assert stopped_by(scene, token(scene)) == ["restrained"]


def test_no_step_brings_the_frightened_closer():
    scene = draw(
        """
        . . . . .
        . a . . b
        . . . . .
        """,
        a=who(has=[caused("frightened", "b")]),
    )
    assert prices(scene, "1e") == "fear"
    assert prices(scene, "1n 1w") == [5, 5]
    assert prices(scene, "1w 1e") == "fear"


def test_the_frightened_go_round_their_fear():
    scene = draw(
        """
        . . . . .
        . . . . .
        a . b . .
        """,
        a=who(has=[caused("frightened", "b")]),
    )
    assert path(go(scene, "E3")) == "A2 B1 C1 D1 E2 E3"


@pytest.mark.parametrize(
    ("trait", "rules", "board", "feet"),
    [
        ("ice-walk", "2024", "a * :", [5, 10]),
        ("lands-stride", "2014", 'a " =', [5, 5]),
        ("freedom-of-movement", "2024", "a : ~", [5, 5]),
        ("freedom-of-movement", "2014", "a : ~", [5, 5]),
        ("second-story-work", "2014", "a ^ 2", [5, 15]),
        ("unarmored-movement-9", "2024", "a ^ ~", [5, 5]),
        ("unarmored-movement-6", "2024", "a ^ ~", [10, 10]),
        *((name, "2024", "a ' .", [5, 5]) for name in ("amorphous", "compression", "swarm")),
        *((name, "2014", "a ' .", [5, 5]) for name in ("air-form", "fire-form", "water-form")),
        ("mist-form", "2014", "a ' ~", "mode"),
    ],
)
def test_a_trait_changes_what_terrain_costs(trait, rules, board, feet):
    assert prices(draw(board, a=who("medium", trait), rules=rules), "2e") == feet


@pytest.mark.parametrize(
    ("trait", "zone", "feet"),
    [
        ("web-walker", "web", 5),
        ("web-walker", "grease", 10),
        ("ice-walk", "ice-storm", 5),
        ("lands-stride", "entangle", 10),
        ("freedom-of-movement", "entangle", 5),
        ("freedom-of-movement", "plant-growth", 20),
    ],
)
def test_a_trait_changes_what_a_spells_area_costs(trait, zone, feet):
    assert prices(draw("a .", a=who("medium", trait), zones=[spell(zone)]), "B1") == [feet]


def test_mist_cannot_fly_over_water_either():
    scene = draw("a ~ .", a=who("medium", "mist-form", fly=20, height=10), rules="2014")
    assert prices(scene, "2e", gait=FLYING) == "mode"


def test_an_amorphous_giant_pours_down_a_five_foot_passage_at_no_extra_cost():
    scene = draw(
        """
        a a a # . . .
        a a a . . . .
        a a a # . . .
        """,
        a=who("huge", "amorphous"),
    )
    assert prices(scene, "E1") == [5] * 5


@pytest.mark.parametrize("board", ["a # .", "a + .", "a | . ."])
def test_an_incorporeal_creature_passes_walls_as_difficult_terrain(board):
    assert prices(draw(board, a=GHOST), "C1") == [10, 5]


def test_a_large_incorporeal_creature_keeps_its_size_inside_a_wall():
    scene = draw(
        """
        a a # . .
        a a . . .
        """,
        a=who("large", "incorporeal-movement"),
    )
    assert prices(scene, "3e") == [10, 10, 5]


@pytest.mark.parametrize(("trait", "feet"), [("earth-glide", [5, 5]), ("tunneler", [10, 5])])
def test_some_burrow_through_rock_but_not_through_a_door(trait, feet):
    digger = who("medium", trait, burrow=30)
    assert prices(draw("a # .", a=digger), "C1", gait=BURROWING) == feet
    assert prices(draw("a # .", a=digger), "C1") == "wall"
    assert prices(draw("a + .", a=digger), "C1", gait=BURROWING) == "wall"


@pytest.mark.parametrize(("rules", "saves"), [("2024", 0), ("2014", 1)])
def test_aberrant_ground_is_difficult_within_ten_feet(rules, saves):
    scene = draw(". . . a b", b=who("medium", "aberrant-ground"), rules=rules)
    assert prices(scene, "2w") == [10, 5]
    assert len(triggered_when(scene, token(scene), "start")) == saves


def test_a_dead_creature_has_no_aura():
    assert prices(draw(". a b", b=who("medium", "aberrant-ground", has=["dead"])), "1w") == [5]


def test_entering_an_ooze_cube_is_a_hazard():
    assert go(draw("a . b .", b=who("medium", "ooze-cube")), "B1").hazards == 0
    assert go(draw("a . b .", b=who("medium", "ooze-cube")), "D1").hazards == 1


@pytest.mark.parametrize(
    "text", ["Land's Stride", "lands-stride", " LAND’S  stride", "lands_stride"]
)
def test_a_trait_is_known_however_it_is_typed(text):
    assert key_of(text) == "lands-stride"
