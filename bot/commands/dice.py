"""Rolling initiative."""

import random
import re
import sys
from importlib import import_module

from bot.game import limits
from bot.game.refusal import RefusedError, quoted

_MOST = 1_000
_MOST_ROLLS = 100
_ADVICE = "Give a number such as 14, a modifier such as +3, or dice such as 1d20+3 or 2d20kh1."


def initiative_score(text: str | None, modifier: int, dice: random.Random) -> tuple[float, str]:
    """The score, and how it came about."""
    typed = (text or "").strip().casefold()
    if len(typed) > limits.DICE_TEXT:
        raise RefusedError(f"Dice may have {limits.DICE_TEXT} characters. {_ADVICE}")
    typed = re.sub(r"\[.*?\]", "", typed).strip()  # a remark in brackets is not for the table
    if not typed or re.fullmatch(r"\+ ?[0-9]{1,2}", typed):
        bonus, roll = int(typed[1:] or modifier), dice.randint(1, 20)
        return roll + bonus, f" (d20: {roll} {bonus:+})" if bonus else f" (d20: {roll})"
    is_number = re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", typed)
    score = float(typed) if is_number else _roll(typed)
    if not -_MOST <= score <= _MOST:
        raise RefusedError(f"Initiative must be from −{_MOST:,} to {_MOST:,}. {_ADVICE}")
    return float(score), "" if is_number else f" ({typed})"


def _roll(expression: str) -> int:
    # Its parser imports these by the names that they lose in Python 3.15.
    sys.modules.setdefault("sre_parse", import_module("re._parser"))
    sys.modules.setdefault("sre_constants", import_module("re._constants"))
    import d20  # its grammar takes long to load, and many tables never roll here

    try:
        total: int = d20.Roller(d20.RollContext(_MOST_ROLLS)).roll(expression).total
    except (d20.RollError, ArithmeticError, RecursionError, ValueError):
        raise RefusedError(f"I cannot roll {quoted(expression)}. {_ADVICE}") from None
    return total
