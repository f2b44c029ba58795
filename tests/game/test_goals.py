"""Goals that the bot works out are previewed, and draw only on what the player knows."""

import pytest


def confirm(table, line, who="ann"):
    preview = table.refused(who, line)
    table.does(who, "click Confirm")
    return preview


def test_toward_goes_as_far_as_the_movement_lasts(table):
    confirm(table.draw("a . . . . . . . . o"), "/move toward Orc")

    assert table.at("Aria") == "G1"


def test_toward_does_not_stop_in_a_friends_space(table):
    confirm(table.draw("a . . . . . b . . o"), "/move toward Orc")

    assert table.at("Aria") == "F1"


def test_away_takes_the_furthest_square_and_shows_the_attack_that_it_provokes(table):
    preview = confirm(table.draw("o a . . . . . . . ."), "/move away from Orc")

    assert "opportunity attack: Orc" in preview
    assert table.at("Aria") == "H1"


def test_away_is_refused_in_a_corner(table):
    assert "no further from Orc" in table.draw("a . o").refused("ann", "/move away from Orc")


def test_within_needs_sight_as_well_as_range(table):
    board = """
        a # o
        . # .
        . # .
        . . .
        """
    preview = confirm(table.draw(board), "/move within 30 ft of Orc")

    assert "in sight" in preview
    assert table.at("Aria") in ("A4", "B4")
    assert "In line of sight" in table.ann("/distance Orc")


def test_behind_an_enemy_is_the_far_side_from_the_mover(table):
    board = """
        . . . . .
        a . o . .
        . . . . .
        """
    confirm(table.draw(board), "/move behind Orc")

    assert table.at("Aria") == "D2"


def test_behind_a_friend_is_the_far_side_from_the_enemy(table):
    board = """
        . . . . a .
        . . b . . o
        . . . . . .
        """
    table.draw(board, a="Aria owner:ann traits:none").does("ann", "/disengage")
    confirm(table, "/move behind Bram")

    assert table.at("Aria") == "B2"


@pytest.mark.parametrize(("bram", "square"), [("B2", "D2"), ("B1", "D3"), ("C3", "C1")])
def test_flank_is_opposite_an_ally(table, bram, square):
    board = """
        . . . . . .
        . . o . . a
        . . . . . .
        """
    table.draw(board).does("dm", f"/place name:Bram at:{bram} owner:bob")

    assert "opposite Bram" in confirm(table, "/move flank Orc")
    assert table.at("Aria") == square


def test_cover_takes_the_best_that_is_in_range(table):
    board = """
        o . . . . a
        . . . # . .
        . . . # . .
        . . . # . .
        """
    assert "Total Cover from Orc" in confirm(table.draw(board), "/move cover from Orc")
    assert "otal cover" in table.dm("/distance Aria token:Orc")


def test_cover_is_refused_in_the_open(table):
    assert "no cover" in table.draw("o . . a . .").refused("ann", "/move cover from Orc")


def test_next_to_is_adjacent_even_with_a_long_reach(table):
    confirm(table.draw("a . . . o", a="Aria owner:ann reach:10"), "/move next to Orc")

    assert table.at("Aria") == "D1"


@pytest.mark.parametrize("goal", ["away from Orc", "away", "cover from Orc", "behind Orc"])
def test_a_hidden_creature_changes_no_preview(new_table, goal):
    board = """
        . . . . . . . .
        . o . a . . . .
        . . . . . . . .
        """
    plain, haunted = new_table().draw(board), new_table().draw(board)
    for square in ("A2", "F2", "H2"):
        haunted.does("dm", f"/place name:Spy{square} at:{square} hidden:true")

    assert repr(plain.ann(f"/move {goal}")) == repr(haunted.ann(f"/move {goal}"))


def test_goals_in_several_orders_wait_for_one_confirm(table):
    table.draw("o . . a . . . . w", w="Wolf")
    confirm(table, "/moves Orc toward Aria; Wolf toward Aria", "dm")

    assert (table.at("Orc"), table.at("Wolf")) == ("C1", "E1")


@pytest.mark.parametrize("where", ["Bram", "H2", "h 2"])
def test_the_party_gathers_round_a_member(table, where):
    board = """
        a . . . . . . . . . . c
        . . . . . . . b . . . .
        """
    table.draw(board, c="Cora owner:cat").does("dm", "/turns start explore")

    table.does("ann", f"/move token:party to:{where}")

    assert [table.at(name)[0] for name in ("Aria", "Bram", "Cora")] == ["G", "H", "I"]
    assert "with Bram already" in table.refused("ann", f"/move token:party to:{where}")
