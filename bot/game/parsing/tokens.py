"""Finds the token, tokens or place that a user typed, among those that the user knows of."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from bot.game import limits
from bot.game.describe import titled
from bot.game.errors import Reading, RefusedError, UnclearError, reading_part
from bot.game.matching import abbreviates, match_key, near_misses, singulars, words_of
from bot.game.parsing.choices import ambiguous
from bot.game.parsing.number_ranges import name_and_numbers
from bot.game.parsing.numbers import ORDINALS, in_digits
from bot.game.parsing.sides import means_everyone, side_named
from bot.game.parsing.squares import find_square, lookalike_square, loose_square
from bot.game.phrases import listed, quoted
from bot.game.state.encounter import Token
from bot.game.visibility.drawn_labels import labels_as_drawn
from bot.game.visibility.known import Known
from bot.rules.grid.square import Square, parse_square

_DRAWN_NUMBER = re.compile(r"\W*#\s*([0-9]+)\W*")
_PREPOSITIONS = re.compile(r"(?i)^\s*(?:(?:away|from|towards?|to|at|on|cent[er]+d)\s+)+(?=\S)")
_EXCEPT = re.compile(r"(?i),? (?:except(?: for)?|but(?: not)?) ")
_LOOKALIKES = str.maketrans("0l1", "oii")


def _is_secret_label(label: str) -> bool:
    """Whether it is the `?1` or `?2` that a token has until the players first see it."""
    return label.startswith("?")


def _as_typed(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())


@lru_cache(maxsize=limits.TOKENS_STORED)
def _spellings(name: str, label: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns all that a token answers to, the surest first: as written, then as match keys.

    A label without a number also takes a 1.
    """
    numbered = label if label[-1:].isdigit() else f"{label}1"
    written = (name, label, f"{name} ({label})", numbered)
    # A hidden token's `?1` is not the number 1.
    keys = tuple("" if _is_secret_label(each) else match_key(each) for each in written)
    return tuple(map(_as_typed, written)), keys


def exactly(tokens: Iterable[Token], text: str) -> list[Token]:
    """Returns the tokens that have `text` as their whole name, or else as their label."""
    tokens = list(tokens)
    typed, key, found = _as_typed(text), match_key(text), defaultdict(list)
    for token in tokens:
        written, keys = _spellings(token.name, token.label)
        if typed in written:
            found[0, written.index(typed)].append(token)
        elif key and key in keys:
            found[1, keys.index(key)].append(token)
    if found and min(found)[0] == 0:
        return found[min(found)]
    if number := _DRAWN_NUMBER.fullmatch(text):
        drawn = labels_as_drawn(tokens)
        return [token for token in tokens if drawn[token.id] == f"#{number[1]}"]
    return found[min(found)] if found else []


def starting_with(tokens: Iterable[Token], text: str) -> list[Token]:
    """Returns the tokens whose name or label starts with `text`, as `GO*` asks."""
    start = _as_typed(text)
    return [t for t in tokens if any(_as_typed(s).startswith(start) for s in (t.name, t.label))]


def matching(tokens: Iterable[Token], text: str) -> list[Token]:
    """Returns the tokens that `text` names in full, or else those that it is short for."""
    tokens = list(tokens)
    if found := exactly(tokens, text):
        return found
    short = _tidied(text)
    for typed in (short, *singulars(short)):
        if found := exactly(tokens, typed) if typed == short else []:
            return found
        # A plural must be of a whole word: "Boris" is not several of Borin.
        whole = [t for t in tokens if typed == short or typed.split()[-1] in words_of(t.name)]
        if found := [token for token in whole if _is_short_for(typed, token)]:
            return found
    return []


def _tidied(text: str) -> str:
    """Rewrites `the second goblin` and `goblin number two` as `goblin 2`."""
    words = list(words_of(text))
    if len(words) > 1 and words[0] in ("the", "that", "my"):
        del words[0]
    if len(words) > 2 and words[0].isdigit() and words[1] in ("st", "nd", "rd", "th"):
        words = [*words[2:], words[0]]
    elif len(words) > 1 and words[0] in ORDINALS:
        words = [*words[1:], str(ORDINALS[words[0]])]
    if len(words) > 1:
        words[-1] = in_digits(words[-1])
    if len(words) > 2 and words[-1].isdigit() and words[-2] in ("number", "no", "nr", "num"):
        del words[-2]
    return " ".join(words)


def _is_short_for(text: str, token: Token) -> bool:
    # The first of its kind has no number in its name, but has one in its label.
    number = "" if token.name[-1:].isdigit() else "".join(re.findall("[0-9]+$", token.label))
    name = token.name if _is_secret_label(token.label) else f"{token.name} {number}"
    return abbreviates(text, name) or (
        not _is_secret_label(token.label) and abbreviates(text, token.label)
    )


def token_reading(token: Token) -> Reading:
    """Returns the reading that names this token and no other."""
    return Reading(titled(token), titled(token))


def the_one(found: Sequence[Token], text: str) -> Token:
    """Returns the only token that was found, or asks which of them was meant."""
    if len(found) > 1:
        raise ambiguous(text, map(token_reading, found))
    return found[0]


def with_lookalike_label(tokens: Iterable[Token], text: str) -> list[Token]:
    """Returns the tokens whose label looks like `text` on a small screen, as GO1 does G01."""
    typed = match_key(text).translate(_LOOKALIKES)
    return [
        token
        for token in tokens
        if match_key(token.label).translate(_LOOKALIKES) == typed
        and match_key(token.label) != match_key(text)
        and not _is_secret_label(token.label)
    ]


def no_such_token(view: Known, text: str) -> UnclearError:
    """Returns the refusal of a name that no token has, with any near misses to choose from."""
    tokens, words = list(view.tokens.values()), words_of(_tidied(text))
    stem = " ".join(word for word in words if not word.isdigit())
    names = near_misses(text, (token.name for token in tokens), by_word=True)
    alike = [t for t in tokens if near_misses(stem, [t.name.rstrip("0123456789")], by_word=True)]
    side = side_named(text, view.sides)
    near = (
        with_lookalike_label(tokens, text)
        or [t for t in alike if words[-1].isdigit() and words_of(t.name)[-1:] == words[-1:]]
        or alike
        or [token for token in tokens if token.name in names]
        or (matching(tokens, stem) if len(stem) > 1 else [])
        or [token for token in tokens if token.side == side]
        or [token for token in tokens if not stem and words and words_of(token.name)[-1:] == words]
    )
    if near:
        advice = f"Did you mean {listed((token.name for token in near), 'or', 8)}?"
    elif tokens:
        advice = f"On the map: {listed((token.name for token in tokens), most=8)}."
    else:
        advice = "Put one down with /place."
    message = f"There is no token called {quoted(text)}. {advice}"
    return UnclearError(message, text, map(token_reading, near))


def everyone_or_range(tokens: Collection[Token], text: str) -> list[Token]:
    """Returns the tokens that `all` or `GO1-3` stands for. A range skips those that are gone."""
    numbered = name_and_numbers(text)
    if not (numbered or means_everyone(text)) or exactly(tokens, text):
        return []
    if not numbered:
        return list(tokens)
    name, numbers = numbered
    highest = max((int(n) for t in tokens for n in re.findall("[0-9]{1,3}", titled(t))), default=1)
    found: list[Token] = []
    for number in range(numbers.start, min(numbers.stop, highest + 1)):
        spellings = (matching(tokens, f"{each} {number}") for each in (name, *singulars(name)))
        found += next(filter(None, spellings), [])
    kinds = list(dict.fromkeys(token.name.rstrip("0123456789 ") for token in found))
    if len(kinds) > 1:
        texts = (f"{kind} {numbers[0]}-{numbers[-1]}" for kind in kinds)
        raise ambiguous(text, (Reading(each, each) for each in texts))
    return found


def find_token(view: Known, text: str) -> Token:
    """Returns the token that `text` names, or asks, or refuses."""
    tokens = view.tokens.values()
    if several := everyone_or_range(tokens, text):
        raise _one_at_a_time(several, text)
    if found := matching(tokens, text):
        return the_one(found, text)
    named = [matching(tokens, part) for part in re.split(r"(?i)[,;&]|\sand\s", text)]
    if len(named) > 1 and all(len(each) == 1 for each in named):
        raise _one_at_a_time([each[0] for each in named], text)
    square = loose_square(text)
    there = [token for token in tokens if token.at == square]
    if there and not with_lookalike_label(tokens, text):
        names = listed((token.name for token in there), "or")
        message = f"{square} is a square, and this needs a token. Did you mean {names}?"
        raise UnclearError(message, text, map(token_reading, there))
    raise no_such_token(view, text)


def _one_at_a_time(tokens: Sequence[Token], text: str) -> UnclearError:
    names = listed((token.name for token in tokens), most=8)
    message = f"{quoted(text)} is {names}, and this takes one token at a time. Which?"
    return UnclearError(message, text, map(token_reading, tokens))


def find_tokens(view: Known, text: str) -> list[Token]:
    """Returns the tokens in a list such as `GO1, GO2 and Aria`, `GO1-3`, `goblins` or a side.

    `GO*` is those whose names start so, and `all but Aria` leaves some out.
    """
    tokens = view.tokens.values()
    if found := exactly(tokens, text) if "*" not in text else []:  # a name may hold a comma
        return [the_one(found, text)]
    if exception := _EXCEPT.search(text):
        return _all_except(view, text, exception)
    chosen: dict[int, Token] = {}
    parts = re.finditer(r"(?i)(?:(?!\s(?:and|&|\+)\s)[^,;])+|\s(?:and|&|\+)(?=\s)", text)
    for part in parts:
        if match_key(part[0]) not in ("", "and") or "*" in part[0]:
            name = part[0].strip()
            if chosen and match_key(name).isdigit() and "#" not in name:  # "goblin 1, 2"
                kind = [*chosen.values()][-1].name.rstrip("0123456789")
                name = kind + name if exactly(tokens, kind + name) else name
            with reading_part(text, *part.span()):
                chosen |= {token.id: token for token in _group(view, name)}
    return list(chosen.values()) or [find_token(view, text)]


def _all_except(view: Known, text: str, exception: re.Match[str]) -> list[Token]:
    with reading_part(text, 0, exception.start()):
        named = find_tokens(view, text[: exception.start()])
    if _EXCEPT.search(text, exception.end()):
        raise RefusedError("Say “except” just once, as in enemies except GO1, GO2.")
    with reading_part(text, exception.end(), len(text)):
        left_out = find_tokens(view, text[exception.end() :])
    if rest := [token for token in named if token not in left_out]:
        return rest
    raise RefusedError(f"{quoted(text)} leaves nobody.")


def _group(view: Known, text: str) -> list[Token]:
    """Returns the tokens that one item of a list names."""
    tokens = list(view.tokens.values())
    if text.rstrip(".! ").endswith("*"):
        if found := starting_with(tokens, text.rstrip("*.! ")):
            return found
        raise no_such_token(view, text)
    if found := exactly(tokens, text):
        return [the_one(found, text)]
    if found := everyone_or_range(tokens, text):
        return found
    side = side_named(text, view.sides)
    name = re.sub(r"(?i)^(?:all|both|every)\s+(?:of\s+)?(?=\S)", "", text)
    found, plurals = matching(tokens, name), singulars(_tidied(name))
    members = [token for token in tokens if token.side == side]
    if members and (side == _as_typed(text) or not found):
        return members
    is_plural = plurals and not any(_is_short_for(_tidied(name), token) for token in found)
    if found and (name != text or is_plural):
        return found
    labels = [exactly(tokens, word) for word in text.split()]
    if not found and labels and all(len(each) == 1 for each in labels):
        return [each[0] for each in labels]
    return [find_token(view, text)]


def without_preposition(text: str) -> str:
    """Returns `Aria` for `from Aria`, and `the ogre` for `centred on the ogre`."""
    return _PREPOSITIONS.sub("", text)


def find_place(view: Known, text: str) -> Square | Token:
    """Returns the square or the token that `text` names. A square on the map wins over a label."""
    tokens, square = view.tokens.values(), loose_square(text)
    if square and view.ground.holds(square):
        rivals = with_lookalike_label(tokens, text) if re.search("(?i)[a-z]0", text) else []
        if parse_square(text.strip(" .,!?")) is None:  # `ar 1` is as much like a label as a square
            rivals += exactly(tokens, text)
        if rivals:
            readings = [*map(token_reading, rivals), Reading(f"Square {square}", str(square))]
            raise ambiguous(text, readings)
        return square
    if matching(tokens, text):
        return find_token(view, text)
    if (name := without_preposition(text)) != text:
        with reading_part(text, len(text) - len(name), len(text)):
            return find_place(view, name)
    refusal = no_such_token(view, text)
    if not refusal.readings and (square or lookalike_square(view, text)):
        return find_square(view, text)
    raise refusal


def still_there(view: Known, key: int) -> Token:
    """Returns the token that a button was made for, or refuses if it is gone."""
    if key not in view.tokens:
        raise RefusedError("That token is no longer on the map. /token list shows who is.")
    return view.tokens[key]


def those_still_there(view: Known, keys: Sequence[int]) -> list[Token]:
    """Returns the remaining tokens that a button was made for, or refuses if all are gone."""
    return [view.tokens[key] for key in keys if key in view.tokens] or [still_there(view, keys[0])]
