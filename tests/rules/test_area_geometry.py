"""Areas against plain, slow geometry on random boards, one 5-ft cube at a time."""

import itertools
import math
import random

import numpy as np
import pytest

from bot.rules.grid.board import board_of
from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Ground
from bot.rules.grid.square import Square
from bot.rules.model.creature import ENEMIES, Creature
from bot.rules.model.size import Size
from bot.rules.model.zone import Zone
from bot.rules.options import Options
from bot.rules.scene import Scene
from bot.rules.shapes.walls import squares_through
from bot.rules.srd.spells import spells_of
from bot.rules.targeting.caught import caught_by
from bot.rules.targeting.obstacles import aim_obstacles
from bot.rules.targeting.placing import cast_zone, placed_at, pointed_at
from bot.rules.targeting.ranking import ranked_aims
from bot.rules.zone_area import area_of

SIDE = 12
SQUARES = list(itertools.product(range(SIDE), repeat=2))
# A point within this many feet of an area's edge, or of a wall's end, may count either way.
HAIR = 0.05
WALL_HAIR = 0.6


def random_walls(rng):
    starts = [(rng.randrange(SIDE), rng.randrange(SIDE)) for _ in range(rng.randrange(7))]
    ways = [rng.choice([(0, 1), (1, 0)]) for _ in starts]
    lengths = [rng.randint(1, 4) for _ in starts]
    return [
        (x, y, min(SIDE, x + dx * length), min(SIDE, y + dy * length))
        for (x, y), (dx, dy), length in zip(starts, ways, lengths, strict=True)
    ]


def board_with(walls):
    return board_of(Ground.of(Ground.blank(SIDE, SIDE).cells, walls))


def is_blocked(start, end, walls, longer):
    """Whether the line crosses a wall, with each wall made that many feet longer at both ends."""
    for x1, y1, x2, y2 in walls:
        across, along = (0, 1) if x1 == x2 else (1, 0)
        line, low, high = (x1, y1, y2) if x1 == x2 else (y1, x1, x2)
        if (start[across] - line) * (end[across] - line) < 0:
            share = (line - start[across]) / (end[across] - start[across])
            met = start[along] + share * (end[along] - start[along])
            if low - longer / 5 <= met <= high + longer / 5:
                return True
    return False


def assert_matches(area, origin, walls, depth):
    """`depth(x, y, z)` is how many feet inside the shape a point is, with all three in feet."""
    for (x, y), z in itertools.product(SQUARES, range(0, 45, 5)):
        centre = (x + 0.5, y + 0.5)
        inside, touches = depth(5 * centre[0], 5 * centre[1], z + 2.5), area.touches(Body(x, y, z))
        if inside > HAIR and not is_blocked(origin, centre, walls, WALL_HAIR):
            assert touches, (x, y, z)
        elif inside < -HAIR or is_blocked(origin, centre, walls, -WALL_HAIR):
            assert not touches, (x, y, z)


@pytest.mark.parametrize("seed", range(30))
def test_an_area_from_a_corner(seed):
    rng = random.Random(seed)
    walls, size = random_walls(rng), rng.choice([5, 10, 15, 20, 30])
    shape, (x, y) = ("sphere", "cylinder", "cube")[seed % 3], rng.choice(SQUARES)
    z, tall = rng.choice([0, 0, 10, 25]), 20 if shape == "cylinder" else None

    def depth(east, south, up):
        east, south, up = east - 5 * x, south - 5 * y, up - z
        if shape == "cube":
            return min(east, south, up, size - east, size - south, size - up)
        if shape == "cylinder":
            return min(size - math.hypot(east, south), up, tall - up)
        # At the origin's own level, a sphere takes the squares that its circle does.
        return size - math.hypot(east, south, 0 if up == 2.5 else up)

    zone = Zone(id=1, name="Area", shape=shape, size=size, tall=tall)
    area = area_of(board_with(walls), zone, Body(x, y, z), "standard")
    assert_matches(area, (x + 0.011, y + 0.007), walls, depth)


@pytest.mark.parametrize("seed", range(60))
def test_an_area_that_points_from_a_creature_at_any_angle(seed):
    rng = random.Random(seed)
    walls, size = random_walls(rng), rng.choice([15, 30, 60])
    shape, breadth = ("cone", "line", "cube")[seed % 3], rng.choice([5, 10])
    (x, y), target = rng.sample(SQUARES, 2)
    z, target_z = rng.choice([(0, 0), (0, 0), (30, 0), (0, 20), (15, 15)])
    tip = np.array([5 * x + 2.5, 5 * y + 2.5, z + 2.5])
    aim = np.array([5.0 * (target[0] - x), 5.0 * (target[1] - y), target_z - z])
    axis = aim / np.linalg.norm(aim)
    sideways = np.cross([0, 0, 1], axis) / np.hypot(*axis[:2])
    upward, edge = np.cross(axis, sideways), 2.5 / float(abs(axis).max())
    half = (size if shape == "cube" else breadth) / 2
    middle = half - 2.5 if z == target_z else 0  # a level box rests on the creature's floor
    frame = [(*each.tolist(), float(each @ tip)) for each in (axis, sideways, upward)]

    def depth(east, south, height):
        along, aside, up = [a * east + b * south + c * height - zero for a, b, c, zero in frame]
        if shape == "cone":
            across = along / 2 - math.hypot(aside, up)
        else:
            across = min(half - abs(aside), half - abs(up - middle))
        return min(along - edge, edge + size - along, across)

    def depth_with_thin_parts(east, south, up):
        """Where a sloping shape is under 5 ft thick, it fills the cube that it passes through."""
        inside = depth(east, south, up)
        near = (depth(east, south, up + rise / 4) for rise in range(-10, 11))
        return 0 if inside < 0 and z != target_z and max(near) > -0.25 else inside

    zone = Zone(
        id=1, name="Area", shape=shape, size=size, breadth=breadth, follows=1, aim=tuple(aim)
    )
    area = area_of(board_with(walls), zone, Body(x, y, z), "standard")
    assert_matches(area, tip / 5, walls, depth_with_thin_parts)


@pytest.mark.parametrize("seed", range(20))
def test_a_sphere_that_spreads_around_corners_fills_what_is_joined_to_its_origin(seed):
    rng = random.Random(seed)
    walls, (x, y) = random_walls(rng) + random_walls(rng), rng.choice(SQUARES)
    round_part = {(i, j) for i, j in SQUARES if math.hypot(i + 0.5 - x, j + 0.5 - y) <= 4}
    joined = {(x, y)}
    for _ in round_part:
        joined |= {
            (i, j)
            for i, j in round_part - joined
            for a, b in joined & {(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)}
            if not is_blocked((a + 0.5, b + 0.5), (i + 0.5, j + 0.5), walls, 0)
        }
    zone = Zone(id=1, name="Area", shape="sphere", size=20, spread="corners")
    area = area_of(board_with(walls), zone, Body(x, y, 0), "standard")
    assert {square for square in SQUARES if area.touches(Body(*square, 0))} == joined


@pytest.mark.parametrize("size", [Size.MEDIUM, Size.LARGE, Size.HUGE, Size.GARGANTUAN])
@pytest.mark.parametrize("name", ["burning-hands", "lightning-bolt", "thunderwave"])
def test_at_any_angle_the_area_starts_next_to_its_caster_and_never_behind(name, size):
    caster = Creature(id=1, name="a", at=Square(4, 4), size=size)
    scene, middle = Scene(board_with([]), Options(), {1: caster}), 3.5 + size.width / 2
    ring = [(x, y) for x, y in SQUARES if max(abs(x - middle), abs(y - middle)) == middle - 3]
    for x, y in SQUARES:
        if max(abs(x - middle), abs(y - middle)) >= middle - 3:
            zone = pointed_at(scene, cast_zone(spells_of("2024")[name], caster), Square(x, y))
            covered = scene.area(zone)
            beside = [(i - middle, j - middle) for i, j in ring if covered[j, i]]
            assert beside
            assert all(i * (x - middle) + j * (y - middle) > 0 for i, j in beside)
            assert covered[y, x] or (x, y) not in ring


@pytest.mark.parametrize("seed", range(20))
def test_a_wall_runs_along_its_line_with_no_diagonal_gap(seed):
    start, end = (Square(*each) for each in random.Random(seed).sample(SQUARES, 2))
    squares, (dx, dy) = squares_through([start, end]), np.subtract(end, start)
    assert (squares[0], squares[-1]) == (start, end)
    assert all(math.dist(*pair) == 1 for pair in itertools.pairwise(squares))
    off_the_line = (abs((x - start.x) * dy - (y - start.y) * dx) for x, y in squares)
    assert max(off_the_line) <= (abs(dx) + abs(dy)) / 2  # the line touches each square


@pytest.mark.parametrize("seed", range(8))
def test_the_best_ranked_aim_is_as_good_as_any_found_by_trying_every_square(seed):
    rng = random.Random(seed)
    spell = spells_of("2024")[("shatter", "faerie-fire")[seed % 2]]
    creatures = {
        key: Creature(id=key, name="c", at=Square(*at), side=ENEMIES if key > 3 else "party")
        for key, at in enumerate(rng.sample(SQUARES, 14), 1)
    }
    scene, caster = Scene(board_with(random_walls(rng)), Options(), creatures), creatures[1]
    worth = {key: 1 if key > 3 else -100 for key in creatures}

    def score(place):
        return sum(
            worth[c.id] for c in caught_by(scene, placed_at(cast_zone(spell, caster), place))
        )

    places = [Body(x, y, 0) for x, y in SQUARES]
    legal = itertools.compress(places, aim_obstacles(scene, caster, spell, places) == 0)
    best = max(score(caster.position._replace(x=body.x, y=body.y)) for body in legal)
    assert score(next(ranked_aims(scene, caster, spell, worth)).target) == best
