"""Zones and the areas of a cast, in the one form that the picture and the text map draw."""

from typing import NamedTuple

from bot.game.state.encounter import Token
from bot.rules.grid.ground import Mask
from bot.rules.model.look import Look
from bot.rules.model.zone import Zone

_LOOK_BY_TAG: dict[str, Look] = {"web": "web", "ice": "ice", "darkness": "darkness"}
_LOOK_BY_EFFECT: dict[str, Look] = {"thick": "plants", "wind": "wind", "obscured": "fog"}


class ShownArea(NamedTuple):
    """The part of a zone, or of a cast's area, that lies in the crop and has been explored."""

    name: str
    squares: Mask
    look: Look
    number: int  # its place among all of the viewer's areas, which is the same in every crop
    hidden: bool = False
    planned: bool = False
    caught: tuple[Token, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.name} (hidden)" if self.hidden else self.name


def look_of(zone: Zone) -> Look:
    """Return the zone's look. A zone stored without one gets it from its tags and effects."""
    if zone.look != "plain":
        return zone.look
    looks = [_LOOK_BY_TAG[tag] for tag in zone.tags if tag in _LOOK_BY_TAG]
    looks += [look for effect, look in _LOOK_BY_EFFECT.items() if effect in zone.effects]
    if zone.hazard and "step" in zone.hazard.triggers:  # thorns underfoot
        looks.append("plants")
    return looks[0] if looks else "plain"
