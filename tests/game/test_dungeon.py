"""Traps, stairs, room keys and slanting walls."""

import random

import pytest

from bot.maps.export import write_export
from bot.maps.reading import read_map
from bot.rules.grid.square import Square
from bot.views.render import draw_picture, draw_text

TRAP = "/zone add Darts at:C1 effect:trap note:DC 13"
FLOORS = """
    a . . # . . .
    . . . # . . .
    . . . # . . .
"""


def test_a_walk_stops_on_a_trap_at_the_usual_price_and_only_the_dm_learns_its_name(table):
    assert table.draw("a . . . .").does("dm", TRAP).public == ""
    answer = table.does("ann", "/move E1 end:true")
    assert (table.at("Aria"), table.spent("Aria"), answer.pings) == ("C1", 10, {"dm"})
    assert "Darts" not in answer.text + table.ann("/log").text
    assert "Darts: DC 13" in table.dm("/log")
    for label in ("Reveal", "Carry on"):
        assert "Only a DM" in table.refused("ann", f"click {label}", answer)
    assert "Darts affects Aria at C1: DC 13" in table.does("dm", "click Reveal").public


def test_carry_on_finishes_the_walk_once_and_leaves_the_trap_hidden(table):
    table.draw("a . . . .").does("dm", TRAP)
    stop = table.does("ann", "/move E1")
    assert "Darts" not in table.does("dm", "click Carry on").public
    assert (table.at("Aria"), table.spent("Aria")) == ("E1", 20)
    assert "out of date" in table.refused("dm", "click Carry on", stop)


def test_a_dms_monster_on_a_trap_and_a_flier_over_it_give_nothing_away(table):
    table.draw("o . . . a", a="Aria owner:ann speed:30, fly 60").does("dm", TRAP)
    assert "something" not in table.does("dm", "/move D1 token:Orc").public
    table.does("ann", "/move 2up A1")
    assert table.at("Aria") == "A1"


def test_carry_on_goes_on_as_the_walk_began_crawling_or_leading_the_party(new_table):
    alone, party = new_table().draw("a . . . ."), new_table().draw("b a . . . . .")
    alone.does("dm", TRAP)
    alone.does("ann", "/move D1 mode:crawl")
    alone.does("dm", "click Carry on")
    assert (alone.at("Aria"), alone.spent("Aria"), alone["Aria"].has("prone")) == ("D1", 30, True)
    party.does("dm", TRAP.replace("C1", "D1"), "/turns start explore")
    party.does("ann", "/move G1 token:party")
    party.does("dm", "click Carry on")
    assert (party.at("Aria"), party.at("Bram")) == ("G1", "F1")
    assert "Bram crosses the trap Darts: DC 13" in party.dm("/log")
    assert "Darts" not in party.ann("/log")


def test_those_behind_a_follower_who_treads_on_a_trap_wait_short_of_it(table):
    table.draw("c b . a . . . .", c="Cora owner:cat").does("dm", TRAP, "/turns start explore")
    answer = table.does("ann", "/move H1 token:party")
    assert [table.at(name) for name in ("Aria", "Bram", "Cora")] == ["H1", "C1", "B1"]
    assert answer.buttons.count("Carry on") == 1


def test_each_row_of_buttons_says_whose_trap_it_is_when_there_are_several(table):
    table.draw("a . . .\nb . . .").does("dm", TRAP, TRAP.replace("Darts at:C1", "Pit at:C2"))
    answer = table.does("dm", "/moves Aria 15ft e; Bram 15ft e")
    labels = [row[0].label for row in answer.messages[0].rows]
    assert labels[1:] == ["Aria, C1:", "Bram, C2:"]


def test_a_teleport_onto_a_trap_keeps_the_turn_open_and_holds_back_the_next_order(table):
    table.draw("a . . . . . o").order("Aria", "Orc")
    table.does("dm", TRAP)
    assert "has not ended" in table.does("ann", "/cast Misty Step C1 end:true")
    assert table.up == ["Aria"]
    table.does("ann", "/move A1 end:true")
    for line in ("/cast Misty Step C1", "/move E1"):
        table.ann(line)
        table.does("ann", "click Queue for my turn")
    assert "something unexpected happened" in table.does("dm", "/turns next")
    assert table.at("Aria") == "C1"


def test_a_walker_who_sights_an_enemy_from_an_allys_space_stops_on_the_next_square(table):
    table.draw("a . b . . . o", "fog:on sight:20").does("dm", "/condition add blinded token:Bram")
    assert "an enemy comes into view" in table.does("ann", "/move F1")
    assert table.at("Aria") == "D1"


def test_only_one_follower_makes_for_a_square_where_something_unseen_is(table):
    table.draw("c b a . . . . .", c="Cora owner:cat")
    table.does("dm", "/mark add stairs D1 to:G1", "/terrain wall E1", "/turns start explore")
    table.does("dm", "/place Spy F1 hidden:true")
    answer = table.does("ann", "/move stairs token:party")
    assert (answer.public.count("something unseen"), table.at("Cora")) == (1, "H1")


def test_the_whole_party_takes_the_stairs(table):
    table.draw(FLOORS.replace("a . .", "b a c"), c="Cora owner:cat")
    table.does("dm", "/mark add stairs C3 to:E3", "/turns start explore")
    table.does("ann", "/move stairs token:party")
    assert {table.at(name) for name in ("Aria", "Bram", "Cora")} == {"E3", "E2", "F3"}


@pytest.mark.parametrize(
    "lines",
    [
        ["/teleport C1 token:Aria"],
        ["/push Aria 15 direction:e"],
        ["/grapple Aria token:Orc", "/move D2 token:Orc"],
    ],
)
def test_the_dms_log_has_a_trap_that_was_met_in_any_way_even_one_with_no_note(table, lines):
    table.draw(". a . . .\n. o . . .").does("dm", "/zone add Darts at:C1 effect:trap")
    table.does("dm", *lines)
    assert "Darts affects Aria at C1" in table.dm("/log")
    assert "Darts" not in table.ann("/log")


@pytest.mark.parametrize(
    "line",
    ["/teleport C1", "/cast Misty Step C1", "/jump C1", "/push Orc 10 away:Aria"],
)
def test_coming_onto_a_trap_without_walking_calls_the_dms_too(table, line):
    table.draw("a o . . .\n. . . . ." if "Orc" in line else ". a . . .").does("dm", TRAP)
    answer = table.does("ann", line)
    assert ("Something happens to" in answer.public, answer.pings) == (True, {"dm"})
    assert ("Darts" in answer, "Carry on" in answer.buttons) == (False, False)
    assert "only a DM" in table.refused("ann", "/undo")
    assert "Darts" in table.does("dm", "click Reveal").public


def test_a_jump_over_a_trap_and_a_dms_push_of_a_monster_give_nothing_away(table):
    table.draw(". a . . o").does("dm", TRAP)
    assert not table.does("ann", "/jump D1").pings
    answer = table.does("dm", "/teleport C1 token:Orc")
    assert ("Something" in answer.public, "Reveal" in answer.buttons) == (False, True)


def test_carry_on_finishes_an_extra_move_on_what_is_left_of_its_allowance(table):
    table.draw("a . . . . .\n. . . o . .").order("Orc", "Aria")
    table.does("dm", TRAP)
    table.does("ann", "/move 25ft e allowance:25 disengage:true")
    answer = table.does("dm", "click Carry on")
    assert (table.at("Aria"), table.spent("Aria"), table["Aria"].reactions_spent) == ("F1", 0, 1)
    assert ("up to 15 ft" in answer, "Opportunity attack" in answer) == (True, False)


@pytest.mark.parametrize("height", [0, 10])
def test_a_fliers_range_by_stairs_is_just_the_squares_that_a_move_reaches(table, height):
    table.draw("a . . # . . . . . .", a="Aria owner:ann speed:35, fly 60")
    table.does("dm", "/mark add stairs C1 to:E1")
    if height:
        table.does("dm", f"/move A1 token:Aria height:{height} force:true")
    shown = table.ann("/range").messages[0].map.range.now[0, 4:].tolist()
    previews = (table.ann(f"/move {column}1 preview:true") for column in "EFGHIJ")
    assert shown == ["Confirm" in each.buttons for each in previews] == [True] * 4 + [False] * 2


def test_only_a_dm_sets_a_trap(table):
    assert "Only a DM" in table.draw("a . .").refused("ann", TRAP)


@pytest.mark.parametrize(("options", "feet"), [("", 20), ("feet:15", 25)])
def test_a_route_takes_stairs_both_ways_and_says_so(table, options, feet):
    table.draw(FLOORS).does("dm", f"/mark add stairs B1 to:F3 {options}")
    assert "by the stairs from B1" in table.does("ann", "/move G3")
    assert table.spent("Aria") == feet
    table.does("ann", "/endturn", "/move A1")
    assert read_map(write_export(table.state, {})).encounter.tokens == table.state.tokens


def test_stairs_open_no_door_that_lies_between_their_ends(table):
    table.draw("a . + . # . .").does("dm", "/mark add stairs B1 to:F1")
    table.does("ann", "/move G1")
    assert not any(door.open for door in table.state.doors.values())


@pytest.mark.parametrize("words", ["stairs", "upstairs", "go down the stairs", "Take the stairs."])
def test_the_word_stairs_leads_to_their_other_end_or_beside_whoever_is_there(table, words):
    table.draw("a . # . .\nb . # . .")
    assert "no stairs" in table.refused("ann", f"/move {words}")
    table.does("dm", "/mark add stairs B1 to:E1")
    table.does("ann", f"/move {words}")
    table.does("bob", f"/move {words}")
    assert (table.at("Aria"), table.at("Bram")) == ("E1", "D1")
    table.does("ann", f"/move {words}")
    assert table.at("Aria") == "B1"


def test_the_party_takes_the_stairs_and_is_asked_which_if_it_sees_two(table):
    table.draw("a . # . .\nb . # . .").does("dm", "/mark add stairs B1 to:E1")
    table.does("dm", "/turns start explore", "/move stairs token:party", "/undo")
    table.does("dm", "/mark add stairs B2 to:E2")
    assert table.refused("ann", "/move stairs").buttons == ["B1 to E1", "B2 to E2"]
    table.does("ann", "click B2 to E2")
    assert table.at("Aria") == "E2"


@pytest.mark.parametrize("way", ["up", "down"])
def test_up_or_down_on_stairs_offers_to_take_them(table, way):
    table.draw(FLOORS).does("dm", "/mark add stairs A1 to:F3")
    table.refused("ann", f"/move {way}")
    table.does("ann", "click Go by the stairs to F3")
    assert table.at("Aria") == "F3"


def test_a_flier_lands_to_take_stairs(table):
    table.draw(FLOORS, a="Aria owner:ann speed:30, fly 60").does("dm", "/mark add stairs B1 to:F3")
    table.does("ann", "/move 1up", "/move F3")
    assert (table.at("Aria"), table.spent("Aria")) == ("F3", 20)


def test_a_flier_takes_stairs_that_are_cheaper_than_flying_there(table):
    table.draw("a . . . . . . . . . . .", a="Aria owner:ann speed:30, fly 60")
    table.does("dm", "/mark add stairs B1 to:K1", "/move A1 token:Aria height:5 force:true")
    assert "5 ft up, for 15 ft" in table.ann("/move D1 preview:true")
    table.does("ann", "/move L1")
    assert (table["Aria"].position, table.spent("Aria")) == ((11, 0, 0), 20)


def test_a_dm_is_called_when_something_unseen_blocks_the_stairs(table):
    table.draw("a . # o .", "fog:on").does("dm", "/mark add stairs B1 to:D1")
    answer = table.does("ann", "/move stairs")
    assert (table.at("Aria"), answer.pings, "Orc" in answer) == ("B1", {"dm"}, False)


def test_an_enemy_at_the_top_blocks_the_stairs(table):
    table.draw("a . # o .").does("dm", "/mark add stairs B1 to:D1")
    assert "Orc" in table.refused("ann", "/move E1")


def test_a_large_creature_takes_stairs_in_a_corner_and_a_grappler_brings_its_captive(table):
    table.draw(FLOORS, a="Aria owner:ann size:large speed:60")
    table.does("dm", "/mark add stairs C3 to:G3", "/place Kobold C1 side:enemies size:tiny")
    table.does("ann", "/grapple Kobold", "/move F2")
    assert table["Kobold"].at.x > 3
    assert table["Kobold"].has("grappled")


def test_under_fog_stairs_are_used_once_seen_and_then_remembered(table):
    table.draw("a . . . . # . .", "fog:on sight:10")
    assert table.does("dm", "/mark add stairs E1 to:H1").public == ""
    assert table.ann("/map").messages[0].map.known.marks == ()
    table.does("ann", "/move C1", "/move A1", "/endturn")
    assert "stairs" in table.does("ann", "/move H1")


@pytest.mark.parametrize("seed", range(4))
def test_the_range_by_stairs_is_just_the_squares_that_a_move_reaches(table, seed):
    dice = random.Random(seed)
    rows = [dice.choices(".:#", (6, 2, 1), k=11) for _ in range(3)]
    for row in rows:
        row[3] = row[7] = "#"
    rows[0][0], rows[1][1], rows[1][5], rows[2][6], rows[0][9] = "a", ".", ".", ".", "."
    diagonals = ("standard", "alternating")[seed % 2]
    table.draw(
        "\n".join(map(" ".join, rows)), f"diagonals:{diagonals}", a="Aria owner:ann speed:35"
    )
    table.does("dm", "/mark add stairs B2 to:F2", "/mark add stairs G3 to:J1 feet:5")
    shown = table.ann("/range").messages[0].map.range.now
    previews = {
        (x, y): table.ann(f"/move {Square(x, y)} preview:true") for x in range(11) for y in range(3)
    }
    assert {at for at, answer in previews.items() if "Confirm" in answer.buttons} == {
        (x, y) for x in range(11) for y in range(3) if shown[y, x]
    }
    assert shown[0, 9]


@pytest.mark.parametrize("middle", ["#", "."])
def test_a_big_statue_has_no_unexplored_middle_once_the_party_has_seen_all_round_it(table, middle):
    board = f"a . . . .\n. # # # .\n. # {middle} # .\n. # # # .\n. . . . ."
    table.draw(board, "fog:on")
    assert "?" in draw_text(table.ann("/map").messages[0].map)
    table.does("dm", "/place Bram E5 owner:bob")
    view = table.ann("/map").messages[0].map
    assert "unexplored" not in draw_text(view) + draw_picture(view, {}).alt


def test_a_note_is_numbered_and_written_out_for_dms_alone(table):
    table.draw(FLOORS).does("dm", "/mark add note B2 text:Loose flagstone")
    assert table.does("dm", "/mark add note F2 text:Altar").public == ""
    private, public = table.dm("/map private:true"), table.dm("/map")
    assert "2 (F2) Altar" in private
    assert "Notes 1 at B2, 2 at F2" in draw_text(private.messages[0].map)
    assert "Altar" not in public.text + table.ann("/log").text
    assert public.messages[0].map.known.marks == ()
    assert draw_picture(private.messages[0].map, {}) != draw_picture(public.messages[0].map, {})


@pytest.mark.parametrize(
    "line", ["stairs B1", "stairs B1 to:B2", "stairs B1 to:D1", "note B1", "note B1 text:x feet:5"]
)
def test_a_mark_that_lacks_a_part_or_has_a_wrong_one_is_refused(table, line):
    table.draw(FLOORS).refused("dm", f"/mark add {line}")


@pytest.mark.parametrize("area", ["D1 A4", "D1:A4", "d 1 to a4", "D1, C2, A4"])
def test_a_slanting_wall_stops_movement_until_it_is_removed(table, area):
    table.draw("a . .\n. . .\n. . .").does("dm", f"/wall add {area} edge:line")
    table.refused("ann", "/move C3")
    table.does("dm", "/wall remove D1 A4 edge:line")
    table.does("ann", "/move C3")


@pytest.mark.parametrize("area", ["B2", "B2 Z9", "B2 somewhere"])
def test_a_line_needs_two_corners_of_the_map(table, area):
    table.draw(FLOORS).refused("dm", f"/wall add {area} edge:line")
