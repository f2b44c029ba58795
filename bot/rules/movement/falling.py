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
    if creature.mount is not None or _is_supported(scene, creature, set()):
        return None
    return drop(scene, creature)


def _is_supported(scene: Scene, creature: Creature, checked: set[int]) -> bool:
    """Return whether the creature stays up by itself, or hangs from a grappler that does.

    `checked` keeps creatures that grapple each other from holding each other up.
    """
    if _supports_itself(scene, creature):
        return True
    checked.add(creature.id)
    holders = [
        scene.carrier(scene.creatures[key])
        for each in (creature, *scene.riders_of(creature))
        for key in each.sources_of("grappled")
        if key in scene.creatures
    ]
    return any(
        holder.id not in checked
        and (creature.loose or scene.height_of(holder) > 0)
        and _is_supported(scene, holder, checked)
        for holder in holders
    )


def _supports_itself(scene: Scene, creature: Creature) -> bool:
    """Return whether the creature is on the ground, flying, or clinging to something."""
    if scene.height_of(creature) <= 0 or scene.effect(creature).hangs_in_the_air:
        return True
    if creature.flying:
        return can_stay_flying(scene, creature)
    effect = scene.effect(creature)
    can_grip = not (effect.dead or effect.falls_prone or creature.loose)
    return can_grip and (effect.walks_on_ceilings or has_hold(scene, creature, creature.position))


def drop(scene: Scene, creature: Creature) -> Fall:
    """Return the fall from the creature's elevation to the ground under it."""
    floor = scene.floor_under(creature)
    return Fall(creature.elevation - floor, floor, scene.is_wet_under(creature, creature.at))
