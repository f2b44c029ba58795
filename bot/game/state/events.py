"""What an action reports. Events are stored in the journal, each with its audience."""

from enum import StrEnum

from msgspec import Struct

from bot.game.state.offer import Offer
from bot.rules.grid.square import Direction, Feet, Position, Square
from bot.rules.model.look import Look


class _Event(Struct, frozen=True, kw_only=True, omit_defaults=True):
    secret: bool = False  # for DMs only
    tokens: tuple[int, ...] = ()  # whom it is about
    squares: tuple[Square, ...] = ()  # what else its map must show


class Note(_Event, frozen=True, tag="note"):
    """One line of plain text. `<@id>` in it names a user, and pings only those in `pings`."""

    text: str
    pings: tuple[int, ...] = ()
    shows_map: bool = False


class Item(Struct, frozen=True, array_like=True):
    """One line of a move's cost breakdown."""

    feet: Feet
    where: str
    reasons: tuple[str, ...] = ()


class MoveKind(StrEnum):
    """How a token changed its place. The journal stores these values, and nobody is shown them."""

    WALK = "moves"
    JUMP = "jumps"
    TELEPORT = "teleports"
    PUSH = "is pushed"
    PULL = "is pulled"
    CORRECTION = "is moved"

    @property
    def is_voluntary(self) -> bool:
        return self in (MoveKind.WALK, MoveKind.JUMP, MoveKind.TELEPORT)


class Moved(_Event, frozen=True, tag="moved"):
    name: str
    how: MoveKind
    path: tuple[Position, ...]
    running: tuple[Feet, ...] = ()  # the cost so far at each place of the path; empty if free
    items: tuple[Item, ...] = ()
    left: str = ""
    width: int = 1
    above_ground: int = 0


class Provoked(_Event, frozen=True, tag="provoked"):
    """An opportunity attack was provoked.

    `tokens` are the attacker and the mover. `attack` is the id that its buttons answer.
    """

    attack: int
    attacker: str
    mover: str
    leaving: Position
    or_rider: bool = False  # it may strike the mount or its rider
    pings: tuple[int, ...] = ()
    entering: bool = False  # `leaving` is then the square entered, inside the attacker's reach


class Said(_Event, frozen=True, tag="said"):
    name: str
    text: str


class Displaced(_Event, frozen=True, tag="displaced"):
    """A token was moved out of a shared space. `others` are equally near free squares."""

    name: str
    sharer: str
    to: Square
    others: tuple[Square, ...] = ()


class TurnBegan(_Event, frozen=True, tag="turn"):
    round: int
    names: tuple[str, ...]
    awaited: tuple[int, ...]
    pings: tuple[int, ...]


class TurnEnded(_Event, frozen=True, tag="ended"):
    names: tuple[str, ...]


class Waiting(_Event, frozen=True, tag="waiting"):
    """A turn goes on, but for other tokens or players than before."""

    names: tuple[str, ...]
    pings: tuple[int, ...] = ()


class CastTarget(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A creature that a cast caught."""

    token: int
    name: str
    avrae_name: str
    at: Position
    is_ally: bool = False
    cover: int = 0  # a `Cover`, against the save
    nearness: int = 0  # its rank by range from the caster, the nearest first


class FailedSave(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What the bot can do to those who fail a cast's save: push them, or give a condition."""

    feet: int = 0
    direction: Direction | None = None  # of the push, if not away from the caster
    cast_from: Position | None = None  # the caster may move on before the saves are rolled
    condition: str = ""


# Squares as runs along rows: the row, the first column, and the column after the last.
AreaRows = tuple[tuple[int, int, int], ...]


class Cast(_Event, frozen=True, tag="cast"):
    """A spell was cast, or a monster's action used. `tokens` starts with the caster."""

    caster: str
    spell: str
    is_spell: bool = True
    where: str = ""  # follows the spell's name
    details: tuple[str, ...] = ()  # lines about its save and what lasts
    targets: tuple[CastTarget, ...] = ()
    area: AreaRows | None = None  # None for a spell without an area
    look: Look = "plain"
    failed_save: FailedSave | None = None


class HandedBack(_Event, frozen=True, tag="handed back"):
    """A queued order was not carried out. Only its giver may press `retry`, which previews it."""

    text: str
    pings: tuple[int, ...]
    retry: Offer


class StoppedOnTrap(_Event, frozen=True, tag="trap"):
    """A walk has stopped on hidden `zones`, which it does not name. `rest` is the route left."""

    name: str
    at: Position
    zones: tuple[int, ...]
    rest: str
    pings: tuple[int, ...]
    crawling: bool = False
    with_party: bool = False  # it was leading a march
    allowance: int | None = None  # the feet left of an extra move
    disengaged: bool = False  # that extra move provokes nothing
    walking: bool = True  # False if it got there in another way, and so has no route to finish


Event = (
    Note
    | StoppedOnTrap
    | HandedBack
    | Cast
    | Moved
    | Provoked
    | Said
    | Displaced
    | TurnBegan
    | TurnEnded
    | Waiting
)
