"""Plain, slow searches over `Movement.step`, to check the fast ones against."""

import heapq
from itertools import count

from bot.rules.grid.square import DIRECTIONS, Position, Square
from bot.rules.movement.square_flags import SquareFlag, level_of
from bot.rules.movement.steps import ON_FOOT, Obstacle
from bot.rules.pathfinding.astar import PartialRoute

LEVELS = range(-8, 13)  # beyond anything in a random scene


def start_of(movement):
    return PartialRoute(movement.mover.position, movement.spent, movement.odd_diagonal)


def steps_from(movement, gait, route, perch=None):
    """`perch` is a place on a wall that a climber may also step to."""
    for dx, dy in (*DIRECTIONS, (0, 0)):
        square = Square(route.at.x + dx, route.at.y + dy)
        if not movement.scene.board.ground.holds(square):
            continue
        if gait.on_surface:
            ends = [Position(*square, movement.floor(square))]
            ends += [perch] if perch and perch.square == square else []
        else:
            levels = [level_of(route.at.z) + dz for dz in (-1, 0, 1)]
            ends = [movement.place(square, level) for level in levels if level in LEVELS]
        for end in ends:
            step = movement.step(route.at, end, gait, route.spent, route.odd_diagonal)
            if end != route.at and not isinstance(step, Obstacle):
                yield step


def routes_from(movement, gait, starts, allows, rank, beats, perch=None):
    """Each route, best first, that no earlier one to the same place `beats`."""
    order, kept = count(), {}
    heap = sorted((rank(route), next(order), route) for route in starts)

    def is_beaten(route):
        return any(beats(rival, route) for rival in kept.get((route.at, route.odd_diagonal), ()))

    while heap:
        route = heapq.heappop(heap)[2]
        if is_beaten(route):
            continue
        kept.setdefault((route.at, route.odd_diagonal), []).append(route)
        yield route
        for step in filter(allows, steps_from(movement, gait, route, perch)):
            if not is_beaten(after := route.then(movement, step)):
                heapq.heappush(heap, (rank(after), next(order), after))


def is_legal(step):
    return step.affordable and not step.obstacle


def cost(route):
    return round(route.spent + route.penalty, 4)


def by_price(route):
    return cost(route), len(route.attackers), route.hazards, route.length


def by_safety(route):
    return len(route.attackers), route.hazards, cost(route), route.length


def costs_no_more(rival, route):
    return cost(rival) <= cost(route)


def no_riskier(rival, route):
    return rival.attackers <= route.attackers and rival.hazards <= route.hazards


def cheaper_or_as_safe(rival, route):
    return cost(rival) < cost(route) or no_riskier(rival, route)


def as_cheap_and_as_safe(rival, route):
    return costs_no_more(rival, route) and no_riskier(rival, route)


def cheapest_way(movement, gait, arrived, allows, perch=None):
    routes = routes_from(
        movement, gait, [start_of(movement)], allows, by_price, cheaper_or_as_safe, perch
    )
    return next((route for route in routes if arrived(route.at)), None)


def safest_way(movement, gait, arrived, perch=None):
    starts = [start_of(movement)]
    routes = routes_from(movement, gait, starts, is_legal, by_safety, as_cheap_and_as_safe, perch)
    return next((route for route in routes if arrived(route.at)), None)


def squares_in_range(movement, off_ground, *, safely):
    """Where it can stop: by flying, burrowing or diving first, if it does, and then on foot."""

    def allows(step):
        provokes = safely and movement.threats.provoked(step.start, step.end, flying=step.flying)
        return is_legal(step) and not provokes

    squares, starts = set(), [start_of(movement)]
    for gait in filter(None, (off_ground, ON_FOOT)):
        routes = list(routes_from(movement, gait, starts, allows, cost, costs_no_more))
        squares |= {
            w.at.square for w in routes if not movement.flags(w.at, gait) & SquareFlag.TAKEN
        }
        starts = [route for route in routes if route.at.z == movement.floor(route.at)]
    return squares - {movement.mover.at}
