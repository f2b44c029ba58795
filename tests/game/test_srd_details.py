"""Points of the SRD that are easy to get wrong, in both editions."""

import pytest

both_editions = pytest.mark.parametrize("rules", ["", "rules:2014"], ids=["2024", "2014"])
HORSE = "Horse monster:Riding Horse side:party"
FLIER = "Orc speed:30, fly 60"


def mounted(table, board, rules, **cast):
    """Draw a board with Aria on the Horse, `h`, and start her turn afresh."""
    table.draw(board, rules, h=HORSE, **cast).does("ann", "/mount Horse", "/endturn")
    return table


@both_editions
def test_two_creatures_in_the_air_cannot_hold_each_other_up(table, rules):
    table.draw("a o", rules, o=FLIER).does("dm", "/grapple Aria token:Orc", "/move 3up token:Orc")
    assert table.does("ann", "/grapple Orc").text.count("falls 15 ft") == 2
    assert [(t.elevation, t.has("grappled")) for t in (table["Aria"], table["Orc"])] == [
        (0, True)
    ] * 2


def test_a_pushed_flier_still_falls_when_grappled_from_the_ground(table):
    table.draw("a . o", o=FLIER).does("dm", "/move 1up token:Orc", "/push Orc 5 direction:w")
    table.does("ann", "/grapple Orc")
    assert table["Orc"].elevation == 0


@both_editions
def test_a_push_on_a_rider_moves_the_rider_alone(table, rules):
    mounted(table, "a h . . .\n. . . . .", rules).does("dm", "/push Aria 10 direction:e")
    assert (table.at("Horse"), table.at("Aria"), table["Aria"].mount) == ("B1", "D1", None)


def test_a_rider_pushed_off_a_flying_mount_falls(table):
    table.draw("a h . . .\n. . . . .", h="Pegasus side:party").does("ann", "/mount Pegasus")
    table.does("ann", "/move 4up")
    assert "Aria falls 20 ft" in table.does("dm", "/push Aria 10 direction:e")
    assert table["Pegasus"].elevation == 20


@both_editions
def test_a_dragged_mount_calls_for_its_riders_save(table, rules):
    mounted(table, ". o . h . a\n. . . . . .", rules, o="Ogre")
    table.does("dm", "/grapple Horse token:Ogre")
    assert "Aria, to stay mounted: DC 10" in table.does("dm", "/move 1w token:Ogre")


def test_in_2014_holding_a_creature_halves_speed_only_for_moving_it(table):
    table.draw(". . a o", "rules:2014").does("ann", "/grapple Orc", "/move 2w", "/prone", "/stand")
    assert table.spent("Aria") == 25


def test_in_2014_a_grappler_mounts_for_half_its_usual_speed(table):
    table.draw("o a h .\n. . . .", "rules:2014", h=HORSE)
    table.does("ann", "/grapple Orc", "/mount Horse")
    assert table.spent("Aria") == 15


@both_editions
def test_a_monster_has_its_immunity_to_charmed(table, rules):
    table.draw("o . a\n. . .", rules, o="Stone Golem")
    assert "immune" in table.refused("dm", "/condition add charmed token:Stone source:Aria")


def test_the_charmed_cannot_grapple_their_charmer(table):
    table.draw("a o").does("dm", "/condition add charmed token:Aria source:Orc")
    assert "Charmed by Orc" in table.refused("ann", "/grapple Orc")


@both_editions
def test_the_frightened_mount_and_dismount_only_away_from_their_fear(table, rules):
    mounted(table, "a h . . . o\n. . . . . .", rules)
    table.does("dm", "/condition add frightened token:Aria source:Orc")
    assert "Frightened of Orc" in table.refused("ann", "/dismount D1")
    table.does("ann", "/dismount A1", "/endturn token:Aria")
    assert "Frightened of Orc" in table.refused("ann", "/mount Horse")


def test_a_frightened_creature_that_teleports_closer_is_warned(table):
    table.draw(". a . . o").does("dm", "/condition add frightened token:Aria source:Orc")
    assert "Frightened" not in table.does("ann", "/teleport A1")
    assert "Frightened" in table.does("ann", "/teleport C1")


def test_mounting_into_a_web_calls_for_its_save(table):
    table.draw("a h .\n. . .", h=HORSE).does("dm", "/zone add Web at:B1")
    assert "Web affects Aria" in table.does("ann", "/mount Horse")


def test_a_prone_flier_with_no_walking_speed_left_cannot_stand_or_fly_off(table):
    table.draw("o . .", o="Owl")
    table.does("dm", "/condition add prone", "/condition add ray-of-frost")
    assert "Speed 0" in table.refused("dm", "/stand")
    assert "Prone" in table.refused("dm", "/move C1")


@both_editions
@pytest.mark.parametrize("route", ["1up", "1s", "A2", "1down"])
def test_a_prone_creature_cannot_climb_or_burrow(table, rules, route):
    table.draw("a #\n. #", rules, a="Aria owner:ann speed:30, climb 30, burrow 30")
    table.does("dm", "/terrain climb A2", "/condition add prone token:Aria")
    assert "/stand first" in table.refused("ann", f"/move {route} mode:crawl")


def test_a_2014_web_catches_only_those_who_enter_on_their_own_turn(table):
    table.draw("a o . .", "rules:2014").does("dm", "/zone add Web at:C1")
    table.order("Aria", "Orc")
    assert "Restrained" not in table.does("dm", "/push Orc 5 direction:e", "/teleport B1 token:Orc")
    assert "Restrained" not in table.does("dm", "/push Orc 5 direction:e")
    table.does("dm", "/teleport B1 token:Orc")
    assert "Restrained" not in table.does("dm", "/move C1 token:Orc allowance:15 disengage:true")
    assert "Restrained" in table.does("dm", "/push Aria 15 direction:e")


def test_a_2024_web_catches_a_creature_that_is_pushed_in(table):
    table.draw("a o . .").does("dm", "/zone add Web at:C1")
    assert "Restrained" in table.does("ann", "/push Orc 5")


@pytest.mark.parametrize(("rules", "saves"), [("", 1), ("rules:2014", 0)])
def test_only_a_2024_wall_of_thorns_hurts_on_a_step_within_it(table, rules, saves):
    table.draw("a . . .", rules, a="Aria owner:ann speed:60")
    table.does("dm", "/zone add Wall of Thorns at:A1 direction:e", "/endturn token:Aria")
    assert table.does("ann", "/move 2e").text.count("7d8") == saves
    assert "7d8" not in table.does("ann", "/move 1e")


@both_editions
def test_shocking_grasp_ends_as_its_targets_turn_starts_and_turns_back_restores_it(table, rules):
    table.draw("a o", rules).order("Aria", "Orc")
    table.does("ann", "/condition add shocking-grasp token:Orc", "/endturn")
    assert not table["Orc"].conditions
    table.does("dm", "/turns back")
    assert table["Orc"].has("shocking-grasp")


@pytest.mark.parametrize("effect", ["ray-of-frost", "slow-mastery source:Aria"])
def test_a_slowing_hit_lasts_until_the_attackers_next_turn(table, effect):
    table.draw("a o b").order("Aria", "Orc", "Bram")
    assert "until the next turn of Aria" in table.does("ann", f"/condition add {effect} token:Orc")
    table.does("dm", "/turns next", "/turns next")
    assert table["Orc"].conditions
    table.does("dm", "/turns next")
    assert not table["Orc"].conditions


def test_in_free_turns_ray_of_frost_lasts_through_its_targets_turn(table):
    table.draw("a o").does("ann", "/condition add ray-of-frost token:Orc source:Aria", "/endturn")
    assert table["Orc"].conditions
    table.does("dm", "/endturn token:Orc")
    assert not table["Orc"].conditions
