"""A familiar that shares its wizard's turn."""

import pytest

FIELD = """
    a f . . . . . .
    b . . . . . . o
"""


@pytest.fixture
def fight(table):
    table.draw(FIELD, f="Owl owner:ann").order("Bram", "Aria", "Orc", "Owl")
    assert "Owl now shares Aria's turn." in table.does("ann", "/initiative alongside:Aria")
    return table


@pytest.mark.parametrize("ending", ["/endturn", "/endturn Owl", "/move D1 token:Owl end:true"])
def test_two_tokens_get_one_ping_and_one_end(fight, ending):
    assert "not Owl's turn" in fight.refused("ann", "/move C1 token:Owl")
    turn = fight.does("bob", "/endturn")
    assert ("Aria and Owl are up" in turn, turn.pings) == (True, {"ann"})
    fight.does("ann", "/move C1 token:Owl", "/move B1")
    assert (fight.at("Aria"), fight.spent("Owl")) == ("B1", 5)
    assert "end their turns" in fight.does("ann", ending)
    assert (fight.up, fight.spent("Owl"), fight.spent("Aria")) == (["Orc"], 0, 0)
    fight.does("dm", "/endturn")
    assert (fight.up, fight.state.turns.round) == (["Bram"], 2)


def test_out_of_turn_too_a_command_with_no_token_means_the_leader(fight):
    assert "Aria would move A1 → C2" in fight.refused("ann", "/move C2")


@pytest.mark.parametrize("score", [[], ["/initiative 3 token:Hag"]])
def test_a_link_to_a_hidden_token_shows_the_players_nothing(fight, score):
    fight.does("dm", "/place Hag H1 hidden:true", *score, "/turns next", "/turns next")
    before = fight.ann("/turns show").text

    assert fight.does("dm", "/initiative token:Orc alongside:Hag").public == ""
    assert (fight.ann("/turns show").text, fight.up) == (before, ["Orc"])


def test_the_order_lists_it_with_its_leader(fight):
    assert "19 · Aria, with Owl" in fight.ann("/turns show")


@pytest.mark.parametrize("line", ["/condition add dead token:Aria", "/token remove Aria"])
def test_it_keeps_the_place_of_a_leader_that_is_gone(fight, line):
    fight.does("dm", line, "/turns next")
    assert fight.up == ["Owl"]


def test_a_score_of_its_own_separates_them_but_a_roll_for_both_does_not(fight):
    fight.does("ann", "/initiative 15 token:Aria,Owl")
    assert fight["Owl"].alongside == fight["Aria"].id
    fight.does("ann", "/initiative 19 token:Owl")
    fight.does("bob", "/endturn")
    assert fight.up == ["Owl"]


def test_turning_a_link_round_makes_no_loop(fight):
    fight.does("ann", "/initiative token:Aria alongside:Owl")
    assert "Owl and Aria are up" in fight.does("bob", "/endturn")


def test_a_player_cannot_take_hold_of_anothers_turn(fight):
    assert "Bram is <@3>'s token" in fight.refused("ann", "/initiative token:Owl alongside:Bram")


def test_both_players_are_pinged_when_a_dm_joins_their_tokens(fight):
    fight.does("dm", "/initiative token:Bram alongside:Owl")
    assert fight.up == ["Aria"]
    assert fight.does("dm", "/turns next", "/turns next").pings == {"ann", "bob"}


def test_a_hidden_familiar_is_not_named_and_a_hidden_leader_holds_nobody_back(table):
    table.draw("a o g", g="Ghost hidden:true").order("Aria", "Orc")
    assert not table.does("dm", "/initiative token:Ghost alongside:Orc").public
    assert "Round 1: Orc is up" in table.does("ann", "/endturn")
    assert not table.does("dm", "/turns next", "/initiative token:Orc alongside:Ghost").public
