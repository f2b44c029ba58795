"""The plainest searches over `Course.step`, to hold the quick ones against."""

import heapq
from itertools import count

from bot.rules.course import ON_FOOT, Obstacle
from bot.rules.footing import level_of
from bot.rules.price import Footing
from bot.rules.search import Way
from bot.rules.square import DIRECTIONS, Position, Square

LEVELS = range(-8, 13)  # beyond anything in a random scene


def start_of(course):
    return Way(course.mover.position, course.spent, course.odd_diagonal)


def steps_from(course, gait, way, perch=None):
    """`perch` is a place on a wall that a climber may also step to."""
    for dx, dy in (*DIRECTIONS, (0, 0)):
        square = Square(way.at.x + dx, way.at.y + dy)
        if not course.scene.board.ground.holds(square):
            continue
        if gait.on_surface:
            ends = [Position(*square, course.floor(square))]
            ends += [perch] if perch and perch.square == square else []
        else:
            levels = [level_of(way.at.z) + dz for dz in (-1, 0, 1)]
            ends = [course.place(square, level) for level in levels if level in LEVELS]
        for end in ends:
            step = course.step(way.at, end, gait, way.spent, way.odd_diagonal)
            if end != way.at and not isinstance(step, Obstacle):
                yield step


def ways_from(course, gait, starts, allows, rank, beats, perch=None):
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
        for step in filter(allows, steps_from(course, gait, way, perch)):
            if not is_beaten(after := way.then(course, step)):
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


def cheapest_way(course, gait, arrived, allows, perch=None):
    ways = ways_from(course, gait, [start_of(course)], allows, by_price, cheaper_or_as_safe, perch)
    return next((way for way in ways if arrived(way.at)), None)


def safest_way(course, gait, arrived, perch=None):
    starts = [start_of(course)]
    ways = ways_from(course, gait, starts, is_legal, by_safety, as_cheap_and_as_safe, perch)
    return next((way for way in ways if arrived(way.at)), None)


def squares_in_range(course, off_ground, *, safely):
    """Where it can stop: by flying, burrowing or diving first, if it does, and then on foot."""

    def allows(step):
        provokes = safely and course.threats.provoked(step.start, step.end, flying=step.flying)
        return is_legal(step) and not provokes

    squares, starts = set(), [start_of(course)]
    for gait in filter(None, (off_ground, ON_FOOT)):
        ways = list(ways_from(course, gait, starts, allows, cost, no_dearer))
        squares |= {w.at.square for w in ways if not course.footing(w.at, gait) & Footing.TAKEN}
        starts = [way for way in ways if way.at.z == course.floor(way.at)]
    return squares - {course.mover.at}
