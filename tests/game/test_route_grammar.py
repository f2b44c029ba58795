"""Properties of the route grammar, which hold for any text that can be typed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.game.errors import RefusedError, UnclearError
from bot.game.parsing.directions import DIRECTION_NAMES
from bot.game.parsing.numbers import NUMBER_WORDS
from bot.game.parsing.route_vocabulary import KIND_OF
from bot.game.parsing.routes import leg_text, parse_route
from bot.game.play import Actor, Play
from bot.rules.grid.square import COMPASS, Square
from bot.rules.pathfinding.router import Stride
from tests.game.table import USERS

NAMES = ["Aria", "Tom", "Goblin 1", "Goblin 2", "Dire Wolf", "The Beast", "Will", "K9", "West"]
WORD_FOR = {number: word for word, number in reversed(NUMBER_WORDS.items())}
repeatably = settings(derandomize=True, deadline=None, max_examples=200, database=None)


@pytest.fixture(scope="module")
def views(new_table):
    """What a player knows, with and without a hidden Assassin on the map."""
    table = new_table()
    table.does("dm", "/encounter start width:16 height:16")
    for row, name in enumerate(NAMES):
        table.does("dm", f"/place name:{name} at:P{row + 1} size:medium owner:ann")
    plain = Play(table.state, Actor(USERS["ann"])).view
    table.does("dm", "/place name:Assassin at:A1 hidden:true")
    return plain, Play(table.state, Actor(USERS["ann"])).view


def legs_of(view, text):
    legs = [part.leg for part in parse_route(view, text, "squares").parts]
    return [getattr(leg, "name", leg) for leg in legs]


def outcome(view, text):
    try:
        return parse_route(view, text, "squares", next(iter(view.tokens.values())))
    except RefusedError as error:
        return str(error), getattr(error, "readings", [])


@st.composite
def squares(draw):
    square = Square(draw(st.integers(0, 15)), draw(st.integers(0, 15)))
    column, row = str(square)[0], square.y + 1
    form = draw(st.sampled_from(["{}{}", "{}-{}", "({}{})", "to {} {}", "square {}{}"]))
    return square, form.format(column, row)


@st.composite
def strides(draw):
    key, count = draw(st.sampled_from(list(COMPASS))), draw(st.integers(1, 12))
    way = draw(st.sampled_from([key, DIRECTION_NAMES[COMPASS[key]]]))
    sizes = [count, f"{count}sq", f"{count * 5} ft", f"{count * 1.5:g} m", WORD_FOR[count]]
    amount = draw(st.sampled_from(sizes))
    forms = [f"{amount} {way}", f"go {amount} to the {way}"]
    forms += [f"{way} {amount}"] * (way != key) + [f"{count}{key}"]
    return Stride(*COMPASS[key], 0, count), draw(st.sampled_from(forms))


named = st.sampled_from(
    [("Tom", "tom"), ("Goblin 2", "gob 2"), ("Goblin 1", "GO1"), ("Dire Wolf", "the wolf")]
)
soup = st.lists(
    st.sampled_from([*KIND_OF, *NAMES, *COMPASS, "up", "left", "ft", "m", "ass", "asassin", "?1"])
    | st.integers(-1, 40).map(str)
    | st.from_regex(r"[a-zA-Z]{1,2}[ -]?[0-9]{1,2}", fullmatch=True)
    | st.text(max_size=3),
    max_size=6,
).map(" ".join)


@repeatably
@given(
    st.lists(squares() | strides() | named, min_size=1, max_size=5),
    st.sampled_from([", ", " then ", " and then ", " -> "]),
    st.sampled_from([str.lower, str.upper, str.capitalize]),
    st.sampled_from(["", ".", "!", " please"]),
)
def test_any_spelling_of_a_route_is_read_as_its_legs(views, parts, separator, case, ending):
    text = case(separator.join(text for _, text in parts)) + ending

    assert legs_of(views[0], text) == [leg for leg, _ in parts]


@repeatably
@given(st.lists(st.integers(0, 8) | (squares() | strides()).map(lambda each: each[0]), min_size=1))
def test_legs_that_the_bot_writes_down_are_read_back_the_same(views, picks):
    tokens = list(views[0].tokens.values())
    legs = [tokens[pick] if isinstance(pick, int) else pick for pick in picks[:10]]

    text = " ".join(leg_text(leg, views[0]) for leg in legs)

    assert legs_of(views[0], text) == [getattr(leg, "name", leg) for leg in legs]


@repeatably
@given(soup)
def test_any_text_is_read_or_refused_and_a_hidden_token_makes_no_difference(views, text):
    assert outcome(views[0], text) == outcome(views[1], text)


@repeatably
@given(soup)
def test_answering_each_question_with_its_first_button_comes_to_an_end(views, text):
    asked = []
    while len(asked) < 20:
        try:
            parse_route(views[0], text, "squares")
        except UnclearError as question:
            assert text not in asked
            if question.readings and question.typed == text:
                asked.append(text)
                text = question.readings[0].text
                continue
        except RefusedError:
            pass
        break
    assert len(asked) < 20
