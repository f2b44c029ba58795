"""Explains in words why there is no route at all."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from bot.game.errors import RefusedError
from bot.game.state.encounter import Order
from bot.rules.grid.board import Board, board_of
from bot.rules.grid.ground import Door, Ground, Terrain
from bot.rules.grid.square import Position, Square
from bot.rules.model.creature import Creature, Mode
from bot.rules.movement.jump import line
from bot.rules.movement.square_flags import level_of
from bot.rules.movement.steps import BURROWING, FLYING, Movement, Obstacle
from bot.rules.options import Options
from bot.rules.pathfinding.astar import PartialRoute
from bot.rules.pathfinding.budget import Budget, SearchTooLongError
from bot.rules.pathfinding.router import NoRouteError, RouteOptions, Router
from bot.rules.scene import Scene


class DeadEndError(RefusedError):
    """There is no route that a DM could allow, though opening a door or flying may help."""


def first_fault(
    movement: Movement, error: NoRouteError, doors: Sequence[Door], budget: Budget
) -> NoRouteError:
    """Find the step to blame when a search found no route.

    This routes a plain Medium walker past the walls alone, ignoring water and windows, and returns
    the first step of that route that the real mover cannot take.
    """
    ground, mover, end = movement.scene.board.ground, movement.mover, error.end
    is_plain = mover.size.width == 1 and Mode.WALK in movement.modes and not len(ground.windows)
    if error.exact or not error.gait.on_surface or isinstance(end, Creature):
        return error
    is_hindered = not is_plain or (ground.cells["kinds"] & Terrain.WATER.value).any()
    if not is_hindered or _at_the_end(movement, error, end):
        return error
    cells = ground.cells.copy()
    cells["kinds"] &= ~np.uint16(Terrain.WATER)
    board, start = board_of(Ground.of(cells, ground.walls), doors), error.route.at
    walker = Creature(
        id=0, name="", at=start.square, elevation=int(board.heights[start.y, start.x])
    )
    router = Router(Movement(Scene(board, Options(), {0: walker}), walker), RouteOptions(), budget)
    try:
        path = [step.end for step in router.cheapest([end.square]).steps]
    except (NoRouteError, SearchTooLongError):
        return error
    for square in path:
        ahead = movement.place(square, level_of(movement.floor(square)))
        if isinstance(step := movement.step(start, ahead, error.gait, 0, False), Obstacle):
            return NoRouteError(step, PartialRoute(start, 0, False), error.gait, ahead, exact=True)
        start = ahead
    return error


def dead_end(movement: Movement, error: NoRouteError, order: Order) -> DeadEndError:
    """Turn the router's failure into a refusal that names the square and the cause."""
    mover, start, end = movement.mover, error.route.at, error.end
    if error.obstacle is Obstacle.NO_HOLD:
        goal = end.name if isinstance(end, Creature) else end.square
        text = (
            f"{mover.name} is levitating, and moves only along what it can reach. Nothing leads "
            f"to {goal} at this height. To climb down and walk there, add height:0."
        )
    elif isinstance(end, Creature):
        text = f"{mover.name} cannot get to any free square within reach of {end.name}."
    elif error.obstacle is Obstacle.EDGE:
        where = "off the map" if start.square != end.square else "past the limit of 1,000 ft"
        text = f"That would take {mover.name} {where}, from {start.square}. Try a shorter step."
    elif movement.pace.crawling and _needs_to_stand(movement, error, end):
        text = (
            f"{mover.name} is Prone, and can only crawl or swim, which does not get it to "
            f"{end.square}. To climb, fly or burrow, it has to /stand first."
        )
    else:
        text = _at_the_end(movement, error, end) or _on_the_way(movement, error, start, end, order)
    return DeadEndError(text)


def _needs_to_stand(movement: Movement, error: NoRouteError, end: Position) -> bool:
    """Whether being Prone is all that keeps the mover from that place."""
    upright = Movement(movement.scene, replace(movement.mover, conditions=()))
    if error.exact:
        return not isinstance(upright.step(error.route.at, end, error.gait, 0, False), Obstacle)
    options = RouteOptions(height=end.z - movement.floor(end))
    try:
        Router(upright, options, Budget(movement.scene.board.kinds.size)).cheapest([end.square])
    except (NoRouteError, SearchTooLongError):
        return False
    return True


def _at_the_end(movement: Movement, error: NoRouteError, end: Position) -> str:
    """Say why the mover cannot be at the goal, or return an empty string if it can."""
    mover, board, square_flags = (
        movement.mover,
        movement.scene.board,
        movement.square_flags(error.gait),
    )
    if not square_flags.fit.widths[end.y, end.x]:
        if board.solid[end.y, end.x]:
            what = "a wall" if board.rock[end.y, end.x] else "a closed door"
            return f"{end.square} is {what}, which stops {mover.name}. Choose an open square."
        return (
            f"{mover.name} is {mover.size.title()}, and does not fit at {end.square} even by "
            "squeezing. For a big token, give its top-left square."
        )
    height, wet = end.z - movement.floor(end), movement.scene.is_wet_under(mover, end.square)
    if height < 0 and error.gait is FLYING:
        return f"The ground at {end.square} is in the way. Fly higher, or land with height:0."
    if height < 0 and not wet and Mode.BURROW not in movement.modes:
        return f"{mover.name} has no Burrow Speed, and cannot go below the ground at {end.square}."
    if height > 0 and error.gait is BURROWING:
        return (
            f"Burrowing ends at the surface of {end.square}. To go on above ground, leave out mode."
        )
    if height > 0 and error.gait.on_surface:
        wings = "Use mode:fly." if Mode.FLY in movement.modes else "To jump, use /jump."
        lack = "is not flying" if Mode.FLY in movement.modes else "has no Fly Speed"
        return f"{mover.name} {lack}, and finds nothing to climb at {end.square}. {wings}"
    return ""


def _on_the_way(
    movement: Movement, error: NoRouteError, start: Position, end: Position, order: Order
) -> str:
    name = movement.mover.name
    if not error.exact:
        how = f" by mode:{order.mode}" if order.mode else ""
        return (
            f"{name} has no way from {start.square} to {end.square}{how}: "
            f"{_first_wall(movement.scene.board, start.square, end.square)}. "
            "/range shows the squares within reach."
        )
    way = f"from {start.square} to {end.square}"
    if error.obstacle is Obstacle.WALL and movement.scene.board.has_window(
        start.square, end.square
    ):
        return f"A window is in the way, {way}. It stops movement, though not sight."
    if error.obstacle is Obstacle.WALL:
        diagonal = start.x != end.x and start.y != end.y
        rule = "A diagonal cannot cut the corner of a wall" if diagonal else "A wall is in the way"
        return f"{rule}, {way}. Name only the last square, and I will find a way round."
    if movement.pace.cannot_cross_water and movement.scene.is_wet_under(movement.mover, end.square):
        return f"{name} cannot cross water, and there is some at {end.square}."
    speeds = " or ".join(mode.value.title() for mode in error.gait.modes if mode in movement.modes)
    by = f"with a {speeds} Speed" if speeds else "with any speed that it has"
    return f"{name} cannot go {way} {by}. A DM can move it with force:true."


def _first_wall(board: Board, start: Square, end: Square) -> str:
    """Say what blocks the straight line between two squares, for a one-square creature."""
    for here, there in pairwise(line(start, end)):
        if barrier := board.barrier(here, (there.x - here.x, there.y - here.y)):
            is_solid = board.solid[there.y, there.x]
            where = f"at {there}" if is_solid else f"between {here} and {there}"
            return f"{barrier} stands {where}, and nothing leads round it"
    return "every route is too tight, or over ground that it cannot cross"
