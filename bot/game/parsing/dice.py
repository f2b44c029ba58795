"""Rolling initiative."""

import random
import re

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.parsing.dice_notation import DiceError, roll
from bot.game.phrases import quoted

_MOST = 1_000
_ADVICE = "Give a number such as 14, a modifier such as +3, or dice such as 1d20+3 or 2d20kh1."


def initiative_score(text: str | None, modifier: int, dice: random.Random) -> tuple[float, str]:
    """Returns the score for a typed number, modifier or dice, and a note of what was rolled."""
    typed = (text or "").strip(' “”"\n\t').rstrip(".!").casefold()
    if len(typed) > limits.DICE_TEXT:
        raise RefusedError(f"Dice may have {limits.DICE_TEXT} characters. {_ADVICE}")
    typed = re.sub(r"\[.*?\]", "", typed).strip()  # a remark in brackets is not shown or rolled
    if not typed or re.fullmatch(r"\+ ?[0-9]{1,2}", typed):
        bonus, d20 = int(typed[1:] or modifier), dice.randint(1, 20)
        return d20 + bonus, f" (d20: {d20} {bonus:+})" if bonus else f" (d20: {d20})"
    is_number = re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", typed)
    score = float(typed) if is_number else _total(typed, dice)
    if not -_MOST <= score <= _MOST:
        raise RefusedError(f"Initiative must be from −{_MOST:,} to {_MOST:,}. {_ADVICE}")
    return float(score), "" if is_number else f" ({typed})"


def _total(notation: str, dice: random.Random) -> int:
    try:
        return roll(notation, dice)
    except DiceError as error:
        raise RefusedError(f"I cannot roll {quoted(notation)}: {error}. {_ADVICE}") from None
