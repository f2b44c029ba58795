"""Dice notation in /initiative, with the results of the dice fixed in advance."""

import pytest

from bot.game.errors import RefusedError
from bot.game.parsing.dice import initiative_score


class LoadedDice:
    def __init__(self, *results):
        self.results = list(results)

    def randint(self, low, high):
        assert low <= self.results[0] <= high
        return self.results.pop(0)


@pytest.mark.parametrize(
    ("typed", "rolls", "total"),
    [
        ("D20 + 3", [11], 14),
        ("1d20+1d4[guidance] - 1", [11, 2], 12),
        ("2d20kh1+2", [4, 17], 19),
        ("2d20kl1", [4, 17], 4),
        ("3d6ph1", [2, 6, 3], 5),
        ("3d6pl1", [2, 6, 3], 9),
        ("3d6kh1kl1", [2, 6, 3], 8),
        ("3d6k>2", [2, 6, 3], 9),
        ("1d20ro1", [1, 1], 1),
        ("1d20rr1rr2", [2, 1, 2, 9], 9),
        ("2d20ro<3kh1", [2, 8, 15], 15),
        ("1d20mi10", [3], 10),
        ("1d20ma10", [18], 10),
        ("1d6e6", [6, 6, 2], 14),
        ("2d6ra6", [6, 6, 6], 18),
        ("(1d20+1, 1d20+5)kh1", [10, 8], 13),
        ("(2d20)kh1", [10, 8], 10),
        ("-1d4+2*(1d6+1)", [3, 4], 7),
        ("1d20/2", [7], 3),
        ("d%", [4], 40),
        ("100d1", [1] * 100, 100),
    ],
)
def test_dice_are_totalled_as_avrae_totals_them(typed, rolls, total):
    dice = LoadedDice(*rolls)

    assert initiative_score(typed, 0, dice)[0] == total
    assert dice.results == []


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("1d20+", "not dice notation"),
        ("1d20+3 d4", "not dice notation"),
        ("1d20mih1", "not dice notation"),
        ("1d0", "at least one side"),
        ("1d20/0", "divides by zero"),
        ("101d1", "more than 100 rolls"),
        ("99999999999d1", "more than 100 rolls"),
        ("1d1rr1", "more than 100 rolls"),
        ("1d1e1", "more than 100 rolls"),
        ("-" * 90 + "1001", "from −1,000 to 1,000"),
    ],
)
def test_dice_that_cannot_be_rolled_are_refused_with_the_reason(typed, reason):
    with pytest.raises(RefusedError, match=reason):
        initiative_score(typed, 0, LoadedDice(*[1] * 100))
