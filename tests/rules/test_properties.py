import numpy as np
import pytest
from msgspec.structs import replace

from bot.rules.budget import Budget
from bot.rules.course import BURROWING, FLYING, ON_FOOT, SKIMMING, Course
from bot.rules.footing import level_of
from bot.rules.occupancy import in_the_way, may_share
from bot.rules.range import range_of
from bot.rules.reach import Reach
from bot.rules.route import Manner, NoRouteError, Router, Stride
from bot.rules.square import DIRECTIONS, Square
from tests.rules import reference
from tests.rules.chance import random_move
from tests.rules.reference import by_price, by_safety, is_legal

# The last three have a big mover leave uneven ground.
SEEDS = [*range(40), 20231, 20606, 50402]
SEEDS += [pytest.param(seed, marks=pytest.mark.slow) for seed in range(40, 400)]


def budget_for(course):
    return Budget(course.scene.board.kinds.size)


def random_order(course, gait, rng):
    """A leg, its manner, the test for having arrived, and the perch on a wall if it is one."""
    scene, mover = course.scene, course.mover
    if len(scene.creatures) > 1 and rng.random() < 0.2:
        target = scene.creatures[2]
        closest = 0 if mover.reaches and may_share(scene, mover, target) else 5
        reach = Reach(scene, target, scene.body(target), max((closest, *mover.reaches)))

        def touches(at):
            stands = not gait.on_surface or at.z == course.floor(at)
            return stands and reach.touches(course.body(at)) and not in_the_way(scene, mover, at)

        return target, Manner(gait), touches, None
    rows, columns = scene.board.shape
    square = Square(rng.randrange(columns), rng.randrange(rows))
    heights = {FLYING: [0, 5, 15], BURROWING: [0, -5]}.get(gait, [0] * 9 + [10 * gait.on_surface])
    height = rng.choice(heights)
    end = course.place(square, level_of(course.floor(square) + height))
    return square, Manner(gait, height=height), end.__eq__, end if height else None


@pytest.mark.parametrize("seed", SEEDS)
def test_r32_no_route_is_cheaper_safer_or_straighter_than_the_one_found(seed):
    course, gait, rng = random_move(seed)
    leg, manner, arrived, perch = random_order(course, gait, rng)
    router = Router(course, manner, budget_for(course))
    try:
        found = router.cheapest([leg])
    except NoRouteError:
        found = None

    def best(allows):
        return reference.cheapest_way(course, gait, arrived, allows, perch)

    if legal := best(is_legal):
        assert found
        assert all(map(is_legal, found.steps))
        assert by_price(found) == by_price(legal)
        safest = reference.safest_way(course, gait, arrived, perch)
        assert by_safety(router.safest([leg])) == by_safety(safest)
    elif other := best(lambda step: not step.obstacle) or best(lambda step: True):
        assert found
        assert bool(found.penalty) == bool(other.penalty)
        # Past its movement, which of several speeds pays for a step is not a matter of rule.
        if len(set(gait.modes) & set(course.modes)) == 1:
            assert by_price(found) == by_price(other)
    else:
        assert not found
    if found:
        assert arrived(found.at)
        assert found.spent == pytest.approx(course.spent + sum(s.price.feet for s in found.steps))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_range_is_exactly_the_squares_that_steps_can_pay_for(seed):
    course, gait, _ = random_move(seed)
    off_ground, mover = None if gait.on_surface else gait, course.mover
    dashing = replace(mover, turn=replace(mover.turn, dashes=mover.turn.dashes + 1))
    (now, safe_now), (far, safe_far) = (
        [reference.squares_in_range(each, off_ground, safely=safely) for safely in (False, True)]
        for each in (course, Course(course.scene, dashing, course.allowance))
    )

    found = range_of(course, off_ground, budget_for(course), may_dash=True)

    def squares(mask):
        return {Square(x, y) for y, x in np.argwhere(mask).tolist()}

    assert squares(found.now) == now
    assert squares(found.with_dash) == far - now
    assert squares(found.provokes) == (now - safe_now) | (far - now - safe_far)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_mix_of_legs_gives_one_unbroken_chain_of_steps(seed):
    course, gait, rng = random_move(seed)
    (rows, columns), others = course.scene.board.shape, [*course.scene.creatures.values()][1:]
    legs = [
        rng.choice(
            [
                Square(rng.randrange(columns), rng.randrange(rows)),
                Stride(*rng.choice(DIRECTIONS), 0, rng.randint(1, 2)),
                Stride(0, 0, rng.choice([1, -1]), 1),
                *others[:1],
            ]
        )
        for _ in range(rng.randint(1, 3))
    ]
    manner = Manner(
        gait=rng.choice([None, gait]),
        on_the_ground=SKIMMING if gait is SKIMMING else ON_FOOT,
        climbing=rng.random() < 0.1,
        height=rng.choice([None, None, None, 0, 10, -5]),
    )
    router, ways = Router(course, manner, budget_for(course)), []
    try:
        ways.append(router.cheapest(legs))
    except NoRouteError as refusal:
        ways.append(refusal.way)
    else:
        ways += filter(None, [router.safest(legs)])
        if manner.height is not None:
            floor = course.floor(ways[0].at)
            assert level_of(ways[0].at.z) == level_of(floor + manner.height)
    for way in ways:
        at, spent, odd = course.mover.position, course.spent, course.odd_diagonal
        for step in way.steps:
            assert step == course.step(at, step.end, step.gait, spent, odd)
            at, spent, odd = step.end, step.spent, step.odd_diagonal
        assert (at, spent, len(way.steps)) == (way.at, way.spent, way.count)
