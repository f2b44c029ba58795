"""The combatants in Avrae's initiative tracker, and matching them to tokens."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from bot.game.effects.labels import free_label
from bot.game.parsing.tokens import exactly
from bot.game.state.encounter import Token
from bot.rules.grid.square import Square
from bot.rules.model.size import Size


class Combatant(Struct, frozen=True, kw_only=True):
    """One line of Avrae's tracker. A field is None if Avrae did not state it.

    `conditions` maps the names that the rules know to their levels.
    """

    name: str
    initiative: int
    is_up: bool = False
    is_player: bool = False
    at: Square | None = None
    size: Size | None = None
    height: int | None = None
    conditions: dict[str, int] = {}


class Roster(Struct, frozen=True, kw_only=True):
    """Avrae's combatants in turn order. `folded` are groups whose members are not listed."""

    name: str
    round: int
    combatants: tuple[Combatant, ...]
    folded: tuple[Combatant, ...] = ()
    lists_effects: bool = True  # a long list drops all effects and locations


def tokens_of(combatants: Sequence[Combatant], tokens: Sequence[Token]) -> dict[int, Token]:
    """Map each combatant's index to its token. Exact matches are made before likely ones."""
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
    """Return a group's tokens: for `Rats`, those called Rat, with or without a number."""
    name = group.name.casefold()
    return [t for t in tokens if _unnumbered(t.name) in (name, name.removesuffix("s"))]


def _unnumbered(name: str) -> str:
    return name.casefold().rstrip("0123456789 ")


def _by_future_label(tokens: Sequence[Token], name: str) -> list[Token]:
    """Match unseen tokens by the label they would get, as a hidden Goblin matches GO2.

    Without this, a sync would add a second, visible token, and so betray the hidden one.
    """
    labels = [(t, free_label(t.name, set(), bare=False)) for t in tokens if not t.introduced]
    alike = [
        (token, label)
        for token, label in labels
        if _unnumbered(name) in (_unnumbered(label), _unnumbered(token.name))
    ]
    return [token for token, label in sorted(alike, key=lambda pair: pair[1] != name.upper())]


def _by_first_name(tokens: Sequence[Token], name: str) -> list[Token]:
    """Match players' tokens by first name, as Mira matches Avrae's Mira Vale."""
    first = name.casefold().split()[0]
    return [t for t in tokens if t.owner is not None and t.name.casefold() == first]
