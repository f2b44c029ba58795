"""Who may do what: the table of permissions, the DM's seat, and undo."""

import pytest

from bot.commands.core import dispatch, registry
from bot.commands.core.context import Context
from bot.game.permissions.table import PERMISSIONS, Role
from bot.game.play import Actor
from bot.service import Call
from tests.game.table import USERS
from tests.secrecy.samples import calls


def dms(table):
    return {name for name, key in USERS.items() if key in table.state.header.dms}


def as_manager(table, name, **arguments):
    call = Call(table.call("cat").id, 1, table.channel, Actor(99, manages_channel=True))
    return table.run(dispatch.run(Context(table.service, call), name, arguments)).messages[0]


def test_the_table_has_a_row_for_each_command_and_button_and_no_other(table):
    assert set(PERMISSIONS) == set(registry.names("command", "press", "message"))


def test_a_command_with_no_row_is_not_declared():
    with pytest.raises(ValueError, match="has no row"):
        registry.press("unheard-of")(dispatch.run)


def test_every_command_and_option_that_takes_a_dm_refuses_a_player(table):
    table.draw("a o . .")
    for name, arguments in calls(("Aria",), thorough=False):
        row = PERMISSIONS[name]
        for_dms = row.role in (Role.DM, Role.DM_OR_MANAGER, Role.DM_IF_RUNNING)
        for_dms |= row.role is Role.DM_IF_CHANGING and bool(arguments)
        if for_dms or any(arguments.get(option) == value for option, value in row.dm_only):
            before, answer = table.state, table.command("ann", name, arguments)
            assert table.state == before, name
            assert "Only a DM can" in answer, name


def test_by_invitation_no_command_of_a_strangers_changes_anything(table):
    table.draw("a o . .\n. . . .\n. . . .", "join:invited control:anyone")
    before = table.state
    for name, arguments in calls(("Orc",), thorough=False):
        table.command("cat", name, arguments)
        assert table.state == before, name
    assert table.cat("/map private:true").messages[0].map


def test_by_invitation_only_a_dm_lets_someone_in(table):
    table.draw("a b . .", "join:invited")
    assert "by invitation" in table.refused("ann", "/token edit Aria owner:cat")
    assert "by invitation" in table.refused("ann", "/away to:cat")
    table.does("ann", "/place Owl C1", "/away to:bob")
    table.does("dm", "/token edit Owl owner:cat")
    table.does("cat", "/place Rat D1")


@pytest.mark.parametrize(
    "line", ["/condition add dead token:Orc", "/condition remove prone token:Orc"]
)
def test_conditions_are_for_those_with_a_token_unless_anyone_has_control(table, line):
    table.draw("a o").does("dm", "/prone token:Orc")
    assert "you have no token here" in table.refused("cat", line)
    table.does("ann", line, "/undo", "/away to:cat")
    table.does("cat", line, "/undo")
    table.does("dm", "/encounter settings control:anyone")
    table.does("bob", line)


def test_a_button_is_checked_again_when_it_is_pressed(table):
    table.draw("a . . . . . . . o").does("dm", "/encounter dm bob")
    refusal = table.refused("bob", "/move H1 token:Aria")
    table.does("dm", "/encounter dm bob remove:true", "/token edit Aria owner:bob")
    assert "Only a DM can" in table.refused("bob", "click Move anyway", refusal)


@pytest.mark.parametrize("control", ["owners", "anyone"])
def test_a_borrower_can_neither_take_a_token_nor_remove_it(table, control):
    table.draw("a b . .", f"control:{control}").does("ann", "/away to:bob")
    table.refused("bob", "/token edit Aria owner:bob")
    table.refused("bob", "/token remove Aria")
    table.does("bob", "/token edit Aria speed:40")
    table.does("ann", "/back", "/token edit Aria owner:bob")


def test_whoever_has_become_a_player_cannot_undo_that(table):
    placed = table.ann("/place Aria B2")
    table.does("ann", "/encounter dm dm")
    table.type("ann", "click I'm a player", placed)
    table.does("dm", "/place Lich E4 hidden:true")
    assert "/encounter dm" in table.refused("ann", "/undo")
    assert dms(table) == {"dm"}


def test_a_dms_undo_and_redo_can_take_a_seat_away_but_never_give_one(table):
    table.draw("a .").does("dm", "/encounter dm ann", "/encounter dm ann remove:true")
    assert "Only /encounter dm" in table.dm("/undo")
    assert dms(table) == {"dm"}
    table.does("dm", "/encounter dm bob", "/undo")
    table.dm("/redo")
    assert dms(table) == {"dm"}


def test_an_undo_never_leaves_the_seat_empty(table):
    table.ann("/place Aria B2")
    table.does("ann", "click I'm a player")
    table.does("dm", "click I'm the DM")
    table.dm("/undo")
    assert dms(table) == {"dm"}


def test_undoing_a_start_gives_the_earlier_encounter_to_its_own_dms(table):
    table.draw("l .", l="Lich hidden:true").dm("/encounter end")
    table.does("dm", "click Confirm")
    table.does("ann", "/encounter start", "/encounter dm bob", "/encounter dm ann remove:true")
    for _ in range(3):
        table.bob("/undo")
    assert (table.state.header.ended, dms(table)) == (True, {"dm"})
    table.does("bob", "/redo")
    assert dms(table) == {"bob"}


def test_a_used_button_does_not_fill_a_seat_that_was_emptied_later(table):
    table.ann("/place Aria B2")
    table.does("ann", "click I'm a player")
    table.does("dm", "click I'm the DM", "/encounter dm dm remove:true")
    assert "has been used" in table.refused("cat", "click I'm the DM")
    as_manager(table, "encounter dm", user=USERS["cat"])
    assert dms(table) == {"cat"}


@pytest.mark.parametrize("change", ["wall A1", "rubble A1 height:20"])
@pytest.mark.parametrize("line", ["/move F1", "/token remove Aria"])
def test_a_players_undo_does_not_put_a_token_in_rock(table, line, change):
    table.draw("a . . . . . . b", "fog:on sight:10")
    table.does("dm", "/fog reveal A1:H1", "/fog hide A1:B1")
    table.does("ann", line)
    assert table.does("dm", f"/terrain {change}").public == ""
    assert "can no longer go back" in table.refused("ann", "/undo")


def test_deleting_a_channel_takes_a_dm_of_every_encounter_in_it_or_a_manager(table):
    table.draw("a .").dm("/encounter end")
    table.does("dm", "click Confirm")
    question = table.dm("/forget channel")
    assert question.buttons == ["Confirm"]
    table.does("cat", "/place Pip A1")
    for who in ("cat", "dm"):
        assert table.refused(who, "/forget channel").buttons == []
    table.refused("dm", "click Confirm", question)
    assert as_manager(table, "forget", what="channel").offers
    table.does("cat", "/encounter dm dm")
    table.dm("/forget channel")
    table.dm("click Confirm")
    assert table.state is None


def test_undoing_the_only_start_does_not_open_its_history_to_deletion(table):
    table.does("dm", "/encounter start", "/undo")
    assert table.refused("cat", "/forget channel").buttons == []
    assert table.dm("/forget channel").buttons == ["Confirm"]


@pytest.mark.parametrize(("party", "seated"), [("party:B2", {"bob"}), ("", set())])
def test_undoing_a_change_of_map_does_not_seat_a_dm_who_was_removed_since(table, party, seated):
    table.draw("a l", l="Lich hidden:true").dm(f"/encounter start {party}")
    table.does("dm", "click Confirm", "/encounter dm bob")
    table.does("bob", "/encounter dm dm remove:true")
    for _ in range(3):
        table.bob("/undo")
    assert (table["Lich"].hidden, dms(table)) == (True, seated)
    table.refused("dm", "/redo")
    table.does("bob", "/redo")
    assert dms(table) == {"bob"}


def test_riding_another_players_character_does_not_take_it_over(table):
    table.draw("a . o\n. . .").does("cat", "/place Flea A2 size:tiny", "/mount Aria")
    assert "Only a DM can cast as Aria" in table.refused("cat", "/cast Haste token:Aria")
    table.does("ann", "/push Flea 5 direction:s")
    assert "token. You run Flea" in table.refused("cat", "/move B1 token:Aria")
