"""Where one rule meets another: water, height, jumps and spell areas."""

import pytest

WINGED = "Aria owner:ann speed:30, fly 60"


def test_a_swimmer_drags_a_grappled_creature_under_and_ashore_again(table):
    table.draw("o a~ ~ . .\n~ ~ ~ . .", o="Merfolk speed:30, swim 200")
    table.does("dm", "/terrain water A1", "/grapple Aria")
    assert "under water" in table.does("dm", "/move 3down")
    assert table["Aria"].elevation == -15
    table.does("dm", "/endturn", "/move D2")
    assert (table["Aria"].elevation, table["Aria"].has("grappled")) == (0, True)


@pytest.mark.parametrize("ashore", ["D1", "3e"])
def test_a_large_creature_is_in_the_water_if_any_of_its_squares_is(table, ashore):
    table.draw("o . . . .\n. ~ . . .\na . . . .", o="Crocodile size:large speed:90, swim 90")
    assert "with a Swim Speed" in table.does("dm", "/move 1down")
    assert "within reach" in table.ann("/distance Crocodile")
    table.does("dm", f"/move {ashore}")
    assert table["Crocodile"].position == (3, 0, 0)


def test_a_push_under_water_stops_at_the_bank(table):
    table.draw("a~ ~ . .").does("ann", "/move 2down")
    assert "stopped by the bank" in table.does("dm", "/push Aria 15 direction:e")
    assert table.at("Aria") == "B1"


def test_a_flier_that_teleports_needs_room_at_its_own_height(table):
    table.draw("a . o . b", a=WINGED, b="Bram owner:bob speed:fly 60")
    table.does("bob", "/move 4up")
    table.does("ann", "/move 4up", "/teleport C1")
    assert "taken by Bram" in table.refused("ann", "/teleport E1")


@pytest.mark.parametrize(
    ("zone", "feet"),
    [
        ("Wall of Thorns at:B1 direction:s", 25),
        ("Gust of Wind at:D1 direction:w", 20),
        ("Grease at:B1 size:5", 10),
        ("Web at:B1 size:5", 10),
    ],
)
def test_a_jump_clears_difficult_terrain_but_not_thorns_or_wind(table, zone, feet):
    table.draw("a . . .").does("dm", f"/zone add {zone}")
    table.does("ann", "/jump C1")
    assert table.spent("Aria") == feet


def test_an_interrupted_jump_keeps_the_count_of_diagonals(table):
    table.draw("a . . .\n. . . .", "diagonals:alternating").does("ann", "/move B2", "/jump D2")
    table.does("dm", "/interrupt B2")
    table.does("ann", "/move C1")
    assert table.spent("Aria") == 15


def test_a_mount_jumps_only_for_a_rider_who_can_direct_it(table):
    table.draw("a p . . .\n. . . . .", p="Pony size:large side:party").does("ann", "/mount Pony")
    assert "Aria on Pony jumps" in table.does("ann", "/jump C1")
    table.does("dm", "/condition add stunned token:Aria")
    assert "cannot direct" in table.refused("ann", "/jump D1")


@pytest.mark.parametrize("rules", ["2024", "2014"])
@pytest.mark.parametrize("spell", ["Ice Storm", "Sleet Storm"])
def test_a_storm_reaches_a_flier_and_slows_only_those_on_foot(table, rules, spell):
    table.draw("a . . .\nb . . .", f"rules:{rules}", a=WINGED).does("ann", "/move 2up")
    cast = table.does("dm", f"/zone add {spell} at:B2")
    assert f"{spell} affects Aria" in cast.text + table.does("ann", "/endturn").text
    table.does("ann", "/move C1")
    table.does("bob", "/move C2")
    assert (table.spent("Aria"), table.spent("Bram")) == (10, 20)


@pytest.mark.parametrize("rules", ["2024", "2014"])
def test_a_wall_of_thorns_pierces_as_it_appears_and_blocks_sight(table, rules):
    table.draw("a . o . b", f"rules:{rules}")
    assert "7d8 Piercing" in table.does("dm", "/zone add Wall of Thorns at:C1 direction:s")
    assert "cannot be seen" in table.ann("/distance Bram")
    assert "7d8 Slashing" in table.does("bob", "/push Orc 5", "/move C1")


def test_range_and_distance_name_the_way_of_moving(table):
    table.draw("a o . .\n. . . .", a=WINGED).does("dm", "/grapple Aria")
    table.does("dm", "/condition add freedom-of-movement token:Aria")
    assert "after slipping free" in table.ann("/range")
    table.does("ann", "/move 2up")
    assert "Flying to D2" in table.ann("/distance D2")


def test_a_grapple_ends_with_the_grapplers_death(table):
    table.draw("a o").does("dm", "/grapple Aria")
    assert "Orc is dead" in table.does("dm", "/condition add dead token:Orc")
    assert not table["Aria"].has("grappled")


def test_a_move_straight_up_or_down_says_which(table):
    table.draw("a .", a=WINGED)
    assert "Aria rises at A1, 15 ft up, for 15 ft." in table.does("ann", "/move 3up")
    assert "Aria descends at A1, 10 ft up, for 5 ft." in table.does("ann", "/move 1down")


@pytest.mark.parametrize("arrival", [(), ("/move 1w", "/endturn", "/move 1e")])
@pytest.mark.parametrize("own_turn", ["/endturn Orc", "/move 1e 1w token:Orc"])
def test_a_save_on_the_casters_turn_does_not_stand_for_one_on_its_own(table, arrival, own_turn):
    table.draw(". a . . o .")
    assert "3d8" in table.does("ann", "/zone add Spirit Guardians", *arrival)
    assert "3d8" in table.does("dm", own_turn)


def test_entering_and_ending_there_is_one_save_a_turn(table):
    table.draw("a . . . o").does("ann", "/zone add Spirit Guardians")
    assert "3d8" in table.does("dm", "/move 1w token:Orc")
    assert "3d8" not in table.does("dm", "/endturn Orc")


def test_a_large_swarm_pays_nothing_extra_in_a_tunnel(table):
    table.draw("s . . . .\n. . # # #", s="Swarm of Bats").does("dm", "/move E1")
    assert table.spent("Swarm of Bats") == 20
