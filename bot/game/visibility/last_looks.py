"""What each viewer saw when it last looked, so that one token's move does not repeat every look."""

from dataclasses import dataclass

import numpy as np

from bot.rules.grid.ground import Mask
from bot.rules.ground_in_sight import ground_seen
from bot.rules.model.creature import Creature
from bot.rules.scene import Scene
from bot.rules.sight import Hindrance, Targets, hindrances


@dataclass
class Look:
    """One viewer's sight of the ground, and the targets that it has failed to see."""

    ground: Mask
    _targets: Targets | None = None
    _unseen: Mask | None = None

    def still_unseen(self, scene: Scene, viewer: Creature, targets: Targets, among: Mask) -> Mask:
        """Which targets are not `among` those asked about, or not seen by the viewer."""
        unseen = np.zeros(len(among), bool)
        if self._targets and self._unseen is not None and len(self._unseen) == len(among):
            unseen = self._unseen & targets.same_as(self._targets)
        if (asked := among & ~unseen).any():
            unseen |= asked & (hindrances(scene, viewer, targets, asked) != Hindrance.NONE)
        self._targets, self._unseen = targets, unseen
        return unseen | ~among


class LastLooks:
    """The latest look of each viewer. One command's states share it."""

    def __init__(self) -> None:
        self._surroundings: object = None
        self._looks: dict[int, tuple[object, Look]] = {}

    def of(self, scene: Scene, viewers: list[Creature]) -> list[Look]:
        """A look for each viewer: its last one, if neither it nor its surroundings have changed."""
        if (surroundings := _surroundings(scene)) != self._surroundings:
            self._surroundings, self._looks = surroundings, {}
        for viewer in viewers:
            eyes = (scene.body(viewer), viewer.senses, scene.effect(viewer))
            if viewer.id not in self._looks or self._looks[viewer.id][0] != eyes:
                self._looks[viewer.id] = (eyes, Look(ground_seen(scene, viewer)))
        return [self._looks[viewer.id][1] for viewer in viewers]


def _surroundings(scene: Scene) -> tuple[object, ...]:
    """Everything that bears on sight, other than the viewer and the target."""
    clouds = [(zone, scene.origin_of(zone)) for zone, _ in scene.obscuring]
    lights = (scene.lights, scene.marks) if clouds or scene.options.light == "dark" else None
    return scene.board, scene.options, clouds, lights
