"""The encounter: one channel's whole game, as immutable values.

These types are what is stored. A new field needs a default; an old one keeps its name and meaning.
"""

from typing import Literal

from msgspec import Struct

from bot.game.state.avrae import AvraeTracker
from bot.rules.grid.ground import Door, Ground
from bot.rules.grid.square import Feet, Position, Square
from bot.rules.model.area_action import AreaAction
from bot.rules.model.creature import Condition, Creature, Senses, Speeds, TurnState
from bot.rules.model.mark import Mark
from bot.rules.model.size import Size
from bot.rules.model.zone import Zone
from bot.rules.options import Options

TurnMode = Literal["free", "initiative", "sides", "explore"]
ORDERED = ("initiative", "sides")
MoveMode = Literal["walk", "crawl", "climb", "swim", "fly", "burrow"]

Health = Literal["healthy", "injured", "bloodied", "critical", "dead"]


class Settings(Options, frozen=True, kw_only=True):
    enforce: Literal["refuse", "warn"] = "refuse"
    control: Literal["owners", "anyone"] = "owners"
    join: Literal["anyone", "invited"] = "anyone"
    style: Literal["picture", "text"] = "picture"
    fog: Literal["off", "on"] = "off"
    sight: int = 0
    remind: float = 0  # hours
    skip: float = 0
    follow: Literal["off", "avrae"] = "off"

    @property
    def sight_limit(self) -> int:
        return self.sight if self.fog == "on" else 0


class Artwork(Struct, frozen=True, kw_only=True):
    """A stored picture under the grid: A1's top-left corner is at (left, top), in its pixels."""

    digest: str
    square_width: float
    square_height: float
    left: float = 0
    top: float = 0
    upload_scale: float = 1  # stored pixels for each pixel of the file that was uploaded


class Header(Struct, frozen=True, kw_only=True):
    id: int = 0  # tells this encounter from the channel's earlier ones
    name: str = ""
    dms: tuple[int, ...] = ()
    shown: bool = True  # an import is the DMs' alone until they show it
    ended: bool = False
    seat_locked: bool = False  # the last DM was removed, so no `I'm the DM` button fills the seat
    artwork: Artwork | None = None
    loaded_as: str = ""  # the name that /encounter load was given, which finds it again once kept


class TrailPoint(Struct, frozen=True, array_like=True):
    """One point on a token's last route, with the state needed to rewind the move to it."""

    at: Position
    cost: Feet  # so far in this move
    odd_diagonal: bool = False
    flying: bool = False
    dragged: tuple[tuple[int, Position], ...] = ()
    hazards_met: tuple[int, ...] = ()


class Trail(Struct, frozen=True, kw_only=True):
    id: int
    turn_number: int
    charged: bool
    footfalls: tuple[TrailPoint, ...]


class Form(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The statistics that a monster's form replaces. The defaults are those of a plain token."""

    size: Size = Size.MEDIUM
    speeds: Speeds = Speeds()
    reaches: tuple[int, ...] = (5,)
    strength: int = 10
    dexterity: int = 10
    initiative_modifier: int = 0
    senses: Senses = Senses()
    traits: tuple[str, ...] = ()
    immunities: tuple[str, ...] = ()
    monster: str = ""
    own_actions: tuple[AreaAction, ...] | None = None  # None unless a user gave its stat block


class Token(Creature, frozen=True, kw_only=True, omit_defaults=True):
    """A creature at the table. Ids rise in the order of placing, and are never shown."""

    label: str = ""  # given after each action; `?1` until the players have seen the token
    owner: int | None = None
    hidden: bool = False
    introduced: bool = False  # the players have seen it, so its name and label are final
    numbered: bool = False  # one of a group, whose number it takes when it is introduced
    provisional: bool = False  # introduced only to the DMs of an import that is not shown yet
    monster: str = ""
    own_actions: tuple[AreaAction, ...] | None = None  # None unless a user gave its stat block
    art: str | None = None  # the digest of a stored picture
    initiative: float | None = None
    tie_rank: int = 0  # the lower goes first among equal scores, and then whoever was placed first
    acted_in: int = 0  # the last round in which it ended a turn
    turn_number: int = 0  # changes with each turn, so that old buttons can tell
    reactions_renewed: int = 0  # a count, so that a late `Take it` spends no newer reaction
    trail: Trail | None = None
    health: Health | None = None  # Avrae's word for its hit points, which changes no rule
    natural_size: Size | None = None  # while an effect, or a lack of room, makes `size` differ
    own_form: Form | None = None  # while it is in a monster's form
    alongside: int | None = None  # the token whose turn it shares, as a familiar does
    drawn_number: int = 0  # it is drawn as `#1`, `#2`… if the picture's font lacks its label


class EndedTurn(Struct, frozen=True):
    token: int
    state: TurnState
    timed: tuple[Condition, ...]


class PastTurn(Struct, frozen=True):
    """The state at the end of a turn, which `/turns back` restores."""

    round: int
    up: tuple[int, ...]
    ended: tuple[EndedTurn, ...]
    zone_rounds: tuple[tuple[int, int], ...] = ()  # each timed zone, and the rounds that it had
    reacted: tuple[int, ...] = ()  # the tokens whose reaction was spent
    # By token, the effects that ended as the next turn started.
    expired: tuple[tuple[int, tuple[Condition, ...]], ...] = ()


class Turns(Struct, frozen=True, kw_only=True):
    mode: TurnMode = "free"
    round: int = 1
    up: tuple[int, ...] = ()  # whose turn it is, in `initiative` and `sides`
    past: tuple[PastTurn, ...] = ()
    skips: int = 0  # turns in a row that the clock has ended


class Fog(Struct, frozen=True, kw_only=True):
    """Which squares are fogged. Each field is a mask through `numpy.packbits`, or empty."""

    explored: bytes = b""
    revealed: bytes = b""
    covered: bytes = b""
    outdated: bytes = b""  # not seen since the map was changed, and so known only from Memory


class Memory(Struct, frozen=True):
    """The map as the table knew it when a DM last changed it under fog."""

    ground: Ground
    doors: tuple[Door, ...]


class Order(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A move as it was asked for."""

    to: str
    dash: bool = False
    disengage: bool = False
    say: str = ""
    mode: MoveMode | None = None
    height: int | None = None
    route: Literal["cheapest", "safest"] | None = None
    allowance: int | None = None
    unit: Literal["feet", "squares"] | None = None  # what a bare `5n` means
    new_turn: bool = False
    open_doors: bool = False
    with_party: bool = False  # the rest follow, in marching order
    stop_after: int | None = None  # take only this many steps of the route
    end: bool = False  # end the turn after the move
    for_a_player: bool = False  # planned on what the players know, even if a DM makes it


class CastOrder(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A cast as it was asked for."""

    spell: str
    at: str = ""  # a square or a token, or several for a wall
    height: int | None = None  # the elevation of its origin, if that is in the air
    say: str = ""
    end: bool = False  # end the turn after the cast


class Ruling(Struct, frozen=True, kw_only=True):
    """A refused move or cast that waits for a DM."""

    id: int
    token: int
    asker: int
    order: Order
    path: tuple[Position, ...]
    summary: str
    obstacles: tuple[str, ...] = ()  # what the DM was shown to be in the way
    turn: int | None = None  # the token's turn_number when it was asked for
    cast: CastOrder | None = None  # for a cast, `order` is empty and `path` is the caster's place


class _Queued(Struct, frozen=True, kw_only=True):
    """An order given ahead of its turn, with what its giver was shown."""

    user: int
    ends_turn: bool
    start: Position
    end: Position  # where it leaves the token
    targets: tuple[int, ...]  # the tokens that a move goes to, or that a cast names or catches


class QueuedMove(_Queued, frozen=True, tag="move"):
    order: Order
    feet: Feet
    attackers: tuple[int, ...]
    hazards: tuple[int, ...]  # a zone's id, once for each time that it is triggered


class QueuedCast(_Queued, frozen=True, tag="cast"):
    order: CastOrder


QueuedOrder = QueuedMove | QueuedCast


class Queue(Struct, frozen=True, kw_only=True):
    """At most one move and one cast, for the token with this `id` in its turn number `turn`."""

    id: int
    turn: int
    orders: tuple[QueuedOrder, ...]


class ReadiedMove(Struct, frozen=True, kw_only=True):
    """A move that the token with this `id` may make as a reaction, when `trigger` happens."""

    id: int
    user: int
    order: Order
    trigger: str
    lapses: int  # the token's turn_number in the turn whose start ends it


class Attack(Struct, frozen=True, kw_only=True):
    """An opportunity attack that was provoked: `step` steps along the mover's trail."""

    id: int
    attacker: int
    attacker_turn: int
    mover: int
    trail: int
    step: int
    leaving: Square
    answer: Literal["taken", "passed", "stopped"] | None = None


class Absence(Struct, frozen=True):
    """A player who is away. `id` is the player's user id."""

    id: int
    borrower: int | None = None


class KeptMap(Struct, frozen=True):
    """A map that the party has left. `id` is the `Header.id` that it had."""

    id: int
    name: str
    loaded_as: str
    packed: bytes  # the encounter without the party, through `records.pack_whole`
    pictures: tuple[str, ...]


class Encounter(Struct, frozen=True, kw_only=True):
    """The dictionaries are keyed by id, in rising order, and are never changed in place."""

    header: Header
    ground: Ground
    settings: Settings = Settings()
    turns: Turns = Turns()
    fog: Fog = Fog()
    memory: Memory | None = None
    tokens: dict[int, Token] = {}
    doors: dict[int, Door] = {}
    zones: dict[int, Zone] = {}
    rulings: dict[int, Ruling] = {}
    attacks: dict[int, Attack] = {}
    absences: dict[int, Absence] = {}
    marks: dict[int, Mark] = {}
    kept_maps: dict[int, KeptMap] = {}  # the channel's, so they are neither exported nor saved
    queues: dict[int, Queue] = {}
    readied: dict[int, ReadiedMove] = {}
    avrae: AvraeTracker = AvraeTracker()

    @property
    def pictures(self) -> set[str]:
        """The digests of all the stored pictures that it, or a kept map, shows."""
        digests = {token.art for token in self.tokens.values() if token.art}
        digests.update(*(kept.pictures for kept in self.kept_maps.values()))
        return digests | ({self.header.artwork.digest} if self.header.artwork else set())
