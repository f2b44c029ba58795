"""A stat block's parts as a reader found them, before they become a token's statistics."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bot.rules.model.size import Size


class Feature(NamedTuple):
    """One named trait or action."""

    name: str
    text: str


@dataclass(kw_only=True)
class StatBlock:
    """None is a part that was not found. `notes` tell the user what was assumed or left out."""

    name: str | None = None
    size: Size | None = None
    speeds: dict[str, int] = field(default_factory=dict)  # feet, by `Mode`'s values
    hover: bool = False
    strength: int | None = None
    dexterity: int | None = None
    initiative: int | None = None
    senses: str | None = None
    immunities: str = ""
    features: list[Feature] = field(default_factory=list)
    actions: str | None = None  # all the text of its actions, in which reach is found
    notes: list[str] = field(default_factory=list)
