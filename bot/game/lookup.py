"""From what was typed to a token, and who may run it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from bot.game import limits
from bot.game.encounter import Token
from bot.game.known import Known
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed, quoted, unknown
from bot.rules.creature import PARTY
from bot.rules.square import Square, parse_square


class AmbiguousError(RefusedError):
    """What was typed has more than one reading."""


class WhichTokenError(RefusedError):
    """The command named no token, and the caller has several that it could mean."""

    def __init__(self, tokens: Sequence[Token], option: str = "token") -> None:
        super().__init__("Which token?")
        self.tokens = tokens
        self.option = option  # the one that would have named it


def titled(token: Token) -> str:
    return f"{token.name} ({token.label})"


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


def is_own(play: Play, token: Token) -> bool:
    return play.actor.id in (token.owner, *play.view.runners(token))


def may_run(play: Play, token: Token) -> bool:
    view = play.view
    if play.is_dm or view.settings.control == "anyone" or is_own(play, token):
        return True
    return any(is_own(play, rider) for rider in view.tokens.values() if rider.mount == token.id)


def mine_among(play: Play, tokens: Collection[Token]) -> list[Token]:
    """The caller's own, or if there are none, those that they may run."""
    return [t for t in tokens if is_own(play, t)] or [t for t in tokens if may_run(play, t)]


def check_runs(play: Play, token: Token) -> Token:
    if not may_run(play, token):
        whose = "the DM's" if token.owner is None else f"<@{token.owner}>'s"
        mine = [other.name for other in play.view.tokens.values() if is_own(play, other)]
        advice = f"You run {listed(mine)}." if mine else "Put your own down with /place."
        raise RefusedError(f"{token.name} is {whose} token. {advice}")
    return token


def handover_hint(view: Known) -> str:
    """For a player with no token, whose character may be on the map without an owner."""
    names = [t.name for t in view.tokens.values() if t.side == PARTY and t.owner is None]
    if not names:
        return ""
    return f" If you play {listed(names, 'or', 4)}, a DM hands it over with /token edit owner."


def usual_token(play: Play, among: Collection[Token] | None = None, option: str = "token") -> Token:
    """The caller's token whose turn it is, else their only one, else the question."""
    view = play.view
    mine = mine_among(play, view.tokens.values() if among is None else among)
    if not mine and among is not None and any(may_run(play, t) for t in view.tokens.values()):
        raise RefusedError("That is your own token. Name another one.")
    if not mine:
        raise RefusedError(
            "You have no token on this map. Put one down, as in /place name:Hero at:C3."
            + handover_hint(view)
        )
    ridden = {token.mount for token in mine}
    mine = [token for token in mine if token.id not in ridden]
    mine = [t for t in mine if t.id in view.up] or [t for t in mine if not t.has("dead")] or mine
    if len(mine) > 1:
        raise WhichTokenError(mine, option)
    return mine[0]


def any_token(play: Play, text: str | None) -> Token:
    return usual_token(play) if text is None else find_token(play.view, text)


def any_tokens(play: Play, text: str | None) -> list[Token]:
    return [usual_token(play)] if text is None else find_tokens(play.view, text)


def own_token(play: Play, text: str | None) -> Token:
    return check_runs(play, any_token(play, text))


def own_tokens(play: Play, text: str | None) -> list[Token]:
    return [check_runs(play, token) for token in any_tokens(play, text)]
