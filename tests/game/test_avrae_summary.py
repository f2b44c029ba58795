"""Following the edits of Avrae's summary: only what changed, and nothing that is hidden."""

import pytest

from bot.game.turns.order import waiting_key
from tests.game.avrae import Combat, now, summary_text, turn_text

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


def test_a_grappler_out_of_reach_lets_go_when_it_dies(table, combat):
    table.does("dm", "/fix Orc at:D3")
    combat.set("17: Aria <20/24 HP> (AC 15, Grappled by OR1)")
    combat.set("12: OR1 <Dead> ")
    combat.lines.pop()
    combat.edit()
    assert conditions(table, "Aria") == []


@pytest.mark.parametrize("health", ["Dead", "Bloodied"])
def test_a_removed_monsters_line_is_not_given_to_a_hidden_one_of_its_kind(table, combat, health):
    table.does("dm", "/place Orc at:H3 hidden:true count:1")
    combat.set(f"12: OR1 <{health}> (Prone)")
    table.does("dm", "/token remove OR1")
    combat.edit()
    lurker = [*table.state.tokens.values()][-1]
    assert (lurker.hidden, lurker.health, lurker.conditions) == (True, None, ())


def test_a_death_whose_edit_was_lost_comes_with_the_next_turn(table, combat):
    text = turn_text(17, 2, "Aria", [2], ARIA[4:]) + "\nOR1 automatically removed from combat."
    table.command("avrae", "avrae-turn", {"text": text, "message": now()})
    assert conditions(table, "Orc") == ["dead"]


def test_a_death_whose_edit_was_lost_comes_with_the_end_of_the_combat(table, combat):
    combat.lines[2] = "12: OR1 <Dead> "
    combat.end()
    assert (conditions(table, "Orc"), table.state.turns.mode) == (["dead"], "free")


def test_a_large_groups_dead_come_from_its_turn_message_and_stay_removed(table, combat):
    combat.lines[2] = "12: Warband (8 combatants)"
    members = ["OR1 <Dead>", *(f"KO{number} <Injured>" for number in range(1, 8))]
    combat.announce(1, "Warband", status="\n".join(members))
    assert (conditions(table, "Orc"), table["KO7"].health) == (["dead"], "injured")

    table.does("dm", "/token remove Orc,KO1")
    combat.edit()
    combat.announce(2, "Warband", status="\n".join(members))
    assert len(table.state.tokens) == 8


def next_map(table, line="/encounter start width:9 height:9 party:E5"):
    table.refused("dm", line)
    table.does("dm", "click Confirm")


def names(table):
    return [token.name for token in table.state.tokens.values()]


def test_the_combat_goes_on_on_the_next_map_without_those_left_behind(table, combat):
    combat.set("17: Aria <20/24 HP> (AC 15, Location: C3)")
    table.does("dm", "/token edit Bram rename:Sir B")
    combat.turn(2, "Bram", "bob")
    next_map(table)
    assert (table.state.turns.round, table.up) == (2, ["Sir B"])
    assert "Avrae keeps the turns" in table.refused("bob", "/endturn")

    combat.set("12: OR1 <Bloodied> ")
    combat.turn(2, "OR1")
    assert (names(table), table.up, table.at("Aria")) == (["Aria", "Sir B"], [], "E5")
    assert "Aria is up" in combat.turn(3, "Aria", "ann").public

    table.does("dm", "/place Orc at:A1")
    combat.edit()
    assert table["Orc"].health == "bloodied"


def test_back_on_the_first_map_its_monsters_are_in_the_combat_again(table, combat):
    next_map(table)
    combat.set("12: OR1 <Bloodied> ")
    next_map(table, "/encounter load Map party:A1")
    combat.turn(1, "OR1")
    assert (len(names(table)), table.up, table["Orc"].health) == (3, ["Orc"], "bloodied")


@pytest.mark.parametrize(("line", "added"), [(ORC, []), ("3: OR1 <Healthy> ", ["OR1"])])
def test_a_sync_by_hand_tells_one_left_behind_from_a_new_one_of_that_name(table, line, added):
    table.draw(BOARD).command("dm", "sync-confirmed", {"text": summary_text([ARIA, BRAM, ORC])})
    next_map(table)
    table.command("dm", "sync-confirmed", {"text": summary_text([ARIA, BRAM, line])})
    assert names(table) == ["Aria", "Bram", *added]


def test_edits_go_on_after_the_token_that_is_up_is_removed(table, combat):
    combat.turn(1, "OR1")
    table.does("dm", "/token remove Orc")
    combat.set("17: Aria <20/24 HP> (AC 15, Prone)")
    assert (conditions(table, "Aria"), table.up) == (["prone"], [])
