"""One mover's steps: which are possible, what each costs, and whether it has the movement."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from msgspec.structs import replace

from bot.rules.grid.distance import DIAGONAL_FEET, Body
from bot.rules.grid.square import DIRECTIONS, SQUARE_FEET, TOLERANCE, Feet, Position, Square
from bot.rules.model.creature import Creature, Mode
from bot.rules.movement.falling import STEP_HEIGHT, has_hold
from bot.rules.movement.fear import is_closer, sources_of_fear
from bot.rules.movement.flag_layers import SquareFlags
from bot.rules.movement.hazards import Hazards
from bot.rules.movement.speed import burdens, own_speeds, speeds
from bot.rules.movement.square_flags import GROUND, SquareFlag, level_of
from bot.rules.movement.stairs import Stairways, are_apart, stairways
from bot.rules.movement.step_cost import Pace, Price, price_step
from bot.rules.reach import Threats
from bot.rules.scene import Scene

_STEP_BITS = {direction: 1 << bit for bit, direction in enumerate(DIRECTIONS)}
# For each mode, the most movement that may have been spent after a step. The second is for a step
# that starts in a zone that halves Speed.
Limits = tuple[dict[Mode, Feet], dict[Mode, Feet]]


@dataclass(frozen=True, eq=False)
class Gait:
    """The modes that one leg of a route may use, such as walking, climbing and swimming.

    A gait that is `on_surface` follows the ground. Any other moves freely between heights.
    """

    modes: tuple[Mode, ...]
    on_surface: bool


ON_FOOT = Gait((Mode.WALK, Mode.CLIMB, Mode.SWIM), on_surface=True)
WALKING = Gait((Mode.WALK,), on_surface=True)
SKIMMING = Gait((Mode.FLY,), on_surface=True)
FLYING = Gait((Mode.FLY,), on_surface=False)
BURROWING = Gait((Mode.BURROW,), on_surface=False)
DIVING = Gait((Mode.WALK, Mode.SWIM), on_surface=False)


class Obstacle(Enum):
    """What keeps a mover from taking a step."""

    EDGE = auto()
    WALL = auto()
    MODE = auto()  # none of the gait's speeds can go there
    NO_HOLD = auto()  # a levitating mover has nothing to pull itself along
    # A DM may overrule these three.
    NARROW = auto()
    CREATURE = auto()
    FEAR = auto()


@dataclass(frozen=True, slots=True)
class Step:
    """One priced step of a route. `obstacle` is set if only a DM's ruling would allow it."""

    start: Position
    end: Position
    gait: Gait
    price: Price
    flags: int
    spent: Feet  # after it, this turn
    odd_diagonal: bool  # after it
    affordable: bool
    obstacle: Obstacle | None = None

    @property
    def flying(self) -> bool:
        return self.price.mode is Mode.FLY

    @property
    def takes_stairs(self) -> bool:
        return are_apart(self.start, self.end)

    @property
    def axes(self) -> int:
        """How many axes the step moves along. Following the ground up or down adds none."""
        start, end = self.start, self.end
        rises = not self.gait.on_surface and level_of(start.z) != level_of(end.z)
        return (start.x != end.x) + (start.y != end.y) + rises


class Movement:
    """The rules of movement for one creature in one scene.

    `allowance` is the movement granted for this move alone, in place of the turn's. It is
    `math.inf` when nothing is charged. `own_turn` is false for a move made during another
    creature's turn, and `provokes` for one that nobody can make an opportunity attack on.
    """

    def __init__(
        self,
        scene: Scene,
        mover: Creature,
        allowance: Feet | None = None,
        *,
        own_turn: bool = True,
        provokes: bool = True,
    ) -> None:
        self.scene, self.mover, self.allowance = scene, mover, allowance
        self.own_turn, self.provokes = own_turn, provokes
        effect, edition_rules = scene.effect(mover), scene.edition_rules
        # A creature with no speed at all still gets a priced route, for a DM to allow.
        self.modes = tuple(own_speeds(scene, mover)) or (Mode.WALK,)
        self.pace = Pace(
            crawling=mover.has("prone"),
            dragging=not edition_rules.dragging_halves_speed and bool(burdens(scene, mover)),
            squeezing_is_difficult=edition_rules.squeezing_is_difficult,
            ignores_difficult=effect.ignores_difficult
            or (effect.dash_ignores_difficult and mover.turn.dashes > 0),
            unhindered=effect.unhindered,
            cannot_cross_water=effect.cannot_cross_water,
            incorporeal=effect.incorporeal,
            slow_in_rock=effect.slow_in_rock,
            walks_on_water=effect.walks_on_water,
            climbs_and_swims={Mode.CLIMB, Mode.SWIM} <= set(self.modes),
        )
        self.diagonal_feet = DIAGONAL_FEET[scene.options.diagonals]
        self.alternates = self.diagonal_feet[0] != self.diagonal_feet[1]
        self.spent: Feet = mover.turn.spent if allowance is None else 0
        self.odd_diagonal = self.alternates and allowance is None and mover.turn.odd_diagonal
        self.feared = sources_of_fear(scene, mover)
        self.threats = Threats(scene, mover, disengaged=mover.turn.disengaged, provokes=provokes)
        self._square_flags: dict[bool, SquareFlags] = {}
        self._prices: dict[tuple[Gait, int, Feet, int], list[Price]] = {}

    def after_a_dash(self) -> "Movement":
        """Return this movement as it would be once the mover had taken one more Dash."""
        turn = replace(self.mover.turn, dashes=self.mover.turn.dashes + 1)
        mover = replace(self.mover, turn=turn)
        return Movement(
            self.scene, mover, self.allowance, own_turn=self.own_turn, provokes=self.provokes
        )

    @cached_property
    def hazards(self) -> Hazards:
        return Hazards(self.scene, self.mover, own_turn=self.own_turn)

    @cached_property
    def stairs(self) -> Stairways:
        """Where the scene's stairs take this mover."""
        if not self.scene.marks:
            return {}
        widths = self.square_flags(ON_FOOT).fit.widths
        return stairways(self.scene.marks, self.mover.size.width, widths)

    def limits(self, dashes: int) -> Limits:
        """Return the most that the mover may spend this turn after that many Dashes."""

        def limit(speed: int) -> Feet:
            if self.allowance is None or not speed:
                return speed * (1 + dashes)
            return self.allowance

        usual, slowed = (speeds(self.scene, self.mover, in_slowing_zone=z) for z in (False, True))
        return (
            {mode: limit(usual.get(mode, 0)) for mode in self.modes},
            {mode: limit(slowed.get(mode, 0)) for mode in self.modes},
        )

    @cached_property
    def _limits(self) -> Limits:
        return self.limits(self.mover.turn.dashes)

    def most(self, gait: Gait) -> Feet:
        """Return the most that the mover may have spent by the end of a route in this gait."""
        return max((self._limits[0].get(mode, 0) for mode in gait.modes), default=0)

    def square_flags(self, gait: Gait) -> SquareFlags:
        burrowing = gait is BURROWING
        if burrowing not in self._square_flags:
            self._square_flags[burrowing] = SquareFlags(self.scene, self.mover, burrowing=burrowing)
        return self._square_flags[burrowing]

    def floor(self, square: Square | Position) -> int:
        """Return the height that the mover would stand at on that square."""
        return int(self.square_flags(ON_FOOT).fit.floor.item(square.y, square.x))

    def place(self, square: Square | Position, level: int) -> Position:
        """Return the position on that square at that level, or on the floor if it is there."""
        floor = self.floor(square)
        return Position(
            square.x, square.y, floor if level_of(floor) == level else level * SQUARE_FEET
        )

    def body(self, at: Position) -> Body:
        return self.scene.body(self.mover, at)

    def flags(self, at: Position, gait: Gait, direction: tuple[int, int] = (0, 0)) -> int:
        """Return the `SquareFlag` bits met by a step in that direction onto that position."""
        square_flags = self.square_flags(gait)
        on_floor = at.z == square_flags.fit.floor.item(at.y, at.x)
        layer = square_flags.layer(GROUND if on_floor else level_of(at.z), direction)
        return int(layer.item(at.y, at.x))

    def prices(self, gait: Gait, flags: int, length: Feet, climbed: int) -> list[Price]:
        """Return the price of such a step in each mode that can take it, cheapest first."""
        key = (gait, flags & SquareFlag.PRICED, length, climbed)
        if key not in self._prices:
            each = (price_step(self.pace, m, *key[1:]) for m in gait.modes if m in self.modes)
            self._prices[key] = sorted(filter(None, each), key=lambda price: price.feet)
        return self._prices[key]

    def step(
        self,
        start: Position,
        end: Position,
        gait: Gait,
        spent: Feet,
        odd_diagonal: bool,
        limits: Limits | None = None,
    ) -> Step | Obstacle:
        """Return the step in the cheapest mode that has movement left, or what prevents it.

        If no mode has enough left, the step is priced in the cheapest and is not `affordable`.
        """
        direction = (end.x - start.x, end.y - start.y)
        if direction not in _STEP_BITS and direction != (0, 0):
            return self._by_stairs(start, end, gait, spent, odd_diagonal, limits)
        fit = self.square_flags(gait).fit
        if direction != (0, 0) and not fit.steps.item(start.y, start.x) & _STEP_BITS[direction]:
            return Obstacle.WALL if self.scene.board.ground.holds(end.square) else Obstacle.EDGE
        flags, leaving = self.flags(end, gait, direction), self.flags(start, gait)
        axes, rise, climbed = bool(direction[0]) + bool(direction[1]), abs(end.z - start.z), 0
        if not gait.on_surface:
            axes += level_of(start.z) != level_of(end.z)
        elif rise > STEP_HEIGHT or (flags | leaving) & SquareFlag.ABOVE:
            climbed = rise
            if flags & SquareFlag.ABOVE and self._can_cling(start, end):
                flags |= SquareFlag.HOLD
        diagonal = axes > 1
        length = self.diagonal_feet[odd_diagonal] if diagonal else axes * SQUARE_FEET
        prices = self.prices(gait, flags, length, climbed)
        most = (limits or self._limits)[bool(leaving & SquareFlag.SLOWING)]
        odd = odd_diagonal != (diagonal and self.alternates)
        return self._paid(start, end, gait, flags, prices, spent, most, odd)

    def _by_stairs(
        self,
        start: Position,
        end: Position,
        gait: Gait,
        spent: Feet,
        odd_diagonal: bool,
        limits: Limits | None,
    ) -> Step | Obstacle:
        """Return the step from one end of stairs to the other. The ground adds nothing to it."""
        feet = self.stairs.get(start.square, {}).get(end.square)
        if not (feet and gait.on_surface) or (start.z, end.z) != (
            self.floor(start),
            self.floor(end),
        ):
            return Obstacle.WALL
        flags = self.flags(end, gait) & (SquareFlag.BARRED | SquareFlag.TAKEN)
        most = (limits or self._limits)[bool(self.flags(start, gait) & SquareFlag.SLOWING)]
        prices = self.prices(gait, 0, feet, 0)
        return self._paid(start, end, gait, flags, prices, spent, most, odd_diagonal)

    def _paid(
        self,
        start: Position,
        end: Position,
        gait: Gait,
        flags: int,
        prices: list[Price],
        spent: Feet,
        most: dict[Mode, Feet],
        odd: bool,
    ) -> Step | Obstacle:
        """Return the step at the first of `prices` that is within `most`, or else the cheapest."""
        if not prices:
            return Obstacle.MODE
        paid = next((p for p in prices if spent + p.feet <= most[p.mode] + TOLERANCE), None)
        price, obstacle = paid or prices[0], None
        if flags & SquareFlag.CLOSED:
            obstacle = Obstacle.NARROW
        elif flags & SquareFlag.BLOCKED:
            obstacle = Obstacle.CREATURE
        elif self.feared and self.nears(start, end):
            obstacle = Obstacle.FEAR
        return Step(start, end, gait, price, flags, spent + price.feet, odd, bool(paid), obstacle)

    def squares_around(self, at: Position, gait: Gait) -> Iterator[Square]:
        """Yield that square, and each neighbour that no wall separates from it."""
        yield at.square
        open_steps = self.square_flags(gait).fit.steps.item(at.y, at.x)
        for (dx, dy), bit in _STEP_BITS.items():
            if open_steps & bit:
                yield Square(at.x + dx, at.y + dy)

    def places_around(
        self, at: Position, gait: Gait, perch: Position | None = None
    ) -> Iterator[Position]:
        """Yield the positions that one step might lead to.

        A surface gait leaves the ground only for `perch`, a position on a wall.
        """
        for square in self.squares_around(at, gait):
            if not gait.on_surface:
                ends = [self.place(square, level_of(at.z) + rise) for rise in (0, 1, -1)]
            else:
                ends = [Position(*square, self.floor(square))]
                ends += [perch] if perch and perch.square == square else []
            yield from (end for end in ends if end != at)
        for square in self.stairs.get(at.square, ()):
            yield Position(*square, self.floor(square))

    def steps_from(
        self, at: Position, gait: Gait, odd_diagonal: bool, perch: Position | None
    ) -> Iterator[Step]:
        """Yield each possible step at its cheapest, ignoring the movement spent."""
        for end in self.places_around(at, gait, perch):
            if isinstance(step := self.step(at, end, gait, math.inf, odd_diagonal), Step):
                yield step

    def _can_cling(self, start: Position, end: Position) -> bool:
        under_a_ceiling = self.scene.effect(self.mover).walks_on_ceilings and end.z <= start.z
        return under_a_ceiling or has_hold(self.scene, self.mover, end)

    def nears(self, start: Position, end: Position) -> list[Creature]:
        """Return the sources of the mover's fear that this step would bring it closer to."""
        before, after = self.full_body.at(start), self.full_body.at(end)
        return [source for source in self.feared if is_closer(self.scene, source, before, after)]

    @property
    def full_body(self) -> Body:
        """The mover's space at its full size, without squeezing."""
        width = self.mover.size.width
        return Body(*self.mover.position, width, width * SQUARE_FEET)
