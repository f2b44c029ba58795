"""A fight as another bot's initiative tracker lists it, and which tokens it means."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from bot.game.effects.labels import free_label
from bot.game.parsing.tokens import exactly
from bot.game.state.encounter import Token
from bot.rules.grid.square import Square
from bot.rules.model.size import Size


class Combatant(Struct, frozen=True, kw_only=True):
    """What is None was not said. `conditions` are the names that the rules know, with levels."""

    name: str
    initiative: int
    is_up: bool = False
    is_player: bool = False
    at: Square | None = None
    size: Size | None = None
    height: int | None = None
    conditions: dict[str, int] = {}


class Roster(Struct, frozen=True, kw_only=True):
    """`combatants` are in turn order. `folded` names the groups whose members are not listed."""

    name: str
    round: int
    combatants: tuple[Combatant, ...]
    folded: tuple[Combatant, ...] = ()
    lists_effects: bool = True  # a long list drops all effects and locations


def tokens_of(combatants: Sequence[Combatant], tokens: Sequence[Token]) -> dict[int, Token]:
    """By each combatant's index. Every sure match is made before any likely one."""
    left = sorted(tokens, key=lambda token: not token.introduced)
    found: dict[int, Token] = {}
    tests: tuple[Callable[[Sequence[Token], str], list[Token]], ...]
    tests = (exactly, _by_future_label, _by_first_name)
    for test in tests:
        for index, combatant in enumerate(combatants):
            if index not in found and (matches := test(left, combatant.name)):
                found[index] = matches[0]
                left.remove(matches[0])
    return found


def members_of(group: Combatant, tokens: Sequence[Token]) -> list[Token]:
    """`Rats` are the tokens called Rat, with or without a number."""
    name = group.name.casefold()
    return [t for t in tokens if _unnumbered(t.name) in (name, name.removesuffix("s"))]


def _unnumbered(name: str) -> str:
    return name.casefold().rstrip("0123456789 ")


def _by_future_label(tokens: Sequence[Token], name: str) -> list[Token]:
    """A hidden Goblin has no label yet, but it is Avrae's GO2: a second token would betray it."""
    labels = [(t, free_label(t.name, set(), bare=False)) for t in tokens if not t.introduced]
    alike = [
        (token, label)
        for token, label in labels
        if _unnumbered(name) in (_unnumbered(label), _unnumbered(token.name))
    ]
    return [token for token, label in sorted(alike, key=lambda pair: pair[1] != name.upper())]


def _by_first_name(tokens: Sequence[Token], name: str) -> list[Token]:
    """A player's Mira is Avrae's Mira Vale."""
    first = name.casefold().split()[0]
    return [t for t in tokens if t.owner is not None and t.name.casefold() == first]
