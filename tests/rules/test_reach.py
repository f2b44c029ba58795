"""Reach and opportunity attacks."""

import pytest

from bot.rules.model.creature import Senses, TurnState
from bot.rules.movement.steps import BURROWING, FLYING
from bot.rules.reach import within_reach
from tests.rules.boards import EDITIONS, ally, attacks, caused, draw, spell, token, who

STRIKES, HOLDS = {"b": "B1"}, {}


def b_reaches_a(scene):
    return within_reach(scene, token(scene, "b"), token(scene))


def test_the_attack_comes_on_the_step_that_leaves_reach():
    scene = draw(
        """
        a . . . . .
        . . b . . .
        """
    )
    assert attacks(scene, "3e") == {}
    assert attacks(scene, "5e") == {"b": "D1"}


@pytest.mark.parametrize(("reach", "left"), [(10, "E1"), (5, "D1")])
def test_a_longer_reach_is_left_on_a_later_step(reach, left):
    scene = draw(
        """
        a b b . . . .
        . b b . . . .
        """,
        a=who("small"),
        b=who("large", reaches=(reach,)),
    )
    assert attacks(scene, "6e") == {"b": left}


def test_with_several_reaches_the_first_one_left_triggers():
    assert attacks(draw("b a . . .", b=who(reaches=(5, 10))), "3e") == {"b": "B1"}
    assert attacks(draw("b . a . .", b=who(reaches=(5, 10))), "2e") == {"b": "C1"}


def test_reach_is_measured_between_the_nearest_squares():
    scene = draw(
        """
        . . . . .
        . a a . .
        b a a . .
        """,
        a=who("large"),
    )
    assert attacks(scene, "1n") == {}
    assert attacks(scene, "1e") == {"b": "B2"}


@pytest.mark.parametrize("board", ["b # a .", "b . | a .", "b . ! a .", "b + a ."])
def test_reach_stops_at_a_wall_a_window_or_a_shut_door(board):
    scene = draw(board, b=who(reaches=(10,)))
    assert not b_reaches_a(scene)
    assert attacks(scene, "1e") == {}


def test_reach_goes_round_a_corner_that_leaves_a_clear_line():
    assert b_reaches_a(draw("b #\n. a"))
    assert not b_reaches_a(draw("b #\n# a"))


def test_a_long_reach_is_stopped_by_walls_too():
    assert b_reaches_a(draw("b . . . . . a", b=who(reaches=(30,))))
    assert not b_reaches_a(draw("b . . . . . . a", b=who(reaches=(30,))))
    assert not b_reaches_a(draw("b . . | . . . a", b=who(reaches=(30,))))


@pytest.mark.parametrize("diagonals", ["alternating", "exact", "double"])
def test_a_diagonal_neighbour_is_within_five_feet_whatever_diagonals_cost(diagonals):
    assert b_reaches_a(draw("b .\n. a", diagonals=diagonals))


@pytest.mark.parametrize("rules", EDITIONS)
@pytest.mark.parametrize(
    ("enemy", "result"),
    [
        pytest.param(who(), STRIKES, id="an enemy"),
        pytest.param(ally(), HOLDS, id="an ally"),
        pytest.param(who(side="neutral"), HOLDS, id="a neutral"),
        pytest.param(who(reaches=()), HOLDS, id="no melee attack"),
        pytest.param(who(reactions_spent=1), HOLDS, id="no reaction left"),
        pytest.param(who("medium", "reactive-heads", reactions_spent=4), STRIKES, id="five heads"),
        pytest.param(who("medium", "reactive-heads", reactions_spent=5), HOLDS, id="all bitten"),
        pytest.param(who(has=["blinded"], senses=Senses(blindsight=10)), STRIKES, id="blindsight"),
        pytest.param(who(has=[caused("charmed", "a")]), HOLDS, id="charmed by it"),
        pytest.param(who(has=[caused("charmed", "z")]), STRIKES, id="charmed by another"),
        *(
            pytest.param(who(has=[name]), STRIKES, id=name)
            for name in ("prone", "grappled", "restrained", "poisoned", "deafened")
        ),
        *(
            pytest.param(who(has=[name]), HOLDS, id=name)
            for name in ("incapacitated", "stunned", "paralyzed", "petrified", "unconscious")
        ),
        *(
            pytest.param(who(has=[name]), HOLDS, id=name)
            for name in ("dead", "blinded", "slow", "shocking-grasp")
        ),
    ],
)
def test_only_an_enemy_that_can_see_and_react_makes_an_opportunity_attack(rules, enemy, result):
    assert attacks(draw("b a .", b=enemy, rules=rules), "1e") == result


@pytest.mark.parametrize(
    ("senses", "result"),
    [
        (Senses(darkvision=60, tremorsense=60), HOLDS),
        (Senses(blindsight=10), STRIKES),
        (Senses(truesight=10), STRIKES),
    ],
)
def test_the_invisible_provoke_only_those_who_see_them(senses, result):
    assert attacks(draw("b a .", a=who(has=["invisible"]), b=who(senses=senses)), "1e") == result


@pytest.mark.parametrize(
    ("zone", "senses", "result"),
    [
        ("fog-cloud", Senses(truesight=30), HOLDS),
        ("fog-cloud", Senses(blindsight=10), STRIKES),
        ("darkness", Senses(darkvision=60), HOLDS),
        ("darkness", Senses(truesight=30), STRIKES),
    ],
)
def test_fog_and_darkness_hide_the_mover(zone, senses, result):
    assert attacks(draw("b a .", b=who(senses=senses), zones=[spell(zone)]), "1e") == result


@pytest.mark.parametrize("mover", [who(turn=TurnState(disengaged=True)), who("medium", "agile")])
def test_disengage_and_agile_provoke_nothing(mover):
    assert attacks(draw("b a .", a=mover), "1e") == HOLDS


def test_flyby_helps_only_in_flight():
    scene = draw("b a .", a=who("medium", "flyby", fly=60))
    assert attacks(scene, "1e", gait=FLYING) == HOLDS
    assert attacks(scene, "1e") == STRIKES


def test_flying_up_out_of_reach_provokes_and_passing_high_above_does_not():
    assert attacks(draw("b a", a=who(fly=60)), "1up") == HOLDS
    assert attacks(draw("b a", a=who(fly=60)), "2up") == STRIKES
    assert attacks(draw("a . b . .", a=who(fly=60, height=10)), "4e") == HOLDS


def test_going_underground_provokes_and_passing_underneath_does_not():
    assert attacks(draw("b a", a=who(burrow=20)), "1down") == STRIKES
    assert attacks(draw("a . b . .", a=who(burrow=20, height=-5)), "4e", gait=BURROWING) == HOLDS


def test_a_swarm_strikes_only_those_who_leave_its_own_space():
    swarm = who("medium", "swarm", reaches=(0,))
    assert attacks(draw("b a .", b=swarm), "1e") == HOLDS
    assert attacks(draw(". ab .", b=swarm), "1e") == STRIKES


def test_whoever_is_dragged_along_is_never_left():
    assert attacks(draw("b a . .", b=who(has=[caused("grappled", "a")])), "2e") == HOLDS
