"""Answers /range and /distance, which change nothing."""

from dataclasses import dataclass
from functools import partial

from bot.game.errors import RefusedError
from bot.game.move.plan import Plan
from bot.game.move.planner import Planner, movement_for, new_budget, prepare, route_options_for
from bot.game.move.single import plan_or_refuse
from bot.game.move.spending import carrier
from bot.game.play import Play
from bot.game.state.encounter import Order, Token
from bot.rules.cover import Cover, cover
from bot.rules.grid.distance import Body, range_between
from bot.rules.grid.ground import Mask
from bot.rules.grid.square import Feet, Square
from bot.rules.movement.steps import Movement
from bot.rules.pathfinding.budget import SearchTooLongError
from bot.rules.pathfinding.reachable import Range, gait_off_the_ground, range_of
from bot.rules.reach import Reach
from bot.rules.sight import Hindrance, why_unseen


@dataclass(frozen=True)
class Survey:
    movement: Movement
    squares: Range
    after: str  # what it has to do first, if anything


def survey(play: Play, token: Token) -> Survey:
    """Find every square that a token can still reach. While exploring, assume one turn's feet."""
    trial, budget = play.fork(), new_budget(play)
    planner = Planner(trial, token, budget)
    first = prepare(trial, token, Order(to=""))
    movement = _charged(trial, planner, token)
    route_options_for(movement, Order(to=""))  # for its refusal of one that has no speed at all
    is_prone = carrier(play, token).has("prone")
    may_dash = not movement.scene.effect(movement.mover).incapacitated
    reachable = partial(
        range_of, budget=budget, may_dash=may_dash, within=_known_ground(play, token)
    )
    try:
        squares = reachable(movement, gait_off_the_ground(movement))
        if first and is_prone:
            crawling = reachable(_charged(play, planner, token), None)
            squares = _either(squares, crawling)
    except SearchTooLongError:
        raise RefusedError(
            f"{token.name} can go too far to work it all out. Try a square: /move preview:true."
        ) from None
    return Survey(movement, squares, ("standing up" if is_prone else "slipping free") * bool(first))


def _known_ground(play: Play, token: Token) -> Mask | None:
    """Return the squares that a player's range may cross, or None if it may cross any."""
    if play.view.for_dm or play.view.explored is None:
        return None
    squares = play.view.explored.copy()
    squares[token.at.y, token.at.x] = True
    return squares


def _charged(play: Play, planner: Planner, token: Token) -> Movement:
    movement = movement_for(play, planner.scene(play), token, Order(to=""))
    if movement.allowance is None:
        return movement
    return Movement(movement.scene, movement.mover, provokes=movement.provokes)


def _either(one: Range, other: Range) -> Range:
    now = one.now | other.now
    safe_now = one.now & ~one.provokes | other.now & ~other.provokes
    safe_later = one.with_dash & ~one.provokes | other.with_dash & ~other.provokes
    with_dash = (one.with_dash | other.with_dash) & ~now
    return Range(now, with_dash, now & ~safe_now | with_dash & ~safe_later)


@dataclass(frozen=True)
class Measure:
    feet: Feet
    in_reach: bool
    cover: Cover
    perceived: bool
    walk: Plan | str  # or why there is none
    hindrance: Hindrance = Hindrance.NONE  # why it is not seen


def measure(play: Play, token: Token, target: Token | Square) -> Measure:
    """Work out the range, reach, cover, sight and walking cost from a token to a target."""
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
    hindrance = why_unseen(scene, token, other or body)
    return Measure(
        range_between(eye, body, scene.options.diagonals),
        bool(token.reaches) and reach.touches(body),
        cover(scene, token, body),
        hindrance is Hindrance.NONE,
        walk,
        hindrance,
    )
