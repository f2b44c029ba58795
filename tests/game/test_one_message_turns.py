"""A turn as one input and one post: `end:true`, the turn message's menu, and the pad."""

import pytest

FIELD = """
    a . . . . . . . . . . . . . .
    . . . . . . . . . . . . . . .
    b . . . . . . . . . . . . . o
"""
CORNER = """
    a . . . . .
    # # # . # #
    b # # . # #
    # # # o # #
"""


@pytest.fixture
def fight(table):
    table.draw(FIELD).order("Aria", "Bram", "Orc")
    return table


def menu_of(answer):
    return [choice.label for choice in answer.messages[0].menu.choices]


def test_three_rounds_of_nine_tokens_take_27_inputs_and_make_27_posts(table):
    table.does("dm", "/encounter start width:20 height:14")
    players = dict(zip(("Aria", "Bram", "Cora", "Dain"), ("ann", "bob", "cat", "ann"), strict=True))
    for row, (name, user) in enumerate(players.items(), 1):
        table.does("dm", f"/place name:{name} at:B{2 * row} owner:{user}")
    for row in range(1, 10, 2):
        table.does("dm", f"/place name:Goblin {row // 2 + 1} at:P{row}")
    goblins = [f"Goblin {number}" for number in range(1, 6)]
    table.order(
        *(name for pair in zip(goblins, players, strict=False) for name in pair), goblins[4]
    )
    inputs, posted = 0, len(table.shown)
    while table.state.turns.round <= 3:
        (name,) = table.up
        to = "3e" if name in players else "1w" if table.state.turns.round > 1 else "2w"
        table.does(players.get(name, "dm"), f"/move to:{to} end:true")
        inputs += 1
        assert table.up != [name]
    messages = table.shown[posted:]
    assert (inputs, len(messages)) == (27, 27)
    assert all(reader is None and message.map for message, reader in messages)


def test_the_move_the_end_and_the_next_ping_are_one_message(fight):
    answer = fight.does("ann", "/move to:D1 end:true")
    assert (len(answer.messages), answer.pings, fight.up) == (1, {"bob"}, ["Bram"])
    assert "Aria moves A1 → D1 for 15 ft" in answer
    assert {"Move", "End turn", "Catch up", "Undo"} <= set(answer.buttons)


def test_one_undo_takes_back_the_move_and_the_end(fight):
    before = fight.state
    fight.does("ann", "/move to:D1 end:true", "click Undo")
    assert fight.state == before


@pytest.mark.parametrize(("button", "end"), [("Dash and move", "J1"), ("Go as far as G1", "G1")])
def test_a_refusals_buttons_carry_the_end_over(fight, button, end):
    assert "You asked to end the turn" in fight.refused("ann", "/move to:J1 end:true")
    fight.does("ann", f"click {button}")
    assert (fight.at("Aria"), fight.up) == (end, ["Bram"])


def test_the_question_of_which_token_carries_the_end_over(table):
    table.draw(FIELD, b="Bram owner:ann")
    table.refused("ann", "/move to:2e end:true")
    assert "Bram ends the turn." in table.does("ann", "click Bram")


def test_an_allowed_request_ends_the_turn(fight):
    fight.refused("ann", "/move to:J1 end:true")
    assert "the turn ends too" in fight.does("ann", "click Ask the DM")
    assert fight.up == ["Aria"]
    assert fight.does("dm", "click Allow").pings == {"ann", "bob"}
    assert (fight.at("Aria"), fight.up) == ("J1", ["Bram"])


@pytest.mark.parametrize(("turns", "up"), [(1, "Bram"), (3, "Aria")])
def test_a_late_ruling_ends_no_later_turn(fight, turns, up):
    fight.refused("ann", "/move to:J1 end:true")
    fight.does("ann", "click Ask the DM")
    fight.does("dm", *["/turns next"] * turns, "click Allow")
    assert (fight.at("Aria"), fight.up) == ("J1", [up])


@pytest.mark.parametrize("line", ["/move to:F1 end:true", "/moves Aria F1 end:true"])
def test_a_walk_that_is_cut_short_keeps_the_turn(table, line):
    table.draw("a . . o . .\n# # # # # b", o="Orc hidden:true").order("Aria", "Bram")
    answer = table.does("ann", line)
    assert "Aria's turn has not ended, because the move was cut short." in answer
    assert (table.at("Aria"), table.up, "End turn" in answer.buttons) == ("C1", ["Aria"], True)
    assert "Orc" not in answer


def test_an_enemy_seen_on_the_last_step_keeps_the_turn(table):
    table.draw(CORNER, "fog:on").order("Aria", "Bram")
    answer = table.does("ann", "/move to:C1 end:true")
    assert "because an enemy has come into view" in answer
    assert (table.at("Aria"), table.up) == ("C1", ["Aria"])


def test_an_opportunity_attack_can_be_answered_after_the_turn_has_ended(table):
    table.draw("o a . . . .\n. . . . . b").order("Aria", "Bram", "Orc")
    answer = table.does("ann", "/move to:E1 end:true")
    assert (len(answer.messages), answer.pings, table.up) == (1, {"dm", "bob"}, ["Bram"])
    table.does("dm", "click Stop here")
    assert (table.at("Aria"), table["Orc"].reactions_spent, table.up) == ("B1", 1, ["Bram"])


def test_a_hidden_tokens_move_and_end_stay_private(table):
    table.draw(FIELD, o="Orc hidden:true").order("Aria", "Bram")
    answer = table.does("dm", "/move to:L3 token:Orc end:true")
    assert (answer.public, table.up, table.spent("Orc")) == ("", ["Aria"], 0)


def test_a_token_that_is_there_already_stays_and_ends_its_turn(table):
    table.draw("a o b").order("Aria", "Bram", "Orc")
    assert "Aria stays at A1." in table.does("ann", "/move to:Orc end:true")
    assert table.up == ["Bram"]


def test_a_reaction_out_of_turn_ends_nobodys_turn(fight):
    assert "leave out end:true" in fight.refused("bob", "/move to:C3 allowance:15 end:true")


def test_a_forced_move_can_end_the_turn(fight):
    fight.does("dm", "/move to:N1 token:Aria force:true end:true")
    assert (fight.at("Aria"), fight.up) == ("N1", ["Bram"])


@pytest.mark.parametrize(("button", "up"), [("Confirm", "Aria"), ("Confirm and end turn", "Bram")])
@pytest.mark.parametrize("steps", [["/move to:B1 preview:true"], ["/move", "click E"]])
def test_a_preview_and_the_pad_can_end_the_turn_or_not(fight, steps, button, up):
    for step in steps:
        fight.refused("ann", step)
    fight.does("ann", f"click {button}")
    assert (fight.at("Aria"), fight.up) == ("B1", [up])


@pytest.mark.parametrize("mode", ["free", "initiative", "sides", "explore"])
def test_a_bare_move_opens_the_pad_in_every_turn_mode(table, mode):
    table.draw(FIELD).order("Aria", "Bram", "Orc", mode=mode)
    pad = table.refused("ann", "/move say:Onward")
    assert ("Confirm and end turn" in pad.buttons) == (mode != "explore")
    table.refused("ann", "click SE")
    assert "Aria: Onward" in table.does("ann", "click Confirm")
    assert table.at("Aria") == "B2"


def test_the_menu_lists_the_visible_enemies_nearest_first(table):
    table.draw("g a . . . h . o\n. . . . . . . b", g="Rat", h="Ghost hidden:true")
    table.does("dm", "/place Wolf at:E2")
    turn = table.order("Aria", "Bram", "Orc", "Wolf", "Rat")
    assert menu_of(turn) == ["Next to Wolf", "Next to Orc", "Away from Rat"]


def test_a_choice_from_the_menu_is_previewed_for_its_player_only(table):
    table.draw("a . . . o\nb . . . .").order("Aria", "Bram", "Orc")
    assert "whoever plays Aria" in table.refused("bob", "click Next to Orc")
    assert "would move A1 → D1 for 15 ft" in table.refused("ann", "click Next to Orc")
    table.does("ann", "click Confirm and end turn")
    assert (table.at("Aria"), table.up) == ("D1", ["Bram"])


def test_a_choice_that_is_too_far_previews_the_way_toward_it(table):
    table.draw("a . . . . . . . . . o\nb . . . . . . . . . .").order("Aria", "Bram", "Orc")
    preview = table.refused("ann", "click Next to Orc")
    assert "would move A1 → G1 for 30 ft" in preview
    assert "Confirm and end turn" in preview.buttons
    assert "A1 → J1 for 45 ft" in table.refused("ann", "click Dash there")
    table.does("ann", "click Confirm and end turn")
    assert (table.at("Aria"), table.up) == ("J1", ["Bram"])


def test_the_preview_of_several_orders_lists_those_without_a_goal_too(table):
    table.draw("a . . . o\n. . . . g", g="Rat")
    preview = table.refused("dm", "/moves Orc toward Aria; Rat 2 west")
    assert "Rat would move E2 → C2 for 10 ft." in preview
    table.does("dm", "click Confirm")
    assert (table.at("Orc"), table.at("Rat")) == ("B1", "C2")


def test_one_order_can_be_given_to_a_whole_group(table):
    table.draw("a . . . g\n. . . . h", g="Rat 1", h="Rat 2")
    table.refused("dm", "/moves rats 2 west")
    table.does("dm", "click All of them")
    assert (table.at("Rat 1"), table.at("Rat 2")) == ("C1", "C2")


def test_a_goal_that_is_being_typed_suggests_creatures(table):
    table.draw("a . . . o\nb . . . .")
    assert "away from Orc" in table.suggest("ann", "move", "to", "away from")
    assert table.suggest("ann", "move", "to", "toward or")[1:] == ["toward Orc"]
