import pytest

OPEN_ROW = "a . . . . . . . . . . . . ."
PAST_AN_ORC = """
    . . o . . .
    a . . . . .
    . . : . . .
"""


def test_a_move_is_explained_item_by_item(table):
    table.draw("a . b c : .", c="Cora side:party")
    answer = table.ann("/move F1")
    assert answer.public.splitlines() == [
        "Aria moves A1 → F1 for 30 ft. 0 ft left.",
        " 5 ft B1",
        "10 ft C1–D1 · through Bram and Cora (allies: no extra cost)",
        "10 ft E1 · Difficult Terrain",
        " 5 ft F1",
    ]
    assert answer.buttons == ["End turn", "Undo"]
    assert answer.messages[0].map.routes[0].running == (0, 5, 10, 15, 25, 30)


@pytest.mark.parametrize(
    ("route", "end"),
    [
        ("c3", "C3"),
        ("B1, B3 > C3→D3 -> E3", "E3"),
        ("3e2se", "F3"),
        ("3 East 1 south-east", "E2"),
        ("15ft e 2sq s", "D3"),
        ("10 feet south east", "C3"),
        ("e e se", "D2"),
        ("C1 2s old tom", "E4"),
        ("OT", "E4"),
    ],
)
def test_a_route_can_be_written_in_several_ways(table, route, end):
    board = "a . . . . .\n" + ". . . . . .\n" * 3 + ". . . . . t"
    table.draw(board, t="Old Tom side:neutral").does("ann", f"/move {route}")
    assert table.at("Aria") == end


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ("4C!", "I cannot read “4C”"),
        ("1B", "Did you mean B1?"),
        ("Z9", "Z9 is off the map, which runs from A1 to C1"),
        ("7ft e", "not a whole number of squares"),
        ("1001e", "from 1 to 1,000 steps"),
        ("0e", "from 1 to 1,000 steps"),
        ("1n", "off the map"),
        ("A1", "at A1 already"),
        ("Arya", "Did you mean Aria?"),
        ("1e 1w " * 26, "50 parts"),
        ("B1 " * 200, "500 characters"),
        ("1up", "has no Fly Speed"),
        ("1down", "has no Burrow Speed"),
        ("B1 mode:swim", "no deep water"),
        ("B1 height:7", "steps of 5 ft"),
        ("B1 allowance:10 dash:true", "A Dash does not add"),
        ("B1 force:true", "Only a DM"),
    ],
)
def test_a_bad_route_is_refused_with_its_cause(table, route, cause):
    assert cause in table.draw("a . .").refused("ann", f"/move {route}")


def test_a_bare_multiple_of_five_is_asked_about_once(table):
    table.draw(OPEN_ROW, a="Aria owner:cat")
    assert table.refused("cat", "/move 5e").buttons == ["Feet", "Squares"]
    table.does("cat", "click Feet", "/move 10e")
    assert table.at("Aria") == "D1"


def test_one_bad_step_refuses_the_whole_route(table):
    assert "D1 is a wall" in table.draw("a . . # .").refused("ann", "/move 4e")


def test_a_move_must_end_on_a_free_square(table):
    table.draw(
        """
        a . b
        . . .
        """
    )
    refusal = table.refused("ann", "/move C1")
    assert refusal.buttons == ["Stop at B1", "Stop at B2", "Stop at C2", "Ask the DM"]
    table.does("ann", "click Stop at C2")
    assert table.at("Aria") == "C2"


def test_a_blocker_is_named_with_the_rule(table):
    table.draw("a o . .\n. . . .", o="Ogre")
    assert "Ogre blocks the way at B1, and is Large." in table.refused("ann", "/move D1")


def test_an_overruled_blocker_is_difficult_terrain_and_still_attacks(table):
    table.draw("a o . .").refused("dm", "/move D1 token:Aria")
    answer = table.does("dm", "click Move anyway")
    assert table.spent("Aria") == 20
    assert "Ruling" in answer.public
    assert "Opportunity attack: Orc, as Aria leaves C1." in answer


def test_only_force_crosses_a_wall(table):
    table.draw("a # o .", "enforce:warn")
    assert table.refused("dm", "/move D1 token:Aria").buttons == []
    assert "Ruling" in table.does("dm", "/move D1 token:Aria force:true").public
    assert (table.at("Aria"), table.spent("Aria")) == ("D1", 0)


def test_too_far_offers_each_way_that_fits(table):
    table.draw(OPEN_ROW, a="Aria owner:ann speed:30, fly 50").does("ann", "/move C1")
    refusal = table.refused("ann", "/move I1")
    assert "costs 30 ft, and Aria has 20 ft left" in refusal
    assert refusal.buttons == [
        "Dash and move",
        "Go as far as G1",
        "Fly",
        "New turn and move",
        "Ask the DM",
    ]


def test_a_button_is_stale_only_if_its_route_or_price_has_changed(table):
    table.draw("a . . . .\nb . . . .")
    preview = table.refused("ann", "/move 3e preview:true")
    table.does("bob", "/move B2")
    table.does("dm", "/terrain rubble B1")
    assert "now costs 20 ft, not 15 ft" in table.refused("ann", "click Confirm", preview)
    table.does("dm", "/terrain clear B1")
    table.type("ann", "click Confirm", preview)
    assert table.at("Aria") == "D1"
    assert "has moved since" in table.refused("ann", "click Confirm", preview)


def test_a_button_of_an_earlier_turn_or_encounter_does_nothing(table):
    move = table.draw(OPEN_ROW).does("ann", "/move B1")
    table.does("ann", "/endturn", "/move C1")
    assert "has ended already" in table.refused("ann", "click End turn", move)
    table.dm("/encounter start")
    table.does("dm", "click Confirm")
    assert "another encounter" in table.refused("ann", "click End turn", move)


def test_a_risky_route_is_asked_about_with_both_prices(table):
    question = table.draw(PAST_AN_ORC).refused("ann", "/move F2")
    assert "Safest: 30 ft, no risk." in question
    assert "Cheapest: 25 ft, provokes Orc." in question
    assert question.buttons == ["Safest", "Cheapest", "Disengage and move"]


def test_a_preview_of_a_risky_route_confirms_the_one_shown(table):
    preview = table.draw(PAST_AN_ORC).refused("ann", "/move F2 preview:true")
    assert preview.buttons == ["Confirm", "Confirm and end turn", "Safest", "Disengage and move"]
    assert "Opportunity attack" in table.does("ann", "click Confirm")


def test_standing_costs_half_the_speed_whatever_the_dash(table):
    table.draw(OPEN_ROW).does("ann", "/prone", "/dash")
    assert "stands up for 15 ft" in (answer := table.does("ann", "/stand"))
    assert "45 ft left" in answer


def test_a_prone_mover_stands_first_and_keeps_the_odd_feet(table):
    table.draw(OPEN_ROW, a="Aria owner:ann speed:25").does("ann", "/prone")
    assert "12 ft stands up" in table.does("ann", "/move C1")
    assert (table.spent("Aria"), table["Aria"].conditions) == (22, ())


def test_speed_zero_is_named_and_stops_standing(table):
    table.draw(OPEN_ROW).does("ann", "/prone", "/condition add grappled")
    assert "Speed 0 ft (Grappled)" in table.refused("ann", "/move B1")
    assert "Speed 0 ft (Grappled)" in table.refused("ann", "/stand")


def test_freedom_of_movement_escapes_a_grapple_for_five_feet(table):
    table.draw("o a . .").does("dm", "/grapple Aria")
    table.does("ann", "/condition add freedom-of-movement", "/move C1")
    assert (table.spent("Aria"), table["Aria"].has("grappled")) == (10, False)


def test_a_granted_move_has_its_own_pool_and_its_own_disengage(table):
    table.draw("o a . . . . .")
    assert "Opportunity" not in table.does("ann", "/move 3e allowance:15 disengage:true")
    assert (table.spent("Aria"), table["Aria"].turn.disengaged) == (0, False)
    assert "this move allows 5 ft" in table.refused("ann", "/move 2e allowance:5")


def test_a_reaction_move_costs_the_reaction_and_provokes(table):
    table.draw("o a . .").order("Orc", "Aria")
    assert "Opportunity attack: Orc" in table.does("ann", "/move 1e allowance:30")
    assert "spent the reaction" in table.refused("ann", "/move 1e allowance:30")


def test_sides_decide_who_passes_and_who_attacks(table):
    table.draw("a n c . . .", n="Nix side:cult size:tiny", c="Cur side:neutral size:tiny")
    answer = table.does("ann", "/move F1")
    assert "Opportunity attack: Nix" in answer
    assert "Opportunity attack: Cur" not in answer


def test_a_neutral_blocks_in_2024_and_is_difficult_in_2014(table):
    table.draw("a n .", n="Pedlar side:neutral")
    assert "Pedlar blocks the way" in table.refused("ann", "/move C1")
    table.does("dm", "/encounter settings rules:2014")
    assert "for 15 ft" in table.ann("/move C1")


@pytest.mark.parametrize(("rules", "feet"), [("2024", 10), ("2014", 15)])
def test_crossing_a_tiny_enemy_costs_extra_only_in_2014(table, rules, feet):
    table.draw("a r .", f"rules:{rules}", r="Rat").does("ann", "/move C1")
    assert table.spent("Aria") == feet


def test_a_halfling_crosses_a_medium_enemy(table):
    table.draw("a o .", a="Pip owner:ann size:small traits:Halfling Nimbleness")
    assert "through Orc (Halfling Nimbleness); Difficult Terrain" in table.ann("/move C1")
    assert table.spent("Pip") == 15


@pytest.mark.parametrize(("rules", "speed"), [("2024", 20), ("2014", 15)])
def test_two_levels_of_exhaustion_cost_ten_feet_in_2024_and_half_the_speed_in_2014(
    table, rules, speed
):
    table.draw(OPEN_ROW, f"rules:{rules}")
    assert f"Speed {speed} ft" in table.does("ann", "/condition add exhaustion level:2")


def test_exact_diagonals_print_items_that_add_up(table):
    table.draw("a . .\n. : .\n. . .", "diagonals:exact")
    lines = table.ann("/move 2se").public.splitlines()
    assert [line.split(" ft")[0].split()[-1] for line in lines] == ["21.21", "14.14", "7.07"]


def test_narration_stays_text(table):
    answer = table.draw(OPEN_ROW).ann("/move B1 say:@everyone <@3> ```x``` [a](b) # big")
    text = answer.messages[0].text
    assert answer.pings == set()
    assert not any(raw in text for raw in ("@everyone", "<@3>", "```", " [a]"))


def test_moves_are_all_or_none_and_name_the_bad_order(table):
    table.draw("g . . . . . . .\n. . . . . . . .\nh . . . . . . a", g="Goblin 1", h="Goblin 2")
    assert "In “GO2 H1”: Too far" in table.refused("dm", "/moves Goblin 1 D1; GO2 H1")
    table.does("dm", "/moves Goblin 1 D1; go2 to Aria")
    assert (table.at("Goblin 1"), table.at("Goblin 2")) == ("D1", "G3")


def test_the_party_follows_whoever_is_nearest_the_goal_even_through_a_door(table):
    table.draw(
        """
        c b . # . . . .
        . . a + . . . .
        . . . # . . . .
        """,
        c="Cora owner:cat",
    ).does("dm", "/turns start explore")
    table.refused("bob", "/move H2 token:party")
    table.does("bob", "click Open the door")
    assert [table.at(name) for name in ("Aria", "Bram", "Cora")] == ["H2", "G2", "F2"]
    assert table.spent("Cora") == 0


def test_a_whole_turn_is_played_on_the_pad(table):
    table.draw("a . . .\n# . . b").order("Aria", "Bram")
    assert "for whoever plays Aria" in table.refused("bob", "click Move")
    for label in ("Move", "E", "E", "Back", "S"):
        pad = table.refused("ann", f"click {label}")
    assert "A1 → B2 for 10 ft, leaving 20 ft" in pad
    assert "A2 is a wall" in table.refused("ann", "click W")
    table.does("ann", "click Confirm")
    assert "B2 → C1" in table.refused("ann", "click NE")
    table.does("ann", "click Confirm", "click End turn")
    assert (table.at("Aria"), table.up) == ("C1", ["Bram"])


def test_range_counts_crawling_where_standing_would_cost_too_much(table):
    table.draw(OPEN_ROW).does("ann", "/move C1", "/prone")
    mark = table.refused("ann", "/range").messages[0].map.range
    assert mark.now[0].nonzero()[0].tolist() == [0, 1, 3, 4]


def test_distance_gives_feet_reach_cover_and_the_walk(table):
    answer = table.draw("a . b : o").refused("ann", "/distance Orc")
    assert answer.text.splitlines() == [
        "Aria to Orc: 20 ft, out of reach.",
        "In line of sight: half cover (+2 to AC and Dexterity saves).",
        "Walking to D1 costs 20 ft.",
    ]


@pytest.mark.parametrize("route", ["D1", "3e"])
def test_a_diver_swims_ashore(table, route):
    table.draw("a~ ~ . .", a="Aria owner:ann speed:90").does("ann", "/move 2down", f"/move {route}")
    assert (table.at("Aria"), table["Aria"].elevation) == ("D1", 0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("/wall add B1 edge:e kind:window", "A window is in the way, from B1 to C1"),
        ("/terrain narrow C1 size:tiny", "The opening at C1 is too narrow"),
        ("/terrain wall C1", "a wall stands at C1, and nothing leads round it"),
        ("/wall add B1 edge:e", "a wall stands between B1 and C1"),
        ("/terrain pit C1 height:40", "C1 · a pit: a climb of 40 ft down, for 80 ft"),
    ],
)
def test_no_way_through_names_what_blocks(table, change, cause):
    table.draw("a . . .").does("dm", change)
    assert cause in table.refused("ann", "/move D1")


@pytest.mark.parametrize(
    ("ground", "height"), [("clear C1 height:40", 10), ("pit C1 height:40", -5)]
)
def test_a_climb_too_long_for_a_turn_is_offered_in_part(table, ground, height):
    table.draw("a . .").does("dm", f"/terrain {ground}")
    table.refused("ann", "/move C1")
    table.does("ann", f"click Climb {abs(height)} ft")
    assert table["Aria"].elevation == height


@pytest.mark.parametrize("goal", ["D1", "Orc"])
def test_distance_names_the_closed_door_that_bars_the_walk(table, goal):
    table.draw("a . + . o")
    assert "the door at C1 is closed" in table.ann(f"/distance {goal}")


def test_a_round_trip_says_that_it_ends_where_it_began(table):
    assert "moves and is back at A1 for 20 ft" in table.draw("a . .").does("ann", "/move C1 A1")


def test_standing_comes_out_of_an_allowance(table):
    table.draw(OPEN_ROW).does("ann", "/prone")
    refusal = table.refused("ann", "/move 1e allowance:15")
    assert "costs 20 ft, but this move allows 15 ft" in refusal
    assert refusal.buttons == ["Crawl", "Ask the DM"]
