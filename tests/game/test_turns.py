"""Turn orders, absences, rulings and opportunity attacks."""

import pytest

from bot.game.turns.order import waiting_key
from bot.rules import scene

THREE = "a . . . . . . . .\nb . . . . . . . .\n. . . . . . . . o"
PAST_AN_ORC = "a . . . . . . .\n. . o . . . . ."


def rest_of_the_round(table):
    names, number = [], table.state.turns.round
    while table.state.turns.round == number:
        names += table.up
        table.does("dm", "/turns next")
    return names


@pytest.mark.parametrize(
    ("change", "rest"),
    [
        ("/token remove Bram", ["Orc"]),
        ("/condition add dead token:Bram", ["Orc"]),
        ("/token remove Aria", ["Bram", "Orc"]),
        ("/initiative 1 token:Aria", ["Bram", "Orc"]),
        ("/initiative 1 token:Bram", ["Bram", "Orc"]),
        ("/initiative 30 token:Orc", ["Bram", "Orc"]),
        ("/token edit Bram hidden:true", ["Orc"]),
    ],
)
def test_no_change_in_mid_round_skips_or_doubles_a_turn(table, change, rest):
    table.draw(THREE).order("Aria", "Bram", "Orc")
    table.does("dm", "/turns next", change)
    assert rest_of_the_round(table) == rest


def test_a_newcomer_is_rolled_for_and_acts_once_a_round(table):
    table.draw(THREE).order("Aria", "Bram", "Orc")
    assert "Initiative is rolled" in table.does("dm", "/turns next", "/place Wolf E1")
    assert sorted(rest_of_the_round(table)) == ["Bram", "Orc", "Wolf"]
    assert sorted(rest_of_the_round(table)) == ["Aria", "Bram", "Orc", "Wolf"]


def test_turns_back_restores_the_round_the_movement_and_what_had_run_out(table):
    table.draw(THREE).order("Orc", "Bram", "Aria")
    table.does("dm", "/turns next", "/turns next")
    table.does("ann", "/condition add longstrider rounds:1", "/move 3e", "/endturn")
    assert table.does("dm", "/turns back").pings == {"ann"}
    assert (table.state.turns.round, table.up, table.spent("Aria")) == (1, ["Aria"], 15)
    assert table["Aria"].has("longstrider")
    table.does("dm", "/turns back")
    assert rest_of_the_round(table) == ["Bram", "Aria"]
    assert rest_of_the_round(table) == ["Orc", "Bram", "Aria"]


def test_sides_go_party_first_and_a_turncoat_leaves_its_side_up(table):
    assert table.draw(THREE).does("dm", "/turns start sides").pings == {"ann", "bob"}
    table.does("dm", "/token edit Aria side:cult")
    assert rest_of_the_round(table) == ["Bram", "Orc", "Aria"]


def test_a_dm_runs_goblins_whose_turns_follow_each_other_in_one_line(table):
    table.draw("g . .\nh . .\ni . a", g="Goblin 1", h="Goblin 2", i="Goblin 3")
    table.order("Goblin 1", "Goblin 2", "Aria", "Goblin 3")
    assert "not Goblin 3's turn" in table.refused("dm", "/moves GO1 B1; GO3 B3")
    answer = table.does("dm", "/moves GO2 B2; GO1 B1 end:true")
    assert (table.up, answer.pings, len(answer.messages)) == (["Aria"], {"ann"}, 1)


def test_leaving_in_ones_own_turn_passes_it_on_and_a_skipped_turn_is_gone(table):
    table.draw(THREE).order("Aria", "Bram", "Orc")
    assert table.does("ann", "/away").pings == {"bob"}
    table.does("ann", "/back")
    assert rest_of_the_round(table) == ["Bram", "Orc"]


def test_a_borrower_is_pinged_in_the_owners_place(table):
    table.draw(THREE).order("Orc", "Aria", "Bram")
    table.does("ann", "/away to:cat")
    assert table.does("dm", "/endturn").pings == {"cat"}
    table.does("cat", "/move B1")


def test_with_everyone_away_the_order_waits(table):
    table.draw("a .").order("Aria")
    table.does("ann", "/away")
    assert (table.up, waiting_key(table.state)) == ([], None)
    assert table.does("ann", "/back").pings == {"ann"}


def test_the_clock_reminds_and_skips_only_the_turn_that_it_timed(table):
    table.draw(THREE, "skip:24").order("Aria", "Bram", "Orc")
    key, before = {"key": waiting_key(table.state)}, table.state
    assert (table.command("clock", "remind", key).pings, table.state) == ({"ann"}, before)
    assert table.command("clock", "skip", key).pings == {"bob"}
    assert table.command("clock", "skip", key).public == ""
    assert table.up == ["Bram"]


@pytest.mark.parametrize(
    "dice", ["1d", "1d0", "1/0", "9999d20", "(" * 45 + "1", "1d20" * 30, "2000"]
)
def test_bad_dice_are_refused(table, dice):
    assert "1d20+3" in table.draw("a .").refused("ann", f"/initiative {dice}")


def test_a_ruling_outlasts_turns_and_tells_who_asked(table):
    table.draw(THREE).order("Aria", "Bram", "Orc")
    table.refused("ann", "/move I1")
    assert table.does("ann", "click Ask the DM").pings == {"dm"}
    assert "asked about that move already" in table.refused("ann", "click Ask the DM")
    table.does("ann", "/endturn")
    assert table.does("dm", "click Allow").pings == {"ann"}
    assert table.at("Aria") == "I1"
    assert "already answered" in table.refused("dm", "click Deny")


@pytest.mark.parametrize(
    ("change", "why"), [("/move B1 token:Aria", "has moved"), ("/terrain wall E1", "route is not")]
)
def test_a_ruling_says_why_it_can_no_longer_be_allowed(table, change, why):
    table.draw(THREE).refused("ann", "/move I1")
    table.does("ann", "click Ask the DM")
    table.does("dm", change)
    assert why in table.refused("dm", "click Allow")
    assert table.does("dm", "click Deny").pings == {"ann"}


def test_the_reaction_is_spent_only_if_the_attack_is_taken(table):
    assert table.draw(PAST_AN_ORC).does("ann", "/move 4e").pings == {"dm"}
    table.refused("ann", "click Pass")
    table.does("dm", "click Pass")
    assert "passed up already" in table.refused("dm", "click Take it")
    table.does("ann", "/endturn", "/move 4w")
    table.does("dm", "click Take it")
    assert "Opportunity" not in table.does("ann", "/endturn", "/move 4e")


def test_a_late_take_it_does_not_spend_the_next_reaction(table):
    table.draw(PAST_AN_ORC).order("Aria", "Orc")
    table.does("ann", "/move 4e", "/endturn")
    table.does("dm", "click Take it")
    assert table["Orc"].reactions_spent == 0


def test_stop_here_refunds_the_rest_and_calls_off_later_attacks(table):
    table.draw("a . . b . . .\n. . o . p . .", p="Wolf").does("ann", "/move 6e")
    answer = table.does("dm", "click Stop here")
    assert (table.at("Aria"), table.spent("Aria")) == ("D1", 15)
    assert "Wolf is not provoked after all" in answer


def test_stop_here_is_stale_once_the_mover_has_moved_again(table):
    table.draw(PAST_AN_ORC).does("ann", "/move 4e", "/move 1e")
    assert "has moved since" in table.refused("dm", "click Stop here")


def test_an_interrupt_brings_back_the_dragged_and_the_count_of_diagonals(table):
    table.draw("a . . .\no . . .\n" + ". . . .\n" * 2, "diagonals:alternating")
    table.does("ann", "/grapple Orc", "/move 2se")
    table.does("dm", "/interrupt B2")
    assert (table.at("Orc"), table.spent("Aria")) == ("B3", 10)
    assert table["Aria"].turn.odd_diagonal
    assert "A1 and B2" in table.refused("dm", "/interrupt D4 token:Aria")


def test_the_log_pages_back_to_the_start(table):
    table.draw("a .").does("ann", *["/move B1 allowance:5", "/move A1 allowance:5"] * 10)
    page = table.bob("/log")
    moves = page.text.count("Aria moves")
    while "Next" in page.buttons:
        page = table.bob("click Next")
        moves += page.text.count("Aria moves")
    assert moves == 20
    assert "starts an encounter" in page


def test_movement_after_a_turn_is_over_is_not_taken_from_the_next(table):
    table.draw(THREE).order("Aria", "Bram", "Orc")
    table.refused("ann", "/move I1")
    table.does("ann", "click Ask the DM", "/endturn")
    table.does("dm", "click Allow")
    assert table.spent("Aria") == 40
    rest_of_the_round(table)
    assert (table.up, table.spent("Aria")) == (["Aria"], 0)


def test_a_mount_ridden_after_its_own_turn_starts_the_next_round_fresh(table):
    table.draw("a h . . .\n. . . . .", h="Dobbin monster:Riding Horse side:party")
    table.order("Dobbin", "Aria")
    table.does("dm", "/turns next")
    table.does("ann", "/mount Dobbin", "/move D1", "/dismount C1", "/endturn")
    assert (table.up, table.spent("Dobbin")) == (["Dobbin"], 0)


def test_allow_asks_again_about_an_obstacle_that_the_dm_was_not_shown(table):
    table.draw(THREE).refused("ann", "/move I1")
    table.does("ann", "click Ask the DM")
    table.does("dm", "/place Wolf I1")
    assert "I1 is taken by Wolf" in table.refused("dm", "click Allow")
    table.does("dm", "click Move anyway")
    assert table.at("Aria") == "I1"


def test_whoever_is_newly_awaited_is_pinged_and_a_side_hears_who_is_left(table):
    table.draw(THREE).does("dm", "/turns start sides")
    answer = table.does("ann", "/endturn")
    assert ("Waiting for Bram." in answer, answer.pings) == (True, set())
    assert table.does("dm", "/undo").pings == {"ann"}
    assert table.does("dm", "/token edit Bram owner:cat").pings == {"cat"}


def test_the_clock_stops_skipping_at_an_idle_table(table):
    table.draw("a b", "skip:1").order("Aria", "Bram")
    skips = [table.command("clock", "skip", {"key": waiting_key(table.state)}) for _ in range(6)]
    assert [bool(skip.public) for skip in skips] == [True] * 4 + [False] * 2


def test_an_order_to_stay_does_not_spoil_the_others(table):
    table.draw("g a . h", g="Goblin 1", h="Goblin 2").order("Goblin 1", "Goblin 2", "Aria")
    table.does("dm", "/moves GO1 Aria; GO2 Aria end:true")
    assert (table.at("Goblin 2"), table.up) == ("C1", ["Aria"])


def test_each_owner_answers_their_own_attack_and_a_passed_one_stops_nobody(table):
    table.draw("a o . .\nb . . .").does("dm", "/move D1 token:Orc")
    assert "Bram takes" in table.does("bob", "click Take it")
    table.does("ann", "click Pass")
    assert "passed up already" in table.refused("dm", "click Stop here")


def test_a_round_measures_each_zone_once_even_if_none_fits_the_boards_cache(table, monkeypatch):
    table.draw("a b o . .").does("dm", "/zone add Web at:A1", "/zone add Grease at:B1")
    measured, area_of = [], scene.area_of
    monkeypatch.setattr(scene, "area_of", lambda *args: measured.append(args[1]) or area_of(*args))
    table.does("dm", "/turns next")
    assert sorted(zone.name for zone in measured) == ["Grease", "Web"]


def test_the_list_of_requests_says_which_have_been_overtaken(table):
    table.draw(THREE).refused("ann", "/move I1")
    table.does("ann", "click Ask the DM")
    assert "moved since" not in table.dm("/rulings")
    table.does("ann", "/move B1")
    assert "It has moved since, to B1" in table.dm("/rulings")


def test_a_modifier_may_be_spaced_and_a_remark_on_dice_is_not_posted(table):
    assert "13 (d20: 10 +3)" in table.draw("a .").does("ann", "/initiative + 3")
    assert "Initiative: 31 (d20+21) for" in table.does("ann", "/initiative d20+21[<@1> look]")


def test_orders_separated_by_commas_are_not_taken_for_waypoints(table):
    table.draw("g . . . .\nh . . . a", g="Goblin 1", h="Goblin 2")
    for orders in ("GO1 B1, GO2 C2", "Goblin 1 B1, Goblin 2 C2"):
        assert "semicolons" in table.refused("dm", f"/moves {orders}")
    table.does("dm", "/moves GO1 B1, C1 C2, Aria")
    assert table.at("Goblin 1") == "D2"


def test_the_last_dm_to_leave_is_told_who_can_name_another(table):
    assert "None is left" in table.draw("a .").does("dm", "/encounter dm dm remove:true")


@pytest.mark.parametrize("label", ["Back", "Confirm"])
def test_an_empty_pad_answers_its_buttons_with_what_to_do(table, label):
    table.draw(THREE).order("Aria", "Bram", "Orc")
    rows = table.ann("click Move").messages[0].rows
    assert not any(button.disabled for row in rows for button in row)
    assert "Tap an arrow" in table.refused("ann", f"click {label}")
