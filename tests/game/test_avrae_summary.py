"""Following the edits of Avrae's summary: only what changed, and nothing that is hidden."""

import pytest

from bot.game.turns.order import waiting_key
from tests.game.avrae import Combat, now

BOARD = """
    a o . . # . . .
    b . . . # . . .
    . . . . # . . .
"""
ARIA, BRAM, ORC = "17: Aria <20/24 HP> (AC 15)", "14: Bram <9/9 HP> (AC 12)", "12: OR1 <Healthy> "


@pytest.fixture
def combat(table):
    combat = Combat(table.draw(BOARD, "follow:avrae"), ARIA, BRAM, ORC)
    combat.turn(1, "Aria", "ann")
    return combat


def conditions(table, name):
    return [held.name for held in table[name].conditions]


def test_an_edit_brings_its_changes_to_the_log_and_posts_nothing(table, combat):
    combat.lines = ["20: OR2 <Healthy> ", ARIA, "14: Bram <0/9 HP> ", "12: OR1 <Bloodied> (Prone)"]

    assert combat.edit().text == ""

    assert (table["Orc"].health, conditions(table, "Orc")) == ("bloodied", ["prone"])
    assert (table["OR2"].initiative, conditions(table, "Bram")) == (20, ["unconscious", "prone"])
    assert table.up == ["Aria"]
    assert all(words in table.ann("/log") for words in ("· Avrae", "Orc is Bloodied"))


def test_a_location_moves_a_token_once(table, combat):
    combat.set("17: Aria <20/24 HP> (AC 15, Location: C3)")
    table.does("ann", "/move D3")
    combat.set("17: Aria <20/24 HP> (AC 15, Prone, Location: C3)")
    assert table.at("Aria") == "D3"
    combat.set("17: Aria <20/24 HP> (AC 15, Location: B3)")
    assert table.at("Aria") == "B3"


def test_what_is_given_or_removed_here_stays_so_until_avrae_changes(table, combat):
    combat.set("12: OR1 <Healthy> (Poisoned)")
    table.does("dm", "/condition add prone token:Orc", "/condition remove poisoned token:Orc")
    combat.set("12: OR1 <Injured> (Poisoned, Blinded)")
    assert conditions(table, "Orc") == ["prone", "blinded"]
    combat.set("12: OR1 <Injured> (Prone)")
    combat.set("12: OR1 <Injured> ")
    assert conditions(table, "Orc") == []


def test_a_grapple_has_its_source_in_reach_and_holds_without_one(table, combat):
    table.does("dm", "/move D3 token:Bram force:true")
    combat.set("17: Aria <20/24 HP> (AC 15, Grappled by OR1)")
    combat.set("14: Bram <9/9 HP> (AC 12, Grappled by OR1)")
    assert table["Aria"].sources_of("grappled") == [table["Orc"].id]
    assert conditions(table, "Bram") == ["grappled"]
    combat.set(ARIA)
    combat.set(BRAM)
    assert conditions(table, "Aria") == conditions(table, "Bram") == []


def test_a_summary_too_long_for_its_effects_keeps_them_and_brings_deaths(table, combat):
    full = "17: Aria <20/24 HP> (AC 15, Blinded, Location: C3)"
    combat.set(full)
    table.does("ann", "/move D3")

    combat.lines = ["17: Aria <20/24 HP> ", "14: Bram <9/9 HP> ", "12: OR1 <Dead> "]
    combat.edit()
    combat.edit()
    assert (conditions(table, "Aria"), conditions(table, "Orc")) == (["blinded"], ["dead"])

    combat.set(full.replace("Blinded, ", ""))
    assert (conditions(table, "Aria"), table.at("Aria")) == ([], "D3")


def test_an_older_edit_or_an_unreadable_one_changes_nothing(table, combat):
    older = now()
    combat.set("12: OR1 <Critical> ")
    before = table.state

    combat.lines = [ARIA, BRAM, "12: OR1 <Injured> "]
    combat.edit(time=older)
    combat.lines = [ARIA, "14: Bram <nine> ", "12: OR1 <Dead> "]
    combat.edit(2, "Aria")

    assert table.state == before


def test_a_renamed_token_stays_matched_and_a_removed_one_stays_away(table, combat):
    table.does("dm", "/token edit token:Orc rename:Grishnak", "/token remove token:Bram")
    combat.set("12: OR1 <Critical> ")
    combat.turn(1, "Bram", "bob")
    assert (table["Grishnak"].health, len(table.state.tokens), table.up) == ("critical", 2, [])


def test_a_combatant_renamed_in_avrae_keeps_its_token_if_it_still_matches(table, combat):
    combat.lines = ["17: Aria Vale <20/24 HP> (AC 15, Prone)", BRAM, ORC]
    combat.edit(1, "Aria Vale")
    assert (len(table.state.tokens), conditions(table, "Aria")) == (3, ["prone"])


def test_a_monster_whose_hit_points_are_shown_dies_at_zero(table, combat):
    table.does("dm", "/place Ogre C2")
    combat.lines.append("3: Ogre <0/59 HP> (AC 11)")
    combat.edit()
    assert conditions(table, "Ogre") == ["dead"]


def test_a_hidden_combatant_takes_its_turn_unseen_and_goes_on_if_revealed(table, combat):
    table.does("dm", "/place Goblin D3 hidden:true")
    combat.lines.append("3: GO1 <Injured> (Prone, Location: D2)")
    combat.edit()
    combat.turn(1, "OR1")

    assert combat.turn(1, "GO1").text == ""
    assert (table["Goblin"].hidden, table.at("Goblin"), len(table.state.tokens)) == (True, "D2", 4)
    told = " ".join(table.ann(line).text for line in ("/log", "/turns show", "/move A3"))
    assert not any(secret in told for secret in ("Goblin", "GO1", "D2"))
    assert table.command("clock", "remind", {"key": waiting_key(table.state)}).public == ""

    table.does("dm", "/reveal Goblin", "/move D3 token:Goblin")


def test_a_hidden_grappler_is_not_named(table, combat):
    table.does("dm", "/place Goblin B2 hidden:true")
    combat.lines.append("3: GO1 <Healthy> ")
    combat.set("17: Aria <20/24 HP> (AC 15, Grappled by GO1)")
    told = table.ann("/log").text + table.ann("/token info Aria").text
    assert "Grappled" in told
    assert "Goblin" not in told


def test_neither_joining_nor_a_location_lifts_the_fog(table, combat):
    table.does("dm", "/place Goblin H1 hidden:true", "/encounter settings fog:on")
    before = table.state.fog

    combat.lines.append("3: Cora <8/8 HP> (Location: G2)")
    combat.set("17: Aria <20/24 HP> (AC 15, Location: G3)")
    combat.edit()

    assert (table.state.fog, table.at("Aria"), table["Cora"].at.x < 4) == (before, "A1", True)


def test_a_newcomer_with_no_room_does_not_hold_up_the_turns(table):
    combat = Combat(table.draw("a b", "follow:avrae"), ARIA, "15: OR1 <Healthy> ", BRAM)
    combat.turn(1, "Bram", "bob")
    assert (table.up, len(table.state.tokens)) == (["Bram"], 2)
    assert "OR1 is left off the map" in table.dm("/log")
