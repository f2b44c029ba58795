"""Splits the text of /moves into orders, each a token and its route."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.game import limits
from bot.game.describe import titled
from bot.game.errors import Reading, RefusedError, UnclearError, reading_part
from bot.game.parsing.route_vocabulary import UNIT, Kind
from bot.game.parsing.route_words import Word, leading_name, split_route
from bot.game.parsing.sides import means_everyone
from bot.game.parsing.tokens import everyone_or_range, exactly, find_token, the_one
from bot.game.phrases import listed, quoted
from bot.game.state.encounter import Token
from bot.game.visibility.known import Known

EXAMPLE = "Separate the orders with semicolons, each a token and then its route: GO1 D4; GO2 Aria."
_ENDS_A_LEG = (Kind.SQUARE, Kind.NAME, Kind.STRIDE, Kind.DIRECTION, Kind.AMOUNT)


class TypedOrder(NamedTuple):
    """A token, and where its route stands in the text of its order."""

    token: Token
    start: int


def order_spans(text: str) -> list[tuple[int, int]]:
    """Returns where each order starts and ends."""
    spans = [found.span() for found in re.finditer(r"[^;|\s](?:[^;|\n]*[^;|\s])?", text)]
    spans = [(start, end) for start, end in spans if re.search(r"\w", text[start:end])]
    if not 1 <= len(spans) <= limits.ORDERS:
        raise RefusedError(f"Give from 1 to {limits.ORDERS} orders. {EXAMPLE}")
    return spans


def read_order(view: Known, text: str) -> TypedOrder:
    """Reads the token that one order starts with. Asks if another order seems to follow."""
    if len(text) > limits.ROUTE_TEXT:
        raise RefusedError(f"A route may have {limits.ROUTE_TEXT} characters. Move in parts.")
    ends = [word.end() for word in re.finditer(r"(?:(?!->)[^\s:>→])+", text)][: limits.NAME]
    _check_is_not_a_group(view, text, ends[:-1])
    names = [
        Word(Kind.NAME, 0, end, tokens=tuple(found))
        for end in ends[:-1]
        if not _is_before_a_unit(text, end)
        if (found := exactly(view.tokens.values(), text[:end]))
    ]
    names += filter(None, [leading_name(view, text)])
    name = max(names, key=lambda word: word.end, default=Word(Kind.NAME, 0, ends[0] if ends else 0))
    typed = text[name.start : name.end]
    if name.is_group and len(name.tokens) > 1:
        raise _ask_about_group(name, text)
    with reading_part(text, name.start, name.end):
        token = the_one(name.tokens, typed) if name.tokens else find_token(view, typed)
    if not re.search(r"\w|[←-⇿⬅-⬇➡]", text[name.end :]):
        raise RefusedError(EXAMPLE)
    with reading_part(text, name.end, len(text)):
        _check_is_one_route(view, token, text[name.end :])
    return TypedOrder(token, name.end)


def _check_is_not_a_group(view: Known, text: str, ends: Sequence[int]) -> None:
    """Asks about `GO1-3 north` and `all north`. A DM's `all` is the tokens that have no owner."""
    for end in ends:
        typed = text[:end]
        if re.search(r"[0-9]\s", typed):  # `GO1 to 2 north` is one order
            return
        found = everyone_or_range(view.tokens.values(), typed)
        if means_everyone(typed):
            found = [token for token in found if (token.owner is None) == view.for_dm]
        if found:
            raise _ask_about_group(Word(Kind.NAME, 0, end, tokens=tuple(found)), text)


def _ask_about_group(name: Word, text: str) -> UnclearError:
    """Returns the question about `goblins toward Aria`, which offers an order for each of them."""
    typed, route = text[name.start : name.end], text[name.end :]
    alive = [token for token in name.tokens if not token.has("dead")] or name.tokens
    each = [Reading(titled(token), titled(token) + route) for token in alive]
    everyone = Reading("All of them", "; ".join(reading.text for reading in each))
    names = listed((token.name for token in alive), most=8)
    question = f"{quoted(typed)} is {names}. Do they all move, or just one?"
    return UnclearError(question, text, [everyone, *each])


def _is_before_a_unit(text: str, end: int) -> bool:
    unit = UNIT.match(text, end)
    return bool(unit and text[end - 1].isdigit() and not text[unit.end() :][:1].isalnum())


def _check_is_one_route(view: Known, mover: Token, route: str) -> None:
    """Asks about `K5 GO2 K6`, in which GO2 would otherwise be taken for a waypoint."""
    starts = list(_further_orders(mover, split_route(view, route)))
    if not starts:
        return
    separate = joined = route
    for word in reversed(starts):
        before = re.sub(r"(?i)(?:[\s,.&]|\b(?:and|then|move)\b)*$", "", separate[: word.start])
        separate = f"{before}; {separate[word.start :]}"
        joined = f"{joined[: word.start]}to {joined[word.start :]}"
    names = listed(route[word.start : word.end] for word in starts)
    readings = [Reading("Separate orders", separate), Reading("One route", joined)]
    if separate.startswith(";"):  # "GO1 and GO2 to Aria"
        shared = separate.split(";")[1].strip()[starts[0].end - starts[0].start :]
        readings[0] = Reading("Each takes that route", shared + separate)
    raise UnclearError(f"Is a semicolon missing before {names}? {EXAMPLE}", route, readings)


def _further_orders(mover: Token, words: list[Word]) -> Iterator[Word]:
    """Yields each name that has a route after it, and no word before it that makes it a place."""
    words = [w for w in words if w.kind not in (Kind.FILLER, Kind.THEN) and w.phrase != "move"]
    started = -1
    for index, word in enumerate(words[:-1]):
        if word.kind is not Kind.NAME or words[index + 1].phrase.startswith("end"):
            continue
        follows_a_leg = index > started + 1 and words[index - 1].kind in _ENDS_A_LEG
        if follows_a_leg or (index == 0 and all(t.side == mover.side for t in word.tokens)):
            started = index
            yield word
