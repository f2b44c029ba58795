"""Feats, changes of size and form, and the features and items that change movement."""

import pytest

from bot.game.parsing.stats import facts_of
from bot.game.state.encounter import Form
from bot.game.tokens.forms import form_of
from bot.maps.validation import validated
from bot.rules.srd.bestiary import find_monster

SENTINEL = "Aria owner:ann traits:sentinel"
POLEARM = "Aria owner:ann reach:10 traits:polearm-master"
ROOM = "a . .\n. . .\n. . ."


def test_a_sentinel_strikes_despite_disengage_and_its_player_can_stop_the_move(table):
    table.draw("a o . . .", a=SENTINEL)
    assert "Take it" in table.does("dm", "/move 3e token:Orc disengage:true").buttons
    table.does("ann", "click Stop here")
    assert (table.at("Orc"), table.spent("Orc")) == ("B1", 0)
    assert "Speed 0" in table.refused("dm", "/move 1e token:Orc dash:true")
    table.does("dm", "/endturn token:Orc", "/move 1e token:Orc")


def test_only_a_dm_stops_a_move_for_an_ordinary_attacker_and_the_mover_may_go_on(table):
    table.draw("a o . . .").does("dm", "/move 3e token:Orc")
    assert "Only a DM" in table.refused("ann", "click Stop here")
    table.does("dm", "click Stop here", "/move 1e token:Orc")


def test_a_late_stop_does_not_cost_the_mover_its_next_turn(table):
    table.draw("a o . . .", a=SENTINEL).does("dm", "/move 3e token:Orc", "/endturn token:Orc")
    table.does("ann", "click Stop here")
    assert (table.at("Orc"), table["Orc"].conditions) == ("B1", ())


def test_a_sentinel_does_not_strike_at_a_granted_move_that_provokes_nothing(table):
    table.draw("a o . . .", a=SENTINEL)
    assert "attack" not in table.does("dm", "/move 2e token:Orc allowance:15 disengage:true")


def test_entering_a_polearm_masters_reach_provokes_on_the_first_square_inside(table):
    table.draw("a . . . o", a=f"{POLEARM}, sentinel")
    assert "as Orc enters C1" in table.dm("/move 3w token:Orc preview:true")
    answer = table.does("dm", "/move 3w token:Orc")
    assert ("as Orc enters C1" in answer, answer.pings) == (True, {"ann"})
    table.does("ann", "click Stop here")
    assert (table.at("Orc"), table.spent("Orc")) == ("C1", 10)


@pytest.mark.parametrize("move", ["/move 1w", "/move 3w disengage:true", "/teleport B1"])
def test_a_polearm_master_is_not_provoked_from_outside_or_after_a_disengage(table, move):
    table.draw("a . . . o", a=POLEARM)
    assert "Take it" not in table.does("dm", f"{move} token:Orc").buttons


@pytest.mark.parametrize(("name", "mode"), [("Owl", "mode:fly"), ("Deer", "")])
def test_flyby_and_agile_spare_only_leaving_a_polearm_masters_reach(table, name, mode):
    table.draw("a . . . o", a=POLEARM, o=name)
    assert f"as {name} enters C1" in table.does("dm", f"/move C1 token:{name} {mode}")
    table.does("ann", "click Pass")
    assert "Take it" not in table.does("dm", f"/move E1 token:{name} {mode}").buttons


def test_mobile_adds_speed_and_its_dash_ignores_difficult_terrain(table):
    table.draw("a : : : :", a="Aria owner:ann traits:mobile")
    assert "30 ft left" in table.does("ann", "/move 1e")
    table.does("ann", "/move 3e dash:true")
    assert table.spent("Aria") == 25


def test_a_mobile_creature_that_provokes_is_reminded_of_its_feat(table):
    table.draw("o a . .", a="Aria owner:ann traits:mobile")
    assert "if it attacked Orc" in table.does("ann", "/move 2e")


def test_mounting_and_dismounting_provoke_when_they_leave_reach(table):
    table.draw("o a h . . b\n. . . . . .", h="Horse monster:Riding Horse side:party")
    assert "Orc, as Aria leaves B1" in table.does("ann", "/mount Horse")
    table.does("dm", "click Stop here")
    assert (table.at("Aria"), table["Aria"].mount, table.spent("Aria")) == ("B1", None, 0)
    table.does("ann", "/mount Horse", "/move 1w")
    table.does("dm", "/reaction used:false token:Orc")
    assert "Take it" in table.does("ann", "/dismount D1").buttons


@pytest.mark.parametrize(("effect", "size"), [("enlarge", "large"), ("reduce", "small")])
def test_enlarge_and_reduce_change_size_until_they_end(table, effect, size):
    assert size.title() in table.draw(ROOM).does("ann", f"/condition add {effect}")
    assert table["Aria"].size == size
    table.does("ann", f"/condition remove {effect}")
    assert (table["Aria"].size, table["Aria"].natural_size) == ("medium", None)


def test_a_timed_enlarge_ends_by_itself(table):
    table.draw(ROOM).does("ann", "/condition add enlarge rounds:1", "/endturn")
    assert table["Aria"].size == "medium"


def test_a_creature_grows_away_from_walls_and_other_creatures(table):
    table.draw(". . .\n. a o\n. # .").does("ann", "/condition add enlarge")
    assert (table["Aria"].size, table.at("Aria")) == ("large", "A1")


def test_a_creature_with_no_room_grows_once_it_has_some(table):
    table.draw("a . . .\n# # . .")
    assert "no room to become Large" in table.does("ann", "/condition add enlarge")
    assert "room" not in table.does("ann", "/move 1e")
    assert "now Large" in table.does("ann", "/move 1e")


def test_a_rider_slides_off_a_mount_that_shrinks_to_its_size(table):
    table.draw("a h .\n. . .", h="Horse monster:Riding Horse side:party")
    table.does("ann", "/mount Horse", "/condition add reduce token:Horse")
    assert table["Aria"].mount is None
    assert table.at("Aria") != table.at("Horse")


def test_leaving_a_monsters_form_restores_the_tokens_own_facts(table):
    table.draw(ROOM, a="Aria owner:ann size:small speed:25 strength:8 traits:halfling-nimbleness")
    own = table["Aria"]
    table.does("ann", "/token edit Aria monster:Wolf", "/token edit Aria monster:Air Elemental")
    assert validated(table.state).tokens == table.state.tokens
    assert "Small, Speed 25 ft" in table.does("ann", "/token edit Aria monster:None")
    assert table["Aria"] == own
    assert "changes nothing" in table.refused("ann", "/token edit Aria monster:none")


def test_a_form_remembers_every_fact_that_a_monster_replaces():
    assert set(facts_of(find_monster("Wolf", "2024"))) == set(Form.__struct_fields__)


def test_a_polymorphed_monster_turns_back_into_itself_and_then_into_a_plain_token(table):
    table.draw("o .\n. .", o="Ogre").does("dm", "/token edit Ogre monster:Frog")
    table.does("dm", "/token edit Ogre monster:none")
    assert (table["Ogre"].monster, table["Ogre"].size) == ("Ogre", "large")
    table.does("dm", "/token edit Ogre monster:none")
    assert form_of(table["Ogre"]) == Form()


def test_enlarge_carries_over_to_a_new_form_and_back(table):
    table.draw(ROOM).does("ann", "/condition add enlarge", "/token edit Aria monster:Cat")
    assert table["Aria"].size == "small"
    table.does("ann", "/token edit Aria monster:none", "/condition remove enlarge")
    assert table["Aria"].size == "medium"


def test_a_new_form_ends_the_conditions_that_it_is_immune_to(table):
    table.draw(ROOM).does("ann", "/prone", "/token edit Aria monster:Air Elemental")
    assert not table["Aria"].conditions


def test_hideous_laughter_keeps_a_creature_prone(table):
    table.draw("a .").does("ann", "/condition add hideous laughter")
    assert "Hideous Laughter" in table.refused("ann", "/stand")
    table.does("ann", "/move 1e")
    assert (table.spent("Aria"), table["Aria"].has("prone")) == (10, True)


def test_the_spells_whole_name_asks_which_effect_is_meant(table):
    table.draw(ROOM)
    assert {"Enlarge", "Reduce"} <= set(
        table.refused("ann", "/condition add Enlarge/Reduce").buttons
    )
    assert "is now Small" in table.does("ann", "click Reduce")


def test_an_item_is_something_that_a_creature_has(table):
    assert "Aria has Potion of Speed" in table.draw(ROOM).does(
        "ann", "/condition add potion of speed"
    )


def test_a_large_form_taken_in_melee_spreads_to_the_side_with_room(table):
    table.draw(". a o\n. . .")
    assert "square is now A1" in table.does("ann", "/token edit Aria monster:Brown Bear")
    assert (table.at("Aria"), table["Aria"].size.width, table.spent("Aria")) == ("A1", 2, 0)


def test_a_large_form_with_no_room_is_refused(table):
    table.draw(". a o").refused("ann", "/token edit Aria monster:Brown Bear")
