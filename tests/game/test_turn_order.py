"""The turn order when tokens join, players are away, or the DM goes back a turn."""

import pytest

from tests.game.test_turns import THREE, rest_of_the_round


@pytest.mark.parametrize("joins", ["/place Cora E1 owner:cat", "/reveal Spy"])
def test_a_token_that_joins_after_its_side_has_gone_waits_for_it(table, joins):
    table.draw(THREE).does("dm", "/place Spy F1 side:party hidden:true", "/turns start sides")
    assert "will act in round 2" in table.does("dm", "/turns next", joins).public
    assert rest_of_the_round(table) == ["Orc"]
    assert len(table.up) == 3


@pytest.mark.parametrize("side", ["enemies", "neutral"])
def test_a_token_that_joins_before_its_side_is_over_acts_this_round(table, side):
    table.draw(THREE).does("dm", "/turns start sides", "/turns next")
    table.does("dm", f"/place Wolf E1 side:{side}")
    assert rest_of_the_round(table) == ["Orc", "Wolf"]


@pytest.mark.parametrize("who", ["ann", "bob"])
def test_a_player_who_is_back_while_their_side_is_up_has_their_turn(table, who):
    table.draw(THREE).does(who, "/away")
    table.does("dm", "/turns start sides")
    table.does(who, "/back")
    assert table.up == ["Aria", "Bram"]


def test_a_loan_follows_its_borrower_away_and_back(table):
    table.draw(THREE).order("Orc", "Aria", "Bram")
    table.does("ann", "/away to:cat")
    assert "runs Aria" in table.does("cat", "/away to:bob")
    assert table.does("dm", "/turns next").pings == {"bob"}
    assert "Aria and Bram are skipped" in table.does("bob", "/away")
    table.does("cat", "/back")
    assert table.does("dm", "/turns next").pings == {"cat"}


def test_turns_back_skips_a_token_that_has_died_since(table):
    table.draw(THREE).order("Aria", "Orc", "Bram")
    table.does("dm", "/turns next", "/turns next", "/condition add dead token:Orc")
    assert table.does("dm", "/turns back").pings == {"ann"}
    assert rest_of_the_round(table) == ["Aria", "Bram"]


def test_turns_back_is_refused_when_nobody_could_play_an_earlier_turn(table):
    table.draw(THREE).order("Orc", "Aria", "Bram")
    table.does("dm", "/turns next", "/token remove Orc")
    assert "no earlier turn" in table.refused("dm", "/turns back")


@pytest.mark.parametrize("where", ["at:A1", "follows:Aria"])
def test_a_round_that_is_played_again_counts_once_against_a_zone(table, where):
    table.draw("a . .").order("Aria")
    table.does("dm", f"/zone add Darkness {where} rounds:3", "/turns next", "/turns back")
    assert [zone.rounds for zone in table.state.zones.values()] == [3]


def test_the_order_is_read_out_only_as_it_starts(table):
    assert "The order: Aria, Bram and Orc" in table.draw(THREE).order("Aria", "Bram", "Orc")
    assert "The order" not in table.does("dm", "/condition add dead token:Aria")


@pytest.mark.parametrize("line", ["/moves GO1 A2; GO2 E1 end:true", "/endturn token:enemies"])
def test_a_turn_that_is_played_in_a_row_with_another_still_begins(table, line):
    table.draw("g . h . . a\n. . . . . .", "rules:2014", g="Goblin 1", h="Goblin 2")
    table.order("Goblin 1", "Goblin 2", "Aria")
    table.does("dm", "/reaction token:GO2", "/zone add Web at:C1 size:5")
    assert "Web affects Goblin 2 as the turn starts" in table.does("dm", line)
    assert (table.up, table["Goblin 2"].reactions_spent) == (["Aria"], 0)


def test_a_side_that_is_up_again_is_pinged_but_for_whoever_ended_its_turn(table):
    table.draw("a b").does("dm", "/turns start sides")
    assert table.does("dm", "/turns next").pings == {"ann", "bob"}
    table.does("ann", "/endturn")
    assert table.does("bob", "/endturn").pings == {"ann"}


def test_a_character_from_avrae_is_said_to_need_its_player(table):
    summary = "Fight: 17 (round 1)\n===\n# 17: Mira <18/24 HP> (Location: C4)"
    table.command("dm", "Sync from Avrae", {"text": summary})
    answer = table.does("dm", "click Confirm")
    assert "who plays Mira" in answer
    assert "who plays" not in answer.public
    assert "If you play Mira" in table.refused("ann", "/move D4")
    assert "If you play Mira" in table.ann("/help")


def test_going_back_takes_away_the_reaction_that_the_next_turn_had_renewed(table):
    table.draw(THREE).order("Aria", "Orc", "Bram")
    table.does("dm", "/reaction token:Orc", "/turns next", "/turns back")
    assert table["Orc"].reactions_spent == 1


def rounds_left(token):
    return [held.rounds for held in token.conditions]


@pytest.mark.parametrize("rounds", [1, 3])
@pytest.mark.parametrize(
    ("who", "line"), [("bob", "/away"), ("dm", "/token edit Bram hidden:true")]
)
def test_going_back_rewinds_a_turn_that_nobody_waited_for(table, who, line, rounds):
    table.draw("a b").order("Aria", "Bram")
    table.does("dm", f"/condition add blinded token:Bram rounds:{rounds}")
    table.does(who, line)
    table.does("dm", "/turns next", "/turns back")
    assert rounds_left(table["Bram"]) == [rounds]


def test_going_back_gives_a_player_who_has_returned_the_turn_that_was_skipped(table):
    table.draw(THREE).order("Aria", "Bram", "Orc")
    table.does("bob", "/away")
    table.does("ann", "/endturn")
    table.does("bob", "/back")
    table.does("dm", "/turns back")
    assert rest_of_the_round(table) == ["Aria", "Bram", "Orc"]


@pytest.mark.parametrize(
    "lines",
    [
        ["/token edit Orc hidden:true"],
        ["/endturn Orc", "/token edit Orc hidden:true"],
        ["/token edit Orc hidden:true", "/move 1w token:Orc"],
    ],
)
def test_a_round_counts_once_against_a_token_that_is_unseen_by_its_end(table, lines):
    table.draw("a . . o").order("Orc", "Aria")
    table.does("dm", "/condition add blinded token:Orc rounds:3", *lines, "/turns next")
    assert (table.state.turns.round, rounds_left(table["Orc"]), table.spent("Orc")) == (2, [2], 0)


def test_going_back_to_a_move_that_was_interrupted_later_has_its_refund(table):
    table.draw("a . . . .\nb . . . .").order("Aria", "Bram")
    table.does("ann", "/move E1", "/endturn")
    table.does("dm", "/interrupt C1 token:Aria", "/turns back")
    assert table.spent("Aria") == 10


def test_a_dm_who_would_be_away_is_told_how_to_hand_over(table):
    assert "/encounter dm" in table.draw(THREE).refused("dm", "/away to:cat")
