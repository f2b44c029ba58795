"""Who sees what. Fog, opportunity attacks, spells and /distance all ask here.

`hindrances` is the rule, for one viewer and many targets at once. The other functions put
particular questions to it. `ground_in_sight.py` applies the same senses to the ground.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np

from bot.rules.grid.board import is_buried
from bot.rules.grid.distance import Body, feet_above, level_range, squares_apart
from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.lines import ground_between, remembered_sight_lines
from bot.rules.grid.square import SQUARE_FEET, TOLERANCE, Position
from bot.rules.grid.wall_segments import runs
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Zone
from bot.rules.obscurement import passes_through
from bot.rules.options import Diagonals
from bot.rules.scene import Scene
from bot.rules.zone_area import Area


class Hindrance(IntEnum):
    """Why a target is not seen."""

    NONE = 0
    TOTAL_COVER = 1
    OBSCURED = 2  # by fog or magical darkness
    DARKNESS = 3
    INVISIBLE = 4  # or hiding
    BLINDED = 5
    TOO_FAR = 6  # for the `sight` setting


class Targets:
    """Creatures or bare spaces that may be seen, as arrays with an entry for each square filled."""

    def __init__(self, scene: Scene, targets: Iterable[tuple[Creature | None, Body]]) -> None:
        facts: list[int] = []
        for creature, body in targets:
            facts += body
            facts += (bool(creature and scene.is_invisible(creature)), is_buried(scene.board, body))
        self._facts = np.array(facts, int).reshape(-1, 7)
        self.bodies, widths = self._facts[:, :5], self._facts[:, 3]
        self.whose, nth = runs(np.zeros_like(widths), widths * widths)
        x, y, self.zs, width, self.tall, invisible, buried = self._facts[self.whose].T.copy()
        self.xs, self.ys = x + nth % width, y + nth // width
        self.invisible, self.buried = invisible.astype(bool), buried.astype(bool)

    def same_as(self, others: "Targets") -> Mask:
        """For each target, whether the other in its place in the list would be seen alike."""
        return np.asarray((self._facts == others._facts).all(axis=1))

    def on(self, squares: Mask) -> Mask:
        """Which of the targets stand on any of those squares."""
        found = np.zeros(len(self.bodies), bool)
        found[self.whose[squares[self.ys, self.xs]]] = True
        return found


def hindrances(
    scene: Scene,
    viewer: Creature,
    targets: Targets,
    among: Mask | None = None,
    *,
    lit: bool = False,
) -> Cells:
    """For each target, the `Hindrance` to the viewer's seeing it. One seen square is enough.

    Targets not `among` those asked about count as too far. With `lit`, they bring their own light.
    """
    board, eye, senses = scene.board, scene.body(viewer), scene.senses_of(viewer)
    xs, ys, zs = targets.xs, targets.ys, targets.zs
    feet = _feet(eye, scene.options.diagonals, xs, ys, zs, targets.tall)
    found = np.zeros(len(xs), np.uint8)

    needs_eyes = feet > senses.blindsight
    if scene.options.light == "dark" and not lit:
        in_the_dark = ~scene.lighting.reaches(xs, ys, zs, targets.tall)
        found[in_the_dark & (feet > range_in_darkness(scene, viewer))] = Hindrance.DARKNESS
    if not scene.effect(viewer).sees_invisible:
        found[targets.invisible & (feet > senses.truesight)] = Hindrance.INVISIBLE
    if scene.effect(viewer).blind:
        found[:] = Hindrance.BLINDED
    found *= needs_eyes
    if scene.options.sight_limit:
        found[feet > scene.options.sight_limit] = Hindrance.TOO_FAR
    if among is not None:
        found[~among[targets.whose]] = Hindrance.TOO_FAR

    # Tracing lines is slow, so it is done last, and only for the squares still in question.
    if scene.obscuring:
        left = np.flatnonzero((found <= Hindrance.DARKNESS) & needs_eyes)
        found[left[_obscured(scene, viewer, xs[left], ys[left], zs[left])]] = Hindrance.OBSCURED
    found[(found == 0) & (targets.buried | is_buried(board, eye))] = Hindrance.TOTAL_COVER
    if len(left := np.flatnonzero(found == 0)):
        clear = remembered_sight_lines(board, eye, xs[left], ys[left])
        clear[clear] = ~ground_between(board, eye, targets.bodies[targets.whose[left[clear]]])
        found[left[~clear]] = Hindrance.TOTAL_COVER

    least = np.full(len(targets.bodies), max(Hindrance), np.uint8)
    np.minimum.at(least, targets.whose, found)
    return least


def why_unseen(scene: Scene, viewer: Creature, target: Creature | Body) -> Hindrance:
    """What keeps the viewer from seeing a creature, or an empty space."""
    pair = (target, scene.body(target)) if isinstance(target, Creature) else (None, target)
    return Hindrance(hindrances(scene, viewer, Targets(scene, [pair]))[0])


def sees(scene: Scene, viewer: Creature, target: Creature | Body) -> bool:
    """Whether the viewer sees a creature, or an empty space."""
    return why_unseen(scene, viewer, target) is Hindrance.NONE


def sees_mover(
    scene: Scene, viewers: Sequence[Creature], mover: Creature, places: Sequence[Position]
) -> Mask:
    """Indexed [viewer, place]: whether the viewer would see the mover if it stood there."""
    rows = list(each_sees_mover(scene, viewers, mover, places))
    return np.array(rows, bool).reshape(len(viewers), len(places))


def each_sees_mover(
    scene: Scene, viewers: Sequence[Creature], mover: Creature, places: Sequence[Position]
) -> Iterator[Mask]:
    """The rows of `sees_mover` one by one, for a caller that may not need them all."""
    if scene.obscuring and scene.bears_on_sight(mover):
        # Its own cloud, or a light that darkness may stop, has to be worked out at each place.
        there = (scene.with_moved(mover, at) for at in places)
        answers = [[sees(each, v, each.creatures[mover.id]) for v in viewers] for each in there]
        yield from np.array(answers, bool).reshape(len(places), len(viewers)).T
        return
    targets = Targets(scene, ((mover, scene.body(mover, at)) for at in places))
    lit = scene.options.light == "dark" and scene.is_lit_by_own_light(mover)
    for viewer in viewers:
        yield hindrances(scene, viewer, targets, lit=lit) == 0


def needs_only_a_clear_line(scene: Scene, viewer: Creature, mover: Creature, feet: int) -> bool:
    """Whether nothing but walls could hide the mover within that range. This is quick to tell."""
    eye, limit = scene.body(viewer), scene.options.sight_limit
    if 0 < limit < feet or is_buried(scene.board, eye):
        return False
    if feet > SQUARE_FEET and not scene.board.is_flat:
        return False
    if feet <= scene.senses_of(viewer).blindsight:
        return True
    if scene.effect(viewer).blind or scene.is_invisible(mover):
        return False
    if scene.obscuring and scene.bears_on_sight(mover):
        return False
    if obscuring(scene, eye, feet // SQUARE_FEET + mover.size.width):
        return False
    return scene.options.light != "dark" or feet <= range_in_darkness(scene, viewer)


def obscuring(scene: Scene, eye: Body, squares: int) -> list[tuple[Zone, Area]]:
    """The zones that block sight and may lie within so many squares of that body."""
    return [
        (zone, space)
        for zone, space in scene.obscuring
        if space.place[1].start - eye.width - squares < eye.x < space.place[1].stop + squares
        and space.place[0].start - eye.width - squares < eye.y < space.place[0].stop + squares
    ]


def _feet(eye: Body, diagonals: Diagonals, xs: Cells, ys: Cells, zs: Cells, tall: Any) -> Cells:
    """The range to each place. It is never 0, so that a sense of 0 ft reaches nothing."""
    across, down = squares_apart(xs, 1, eye.x, eye.width), squares_apart(ys, 1, eye.y, eye.width)
    feet = np.maximum(level_range(across, down, diagonals), feet_above(zs, tall, eye))
    return np.asarray(np.maximum(feet, 1) - TOLERANCE)


def range_in_magical_darkness(scene: Scene, viewer: Creature) -> int:
    """How many feet it sees through magical darkness."""
    senses = scene.senses_of(viewer)
    return max(senses.truesight, senses.devils_sight)


def range_in_darkness(scene: Scene, viewer: Creature) -> int:
    """How many feet it sees where there is no light."""
    return max(scene.senses_of(viewer).darkvision, range_in_magical_darkness(scene, viewer))


def _obscured(scene: Scene, viewer: Creature, xs: Cells, ys: Cells, zs: Cells) -> Mask:
    """For each place, whether fog or magical darkness hides it from the viewer's eyes."""
    eye, pierces = scene.body(viewer), range_in_magical_darkness(scene, viewer)
    feet_to = partial(_feet, eye, scene.options.diagonals)

    def is_too_far(xs: Cells, ys: Cells, zs: Cells) -> Mask:
        return feet_to(xs, ys, zs, SQUARE_FEET) > pierces

    hidden = np.zeros(len(xs), bool)
    farthest = int(max(abs(xs - eye.x).max(initial=0), abs(ys - eye.y).max(initial=0)))
    for zone, area in obscuring(scene, eye, farthest + 1):
        if hidden.all():
            break
        left, is_darkness = np.flatnonzero(~hidden), "darkness" in zone.tags
        opaque = scene.lighting.still_dark(area) if is_darkness else area
        counts = is_too_far if is_darkness and pierces else None
        hidden[left] = passes_through(opaque, eye, xs[left], ys[left], zs[left], counts)
    return hidden
