"""Questions about the map that change nothing: how far can it go, and how far is that."""

from dataclasses import dataclass

from bot.game import actions
from bot.game.encounter import Order, Token
from bot.game.moving import plan_or_refuse
from bot.game.plan import Plan
from bot.game.planning import Planner, course_for, manner_for, new_budget, prepare
from bot.game.play import Play
from bot.game.refusal import RefusedError
from bot.rules.budget import SearchTooLongError
from bot.rules.course import BURROWING, DIVING, FLYING, Course, Gait
from bot.rules.creature import Mode
from bot.rules.distance import Body, range_between
from bot.rules.range import Range, range_of
from bot.rules.reach import Reach
from bot.rules.sight import Cover, cover, is_buried, perceives
from bot.rules.square import Feet, Square


@dataclass(frozen=True)
class Survey:
    course: Course
    squares: Range
    after: str  # what it has to do first, if anything


def survey(play: Play, token: Token) -> Survey:
    """While exploring, what one turn's movement would reach."""
    trial, budget = play.fork(), new_budget(play)
    planner = Planner(trial, token, budget)
    first = prepare(trial, token, Order(to=""))
    course = _charged(trial, planner, token)
    manner_for(course, Order(to=""))  # for its refusal of one that has no speed at all
    is_prone = actions.carrier(play, token).has("prone")
    may_dash = not course.scene.effect(course.mover).incapacitated
    try:
        squares = range_of(course, _off_the_ground(course), budget, may_dash=may_dash)
        if first and is_prone:
            crawling = range_of(_charged(play, planner, token), None, budget, may_dash=may_dash)
            squares = _either(squares, crawling)
    except SearchTooLongError:
        raise RefusedError(
            f"{token.name} can go too far to work it all out. Try a square: /move preview:true."
        ) from None
    return Survey(course, squares, ("standing up" if is_prone else "slipping free") * bool(first))


def _charged(play: Play, planner: Planner, token: Token) -> Course:
    course = course_for(play, planner.scene(play), token, Order(to=""))
    return course if course.allowance is None else Course(course.scene, course.mover)


def _either(one: Range, other: Range) -> Range:
    now = one.now | other.now
    safe_now = one.now & ~one.provokes | other.now & ~other.provokes
    safe_later = one.with_dash & ~one.provokes | other.with_dash & ~other.provokes
    with_dash = (one.with_dash | other.with_dash) & ~now
    return Range(now, with_dash, now & ~safe_now | with_dash & ~safe_later)


def _off_the_ground(course: Course) -> Gait | None:
    scene, mover = course.scene, course.mover
    if scene.height_of(mover) < 0:
        return BURROWING if is_buried(scene.board, scene.body(mover)) else DIVING
    return FLYING if Mode.FLY in course.modes else None


@dataclass(frozen=True)
class Measure:
    feet: Feet
    in_reach: bool
    cover: Cover
    perceived: bool
    walk: Plan | str  # or why there is none


def measure(play: Play, token: Token, target: Token | Square) -> Measure:
    scene = play.view.scene
    if isinstance(target, Square):
        body = Body(*target, int(scene.board.heights[target.y, target.x]))
    else:
        body = scene.body(target)
    eye = scene.body(token)
    other = None if isinstance(target, Square) else target
    reach = Reach(scene, token, eye, max(token.reaches, default=0))
    walk: Plan | str
    try:
        order = Order(to=other.name if other else str(target), route="cheapest")
        walk = plan_or_refuse(Planner(play, token, new_budget(play)), order, other)
    except RefusedError as error:
        walk = str(error)
    return Measure(
        range_between(eye, body, scene.options.diagonals),
        bool(token.reaches) and reach.touches(body),
        cover(scene, token, body),
        perceives(scene, token, other, body),
        walk,
    )
