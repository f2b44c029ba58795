"""The players' view holds nothing that they may not know, and their requests are checked on it."""

import pytest

from bot.game import lifecycle
from bot.game.visibility.views import known
from bot.maps.export import write_export
from bot.maps.reading import read_map
from bot.views.reply import Reply
from tests.game.conftest import new_table, table

__all__ = ["new_table", "table"]


def as_seen(table, name):
    return next(t for t in known(table.state, for_dm=False).tokens.values() if t.name == name)


def test_a_token_comes_without_its_route_through_the_fog(table):
    table.draw("a . . . . . o", "fog:on sight:10").does("dm", "/move B1 token:Orc")
    assert table["Orc"].trail
    assert as_seen(table, "Orc").trail is None


def test_nothing_in_the_view_has_the_id_of_something_hidden(table):
    table.draw("a l .", l="Lurker hidden:true").does(
        "dm",
        "/condition add grappled token:Aria source:Lurker",
        "/zone add Grease at:C1 exempt:Lurker",
    )
    assert table["Aria"].sources_of("grappled") == [table["Lurker"].id]
    assert as_seen(table, "Aria").sources_of("grappled") == []
    assert known(table.state, for_dm=False).zones[0].exempt == ()


@pytest.mark.parametrize("line", ["/release Aria", "/condition remove grappled token:Aria"])
def test_a_player_can_end_a_grapple_whose_source_is_hidden(table, line):
    table.draw("a l", l="Lurker hidden:true")
    table.does("dm", "/condition add grappled token:Aria source:Lurker")
    assert table.does("ann", line).public == "Aria is no longer Grappled."


def test_a_push_through_unseen_squares_is_not_drawn_for_the_table(table):
    table.draw("a o . . . . . b", "fog:on sight:10")
    answer = table.does("dm", "/push Orc 25 direction:e")
    assert answer.public == "Orc is now at G1."


def test_a_players_group_is_spread_over_seen_ground_only(table):
    table.draw("a . . . . . . .", "fog:on sight:10")
    assert "only 2" in table.refused("ann", "/place Rat B1 count:3 size:medium")
    table.does("ann", "/place Rat B1 count:2 size:medium")
    assert table.at("Rat 2") == "C1"


@pytest.mark.parametrize("line", ["/token remove Aria", "/condition add dead token:Aria"])
def test_a_player_with_no_living_token_still_places_only_on_seen_ground(table, line):
    table.draw("a . # . .", "fog:on").does("ann", line)
    assert "has not seen E1" in table.refused("ann", "/place Pip E1")
    table.does("ann", "/place Pip B1")


@pytest.mark.parametrize(
    "line", ["/place Bear C1 size:large", "/jump D1", "/push Aria 5 direction:n"]
)
def test_a_request_at_the_edge_of_the_fog_is_refused_alike_over_rock_and_floor(new_table, line):
    boards = ("a . . . .\n. . . . .", "a . . # .\n. . . # .")
    floor, rock = (
        new_table().draw(board, "fog:on sight:10").refused("ann", line) for board in boards
    )
    assert floor.text == rock.text


def test_a_wall_built_on_remembered_ground_stops_a_teleport_without_being_named(table):
    table.draw("a . . . . .", "fog:on sight:10").does("ann", "/move F1")
    table.does("dm", "/terrain wall A1")
    assert "wall" not in table.refused("ann", "/teleport A1")


def test_an_ownerless_token_in_an_import_that_is_not_shown_yet_is_an_enemy(table):
    imported = read_map(write_export(table.draw(". . # . .", "fog:on").state, {})).encounter

    def prepare(play):
        lifecycle.start(play, imported)
        return Reply()

    table.run(table.service.act(table.call("dm"), prepare))
    table.does("dm", "/place Wisp King E1", "/place Lia A1 owner:ann", "/encounter show")
    assert (table["Wisp King"].side, table["Lia"].side) == ("enemies", "party")
    assert "Wisp King" not in table.ann("/token list")
