"""The Frightened condition: no willing move may end closer to the source of the fear."""

from bot.rules.grid.distance import Body, range_between
from bot.rules.grid.square import TOLERANCE
from bot.rules.model.creature import Creature
from bot.rules.scene import Scene


def sources_of_fear(scene: Scene, mover: Creature) -> list[Creature]:
    """Return the creatures in the scene that the mover, or any of its riders, is Frightened of."""
    return [
        scene.creatures[source]
        for creature in (mover, *scene.riders_of(mover))
        for source in creature.sources_of("frightened")
        if source in scene.creatures
    ]


def is_closer(scene: Scene, source: Creature, before: Body, after: Body) -> bool:
    """Return whether `after` is at a shorter range from the source than `before` is."""
    body, diagonals = scene.bodies[source.id], scene.options.diagonals
    return range_between(after, body, diagonals) + TOLERANCE < range_between(
        before, body, diagonals
    )


def fears_approached(scene: Scene, mover: Creature, before: Body, after: Body) -> list[Creature]:
    """Return the sources of the mover's fear that going from one space to the other nears."""
    return [each for each in sources_of_fear(scene, mover) if is_closer(scene, each, before, after)]
