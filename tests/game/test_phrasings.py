"""Awkward phrasings are acted on, asked about or helpfully refused, and never misread."""

import re
from pathlib import Path

import pytest

from bot.commands.core import dispatch
from bot.commands.core.context import Context
from bot.game.play import Play
from bot.terminal.parse import find_command, read_arguments
from tests.game.table import USERS, Answer

# The names collide with words: Tom's label is TO, Ned's is NE, and Theo starts with "the".
SETUP = """
/encounter start width:16 height:16
/place name:Aria at:H8 owner:ann
/place name:Tom at:H11 owner:bob
/place name:Ned at:E13 owner:bob
/place name:Theo at:K13 owner:bob
/place name:Éowyn at:N12 owner:bob
/place name:Will at:B12 owner:bob
/place name:West at:N3 side:neutral
/place name:勇者 at:C14 side:neutral
/place name:Goblin at:L8 count:2
/place name:Dire Wolf at:B6
/place name:Assassin at:P1 hidden:true
/zone add name:Fog Cloud at:P16 size:5
"""
LINES = Path(__file__).with_name("phrasings.txt").read_text("utf-8").splitlines()
ROWS = [line.rsplit(" => ", 1) for line in LINES if " => " in line and not line.startswith("# ")]


class Scratch:
    """Stands in for the service, so that each phrasing starts from one encounter in memory."""

    def __init__(self, table, state):
        self.table, self.state = table, state

    async def look(self, channel):
        return self.state

    async def act(self, call, action, pictures):
        play = Play(self.state, call.actor, version=1000)
        reply = action(play)
        self.state = play.state
        return reply

    async def keep(self, *arguments):
        return None

    async def characters(self, user):
        return []

    unit = character = set_unit = keep

    def run(self, who, name, arguments):
        context = Context(self, self.table.call(who))
        answer = Answer(self.table.run(dispatch.run(context, name, arguments)))
        assert dispatch.FAULT not in answer
        return answer

    @property
    def aria(self):
        return next(str(token.at) for token in self.state.tokens.values() if token.name == "Aria")


@pytest.fixture(scope="module")
def start(new_table):
    table = new_table()
    table.does("dm", *SETUP.strip().splitlines())
    return table, table.state


def command_of(typed):
    who, line = ("dm", typed[3:]) if typed.startswith("dm /") else ("ann", typed)
    if not line.startswith("/"):
        return who, "move", {"to": line}
    command, text = find_command(line)
    return who, command.qualified_name, read_arguments(command, text, USERS.get)


@pytest.mark.parametrize(("typed", "expected"), ROWS, ids=[typed for typed, _ in ROWS])
def test_a_phrasing_is_read_as_it_was_meant(start, typed, expected):
    scratch, before = Scratch(*start), start[1]
    who, name, arguments = command_of(typed)
    outcome, _, detail = expected.partition(" ")

    answer = scratch.run(who, name, arguments)

    offers = {b.label: b.offer for m in answer.messages for row in m.rows for b in row}
    assert who == "dm" or "Assassin" not in answer.text + str(answer.buttons)
    if re.fullmatch(r"[A-Z][0-9]+", outcome):
        assert scratch.aria == outcome, answer
        return
    assert (scratch.state != before) == (outcome == "does"), answer
    assert outcome == "does" or not answer.public, answer
    if outcome == "previews":
        scratch.run(who, offers["Confirm"].command, offers["Confirm"].arguments)
        assert scratch.aria == detail, answer
    elif outcome == "asks":
        assert answer.buttons == detail.split(" | "), answer
        for offer in offers.values() if detail != "Feet | Squares" else ():
            again = Scratch(*start).run(who, offer.command, offer.arguments)
            assert not set(again.buttons) & set(answer.buttons), again
            assert "cannot read" not in again
    else:
        assert detail in answer, answer
        assert outcome != "no" or not answer.buttons, answer


def test_a_goal_asks_about_a_token_that_is_named_like_a_square(table):
    table.draw("a . . . . . d\n. . . . . . .", d="C2")
    question = table.refused("ann", "/move next to C2")
    assert "could be C2" in question
    assert "→ B" in table.refused("ann", "click Square C2")
    assert "→ F1" in table.does("ann", f"click {question.buttons[0]}")


def test_the_start_of_both_a_direction_and_a_name_is_asked_about(table):
    table.draw(". . . .\na . . n", n="Norton")
    assert "north" in table.refused("ann", "/move nort").buttons
    table.does("ann", "click north")
    assert table.at("Aria") == "A1"


def test_a_door_can_be_named_from_where_the_token_stands(table):
    table.draw(". . .\n. a .\n. . .").does("dm", "/wall add area:B2 edge:s kind:door")
    assert "no door on that side" in table.refused("ann", "/door open north")
    assert "between B2 and B3" in table.does("ann", "/door open the south door")
    assert "between B2 and B3" in table.does("ann", "/door close the door")


def test_the_map_can_focus_on_me_or_on_everything(table):
    table.draw("a . . b")
    assert set(table.ann("/map focus:me").messages[0].map.focus) == {(0, 0)}
    assert set(table.ann("/map focus:everyone").messages[0].map.focus) == {(0, 0), (3, 0)}


def test_a_misspelt_monster_is_placed_with_a_button_for_its_statistics(table):
    table.draw("a . .\n. . .").does("dm", "/place Owlbaer at:B1", "click Use SRD Owlbear")
    assert table["Owlbaer"].size.width == 2


def test_a_count_of_steps_that_is_also_a_square_is_asked_about(table):
    table.draw("a" + " ." * 24 + "\n" + ". " * 25)
    assert table.refused("ann", "/move e x2").buttons == ["2 squares", "Then square X2"]
    table.does("ann", "click 2 squares")
    assert table.at("Aria") == "C1"


def test_a_list_of_conditions_reports_one_that_changes_nothing_and_does_the_rest(table):
    table.draw("a .").does("ann", "/condition add prone")
    assert "no Blinded" in table.does("ann", "/condition remove condition:blinded, prone")
    assert table["Aria"].conditions == ()
    table.refused("ann", "/condition remove condition:blinded, prone")
