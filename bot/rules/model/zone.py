"""A spell's area, or a hazard of the DM's own."""

from typing import Literal

from msgspec import Struct

from bot.rules.grid.square import Direction, Square
from bot.rules.model.light import Light
from bot.rules.model.look import Look

Shape = Literal["sphere", "cylinder", "cube", "cone", "line", "emanation"]
# `thick` costs 4 ft a foot; `wind` costs 2 ft a foot against the zone's direction.
# `solid` is a wall to movement and to other areas, and to sight too if it is also `obscured`.
ZoneEffect = Literal[
    "difficult", "half-speed", "obscured", "thick", "wind", "solid", "trap", "none"
]
# How an area gets from its origin to a square: in a line, around corners, or through anything.
Spread = Literal["straight", "corners", "everywhere"]
Aim = tuple[float, float, float]  # feet east, south and up
# `enter-once` is a turn's first entry into the zone, and `enter-square` into any square of it.
# `enter-own-turn` is each entry during the creature's own turn.
Trigger = Literal[
    "step",
    "enter",
    "enter-once",
    "enter-square",
    "enter-own-turn",
    "start",
    "end",
    "cast",
    "arrive",
]


class Hazard(Struct, frozen=True, omit_defaults=True):
    """What to roll, and when. With `dice`, `text` follows their total: `4d4` `Piercing`."""

    triggers: tuple[Trigger, ...]
    text: str
    dice: tuple[int, int] | None = None  # how many, and their sides, for each trigger
    once_a_turn: bool = False  # whichever trigger comes first
    when_cast: str = ""  # in place of `text`, where that differs


class Zone(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Its origin is the top-left corner of `at`, or the creature that it `follows`."""

    id: int
    name: str
    shape: Shape
    size: int
    at: Square = Square(0, 0)
    elevation: int = 0
    follows: int | None = None
    direction: Direction = (1, 0)
    breadth: int = 5  # of a line
    tall: int | None = None  # feet, where the shape does not say; 0 lies on the ground
    effects: tuple[ZoneEffect, ...] = ()
    hazard: Hazard | None = None
    note: str = ""
    tags: tuple[str, ...] = ()  # what traits may ignore: `magic`, `web`, `ice`
    exempt_sides: tuple[str, ...] = ()
    exempt: tuple[int, ...] = ()
    rounds: int | None = None
    hidden: bool = False
    light: Light | None = None  # what shines from its origin
    look: Look = "plain"
    aim: Aim | None = None  # where it points from the creature, more exactly than `direction`
    squares: tuple[tuple[int, int], ...] = ()  # those of a wall, counted east and south from `at`
    source_width: int = 1  # squares a side of what an emanation comes from, if not a creature
    spread: Spread = "straight"
    caster: int | None = None
    concentration: bool = False  # it ends with its caster's concentration

    @property
    def is_pointed(self) -> bool:
        """Whether it is a cone, line or cube that points away from the creature it follows."""
        return self.follows is not None and self.shape in ("cone", "line", "cube")

    @property
    def wall_squares(self) -> list[Square]:
        """The squares of the map that it runs through, if it is a wall."""
        return [Square(self.at.x + east, self.at.y + south) for east, south in self.squares]

    @property
    def bears_on_sight(self) -> bool:
        """Whether it sheds light, blocks sight, or is a wall that may hold back a cloud."""
        return self.light is not None or "obscured" in self.effects or "solid" in self.effects

    @property
    def slows_the_ground(self) -> bool:
        """Its Difficult Terrain is underfoot: sleet and hail fill the air, but slow no flier."""
        return self.tall == 0 or "ice" in self.tags
