"""What Avrae's initiative tracker last said, kept so that only its changes are applied.

A `time` here is a Discord id, or a moment written as one, so that messages and edits compare.
"""

from msgspec import Struct

from bot.rules.grid.square import Square
from bot.rules.model.size import Size


class AvraeCondition(Struct, frozen=True, omit_defaults=True):
    """A condition as Avrae lists it. `source` is the name in `Grappled by GO1`."""

    name: str
    level: int = 0
    source: str = ""


class AvraeEntry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One combatant as it was last read."""

    name: str
    token: int = 0  # it may have been removed since, and is 0 if there was no room for one
    at: Square | None = None
    size: Size | None = None
    height: int | None = None
    effects: tuple[AvraeCondition, ...] = ()
    down: str = ""  # the condition that its hit points imply: dead or unconscious
    health: str = ""
    shows_armor_class: bool = False
    left: bool = False  # the latest summary does not list it
    group: str = ""  # the group whose turn it shares
    left_behind: float | None = None  # its initiative, if its token is on a map that the party left


class AvraeSlot(Struct, frozen=True):
    """One place in Avrae's order: a combatant or a group, and the tokens that act on it."""

    name: str
    tokens: tuple[int, ...]


class AvraeTurn(Struct, frozen=True):
    """Whose turn it is in Avrae. `name` is a combatant's or a group's."""

    round: int
    initiative: int
    name: str


class AvraeTracker(Struct, frozen=True, kw_only=True, omit_defaults=True):
    entries: tuple[AvraeEntry, ...] = ()
    order: tuple[AvraeSlot, ...] = ()
    summary: int = 0  # the id of the combat's pinned summary
    summary_time: int = 0  # of the last edit that was applied
    ended: bool = False
    turn: AvraeTurn | None = None  # set for as long as Avrae keeps the turns
    turn_time: int = 0  # of the message or edit that set `turn`
    turn_message: int = 0  # the id of the last turn message that was applied
    announced: bool = False  # the current turn's own message has arrived
    went_back: bool = False  # the current turn was reached by going back
