"""What a viewer knows. Secrets are stripped here and nowhere else."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from bot.game.encounter import Absence, Artwork, Settings, Token, TurnMode
from bot.rules.board import board_of
from bot.rules.ground import Door, Ground, Mask
from bot.rules.scene import Scene
from bot.rules.zone import Zone


@dataclass(frozen=True, eq=False)
class Known:
    """The only form of an encounter that planners and views accept.

    For the table, hidden things are gone, a secret door is a wall, and what has never been seen
    is open ground. Under fog, `explored` is what may be drawn at all and `in_sight` what is seen
    now; a DM gets both too, beside the whole truth and the ids of the tokens that are `unseen`.
    """

    for_dm: bool
    name: str
    settings: Settings
    artwork: Artwork | None
    ground: Ground
    doors: tuple[Door, ...]
    tokens: Mapping[int, Token]
    zones: tuple[Zone, ...]
    mode: TurnMode
    round: int
    up: tuple[int, ...]
    dms: tuple[int, ...]
    absences: Mapping[int, Absence]
    explored: Mask | None = None
    in_sight: Mask | None = None
    unseen: frozenset[int] = frozenset()

    @cached_property
    def scene(self) -> Scene:
        return Scene(board_of(self.ground, self.doors), self.settings, self.tokens, self.zones)
