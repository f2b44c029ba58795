"""Laying a spell's wall along squares, and pushing creatures out of a solid one."""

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
            height = scene.floor_under(token, free[0]) if z is None else z
            relocate(play, token, Position(*free[0], height), flying=token.flying)
            others = tuple(free[1:][-1:])  # the far end of the list is on the wall's other side
            moved = Displaced(
                tokens=(key,), name=token.name, sharer=wall.name, to=free[0], others=others
            )
            play.emit(moved, wall)
