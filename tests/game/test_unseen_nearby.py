"""What is near the party but unseen, such as an Invisible creature, is not named or hinted at."""

import pytest

from tests.secrecy.twins import players_view

ROOM = """
    a . . . . .
    . . . . . .
    . . o . . .
    . . . . . .
"""


@pytest.fixture
def table(table):
    return table.draw(ROOM, "fog:on")


def add_shade(table):
    table.does("dm", "/place Shade D3 side:enemies", "/condition add invisible token:Shade")


def test_the_price_of_a_walk_does_not_name_an_unseen_ally_that_it_passes(table):
    add_shade(table)
    answer = table.does("dm", "/move 2e token:Orc")
    assert answer.public.splitlines()[1:] == ["10 ft D3–E3"]


def test_the_price_of_a_walk_out_of_sight_names_everything_for_the_dm(table):
    add_shade(table)
    table.does("dm", "/condition add invisible token:Orc")
    assert "through Shade" in table.does("dm", "/move 2e token:Orc")


def test_the_price_of_a_walk_does_not_name_the_aura_of_an_unseen_creature(table):
    add_shade(table)
    table.does("ann", "/move B1")
    table.does("dm", "/zone add Spirit Guardians follows:Shade")
    assert table.does("ann", "/move C1").public.splitlines()[1:] == ["5 ft C1"]


def test_the_players_view_does_not_say_that_a_creature_rides_an_unseen_mount(table):
    table.does("dm", "/place Worg D3 side:enemies", "/mount Worg token:Orc")
    table.does("dm", "/condition add invisible token:Worg")
    assert "riding" not in table.ann("/token list")
    assert players_view(table.state)["tokens"][table["Orc"].id]["mount"] is None


@pytest.mark.parametrize("line", ["/move E1 token:Worg", "/jump E3 token:Worg"])
def test_a_mount_with_an_unseen_rider_moves_in_public_as_if_it_had_none(table, line):
    table.does("dm", "/place Worg D3 side:enemies", "/mount Worg token:Orc")
    table.does("dm", "/condition add invisible token:Orc")
    told = table.does("dm", line).public
    assert ("D3 → E" in told, "Orc" in told) == (True, False)


def test_a_mount_that_opens_a_door_does_not_name_its_unseen_rider(table):
    table.does("dm", "/place Worg D3 side:enemies", "/mount Worg token:Orc")
    table.does("dm", "/condition add invisible token:Orc", "/wall add A2:F2 edge:s kind:door")
    table.does("dm", "/fix Aria at:A4")
    table.dm("/move D1 token:Orc")
    told = table.does("dm", "click Open the door").public
    assert ("Worg opens" in told, "Orc" in told) == (True, False)


def test_the_party_knows_where_a_creature_that_it_grapples_is(table):
    table.does("ann", "/move B2", "/grapple Orc")
    table.does("dm", "/condition add invisible token:Orc")
    table.does("ann", "/move A2")
    assert table.at("Aria") == "A2"
    assert "No longer in sight: Orc" in table.does("ann", "/release Orc").public


def test_the_party_knows_where_a_creature_that_it_rides_is(table):
    table.does("dm", "/place Riding Horse A2 side:neutral")
    table.does("ann", "/mount Riding Horse", "/condition add invisible token:Riding Horse")
    assert "riding Riding Horse" in table.ann("/token list")
    assert "A2 → A1" in table.does("ann", "/move A1").public


def test_a_newcomer_from_avrae_does_not_tell_the_table_of_a_wall_that_it_has_not_seen(new_table):
    table = new_table().draw("a . . # # # # # # #", "fog:on follow:avrae")
    lines = "# 20: Aria <Healthy>\n  10: GO1 <Healthy> (Location: E1)"
    text = f"```md\nCurrent initiative: 20 (round 1)\n===\n{lines}\n```"
    table.command("avrae", "avrae-summary", {"text": text, "message": 1, "time": 2})
    log = table.ann("/log")
    assert ("New: GO1" in log, "E1" in log) == (True, False)
