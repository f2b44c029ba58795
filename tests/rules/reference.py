"""The plainest searches over `Course.step`, to hold the quick ones against."""

import heapq
from itertools import count

from bot.rules.grid.square import DIRECTIONS, Position, Square
from bot.rules.movement.square_flags import SquareFlag, level_of
from bot.rules.movement.steps import ON_FOOT, Obstacle
from bot.rules.pathfinding.astar import PartialRoute

LEVELS = range(-8, 13)  # beyond anything in a random scene


def start_of(movement):
    return PartialRoute(movement.mover.position, movement.spent, movement.odd_diagonal)


def steps_from(movement, gait, way, perch=None):
    """`perch` is a place on a wall that a climber may also step to."""
    for dx, dy in (*DIRECTIONS, (0, 0)):
        square = Square(way.at.x + dx, way.at.y + dy)
        if not movement.scene.board.ground.holds(square):
            continue
        if gait.on_surface:
            ends = [Position(*square, movement.floor(square))]
            ends += [perch] if perch and perch.square == square else []
        else:
            levels = [level_of(way.at.z) + dz for dz in (-1, 0, 1)]
            ends = [movement.place(square, level) for level in levels if level in LEVELS]
        for end in ends:
            step = movement.step(way.at, end, gait, way.spent, way.odd_diagonal)
            if end != way.at and not isinstance(step, Obstacle):
                yield step


def ways_from(movement, gait, starts, allows, rank, beats, perch=None):
    """Each way, best first, that no earlier one to the same place `beats`."""
    order, kept = count(), {}
    heap = sorted((rank(way), next(order), way) for way in starts)

    def is_beaten(way):
        return any(beats(rival, way) for rival in kept.get((way.at, way.odd_diagonal), ()))

    while heap:
        way = heapq.heappop(heap)[2]
        if is_beaten(way):
            continue
        kept.setdefault((way.at, way.odd_diagonal), []).append(way)
        yield way
        for step in filter(allows, steps_from(movement, gait, way, perch)):
            if not is_beaten(after := way.then(movement, step)):
                heapq.heappush(heap, (rank(after), next(order), after))


def is_legal(step):
    return step.affordable and not step.obstacle


def cost(way):
    return round(way.spent + way.penalty, 4)


def by_price(way):
    return cost(way), len(way.attackers), way.hazards, way.length


def by_safety(way):
    return len(way.attackers), way.hazards, cost(way), way.length


def no_dearer(rival, way):
    return cost(rival) <= cost(way)


def no_riskier(rival, way):
    return rival.attackers <= way.attackers and rival.hazards <= way.hazards


def cheaper_or_as_safe(rival, way):
    return cost(rival) < cost(way) or no_riskier(rival, way)


def as_cheap_and_as_safe(rival, way):
    return no_dearer(rival, way) and no_riskier(rival, way)


def cheapest_way(movement, gait, arrived, allows, perch=None):
    ways = ways_from(
        movement, gait, [start_of(movement)], allows, by_price, cheaper_or_as_safe, perch
    )
    return next((way for way in ways if arrived(way.at)), None)


def safest_way(movement, gait, arrived, perch=None):
    starts = [start_of(movement)]
    ways = ways_from(movement, gait, starts, is_legal, by_safety, as_cheap_and_as_safe, perch)
    return next((way for way in ways if arrived(way.at)), None)


def squares_in_range(movement, off_ground, *, safely):
    """Where it can stop: by flying, burrowing or diving first, if it does, and then on foot."""

    def allows(step):
        provokes = safely and movement.threats.provoked(step.start, step.end, flying=step.flying)
        return is_legal(step) and not provokes

    squares, starts = set(), [start_of(movement)]
    for gait in filter(None, (off_ground, ON_FOOT)):
        ways = list(ways_from(movement, gait, starts, allows, cost, no_dearer))
        squares |= {w.at.square for w in ways if not movement.flags(w.at, gait) & SquareFlag.TAKEN}
        starts = [way for way in ways if way.at.z == movement.floor(way.at)]
    return squares - {movement.mover.at}
