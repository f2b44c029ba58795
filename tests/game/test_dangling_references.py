"""What a player's undo, passing over a DM's secret change, or an edited export can leave behind."""

from msgspec.structs import replace

from bot.commands.core.context import Context
from bot.game import lifecycle
from bot.maps.export import write_export
from bot.maps.reading import read_map
from bot.rules.model.creature import Condition


def test_a_hidden_zone_goes_with_the_token_whose_placing_is_undone(table):
    table.draw("b . .").does("ann", "/place Aria B1")
    table.does("dm", "/zone add Curse follows:Aria note:Boo hidden:true")
    table.does("ann", "/undo")
    assert "Nothing is hidden" in table.refused("dm", "/reveal Curse")
    assert "There are none" in table.refused("dm", "/zone move Curse at:C1")


def test_the_order_goes_on_when_an_undo_gives_the_turn_to_one_removed_in_secret(table):
    table.draw("a / o", "fog:on").order("Orc", "Aria")
    table.does("ann", "/door close B1")
    assert table.does("dm", "/token remove Orc").public == ""
    table.does("ann", "/undo")
    assert "nobody is up" in table.refused("ann", "/dash")
    table.does("dm", "/turns next")
    assert table.up == ["Aria"]


def test_a_rider_is_on_foot_when_an_undo_puts_it_back_on_a_mount_removed_in_secret(table):
    table.draw("h . . / .\n. . a # .", "fog:on", h="Pony size:large side:neutral")
    table.does("dm", "/turns start explore", "/teleport E1 token:Aria", "/teleport C2 token:Aria")
    table.does("ann", "/mount Pony", "/dismount C1", "/move E1", "/door close D1")
    assert table.does("dm", "/token remove Pony").public == ""
    table.does("ann", "/undo", "/undo", "/undo", "/move B1")
    assert (table.at("Aria"), table["Aria"].mount) == ("B1", None)


def test_an_imported_condition_with_no_rounds_left_ends_with_the_turn(table):
    aria = replace(table.draw("a .")["Aria"], conditions=(Condition("slow", rounds=0),))
    edited = read_map(write_export(replace(table.state, tokens={aria.id: aria}), {})).encounter
    shown = replace(edited, header=table.state.header)
    table.run(
        Context(table.service, table.call("dm")).act(lambda play: lifecycle.start(play, shown))
    )
    assert "no longer has Slow" in table.does("ann", "/endturn")
