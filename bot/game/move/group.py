"""Several tokens in one command: a list of orders, or the party in marching order."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from msgspec.structs import replace

from bot.game import limits
from bot.game.errors import Reading, RefusedError, UnclearError, reading_part
from bot.game.move.plan import AlreadyThereError, Plan
from bot.game.move.planner import Planner, new_budget
from bot.game.move.single import (
    PressedButton,
    PreviewFirstError,
    carry_out,
    check_plan,
    move,
    plan_or_refuse,
    stay,
)
from bot.game.move.spending import carrier, is_exploring
from bot.game.parsing.orders import order_spans, read_order
from bot.game.parsing.route_vocabulary import OPTION_WORDS
from bot.game.parsing.routes import leg_text, parse_route
from bot.game.parsing.strides import Unit, UnitUnknownError
from bot.game.permissions.tokens import check_runs, may_run
from bot.game.phrases import listed, quoted
from bot.game.play import Play
from bot.game.state.encounter import MoveMode, Order, Token, Trail
from bot.game.state.events import Moved
from bot.game.turns.ending import has_sprung_a_trap
from bot.game.turns.order import begin_early, check_turn
from bot.rules.grid.square import SQUARE_FEET, Square, format_feet
from bot.rules.model.creature import PARTY, Creature
from bot.rules.movement.free_space import nearest_free, room_for
from bot.rules.movement.occupancy import in_the_way
from bot.rules.movement.speed import speeds_here
from bot.rules.movement.stairs import are_apart
from bot.rules.pathfinding.budget import Budget
from bot.rules.pathfinding.router import Stride


def move_several(play: Play, text: str, unit: Unit | None, *, end: bool) -> None:
    """Carries out the orders of /moves. It is all or none, since a refusal stores nothing."""
    budget, orders = new_budget(play), []
    for start, stop in order_spans(text):
        with _naming(text[start:stop]), reading_part(text, start, stop):
            token, offset = read_order(play.view, text[start:stop])
            check_turn(play, check_runs(play, token), in_a_row=True)
        orders.append((token, start, start + offset, stop))
    if end:
        begin_early(play, list({token.id: token for token, *_ in orders}.values()))
    planned: list[tuple[Plan, int, int]] = []
    for token, start, route, stop in orders:
        order = Order(to=text[route:stop], unit=unit, route="cheapest", end=end)
        with _naming(text[start:stop]), reading_part(text, route, stop):
            try:
                plan = _go(play, play.token(token), order, budget, len(orders))
                planned.append((plan, route, stop))
            except AlreadyThereError:
                stay(play, token, order)
    if any(plan.goal for plan, *_ in planned):
        raise _confirm_first(text, planned)


def _confirm_first(text: str, planned: list[tuple[Plan, int, int]]) -> UnclearError:
    """Returns the preview of every order. Confirm repeats them, with a square for each goal."""
    confirmed, lines = text, list[str]()
    for plan, start, stop in reversed(planned):
        verbs = [word for word in ("dash", "disengage") if getattr(plan.order, word)]
        verbs += [plan.order.mode] if plan.order.mode in OPTION_WORDS else []
        square = plan.path[-1].square
        if plan.goal:
            confirmed = " ".join([confirmed[:start], *verbs, f"{square}{confirmed[stop:]}"])
        attackers = listed(attacker.name for _, attacker in plan.attacks)
        risk = f"It provokes an opportunity attack from {attackers}." if attackers else ""
        way = f"{plan.path[0].square} → {square} for {format_feet(plan.feet)}"
        lines.insert(
            0, " ".join(filter(None, [f"{plan.token.name} would move {way}.", plan.goal, risk]))
        )
    message = "\n".join([*lines, "Nobody has moved yet."])
    return UnclearError(message, text, [Reading("Confirm", confirmed)])


@contextmanager
def _naming(order: str) -> Iterator[None]:
    """Makes a refusal say which order it is about."""
    try:
        yield
    except UnitUnknownError:
        raise
    except RefusedError as error:
        message = f"Nobody has moved. In {quoted(order)}: {error}"
        if isinstance(error, UnclearError):
            raise UnclearError(message, error.typed, error.readings) from None
        raise RefusedError(message) from None


def _go(play: Play, token: Token, order: Order, budget: Budget, walkers: int = 1) -> Plan:
    planner = Planner(play, token, budget)
    plan = plan_or_refuse(planner, order)
    check_plan(planner, plan)
    carry_out(play, plan, walkers=walkers)
    return plan


def lead(play: Play, order: Order) -> tuple[Token, Order, list[Token]]:
    """Returns who leads a march, by what order, and who follows. The nearest to its end leads.

    When the party is sent to one of its members, that member and those beside it stay put.
    """
    walkers, scene = _marchers(play), play.views.players_scene
    route = parse_route(play.view, order.to, order.unit)
    legs = [part.leg for part in route.parts] or list(route.goal.targets if route.goal else ())
    if host := _host(play, order):
        walkers = [token for token in walkers if scene.range_between(token, host) > SQUARE_FEET]
        if not walkers:
            raise AlreadyThereError(f"The party is with {host.name} already.")
        order = replace(order, to=" ".join(leg_text(leg, play.view) for leg in [*legs[:-1], host]))
    able = [token for token in walkers if any(speeds_here(scene, token).values())]
    leader = _nearest_first(able or walkers, _end_of(walkers[0].at, legs))[0]
    followers = _nearest_first([token for token in able if token is not leader], leader.at)
    return leader, replace(order, route=order.route or "safest", with_party=True), followers


def _host(play: Play, order: Order) -> Token | None:
    """Returns the member of the party that a march ends at, by name or by square."""
    try:
        parts = parse_route(play.view, order.to, order.unit).parts
    except UnclearError:  # the route of an old button, which has several readings by now
        return None
    end = parts[-1].leg if parts else None
    if isinstance(end, Creature):
        end = carrier(play, play.token(end.id)).at
    if not isinstance(end, Square):
        return None
    for member in _marchers(play):
        if all(0 <= end[axis] - member.at[axis] < member.size.width for axis in (0, 1)):
            return member
    return None


def march(play: Play, order: Order) -> None:
    """Moves the whole party, in marching order."""
    leader, order, _ = lead(play, order)
    if parse_route(play.view, order.to, order.unit).goal:
        raise PreviewFirstError
    budget, host = new_budget(play), _host(play, order)
    _go(play, leader, order, budget)
    follow(play, leader, budget, host, order.mode)


def march_on(play: Play, leader: Token, order: Order, pressed: PressedButton) -> None:
    """Moves the party by a button on the leader's preview or refusal, such as `Open the door`."""
    _marchers(play)
    host = _host(play, order)
    move(play, leader, order, pressed)
    follow(play, leader, new_budget(play), host, order.mode)


def _marchers(play: Play) -> list[Token]:
    """Returns the members of the party who walk: not those who are carried or dragged along."""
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


def follow(
    play: Play,
    leader: Token,
    budget: Budget,
    host: Token | None = None,
    mode: MoveMode | None = None,
) -> None:
    """Moves the rest of the party into line behind the leader, or else around the `host`.

    `leader` is the token as it was before it moved. They set off together, on what the party
    knows by then, unless something stops one of them short. They crawl if the leader did.
    """
    trail = play.token(leader).trail
    earlier = play.before.tokens.get(leader.id) if play.before else None
    if trail is None or (earlier and trail == earlier.trail):
        return
    followers = _nearest_first([t for t in _marchers(play) if t.id != leader.id], leader.at)
    line = [*(each.at.square for each in reversed(trail.footfalls)), *(t.at for t in followers)]
    landing = _since_the_stairs(trail)
    stopped: list[Token] = []
    missed: set[Square] = set()  # the way to these left a follower in another's space
    for follower in followers:
        scene = play.known_scene(follower)
        if host and scene.range_between(follower, host) <= SQUARE_FEET:
            continue
        room = room_for(scene, play.token(follower), free=True)
        around = nearest_free(scene, play.token(follower), host.at, follower.at) if host else []
        if landing and not host:  # there may be no line yet on this floor, so they gather
            around = [*landing, *nearest_free(scene, play.token(follower), line[0], landing[-1])]
        square = next(
            s for s in (*around, *line) if (room[s.y, s.x] and s not in missed) or s == follower.at
        )
        if square == follower.at:
            continue
        crawls = mode == "crawl" and not follower.flying
        order = Order(to=str(square), route="safest", mode="crawl" if crawls else None)
        _fall_in(play, follower, order, budget, len(followers), stopped)
        if (now := play.token(follower)).at != square:
            play.look_afresh()
            if has_sprung_a_trap(play, now):
                stopped.append(now)
            elif now.at != follower.at and in_the_way(play.known_scene(now), now, now.position):
                missed.add(square)
    play.look_afresh()


def _fall_in(
    play: Play, follower: Token, order: Order, budget: Budget, walkers: int, stopped: list[Token]
) -> None:
    """Moves one follower, or says why it stays behind."""
    trial = play.fork_unseen()
    try:
        if stopped:
            order = _short_of(stopped, Planner(trial, play.token(follower), budget).plan(order))
        _go(trial, play.token(follower), order, budget, walkers)
    except RefusedError as error:
        play.tell(f"{follower.name} stays behind, at {follower.at}.", follower)
        play.tell_from_view(str(error), follower)
        return
    # One line is enough for each of those who follow.
    trial.events[len(play.events) :] = [
        replace(event, items=(), left="") if isinstance(event, Moved) else event
        for event in trial.events[len(play.events) :]
    ]
    play.adopt(trial)


def _since_the_stairs(trail: Trail) -> list[Square]:
    """Returns the squares walked since the last stairs, the latest first, if any were taken."""
    squares = [each.at.square for each in reversed(trail.footfalls)]
    for count, (later, earlier) in enumerate(pairwise(squares), 1):
        if are_apart(later, earlier):
            return squares[:count]
    return []


def _short_of(stopped: list[Token], plan: Plan) -> Order:
    """Returns a follower's order, cut short so as not to join those who have stopped on a trap."""
    movement = plan.movement
    for index, step in enumerate(plan.steps):
        body = movement.body(step.end)
        if ahead := [token for token in stopped if movement.scene.body(token).overlaps(body)]:
            for count in range(index, 0, -1):
                if not in_the_way(movement.scene, plan.mover, plan.path[count]):
                    return replace(plan.order, to=str(plan.path[count].square))
            raise RefusedError(f"{ahead[0].name} has stopped in the way.")
    return plan.order


def _end_of(start: Square, legs: list[Square | Stride | Creature]) -> Square:
    """Returns where a route ends. Bare directions count far, so the token most that way leads."""
    goal, scale = start, limits.MAP_SIDE
    for leg in legs:
        if isinstance(leg, Stride):
            goal = Square(
                goal.x + leg.dx * leg.squares * scale, goal.y + leg.dy * leg.squares * scale
            )
        else:
            goal, scale = (leg if isinstance(leg, Square) else leg.at), 1
    return goal
