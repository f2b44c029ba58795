"""Finding the token, tokens or square that a user typed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from bot.game import limits
from bot.game.describe import titled
from bot.game.errors import RefusedError, unknown
from bot.game.phrases import listed, quoted
from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.grid.square import Square, parse_square


class AmbiguousError(RefusedError):
    """What was typed has more than one reading."""


def _key(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())


@lru_cache(maxsize=limits.TOKENS_STORED)
def _spellings(name: str, label: str) -> tuple[str, ...]:
    """All that a token answers to, the surest first. A label without a number also takes a 1."""
    numbered = label if label[-1:].isdigit() else f"{label}1"
    return tuple(map(_key, (name, label, f"{name} ({label})", name.replace(" ", ""), numbered)))


def exactly(tokens: Iterable[Token], text: str) -> list[Token]:
    """Those with that name, or else that label."""
    key, found = _key(text), defaultdict(list)
    for token in tokens:
        if key in (spellings := _spellings(token.name, token.label)):
            found[spellings.index(key)].append(token)
    return found[min(found)] if found else []


def starting_with(tokens: Iterable[Token], text: str) -> list[Token]:
    key = _key(text)
    return [t for t in tokens if _key(t.name).startswith(key) or _key(t.label).startswith(key)]


def matching(tokens: Iterable[Token], text: str) -> list[Token]:
    tokens = list(tokens)
    return (exactly(tokens, text) or starting_with(tokens, text)) if text.strip() else []


def the_one(found: Sequence[Token], text: str) -> Token:
    if len(found) > 1:
        choices = listed(map(titled, found), "or")
        raise AmbiguousError(f"{quoted(text)} could be {choices}. Type more of it, or its label.")
    return found[0]


def find_token(view: Known, text: str) -> Token:
    tokens = view.tokens.values()
    if found := matching(tokens, text):
        return the_one(found, text)
    names = [token.name for token in tokens]
    advice = f"On the map: {listed(names, most=8)}." if names else "Put one down with /place."
    raise unknown("token", text, names, advice)


def find_tokens(view: Known, text: str) -> list[Token]:
    """Also several: `GO1,GO2`, `GO*`, or a side."""
    tokens = view.tokens.values()
    found: dict[int, Token] = {}
    parts = [part.strip() for part in text.split(",") if part.strip()]
    if not parts or exactly(tokens, text):  # a name may have a comma in it
        parts = [text]
    for part in parts:
        side = [token for token in tokens if token.side == _key(part)]
        if part.endswith("*"):
            group = starting_with(tokens, part.rstrip("*")) or [find_token(view, part)]
        else:
            group = side if side and not exactly(tokens, part) else [find_token(view, part)]
        found |= {token.id: token for token in group}
    return list(found.values())


def find_place(view: Known, text: str) -> Square | Token:
    """A square on the map wins over a token's name."""
    square = parse_square(text)
    if square and (view.ground.holds(square) or not matching(view.tokens.values(), text)):
        return find_square(view, text)
    return find_token(view, text)


def find_square(view: Known, text: str) -> Square:
    square = parse_square(text)
    if square is None:
        raise RefusedError(f"{quoted(text)} is not a square. Give a column and a row, such as C3.")
    if not view.ground.holds(square):
        last = Square(view.ground.width - 1, view.ground.height - 1)
        raise RefusedError(f"{square} is off the map, which runs from A1 to {last}.")
    return square


def still_there(view: Known, key: int) -> Token:
    """The token that a button was made for."""
    if key not in view.tokens:
        raise RefusedError("That token is no longer on the map. /token list shows who is.")
    return view.tokens[key]


def those_still_there(view: Known, keys: Sequence[int]) -> list[Token]:
    """Of the tokens that a button was made for. At least one must be."""
    return [view.tokens[key] for key in keys if key in view.tokens] or [still_there(view, keys[0])]
