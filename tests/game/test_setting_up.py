"""Tokens, terrain, walls, doors and zones."""

import pytest

from bot.game.errors import RefusedError
from bot.game.parsing.stats import read_speeds
from bot.rules.model.creature import Speeds

FIELD = ". . . . . .\n" * 4


@pytest.mark.parametrize(
    ("text", "speeds"),
    [
        ("30", Speeds(walk=30)),
        ("25 ft", Speeds(walk=25)),
        ("Speed 35 feet", Speeds(walk=35)),
        ("40 ft., Climb 40 ft., Fly 80 ft. (hover)", Speeds(walk=40, climb=40, fly=80, hover=True)),
        ("0 ft., swim 40 ft.", Speeds(walk=0, swim=40)),
        ("30 fly 60", Speeds(walk=30, fly=60)),
        ("30', 60' flying", Speeds(walk=30, fly=60)),
        ("30 ft. (40 ft. in wolf form); burrow: 10", Speeds(walk=30, burrow=10)),
        ("fly 50", Speeds(walk=0, fly=50)),
    ],
)
def test_a_speed_is_read_as_people_write_it(text, speeds):
    assert read_speeds(text) == speeds


@pytest.mark.parametrize(
    "text", ["", "fast", "-30", "1005", "30 mph", "30.5", "30 40", "9" * 5000, "٣٠"]
)
def test_text_that_is_not_a_speed_is_refused(text):
    with pytest.raises(RefusedError, match="1,000"):
        read_speeds(text)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("name:@everyone at:A1", "cannot have “@”"),
        ("name:a`b at:A1", "a backtick"),
        (f"name:{'x' * 33} at:A1", "the limit is 32"),
        ("name:aria at:A1", "already a token called Aria"),
        ("name:Bo at:B1", "B1 is taken by Aria"),
        ("name:Bo at:C1", "C1 is a wall"),
        ("name:Bo at:D1 size:large", "hang off the map"),
        ("name:Bo at:A1 reach:105", "from 0 to 100"),
        ("name:Bo at:A1 strength:31", "from 1 to 30"),
        ("name:Bo at:A1 count:51", "from 1 to 50"),
        ("name:Bo at:A1 count:3", "room for only 1"),
        ("name:Bo at:A1 monster:Gobin", "Goblin"),
        ("name:Bo at:A1 hidden:true", "Only a DM"),
        ("name:Bo at:A1 owner:ann", "Only a DM"),
    ],
)
def test_a_bad_placement_is_refused_with_its_cause(table, options, cause):
    assert cause in table.draw(". a # .").refused("bob", f"/place {options}")


def test_placing_a_token_does_not_count_as_movement(table):
    table.draw("o . :").does("ann", "/place Aria C1")
    assert (table.spent("Aria"), table["Aria"].side, table["Aria"].label) == (0, "party", "AR")


def test_the_first_place_starts_a_map_large_enough_and_may_give_up_the_seat(table):
    assert "blank 35×20 map" in table.ann("/place Scout AE3").public
    table.refused("bob", "click I'm a player")
    table.does("ann", "click I'm a player")
    table.does("dm", "click I'm the DM")
    assert "seat is taken" in table.refused("bob", "click I'm the DM")
    assert (table["Scout"].owner, table["Scout"].side, table.state.header.dms) == (2, "party", (1,))


def test_a_group_is_numbered_on_from_those_that_are_there(table):
    table.draw(FIELD).does("dm", "/place Goblin A1 count:2", "/place Goblin Boss F1")
    table.does("dm", "/place Goblin A4 count:1", "/place Ogre C2 count:2")
    assert [(t.name, t.label, str(t.at)) for t in table.state.tokens.values()] == [
        ("Goblin 1", "GO1", "A1"),
        ("Goblin 2", "GO2", "B1"),
        ("Goblin Boss", "GB1", "F1"),
        ("Goblin 3", "GO3", "A4"),
        ("Ogre 1", "OG1", "C2"),
        ("Ogre 2", "OG2", "E2"),
    ]


def test_several_tokens_by_list_star_or_side(table):
    table.draw("g h o a", g="Goblin 1", h="Goblin 2")
    table.does("dm", "/condition add prone token:GO*", "/condition add slow token:go1, Orc")
    table.does("dm", "/token edit enemies speed:20")
    assert [[c.name for c in table[name].conditions] for name in ("Goblin 1", "Orc", "Aria")] == [
        ["prone", "slow"],
        ["slow"],
        [],
    ]
    assert table["Orc"].speeds.walk == 20
    assert "Goblin 1 (GO1) or Goblin 2 (GO2)" in table.refused("dm", "/token info go")


def test_growing_needs_room_and_switching_sides_goes_both_ways(table):
    table.draw("a o\n. .")
    assert "taken by Orc" in table.refused("ann", "/token edit Aria size:large")
    table.refused("ann", "click Switch sides")
    table.does("dm", "click Switch sides")
    assert table["Orc"].side == "party"
    table.does("dm", "click Switch sides")
    assert table["Orc"].side == "enemies"


def test_three_hundred_tokens_page_and_one_more_is_refused(table):
    table.dm("/encounter start width:30 height:20")
    table.does("dm", *(f"/place Giant Wolf Spider {x}{y} count:50" for x in "EOY" for y in (5, 15)))
    assert "300 tokens" in table.refused("dm", "/place Orc A1")
    texts = [table.ann("/token list").text]
    while "Giant Wolf Spider 300" not in texts[-1]:
        texts.append(table.ann("click Next").text)
    assert max(map(len, texts)) <= 2000
    assert sum(text.count("Giant Wolf") for text in texts) == 300


def test_a_wall_cannot_go_under_or_through_a_token(table):
    table.draw("o . .\n. . .", o="Ogre")
    assert "under a token" in table.refused("dm", "/terrain wall B2")
    assert "cut through Ogre" in table.refused("dm", "/wall add A1:A2 edge:e")


def test_tokens_rise_with_the_ground_and_fall_into_a_new_pit(table):
    table.draw("a o").does("dm", "/terrain clear A1:B1 height:15")
    assert "2d6" in table.does("dm", "/terrain pit B1 height:20")
    assert (table["Aria"].elevation, table["Orc"].elevation) == (15, -5)


def test_removing_one_edge_opens_a_gap_in_a_longer_wall(table):
    table.draw("a . .\n. . .\n. . .").does("dm", "/wall add A1:A3 edge:around")
    table.refused("ann", "/move B2")
    table.does("dm", "/wall remove B2 edge:w")
    assert "for 10 ft" in table.ann("/move B2")
    assert "no thin wall" in table.refused("dm", "/wall remove B2 edge:w")


def test_a_door_opens_at_no_cost_and_only_those_on_the_way(table):
    table.draw("a + . + . + .")
    assert "the door at B1 and the door at D1 are closed" in table.refused("ann", "/move E1")
    table.does("ann", "click Open the door")
    assert [door.open for door in table.state.doors.values()] == [True, True, False]
    assert table.spent("Aria") == 20


def test_a_walk_stops_at_a_locked_door_that_the_refusal_did_not_betray(table):
    table.draw("a . + .").does("dm", "/door lock C1")
    assert "lock" not in table.refused("ann", "/move D1")
    assert "the door at C1 is locked" in table.does("ann", "click Open the door")
    assert table.at("Aria") == "B1"


def test_a_door_is_offered_when_the_way_round_is_too_far(table):
    table.draw("a + .\n" + ". # .\n" * 4 + ". . .")
    assert table.refused("ann", "/move C1").buttons[0] == "Open the door"


def test_two_doors_by_a_square_are_told_apart_and_none_closes_on_a_token(table):
    table.draw(". a . o/").does("dm", "/wall add A1:B1 edge:e kind:door")
    assert "A1 B1 or B1 C1" in table.refused("ann", "/door open B1")
    assert "opens the door between B1 and C1" in table.does("ann", "/door open B1 C1")
    assert "Orc stands in the doorway" in table.refused("dm", "/door close D1")


def test_a_zone_announces_its_effect_when_cast_and_at_a_turns_start_and_end(table):
    table.draw("a . o .").order("Aria", "Orc")
    assert "Grease affects Orc at C1: Dexterity save" in table.does("ann", "/zone add Grease at:C1")
    table.does("ann", "/zone add Web at:C1")
    assert "Web affects Orc as the turn starts" in table.does("ann", "/endturn")
    assert "Grease affects Orc as the turn ends" in table.does("dm", "/endturn")


@pytest.mark.parametrize(("rules", "due"), [("2024", True), ("2014", False)])
def test_spirit_guardians_comes_over_a_creature_only_in_2024(table, rules, due):
    table.draw("a . . . . . o", f"rules:{rules}").does("ann", "/zone add spirit guardians")
    assert ("Spirit Guardians affects Orc" in table.does("ann", "/move 3e 3w")) == due


def test_a_zone_runs_out_and_an_unknown_spell_gets_the_nearest(table):
    table.draw("a . .").does("ann", "/zone add Web at:B1 rounds:2", "/zone add Web at:C1")
    table.does("dm", "/turns next")
    assert "Web ends." in table.does("dm", "/turns next")
    assert [zone.name for zone in table.state.zones.values()] == ["Web 2"]
    assert "Did you mean Spike Growth" in table.refused("ann", "/zone add Spike Grwoth at:A1")


@pytest.mark.parametrize("rules", ["2024", "2014"])
def test_haste_leaves_a_turn_of_lethargy_and_exhaustion_kills(table, rules):
    table.draw("a . .", f"rules:{rules}").does("ann", "/condition add haste rounds:1", "/endturn")
    assert "Lethargic" in table.refused("ann", "/move B1")
    assert "cannot Dash" in table.refused("ann", "/dash")
    table.does("ann", "/endturn", "/move B1", "/condition add exhaustion level:5")
    assert "Aria is Dead" in table.does("ann", "/condition add exhaustion")


def test_a_condition_on_a_crowd_takes_one_line(table):
    table.draw(FIELD).does("dm", "/place Rat A1 count:5")
    names = "Rat 1, Rat 2, Rat 3, Rat 4 and Rat 5"
    assert table.does("dm", "/condition add prone token:RA*").text == f"{names} are Prone."
    assert table.does("dm", "/condition remove prone token:RA*").text == f"{names} lose Prone."


def test_spirit_guardians_spares_its_casters_side_and_whoever_else_is_named(table):
    table.draw("a b p o", p="Pet side:neutral")
    answer = table.does("ann", "/zone add Spirit Guardians exempt:Pet")
    assert [name for name in ("Bram", "Pet", "Orc") if f"affects {name}" in answer] == ["Orc"]


def test_surprise_ends_with_a_turn_and_the_unconscious_stay_prone(table):
    table.draw("a . .", "rules:2014").does(
        "ann", "/condition add surprised", "/endturn", "/move B1"
    )
    table.does("ann", "/condition add unconscious")
    assert "Remove that first" in table.refused("ann", "/condition remove prone")


def test_an_emanation_asks_which_token_it_follows(table):
    table.draw("a . b", b="Bram owner:ann")
    assert "Which token?" in table.refused("ann", "/zone add Spirit Guardians")
    assert "around Bram" in table.does("ann", "click Bram")


def test_no_command_floods_the_channel(table):
    table.dm("/encounter start width:30 height:20")
    table.does("dm", *(f"/place Giant Wolf Spider {x}{y} count:50" for x in "EOY" for y in (5, 15)))
    answer = table.does("dm", "/terrain pit A1:AD20")
    assert len(answer.messages) == 5
    assert "messages are left out" in answer


def test_naming_a_dm_for_an_import_tells_the_table_nothing(table):
    table.does("dm", "/encounter start url:https://otfbm.io/6x3")
    answer = table.does("dm", "/encounter dm user:cat")
    assert ("is now a DM" in answer, answer.public) == (True, "")


def test_the_settings_are_listed_each_with_what_its_value_does(table):
    table.draw("a . .", "diagonals:double skip:1.5")
    answer = table.ann("/encounter settings")
    assert "diagonals: double · Every diagonal is 10 ft." in answer
    assert "skip: 1.5 · Whoever is up is skipped after 1.5 h." in answer
    assert (len(answer.messages), answer.public) == (1, "")
