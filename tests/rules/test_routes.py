"""Which route is chosen, and the range that routes add up to."""

import math

import pytest

from bot.rules.grid.square import Square
from bot.rules.movement.steps import FLYING
from bot.rules.pathfinding.budget import SearchTooLongError
from bot.rules.pathfinding.router import NoRouteError
from tests.rules.boards import (
    ally,
    draw,
    go,
    go_safely,
    paid_steps,
    path,
    picture,
    range_shown,
    spell,
    who,
)

GUARDED = """
    . . b . .
    a . . . .
    . . . . .
"""
SENTRY = """
    a . . . .
    . . b . .
    . . . . .
    . . . . .
    . . . . .
"""


def winding(lanes):
    """One corridor, doubling back on itself, 100 squares a lane."""
    rows = []
    for lane in range(lanes):
        rows += [". " * 100, "# " * 99 + "." if lane % 2 == 0 else ". " + "# " * 99]
    return draw("a" + "\n".join(rows)[1:])


def test_the_cheapest_route_goes_round_rubble():
    scene = draw(
        """
        a : : .
        . . . .
        """
    )
    assert path(go(scene, "D1")) == "B2 C2 D1"


def test_a_tie_goes_to_the_route_with_fewer_opportunity_attacks():
    assert path(go(draw(GUARDED), "E2")) == "B3 C3 D3 E2"


def test_a_tie_in_attacks_goes_to_the_route_with_fewer_hazards():
    trap = spell("grease", "C2", size=5, effects=())
    found = go(draw(GUARDED.replace("b", "#"), zones=[trap]), "E2")
    assert (found.hazards, found.spent) == (0, 20)


def test_an_attack_is_worse_than_a_hazard():
    found = go(draw(GUARDED, zones=[spell("grease", "C3", size=5, effects=())]), "E2")
    assert (found.attackers, found.hazards) == (set(), 1)


def test_a_tie_in_attacks_and_hazards_goes_to_the_straightest_route():
    scene = draw(
        """
        a . . . . . .
        . . . . . . .
        . . . . . . .
        """
    )
    assert path(go(scene, "G1")) == "B1 C1 D1 E1 F1 G1"
    assert path(go(scene, "G3")) == "B1 C2 D2 E2 F3 G3"


def test_the_safest_route_is_a_detour_that_the_movement_left_can_pay_for():
    for speed, feet, attackers in ((40, 40, 0), (35, 20, 1)):
        found = go_safely(draw(SENTRY, a=who(walk=speed)), "E1")
        assert (found.spent, len(found.attackers)) == (feet, attackers)


def test_the_safest_route_keeps_back_enough_for_the_later_legs():
    found = go_safely(draw(SENTRY, a=who(walk=40)), "E1 E3")
    assert all(step.affordable for step in found.steps)


def test_there_is_no_safest_route_to_a_square_that_is_too_far():
    assert go_safely(draw(SENTRY, a=who(walk=10)), "E1") is None


def test_a_search_that_uses_up_its_share_of_the_budget_still_finds_a_cheapest_route(monkeypatch):
    monkeypatch.setattr("bot.rules.pathfinding.astar._BUDGET_SHARE", 0)
    found = go_safely(draw(SENTRY, a=who(walk=40)), "E1")
    assert (found.spent, found.attackers) == (20, {ord("b")})


def test_a_longer_route_that_the_mover_can_pay_for_beats_a_cheaper_one_that_it_cannot():
    scene = draw(
        """
        a . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        """,
        a=who(walk=45),
        zones=[spell("spirit-guardians", "G1", size=5, hazard=None)],
    )
    assert paid_steps(scene, "I1") == go(scene, "I1").count == 9


def test_a_route_round_a_blocker_beats_one_through_it_however_long():
    scene = draw(
        """
        a b .
        : # :
        : : :
        """
    )
    assert path(go(scene, "C1")) == "A2 A3 B3 C3 C2 C1"


def test_a_waypoint_may_lie_in_a_space_that_the_mover_may_pass():
    assert path(go(draw("a . .\n. b .", b=ally()), "B2 C1")) == "B2 C1"


@pytest.mark.parametrize(("reach", "route"), [(5, "B1 C1 D1"), (10, "B1 C1"), (20, "")])
def test_a_route_to_a_creature_ends_where_the_movers_reach_touches_it(reach, route):
    assert path(go(draw("a . . . b", a=who(reaches=(reach,))), "b")) == route


def test_a_route_to_a_creature_ends_on_a_free_square():
    assert path(go(draw("a . c b\n# . . .", c=ally()), "b")) == "B1 C2"


def test_a_swarm_that_bites_in_its_own_space_goes_into_its_targets():
    assert path(go(draw("a . b", a=who("medium", "swarm", reaches=(0,))), "b")) == "B1 C1"


def test_a_refusal_tells_how_far_the_route_got():
    with pytest.raises(NoRouteError) as refusal:
        go(draw("a . . # ."), "4e")
    assert (path(refusal.value.route), refusal.value.end.square) == ("B1 C1", Square(3, 0))


def test_exploring_pays_for_a_winding_route_of_nearly_a_thousand_steps():
    assert paid_steps(winding(10), "K19", allowance=math.inf) == 998


def test_a_route_of_over_a_thousand_steps_is_refused():
    with pytest.raises(SearchTooLongError):
        go(winding(10), "A19", allowance=math.inf)


def test_a_range_shows_what_needs_a_dash():
    scene = draw(
        """
        a . # . . .
        . : # . . .
        . . . . . .
        """,
        a=who(walk=15),
    )
    assert range_shown(scene) == picture(
        """
        a o # d d d
        o o # d d d
        o o o d d d
        """
    )
    assert "d" not in range_shown(scene, may_dash=False)


def test_a_range_shows_what_provokes_and_leaves_out_occupied_squares():
    scene = draw("a c . . . .\n# # b # # #", a=who(walk=15), c=ally())
    assert range_shown(scene) == picture(
        """
        a . o o D D
        # # . # # #
        """
    )


def test_a_range_marks_no_attack_from_an_enemy_that_cannot_see():
    assert range_shown(draw("b a . .")) == ". a O O"
    assert range_shown(draw("b a . .", zones=[spell("fog-cloud")])) == ". a o o"


def test_a_fliers_range_passes_over_what_stops_a_walker():
    scene = draw("a : b . . . .", a=who(walk=10, fly=15))
    assert range_shown(scene) == "a o . . . . ."
    assert range_shown(scene, FLYING) == "a o o o d d D"


def test_a_swimmers_range_ends_at_the_shore():
    assert range_shown(draw(". a~ ~ ~ ~ ~ ~", a=who(walk=0, swim=10))) == ". a o o d d ."


def test_a_range_with_nothing_charged_is_all_that_can_be_reached():
    assert range_shown(draw("a : : : : # ."), allowance=math.inf) == "a o o o o # ."
