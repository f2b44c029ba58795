"""When a creature falls, and how much damage the fall does."""

from dataclasses import dataclass

from bot.rules.grid.ground import Terrain
from bot.rules.grid.masks import window
from bot.rules.grid.square import Position
from bot.rules.model.creature import Creature, Mode
from bot.rules.movement.speed import speeds
from bot.rules.scene import Scene

_MOST_DICE = 20
# A rise or drop of up to this is an ordinary step.
STEP_HEIGHT = 5


@dataclass(frozen=True)
class Fall:
    feet: int
    lands_at: int
    into_water: bool

    @property
    def dice(self) -> int:
        """How many d6 of damage the fall does."""
        return min(_MOST_DICE, self.feet // 10)


def has_hold(scene: Scene, creature: Creature, at: Position) -> bool:
    """Return whether there is a wall, a cliff or climbable terrain to cling to there."""
    board, (x, y, z, width, _) = scene.board, scene.body(creature, at)
    around = window(x - 1, y - 1, x + width + 1, y + width + 1)
    east, south = board.blocked
    return bool(
        board.solid[around].any()
        or board.heights[around].max() >= z
        or (board.kinds[window(x, y, x + width, y + width)] & Terrain.CLIMB.value).any()
        or east[window(x - 1, y, x + width, y + width)].any()
        or south[window(x, y - 1, x + width, y + width)].any()
    )


def can_stay_flying(scene: Scene, creature: Creature) -> bool:
    """Return whether the creature has a Fly Speed, and nothing makes it fall."""
    effect, fly = scene.effect(creature), speeds(scene, creature).get(Mode.FLY)
    if fly is None or effect.dead:
        return False
    if creature.speeds.hover or effect.stays_aloft:
        return True
    falls_anyway = effect.incapacitated and scene.edition_rules.incapacitated_fliers_fall
    return fly > 0 and not falls_anyway and not creature.has("prone")


def hovers(scene: Scene, creature: Creature) -> bool:
    can_hover = creature.speeds.hover or scene.effect(creature).stays_aloft
    return can_hover and can_stay_flying(scene, creature)


def fall_of(scene: Scene, creature: Creature) -> Fall | None:
    """Return the creature's fall if it is in the air with nothing to hold it up."""
    height = scene.height_of(creature)
    if height <= 0 or creature.mount is not None:
        return None
    effect = scene.effect(creature)
    holders = [scene.creatures.get(holder) for holder in creature.sources_of("grappled")]
    if any(holder and (creature.loose or scene.height_of(holder) > 0) for holder in holders):
        return None
    if creature.flying:
        if can_stay_flying(scene, creature):
            return None
    elif not (effect.dead or effect.falls_prone or creature.loose) and (
        effect.walks_on_ceilings or has_hold(scene, creature, creature.position)
    ):
        return None
    return drop(scene, creature)


def drop(scene: Scene, creature: Creature) -> Fall:
    """Return the fall from the creature's elevation to the ground under it."""
    floor = scene.floor_under(creature)
    return Fall(creature.elevation - floor, floor, scene.is_wet_under(creature, creature.at))
