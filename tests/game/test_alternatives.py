"""Refused jumps, grapples and other actions, and the buttons that offer an alternative."""

import pytest


@pytest.mark.parametrize(
    ("before", "line", "deed"),
    [
        ([], "/jump H1", "jump"),
        (["/prone"], "/stand", "stand"),
        ([], "/mount Pony", "mount"),
    ],
)
def test_an_action_without_enough_movement_offers_a_dash(table, before, line, deed):
    table.draw("a . . . . . . .\n. . . . p . . .\n. . . . . . . .", p="Pony size:large side:party")
    table.does("ann", "/move E1", *before)
    assert table.refused("ann", line).buttons[0] == f"Dash and {deed}"
    assert "takes the Dash" in table.does("ann", f"click Dash and {deed}")
    assert (table.spent("Aria"), table["Aria"].turn.dashes) == (35, 1)


def test_a_new_turn_is_offered_only_in_free_turns_and_only_if_it_would_work(table):
    table.draw("a . . . . . . . . .").does("ann", "/move G1")
    assert table.refused("ann", "/jump J1").buttons == ["Dash and jump"]  # it needs its run-up
    table.refused("ann", "/jump I1")
    table.does("ann", "click New turn and jump")
    assert (table.at("Aria"), table.spent("Aria")) == ("I1", 10)
    table.order("Aria")
    table.does("ann", "/move C1")
    assert table.refused("ann", "/jump A1").buttons == ["Dash and jump"]


def test_under_warn_an_action_without_enough_movement_goes_ahead_flagged(table):
    table.draw("a . . . . . . . .", "enforce:warn").does("ann", "/move G1")
    assert "this table only warns" in table.does("ann", "/jump I1")
    assert table.spent("Aria") == 40


def test_a_rider_short_of_feet_takes_a_dash_of_their_own(table):
    table.draw("a p .\n. . .", p="Pony size:large side:party").does(
        "ann", "/move A2", "/mount Pony"
    )
    table.refused("ann", "/dismount A1")
    table.does("ann", "click Dash and dismount")
    assert (table["Aria"].turn.dashes, table["Pony"].turn.dashes) == (1, 0)


def test_the_prone_are_offered_to_stand_and_jump_until_they_move(table):
    table.draw("a . . .").does("ann", "/prone")
    refusal = table.refused("ann", "/jump C1")
    table.does("ann", "/move B1 mode:crawl")
    assert "out of date" in table.refused("ann", "click Stand and jump", refusal)
    table.does("ann", "/endturn")
    table.refused("ann", "/jump D1")
    table.does("ann", "click Stand and jump")
    assert (table.at("Aria"), table.spent("Aria")) == ("D1", 25)


@pytest.mark.parametrize("line", ["/grapple Pony", "/mount Pony"])
def test_a_target_out_of_reach_offers_to_move_closer(table, line):
    table.draw("a . . p .\n. . . . .", p="Pony size:large side:party")
    assert "10 ft" in table.refused("ann", line)
    table.does("ann", "click Move to C1", line)


@pytest.mark.parametrize("line", ["/move A1", "/jump A1", "/prone"])
def test_speed_zero_says_how_it_ends(table, line):
    table.draw(". . . a o").does("dm", "/grapple Aria")
    assert "/release Aria" in table.refused("ann", line)


@pytest.mark.parametrize(("rules", "feet"), [("2024", 20), ("2014", 25)])
@pytest.mark.parametrize("route", ["D1", "3e"])
def test_too_narrow_a_gap_can_be_allowed_at_the_price_of_squeezing(table, rules, feet, route):
    table.draw("a . : .", f"rules:{rules}").does("dm", "/terrain narrow C1 size:tiny")
    assert "too narrow" in table.refused("ann", f"/move {route}")
    table.does("ann", "click Ask the DM")
    table.does("dm", "click Allow")
    assert (table.at("Aria"), table.spent("Aria")) == ("D1", feet)
    assert "Move anyway" in table.refused("dm", "/move C1 token:Aria").buttons


def test_a_route_goes_round_too_narrow_a_gap_however_far(table):
    table.draw("a . .\n. # .\n. # .\n. . .").does("dm", "/terrain narrow B1 size:tiny")
    assert "Too far: that costs 40 ft" in table.refused("ann", "/move C1")


def test_a_stop_in_the_air_is_named_with_its_height(table):
    table.draw("a .", a="Aria owner:ann speed:fly 20")
    assert "Go as far as B1, 20 ft up" in table.refused("ann", "/move B1 height:30").buttons
