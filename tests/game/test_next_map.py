"""The party goes to another map, and the channel keeps the one that it left."""

import pytest

from bot.game import limits
from bot.maps.export import write_export
from tests.game.table import USERS

HALL = """
    a b + . .
    . . # . o
"""


def go(table, line):
    assert table.refused("dm", line).buttons == ["Confirm"]
    return table.does("dm", "click Confirm")


def test_the_party_comes_with_its_owners_conditions_lights_auras_settings_and_turn_mode(table):
    table.draw(HALL, "diagonals:alternating").order("Aria", "Bram", "Orc")
    table.does("dm", "/encounter dm cat", "/token edit Aria light:torch")
    table.does(
        "dm",
        "/condition add charmed token:Bram source:Aria",
        "/zone add Spirit Guardians follows:Aria",
    )
    answer = go(table, "/encounter start width:6 height:6 party:C3")
    aria, state = table["Aria"], table.state
    assert (str(aria.at), aria.owner, aria.light.name) == ("C3", USERS["ann"], "Torch")
    assert max(abs(a - b) for a, b in zip(aria.at, table["Bram"].at, strict=True)) == 1
    assert table["Bram"].sources_of("charmed") == [aria.id]
    assert [zone.follows for zone in state.zones.values()] == [aria.id]
    assert (len(state.tokens), state.settings.diagonals, table.up) == (2, "alternating", ["Aria"])
    assert (state.header.dms, answer.pings) == ((USERS["dm"], USERS["cat"]), {"ann"})


def test_a_rider_arrives_on_its_mount(table):
    table.draw("a h .\n. . .", h="Riding Horse side:neutral").does("ann", "/mount Riding Horse")
    go(table, "/encounter start party:E5")
    assert (table["Aria"].mount, table.at("Aria")) == (table["Riding Horse"].id, "E5")


def test_the_map_that_was_left_is_found_as_it_was(table):
    table.draw(HALL, "fog:on").does("dm", "/door lock C1", "/condition add prone token:Orc")
    before = table.state
    go(table, "/encounter start name:Attic party:A1")
    assert "give party" in table.refused("dm", "/encounter load Map")
    assert table.suggest("ann", "encounter load", "name") == []
    answer = go(table, "/encounter load Map party:A2")
    after = table.state
    assert (after.ground, after.doors, after.fog) == (before.ground, before.doors, before.fog)
    assert (table.at("Orc"), table["Orc"].has("prone"), table.at("Aria")) == ("E2", True, "A2")
    assert "Orc" not in answer.public
    assert [kept.name for kept in after.kept_maps.values()] == ["Attic"]


def test_a_saved_dungeon_keeps_its_fog_and_loses_its_old_copy_of_a_character(new_table):
    new_table().draw(HALL, "fog:on").dm("/encounter save Crypt")
    table = new_table().draw("a .")
    assert "Orc" not in go(table, "/encounter load Crypt party:A2").public
    assert (table.at("Aria"), table.state.settings.fog) == ("A2", "on")
    table.does("dm", "/token remove Orc")
    go(table, "/encounter start party:A1")
    go(table, "/encounter load crypt party:A1")
    assert "Orc" not in [token.name for token in table.state.tokens.values()]
    table.dm("/encounter forget Crypt")


def test_undo_and_redo_restore_both_maps_exactly(table):
    before = table.draw(HALL).does("dm", "/encounter dm cat") and table.state
    go(table, "/encounter start party:A1")
    after = table.state
    table.dm("/undo")
    assert table.state == before
    table.dm("/redo")
    assert table.state == after


def test_undoing_the_journey_does_not_bring_back_a_dm_who_was_removed_since(table):
    table.draw(HALL).does("dm", "/encounter dm cat")
    go(table, "/encounter start party:A1")
    table.does("dm", "/encounter dm cat remove:true")
    table.dm("/undo")
    table.does("dm", "/undo")
    assert (table.at("Orc"), table.state.header.dms) == ("E2", (USERS["dm"],))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("width:3 height:3 party:H9", "off the map"),
        ("width:1 height:1 party:A1", "no room for Bram"),
    ],
)
def test_a_square_that_will_not_do_is_refused_before_the_question(table, line, words):
    answer = table.draw(HALL).refused("dm", f"/encounter start {line}")
    assert words in answer
    assert "Confirm" not in answer.buttons


def test_past_the_limit_the_question_names_the_map_that_is_dropped(table, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_MAPS", 1)
    go(table.draw(HALL), "/encounter start name:Attic party:A1")
    assert "“Map”, left longest ago, is dropped" in table.refused("dm", "/encounter start party:A1")
    assert b"kept_maps" not in write_export(table.state, {})


def test_the_map_that_is_left_never_takes_the_name_of_the_one_returned_to(table):
    table.draw(HALL)
    go(table, "/encounter start party:A1")
    go(table, "/encounter load Map party:A1")
    assert [kept.name for kept in table.state.kept_maps.values()] == ["Map 2"]


def test_only_the_dm_is_told_that_the_party_has_arrived_on_something_hidden(table):
    table.draw(HALL).does("dm", "/zone add Glyph at:A2 effect:trap")
    table.does("dm", "/place Mimic A2 hidden:true force:true")
    go(table, "/encounter start name:Attic party:A1")
    answer = go(table, "/encounter load Map party:A2")
    assert "Aria is on the trap Glyph, at A2" in answer
    assert "Aria is in the space of Mimic" in answer
    assert ("Glyph" in answer.public, "Mimic" in answer.public) == (False, False)
