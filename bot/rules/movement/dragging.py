"""Where a grappled creature goes as its grappler moves."""

from collections.abc import Sequence
from itertools import chain, islice

from bot.rules.grid.distance import Body, range_between
from bot.rules.grid.square import DIRECTIONS, SQUARE_FEET, Position, Square
from bot.rules.model.creature import Creature
from bot.rules.movement.falling import STEP_HEIGHT
from bot.rules.movement.flag_layers import SquareFlags
from bot.rules.movement.free_space import rings
from bot.rules.movement.square_flags import GROUND, SquareFlag
from bot.rules.scene import Scene

_RINGS = 6  # how far from the end of stairs to look for room


def dragged_paths(
    scene: Scene, mover: Creature, path: Sequence[Position]
) -> dict[int, list[Position]]:
    """Return the path of each creature that the mover or its rider drags, by its id.

    Each path has one position for each position of the mover's.
    """
    moving_together = scene.moves_with(mover)
    standing = [
        scene.bodies[other.id]
        for other in scene.creatures.values()
        if other.id not in moving_together and not scene.effect(other).dead
    ]
    held = [scene.carrier(scene.creatures[key]) for key in sorted(moving_together)]
    paths: dict[int, list[Position]] = {}
    for creature in {each.id: each for each in held if each.id != mover.id}.values():
        follower, places = _Follower(scene, creature), [creature.position]
        for index in range(1, len(path)):
            ahead = [
                scene.body(scene.creatures[key], other_path[index])
                for key, other_path in paths.items()
            ]
            before, after = (scene.body(mover, path[i]) for i in (index - 1, index))
            aloft = after.z != scene.floor_under(mover, path[index].square)
            places.append(follower.follow(places[-1], before, after, standing + ahead, aloft))
        paths[creature.id] = places
    return paths


class _Follower:
    """One dragged creature, which is moved a step at a time."""

    def __init__(self, scene: Scene, creature: Creature) -> None:
        self._scene, self._creature = scene, creature
        self._square_flags = SquareFlags(scene, creature)

    def follow(
        self, at: Position, before: Body, after: Body, others: list[Body], aloft: bool
    ) -> Position:
        """Return where the creature ends up as its grappler steps from `before` to `after`.

        It keeps its offset if it can, or else trails into the squares that the grappler just left.
        """
        direction, rise = (after.x - before.x, after.y - before.y), after.z - before.z
        steps, diagonals = (
            self._square_flags.fit.steps.item(at.y, at.x),
            self._scene.options.diagonals,
        )

        def is_within(spot: Position, feet: float) -> bool:
            return range_between(self._body(spot), after, diagonals) <= feet

        def is_crowded(spot: Position) -> bool:
            return any(self._body(spot).overlaps(other) for other in others)

        if direction != (0, 0) and direction not in DIRECTIONS:  # it is brought along by stairs
            near_by = chain.from_iterable(
                islice(rings(self._scene.board, Square(after.x, after.y)), _RINGS)
            )
            landings = (self._place(x, y, after.z, False) for x, y in near_by)
            return next(
                (s for s in landings if s and not is_within(s, 0) and not is_crowded(s)), at
            )
        held_at = max(SQUARE_FEET, range_between(self._body(at), before, diagonals))
        if direction == (0, 0) or steps >> DIRECTIONS.index(direction) & 1:
            end = self._place(at.x + direction[0], at.y + direction[1], at.z + rise, aloft)
            if end and is_within(end, held_at) and not is_crowded(end):
                return end
        # Each of these covers a square just left. Over a drop, it hangs from the grappler there.
        width = self._creature.size.width
        for z, hanging in ((before.z, aloft), (after.z, True)):
            spots = (
                self._place(x, y, z, hanging)
                for x in range(before.x - width + 1, before.x + before.width)
                for y in range(before.y - width + 1, before.y + before.width)
            )
            if near := [
                s for s in spots if s and is_within(s, SQUARE_FEET) and not is_within(s, 0)
            ]:
                return min(
                    near, key=lambda s: (is_crowded(s), (s.x - at.x) ** 2 + (s.y - at.y) ** 2)
                )
        return at

    def _place(self, x: int, y: int, z: int, aloft: bool) -> Position | None:
        """Return the creature's position on that square, or None if it cannot go there."""
        fit = self._square_flags.fit
        if not (0 <= y < fit.widths.shape[0] and 0 <= x < fit.widths.shape[1] and fit.widths[y, x]):
            return None
        if self._square_flags.layer(GROUND)[y, x] & SquareFlag.CLOSED:
            return None
        floor = int(fit.floor[y, x])
        if aloft and z < floor and self._scene.is_wet_under(self._creature, Square(x, y)):
            return Position(x, y, z)
        if aloft:
            return Position(x, y, max(z, floor))
        return Position(x, y, floor) if abs(floor - z) <= STEP_HEIGHT else None

    def _body(self, at: Position) -> Body:
        return self._scene.body(self._creature, at)
