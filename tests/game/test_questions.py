"""Questions about what was typed, their buttons, and names that are placed."""

import msgspec
import pytest

from bot.game.move.planner import Planner, new_budget
from bot.game.play import Actor, Play
from bot.game.state.encounter import Order
from bot.game.visibility.drawn_labels import DRAWN_LETTERS
from bot.views.picture.lettering import drawable
from tests.game.table import USERS


def test_a_button_runs_the_command_again_with_its_other_options(table):
    table.draw("a . . . . . . . . g h", g="Goblin 1", h="Goblin 2")
    table.refused("ann", "/move to:gob dash:true say:Charge")

    assert "Charge" in table.does("ann", "click Goblin 1 (GO1)").public
    assert table.at("Aria") == "I1"


def test_a_question_is_for_its_asker_alone_and_is_answered_once(table):
    question = table.draw("a . . o").refused("ann", "/condition add exhaustoin")

    assert "for <@2>" in table.refused("bob", "click Exhaustion", question)
    table.does("ann", "click Exhaustion")
    table.refused("ann", "click Exhaustion", question)


def test_the_same_unclear_text_in_two_options_is_asked_about_by_option(table):
    table.draw("g . . . h", g="Goblin 1", h="Goblin 2")

    assert "option token" in table.refused("dm", "/move token:gob to:gob")
    table.does("dm", "click Goblin 2 (GO2)")
    assert table.at("Goblin 2") == "B1"


def test_many_readings_are_a_menu(table):
    table.does("dm", "/encounter start", "/place name:Goblin at:C3 count:30")

    (message,) = table.refused("dm", "/move token:gob to:A1").messages
    assert len(message.menu.choices) == 25


def test_a_number_in_a_name_is_never_cut_short(table):
    table.draw("a . . g", g="Goblin 12")

    assert table.refused("ann", "/move Goblin 1").buttons == ["Goblin 12 (GO12)"]


def test_a_misspelt_side_can_still_become_a_faction_and_is_then_known(table):
    table.draw("a . . .").refused("dm", "/place name:Kit at:B1 side:partly")
    table.does("dm", "click New faction", "/place name:Kat at:C1 side:Partly")

    assert table["Kit"].side == table["Kat"].side == "partly"


@pytest.mark.parametrize(("stored", "meant"), [("G01", "G1"), ("east 2 east", "1e 2e")])
def test_an_old_button_keeps_its_meaning_though_its_text_would_now_be_asked_about(
    table, stored, meant
):
    table.draw("a . . . . . . . . . g", g="Goblin 1")
    play, aria = Play(table.state, Actor(USERS["ann"])), table["Aria"]
    quote = Planner(play, aria, new_budget(play)).plan(Order(to=meant)).quote
    arguments = {"token": aria.id, "order": Order(to=stored), "terms": quote}

    table.command("ann", "take-route", msgspec.to_builtins(arguments))

    assert table["Aria"].position == quote.end


def test_up_and_down_stay_vertical_for_a_flyer(table):
    table.draw(". . . .\n" * 3 + "a . . .", a="Aria owner:ann speed:30, fly 60")

    table.does("ann", "/move 5sq up", "/move 4d")

    assert (table.at("Aria"), table["Aria"].elevation) == ("A4", 5)


def test_a_players_first_token_with_its_own_speed_is_no_monster(table):
    table.draw("o . . .").does("ann", "/place name:Raven at:B1 speed:30")
    table.does("ann", "/place name:Owl at:C1 speed:10")

    assert (table["Raven"].monster, table["Owl"].monster) == ("", "Owl")


def test_not_a_monster_keeps_only_what_was_typed(table):
    table.draw("o . . .").does("ann", "/place name:Raven at:B1 strength:15")
    table.refused("bob", "click Not a monster")

    table.does("ann", "click Not a monster")

    raven = table["Raven"]
    assert (raven.size, raven.speeds.walk, raven.speeds.fly) == ("medium", 30, 0)
    assert (raven.strength, raven.side, raven.monster) == (15, "party", "")


def test_a_big_mover_is_told_which_square_is_taken(table):
    board = """
        g . . . .
        . . . a .
        """
    answer = table.draw(board, g="Ogre").refused("dm", "/move C1 token:Ogre")

    assert "D2 is taken by Aria" in answer


def test_every_letter_that_a_label_may_keep_is_in_the_font():
    letters = [c for c in map(chr, range(0x2000)) if c.isalnum() and DRAWN_LETTERS.match(c)]

    assert [letter for letter in letters if drawable(letter) != letter] == []
