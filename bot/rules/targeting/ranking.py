"""Ranking all of a spell's possible aims by whom they would catch.

Every aim is tried at once against the creatures' squares. That is an estimate, which leaves out
higher ground and the way around corners, so the caller measures the few aims that it keeps.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from bot.rules.grid.board import Board
from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.lines import stopped_lines, viewpoints
from bot.rules.grid.masks import footprint, grown, window
from bot.rules.grid.raycast import in_line_from
from bot.rules.grid.square import SQUARE_FEET, Position
from bot.rules.grid.wall_segments import CENTRE_X, CENTRE_Y, Numbers
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Zone
from bot.rules.scene import Scene
from bot.rules.shapes.pointed import aim_between
from bot.rules.shapes.solid import HALF_SQUARE, NUDGE_X, NUDGE_Y, Solid
from bot.rules.srd.spells import Spell
from bot.rules.targeting.obstacles import aim_obstacles
from bot.rules.targeting.placing import aims_at_squares, cast_zone
from bot.rules.zone_area import shape_of, squares_reached

# Past this many pairs of an aim and a creature's square, or a wall, aims are tried more sparsely.
_MOST_CREATURE_PAIRS, _MOST_WALL_PAIRS = 400_000, 16_000_000
_MOST_CHECKED_SINGLY = 500  # squares; of more, those far behind walls are dropped all at once
_WIDEST_TRACED = 20  # squares: a larger area is tried only this near, and without walls
_MOST_HEIGHTS = 3  # of flying creatures, at which an area is also tried in the air
_FARTHEST_POINTED = 20  # squares: aiming at those within it turns a line by under 3° at a time


class RankedAim(NamedTuple):
    """A place or a creature to aim at, and the ids of those whom that should catch."""

    target: Position | Creature
    caught: frozenset[int]


class _Crowd:
    """Some creatures, as arrays with an entry for each square that they fill."""

    def __init__(self, scene: Scene, creatures: list[Creature]) -> None:
        self.creatures = creatures
        self.bodies = [scene.bodies[each.id] for each in creatures]
        squares = [
            (body.x + x, body.y + y, body.z + HALF_SQUARE, body.z + body.tall - HALF_SQUARE)
            for body in self.bodies
            for x, y in footprint(body.width)
        ]
        xs, ys, self.bottoms, self.tops = np.array(squares).T
        self.xs, self.ys = xs.astype(int), ys.astype(int)
        counts = np.array([body.width**2 for body in self.bodies])
        self._firsts = np.cumsum(counts) - counts

    def inside(self, shape: Solid, z: Cells | int) -> Mask:
        """Return, by [aim, square], whether a shape whose origin is at height `z` holds it."""
        level = (self.bottoms <= z + shape.highest) & (self.tops >= z + shape.lowest)
        return np.asarray(shape.covers & level)

    def by_creature(self, hits: Mask) -> Mask:
        """Turn hits by [aim, square] into hits by [aim, creature]."""
        return np.logical_or.reduceat(hits, self._firsts, axis=1)


def ranked_aims(
    scene: Scene,
    caster: Creature,
    spell: Spell,
    worth: Mapping[int, int],
    *,
    required: Creature | None = None,
    near: tuple[float, float] | None = None,
) -> Iterator[RankedAim]:
    """Yield the legal aims of an area, from the highest total `worth` of those caught downward.

    Each catches `required`, or else a creature of positive worth. Ties go to the aim nearest to
    the point `near`, or else to the middle of those caught.
    """
    zone, start = cast_zone(spell, caster), scene.body(caster)
    reach = squares_reached(zone, start if spell.is_pointed else scene.origin_of(zone))
    centre, radius = start, reach + spell.range // SQUARE_FEET + start.width
    required_ids = {required.id} if required else set()
    if required:
        centre, radius = scene.bodies[required.id], 2 * reach
    creatures = [
        each
        for each in scene.creatures.values()
        if (each.id in worth or each.id in required_ids)
        and each.id != zone.follows
        and (zone.tall != 0 or scene.height_of(each) == 0)
        and max(abs(each.at.x - centre.x), abs(each.at.y - centre.y)) <= radius + each.size.width
    ]
    wanted_ids = required_ids or {key for key, value in worth.items() if value > 0}
    wanted = np.array([each.id in wanted_ids for each in creatures])
    if not wanted.any():
        return
    crowd, creature_targets = _Crowd(scene, creatures), []
    if spell.is_pointed:
        creature_targets = [each for each in creatures if worth[each.id] > 0]
        places, hits = _pointed(scene, zone, crowd, creature_targets)
    else:
        places, hits = _placed(scene, caster, spell, crowd, wanted)
    useful = np.flatnonzero(hits[:, wanted].any(axis=1))
    scores = hits[useful] @ np.array([worth.get(each.id, 0) for each in creatures])
    spots = places[useful, :2] + _offset_of_middle(zone)
    distances = np.hypot(*(spots - (near or _middles(crowd, hits[useful]))).T)
    is_in_the_air = places[useful, 2] != scene.board.heights[places[useful, 1], places[useful, 0]]
    is_a_square = useful >= len(creature_targets)
    for index in useful[np.lexsort((distances, is_in_the_air, is_a_square, -scores))].tolist():
        caught = frozenset(creatures[column].id for column in np.flatnonzero(hits[index]))
        if index < len(creature_targets):
            yield RankedAim(creature_targets[index], caught)
        else:
            yield RankedAim(Position(*places[index].tolist()), caught)


def _offset_of_middle(zone: Zone) -> float:
    """Return the squares from the top-left corner of an aim's square to the middle of its area."""
    if zone.is_pointed or zone.shape == "emanation":
        return zone.source_width / 2
    return zone.size / SQUARE_FEET / 2 if zone.shape == "cube" else 0


def _middles(crowd: _Crowd, hits: Mask) -> Numbers:
    centres = np.array([(b.x + b.width / 2, b.y + b.width / 2) for b in crowd.bodies])
    return np.asarray(hits @ centres / hits.sum(axis=1, keepdims=True))


def _sparse(places: Cells, crowd: _Crowd, walls: int = 0) -> Cells:
    """Keep every second place, or fewer, if there are too many to try."""
    load = max(len(crowd.xs) / _MOST_CREATURE_PAIRS, walls / _MOST_WALL_PAIRS)
    return places[:: 1 + int(len(places) * load)]


def _placed(
    scene: Scene, caster: Creature, spell: Spell, crowd: _Crowd, wanted: Mask
) -> tuple[Cells, Mask]:
    """Return the legal origins near wanted creatures, and whom each would catch."""
    board, zone, start = scene.board, cast_zone(spell, caster), scene.body(caster)
    origin = scene.origin_of(zone)
    reach, limit = zone.size // SQUARE_FEET + origin.width, spell.range // SQUARE_FEET
    open_squares, in_range = np.zeros(board.shape, bool), np.zeros(board.shape, bool)
    heights = set()
    for index in np.flatnonzero(wanted):
        open_squares[_around(crowd.bodies[index], min(reach, _WIDEST_TRACED))] = True
        if scene.height_of(crowd.creatures[index]) and zone.tall != 0:
            heights.add(crowd.bodies[index].z)
    in_range[_around(start, limit)] = True
    open_squares &= in_range & ~board.solid
    if np.count_nonzero(open_squares) > _MOST_CHECKED_SINGLY:
        open_squares &= _nearly_in_line(board, start, limit)
    ys, xs = np.nonzero(open_squares)
    levels: list[Cells | int] = [board.heights[ys, xs], *sorted(heights)[:_MOST_HEIGHTS]]
    rows = [np.column_stack(np.broadcast_arrays(xs, ys, z, 1, SQUARE_FEET)) for z in levels]
    corners = (start.x - limit, start.y - limit, start.x + limit, start.y + limit)
    places = _sparse(np.vstack(rows), crowd, len(board.walls_within(*corners, windows=True)))
    places = places[aim_obstacles(scene, caster, spell, places) == 0]

    east, south = crowd.xs - places[:, :1], crowd.ys - places[:, 1:2]
    shape = shape_of(zone, origin, east, south, scene.options.diagonals)
    hits = crowd.inside(shape, places[:, 2:3])
    inset = origin.width / 2 if zone.shape == "emanation" else 0
    origins = places[:, :2] + inset + (NUDGE_X, NUDGE_Y)
    for column in np.flatnonzero(hits.any(axis=0) & (reach <= _WIDEST_TRACED)):
        x, y = crowd.xs[column] + CENTRE_X, crowd.ys[column] + CENTRE_Y
        walls = board.walls_within(x - reach, y - reach, x + reach, y + reach, windows=True)
        if len(walls):
            aims = np.flatnonzero(hits[:, column])
            hits[aims, column] = ~stopped_lines(np.array([x, y]), origins[aims], walls)
    return places[:, :3], crowd.by_creature(hits)


def _nearly_in_line(board: Board, caster: Body, squares: int) -> Mask:
    """Return the squares next to one whose centre a line from a corner of the caster reaches."""
    eyes = viewpoints(board, caster, windows=True)[:4].tolist()
    masks = [in_line_from(board, x, y, squares + caster.width, windows=True) for x, y in eyes]
    return grown(np.logical_or.reduce(masks))


def _pointed(
    scene: Scene, zone: Zone, crowd: _Crowd, targets: list[Creature]
) -> tuple[Cells, Mask]:
    """Return where the targets and then the squares around the caster are, and whom each hits."""
    board, start = scene.board, scene.origin_of(zone)
    around = np.zeros(board.shape, bool)
    around[_around(start, min(_FARTHEST_POINTED, max(4, zone.size // SQUARE_FEET)))] = True
    around[_around(start, 0)] = False
    ys, xs = _sparse(np.argwhere(around), crowd).T
    bodies = [scene.bodies[each.id] for each in targets]
    at_targets = np.array([aim_between(start, body) for body in bodies])
    aims = np.vstack([at_targets, np.column_stack(aims_at_squares(scene, start, xs, ys))])
    squares = np.column_stack([xs, ys, board.heights[ys, xs]])

    east, south, aim = crowd.xs - start.x, crowd.ys - start.y, tuple(aims.T[:, :, None])
    hits = crowd.inside(shape_of(zone, start, east, south, scene.options.diagonals, aim), start.z)
    x, y = start.x + start.width / 2 + NUDGE_X, start.y + start.width / 2 + NUDGE_Y
    in_line = in_line_from(board, x, y, squares_reached(zone, start), windows=True)
    hits &= in_line[crowd.ys, crowd.xs] & aims.any(axis=1, keepdims=True)
    return np.vstack([np.array(bodies)[:, :3], squares]), crowd.by_creature(hits)


def _around(body: Body, squares: int) -> tuple[slice, slice]:
    far = body.width + squares
    return window(body.x - squares, body.y - squares, body.x + far, body.y + far)
