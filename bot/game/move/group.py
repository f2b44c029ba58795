"""Several tokens in one command: a list of orders, or the party in marching order."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.move.planner import AlreadyThereError, Planner, new_budget
from bot.game.move.single import PressedButton, carry_out, check_plan, move, plan_or_refuse, stay
from bot.game.move.spending import carrier, is_exploring
from bot.game.parsing.routes import Unit, UnitUnknownError, read_route
from bot.game.parsing.tokens import exactly, find_token, the_one
from bot.game.permissions.tokens import check_runs, may_run
from bot.game.phrases import quoted
from bot.game.play import Play
from bot.game.state.encounter import Order, Token
from bot.game.state.events import Moved
from bot.game.turns.order import begin_early, check_turn
from bot.rules.grid.square import Square, parse_square
from bot.rules.model.creature import PARTY, Creature
from bot.rules.movement.free_space import room_for
from bot.rules.movement.speed import speeds_here
from bot.rules.pathfinding.budget import Budget
from bot.rules.pathfinding.router import Stride

_EXAMPLE = "Part the orders with semicolons, each a token and then its route: GO1 D4; GO2 Aria."


def move_several(play: Play, text: str, unit: Unit | None, *, end: bool) -> None:
    """All or none, since a refusal stores nothing."""
    orders = [order.strip() for order in re.split(r"[;\n]", text) if order.strip()]
    if not 1 <= len(orders) <= limits.ORDERS:
        raise RefusedError(f"Give from 1 to {limits.ORDERS} orders. {_EXAMPLE}")
    budget, parts = new_budget(play), []
    for typed in orders:
        with _naming(typed):
            token, route = _split(play, typed)
            if any(_is_an_order(play, piece) for piece in route.split(",")[1:]):
                raise RefusedError(_EXAMPLE)
            check_turn(play, check_runs(play, token), in_a_row=True)
        parts.append((typed, token, Order(to=route, unit=unit, route="cheapest", end=end)))
    tokens = list({token.id: token for _, token, _ in parts}.values())
    if end:
        begin_early(play, tokens)
    for typed, token, order in parts:
        with _naming(typed):
            try:
                _go(play, play.token(token), order, budget, len(parts))
            except AlreadyThereError:
                stay(play, token, order)


@contextmanager
def _naming(order: str) -> Iterator[None]:
    try:
        yield
    except UnitUnknownError:
        raise
    except RefusedError as error:
        raise RefusedError(f"Nobody has moved. In {quoted(order)}: {error}") from None


def _split(play: Play, typed: str) -> tuple[Token, str]:
    """The token is the longest run of first words that names one."""
    words = re.sub(r":\s|\s(?:to|->|>|→)\s", " ", typed, count=1).split()
    if len(words) < 2:
        raise RefusedError(_EXAMPLE)
    for count in range(min(len(words) - 1, limits.NAME), 0, -1):
        name = " ".join(words[:count])
        if found := exactly(play.view.tokens.values(), name):
            return the_one(found, name), " ".join(words[count:])
    return find_token(play.view, words[0]), " ".join(words[1:])


def _is_an_order(play: Play, text: str) -> bool:
    """After a comma, `GO2 E1` would pass for two more waypoints, and send the wrong token."""
    words = text.split()
    square = parse_square(words[0]) if words else None
    if square and play.view.ground.holds(square):
        return False
    names = (" ".join(words[:count]) for count in range(1, min(len(words), limits.NAME)))
    return any(exactly(play.view.tokens.values(), name) for name in names)


def _go(play: Play, token: Token, order: Order, budget: Budget, walkers: int = 1) -> None:
    planner = Planner(play, token, budget)
    plan = plan_or_refuse(planner, order)
    check_plan(planner, plan)
    carry_out(play, plan, walkers=walkers)


def lead(play: Play, order: Order) -> tuple[Token, Order, list[Token]]:
    """Who leads a march, by what order, and who follows. The nearest to the goal leads."""
    walkers, scene = _marchers(play), play.views.players_scene
    goal = _goal(walkers[0].at, [part.leg for part in read_route(play.view, order.to, order.unit)])
    able = [token for token in walkers if any(speeds_here(scene, token).values())]
    leader = _nearest_first(able or walkers, goal)[0]
    followers = _nearest_first([token for token in able if token is not leader], leader.at)
    return leader, replace(order, route=order.route or "safest", with_party=True), followers


def march(play: Play, order: Order) -> None:
    leader, order, _ = lead(play, order)
    budget = new_budget(play)
    _go(play, leader, order, budget)
    follow(play, leader, budget)


def march_on(play: Play, leader: Token, order: Order, pressed: PressedButton) -> None:
    """By a button on the leader's preview or refusal, such as `Open the door`."""
    _marchers(play)
    move(play, leader, order, pressed)
    follow(play, leader, new_budget(play))


def _marchers(play: Play) -> list[Token]:
    """The party, but for those who are carried or dragged along."""
    if not is_exploring(play):
        raise RefusedError(
            "The party moves as one only while exploring: /turns start mode:explore. Until then, "
            "name one token, or use /moves."
        )
    party = [t for t in play.view.tokens.values() if t.side == PARTY and not t.has("dead")]
    party = [token for token in party if play.is_seen(token)]
    if not any(may_run(play, token) for token in party):
        raise RefusedError("The party moves for a DM, or for a player with a token in it.")
    walkers = {each.id: each for each in (carrier(play, token) for token in party)}
    free = [t for t in walkers.values() if walkers.keys().isdisjoint(t.sources_of("grappled"))]
    return free or list(walkers.values())


def _nearest_first(tokens: list[Token], square: Square) -> list[Token]:
    return sorted(tokens, key=lambda t: (t.at.x - square.x) ** 2 + (t.at.y - square.y) ** 2)


def follow(play: Play, leader: Token, budget: Budget) -> None:
    """The rest fall in along the way that the leader took. `leader` is as it was before that."""
    trail = play.token(leader).trail
    earlier = play.before.tokens.get(leader.id) if play.before else None
    if trail is None or (earlier and trail == earlier.trail):
        return
    followers = _nearest_first([t for t in _marchers(play) if t.id != leader.id], leader.at)
    line = [*(each.at.square for each in reversed(trail.footfalls)), *(t.at for t in followers)]
    for follower in followers:
        room = room_for(play.known_scene(follower), play.token(follower), free=True)
        square = next(s for s in line if room[s.y, s.x] or s == follower.at)
        if square == follower.at:
            continue
        trial, order = play.fork(), Order(to=str(square), route="safest")
        try:
            _go(trial, play.token(follower), order, budget, len(followers))
            # One line is enough for each of those who follow.
            trial.events[len(play.events) :] = [
                replace(event, items=(), left="") if isinstance(event, Moved) else event
                for event in trial.events[len(play.events) :]
            ]
            play.adopt(trial)
        except RefusedError as error:
            play.tell(f"{follower.name} stays behind, at {follower.at}.", follower)
            play.tell_from_view(str(error), follower)


def _goal(start: Square, legs: list[Square | Stride | Creature]) -> Square:
    """Where the route ends. Bare directions count far, so that the one most that way leads."""
    goal, scale = start, limits.MAP_SIDE
    for leg in legs:
        if isinstance(leg, Stride):
            goal = Square(
                goal.x + leg.dx * leg.squares * scale, goal.y + leg.dy * leg.squares * scale
            )
        else:
            goal, scale = (leg if isinstance(leg, Square) else leg.at), 1
    return goal
