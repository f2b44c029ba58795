"""A creature, with the stats that affect its movement, reach and sight."""

from enum import StrEnum

from msgspec import Struct

from bot.rules.grid.square import Feet, Position, Square
from bot.rules.model.light import Light
from bot.rules.model.size import Size

PARTY, ENEMIES, NEUTRAL = "party", "enemies", "neutral"


class Mode(StrEnum):
    """A kind of movement that can have a speed of its own."""

    WALK = "walk"
    CLIMB = "climb"
    SWIM = "swim"
    FLY = "fly"
    BURROW = "burrow"


class Speeds(Struct, frozen=True, kw_only=True, omit_defaults=True):
    walk: int = 30
    climb: int = 0
    swim: int = 0
    fly: int = 0
    burrow: int = 0
    hover: bool = False


class Senses(Struct, frozen=True, kw_only=True, omit_defaults=True):
    darkvision: int = 0
    blindsight: int = 0
    tremorsense: int = 0
    truesight: int = 0
    devils_sight: int = 0  # sees in magical darkness too


SENSE_NAMES = {
    "darkvision": "Darkvision",
    "blindsight": "Blindsight",
    "tremorsense": "Tremorsense",
    "truesight": "Truesight",
    "devils_sight": "Devil’s Sight",
}


class Condition(Struct, frozen=True, omit_defaults=True):
    """A condition or a temporary effect on a creature.

    `source` is the id of the creature that grapples, frightens or charms it.
    """

    name: str
    source: int | None = None
    level: int = 0
    rounds: int | None = None
    marker: bool = False  # its name is a user's own word, and it changes no rule


class TurnState(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a creature has done this turn.

    It stores the movement spent and not the movement left, because Speed can change mid-turn.
    """

    spent: Feet = 0
    dashes: int = 0
    disengaged: bool = False
    odd_diagonal: bool = False
    run_up: int = 0  # the steps just taken, with nothing else done between them
    leapt: bool = False  # a once-a-turn jump has been used
    mounted: bool = False
    late: bool = False  # this state is from a turn that has ended, and is cleared before the next
    hazards_met: tuple[int, ...] = ()  # ids of zones and creatures that act once a turn
    foot_steps_needed: int = 0  # after a swim, climb or flight, before the run-up is one on foot


class Creature(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int
    name: str
    at: Square
    elevation: int = 0
    size: Size = Size.MEDIUM
    side: str = PARTY
    speeds: Speeds = Speeds()
    reaches: tuple[int, ...] = (5,)
    strength: int = 10
    dexterity: int = 10
    initiative_modifier: int = 0
    senses: Senses = Senses()
    traits: tuple[str, ...] = ()
    immunities: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    flying: bool = False  # off the ground and not flying means clinging to a wall
    loose: bool = False  # off the ground with no grip, because it was carried or pushed there
    mount: int | None = None  # the id of the creature that it rides
    reactions_spent: int = 0
    turn: TurnState = TurnState()
    light: Light | None = None  # what it carries or sheds

    @property
    def position(self) -> Position:
        return Position(self.at.x, self.at.y, self.elevation)

    def has(self, condition: str) -> bool:
        return bool(self.conditions) and any(held.name == condition for held in self.conditions)

    def sources_of(self, condition: str) -> list[int]:
        return [c.source for c in self.conditions if c.name == condition and c.source is not None]

    def is_ally(self, other: "Creature") -> bool:
        return self.side == other.side != NEUTRAL

    def is_enemy(self, other: "Creature") -> bool:
        return self.side != other.side and NEUTRAL not in (self.side, other.side)
