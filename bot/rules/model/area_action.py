"""A breath weapon or another area that was read from a creature's own stat block."""

from typing import Literal

from msgspec import Struct

from bot.rules.model.look import Look
from bot.rules.model.zone import Shape

Ability = Literal["Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma", ""]


class AreaAction(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Lengths are in feet. It starts at its user, or with a `range` is aimed at a point."""

    name: str
    shape: Shape
    size: int
    range: int = 0
    breadth: int = 5
    tall: int | None = None
    save: Ability = ""
    dc: int | None = None
    push: int = 0
    look: Look = "plain"
