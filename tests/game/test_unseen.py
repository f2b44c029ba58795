"""Two games that differ only behind a wall, under fog, look alike from the table."""

import random

import pytest

from bot.rules.grid.square import Square
from tests.game.test_properties import (
    CAST,
    GAMES,
    HEIGHT,
    WIDTH,
    any_square,
    as_shown,
    next_line,
)

CELLAR = range(WIDTH + 2, WIDTH + 5)  # columns, beyond two of rock
# A DM's undo may take back a secret change, and then rightly tells the table nothing.
SPOILERS = ("/undo", "/redo", "click Undo")


def set_up(table, rng):
    rows = (" ".join(rng.choices(".#:+", (20, 3, 3, 1), k=WIDTH)) for _ in range(HEIGHT))
    table.draw("\n".join(f"{row} # # . . ." for row in rows), "fog:on sight:15")
    for entry in CAST * 2:
        table.dm(f"/place at:{any_square(rng)} name:{entry}")
    table.dm(f"/turns start {rng.choice(('free', 'initiative', 'sides', 'explore'))}")


def cellar_line(rng, state):
    square = Square(rng.choice(CELLAR), rng.randrange(HEIGHT))
    there = rng.choice([t.label for t in state.tokens.values() if t.at.x in CELLAR] or ["?0"])
    return rng.choice(
        [
            f"/place Goblin {square} count:1",
            f"/place Zealot {square} side:cult",
            f"/terrain {rng.choice(('pit', 'wall', 'rubble'))} {square}",
            f"/wall add {square} edge:e kind:door",
            f"/zone add Grease at:{square} size:5 rounds:2",
            f"/move {square} token:{there}",
            f"/token remove {there}",
        ]
    )


@pytest.mark.parametrize("seed", GAMES[::2])
def test_the_table_is_shown_the_same_whatever_lies_unseen(new_table, seed):
    _, secretive = tables = new_table(), new_table()
    for table in tables:
        set_up(table, random.Random(seed))
    rng, lasts = random.Random(-seed), [None, None]
    for turn in range(30):
        if turn % 3 == 0:
            assert secretive.dm(cellar_line(rng, secretive.state)).public == ""
        who, line = next_line(rng, lasts[0], with_dm=True)
        if who == "dm" and line in SPOILERS:
            continue
        lasts = [
            (who, table.type(who, line, last and last[1]))
            for table, last in zip(tables, lasts, strict=True)
        ]
        if any(token.at.x >= WIDTH for token in tables[0].state.tokens.values()):
            break
        one, other = (
            [shown for shown in as_shown(answer) if who != "dm" or not shown[1]]
            for _, answer in lasts
        )
        assert one == other, line


def test_a_loaded_encounter_is_numbered_as_its_new_table_meets_it(table):
    table.draw("g h # i a", g="Goblin 1", h="Goblin 2", i="Goblin 3")
    table.does("dm", "/encounter settings fog:on")
    table.dm("/encounter save Ambush")
    table.dm("/encounter load Ambush")
    table.does("dm", "click Confirm")
    assert (table.at("Goblin 1"), table["Goblin 1"].label) == ("D1", "GO1")
    table.does("dm", "/encounter settings fog:off")
    assert [table.at(f"Goblin {number}") for number in (2, 3)] == ["A1", "B1"]


def test_a_loaded_encounter_keeps_the_numbers_that_betray_nothing(table):
    table.draw("g # h i a", "fog:on", g="Guard 7", h="Goblin 2", i="Goblin 5")
    table.does("dm", "/fog reveal A1", "/fog hide A1")
    table.dm("/encounter save Ambush")
    table.dm("/encounter load Ambush")
    table.does("dm", "click Confirm")
    assert [table.at(name) for name in ("Guard 7", "Goblin 2", "Goblin 5")] == ["A1", "C1", "D1"]


def test_revealing_a_token_that_is_only_out_of_sight_says_how_to_show_it(table):
    table.draw("a # o", "fog:on")
    assert "/fog reveal area:C1" in table.refused("dm", "/reveal Orc")
