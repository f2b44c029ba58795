"""/map, /range, and the pictures that other commands send."""

import pytest

from bot.commands.turn_order.pin import pinned_message
from bot.rules.grid.square import parse_square
from bot.views.framing import picture_crop
from bot.views.render import draw_picture


@pytest.fixture
def field(table):
    table.does("dm", "/encounter start width:60 height:40", "/place Aria B2 owner:ann")
    table.does("dm", "/place Goblin T9", "/place Ogre BA30")
    return table


def shows(answer, *squares):
    crop = picture_crop(answer.messages[0].map)
    return all(crop.holds(*parse_square(square)) for square in squares)


@pytest.mark.parametrize(
    "focus", ["Aria, Goblin", "AR GO1", "aria and gob", "GO1, A1:B2", "B2 T9", "party, GO*"]
)
def test_focus_takes_several_tokens_and_areas(field, focus):
    assert shows(field.ann(f"/map focus:{focus}"), "B2", "T9")


@pytest.mark.parametrize("line", ["/move C2", "/move C2 preview:true", "/range", "/map", "/move"])
def test_every_cropped_picture_has_whole_map(field, line):
    assert field.ann(line).buttons.count("Whole map") == 1
    assert shows(field.refused("ann", "click Whole map"), "A1", "BH40")
    assert shows(field.refused("ann", "click AO21:BH40"), "BA30")


def test_a_move_that_ends_the_turn_and_the_pin_show_the_fight(field):
    field.order("Aria", "Goblin", "Ogre")

    assert shows(field.does("ann", "/move C2 end:true"), "B2", "C2", "T9")
    _, pin = pinned_message(field.state)
    assert picture_crop(pin.map).holds(2, 1)
    assert "Whole map" in [button.label for row in pin.rows for button in row]


def test_a_hidden_token_moves_no_crop_and_gets_no_arrow(field):
    before = draw_picture(field.ann("/map").messages[0].map, {})

    field.does("dm", "/place Lurker X20 hidden:true", "/place Sneak B39 hidden:true")

    assert draw_picture(field.ann("/map").messages[0].map, {}) == before


@pytest.mark.parametrize("line", ["/terrain rubble AK30:AM31", "/wall add AK30:AM31"])
def test_a_change_to_the_map_is_shown(field, line):
    assert shows(field.does("dm", line), "AK30", "AM31")


def test_range_says_whose_reach_is_left(table):
    answer = table.draw("o a . . .").ann("/range")

    assert answer.text == (
        "Aria, at B1: 30 ft left.\nLeaving Orc's reach provokes an opportunity attack."
    )


@pytest.mark.parametrize("speed", ["30", "30, fly 60"])
@pytest.mark.parametrize("diagonals", ["standard", "alternating"])
def test_range_takes_no_way_through_unexplored_ground(table, speed, diagonals):
    table.draw("a . . . . .", f"fog:on diagonals:{diagonals}", a=f"Aria owner:ann speed:{speed}")
    table.does("dm", "/fog hide D1")

    reach = table.ann("/range").messages[0].map.range

    assert (reach.now | reach.with_dash).tolist() == [[False, True, True, False, False, False]]


def test_a_drawn_number_names_the_same_token_for_everyone_as_others_come_and_go(table):
    table.draw("a . . . . . .")
    table.does("dm", "/place 魔王 C1", "/place 勇者 E1", "/place 竜 G1", "/token remove #1")
    table.does("dm", "/token edit token:#2 hidden:true")

    assert "竜 (#3, " in draw_picture(table.ann("/map").messages[0].map, {}).alt
    assert all("竜" in who("/token info #3") for who in (table.ann, table.dm))
