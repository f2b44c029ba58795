"""The combatants in Avrae's initiative tracker, and matching them to tokens."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from bot.game.effects.labels import free_label
from bot.game.parsing.tokens import exactly
from bot.game.state.avrae import AvraeCondition, AvraeTurn
from bot.game.state.encounter import Token
from bot.rules.grid.square import Square
from bot.rules.model.creature import PARTY
from bot.rules.model.size import Size


class Combatant(Struct, frozen=True, kw_only=True):
    """One line of Avrae's tracker. A field is None if Avrae did not state it.

    `conditions` maps the names that the rules know to their levels. It is the sum of `effects`
    and `down`, which is what the hit points imply.
    """

    name: str
    initiative: int
    is_up: bool = False
    is_player: bool = False
    at: Square | None = None
    size: Size | None = None
    height: int | None = None
    conditions: dict[str, int] = {}
    effects: tuple[AvraeCondition, ...] = ()
    down: str = ""
    health: str = ""
    shows_armor_class: bool = False
    group: str = ""
    line: int = 0  # its place in the list, which breaks ties

    @property
    def turn_name(self) -> str:
        """The name that Avrae calls when it is this combatant's turn."""
        return self.group or self.name


class Roster(Struct, frozen=True, kw_only=True):
    """Avrae's combatants in turn order. `folded` are groups whose members are not listed."""

    name: str
    round: int
    combatants: tuple[Combatant, ...]
    folded: tuple[Combatant, ...] = ()
    lists_effects: bool = True  # a long list drops all effects and locations
    has_extras: bool = True  # some line has an Armor Class, an effect or a note
    turn: AvraeTurn | None = None


class TurnMessage(Struct, frozen=True):
    """What Avrae posts as a turn begins: the turn, who acts on it, and the users it mentions."""

    turn: AvraeTurn
    combatants: tuple[Combatant, ...]
    users: tuple[int, ...]
    slain: tuple[str, ...] = ()  # the monsters that Avrae has just taken off its list, at 0 HP


def tokens_of(combatants: Sequence[Combatant], tokens: Sequence[Token]) -> dict[int, Token]:
    """Map each combatant's index to its token. Exact matches are made before likely ones."""
    left = sorted(tokens, key=lambda token: not token.introduced)
    found: dict[int, Token] = {}
    tests: tuple[Callable[[Sequence[Token], str], list[Token]], ...]
    tests = (exactly, _by_future_label, _by_first_name, _in_place_of_a_corpse)
    for test in tests:
        for index, combatant in enumerate(combatants):
            if index in found:
                continue
            matches = test(left, combatant.name)
            if combatant.down != "dead":
                matches = [token for token in matches if not _is_corpse(token)]
            if matches:
                found[index] = matches[0]
                left.remove(matches[0])
    return found


def _is_corpse(token: Token) -> bool:
    """Whether it is a monster that died in Avrae, which gives its name to the next of its kind."""
    return token.health == "dead" and token.has("dead") and token.owner is None


def _in_place_of_a_corpse(tokens: Sequence[Token], name: str) -> list[Token]:
    """Match a second fight's GO1 to the goblin that is GO3 here, as the first GO1 lies dead."""
    if not any(map(_is_corpse, exactly(tokens, name))):
        return []
    return [token for token in tokens if _unnumbered(token.label) == _unnumbered(name)]


def members_of(group: Combatant, tokens: Sequence[Token]) -> list[Token]:
    """Return a group's tokens: for `Rats`, those called Rat, with or without a number."""
    name = group.name.casefold()
    return [t for t in tokens if _unnumbered(t.name) in (name, name.removesuffix("s"))]


def _unnumbered(name: str) -> str:
    return name.casefold().rstrip("0123456789 ")


def _by_future_label(tokens: Sequence[Token], name: str) -> list[Token]:
    """Match unseen tokens by the label they would get, as a hidden Goblin matches GO2.

    Without this, a sync would add a second, visible token, and so give away the hidden one.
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
    players = (token for token in tokens if token.owner is not None or token.side == PARTY)
    return [token for token in players if token.name.casefold() == first]
