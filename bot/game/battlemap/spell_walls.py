"""Laying a spell's wall along squares, and pushing creatures out of a solid one."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from bot.game.effects.relocate import relocate
from bot.game.play import Play
from bot.game.state.events import Displaced
from bot.rules.grid.distance import Body
from bot.rules.grid.masks import squares_under
from bot.rules.grid.square import SQUARE_FEET, Position, Square
from bot.rules.model.zone import Zone
from bot.rules.movement.free_space import nearest_free
from bot.rules.movement.push import heading
from bot.rules.options import Diagonals
from bot.rules.shapes.walls import squares_through, wall_length


def laid_along(zone: Zone, squares: Sequence[Square], feet: float) -> Zone:
    """Return the zone as a wall of that length through those squares."""
    first, last = squares[0], squares[-1]
    offsets = dict.fromkeys((x - first.x, y - first.y) for x, y in squares)
    return replace(
        zone,
        shape="line",
        at=first,
        follows=None,
        squares=tuple(offsets),
        size=max(SQUARE_FEET, round(feet)),
        direction=heading(Body(*first, 0), Body(*last, 0)) or zone.direction,
    )


def shortened(points: Sequence[Square], feet: int, diagonals: Diagonals) -> list[Square]:
    """Return the points of a wall, with its far end drawn in until it is at most that long."""
    *kept, end = points
    while len(kept) > 1 and wall_length(kept, diagonals) >= feet:
        *kept, end = kept
    ends = reversed(squares_through([kept[-1], end]))
    return next([*kept, each] for each in ends if wall_length([*kept, each], diagonals) <= feet)


def push_aside(play: Play, wall: Zone) -> None:
    """Move each creature that a solid wall cuts through to the nearest free square.

    The caster's enemies go to the far side, and everyone else to the caster's.
    """
    if "solid" not in wall.effects:
        return
    covered = play.views.everything.area(wall)
    without_spells = play.views.visibility.table_board
    caster = play.encounter.tokens.get(wall.caster or 0)
    for key in play.encounter.tokens:
        token = play.token(key)
        width, scene = token.size.width, play.scene_for(token)
        is_inside = covered[squares_under(Body(*token.position, width))].any()
        if not is_inside or token.mount is not None or wall not in scene.zones:
            continue
        z = token.elevation if token.flying else None
        free = nearest_free(scene, token, token.at, (caster or token).at, z, without_spells)
        if caster and caster.is_enemy(token):
            free.reverse()
        if free:
            # The two ends of the list are on the wall's two sides, if both have room.
            to, other = (_straightest(token.at, end, free) for end in (free[0], free[-1]))
            height = scene.floor_under(token, to) if z is None else z
            relocate(play, token, Position(*to, height), flying=token.flying)
            others = () if other == to else (other,)
            moved = Displaced(
                tokens=(key,), name=token.name, sharer=wall.name, to=to, others=others
            )
            play.emit(moved, wall)


def _straightest(start: Square, toward: Square, squares: Sequence[Square]) -> Square:
    """Return the least diagonal of the squares that lie the same way from `start` as `toward`."""
    dx, dy = toward.x - start.x, toward.y - start.y
    same_way = [s for s in squares if (s.x - start.x) * dx + (s.y - start.y) * dy > 0]
    return min(same_way, key=lambda s: math.dist(s, start), default=toward)
