"""Pushes, falls, jumps, teleports, grapples and mounts."""

import pytest


def test_a_push_is_free_ignores_terrain_and_stops_at_a_wall(table):
    answer = table.draw("a o : : #").does("ann", "/push Orc 30 away:Aria")
    assert (table.at("Orc"), table.spent("Orc")) == ("D1", 0)
    assert "10 ft of forced movement, stopped by a wall" in answer


def test_a_push_takes_the_nearest_of_eight_directions(table):
    table.draw("a . . . . .\n. . . o . .\n. . . . . .").does("ann", "/push Orc 10 away:Aria")
    assert table.at("Orc") == "F2"


def test_a_pull_stops_beside_its_source_or_on_a_square(table):
    table.draw("a . . . . o").does("ann", "/push Orc 60 toward:Aria")
    assert table.at("Orc") == "B1"
    table.does("dm", "/push Orc 60 toward:D1")
    assert table.at("Orc") == "D1"


@pytest.mark.parametrize(("setting", "end"), [("enter", "D1"), ("stop", "B1")])
def test_a_push_enters_a_creature_or_stops_before_it(table, setting, end):
    table.draw("o . a . .", f"pushes:{setting}").does("dm", "/push Orc 15 direction:east")
    assert table.at("Orc") == end


def test_a_push_starts_its_own_count_of_diagonals(table):
    table.draw("o . . .\n" + ". . . .\n" * 3, "diagonals:alternating")
    table.does("dm", "/push Orc 15 direction:se")
    assert table.at("Orc") == "C3"


def test_a_player_pushes_only_from_a_token_of_their_own(table):
    table.draw("a b o . .")
    assert "a token of your own" in table.refused("ann", "/push Orc 5 away:Bram")
    assert "a token of your own" in table.refused("ann", "/push Orc 5 direction:e")


def test_a_push_never_squeezes(table):
    table.draw("o . . . .\n. . . # #", o="Ogre").does("dm", "/push Ogre 15 direction:e")
    assert table.at("Ogre") == "B1"


def test_a_push_ends_on_the_first_square_with_no_floor(table):
    answer = table.draw("o . _ _ .").does("dm", "/push Orc 20 direction:e")
    assert (table.at("Orc"), table["Orc"].elevation) == ("C1", -10)
    assert "falls 10 ft at C1: 1d6 Bludgeoning" in answer
    assert table["Orc"].has("prone")


def test_a_fall_is_at_most_twenty_dice_and_a_short_one_does_not_knock_prone(table):
    table.draw("o . a .").does("dm", "/terrain pit B1 height:500", "/terrain pit D1 height:8")
    assert "20d6" in table.does("dm", "/push Orc 5 direction:e")
    table.does("dm", "/push Aria 5 direction:e")
    assert (table["Aria"].elevation, table["Aria"].has("prone")) == (-8, False)


@pytest.mark.parametrize(("rules", "height"), [("2024", 0), ("2014", 20)])
def test_an_incapacitated_flier_falls_only_in_2024(table, rules, height):
    table.draw("a .", f"rules:{rules}", a="Aria owner:ann speed:30, fly 30")
    table.does("ann", "/move 4up", "/condition add incapacitated")
    assert table["Aria"].elevation == height


def test_a_flier_falls_when_the_spell_runs_out(table):
    table.draw("a .").does("ann", "/condition add fly rounds:1", "/move 4up")
    assert "2d6" in table.does("ann", "/endturn")


def test_forced_movement_totals_a_hazards_dice_and_a_teleport_does_not(table):
    table.draw("o . . . . . . . . a").does("dm", "/zone add Spike Growth at:F1")
    assert "at B1 and C1: 4d4 Piercing" in table.does("dm", "/push Orc 10 direction:e")
    assert "d4" not in table.does("ann", "/teleport E1")


def test_a_teleport_sets_off_what_acts_on_entry(table):
    table.draw("a . . .").does("dm", "/zone add Grease at:C1")
    assert "Dexterity save or Prone" in table.does("ann", "/teleport C1")


def test_a_teleport_into_a_taken_space_offers_the_nearest_free_ones(table):
    assert table.draw("a # . o .").refused("ann", "/teleport D1").buttons == ["Use C1", "Use E1"]
    table.does("ann", "click Use E1")
    assert (table.at("Aria"), table.spent("Aria")) == ("E1", 0)


@pytest.mark.parametrize(
    ("pushed", "other", "setting", "prone"),
    [
        ("medium", "medium", "rules:2024", {"Aria"}),
        ("medium", "large", "rules:2024", {"Aria"}),
        ("medium", "small", "rules:2024", set()),
        ("tiny", "medium", "rules:2024", set()),
        ("medium", "medium", "rules:2014", set()),
        ("medium", "medium", "sharing:ignore", set()),
        ("medium", "medium", "sharing:everyone", {"Aria", "Orc"}),
    ],
)
def test_ending_a_turn_in_a_shared_space_knocks_prone_by_size_and_edition(
    table, pushed, other, setting, prone
):
    table.draw("a o .\n. . .", setting, a=f"Aria owner:ann size:{pushed}", o=f"Orc size:{other}")
    table.does("ann", "/push Aria 5 direction:e", "/endturn")
    assert {name for name in ("Aria", "Orc") if table[name].has("prone")} == prone


def test_displacing_moves_the_newcomer_and_offers_equally_near_squares(table):
    answer = table.draw("a . o .", "sharing:displace").does("dm", "/push Aria 10 direction:e")
    assert (table.at("Aria"), answer.buttons) == ("B1", ["Undo", "D1"])
    table.refused("bob", "click D1")
    table.does("ann", "click D1")
    assert table.at("Aria") == "D1"


def test_a_jump_pays_for_the_gap_and_the_landing_square(table):
    table.draw("a . . : _ : .").does("ann", "/move C1")
    answer = table.does("ann", "/jump F1")
    assert table.spent("Aria") == 10 + 10 + 10
    assert "DC 10 Acrobatics" in answer


def test_a_run_up_is_the_last_two_steps_on_foot_this_turn(table):
    table.draw(". . a _ _ .")
    assert "A run-up would do it" in table.refused("ann", "/jump F1")
    table.does("ann", "/move 1w 1e", "/endturn")
    table.refused("ann", "/jump F1")
    table.does("ann", "/move 1w", "/move 1e", "/jump F1")


def test_a_high_jump_costs_its_height_and_lands_where_told(table):
    table.draw("a . . .", a="Aria owner:ann strength:20").does("dm", "/terrain clear D1 height:8")
    assert "jumps 4 ft from standing" in table.refused("ann", "/jump A1 height:5")
    table.does("ann", "/move C1", "/jump D1 height:8")
    assert (table.spent("Aria"), table["Aria"].elevation) == (18, 8)


def test_only_a_run_up_carries_a_low_jump_to_the_next_square_for_its_height(table):
    table.draw("a . . . .").does("ann", "/move C1", "/jump D1 height:3")
    assert table.spent("Aria") == 13
    table.does("ann", "/jump E1 height:1")
    assert table.spent("Aria") == 18


def test_a_jump_is_stopped_by_walls_and_enemies_and_provokes(table):
    table.draw("# a o .\n. . . .\n. . . .\n. . . .", a="Aria owner:ann strength:20")
    assert "wall" in table.refused("ann", "/jump A1")
    assert "Orc is in the way" in table.refused("ann", "/jump D1")
    assert "Opportunity attack: Orc, as Aria leaves B2" in table.does("ann", "/jump B4")


@pytest.mark.parametrize(("end", "feet"), [("G1", 10), ("H1", 15)])
def test_the_2024_jump_spell_is_thirty_feet_for_ten_once_a_turn(table, end, feet):
    table.draw("a _ _ _ _ _ . .").does("ann", "/condition add jump", f"/jump {end}")
    assert table.spent("Aria") == feet
    table.refused("ann", "/jump A1")


@pytest.mark.parametrize(("rules", "spent"), [("2024", 30), ("2014", 15)])
def test_a_dragged_creature_keeps_its_offset(table, rules, spent):
    table.draw("a . . . .\no . . . .", f"rules:{rules}").does("ann", "/grapple Orc", "/move 3e")
    assert (table.at("Orc"), table.spent("Aria")) == ("D2", spent)
    table.refused("ann", "/move 1e")


def test_a_blocked_dragged_creature_trails_into_the_squares_just_left(table):
    table.draw("a . . .\no # # #").does("ann", "/grapple Orc", "/move D1")
    assert (table.at("Orc"), table["Orc"].has("grappled")) == ("C1", True)


@pytest.mark.parametrize(
    "line",
    [
        "/condition add stunned token:Orc",
        "/push Orc 5 away:Aria",
        "/release Orc",
        "/release Aria token:Orc",
    ],
)
def test_a_grapple_ends_when_it_can_no_longer_be_held(table, line):
    table.draw("a o . .").does("dm", "/grapple Aria")
    assert "Aria is no longer Grappled" in table.does("ann", line)


def test_a_grapple_needs_reach_and_a_bystander_cannot_end_it(table):
    table.draw("a . o b")
    assert "out of the reach" in table.refused("ann", "/grapple Orc")
    table.does("bob", "/grapple Orc")
    assert "No token of yours" in table.refused("ann", "/release Orc")
    assert "No token of yours" in table.refused("ann", "/release Orc token:Bram")


def test_a_condition_that_the_creature_is_immune_to_is_refused(table):
    table.draw("a g o", g="Ghost")
    assert "immune to Grappled" in table.refused("ann", "/grapple Ghost")
    assert "immune to Prone" in table.refused("ann", "/condition add prone token:Ghost")
    assert "Ghost is immune" in table.does("ann", "/condition add prone token:enemies")


RIDE = "a h . . . . . .\n. . . . . . . .\n. . . . . . . o"
HORSE = "Dobbin monster:Riding Horse side:neutral"


def test_rider_and_mount_move_on_the_mounts_pool_and_share_a_turn(table):
    table.draw(RIDE, h=HORSE).order("Aria", "Dobbin", "Orc")
    table.does("ann", "/mount Dobbin", "/move F1")
    assert (table.at("Aria"), table.spent("Aria"), table.spent("Dobbin")) == ("F1", 15, 20)
    assert "Opportunity attack: Orc" in table.does("ann", "/move D1")
    table.does("ann", "/endturn")
    assert (table.up, table.spent("Dobbin")) == (["Orc"], 0)


def test_a_save_to_stay_mounted_is_announced_and_the_rider_stays_on(table):
    table.draw(RIDE, h=HORSE).does("ann", "/mount Dobbin")
    assert "DC 10 Dexterity save" in table.does("dm", "/push Dobbin 5 direction:e")
    assert (table.at("Aria"), table["Aria"].mount) == ("C1", table["Dobbin"].id)


def test_dismounting_costs_half_the_speed_and_needs_a_square_nearby(table):
    table.draw(RIDE, h=HORSE).does("ann", "/mount Dobbin")
    assert "not within 5 ft" in table.refused("ann", "/dismount F1")
    table.does("ann", "/dismount D2")
    assert (table.spent("Aria"), table["Aria"].mount) == (30, None)


def test_in_2014_one_mounts_or_dismounts_once_a_turn(table):
    table.draw(RIDE, "rules:2014", h=HORSE).does("ann", "/mount Dobbin")
    assert "only once" in table.refused("ann", "/dismount A1")


def test_a_dead_mount_carries_nobody(table):
    table.draw(RIDE, h=HORSE).does("ann", "/mount Dobbin", "/condition add dead token:Dobbin")
    table.does("ann", "/move A1")
    assert table.at("Dobbin") == "B1"


def test_a_jump_drags_at_its_price_and_through_hazards(table):
    table.draw("a . . . . . . .\no . . . . . . .", a="Aria owner:ann strength:20")
    table.does("ann", "/zone add Spike Growth at:G2", "/grapple Orc")
    answer = table.does("ann", "/jump C1")
    assert (table.at("Orc"), table.spent("Aria")) == ("C2", 10 + 15)
    assert "Spike Growth affects Orc at C2: 2d4" in answer


def test_an_unconscious_rider_does_not_steer(table):
    table.draw(RIDE, h=HORSE).does("ann", "/mount Dobbin", "/condition add unconscious")
    assert "cannot direct a mount" in table.refused("ann", "/move D1")
    table.does("dm", "/move D1 token:Dobbin")


def test_a_creature_released_beside_a_wall_falls(table):
    table.draw("h a #", h="Harpy").does("dm", "/grapple Aria", "/move 4up")
    assert "Aria falls 20 ft at B1: 2d6" in table.does("ann", "/release Harpy")


def test_a_flier_at_height_zero_is_pushed_over_a_pit_until_it_lands(table):
    table.draw("h . _ . .", h="Harpy").does("dm", "/move B1 mode:fly", "/push Harpy 15 direction:e")
    assert (table.at("Harpy"), table["Harpy"].elevation) == ("E1", 0)
    assert "falls 10 ft" in table.does("dm", "/move D1", "/push Harpy 15 direction:w")


def test_a_large_creature_dragged_into_a_corridor_stays_grappled(table):
    table.draw("o . a . . . .\n. . . # # # #", a="Aria owner:ann speed:60", o="Ogre")
    table.does("ann", "/grapple Ogre", "/move G1")
    assert (table.at("Ogre"), table["Ogre"].has("grappled")) == ("F1", True)


def test_a_creature_dragged_up_a_ledge_hangs_there_until_released(table):
    table.draw("o a .", a="Aria owner:ann speed:60").does("dm", "/terrain clear C1 height:10")
    assert "dragged to B1, and hangs there" in table.does("ann", "/grapple Orc", "/move C1")
    assert "1d6" in table.does("ann", "/release Orc")


def test_the_mount_of_a_dragged_rider_comes_along_and_does_not_attack(table):
    table.draw("a h . o . . .\n. . . . . . .", h="Dobbin monster:Riding Horse side:party", o="Ogre")
    table.does("ann", "/mount Dobbin")
    assert "pportunity" not in table.does("dm", "/grapple Aria token:Ogre", "/move 2e token:Ogre")
    assert table.at("Aria") == "D1"


def test_swimming_counts_as_a_long_jumps_run_up_only_in_2024(table):
    table.draw("a ~ ~ _ _ .", "rules:2014", a="Aria owner:ann speed:60").does("ann", "/move C1")
    assert "from standing" in table.refused("ann", "/jump F1")
    table.does("dm", "/encounter settings rules:2024")
    assert "with a run-up" in table.does("ann", "/jump F1")


@pytest.mark.parametrize("change", ["wall C1", "rubble D1"])
def test_a_jump_stopped_by_what_the_party_has_not_seen_names_nothing(table, change):
    table.draw(". . . a", "fog:on sight:5", a="Aria owner:ann strength:20")
    table.does("ann", "/move A1")
    table.does("dm", f"/terrain {change}")
    answer = table.refused("ann", "/jump D1")
    assert answer.text == "Something that the party has not seen is in the way."


def test_two_castings_of_a_spell_do_not_add_up(table):
    table.draw("a . . . . . .").does("dm", *["/zone add Spike Growth at:G1"] * 2)
    assert table.does("ann", "/move 3e").text.count("d4") == 1
