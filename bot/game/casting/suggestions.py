"""Aims to offer: the best ones, one that spares allies, and the nearest that works."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, islice

import numpy as np

from bot.game.battlemap.spell_walls import shortened
from bot.game.casting.aiming import WANTED, Place
from bot.game.casting.plan import CastPlan, CastProblem, is_on_side
from bot.game.casting.planner import CastPlanner
from bot.game.parsing.places import find_places
from bot.game.state.encounter import Token
from bot.rules.grid.distance import Body
from bot.rules.grid.square import SQUARE_FEET, Position, Square
from bot.rules.movement.free_space import room_for
from bot.rules.shapes.walls import squares_through, wall_length
from bot.rules.srd.spells import Spell
from bot.rules.targeting.obstacles import aim_obstacles
from bot.rules.targeting.ranking import ranked_aims

MOST_AIMS = 3
_MOST_PLANNED = 15
_TRIES_FOR_ONE_GROUP = 3
_MOST_WALL_ENDS = 8
_SQUARES_AT_ONCE = 400
_MOST_SQUARES = 4_000

# Where to aim, at what height if in the air, and the ids of those whom that should catch.
_Candidate = tuple[list[Place], int | None, frozenset[int]]


def can_suggest_aims(spell: Spell) -> bool:
    """Return whether whom it catches decides where it should go. Not so for a barrier."""
    return spell.origin != "teleport" and "solid" not in spell.effects


def best_aims(planner: CastPlanner, named: Iterable[Token] = ()) -> list[CastPlan]:
    """Return up to three aims that catch the most enemies and no allies, each of other enemies.

    For a helpful area, they are those that catch the most allies. Those `named` count for more.
    """
    worth = _favouring(planner, named)
    if planner.spell.origin == "creature":
        near = (planner.plan_at([token]) for token in _nearest(planner, worth)[:_MOST_PLANNED])
        legal = (plan for plan in near if not (plan.aiming.problem or plan.allies_at_risk))
        return sorted(legal, key=lambda plan: -len(plan.caught))[:MOST_AIMS]
    plans = _verified(planner, worth, _candidates(planner, worth))
    return sorted(islice(plans, MOST_AIMS), key=lambda plan: -_score(plan, worth))


def aim_that_spares_allies(planner: CastPlanner, plan: CastPlan) -> CastPlan | None:
    """Return the aim near the plan's that catches no ally, and the most of the same enemies."""
    square = plan.aiming.square
    if square is None or planner.spell.origin == "creature":
        return None
    worth = _favouring(planner, plan.caught)
    return next(_verified(planner, worth, _candidates(planner, worth, square)), None)


def _favouring(planner: CastPlanner, tokens: Iterable[Token]) -> dict[int, int]:
    """Return what each creature is worth, with those of `tokens` that are wanted worth the most."""
    worth = planner.aimer.worth()
    for token in tokens:
        if worth.get(token.id, 0) > 0:
            worth[token.id] *= WANTED
    return worth


def _score(plan: CastPlan, worth: Mapping[int, int]) -> int:
    return sum(worth.get(token.id, 0) for token in plan.caught)


def _nearest(planner: CastPlanner, worth: Mapping[int, int]) -> list[Token]:
    wanted = (planner.view.tokens[key] for key, value in worth.items() if value > 0)
    return sorted(wanted, key=lambda each: planner.view.scene.range_between(planner.caster, each))


def _candidates(
    planner: CastPlanner, worth: Mapping[int, int], near: Square | None = None
) -> Iterator[_Candidate]:
    view = planner.view
    if planner.spell.origin == "wall":
        yield from _walls(planner, worth)
        return
    for target, caught in ranked_aims(view.scene, planner.caster, planner.spell, worth, near=near):
        if isinstance(target, Position):
            yield [target.square], target.z, caught
        else:
            yield [view.tokens[target.id]], None, caught


def _walls(planner: CastPlanner, worth: Mapping[int, int]) -> list[_Candidate]:
    """Return the walls on one of the nearest enemies or from one to another, the best first."""
    view, ends = planner.view, [each.at for each in _nearest(planner, worth)[:_MOST_WALL_ENDS]]
    walls: list[_Candidate] = []
    for points in (*combinations(ends, 2), *((end,) for end in ends)):
        if wall_length(points, view.settings.diagonals) <= planner.spell.size:
            squares = set(squares_through(points))
            caught = frozenset(key for key in worth if view.tokens[key].at in squares)
            walls.append((list(points), None, caught))
    return sorted(walls, key=lambda wall: -sum(worth[key] for key in wall[2]))


def _verified(
    planner: CastPlanner, worth: Mapping[int, int], candidates: Iterable[_Candidate]
) -> Iterator[CastPlan]:
    """Plan the candidates in order, and yield those that are legal, safe and not outdone."""
    wanted = {key for key, value in worth.items() if value > 0}
    offered: list[set[int]] = []
    tries: Counter[frozenset[int]] = Counter()

    def is_worthwhile(caught: Iterable[int]) -> bool:
        group = wanted.intersection(caught)
        is_safe = planner.spell.purpose == "help" or not any(
            is_on_side(planner.caster, planner.view.tokens[key]) for key in caught
        )
        return bool(group) and is_safe and not any(group <= other for other in offered)

    for places, height, expected in candidates:
        if tries[expected] >= _TRIES_FOR_ONE_GROUP or not is_worthwhile(expected):
            continue
        tries[expected] += 1
        plan = planner.plan_at(places, height)
        caught = [token.id for token in plan.caught]
        if not plan.aiming.problem and is_worthwhile(caught):
            offered.append(wanted.intersection(caught))
            yield plan
        if tries.total() >= _MOST_PLANNED:
            return


def nearest_legal_aim(planner: CastPlanner, plan: CastPlan) -> CastPlan | None:
    """Return the aim nearest to a refused one that the spell can reach, if there is one."""
    spell, square = planner.spell, plan.aiming.square
    if square is None or not plan.aiming.problem or spell.origin == "creature":
        return None
    places = find_places(planner.play.view, plan.order.at)
    points = [place for place in places if isinstance(place, Square)]
    if plan.aiming.problem is CastProblem.TOO_LONG:
        return _shorter_wall(planner, points)
    if (nearest := _nearest_legal_square(planner, square)) is None:
        return None
    if spell.origin == "wall":
        dx, dy = nearest.x - square.x, nearest.y - square.y
        points = [Square(x + dx, y + dy) for x, y in points]
    else:
        points = [nearest if point == square else point for point in points]
    if not all(map(planner.view.ground.holds, points)):
        return None
    other = planner.plan_at(points)
    return None if other.aiming.problem else other


def _shorter_wall(planner: CastPlanner, points: list[Square]) -> CastPlan | None:
    """Return a wall that the spell is long enough for, kept from whichever end it can reach."""
    diagonals, feet = planner.view.settings.diagonals, planner.spell.size
    plans = [planner.plan_at(shortened(each, feet, diagonals)) for each in (points, points[::-1])]
    legal = next((plan for plan in plans if not plan.aiming.problem), None)
    return legal or nearest_legal_aim(planner, plans[0])


def _nearest_legal_square(planner: CastPlanner, wanted: Square) -> Square | None:
    scene, caster, spell = planner.aimer.checked, planner.caster, planner.spell
    usable = ~scene.board.solid
    if spell.origin == "teleport":
        usable = room_for(scene, caster, free=True)
        usable[caster.at.y, caster.at.x] = False
    ys, xs = np.nonzero(usable)
    reach = spell.range // SQUARE_FEET + caster.size.width - 1
    near = np.maximum(abs(xs - caster.at.x), abs(ys - caster.at.y)) <= reach
    xs, ys = xs[near], ys[near]
    order = np.argsort(np.hypot(xs - wanted.x, ys - wanted.y), kind="stable")[:_MOST_SQUARES]
    for start in range(0, len(order), _SQUARES_AT_ONCE):
        batch = order[start : start + _SQUARES_AT_ONCE]
        squares = [
            Square(x, y) for x, y in zip(xs[batch].tolist(), ys[batch].tolist(), strict=True)
        ]
        if spell.origin == "teleport":
            bodies = [planner.aimer.landing(square) for square in squares]
        else:
            bodies = [Body(*planner.aimer.on_the_ground(square)) for square in squares]
        if len(legal := np.flatnonzero(aim_obstacles(scene, caster, spell, bodies) == 0)):
            return squares[int(legal[0])]
    return None
