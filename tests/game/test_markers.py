"""Markers and health words are shown and stored, and change no rule."""

import json

import pytest
from msgspec.structs import replace

from bot.game.errors import RefusedError
from bot.maps.export import write_export
from bot.maps.reading import read_map

BOARD = "a . . . . . . o"


def add_marker(table, word):
    offer = table.refused("ann", f"/condition add {word}")
    assert "Add as a marker" in offer.buttons
    return table.does("ann", "click Add as a marker")


@pytest.mark.parametrize("word", ["bloodied", "concentrating", "dodging", "raging"])
def test_the_usual_markers_need_no_confirmation(table, word):
    answer = table.draw(BOARD).does("ann", f"/condition add {word}")

    assert answer.public == f"Aria is {word.title()}."


def test_any_other_word_is_offered_as_a_marker_which_changes_no_rule(table):
    assert add_marker(table.draw(BOARD), "Soaked").public == "Aria is Soaked."

    table.does("ann", "/move G1")
    assert table.spent("Aria") == 30
    assert table.does("ann", "/condition remove SOAKED").public == "Aria is no longer Soaked."


def test_a_marker_can_last_for_some_turns(table):
    add_marker(table.draw(BOARD), "Blessed rounds:1")

    assert "no longer Blessed" in table.does("ann", "/endturn")


@pytest.mark.parametrize("word", ["@everyone", "<@2>", "```", "!!!", "x" * 200])
def test_a_word_that_could_ping_or_break_a_message_is_no_marker(table, word):
    answer = table.draw(BOARD).refused("ann", f"/condition add condition:{word}")

    assert "marker" in answer
    assert not answer.buttons


def test_markers_and_health_are_among_the_exports_conditions_and_come_back(table):
    add_marker(table.draw(BOARD), "Soaked")
    table.does("ann", "/condition add raging")
    aria = replace(table["Aria"], health="bloodied")
    export = write_export(replace(table.state, tokens={aria.id: aria}), {})

    assert json.loads(export)["tokens"][0]["conditions"] == ["soaked", "raging", "bloodied"]
    assert read_map(export).encounter.tokens == {aria.id: aria}


def test_an_edited_export_cannot_bring_in_a_marker_that_pings(table):
    add_marker(table.draw(BOARD), "Soaked")

    with pytest.raises(RefusedError, match="marker"):
        read_map(write_export(table.state, {}).replace(b"soaked", b"<@2>"))


def test_removing_all_clears_conditions_and_markers_but_revives_nobody(table):
    table.draw("a b o").does("dm", "/condition add unconscious, raging token:Aria")
    table.does("dm", "/condition add dead token:Orc", "/condition remove all token:everyone")
    assert (table["Aria"].conditions, table["Orc"].has("dead")) == ((), True)
    assert "Aria has nothing to remove" in table.refused("ann", "/condition remove everything")
    assert "remove Dead by name" in table.refused("dm", "/condition remove all token:Orc")


def test_a_list_with_an_unknown_word_says_how_to_make_it_a_marker(table):
    assert "add it on its own" in table.draw("a").refused("ann", "/condition add prone, blessed")
