"""Finding squares that have room for a creature."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.rules.grid.board import Board
from bot.rules.grid.ground import Mask
from bot.rules.grid.masks import footprint
from bot.rules.grid.square import DIRECTIONS, Square
from bot.rules.model.creature import Creature
from bot.rules.model.size import Size
from bot.rules.movement.flag_layers import SquareFlags
from bot.rules.movement.square_flags import GROUND, SquareFlag, level_of
from bot.rules.scene import Scene

_MOST_SEARCHED = 5_000  # squares


def room_for(scene: Scene, creature: Creature, *, free: bool, z: int | None = None) -> Mask:
    """Return a mask of the top-left squares where the creature fits without squeezing.

    With `free`, it leaves out those where another creature keeps it from stopping.
    """
    square_flags = SquareFlags(scene, creature)
    barred = SquareFlag.SQUEEZED | SquareFlag.CLOSED | (SquareFlag.TAKEN if free else 0)
    layer = square_flags.layer(GROUND if z is None else level_of(z))
    fits = square_flags.fit.widths >= (1 if scene.effect(creature).fluid else creature.size.width)
    room: Mask = fits & (layer & (barred | SquareFlag.BELOW) == 0)
    return room


def room_to_grow(scene: Scene, creature: Creature, size: Size) -> Square | None:
    """Return the top-left square of a free space of that size around the creature's own, if any.

    It keeps its top-left square if it can, and otherwise spreads north and west.
    """
    grown, (x, y) = replace(creature, size=size), creature.at
    z = creature.elevation if scene.height_of(creature) > 0 else None
    room = room_for(scene, grown, free=True, z=z)
    shifts = sorted(footprint(size.width - scene.width_of(creature) + 1), key=sum)
    squares = (Square(x - dx, y - dy) for dx, dy in shifts if dx <= x and dy <= y)
    return next((square for square in squares if room[square.y, square.x]), None)


def rings(board: Board, start: Square) -> Iterator[list[Square]]:
    """Yield the squares that are 0, 1, 2… steps from `start`.

    The steps never cross a wall, unless `start` is inside one.
    """
    steps = board.passage(1, "everything" if board.solid[start.y, start.x] else "nothing").steps
    ring, seen = [start], {start}
    while ring and len(seen) < _MOST_SEARCHED:
        yield ring
        around = (
            Square(x + dx, y + dy)
            for x, y in ring
            for bit, (dx, dy) in enumerate(DIRECTIONS)
            if steps.item(y, x) >> bit & 1
        )
        ring = [square for square in dict.fromkeys(around) if square not in seen]
        seen.update(ring)


def nearest_free(
    scene: Scene,
    creature: Creature,
    around: Square,
    toward: Square,
    z: int | None = None,
    steps_on: Board | None = None,
) -> list[Square]:
    """Return the free squares fewest steps from `around`, those nearest `toward` first.

    The steps are counted on the scene's board, unless `steps_on` gives another.
    """
    room, floor = room_for(scene, creature, free=True, z=z), scene.board.floor(creature.size.width)
    for ring in rings(steps_on or scene.board, around):
        if found := [square for square in ring if room[square.y, square.x]]:
            return sorted(
                found,
                key=lambda s: (
                    abs(int(floor[s.y, s.x]) - int(floor[around.y, around.x])),
                    (s.x - toward.x) ** 2 + (s.y - toward.y) ** 2,
                    s,
                ),
            )
    return []
