import pytest

from bot.rules.cover import Cover, cover
from tests.rules.boards import draw, token, who


def cover_of_b(board, **creatures):
    scene = draw(board, **creatures)
    return cover(scene, token(scene), scene.body(token(scene, "b")))


@pytest.mark.parametrize("board", ["a . . b", "a : ~ b", "a / . b", "a . ! . b", "a -2 -2 b"])
def test_open_ground_open_doors_and_windows_give_no_cover(board):
    assert cover_of_b(board) is Cover.NONE


@pytest.mark.parametrize("board", ["a # . b", "a . | . b", "a + . b", "a . 4 . b"])
def test_a_wall_a_shut_door_or_a_ridge_gives_total_cover(board):
    assert cover_of_b(board) is Cover.TOTAL


def test_the_walls_of_a_corridor_give_no_cover_along_it():
    board = """
        # # # #
        a . . b
        # # # #
    """
    assert cover_of_b(board) is Cover.NONE


def test_two_blocked_lines_are_half_cover():
    board = """
        a . . . .
        . . # . b
    """
    assert cover_of_b(board) is Cover.HALF


def test_three_blocked_lines_are_three_quarters_cover():
    board = """
        a . . .
        . . # b
    """
    assert cover_of_b(board) is Cover.THREE_QUARTERS


def test_the_viewer_leans_out_from_its_best_corner():
    board = """
        a # . .
        . . . .
        . . . .
        . . b .
    """
    assert cover_of_b(board) is Cover.NONE


def test_a_big_target_is_seen_by_its_most_open_square():
    board = """
        a . . b b
        . . # b b
    """
    assert cover_of_b(board, b=who("large")) is Cover.NONE


def test_creatures_give_half_cover_at_most():
    assert cover_of_b("a c d b") is Cover.HALF


def test_the_dead_and_those_far_below_the_line_give_no_cover():
    assert cover_of_b("a c . b", c=who(has=["dead"])) is Cover.NONE
    assert cover_of_b("a c . b", a=who(fly=30, height=20), b=who(fly=30, height=20)) is Cover.NONE


def test_a_burrower_has_total_cover_and_a_diver_has_none():
    assert cover_of_b("a . b", b=who(height=-5)) is Cover.TOTAL
    assert cover_of_b("a ~ b~", b=who(height=-5)) is Cover.NONE
