"""Moves and casts queued out of turn, and readied moves."""

import pytest

from bot.game.turns.order import waiting_key
from bot.maps.document import read_documents
from bot.maps.export import write_export
from bot.maps.export_reader import read_export

FIELD = """
    a . . . . . . . . . . . . .
    . . . . . . . . . . . . . .
    . . . . . . . . . . . . . .
    b . . . . . . . . . . . . .
    . . . . . . . . . . . . . .
    . . . . . . . . . . . o . .
"""
AVRAE = "```md\nCurrent initiative: 19 (round 1)\n===\n  20: Aria\n# 19: Bram\n  18: Orc\n```"


@pytest.fixture
def fight(table):
    table.draw(FIELD).order("Aria", "Bram", "Orc")
    return table


def queue(table, line, who="bob", button="Queue for my turn"):
    assert "turn: " in table.refused(who, line)
    answer = table.does(who, f"click {button}")
    assert (answer.public, answer.buttons) == ("", ["Cancel"])
    return answer


@pytest.mark.parametrize(
    "start",
    [
        lambda table: table.ann("/endturn"),
        lambda table: table.ann("/move B1 end:true"),
        lambda table: table.dm("/turns next"),
        lambda table: table.dm("/token remove Aria"),
        lambda table: table.command("clock", "skip", {"key": waiting_key(table.state)}),
        lambda table: table.command("dm", "sync-confirmed", {"text": AVRAE}),
    ],
    ids=["endturn", "move", "next", "removal", "skip", "avrae"],
)
def test_it_runs_once_however_the_turn_starts(fight, start):
    queue(fight, "/move 3e say:Charge")
    answer = start(fight)
    assert "Bram moves A4 → D4 for 15 ft" in answer.public
    assert "Bram: Charge" in answer.public
    assert (fight.up, fight.spent("Bram")) == (["Bram"], 15)
    fight.does("dm", *["/turns next"] * 3)
    assert fight.at("Bram") == "D4"


def test_a_turn_that_ends_itself_pings_only_whoever_is_up_afterwards(fight):
    queue(fight, "/move D4 end:true")
    answer = fight.does("ann", "/endturn")
    assert (len(answer.messages), answer.pings, fight.up) == (1, {"dm"}, ["Orc"])
    assert "Bram is up" not in answer


def test_queued_turns_follow_each_other_round_to_the_one_who_started_them(fight):
    queue(fight, "/move D4 end:true")
    queue(fight, "/move J6 token:Orc", "dm", "Queue and end turn")
    fight.does("ann", "/endturn")
    assert (fight.at("Orc"), fight.up, fight.state.turns.round) == ("J6", ["Aria"], 2)


def test_one_undo_takes_it_back_and_leaves_it_queued(fight):
    queue(fight, "/move D4 end:true")
    before = fight.state
    fight.does("ann", "/endturn", "/undo")
    assert fight.state == before


@pytest.mark.parametrize(
    ("change", "reason", "detail"),
    [
        ("/terrain kind:wall area:D4", "the way is blocked now", "no longer a way to get there"),
        ("/terrain kind:rubble area:C1:C6", "it costs more movement now", "20 ft, not 15 ft"),
        ("/fix token:Orc at:D4", "the way is blocked now", "the square is taken now"),
        ("/fix token:Orc at:A5", "it would now provoke an opportunity attack", "attack from Orc"),
        (
            "/zone add Fire at:D4 size:5 shape:cube note:1d6",
            "it would now run into a hazard",
            "affected by Fire",
        ),
        ("/condition add restrained token:Bram", "it costs more movement now", "enough movement"),
        ("/fix token:Bram at:A5", "it is no longer possible", "start from another square"),
    ],
)
def test_a_worse_move_is_handed_back_with_its_details_in_private(fight, change, reason, detail):
    queue(fight, "/move 3e end:true")
    fight.does("dm", change)
    was, answer = fight.at("Bram"), fight.does("ann", "/endturn")
    assert answer.public.splitlines()[1:-1] == [
        f"<@3>, Bram's queued order was not carried out: {reason}."
    ]
    assert answer.pings == {"bob"}
    assert (fight.at("Bram"), fight.up, fight.state.queues) == (was, ["Bram"], {})
    assert "for <@3> to press" in fight.refused("ann", "click Show my order")
    assert detail in fight.refused("bob", "click Show my order")


def test_a_dms_order_is_handed_back_with_no_reason_in_public(fight):
    queue(fight, "/move H6 token:Orc", "dm")
    fight.does("dm", "/terrain kind:wall area:H6", "/turns next")
    assert "Orc's queued order was not carried out.\n" in fight.does("bob", "/endturn").public
    assert "no longer a way" in fight.refused("dm", "click Show my order")


def test_a_move_to_a_creature_follows_it_if_that_costs_no_more(fight):
    fight.does("dm", "/fix token:Orc at:G4")
    queue(fight, "/move Orc")
    fight.does("dm", "/fix token:Orc at:E4", "/turns next")
    assert fight.at("Bram") == "D4"


def test_a_walk_into_something_unseen_keeps_the_turn(fight):
    queue(fight, "/move 3e end:true")
    fight.does("dm", "/place Ghost at:C4 hidden:true")
    answer = fight.does("ann", "/endturn")
    assert (fight.at("Bram"), fight.up, "bob" in answer.pings) == ("B4", ["Bram"], True)
    assert "Ghost" not in answer


def test_a_new_move_replaces_the_old_and_cancel_drops_it(fight):
    queue(fight, "/move D4")
    assert "move to C4" in queue(fight, "/move C4")
    assert len(fight.state.queues[fight["Bram"].id].orders) == 1
    assert not fight.does("bob", "click Cancel").public
    assert "no longer queued" in fight.refused("bob", "click Cancel")
    fight.does("ann", "/endturn")
    assert fight.at("Bram") == "A4"


def test_undo_after_queuing_offers_cancel_and_leaves_the_earlier_turn_alone(fight):
    fight.does("ann", "/endturn")
    queue(fight, "/move D1", "ann")
    fight.refused("ann", "/undo")
    fight.does("ann", "click Cancel Aria's move", "/undo")
    assert (fight.up, fight.state.queues) == (["Aria"], {})


def test_the_buttons_of_a_refusal_and_of_the_pad_queue_too(fight):
    assert "Ask the DM" not in fight.refused("bob", "/move J4 end:true").buttons
    assert "move to J4 for 45 ft, and end the turn" in fight.does("bob", "click Dash and move")
    fight.refused("bob", "/move")
    fight.refused("bob", "click E")
    assert "move to B4" in fight.does("bob", "click Queue for my turn")


def test_queuing_after_the_turn_has_come_makes_the_move(fight):
    refusal = fight.refused("bob", "/move D4")
    fight.does("ann", "/endturn")
    assert "Bram moves" in fight.bob("click Queue for my turn", refusal).public
    assert "out of date" in fight.refused("bob", "click Queue for my turn", refusal)


def test_going_back_a_turn_does_not_run_the_next_rounds_order(fight):
    fight.does("dm", "/turns next", "/turns next")
    queue(fight, "/move D4")
    fight.does("dm", "/turns back")
    assert (fight.up, fight.at("Bram")) == (["Bram"], "A4")
    fight.does("dm", *["/turns next"] * 3)
    assert fight.at("Bram") == "D4"


def test_a_familiar_acts_before_its_leaders_order_ends_their_turn(fight):
    fight.does("bob", "/place Owl at:A5", "/initiative token:Owl alongside:Bram")
    queue(fight, "/move D4 token:Bram end:true")
    queue(fight, "/move B5 token:Owl")
    fight.does("ann", "/endturn")
    assert (fight.at("Bram"), fight.at("Owl"), fight.up) == ("D4", "B5", ["Orc"])


def test_on_a_sides_turn_only_those_still_to_act_are_pinged(table):
    table.draw(FIELD).order(mode="sides")
    table.does("dm", "/turns next")
    queue(table, "/move D4 end:true")
    answer = table.does("dm", "/endturn")
    assert (table.up, answer.pings, "Aria is up" in answer) == (["Aria"], {"ann"}, True)


def test_nobody_else_learns_of_an_order(new_table):
    told = []
    for queues in (False, True):
        table = new_table()
        table.draw(FIELD, "control:anyone").order("Aria", "Bram", "Orc")
        table.does("ann", "/move B1")
        if queues:
            queue(table, "/move D4 token:Bram")
            table.does("bob", "/move C4 trigger:Boo token:Bram")
        lines = ["/turns show", "click Catch up", "/cast Fireball at:L6 token:Bram"]
        lines += ["/token info Bram", "/help", "/undo", "/redo"]
        told.append([table.ann(line).text for line in lines])
        assert "D4" not in table.ann("/log")
    assert told[0] == told[1]
    for who in ("bob", "dm"):
        assert "Queued for Bram: move to D4" in table.type(who, "/turns show")
        assert "Cancel Bram's move" in table.type(who, "click Catch up").buttons


def test_a_cast_is_aimed_from_where_the_queued_move_ends(fight):
    fight.does("dm", "/fix token:Orc at:H4")
    queue(fight, "/move F4")
    assert "cast from F4" in fight.refused("bob", "/cast Burning Hands at:Orc")
    answer = fight.does("bob", "click Queue and end turn")
    assert "move to F4 for 25 ft, then cast Burning Hands" in answer
    told = fight.does("ann", "/endturn").public
    assert told.index("Bram moves") < told.index("Burning Hands")
    assert fight.up == ["Orc"]


def test_a_cast_given_first_is_made_first(fight):
    queue(fight, "/cast Misty Step at:F4")
    assert "F4 → J4" in fight.refused("bob", "/move J4")
    fight.does("bob", "click Queue for my turn")
    fight.does("ann", "/endturn")
    assert (fight.at("Bram"), fight.spent("Bram")) == ("J4", 20)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ("/fix token:Aria at:K5", "its targets have changed"),
        ("/fix token:Orc at:B1", "its targets have changed"),
        ("/place Wolf at:K5", "Bram casts Fireball"),
    ],
)
def test_a_cast_may_gain_enemies_but_not_lose_them_or_catch_an_ally(fight, change, told):
    queue(fight, "/cast Fireball at:L6")
    fight.does("dm", change, "/initiative 1 token:enemies")
    answer = fight.does("ann", "/endturn")
    assert told in answer
    assert ("Fireball" in answer) == ("casts" in told)


def test_a_cast_after_a_move_that_is_handed_back_is_not_made(fight):
    queue(fight, "/move D4")
    queue(fight, "/cast Fireball at:L6")
    answer = fight.does("dm", "/terrain kind:wall area:D4", "/turns next")
    assert (answer.text.count("not carried out"), "cast" in answer) == (1, False)
    fight.refused("bob", "click Show my order")
    assert "would cast Fireball" in fight.refused("bob", "click Show my cast")


def test_a_cast_with_end_ends_the_turn_at_once_or_when_it_comes(fight):
    assert "and end the turn" in queue(fight, "/cast Fireball at:L6 end:true")
    answer = fight.does("ann", "/cast Grease at:F1 end:true")
    assert (answer.public.count(" casts "), fight.up, answer.pings) == (2, ["Orc"], {"dm"})
    assert "leave out end" in fight.refused("dm", "/cast Web F4 token:Aria force:true end:true")


@pytest.mark.parametrize(
    ("first", "second"),
    [("/move F1", "/cast Lightning Bolt at:F2"), ("/cast Misty Step at:F1", "/move F2")],
)
def test_planning_from_where_an_earlier_order_ends_shows_nothing_new(table, first, second):
    table.draw("b . . . . .\na # # # # .\n# # # # # .\n# # # # # o", "fog:on").order("Aria", "Bram")
    table.does("dm", "/token edit token:Bram speed:60", "/condition add prone token:Bram")
    queue(table, first)
    answer = table.refused("bob", second)
    known = answer.messages[0].map.known
    assert "Orc" not in answer
    assert (len(known.tokens), known.explored[3, 5]) == (2, False)


def test_orders_survive_an_export(fight):
    queue(fight, "/move D4")
    queue(fight, "/cast Fireball at:L6")
    fight.does("ann", "/move 2e trigger:the orc moves")
    state = fight.state
    copy = read_export(read_documents(write_export(state, {}))[0]).encounter
    assert (copy.queues, copy.readied) == (state.queues, state.readied)


def test_a_readied_moves_trigger_is_shown_to_the_dm_who_can_set_it_off(fight):
    answer = fight.does("ann", "/move D1 trigger:the orc comes closer end:true")
    assert ("closer" in answer.public, fight.at("Aria"), fight.up) == (False, "A1", ["Bram"])
    fight.does("bob", "/endturn")
    answer = fight.does("dm", "/move H6")
    assert ("the orc comes closer" in answer, "closer" in answer.public) == (True, False)
    fight.does("dm", "click Move Aria now")
    assert (fight.at("Aria"), fight["Aria"].reactions_spent, fight.spent("Aria")) == ("D1", 1, 0)
    assert "no longer readied" in fight.refused("ann", "click Move Aria now")


def test_a_readied_move_lapses_when_its_tokens_next_turn_starts(fight):
    fight.does("ann", "/move D1 trigger:a door opens")
    fight.does("dm", "/turns next", "/turns next")
    assert "a door opens" in fight.dm("/turns show")
    fight.does("dm", "/turns next")
    assert "no longer readied" in fight.refused("ann", "click Move Aria now")


def test_a_player_cannot_undo_a_turns_end_after_seeing_the_dms_queued_order(fight):
    queue(fight, "/move H6 token:Orc", who="dm")
    fight.does("ann", "/endturn")
    assert "Orc moves" in fight.does("bob", "/endturn")
    assert "only a DM can /undo" in fight.refused("bob", "/undo")


def test_a_players_readied_move_does_not_find_a_target_that_has_been_hidden_since(fight):
    fight.does("dm", "/fix Orc at:E1")
    fight.does("ann", "/move Orc trigger:it shouts end:true")
    fight.does("dm", "/token edit Orc hidden:true", "/move 1e token:Orc")
    assert "no token" in fight.refused("dm", "click Move Aria now")


def test_a_readied_goal_that_a_dm_sets_off_ignores_what_only_the_dm_knows(new_table):
    ends = []
    for secret in ("/place Ghoul at:L1 hidden:true", "/place Ghoul at:A3 hidden:true"):
        table = new_table().draw(FIELD)
        table.does("dm", "/fix Orc at:C2")
        table.order("Aria", "Bram", "Orc")
        table.does("ann", "/move toward nearest enemy trigger:it shouts end:true")
        table.does("dm", "/fix Orc at:G1", secret)
        assert "Ghoul" not in table.refused("dm", "click Move Aria now")
        table.does("dm", "click Confirm")
        ends.append(table.at("Aria"))
    assert ends == ["F1", "F1"]


def test_a_readied_goal_that_a_dm_sets_off_does_not_avoid_walls_that_nobody_has_seen(table):
    table.draw("a . . . # . .\n. . . . # . .\n. . . . . . .", "fog:on sight:5")
    readied = table.does("ann", "/move toward G1 trigger:a bell rings")
    players = table.refused("ann", "click Move Aria now", readied)
    dms = table.refused("dm", "click Move Aria now", readied)
    assert dms.text == players.text
    table.does("dm", "click Confirm")
    assert table.at("Aria") == "D1"


def test_two_casts_in_one_reply_each_have_their_own_targets_and_menu(table):
    table.draw("a o . . . . . g b", g="Goblin").order("Aria", "Bram", "Orc", "Goblin")
    table.bob("/cast Thunderwave Goblin")
    table.does("bob", "click Queue for my turn")
    answer = table.does("ann", "/cast Thunderwave Orc end:true")
    assert "Aria's Thunderwave: -t OR1" in answer
    assert "Bram's Thunderwave: -t GO1" in answer
    menus = [message.menu for message in answer.messages if message.menu]
    assert [[choice.label for choice in menu.choices] for menu in menus] == [["Orc"], ["Goblin"]]
