"""Rolls dice that are written in Avrae's notation, such as `2d20kh1+3` or `1d20ro1`."""

import operator
import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.exceptions import VisitError

MAX_ROLLS = 100

_GRAMMAR = r"""
?start: sum | start COMPARE sum -> binary
?sum: product | sum (PLUS | MINUS) product -> binary
?product: signed | product MULTIPLY signed -> binary
?signed: atom | (PLUS | MINUS) signed -> unary
?atom: NUMBER -> number
     | DICE (KEEP_OR_DROP | REROLL)* -> dice
     | "(" members ")" KEEP_OR_DROP* -> group
?members: start | start "," (start ("," start)* ","?)?  -> totals

DICE.2: /[0-9]*d([0-9]+|%)/
NUMBER: /[0-9]+\.?[0-9]*|\.[0-9]+/
KEEP_OR_DROP: /[kp][lh<>]?[0-9]+/
REROLL: /(rr|ro|ra|e)[lh<>]?[0-9]+|m[ia][0-9]+/
COMPARE: /[=!<>]=|[<>]/
MULTIPLY: /\/\/|[*\/%]/
PLUS: "+"
MINUS: "-"
%ignore /\s+/
"""
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}

# The results that count towards a total: one for each die, or for each member of a group.
Values = list[float]


class DiceError(ValueError):
    """The dice cannot be rolled. The message says why, as the end of a sentence."""


class _Modifier(NamedTuple):
    """`kh1` is the action `k`, the selector `h` and the number 1."""

    action: str
    selector: str
    number: int


def roll(notation: str, dice: random.Random) -> int:
    """Returns the total of lower-case notation, without any fraction. Raises DiceError."""
    try:
        return int(sum(_Roller(dice).transform(_parser().parse(notation))))
    except UnexpectedInput:
        raise DiceError("that is not dice notation") from None
    except VisitError as error:
        raise error.orig_exc from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


@v_args(inline=True)
class _Roller(Transformer[Token, Values]):
    """Evaluates a parsed expression. Each public method handles the grammar rule of its name."""

    def __init__(self, dice: random.Random) -> None:
        super().__init__()
        self._dice = dice
        self._rolls = 0

    def number(self, text: str) -> Values:
        return [float(text)]

    def unary(self, sign: str, values: Values) -> Values:
        return [_OPERATORS[sign](0, sum(values))]

    def binary(self, left: Values, symbol: str, right: Values) -> Values:
        try:
            return [_OPERATORS[symbol](sum(left), sum(right))]
        except ZeroDivisionError:
            raise DiceError("it divides by zero") from None

    def totals(self, *members: Values) -> Values:
        return [sum(member) for member in members]

    def group(self, values: Values, *modifiers: str) -> Values:
        for _, alike in _by_action(modifiers):
            values = _keep_or_drop(values, alike)
        return values

    def dice(self, text: str, *modifiers: str) -> Values:
        count, sides = text.split("d")
        values = [self._roll_one(sides) for _ in range(int(count or 1))]
        for action, alike in _by_action(modifiers):
            if action in ("k", "p"):
                values = _keep_or_drop(values, alike)
            elif action in ("mi", "ma"):
                for each in alike:
                    limit = max if action == "mi" else min
                    values = [limit(value, each.number) for value in values]
            elif action in ("rr", "ro"):
                while selected := _select(values, alike):
                    for index in sorted(selected):
                        values[index] = self._roll_one(sides)
                    if action == "ro":
                        break
            else:
                exploded: set[int] = set()
                while selected := _select(values, alike) - exploded:
                    if action == "ra":  # adds one die, however many are selected
                        values.append(self._roll_one(sides))
                        break
                    values += [self._roll_one(sides) for _ in selected]
                    exploded |= selected
        return values

    def _roll_one(self, sides: str) -> float:
        self._rolls += 1
        if self._rolls > MAX_ROLLS:
            raise DiceError(f"it takes more than {MAX_ROLLS} rolls")
        if sides == "%":  # the tens die of a percentile pair
            return self._dice.randint(0, 9) * 10
        if not int(sides):
            raise DiceError("a die needs at least one side")
        return self._dice.randint(1, int(sides))


def _read_modifier(text: str) -> _Modifier:
    letters = text.rstrip("0123456789")
    action = letters.rstrip("lh<>")
    return _Modifier(action, letters[len(action) :], int(text[len(letters) :]))


def _by_action(modifiers: Sequence[str]) -> Iterator[tuple[str, list[_Modifier]]]:
    """Groups neighbours with one action, which act together: `kh1kl1` keeps both dice."""
    for action, alike in groupby(map(_read_modifier, modifiers), key=lambda each: each.action):
        yield action, list(alike)


def _keep_or_drop(values: Values, alike: Sequence[_Modifier]) -> Values:
    selected, keep = _select(values, alike), alike[0].action == "k"
    return [value for index, value in enumerate(values) if (index in selected) == keep]


def _select(values: Values, modifiers: Sequence[_Modifier]) -> set[int]:
    """Returns the indexes of the values that any of the modifiers applies to."""
    selected: set[int] = set()
    indexes = range(len(values))
    for _, selector, number in modifiers:
        if selector in ("l", "h"):
            ranked = sorted(indexes, key=values.__getitem__, reverse=selector == "h")
            selected.update(ranked[:number])
        else:
            matches = _OPERATORS[selector or "=="]
            selected.update(index for index in indexes if matches(values[index], number))
    return selected
