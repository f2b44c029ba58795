"""Pushes and pulls: forced movement in a straight line, which costs no movement."""

import math
from dataclasses import dataclass

from bot.rules.grid.board import is_buried
from bot.rules.grid.distance import Body, level_range
from bot.rules.grid.square import DIRECTIONS, TOLERANCE, Direction, Position, Square
from bot.rules.model.creature import Creature
from bot.rules.movement.falling import STEP_HEIGHT
from bot.rules.movement.flag_layers import SquareFlags
from bot.rules.movement.occupancy import occupants
from bot.rules.movement.square_flags import GROUND, SquareFlag
from bot.rules.scene import Scene


@dataclass(frozen=True)
class Shove:
    """The path of a push or pull, and what cut it short, if anything did."""

    path: list[Position]
    stopped_by: str = ""
    over_an_edge: bool = False


def heading(start: Body, end: Body) -> Direction | None:
    """Return which of the eight directions best points from one body's centre to the other's."""
    dx = end.x - start.x + (end.width - start.width) / 2
    dy = end.y - start.y + (end.width - start.width) / 2
    if not dx and not dy:
        return None
    return max(
        DIRECTIONS,
        key=lambda direction: (direction[0] * dx + direction[1] * dy) / math.hypot(*direction),
    )


def shove(
    scene: Scene, creature: Creature, direction: Direction, feet: int, puller: Body | None = None
) -> Shove:
    """Push a creature up to `feet` in a direction, or pull it toward `puller`.

    A pull ends beside the puller, or on it if the puller is a bare square (a body with no height).
    """
    board, body, (dx, dy) = scene.board, scene.body(creature), direction
    floor = board.floor(body.width)
    square_flags, others = SquareFlags(scene, creature), list(occupants(scene, creature))
    cramped = square_flags.layer(GROUND) & (SquareFlag.CLOSED | SquareFlag.SQUEEZED) != 0
    at_full_size = body.width == creature.size.width
    height, path = scene.height_of(creature), [creature.position]
    is_diving = height < 0 and not is_buried(board, body)
    is_held_up = creature.flying or scene.effect(creature).hangs_in_the_air

    while _is_within_distance(scene, len(path), direction, feet):
        x, y, z = at = path[-1]
        square = Square(x + dx, y + dy)
        far_corner = Square(square.x + body.width - 1, square.y + body.width - 1)
        if not (board.ground.holds(square) and board.ground.holds(far_corner)):
            return Shove(path, "the edge of the map")
        if barrier := board.barrier(at.square, direction, body.width):
            return Shove(path, barrier)
        if at_full_size and cramped[square.y, square.x] and not cramped[y, x]:
            return Shove(path, "a narrow opening")
        ground = int(floor[square.y, square.x])
        if height >= 0 and ground > z + (0 if height else STEP_HEIGHT):
            return Shove(path, "a rise in the ground")
        if is_diving and is_buried(board, body.at(Position(*square, z))):
            return Shove(path, "the bank")
        has_no_floor = height >= 0 and not is_held_up and ground < z - STEP_HEIGHT
        level = max(z, ground) if is_held_up else z if height or has_no_floor else ground
        end = Position(*square, level)
        if puller and _is_pulled_in(body.at(at), body.at(end), puller):
            return Shove(path)
        if scene.options.pushes == "stop":
            for other in others:
                meets = body.at(end).overlaps(other.body) and not body.overlaps(other.body)
                if meets and not scene.effect(other.creature).dead:
                    return Shove(path, other.creature.name)
        path.append(end)
        if has_no_floor:
            return Shove(path, over_an_edge=True)
    return Shove(path)


def _is_within_distance(scene: Scene, squares: int, direction: Direction, feet: int) -> bool:
    across, down = (squares * abs(part) for part in direction)
    return bool(level_range(across, down, scene.options.diagonals) <= feet + TOLERANCE)


def _is_pulled_in(before: Body, after: Body, puller: Body) -> bool:
    """Return whether a pull ends before this step, which would reach or pass the puller."""

    def gap(body: Body) -> int:
        """Return the squares to the puller, ignoring height: 1 when side by side."""
        across = max(body.x - puller.x - puller.width, puller.x - body.x - body.width)
        down = max(body.y - puller.y - puller.width, puller.y - body.y - body.width)
        return max(0, across + 1, down + 1)

    return gap(before) <= bool(puller.tall) or gap(after) > gap(before)
