"""Whether a jump is legal, and what it costs."""

import pytest
from msgspec.structs import replace

from bot.rules.grid.square import parse_square
from bot.rules.model.creature import TurnState
from bot.rules.movement.jump import IllegalJumpError, JumpPart, JumpProblem, plan_jump
from bot.rules.movement.steps import Movement
from tests.rules.boards import caused, draw, token, who

RUNNING = TurnState(run_up=2)
AFTER_A_SWIM = TurnState(run_up=2, foot_steps_needed=2)


def jump(scene, to, height=0, turn=None):
    """Return each charge as (part, feet), or the problem that makes the jump illegal."""
    jumper = replace(token(scene), turn=turn or TurnState())
    try:
        planned = plan_jump(Movement(scene, jumper), parse_square(to), height)
    except IllegalJumpError as error:
        return error.problem
    return [(charge.part, charge.feet) for charge in planned.charges]


def test_a_long_jump_clears_rubble_and_pays_for_the_rubble_that_it_lands_in():
    assert jump(draw("a : : :"), "D1", turn=RUNNING) == [(JumpPart.GAP, 10), (JumpPart.LANDING, 10)]


def test_a_high_jump_costs_its_height():
    assert jump(draw("a ."), "A1", 3, RUNNING) == [(JumpPart.HEIGHT, 3)]


@pytest.mark.parametrize(
    ("scene", "problem"),
    [
        (draw("a # ."), JumpProblem.WALL),
        (draw("a 2 ."), JumpProblem.HIGH_GROUND),
        (draw("a b ."), JumpProblem.CREATURE),
        (draw("a . b"), JumpProblem.LANDING_OCCUPIED),
        (draw("a . . b", a=who(has=[caused("frightened", "b")])), JumpProblem.FRIGHTENED),
        (draw("a . .", a=who(has=["prone"])), JumpProblem.PRONE),
        (draw("a . .", a=who(fly=30, height=10)), JumpProblem.OFF_THE_GROUND),
        (draw("a~ ~ .", a=who(walk=0, swim=30)), JumpProblem.NO_SPEED_TO_LAND),
        (draw("a . .", a=who(strength=9)), JumpProblem.TOO_FAR),
    ],
)
def test_an_illegal_jump_gives_its_problem(scene, problem):
    assert jump(scene, "C1") is problem


def test_a_leap_has_a_flat_price_once_a_turn():
    scene = draw("a . . . .", a=who("medium", "leap"))
    assert jump(scene, "E1") == [(JumpPart.LEAP, 10)]
    assert jump(scene, "E1", turn=TurnState(leapt=True)) is JumpProblem.TOO_FAR


def test_only_a_2024_long_jump_can_take_its_run_up_from_a_swim():
    new, old = (draw("a . . .", rules=rules) for rules in ("2024", "2014"))
    assert jump(new, "D1", turn=AFTER_A_SWIM) == [(JumpPart.GAP, 10), (JumpPart.LANDING, 5)]
    assert jump(old, "D1", turn=AFTER_A_SWIM) is JumpProblem.TOO_FAR
    assert jump(new, "A1", 3, AFTER_A_SWIM) is JumpProblem.TOO_HIGH
