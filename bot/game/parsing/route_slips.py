"""Suggests what was meant by a word of a route that cannot be read."""

import re
from itertools import groupby

from bot.game.errors import Reading, UnclearError
from bot.game.matching import near_misses, words_of
from bot.game.parsing import route_vocabulary as vocabulary
from bot.game.parsing.directions import DIRECTION_NAMES, DIRECTION_WORDS, direction_at, step_name
from bot.game.parsing.route_vocabulary import SYNTAX
from bot.game.parsing.squares import lookalike_square, loose_square, off_the_map
from bot.game.parsing.tokens import (
    no_such_token,
    with_lookalike_label,
)
from bot.game.phrases import listed, quoted
from bot.game.visibility.known import Known

_MOST_STEPS_SUGGESTED = 12


def unknown_word(view: Known, word: str, number: str = "") -> UnclearError:
    """Returns the refusal of a word and any stray `number` after it, with suggestions."""
    typed = word if _words_like(word) and not _words_like(word + number) else word + number
    square = lookalike_square(view, typed) or loose_square(typed)
    is_on_the_map = square is not None and view.ground.holds(square)
    meant = [str(square)] * is_on_the_map + _words_like(typed)
    no_token = no_such_token(view, typed)
    readings = [Reading(each, each) for each in meant]
    is_one_word = len(words_of(typed)) == 1
    if not meant or is_one_word or with_lookalike_label(view.tokens.values(), typed):
        readings = no_token.readings + readings
    looks_like_a_square = square and typed[0].isalpha() and len(words_of(typed)[0]) < 3
    if square and looks_like_a_square and not is_on_the_map and (meant or not readings):
        cause = off_the_map(view, square)
    elif meant or not (typed[0].isalpha() or readings):
        cause = f"I cannot read {quoted(typed)} in that route."
    else:
        return UnclearError(f"{no_token} {SYNTAX}", typed, readings)
    choices = listed((reading.label for reading in readings), "or")
    advice = f"Did you mean {choices}?" if readings else SYNTAX
    return UnclearError(f"{cause} {advice}", typed, readings)


def _words_like(typed: str) -> list[str]:
    """Returns the route words that `typed` may be a slip for: `nort`, `3r`, `ne2`, `toD4`."""
    if steps := _spelled_steps(typed):
        return [steps]
    words = words_of(typed)
    letters = "".join(word for word in words if not word.isdigit())
    number = "".join(word for word in words if word.isdigit())
    known = [*DIRECTION_NAMES.values(), "left", "right", "down", "feet", "squares", "metres"]
    known += ["toward", "behind", "flank", "within", "cover", "away", "next", "disengage", "then"]
    near = list(vocabulary.SOUNDS_LIKE.get(letters, ())) or near_misses(letters, known)[:2]
    if number and len(words) == 2 and (direction := direction_at(letters)):
        if direction[0][2] or not 0 < int(number) <= _MOST_STEPS_SUGGESTED:
            return []
        near = [step_name(direction[0])]
    elif joined := re.fullmatch(r"(?i)(?:goto|to|go)([a-z][0-9]+)", typed):
        return [joined[1].upper()]
    return [f"{number} {word}".strip() for word in near if len(words) <= 2]


def _spelled_steps(typed: str) -> str:
    """Returns `2sq north, 1sq east` for `nne`, `3sq north` for `nx3`, and otherwise nothing."""
    letters = typed.casefold()
    if times := re.fullmatch(r"([a-z]+)x([0-9]{1,2})", letters):
        way = DIRECTION_WORDS.get(times[1])
        return f"{times[2]}sq {DIRECTION_NAMES[way]}" if way else ""
    if not re.fullmatch("[ne]{3,}|[nw]{3,}|[se]{3,}|[sw]{3,}", letters):
        return ""
    runs = ((DIRECTION_WORDS[letter], len(list(run))) for letter, run in groupby(letters))
    return ", ".join(f"{count}sq {DIRECTION_NAMES[way]}" for way, count in runs)
