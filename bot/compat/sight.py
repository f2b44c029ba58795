"""The released `perceives`, written with the rule in `bot.rules.sight`."""

from bot.rules.grid.distance import Body
from bot.rules.model.creature import Creature
from bot.rules.scene import Scene
from bot.rules.sight import Hindrance, Targets, hindrances


def perceives(scene: Scene, viewer: Creature, target: Creature | None, body: Body) -> bool:
    """Whether the viewer would see that body, if no wall or ground were in the way."""
    found = hindrances(scene, viewer, Targets(scene, [(target, body)]))[0]
    return found in (Hindrance.NONE, Hindrance.TOTAL_COVER)
