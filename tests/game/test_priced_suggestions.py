"""The suggestions for /move's `to`, which price what is being typed."""

import pytest

from bot.commands.core import dispatch
from bot.commands.core.completion import label_of
from bot.commands.core.context import Context

FIELD = """
    o a . . . . . . . . .
    # # # # # # # . . . .
    . # e . . . . . . . b
"""


def suggested(table, who, typed, **filled):
    context = Context(table.service, table.call(who), filled=filled)
    found = table.run(dispatch.suggest(context, "move", "to", typed))
    return {str(each): label_of(each) for each in found}


@pytest.fixture
def field(table):
    return table.draw(FIELD, e="Ettin size:medium hidden:true")


@pytest.mark.parametrize(
    ("typed", "filled", "label"),
    [
        ("F1", {}, "F1 · 20 ft · provokes Orc"),
        ("F1", {"disengage": True}, "F1 · 20 ft"),
        ("2e", {}, "2e · 10 ft · to D1 · provokes Orc"),
        ("K1", {"disengage": True}, "K1 · 45 ft · too far"),
        ("K1", {"disengage": True, "dash": True}, "K1 · 45 ft"),
        ("A1", {}, "A1 · 10 ft · occupied"),
        (
            "within 10 ft of Bram",
            {"disengage": True, "dash": True},
            "within 10 ft of Bram · 35 ft · to I1",
        ),
        ("A3", {}, "A3 · no way there"),
        ("B1", {}, "B1 · there already"),
        ("C1 zzz", {}, "C1 zzz"),
    ],
)
def test_what_is_typed_comes_first_with_its_price(field, typed, filled, label):
    assert next(iter(suggested(field, "ann", typed, **filled).items())) == (typed, label)


def test_creatures_are_suggested_enemies_first_and_never_a_hidden_one(field):
    assert list(suggested(field, "ann", "")) == ["Orc", "Bram"]
    assert suggested(field, "ann", "or") == {"Orc": "Orc · there already"}
    assert suggested(field, "ann", "ett") == {"ett": "ett"}


def test_a_hidden_creature_changes_no_price(new_table):
    haunted = new_table().draw("b . e . . .", e="Ettin size:medium hidden:true")
    empty = new_table().draw("b . . . . .")
    for typed in ("", "C1", "F1", "e"):
        assert suggested(haunted, "bob", typed) == suggested(empty, "bob", typed)


def test_the_token_option_says_whose_move_is_priced(field):
    assert suggested(field, "dm", "I3", token="Bram") == {"I3": "I3 · 10 ft"}
    assert suggested(field, "ann", "I3", token="Bram") == {"I3": "I3"}


def test_a_label_that_comes_back_as_the_value_is_read_as_its_route(field):
    field.does("bob", "/move to:I3 · 10 ft")
    assert field.at("Bram") == "I3"
