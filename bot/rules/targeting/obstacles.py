"""What keeps a spell from the place that it is aimed at: range, total cover or lack of sight."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from bot.rules.grid.distance import Body, ranges_from
from bot.rules.grid.ground import Cells
from bot.rules.grid.lines import clear_lines, ground_between
from bot.rules.grid.masks import footprint
from bot.rules.grid.square import TOLERANCE
from bot.rules.model.creature import Creature
from bot.rules.scene import Scene
from bot.rules.sight import Targets, hindrances
from bot.rules.srd.spells import Spell


class AimObstacle(IntEnum):
    NONE = 0
    OUT_OF_RANGE = 1
    NO_CLEAR_PATH = 2
    UNSEEN = 3


def ranges_to(scene: Scene, caster: Creature, spell: Spell, places: Cells) -> Cells:
    """Return the feet to each place, a row with the fields of a `Body`. All have one size."""
    start = scene.body(caster)
    if spell.origin == "teleport":  # what counts is how far the caster goes
        start = Body(start.x, start.y, start.z)
    xs, ys, zs = places.T[:3]
    return np.asarray(ranges_from(start, xs, ys, zs, Body(*places[0]), scene.options.diagonals))


def aim_obstacles(
    scene: Scene,
    caster: Creature,
    spell: Spell,
    places: Sequence[Body] | Cells,
    creature: Creature | None = None,
) -> Cells:
    """Return the first `AimObstacle` for each place. `creature` is the target, if one is."""
    bodies = np.array(places, int).reshape(-1, len(Body._fields))
    found = np.zeros(len(bodies), np.uint8)
    if not len(bodies):
        return found
    too_far = ranges_to(scene, caster, spell, bodies) > spell.range + TOLERANCE
    found[too_far] = AimObstacle.OUT_OF_RANGE
    if spell.origin != "teleport" and len(left := np.flatnonzero(found == 0)):
        found[left[~_has_clear_path(scene, caster, bodies[left])]] = AimObstacle.NO_CLEAR_PATH
    if spell.needs_sight and len(left := np.flatnonzero(found == 0)):
        targets = Targets(scene, ((creature, Body(*row)) for row in bodies[left].tolist()))
        found[left[hindrances(scene, caster, targets) != 0]] = AimObstacle.UNSEEN
    return found


def _has_clear_path(scene: Scene, caster: Creature, bodies: Cells) -> Cells:
    """Return whether a line reaches each body past walls, windows and higher ground."""
    board, start = scene.board, scene.body(caster)
    squares = (bodies[:, None, :2] + footprint(bodies[0, 3])).reshape(-1, 2)
    clear = clear_lines(board, start, squares.astype(float), windows=True)
    clear &= ~board.solid[squares[:, 1], squares[:, 0]]
    return clear.reshape(len(bodies), -1).any(axis=1) & ~ground_between(board, start, bodies)
