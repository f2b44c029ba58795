"""Reads a square's name, however loosely it was typed."""

import re
import unicodedata

from bot.game.errors import Reading, RefusedError, UnclearError
from bot.game.phrases import quoted
from bot.game.visibility.known import Known
from bot.rules.grid.square import Square, parse_square

# Words that may come with a square without changing which one it is.
_FILLER = r"\b(?:square|cell|tile|space|column|col|row|the|at|on|to)\b(?![\W_]*[0-9]+\W*$)"
_SQUARE = re.compile(r"([a-z]{1,3})[\W_]*([0-9]{1,4})")
_ROW_FIRST = re.compile(r"([0-9]{1,4})[\W_]*([a-z]{1,2})")


def loose_square(text: str) -> Square | None:
    """Returns the square in `D4`, `d 4`, `(D-4).`, `4d` or `square D04`, on the map or not."""
    plain = unicodedata.normalize("NFKC", text[:100]).casefold()
    plain = re.sub(rf"{_FILLER}|\brow\b", " ", plain)
    plain = re.sub(r"^[\W_]+|[\W_]+$", "", plain)
    if found := _SQUARE.fullmatch(plain):
        return parse_square(found[1] + found[2])
    found = _ROW_FIRST.fullmatch(plain)
    return parse_square(found[2] + found[1]) if found else None


def find_square(view: Known, text: str) -> Square:
    """Returns the square on the map that `text` names, or refuses."""
    square = loose_square(text)
    if square and view.ground.holds(square):
        return square
    if square:
        last = Square(view.ground.width - 1, view.ground.height - 1)
        cause = f"{square} is off the map, which runs from A1 to {last}."
    else:
        cause = f"{quoted(text)} is not a square. Give a column and a row, such as C3."
    if meant := lookalike_square(view, text):
        raise UnclearError(
            f"{cause} Did you mean {meant}?", text, [Reading(str(meant), str(meant))]
        )
    raise RefusedError(cause)


def lookalike_square(view: Known, text: str) -> Square | None:
    """Returns the square meant if a letter was typed for a digit, as in `D1O`, or `04` for O4."""
    typed = text.strip(" .,!?").casefold()
    if not any(character.isdigit() for character in typed):
        return None
    column = typed[:1].replace("0", "o")
    square = parse_square(column + typed[1:].translate(str.maketrans("oli", "011")))
    return square if square and view.ground.holds(square) else None
