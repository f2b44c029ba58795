"""Hidden things and fog, case by case. `test_properties.py` has the general proof."""

import pytest

from bot.maps.export import write_export
from bot.maps.reading import read_map
from bot.views.render import draw_picture, draw_text

LURKER = "Lurker side:enemies hidden:true"


def test_a_walk_stops_before_a_hidden_token_and_only_the_dm_learns_why(table):
    answer = table.draw("a . . l . .", l=LURKER).does("ann", "/move F1")
    assert (table.at("Aria"), table.spent("Aria"), answer.pings) == ("C1", 10, {"dm"})
    assert "Lurker" not in answer.text + table.ann("/log").text
    assert "the hidden Lurker" in table.dm("/log")
    assert "revealed something" in table.refused("ann", "/undo")


def test_a_walk_stops_before_a_hidden_zone_which_acts_once_revealed(table):
    table.draw("a . . .").does("dm", "/zone add Trap at:C1 note:Click hidden:true")
    assert "Trap" not in table.does("ann", "/move D1")
    assert table.at("Aria") == "B1"
    assert "Trap" in table.does("dm", "/reveal trap").public
    assert "Click" in table.does("ann", "/move D1")


def test_a_dms_monster_stops_before_a_hidden_zone_without_giving_it_away(table):
    table.draw("o . . .").does("dm", "/zone add Trap at:C1 note:Click hidden:true")
    answer = table.does("dm", "/move D1")
    assert answer.public == "Orc moves A1 → B1 for 5 ft. 25 ft left.\n5 ft B1"
    assert "the hidden Trap" in answer


def test_a_hidden_token_makes_no_attack_and_the_dms_log_shows_the_chance(table):
    table.draw("l a . .", l=LURKER)
    assert "pportunity" not in table.does("ann", "/move D1")
    assert "no opportunity attack: Lurker, as Aria leaves B1" in table.dm("/log")


def test_a_hidden_token_takes_its_number_when_revealed(table):
    table.draw(". . . . . .").does("dm", "/place Goblin A1 count:2 hidden:true")
    table.does("dm", "/place Goblin E1 count:2")
    assert "Goblin 3 (GO3) at B1" in table.does("dm", "/reveal ?2").public


def test_anyone_may_take_a_hidden_tokens_square_and_name(table):
    table.draw("l .", l=LURKER).does("ann", "/place Lurker A1", "/endturn")
    assert "Lurker (?1) or Lurker (LU)" in table.refused("dm", "/token info Lurker")
    assert "Lurker 2" in table.does("dm", "/reveal Lurker").public


def test_a_hidden_token_moves_at_any_time_with_fresh_movement_each_round(table):
    table.draw("a . . . . . . . l", l=LURKER).order("Aria")
    assert table.does("dm", "/move 6w token:Lurker").public == ""
    table.refused("dm", "/move 1e token:Lurker")
    table.does("ann", "/endturn")
    table.does("dm", "/move 6e token:Lurker")


def test_a_dms_visible_monster_passes_its_hidden_friend_without_a_trace(table):
    table.draw("o l . a", "rules:2014", l=LURKER)
    assert table.does("dm", "/move C1 token:Orc").public.splitlines()[1:] == ["10 ft B1–C1"]


def test_under_fog_the_party_remembers_ground_and_not_tokens(table):
    table.draw("a / : o", "fog:on").does("ann", "/door close B1")
    known = table.ann("/map").messages[0].map.known
    assert known.explored.tolist() == [[True] * 4]
    assert known.in_sight.tolist() == [[True, True, False, False]]
    assert [token.name for token in known.tokens.values()] == ["Aria"]


def test_under_fog_unseen_ground_is_planned_as_open_and_the_walk_stops_at_the_truth(table):
    table.draw("a . . . # . .", "fog:on sight:10")
    assert "for 30 ft" in table.refused("ann", "/move G1 preview:true")
    table.does("ann", "click Confirm")
    assert (table.at("Aria"), table.spent("Aria")) == ("D1", 15)


def test_a_door_that_opens_on_an_enemy_stops_the_walk_there(table):
    table.draw("a . + . . o", "fog:on").refused("ann", "/move D1")
    assert "Now in sight: Orc" in table.does("ann", "click Open the door")
    assert table.at("Aria") == "B1"


def test_a_monster_that_runs_out_of_sight_provokes_and_its_route_stays_secret(table):
    table.draw("a o . . . . .", "fog:on sight:10")
    answer = table.does("dm", "/move G1 token:Orc")
    assert "Opportunity attack: Aria, as Orc leaves B1" in answer.public
    assert "No longer in sight: Orc" in answer.public
    assert "G1" not in answer.public
    assert not answer.messages[0].map.routes


def test_the_dm_lifts_and_lowers_the_fog_by_hand(table):
    table.draw("a . . # o", "fog:on")
    assert "Orc (OR1) at E1" in table.does("dm", "/fog reveal E1").public
    table.does("dm", "/fog hide B1:E1")
    known = table.ann("/map").messages[0].map.known
    assert known.explored.tolist() == [[True, True, False, False, False]]


def test_a_creature_is_seen_round_a_corner_as_for_cover(table):
    table.draw(
        """
        a # # #
        . . . o
        # # # #
        . . . w
        """,
        "fog:on",
        w="Wolf",
    )
    known = table.ann("/map").messages[0].map.known
    assert [token.name for token in known.tokens.values()] == ["Aria", "Orc"]
    assert not known.in_sight[1, 2]


def test_under_fog_a_player_cannot_put_a_zone_where_nobody_would_see_it(table):
    table.draw("a # . .", "fog:on")
    assert "sees none of that area" in table.refused("ann", "/zone add Grease at:C1")


def test_hiding_one_of_an_imported_group_leaves_no_gap_in_its_numbers(table):
    table.dm("/encounter start url:https://otfbm.io/5x1/A1-Goblin/B1-Goblin/C1-Goblin")
    table.does("dm", "/token edit GO2 hidden:true", "click Show the table")
    assert table.ann("/token list").text.splitlines() == [
        "Goblin 1 (GO1) A1 · enemies",
        "Goblin 2 (GO2) C1 · enemies",
    ]


def test_a_cropped_map_offers_the_whole_one_as_each_presser_knows_it(table):
    assert table.draw("a . l", l=LURKER).ann("/map").buttons == []
    table.dm("/encounter start width:40")
    table.does("dm", "click Confirm", "/place Orc A1", f"/place at:B1 name:{LURKER}")
    table.dm("/map")
    views = [table.refused(who, "click Whole map").messages[0].map for who in ("dm", "ann")]
    assert [(view.whole, len(view.known.tokens)) for view in views] == [(True, 2), (True, 1)]


def test_the_table_learns_where_a_move_ended_that_was_partly_out_of_sight(table):
    table.draw(". . . . o\n. . . . .\na . # . .\n. . . . .\n. . . . .", "fog:on")
    assert table.does("dm", "/move E5 token:Orc").public == "Orc is now at E5."


def test_a_monster_that_runs_past_out_of_the_dark_provokes(table):
    table.draw(". . . a . . .\n. . . . . . o", "fog:on sight:10")
    answer = table.does("dm", "/move 6w token:Orc")
    assert "Orc is glimpsed, last at B2." in answer.public
    assert (answer.pings, "Take it" in answer.buttons) == ({"ann"}, True)


def test_a_hidden_token_that_has_had_its_turn_gets_no_second_when_revealed(table):
    table.draw("a b l", l=LURKER).order("Aria", "Lurker", "Bram")
    table.does("dm", "/endturn token:Lurker", "/reveal Lurker", "/turns next")
    assert table.up == ["Bram"]


def test_a_player_cannot_place_a_scout_in_the_unexplored(table):
    table.draw("a # . #", "fog:on")
    answers = [table.refused("ann", f"/place Spy {square}").text for square in ("C1", "D1")]
    assert answers[0].replace("C1", "D1") == answers[1]


def test_ground_that_changes_out_of_sight_is_remembered_as_it_was(table):
    table.draw("a / . . .", "fog:on").does("dm", "/wall add D1 edge:e kind:door")
    table.does("ann", "/door close B1")
    before = draw_text(table.ann("/map").messages[0].map)
    for line in ("/terrain pit C1", "/wall add C1 edge:e kind:window", "/wall remove D1 edge:e"):
        assert table.does("dm", line).public == ""
        assert draw_text(table.ann("/map").messages[0].map) == before
    assert read_map(write_export(table.state, {})).encounter.memory == table.state.memory
    table.does("ann", "/door open B1")
    known = table.ann("/map").messages[0].map.known
    assert (known.ground.cells["height"][0, 2], len(known.ground.windows)) == (-10, 1)
    assert (len(known.doors), table.state.memory) == (1, None)


@pytest.mark.parametrize("line", ["/move B1", "/distance B1", "/move 2e mode:burrow"])
def test_without_fog_a_secret_door_that_fills_a_square_is_answered_as_rock(new_table, line):
    mole = "Mole owner:ann speed:30, burrow 30 traits:earth-glide"
    plain, secretive = (new_table().draw("m # .", m=mole) for _ in range(2))
    secretive.does("dm", "/wall add B1 kind:secret-door")
    assert secretive.ann(line).text == plain.ann(line).text


@pytest.mark.parametrize("line", ["/endturn", "/teleport C1"])
def test_a_hidden_casting_does_not_cancel_an_open_one_of_the_same_spell(new_table, line):
    plain, secretive = (new_table().draw("a . . .") for _ in range(2))
    at = "A1" if line == "/endturn" else "C1"
    secretive.does("dm", f"/zone add Web at:{at} hidden:true")
    for table in (plain, secretive):
        table.does("dm", f"/zone add Web at:{at}")
    told = plain.does("ann", line).public
    assert "Web affects Aria" in told
    assert secretive.does("ann", line).public == told


def test_a_door_that_a_monster_opens_out_of_sight_is_not_named_to_the_table(table):
    table.draw("a o . . . + .", "fog:on sight:10").refused("dm", "/move G1 token:Orc")
    answer = table.does("dm", "click Open the door")
    assert "opens the door at F1" in answer
    assert "door" not in answer.public


def test_a_ruling_does_not_name_a_creature_that_the_table_has_not_seen(table):
    table.draw("a o . . . w .", "fog:on sight:10", o="Orc side:neutral", w="Wolf")
    table.refused("dm", "/move F1 B1 C1 token:Orc")
    answer = table.does("dm", "click Move anyway")
    assert "Wolf blocks the way" in answer
    assert "Ruling: allowed anyway by" in answer.public
    assert "Wolf" not in answer.public


def test_an_order_to_stay_does_not_name_its_hidden_goal(table):
    table.draw("o l . w .", l=LURKER, w="Wolf")
    answer = table.does("dm", "/moves Orc Lurker; Wolf E1")
    assert "Orc stays at A1" in answer.public
    assert "Lurker" not in answer.public


def test_a_token_that_an_undo_brings_into_view_does_not_show_its_secret_label(table):
    table.draw("a / . l", "fog:on", l=LURKER).does("ann", "/door close B1")
    table.does("dm", "/place Orc C1")
    shown = table.does("ann", "/undo").messages[0].map.known
    assert [token.label for token in shown.tokens.values()] == ["AR", "OR1"]


@pytest.mark.parametrize(("square", "news"), [("G1", False), ("D1", True)])
def test_seeing_remembered_ground_again_reveals_something_only_if_it_changed(table, square, news):
    table.draw("a / . . . # .", "fog:on").does("ann", "/door close B1")
    table.does("dm", f"/terrain rubble {square}")
    table.does("ann", "/door open B1")
    assert ("revealed something" in table.ann("/undo")) == news


def test_a_secret_door_is_suggested_to_a_dm_alone(table):
    table.draw("a . . .").does("dm", "/wall add B1 edge:e kind:secret-door")
    assert [table.suggest(who, "reveal", "what") for who in ("dm", "ann")] == [["B1", "C1"], []]


def test_what_only_the_dm_saw_of_an_import_takes_no_name_or_label_from_the_table(table):
    table.dm("/encounter start url:https://otfbm.io/9x1/I1-Orc/B1-Orog")
    table.does("dm", "/encounter settings fog:on sight:10", "/place Aria A1 owner:ann")
    table.does("dm", "click Show the table")
    assert "Orog (OR1)" in table.ann("/token list")
    assert "Placed: Orc" in table.does("ann", "/place Orc C1")


def test_an_open_change_of_ground_is_told_alike_after_an_unseen_one(new_table):
    plain, secretive = tables = [new_table().draw("a . / . # .", "fog:on") for _ in range(2)]
    for table in tables:
        table.does("ann", "/move B1", "/door close C1")
    secretive.does("dm", "/terrain rubble F1")
    for table in tables:
        table.does("ann", "/door open C1", "/undo")
    told = [table.does("dm", "/terrain rubble A1").messages[0] for table in (plain, secretive)]
    one, other = ((message.text, draw_picture(message.map, {})) for message in told)
    assert one == other


def test_a_dm_who_opens_a_secret_door_is_told_that_it_still_needs_revealing(table):
    table.draw("a . .").does("dm", "/wall add B1 edge:e kind:secret-door")
    answer = table.does("dm", "/door open B1")
    assert (answer.public, "a wall until /reveal" in answer) == ("", True)


def test_a_second_hidden_token_of_one_name_is_numbered_with_a_count(table):
    table.draw("l . .", l=LURKER).does("dm", "/place Lurker B1 hidden:true count:1")
    table.does("dm", "/reveal ?1,?2")
    assert [token.name for token in table.state.tokens.values()] == ["Lurker", "Lurker 2"]
