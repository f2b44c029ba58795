"""Reads a square's name, however loosely it was typed."""

import re
import unicodedata

from bot.game.errors import Reading, RefusedError, UnclearError, reading_part
from bot.game.phrases import quoted
from bot.game.visibility.known import Known
from bot.rules.grid.square import Square, parse_square

# Words that may come with a square without changing which one it is.
_FILLER = r"\b(?:square|cell|tile|space|column|col|row|the|at|on|to)\b(?![\W_]*[0-9]+\W*$)"
_SQUARE = re.compile(r"([a-z]{1,3})[\W_]*([0-9]{1,4})")
_ROW_FIRST = re.compile(r"([0-9]{1,4})[\W_]*([a-z]{1,2})")
_IN_A_LIST = re.compile(
    r"(?i)(?P<through>[:\-–—…>→]|\.\.|\b(?:to|through|thru)\b)"
    r"|(?P<filler>\b(?:from|and|between|squares?|the|at)\b)"
    r"|[a-z]{1,2}(?:\s*[-–.,]\s*|\s+)[0-9]+\b|[0-9]+[ -][a-z]\b(?![ -]?[0-9]+\b(?![ -][a-z]\b))|\w+"
)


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
        cause = off_the_map(view, square)
    else:
        cause = f"{quoted(text)} is not a square. Give a column and a row, such as C3."
    if meant := lookalike_square(view, text):
        raise UnclearError(
            f"{cause} Did you mean {meant}?", text, [Reading(str(meant), str(meant))]
        )
    raise RefusedError(cause)


def off_the_map(view: Known, square: Square) -> str:
    """Returns the sentence that refuses a square beyond the map's edge."""
    last = Square(view.ground.width - 1, view.ground.height - 1)
    return f"{square} is off the map, which runs from A1 to {last}."


def find_squares(view: Known, text: str) -> list[list[Square]]:
    """Returns the items of a list such as `C3, D4:F6`: each one square, or two corners."""
    items: list[list[Square]] = []
    joins = False
    for found in _IN_A_LIST.finditer(text):
        if found["through"]:
            joins = bool(items)
        elif not found["filler"]:
            with reading_part(text, *found.span()):
                square = find_square(view, found[0])
            if joins and len(items[-1]) > 1:
                raise RefusedError(f"{quoted(text)} has too many corners. Give two, as in C3:F6.")
            items[-1:] = [[*items[-1], square]] if joins else [*items[-1:], [square]]
            joins = False
    if joins and not text.rstrip().endswith(("..", "…")):
        raise RefusedError(f"{quoted(text)} lacks its second corner. Give two, as in C3:F6.")
    return items or [[find_square(view, text)]]


def lookalike_square(view: Known, text: str) -> Square | None:
    """Returns the square meant if a letter was typed for a digit, as in `D1O`, or `04` for O4."""
    typed = text.strip(" .,!?").casefold()
    if not any(character.isdigit() for character in typed):
        return None
    column = typed[:1].replace("0", "o")
    square = parse_square(column + typed[1:].translate(str.maketrans("oli", "011")))
    return square if square and view.ground.holds(square) else None
