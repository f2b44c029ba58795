"""An imported stat block is placed as an SRD monster is."""

import pytest

from bot.commands.core import dispatch
from bot.commands.core.context import Context
from bot.maps.export import write_export
from bot.maps.reading import read_map
from tests.maps.test_stat_blocks import OLD

BOARD = "a . . . . . . .\n. . . . . . . .\n. . . . . . . .\n. . . . . . . ."


@pytest.fixture
def drakes(table):
    answer = table.draw(BOARD).command("dm", "stat-block-pasted", {"text": OLD})
    assert answer.public == ""
    assert "Sleet Breath, a 30-ft cone, DC 14 Dexterity" in answer
    yield table
    table.dm("/character forget Fen Drake")


def test_a_group_of_them_is_numbered_and_hostile(drakes):
    assert "Swim 40 ft" in drakes.does("dm", "/place fen drakes C1 count:2")
    assert [(drakes[name].size, drakes[name].side) for name in ("Fen Drake 1", "Fen Drake 2")] == [
        ("large", "enemies")
    ] * 2


def test_another_token_can_take_its_statistics_and_lose_them_again(drakes):
    drakes.does("dm", "/place Old Greta C1 monster:Fen Drake")
    assert drakes["Old Greta"].own_actions
    drakes.does("dm", "/token edit Old Greta monster:Ogre")
    assert drakes["Old Greta"].own_actions is None


def test_it_is_suggested_as_a_monster_only_to_whoever_imported_it(drakes):
    assert drakes.suggest("dm", "place", "monster", "fen")[0] == "Fen Drake"
    assert "Fen Drake" not in drakes.suggest("ann", "place", "monster", "fen")


def test_it_belongs_to_whoever_imported_it(drakes):
    drakes.does("ann", "/place Fen Drake C1")
    assert drakes["Fen Drake"].size == "medium"


def test_its_breath_can_be_cast(drakes):
    drakes.does("dm", "/place Fen Drake D1")
    answer = drakes.dm("/cast Sleet Breath token:Fen Drake at:Aria")
    assert "DC 14" in answer.public
    assert "-t Aria" in answer.public


def test_its_areas_survive_an_export(drakes):
    drakes.does("dm", "/place Fen Drake C1")
    assert read_map(write_export(drakes.state, {})).encounter.tokens == drakes.state.tokens


def test_without_a_file_a_form_opens(table):
    context = Context(table.service, table.call("dm"))
    assert (
        table.run(dispatch.run(context, "character import", {})).form.command == "stat-block-pasted"
    )
