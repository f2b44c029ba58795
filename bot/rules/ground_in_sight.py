"""The squares whose ground a creature sees, which is what lifts the fog."""

import hashlib
from collections.abc import Callable, Hashable

import numpy as np

from bot.rules.grid.board import Board, is_buried
from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Mask
from bot.rules.grid.masks import grown, squares_under, window
from bot.rules.grid.raycast import clear_of, in_line_from
from bot.rules.grid.square import SQUARE_FEET, TOLERANCE
from bot.rules.grid.wall_segments import CENTRE_X, CENTRE_Y, outline
from bot.rules.lighting import ranges_around
from bot.rules.model.creature import Creature
from bot.rules.model.light import Brightness
from bot.rules.options import Diagonals
from bot.rules.scene import Scene
from bot.rules.sight import range_in_darkness, range_in_magical_darkness


def ground_seen(scene: Scene, viewer: Creature) -> Mask:
    """The squares whose ground the viewer sees, with the rock or cloud at their edge.

    A creature always knows the ground next to it. Lines run to the centres of squares, and higher
    ground hides none.
    """
    board, eye, options = scene.board, scene.body(viewer), scene.options
    in_line = _squares_in_line(board, eye, options.sight_limit, options.diagonals)
    has_eyes = not scene.effect(viewer).blind and not is_buried(board, eye)
    if has_eyes and options.light != "dark" and not scene.obscuring:
        return in_line

    seen, opaque = in_line & ~board.solid, board.solid
    if not has_eyes:
        seen[:] = False
    elif options.light == "dark":
        lit = scene.lighting.levels != Brightness.DARK.value
        _add_range(lit, scene, eye, range_in_darkness(scene, viewer))
        seen &= lit
    if scene.obscuring:
        clouds, at_eye_level = _clouds(scene, viewer)
        seen &= ~clouds & _not_behind(at_eye_level, board, eye)
        opaque = opaque | clouds | at_eye_level
    if opaque.any():
        seen |= grown(seen) & opaque
    _add_range(seen, scene, eye, scene.senses_of(viewer).blindsight)
    seen[squares_beside(eye)] = True
    return np.asarray(seen & in_line)


def _clouds(scene: Scene, viewer: Creature) -> tuple[Mask, Mask]:
    """The squares with fog or darkness that it cannot pierce: on the ground, and at its height."""
    board, eye = scene.board, scene.body(viewer)
    pierced, on_the_ground, at_eye_level = np.zeros((3, *board.shape), bool)
    _add_range(pierced, scene, eye, range_in_magical_darkness(scene, viewer))
    for zone, area in scene.obscuring:
        is_darkness = "darkness" in zone.tags
        cloud = scene.lighting.still_dark(area) if is_darkness else area
        blocks = ~(pierced[area.place] & is_darkness)
        on_the_ground[area.place] |= cloud.holds(board.heights[area.place], SQUARE_FEET) & blocks
        at_eye_level[area.place] |= cloud.holds(eye.z, SQUARE_FEET) & blocks
    return on_the_ground, at_eye_level


def _not_behind(clouds: Mask, board: Board, eye: Body) -> Mask:
    """The squares that those clouds do not hide from the eye."""
    if clouds[squares_under(eye)].all():
        return np.zeros(board.shape, bool)
    clouds = clouds.copy()
    clouds[squares_under(eye)] = False  # a big creature looks out from its clear side
    digest = hashlib.sha256(np.packbits(clouds).tobytes()).digest()

    def trace() -> Mask:
        return clear_of(outline(clouds), board.shape, *_middle_of(eye), max(board.shape))

    return _remembered(board, ("not behind", eye.x, eye.y, eye.width, digest), trace)


def _middle_of(eye: Body) -> tuple[float, float]:
    spread = (eye.width - 1) / 2
    return eye.x + spread + CENTRE_X, eye.y + spread + CENTRE_Y


def _remembered(board: Board, question: Hashable, trace: Callable[[], Mask]) -> Mask:
    """Masks are kept packed, or on a large map one walk would empty the cache of all else."""
    packed = board.remember(question, lambda: np.packbits(trace()))
    return np.unpackbits(packed, count=board.kinds.size).reshape(board.shape).view(bool)


def _add_range(squares: Mask, scene: Scene, eye: Body, feet: int) -> None:
    """Add to a mask the squares within so many feet of that body."""
    if feet:
        place, ranges = ranges_around(scene.board, eye, feet, scene.options.diagonals)
        squares[place] |= ranges <= feet + TOLERANCE


def squares_beside(body: Body) -> tuple[slice, slice]:
    """The squares under a body and next to it."""
    return window(body.x - 1, body.y - 1, body.x + body.width + 1, body.y + body.width + 1)


def _squares_in_line(board: Board, eye: Body, feet: int, diagonals: Diagonals) -> Mask:
    """The squares that no wall hides, within so many feet unless that is 0."""

    def trace() -> Mask:
        radius = feet / SQUARE_FEET + eye.width if feet else max(board.shape)
        seen = in_line_from(board, *_middle_of(eye), radius, windows=False) & ~board.solid
        seen |= grown(seen) & board.solid
        if feet:
            place, ranges = ranges_around(board, eye, feet, diagonals)
            near = seen[place] & (ranges <= feet + TOLERANCE)
            seen[:], seen[place] = False, near
        seen[squares_under(eye)] = True
        return np.asarray(seen)

    return _remembered(board, ("in line", eye.x, eye.y, eye.width, feet, diagonals), trace)
