import pytest

from bot.rules.model.creature import Mode, TurnState
from bot.rules.movement.step_cost import Extra
from bot.rules.movement.steps import WALKING
from tests.rules.boards import EDITIONS, caused, draw, go, paid_steps, prices, spell, who

OPEN = """
    a . . . .
    . . . . .
    . . . . .
    . . . . .
    . . . . .
"""


@pytest.mark.parametrize("rules", EDITIONS)
def test_difficult_terrain_never_stacks(rules):
    assert prices(draw('a *:"', rules=rules), "B1") == [10]


def test_speed_runs_out_after_the_rubble():
    scene = draw("a . . : : .")
    assert prices(scene, "F1") == [5, 5, 10, 10, 5]
    assert paid_steps(scene, "F1") == 4


def test_thirty_feet_buy_three_squares_of_difficult_terrain():
    assert paid_steps(draw("a : : : :"), "E1") == 3


@pytest.mark.parametrize(("speed", "spent", "squares"), [(30, 10, 4), (40, 25, 3), (25, 12, 2)])
def test_speed_is_a_pool_spent_in_parts(speed, spent, squares):
    assert paid_steps(draw("a . . . . . .", a=who(walk=speed, spent=spent)), "G1") == squares


def test_a_step_is_paid_for_whole_or_not_at_all():
    assert paid_steps(draw("a :", a=who(spent=25)), "B1") == 0


def test_the_square_entered_prices_the_step():
    assert prices(draw("a: . ~ ."), "D1") == [5, 10, 5]


@pytest.mark.parametrize("rules", EDITIONS)
def test_crawling_climbing_and_swimming_each_add_a_foot_a_foot(rules):
    assert prices(draw("a . :", a=who(has=["prone"]), rules=rules), "C1") == [10, 15]
    assert prices(draw("a ^ ^: ~ ~:", rules=rules), "E1") == [10, 15, 10, 15]


def test_a_special_speed_waives_only_its_own_extra():
    assert prices(draw("a ^ ^: ~", a=who(climb=60)), "D1") == [5, 10, 10]
    assert prices(draw("a ~ ~: ^", a=who(swim=60)), "D1") == [5, 10, 10]


def test_extras_add_and_never_multiply():
    scene = draw("a ~:", a=who(has=["prone"]), zones=[spell("plant-growth")])
    [step] = go(scene, "B1").steps
    assert step.price.extras == (Extra.DIFFICULT, Extra.CRAWLING, Extra.SWIMMING, Extra.THICK)
    assert step.price.feet == 5 * (1 + 1 + 1 + 1 + 3)


@pytest.mark.parametrize(("size", "feet"), [("tiny", 10), ("medium", 10), ("large", 5)])
def test_furniture_slows_those_it_was_made_for_and_smaller(size, feet):
    scene = draw(
        """
        a . = .
        . . . .
        """,
        a=who(size),
    )
    assert prices(scene, "2e")[-1] == feet


def test_deep_water_is_swum_and_is_not_difficult():
    [step] = go(draw("a ~"), "B1").steps
    assert step.price.extras == (Extra.SWIMMING,)


def test_a_swimmer_whose_swim_speed_is_used_up_swims_on_its_walking_speed():
    steps = go(draw("a ~ ~ ~ ~", a=who(swim=10)), "E1").steps
    swum, waded = (Mode.SWIM, 5, True), (Mode.WALK, 10, True)
    assert [(s.price.mode, s.price.feet, s.affordable) for s in steps] == [swum] * 2 + [waded] * 2


def test_told_to_walk_it_leaves_its_swim_speed_unused():
    assert prices(draw("a ~", a=who(swim=30)), "B1", gait=WALKING) == [10]


def test_a_creature_that_only_swims_cannot_leave_the_water():
    scene = draw("a~ ~ .", a=who(walk=0, swim=40))
    assert prices(scene, "B1") == [5]
    assert prices(scene, "2e") == "mode"


@pytest.mark.parametrize(
    ("diagonals", "feet"),
    [
        ("standard", [5, 5, 5, 5]),
        ("alternating", [5, 10, 5, 10]),
        ("double", [10, 10, 10, 10]),
        ("exact", pytest.approx([7.0710678] * 4)),
    ],
)
def test_the_house_option_sets_what_diagonals_cost(diagonals, feet):
    assert prices(draw(OPEN, diagonals=diagonals), "4se") == feet


@pytest.mark.parametrize(("diagonals", "feet"), [("standard", [10, 10]), ("alternating", [10, 20])])
def test_difficult_terrain_doubles_a_diagonal(diagonals, feet):
    scene = draw(
        """
        a . .
        . : .
        . . :
        """,
        diagonals=diagonals,
    )
    assert prices(scene, "2se") == feet


def test_the_count_of_diagonals_lasts_the_whole_turn():
    scene = draw(OPEN, a=who(turn=TurnState(odd_diagonal=True)), diagonals="alternating")
    assert prices(scene, "1se 1e 1se") == [10, 5, 5]


def test_a_granted_move_has_its_own_pool_and_its_own_count():
    tired = who(turn=TurnState(spent=30, odd_diagonal=True))
    scene = draw(OPEN, a=tired, diagonals="alternating")
    assert prices(scene, "3se", allowance=15) == [5, 10, 5]
    assert paid_steps(scene, "3se", allowance=15) == 2


@pytest.mark.parametrize(
    ("rules", "feet", "squares"), [("2024", [10] * 4, 3), ("2014", [5] * 4, 3)]
)
def test_dragging_costs_extra_in_2024_and_halves_speed_in_2014(rules, feet, squares):
    scene = draw("b a . . . .", b=who(has=[caused("grappled", "a")]), rules=rules)
    assert prices(scene, "F1") == feet
    assert paid_steps(scene, "F1") == squares


@pytest.mark.parametrize(
    ("grappler", "held", "feet"),
    [
        (who(), "tiny", 5),
        (who("small"), "tiny", 5),
        (who(), "small", 10),
        (who("medium", "grappler"), "medium", 5),
        (who("medium", "grappler"), "large", 10),
        (who("medium", "abduct"), "large", 5),
    ],
)
def test_a_much_smaller_creature_or_a_trait_makes_dragging_free(grappler, held, feet):
    scene = draw(
        """
        b . a .
        . . . .
        """,
        a=grappler,
        b=who(held, has=[caused("grappled", "a")]),
    )
    assert prices(scene, "D1") == [feet]


@pytest.mark.parametrize("mover", [who(has=["restrained"]), who(walk=0)])
@pytest.mark.parametrize("allowance", [None, 15, float("inf")])
def test_at_speed_0_a_route_is_still_priced_for_a_dm_to_allow(mover, allowance):
    scene = draw("a : .", a=mover)
    assert prices(scene, "C1", allowance=allowance) == [10, 5]
    assert paid_steps(scene, "C1", allowance=allowance) == 0


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_monk_runs_across_water_but_swims_under_it(rules):
    scene = draw("a ~ ~", a=who("medium", "unarmored-movement-9"), rules=rules)
    assert prices(scene, "1e 1down 1e") == [5, 10, 10]


@pytest.mark.parametrize(
    ("speeds", "feet"), [({"climb": 30, "swim": 30}, 5), ({"climb": 30}, 10), ({}, 15)]
)
def test_a_big_creature_in_water_and_on_a_cliff_pays_for_each_speed_that_it_lacks(speeds, feet):
    board = """
        a a ~
        a a ^
    """
    assert prices(draw(board, a=who("large", **speeds)), "1e") == [feet]


@pytest.mark.parametrize(("rules", "squares"), [("2024", 4), ("2014", 3)])
def test_the_grappler_feat_helps_with_dragging_only_in_2024(rules, squares):
    held = who(has=[caused("grappled", "a")])
    scene = draw("b a . . . .", a=who("medium", "grappler"), b=held, rules=rules)
    assert paid_steps(scene, "4e") == squares
