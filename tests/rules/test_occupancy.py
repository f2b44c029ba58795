import pytest

from bot.rules.grid.square import Position
from bot.rules.movement.occupancy import in_the_way, knocked_prone_by, sharing_with
from tests.rules.boards import EDITIONS, ally, draw, go, paid_steps, prices, token, who

BLOCKED = "creature"
FREE, DIFFICULT = [5, 5], [10, 5]
TROLL = """
    a b b . . . .
    . b b . . . .
"""


def neutral(*words, **facts):
    return who(*words, side="neutral", **facts)


def keeps_out(scene):
    """Who keeps a from stopping on B1."""
    return "".join(c.name for c in in_the_way(scene, token(scene), Position(1, 0, 0)))


@pytest.mark.parametrize(("rules", "feet"), [("2024", [5, 5, 5, 5]), ("2014", [5, 10, 10, 5])])
def test_passing_allies_is_free_in_2024_and_difficult_in_2014(rules, feet):
    assert prices(draw("a . b c .", b=ally(), c=ally(), rules=rules), "E1") == feet


@pytest.mark.parametrize("rules", EDITIONS)
def test_the_house_option_makes_every_occupied_square_difficult(rules):
    scene = draw("a . b c .", b=ally(), c=ally(), rules=rules, occupied="difficult")
    assert prices(scene, "E1") == [5, 10, 10, 5]


@pytest.mark.parametrize("rules", EDITIONS)
def test_nobody_stops_on_an_ally(rules):
    assert keeps_out(draw("a b .", b=ally(), rules=rules)) == "b"


@pytest.mark.parametrize("rules", EDITIONS)
def test_crossing_a_huge_enemy_needs_a_dash(rules):
    scene = draw(
        """
        a b b b .
        . b b b .
        . b b b .
        """,
        b=who("huge"),
        rules=rules,
    )
    assert prices(scene, "E1") == [10, 10, 10, 5]
    assert paid_steps(scene, "E1") == 3


@pytest.mark.parametrize("rules", EDITIONS)
@pytest.mark.parametrize(
    ("size", "feet"), [("tiny", [10, 10, 5]), ("small", [10, 10, 5]), ("medium", BLOCKED)]
)
def test_crossing_a_large_enemy_takes_at_least_two_sizes(rules, size, feet):
    assert prices(draw(TROLL, a=who(size), b=who("large"), rules=rules), "D1") == feet


@pytest.mark.parametrize(("rules", "feet"), [("2024", [10, 10, 5]), ("2014", BLOCKED)])
def test_an_incapacitated_enemy_can_be_crossed_only_in_2024(rules, feet):
    assert prices(draw(TROLL, b=who("large", has=["paralyzed"]), rules=rules), "D1") == feet


@pytest.mark.parametrize(
    ("mover", "other", "in_2024", "in_2014"),
    [
        pytest.param(who(), who(), BLOCKED, BLOCKED, id="an enemy"),
        pytest.param(who(), who(has=["prone"]), BLOCKED, BLOCKED, id="a prone enemy"),
        pytest.param(who(), who(has=["invisible"]), BLOCKED, BLOCKED, id="an invisible enemy"),
        pytest.param(
            who("small", "halfling-nimbleness"), who(), DIFFICULT, DIFFICULT, id="a halfling"
        ),
        pytest.param(
            who("small", "halfling-nimbleness"), who("small"), BLOCKED, BLOCKED, id="two halflings"
        ),
        pytest.param(who(), who("tiny"), FREE, DIFFICULT, id="a tiny enemy"),
        pytest.param(who("small"), who("tiny"), FREE, BLOCKED, id="small past a tiny enemy"),
        pytest.param(who(), neutral(), BLOCKED, DIFFICULT, id="a neutral"),
        pytest.param(who(), neutral("tiny"), FREE, DIFFICULT, id="a tiny neutral"),
        pytest.param(neutral(), neutral(), BLOCKED, DIFFICULT, id="two neutrals"),
        pytest.param(who(side="cult"), who(side="cult"), FREE, DIFFICULT, id="one faction"),
        pytest.param(who(side="cult"), who(), BLOCKED, BLOCKED, id="two factions"),
        pytest.param(who(), who(has=["dead"]), FREE, FREE, id="the dead"),
        pytest.param(who(), who("medium", "swarm"), DIFFICULT, DIFFICULT, id="into a swarm"),
        pytest.param(who("medium", "swarm"), who(), DIFFICULT, DIFFICULT, id="a swarm"),
        pytest.param(who("medium", "air-form"), who(), DIFFICULT, DIFFICULT, id="air form"),
        pytest.param(who(), who("medium", "ooze-cube"), DIFFICULT, DIFFICULT, id="an ooze cube"),
        pytest.param(
            who("medium", "incorporeal-movement"), who(), DIFFICULT, DIFFICULT, id="a ghost"
        ),
    ],
)
def test_the_cost_of_crossing_a_creature_depends_on_its_side_size_and_traits(
    mover, other, in_2024, in_2014
):
    found = [prices(draw("a b .", a=mover, b=other, rules=rules), "C1") for rules in EDITIONS]
    assert found == [in_2024, in_2014]


@pytest.mark.parametrize("rules", EDITIONS)
def test_an_ally_standing_in_rubble_is_charged_once(rules):
    assert prices(draw("a b: .", b=ally(), rules=rules), "C1") == DIFFICULT


def test_every_occupant_must_be_passable():
    assert prices(draw("a bc .", b=ally()), "C1") == BLOCKED


def test_one_may_stop_on_the_dead_which_the_house_option_makes_difficult():
    scene = draw("a b .", b=who(has=["dead"]), corpses="difficult")
    assert prices(scene, "C1") == DIFFICULT
    assert keeps_out(scene) == ""


def test_four_tiny_creatures_share_a_square_and_no_more():
    tiny = {letter: ally("tiny") for letter in "abcde"}
    assert keeps_out(draw("a bcd", **tiny)) == ""
    assert keeps_out(draw("a bcde", **tiny)) == "bcde"


@pytest.mark.parametrize(
    ("mover", "other", "rules", "may_stop"),
    [
        (who("tiny"), ally(), "2024", False),
        (who(), ally("tiny"), "2024", False),
        (who("tiny"), who("tiny"), "2024", True),
        (who("tiny"), who("tiny"), "2014", False),
        (who("medium", "swarm"), who(), "2014", True),
        (who(), who("medium", "swarm"), "2024", True),
        (who("medium", "water-form"), who(), "2024", True),
        (who("medium", "water-form"), ally(), "2024", False),
        (who("medium", "fire-form"), ally(), "2024", True),
        (who("medium", "fire-form"), ally(), "2014", False),
        (who("medium", "incorporeal-movement"), who(), "2024", False),
        (who("small", "halfling-nimbleness"), who(), "2024", False),
    ],
)
def test_only_tiny_creatures_and_some_traits_allow_stopping_in_an_occupied_space(
    mover, other, rules, may_stop
):
    assert keeps_out(draw("a b", a=mover, b=other, rules=rules)) == ("" if may_stop else "b")


@pytest.mark.parametrize(
    ("mine", "theirs", "falls"),
    [
        pytest.param(who(), who(), True, id="the same size"),
        pytest.param(who("small"), who(), True, id="smaller"),
        pytest.param(who("large"), who(), False, id="larger"),
        pytest.param(who("tiny"), who(), False, id="tiny"),
        pytest.param(who(immunities=("prone",)), who(), False, id="immune"),
        pytest.param(who(), who("medium", "swarm"), False, id="a swarm"),
        pytest.param(who(), who(has=["dead"]), False, id="the dead"),
        pytest.param(who(), who(fly=30, height=5), False, id="overhead"),
    ],
)
def test_a_shared_space_leaves_a_creature_prone_unless_it_is_tiny_or_larger(mine, theirs, falls):
    scene = draw("ab .\n. .", a=mine, b=theirs)
    assert bool(knocked_prone_by(scene, token(scene))) == falls


def test_a_creature_may_walk_out_of_a_blocker_that_it_is_in():
    scene = draw(
        """
        ab b . c .
        b  b # # #
        """,
        b=who("large"),
    )
    assert sharing_with(scene, token(scene)) == [token(scene, "b")]
    assert prices(scene, "C1") == [10, 5]
    assert prices(scene, "E1") == BLOCKED


def test_a_blocker_that_is_overruled_is_difficult_terrain():
    steps = go(draw("a b ."), "C1").steps
    assert [(step.price.feet, bool(step.obstacle)) for step in steps] == [(10, True), (5, False)]


def test_a_rider_fills_its_mounts_space_and_is_not_in_its_way():
    scene = draw(
        """
        ab a . .
        a  a . .
        """,
        a=who("large"),
        b=ally(mount=ord("a")),
        rules="2014",
    )
    assert scene.body(token(scene, "b")) == scene.body(token(scene))
    assert prices(scene, "C1") == [5, 5]
