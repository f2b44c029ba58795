"""Who is inside an area, and what cover each has against its point of origin."""

from collections.abc import Sequence

import numpy as np

from bot.rules.cover import COVER_BY_LINES, Cover
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.lines import INSET, corners_of, ground_between, squares_of, stopped_lines
from bot.rules.grid.square import SQUARE_FEET
from bot.rules.grid.wall_segments import Numbers
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Zone
from bot.rules.movement.hazards import is_inside
from bot.rules.scene import Scene
from bot.rules.shapes.solid import HALF_SQUARE
from bot.rules.zone_area import point_of_origin


def caught_by(scene: Scene, zone: Zone) -> list[Creature]:
    """Return the living creatures that an area acts on. It need not be one of the scene's zones."""
    area = scene.space_of(zone)
    touched = [each for each in scene.creatures.values() if area.touches(scene.bodies[each.id])]
    alone = Scene(scene.board, scene.options, scene.creatures, [zone], scene.measured)
    inside = [each for each in touched if is_inside(alone, each, zone)]
    if zone.tall == 0:  # a rider's feet are off the ground
        return [each for each in inside if each.mount is None]
    if not (inside and _comes_from_a_point(zone)):
        return inside
    bodies = np.array([scene.bodies[each.id] for each in inside])
    sheltered = ground_between(scene.board, scene.origin_of(zone), bodies)
    return [each for each, is_safe in zip(inside, sheltered, strict=True) if not is_safe]


def _comes_from_a_point(zone: Zone) -> bool:
    """Return whether it reaches its creatures along straight lines, which cover can stop."""
    return zone.spread == "straight" and not zone.squares and zone.tall != 0


def covers_against(scene: Scene, zone: Zone, caught: Sequence[Creature]) -> list[Cover]:
    """Return each creature's cover, by lines from the origin to the corners of its best square.

    Other creatures give half cover at most. Whoever is caught at all has less than total cover.
    """
    if not (caught and _comes_from_a_point(zone)):
        return [Cover.NONE] * len(caught)
    origin = scene.origin_of(zone)
    eye = np.array([*point_of_origin(zone, origin), origin.z + HALF_SQUARE])
    bodies = np.array([scene.bodies[each.id] for each in caught])
    squares = np.vstack([squares_of(scene.bodies[each.id]) for each in caught])
    owner = np.repeat(np.arange(len(caught)), bodies[:, 3] ** 2)
    near, far = np.minimum(squares.min(axis=0), eye[:2]), np.maximum(squares.max(axis=0), eye[:2])
    walls = scene.board.walls_within(*near, *(far + 1), windows=True)
    corners = corners_of(squares, walls).reshape(-1, 2)
    by_walls = COVER_BY_LINES[stopped_lines(eye[:2], corners, walls).reshape(-1, 4).sum(axis=1)]

    targets = np.repeat(bodies[owner], 4, axis=0)
    bottom, top = targets[:, 2] + HALF_SQUARE, targets[:, 2] + targets[:, 4] - HALF_SQUARE
    ends = np.column_stack([corners, np.clip(eye[2], bottom, top)])
    by_creatures = _pass_a_creature(scene, eye, ends).reshape(-1, 4).any(axis=1)

    least = np.full(len(caught), Cover.THREE_QUARTERS.value)
    np.minimum.at(least, owner, np.maximum(by_walls, by_creatures))
    return [Cover(each) for each in least.tolist()]


def _pass_a_creature(scene: Scene, eye: Numbers, ends: Numbers) -> Mask:
    """Return whether each line goes through the space of a creature that is at neither end."""
    living = (scene.bodies[c.id] for c in scene.creatures.values() if not scene.effect(c).dead)
    bodies: Cells = np.array(list(living))
    margin = np.array([2 * INSET, 2 * INSET, INSET * SQUARE_FEET])  # grazing an edge is no cover
    low, high = bodies[:, :3] + margin, bodies[:, :3] + bodies[:, [3, 3, 4]] - margin
    everything = np.vstack([eye, ends])
    matters = ((low < everything.max(axis=0)) & (high > everything.min(axis=0))).all(axis=1)
    matters &= ~((low < eye) & (eye < high)).all(axis=1)
    low, high, span = low[matters], high[matters], (ends - eye)[:, None]
    span = np.where(span == 0, 1e-9, span)
    one, other = (low - eye) / span, (high - eye) / span  # indexed [line, creature, axis]
    enters, leaves = np.minimum(one, other).max(axis=2), np.maximum(one, other).min(axis=2)
    holds_end = ((low - margin <= ends[:, None]) & (ends[:, None] <= high + margin)).all(axis=2)
    return np.asarray(((enters < leaves) & (enters > 0) & (enters < 1) & ~holds_end).any(axis=1))
