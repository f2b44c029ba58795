"""A fight as another bot's initiative tracker lists it."""

from msgspec import Struct

from bot.rules.size import Size
from bot.rules.square import Square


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
