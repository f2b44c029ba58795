import numpy as np
import pytest
from msgspec.structs import replace

from bot.rules.grid.square import DIRECTIONS, Square
from bot.rules.movement.occupancy import in_the_way, may_share
from bot.rules.movement.square_flags import level_of
from bot.rules.movement.steps import BURROWING, FLYING, ON_FOOT, SKIMMING, Movement
from bot.rules.pathfinding.budget import Budget
from bot.rules.pathfinding.reachable import range_of
from bot.rules.pathfinding.router import NoRouteError, RouteOptions, Router, Stride
from bot.rules.reach import Reach
from tests.rules import reference
from tests.rules.chance import random_move
from tests.rules.reference import by_price, by_safety, is_legal

# The last three have a big mover leave uneven ground.
SEEDS = [*range(20), 20231, 20606, 50402]
SEEDS += [pytest.param(seed, marks=pytest.mark.slow) for seed in range(20, 400)]


def budget_for(movement):
    return Budget(movement.scene.board.kinds.size)


def random_order(movement, gait, rng):
    """A leg, its manner, the test for having arrived, and the perch on a wall if it is one."""
    scene, mover = movement.scene, movement.mover
    if len(scene.creatures) > 1 and rng.random() < 0.2:
        target = scene.creatures[2]
        closest = 0 if mover.reaches and may_share(scene, mover, target) else 5
        reach = Reach(scene, target, scene.body(target), max((closest, *mover.reaches)))

        def touches(at):
            stands = not gait.on_surface or at.z == movement.floor(at)
            return stands and reach.touches(movement.body(at)) and not in_the_way(scene, mover, at)

        return target, RouteOptions(gait), touches, None
    rows, columns = scene.board.shape
    square = Square(rng.randrange(columns), rng.randrange(rows))
    heights = {FLYING: [0, 5, 15], BURROWING: [0, -5]}.get(gait, [0] * 9 + [10 * gait.on_surface])
    height = rng.choice(heights)
    end = movement.place(square, level_of(movement.floor(square) + height))
    return square, RouteOptions(gait, height=height), end.__eq__, end if height else None


@pytest.mark.parametrize("seed", SEEDS)
def test_no_route_is_cheaper_safer_or_straighter_than_the_one_found(seed):
    movement, gait, rng = random_move(seed)
    leg, route_options, arrived, perch = random_order(movement, gait, rng)
    router = Router(movement, route_options, budget_for(movement))
    try:
        found = router.cheapest([leg])
    except NoRouteError:
        found = None

    def best(allows):
        return reference.cheapest_way(movement, gait, arrived, allows, perch)

    if legal := best(is_legal):
        assert found
        assert all(map(is_legal, found.steps))
        assert by_price(found) == by_price(legal)
        safest = reference.safest_way(movement, gait, arrived, perch)
        assert by_safety(router.safest([leg])) == by_safety(safest)
    elif other := best(lambda step: not step.obstacle) or best(lambda step: True):
        assert found
        assert bool(found.penalty) == bool(other.penalty)
        # Past its movement, which of several speeds pays for a step is not a matter of rule.
        if len(set(gait.modes) & set(movement.modes)) == 1:
            assert by_price(found) == by_price(other)
    else:
        assert not found
    if found:
        assert arrived(found.at)
        assert found.spent == pytest.approx(movement.spent + sum(s.price.feet for s in found.steps))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_range_is_exactly_the_squares_that_steps_can_pay_for(seed):
    movement, gait, _ = random_move(seed)
    off_ground, mover = None if gait.on_surface else gait, movement.mover
    dashing = replace(mover, turn=replace(mover.turn, dashes=mover.turn.dashes + 1))
    (now, safe_now), (far, safe_far) = (
        [reference.squares_in_range(each, off_ground, safely=safely) for safely in (False, True)]
        for each in (movement, Movement(movement.scene, dashing, movement.allowance))
    )

    found = range_of(movement, off_ground, budget_for(movement), may_dash=True)

    def squares(mask):
        return {Square(x, y) for y, x in np.argwhere(mask).tolist()}

    assert squares(found.now) == now
    assert squares(found.with_dash) == far - now
    assert squares(found.provokes) == (now - safe_now) | (far - now - safe_far)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_mix_of_legs_gives_one_unbroken_chain_of_steps(seed):
    movement, gait, rng = random_move(seed)
    (rows, columns), others = movement.scene.board.shape, [*movement.scene.creatures.values()][1:]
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
    route_options = RouteOptions(
        gait=rng.choice([None, gait]),
        on_the_ground=SKIMMING if gait is SKIMMING else ON_FOOT,
        climbing=rng.random() < 0.1,
        height=rng.choice([None, None, None, 0, 10, -5]),
    )
    router, routes = Router(movement, route_options, budget_for(movement)), []
    try:
        routes.append(router.cheapest(legs))
    except NoRouteError as refusal:
        routes.append(refusal.route)
    else:
        routes += filter(None, [router.safest(legs)])
        if route_options.height is not None:
            floor = movement.floor(routes[0].at)
            assert level_of(routes[0].at.z) == level_of(floor + route_options.height)
    for route in routes:
        at, spent, odd = movement.mover.position, movement.spent, movement.odd_diagonal
        for step in route.steps:
            assert step == movement.step(at, step.end, step.gait, spent, odd)
            at, spent, odd = step.end, step.spent, step.odd_diagonal
        assert (at, spent, len(route.steps)) == (route.at, route.spent, route.count)
