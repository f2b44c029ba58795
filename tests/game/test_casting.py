"""/cast: who is caught, what is refused or asked, and what is left behind."""

import pytest

from bot.commands.core import dispatch

FIELD = """
    . . . . . . . . . . . . . .
    . . . . . . . . . . . . . .
    a . . . . . . . . o p . . .
    . . . . . . . . . . . . . .
    . . . . . . . . . . . . . .
"""
CROWDED = FIELD.replace("a . . . . . . . .", "a . . . . . . b .")
GOBLIN = {"p": "Goblin"}


def caught(answer):
    """The names in the line for Avrae, which must be the last."""
    last = answer.messages[0].text.splitlines()[-1]
    return last.strip("`").removeprefix("-t ").split(" -t ") if last.startswith("`-t") else []


def zones(table):
    return [zone.name for zone in table.state.zones.values()]


def test_a_fireball_lists_its_targets_for_avrae_and_leaves_nothing(table):
    before = table.draw(FIELD, **GOBLIN).state
    answer = table.ann("/cast Fireball J3")
    assert "Aria casts Fireball at J3: a 20-ft sphere.\nDexterity save." in answer.public
    assert (caught(answer), table.state) == (["OR1", "GO1"], before)
    assert answer.messages[0].map.areas[0].look == "fire"


def test_a_character_is_targeted_by_name_in_quotes_and_the_dead_not_at_all(table):
    table.draw("a b o p", b="Mira Vale owner:bob", **GOBLIN)
    table.does("dm", "/condition add dead token:Goblin")
    answer = table.dm("/cast Fireball B1 token:Aria force:true")
    assert caught(answer) == ["Aria", '"Mira Vale"', "OR1"]
    assert "Mira Vale · ally" in answer


def test_cover_is_given_against_a_dexterity_save_only(table):
    table.draw("a . o p", **GOBLIN)
    assert "- Orc (OR1)\n- Goblin (GO1) · half cover, +2" in table.ann(
        "/cast Lightning Bolt at:Orc"
    )
    assert "cover" not in table.ann("/cast Cone of Cold at:Orc")


@pytest.mark.parametrize(("rules", "targets"), [("2024", []), ("2014", ["OR1"])])
def test_only_the_2014_fireball_goes_around_a_corner(table, rules, targets):
    table.draw("a . . . . . . # o\n. . . . . . . # .\n. . . . . . . . .", f"rules:{rules}")
    assert caught(table.ann("/cast Fireball G1")) == targets


def test_a_flier_above_the_blast_is_safe_until_it_is_aimed_at(table):
    table.draw(FIELD, p="Harpy")
    table.does("dm", "/move 8up token:Harpy mode:fly route:cheapest")
    assert caught(table.ann("/cast Fireball J3")) == ["OR1"]
    answer = table.ann("/cast Fireball Harpy")
    assert ("40 ft up" in answer, caught(answer)) == (True, ["HA1"])
    assert caught(table.ann("/cast Lightning Bolt at:Harpy")) == ["HA1"]
    table.ann("/cast Shatter")
    assert caught(table.ann("click Aim at K3, 40 ft up")) == ["HA1"]


def test_a_hidden_creature_is_only_in_the_dms_log(table):
    table.draw(FIELD, p="Lurker hidden:true")
    for answer in (table.ann("/cast Fireball J3"), table.dm("/cast Fireball J3 token:Aria")):
        assert ("Lurker" in answer.public, caught(answer)) == (False, ["OR1"])
    assert table.refused("dm", "/cast Fireball at:Lurker token:Aria").buttons == ["Aim at K3"]
    assert "Lurker" in table.dm("/log")
    assert "Lurker" not in table.ann("/log")


def test_an_ally_is_asked_about_with_an_aim_that_spares_them(table):
    table.draw(CROWDED, **GOBLIN)
    question = table.refused("ann", "/cast Fireball J3")
    assert "would catch Bram too" in question
    spares, anyway = question.buttons[:2]
    assert caught(table.ann(f"click {spares}")) == ["OR1", "GO1"]
    table.ann("/cast Fireball J3")
    assert (anyway, caught(table.ann("click Cast anyway"))) == (
        "Cast anyway",
        ["Bram", "OR1", "GO1"],
    )


def test_aiming_at_a_token_takes_the_corner_that_spares_allies(table):
    assert caught(table.draw(CROWDED, **GOBLIN).ann("/cast Fireball Orc")) == ["OR1", "GO1"]


def test_a_harmless_area_asks_nothing_and_still_has_avraes_line(table):
    assert caught(table.draw("a b").ann("/cast Fog Cloud at:B1")) == ["Aria", "Bram"]


def test_a_preview_does_not_ask_and_its_button_casts_once(table):
    preview = table.draw(CROWDED, **GOBLIN).refused("ann", "/cast Fireball J3 preview:true")
    assert caught(preview) == ["Bram", "OR1", "GO1"]
    assert table.ann("click Cast", preview).public
    assert not table.ann("click Cast", preview).public


def test_a_button_whose_targets_have_changed_shows_them_and_does_not_cast(table):
    preview = table.draw(FIELD, **GOBLIN).ann("/cast Fireball J3 preview:true")
    table.does("bob", "/place Bram J4")
    assert "Bram · ally" in table.refused("ann", "click Cast", preview)
    table.does("ann", "/move A2")
    assert "out of date" in table.refused("ann", "click Cast", preview)


@pytest.mark.parametrize(
    ("board", "line", "words", "nearest"),
    [
        ("a" + " ." * 14, "Shatter O1", "70 ft from Aria, and the range of Shatter is 60 ft", "M1"),
        ("a . . # .", "Darkness E1", "needs a clear path", "C1"),
        ("a . # . .", "Misty Step at:E1", "needs sight", "B1"),
        (
            "a" + " ." * 14,
            "Wall of Fire at:B1 O1",
            "70 ft long, and Wall of Fire can be 60",
            "B1 M1",
        ),
    ],
)
def test_a_refusal_gives_the_limit_and_the_nearest_aim_that_works(
    table, board, line, words, nearest
):
    refusal = table.draw(board).refused("ann", f"/cast {line}")
    assert words in refusal
    assert refusal.buttons[:2] == [f"Aim at {nearest}", "Ask the DM"]
    assert table.ann(f"click Aim at {nearest}").public


def test_only_a_spell_that_needs_sight_is_stopped_by_blindness(table):
    table.draw("a b . . . . . o").does("dm", "/condition add blinded token:Aria")
    assert "Blinded" in table.refused("ann", "/cast Haste Bram")
    assert caught(table.ann("/cast Shatter H1")) == ["OR1"]


def test_the_dm_allows_or_denies_a_refused_cast_from_the_list(table):
    table.draw("a . # . o")
    for verdict, left in (("Deny", []), ("Allow", ["Grease"])):
        table.ann("/cast Grease D1")
        assert table.ann("click Ask the DM").pings == {"dm"}
        assert "Aria, Grease at D1" in table.dm("/rulings")
        assert table.dm(f"click {verdict}").pings == {"ann"}
        assert (zones(table), table.state.rulings) == (left, {})


def test_a_dm_is_warned_of_an_ally_who_has_walked_into_a_requested_cast(table):
    table.draw("a . # . o").ann("/cast Shatter D1")
    table.does("ann", "click Ask the DM")
    table.does("bob", "/place Bram D1")
    assert "would catch Bram" in table.refused("dm", "click Allow")
    assert caught(table.dm("click Cast anyway")) == ["OR1", "Bram"]


def test_force_is_for_dms_and_a_table_that_warns_lets_a_cast_through(table):
    table.draw("a . # . o")
    assert "Only a DM" in table.refused("ann", "/cast Shatter E1 force:true")
    table.does("dm", "/encounter settings enforce:warn")
    assert "only warns" in table.ann("/cast Shatter E1").public


def test_out_of_turn_a_spell_is_only_previewed_but_a_legendary_action_is_used(table):
    table.draw(FIELD.replace("o p", "o .").replace("a .", "a b"), o="Adult Bronze Dragon")
    table.order("Bram", "Aria", "Adult Bronze Dragon")
    assert "not Aria's turn" in table.refused("ann", "/cast Shatter E1")
    assert "would cast" in table.ann("/cast Shatter E1 preview:true")
    assert "Constitution save, DC 17" in table.dm("/cast Thunderclap A3").public


def test_an_incapacitated_caster_cannot_cast_but_a_dead_mephit_bursts(table):
    table.draw("a o", o="Ice Mephit")
    table.does("dm", "/condition add stunned token:Aria", "/condition add dead token:Ice Mephit")
    assert "Stunned" in table.refused("ann", "/cast Shatter B1")
    assert caught(table.dm("/cast Death Burst")) == ["Aria"]


@pytest.mark.parametrize(("rules", "save"), [("2024", "DC 12"), ("2014", "DC 13")])
def test_a_monsters_action_has_its_editions_figures(table, rules, save):
    table.draw("a . o .\n. . . .", f"rules:{rules}", o="Ankheg")
    assert save in table.dm("/cast Acid Spray at:Aria").public
    assert table.suggest("dm", "cast", "spell", "acid")[0] == "Acid Spray"
    assert "stat block of Ankheg" in table.refused("ann", "/cast Acid Spray at:Ankheg")


def test_an_unknown_spell_gets_the_nearest_names_and_the_way_to_a_zone_of_ones_own(table):
    refusal = table.draw(FIELD, **GOBLIN).refused("ann", "/cast Firebell at:J3")
    assert ("/zone add" in refusal, refusal.buttons[0]) == (True, "Fireball")
    assert table.ann("/cast fireb at:J3").public
    assert table.refused("ann", "/cast Enlarge/Reduce").buttons == ["Enlarge", "Reduce"]
    table.does("ann", "/zone add Firebell at:C3 shape:cube size:10")


def test_the_push_menu_takes_several_at_once_and_nobody_twice(table):
    table.draw("a o p . . . .", "pushes:stop", **GOBLIN)
    cast = table.ann("/cast Thunderwave Orc")
    message, first = table.control("ann", "Orc", cast)
    assert "DM's token" not in table.refused("bob", "click Orc", cast)
    table.run(dispatch.run_offer(table.service, table.call("ann"), message.id, first, first + 1))
    assert (table.at("Orc"), table.at("Goblin")) == ("D1", "E1")
    assert "has moved since" in table.refused("ann", "click Orc", cast)


def test_a_push_of_several_goes_farthest_first_and_names_who_is_stuck(table):
    table.draw("a o p . . #\nq . . . . .", "pushes:stop", q="Wolf", **GOBLIN)
    answer = table.does("ann", "/push token:Orc,Wolf,Goblin distance:10 away:Aria")
    assert (table.at("Orc"), table.at("Goblin")) == ("D1", "E1")
    assert "Wolf cannot be moved" in answer


def test_a_list_too_long_for_a_message_goes_in_a_file_and_the_menu_has_the_nearest(table):
    table.does("dm", "/encounter start width:20 height:20", "/place Aria A10 owner:ann")
    table.does("dm", "/place Hobgoblin Warrior at:J10 count:50")
    table.does("dm", "/place Hobgoblin Captain at:J14 count:14")
    (message,) = table.ann("/cast Slow F6").messages
    assert message.files[0].data.decode().count("-t HW") > 40
    assert "-t" not in message.text
    assert len(message.menu.choices) == 25
    assert message.menu.choices[0].description.split("at ")[1][0] in "FG"


def test_a_lasting_spell_is_a_zone_that_one_undo_takes_back(table):
    before = table.draw(FIELD, **GOBLIN).state
    table.does("ann", "/cast Spike Growth at:J3")
    assert "2d4 Piercing" in table.dm("/move 1s token:Orc route:cheapest")
    table.does("dm", "/undo")
    table.does("ann", "/undo")
    assert table.state == before


def test_ice_storms_hail_lies_until_the_casters_next_turn_ends(table):
    table.draw(FIELD, **GOBLIN).order("Aria", "Orc", "Goblin")
    table.does("ann", "/cast Ice Storm at:J3", "/endturn")
    table.does("dm", "/turns next", "/turns next")
    assert zones(table) == ["Ice Storm"]
    table.does("ann", "/endturn")
    assert zones(table) == []


@pytest.mark.parametrize(
    ("who", "line"),
    [
        ("ann", "/condition remove concentrating"),
        ("dm", "/condition add stunned token:Aria"),
        ("dm", "/token remove Aria"),
        ("ann", "/cast Hypnotic Pattern at:I1"),
    ],
)
@pytest.mark.parametrize("spell", ["Web at:I1", "Fly at:Bram"])
def test_what_ends_a_concentration_spell(table, spell, who, line):
    table.draw(FIELD.replace("a .", "a b"), **GOBLIN).does(
        "ann", "/cast Grease C5", f"/cast {spell}"
    )
    assert table["Aria"].has("concentrating")
    assert zones(table) == ["Grease", "Web"] or table["Bram"].has("fly")
    table.does(who, line)
    assert (zones(table), table["Bram"].has("fly")) == (["Grease"], False)


def test_ending_the_zone_ends_the_concentration(table):
    table.draw(FIELD, **GOBLIN).does("ann", "/cast Web I1", "/zone remove Web")
    assert not table["Aria"].has("concentrating")


@pytest.mark.parametrize(("wall", "is_seen"), [("Force", True), ("Stone", False), ("Ice", False)])
def test_a_solid_wall_stops_moves_and_spells_and_perhaps_sight(table, wall, is_seen):
    table.draw("a . . . o\n. . . . .", "fog:on").does("ann", f"/cast Wall of {wall} at:C1 C2")
    table.refused("ann", "/move D1")
    assert "clear path" in table.refused("ann", "/cast Shatter E1")
    assert ("Orc" in table.ann("/token list")) == is_seen
    table.does("ann", f"/zone remove Wall of {wall}", "/move D2")


def test_a_solid_wall_pushes_enemies_to_its_far_side_and_allies_to_the_near(table):
    table.draw("a . b . .\n. . o . .").does("ann", "/cast Wall of Force at:C1 C2")
    assert (table.at("Bram")[0], table.at("Orc")[0]) == ("B", "D")


def test_a_wall_stops_at_the_maps_own(table):
    table.draw("a . .\n. . .\n# # #\n. . .")
    assert "from C1 to C2" in table.does("ann", "/cast Wall of Fire at:C1 C4")


def test_a_wall_added_as_a_zone_is_solid_and_can_be_moved(table):
    table.draw("a . . . .\n. . . . .").does("dm", "/zone add Wall of Stone at:B1 direction:s")
    table.refused("ann", "/move C1")
    table.does("dm", "/zone move Wall of Stone at:D1")
    table.does("ann", "/move C1")
    table.refused("ann", "/move E1")


def test_using_an_aura_again_does_not_make_a_second(table):
    table.draw("a o", o="Ghast").does("dm", "/cast Stench")
    assert caught(table.dm("/cast Stench")) == ["Aria"]
    assert zones(table) == ["Stench"]


def test_dimension_door_needs_neither_sight_nor_a_path(table):
    table.draw("a # . o").does("ann", "/cast Dimension Door at:C1")
    assert (table.at("Aria"), table.spent("Aria")) == ("C1", 0)
    assert "taken by Orc" in table.refused("ann", "/cast Misty Step at:D1")


def test_a_teleport_to_unexplored_ground_goes_to_the_dm(table):
    table.draw("a # # . .", "fog:on").refused("ann", "/cast Dimension Door at:E1")
    table.does("ann", "click Ask the DM")
    table.does("dm", "click Allow")
    assert table.at("Aria") == "E1"


def test_with_no_aim_that_spares_allies_none_is_offered(table):
    refusal = table.draw("a b o").refused("ann", "/cast Lightning Bolt")
    assert ("No aim was found" in refusal, refusal.buttons) == (True, [])


def test_a_rider_does_not_catch_its_own_mount_in_a_cube(table):
    table.draw("a h . . .\n. . . . .\n. . . . .", h="Riding Horse side:party")
    table.does("dm", "/mount target:Riding Horse token:Aria")
    assert all(table.ann(f"/cast Thunderwave at:{at}").public for at in ("E3", "D3", "A3"))


@pytest.mark.parametrize(
    ("typed", "longer"),
    [
        ("Cure Wounds", "Mass Cure Wounds"),
        ("shield", "Fire Shield"),
        ("Teleport", "Teleportation Circle"),
        ("Gust", "Gust of Wind"),
    ],
)
def test_another_spell_is_not_taken_as_short_for_a_known_one(table, typed, longer):
    table.draw("a b")
    assert table.refused("ann", f"/cast spell:{typed} at:Bram").buttons == [longer]


def test_a_monster_given_anothers_action_is_told_its_own(table):
    table.draw("o . a", o="Bronze Dragon Wyrmling")
    answer = table.refused("dm", "/cast Fire Breath at:Aria token:Bronze")
    assert "You can use Lightning Breath or Repulsion Breath." in answer


@pytest.mark.parametrize("first", ["Wall of Stone at:C1 C3", "Wall of Force at:C1 C3"])
def test_a_wall_that_ends_with_the_new_spell_is_not_in_its_way(table, first):
    table.draw(". . . . . .\na . . . . o\n. . . . . .").does("ann", f"/cast {first}")
    assert "total cover" in table.refused("ann", "/cast Shatter at:Orc")
    assert "That would end Wall of" in table.ann("/cast Wall of Fire at:B2 F2 preview:true")
    answer = table.does("ann", "/cast Wall of Fire at:B2 F2")
    assert (caught(answer), zones(table)) == (["OR1"], ["Wall of Fire"])
    assert "has not seen" not in table.dm("/log")


def test_a_cloud_that_ends_with_the_new_spell_does_not_hide_its_target(table):
    table.draw("a . . . . b").does("ann", "/cast Darkness F1")
    assert "fog or magical darkness" in table.refused("ann", "/cast Misty Step E1")
    table.does("ann", "/cast Haste Bram")
    assert (zones(table), table["Bram"].has("haste")) == ([], True)


def test_a_wall_of_stone_that_blocks_sight_is_not_called_fog(table):
    table.draw("a . . . .").does("ann", "/cast Wall of Stone C1")
    assert "something is in the way" in table.refused("ann", "/cast Misty Step E1")


def test_a_push_goes_away_from_where_the_spell_was_cast(table):
    table.draw("a o . . .\n. . . . .").ann("/cast Thunderwave at:Orc")
    table.does("ann", "/move C2 route:cheapest")
    table.does("dm", "click Orc")
    assert table.at("Orc") == "D1"


def test_a_wall_pushes_a_creature_straight_out_and_offers_the_other_side(table):
    table.draw("a . . . . .\n. . . o . .\n. . . . . .")
    answer = table.does("ann", "/cast Wall of Stone at:D1 D3")
    assert (table.at("Orc"), "C2" in answer.buttons) == ("E2", True)


def test_a_sphere_can_burst_in_the_air_over_an_ally(table):
    table.draw(CROWDED, p="Harpy").does("dm", "/move 4up token:Harpy mode:fly route:cheapest")
    table.ann("/cast spell:Fireball at:J3, 30 ft up preview:true")
    answer = table.ann("click Cast")
    assert ("at J3, 30 ft up" in answer.public, caught(answer)) == (True, ["HA1"])
    assert "takes no height" in table.refused("ann", "/cast spell:Grease at:J3 30 ft up")
    assert "is 150 ft" in table.refused("ann", "/cast spell:Fireball at:J3 200 ft up")


def test_a_line_can_point_along_a_compass_direction(table):
    table.draw("a . o\n. . .\n. . p", **GOBLIN)
    assert caught(table.ann("/cast spell:Lightning Bolt at:east")) == ["OR1"]
    table.ann("/cast spell:Lightning Bolt at:se preview:true")
    assert caught(table.ann("click Cast")) == ["GO1"]


def test_the_preview_of_a_teleport_says_where_it_goes(table):
    assert "Misty Step to C1" in table.draw("a . .").ann("/cast Misty Step C1 preview:true")


@pytest.mark.parametrize("spell", ["Thunderwave Orc", "Slow C1"])
def test_the_menu_of_a_cast_is_refused_while_the_cast_is_undone(table, spell):
    cast = table.draw("a . o . .").ann(f"/cast {spell}")
    table.ann("/undo")
    assert "was undone" in table.refused("ann", "click Orc", cast)
    table.ann("/redo")
    assert table.ann("click Orc", cast).public
    assert table.at("Orc") == "E1" or table["Orc"].has("slow")


@pytest.mark.parametrize("spell", ["Burning Hands", "Thunderwave"])
def test_an_area_that_falls_short_of_its_target_and_catches_nobody_asks_first(table, spell):
    asked = table.draw(FIELD, **GOBLIN).refused("ann", f"/cast {spell} at:Orc")
    assert f"Orc is 45 ft from Aria, and {spell} reaches only 15 ft." in asked
    assert "It does not catch Orc" in table.ann("click Cast anyway").public


def test_an_area_that_falls_short_but_catches_another_is_cast_with_the_distance(table):
    answer = table.draw("a p . . . o", **GOBLIN).ann("/cast Burning Hands at:Orc")
    assert "Orc is 25 ft from Aria, and Burning Hands reaches only 15 ft." in answer.public
    assert caught(answer) == ["GO1"]


def test_a_cone_that_falls_short_only_on_the_diagonal_says_how_it_is_measured(table):
    table.draw("a . . .\n. . . .\n. . . .\n. . . o")
    assert "21 ft from Aria in a straight line" in table.refused("ann", "/cast Burning Hands Orc")


@pytest.mark.parametrize(
    ("ends", "shorter"), [("C1 AZ1", "C1 N1"), ("AZ1 C1", "C1 N1"), ("AF1 AZ1", "Y1 AJ1")]
)
def test_a_wall_that_is_far_too_long_is_offered_shorter_or_to_the_dm(table, ends, shorter):
    table.draw("a" + " ." * 55)
    refusal = table.refused("ann", f"/cast Wall of Fire at:{ends}")
    assert refusal.buttons[:2] == [f"Aim at {shorter}", "Ask the DM"]


def test_a_wall_that_is_longer_than_any_zone_is_only_offered_shorter(table):
    refusal = table.draw("a" + " ." * 55).refused(
        "ann", "/cast Wall of Fire at:C1 AZ1 C1 AZ1 C1 AZ1"
    )
    assert refusal.buttons == ["Aim at C1 N1"]
    assert "from C1 to N1" in table.does("ann", "click Aim at C1 N1")


@pytest.mark.parametrize(("pushed", "mounted"), [("Bram,Horse", True), ("Bram", False)])
def test_a_rider_that_is_pushed_with_its_mount_stays_in_the_saddle(table, pushed, mounted):
    table.draw("a b h . . . .\n. . . . . . .", h="Horse size:large owner:bob")
    table.does("bob", "/mount Horse token:Bram")
    answer = table.does("dm", f"/push token:{pushed} distance:10 away:Aria")
    assert (table.at("Bram"), table["Bram"].mount is not None) == ("E1", mounted)
    assert ("to stay mounted" in answer) == mounted


@pytest.mark.parametrize(
    ("rules", "row", "end", "prone"),
    [
        ("2024", "o a . .", "D1", True),
        ("2024", "o a # .", "B1", True),
        ("2014", "o a . .", "D1", False),
    ],
)
def test_repulsion_breath_knocks_down_only_in_2024(table, rules, row, end, prone):
    table.draw(row, f"rules:{rules}", o="Bronze Dragon Wyrmling")
    assert ("and Prone" in table.dm("/cast Repulsion Breath at:Aria")) == prone
    table.does("dm", "click Aria")
    assert (table.at("Aria"), table["Aria"].has("prone")) == (end, prone)


def test_levitate_holds_a_creature_up_and_lets_it_down_unhurt(table):
    table.draw("a . b . .").does("ann", "/cast Levitate Bram")
    assert "nothing in reach to push against" in table.refused("bob", "/move D1")
    table.does("dm", "/push Bram 10 direction:e")
    assert table["Bram"].position == (4, 0, 20)
    assert "allows 20 ft" in table.refused("ann", "/cast Levitate at:Bram 45 ft up")
    assert "no longer" not in table.does("ann", "/cast Levitate at:Bram 35 ft up")
    assert "floats down 35 ft" in table.does("ann", "/condition remove concentrating")
    assert (table["Bram"].elevation, table["Bram"].conditions) == (0, ())


def test_feather_fall_is_cast_on_any_turn_and_softens_one_fall(table):
    table.draw("a . b").order("Bram", "Aria")
    table.does("ann", "/cast Feather Fall Bram")
    assert "unhurt" in table.does("dm", "/move C1 token:Bram height:30 force:true")
    assert "3d6" in table.does("dm", "/move C1 token:Bram height:30 force:true")


def test_a_levitating_creature_pulls_itself_along_a_wall_and_keeps_its_height(table):
    table.draw("# # # # # # # #\na . . . . . . .\n. . . . . . . .")
    table.does("ann", "/cast Levitate Aria")
    shown = table.ann("/range").messages[0].map.range
    assert (shown.now.sum(), shown.now[1, 1:4].all(), shown.with_dash.sum()) == (3, True, 3)
    for route in ("B3", "1 south"):
        assert "add height:0" in table.refused("ann", f"/move {route}")
    assert "climb of 20 ft down" in table.refused("ann", "/move B3 height:0")
    table.does("ann", "/move D2")
    assert (table["Aria"].position, table.spent("Aria")) == ((3, 1, 20), 30)


def test_levitate_that_ends_on_the_ground_leaves_nothing_behind(table):
    table.draw("a .").does("ann", "/condition add levitate", "/condition remove levitate")
    assert table["Aria"].conditions == ()
