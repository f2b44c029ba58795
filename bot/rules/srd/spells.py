"""The spells that `/zone` knows by name. A new one is a row here."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from bot.rules.model.zone import Hazard, Shape, Trigger, Zone, ZoneEffect
from bot.rules.options import Edition
from bot.rules.srd.conditions import key_of


@dataclass(frozen=True)
class Spell:
    zone: Zone
    changes_in_2014: dict[str, Any]
    spares_own_side: bool = False


def _due(text: str, *triggers: Trigger, once_a_turn: bool = False) -> Hazard:
    return Hazard(triggers, text, once_a_turn=once_a_turn)


def _lingering(text: str) -> Hazard:
    return _due(text, "cast", "enter-once", "end", once_a_turn=True)


def _spell(
    name: str,
    shape: Shape,
    size: int,
    *effects: ZoneEffect,
    tag: str = "",
    old: dict[str, Any] | None = None,
    spares_own_side: bool = False,
    **more: Any,
) -> Spell:
    tags = ("magic", tag) if tag else ("magic",)
    zone = Zone(id=0, name=name, shape=shape, size=size, effects=effects, tags=tags, **more)
    return Spell(zone, old or {}, spares_own_side)


_GUARDIANS = "Wisdom save, 3d8 Radiant or Necrotic (half on a success)"
_HALF = "(half on a success)"
_THORNS = Hazard(
    ("cast", "enter-once", "end"),
    f"Dexterity save, 7d8 Slashing {_HALF}",
    when_cast=f"Dexterity save, 7d8 Piercing {_HALF}",
)
_TENTACLES = "save, or 3d6 Bludgeoning and Restrained"
_HAIL = f"Bludgeoning and 4d6 Cold {_HALF}"
_LOCUSTS = f"Constitution save, 4d10 Piercing {_HALF}"
_GUST = "Strength save, or be pushed 15 ft along the line"
_STUCK, _SLIPS = "Dexterity save or Restrained", "Dexterity save or Prone"

_SPELLS = (
    _spell(
        "Spike Growth",
        "sphere",
        20,
        "difficult",
        tall=0,
        hazard=Hazard(("step",), "Piercing", (2, 4)),
    ),
    _spell("Plant Growth", "sphere", 100, "thick", tall=0),
    _spell(
        "Wall of Thorns",
        "line",
        60,
        "thick",
        "obscured",
        tall=10,
        hazard=replace(_THORNS, once_a_turn=True),
        old={"hazard": _THORNS},
    ),
    _spell(
        "Spirit Guardians",
        "emanation",
        15,
        "half-speed",
        hazard=_due(_GUARDIANS, "enter-once", "end", "arrive", "cast", once_a_turn=True),
        old={"hazard": _due(_GUARDIANS, "enter-once", "start")},
        spares_own_side=True,
    ),
    _spell(
        "Web",
        "cube",
        20,
        "difficult",
        tag="web",
        hazard=_due(_STUCK, "enter-once", "start"),
        old={"hazard": _due(_STUCK, "enter", "start")},
    ),
    _spell("Grease", "cube", 10, "difficult", tall=0, hazard=_due(_SLIPS, "cast", "enter", "end")),
    _spell(
        "Entangle",
        "cube",
        20,
        "difficult",
        tall=0,
        hazard=_due("Strength save or Restrained", "cast"),
    ),
    _spell(
        "Sleet Storm",
        "cylinder",
        20,
        "difficult",
        "obscured",
        tag="ice",
        tall=40,
        hazard=_due(f"{_SLIPS}, and its Concentration ends", "enter-once", "start"),
        old={"size": 40, "tall": 20, "hazard": _due(_SLIPS, "enter-once", "start")},
    ),
    _spell(
        "Black Tentacles",
        "cube",
        20,
        "difficult",
        tall=0,
        hazard=_lingering(f"Strength {_TENTACLES}"),
        old={"hazard": _due(f"Dexterity {_TENTACLES}", "enter-once", "start")},
    ),
    _spell(
        "Ice Storm",
        "cylinder",
        20,
        "difficult",
        tag="ice",
        tall=40,
        hazard=_due(f"Dexterity save, 2d10 {_HAIL}", "cast"),
        old={"hazard": _due(f"Dexterity save, 2d8 {_HAIL}", "cast")},
    ),
    _spell(
        "Insect Plague",
        "sphere",
        20,
        "difficult",
        hazard=_lingering(_LOCUSTS),
        old={"hazard": _due(_LOCUSTS, "cast", "enter-once", "end")},
    ),
    _spell(
        "Blade Barrier",
        "line",
        100,
        "difficult",
        tall=20,
        hazard=_lingering(f"Dexterity save, 6d10 Force {_HALF}"),
        old={"hazard": _due(f"Dexterity save, 6d10 Slashing {_HALF}", "enter-once", "start")},
    ),
    _spell(
        "Gust of Wind",
        "line",
        60,
        "wind",
        breadth=10,
        hazard=_due(_GUST, "cast", "end"),
        old={"hazard": _due(_GUST, "start")},
    ),
    _spell("Fog Cloud", "sphere", 20, "obscured"),
    _spell("Darkness", "sphere", 15, "obscured", tag="darkness"),
)
SPELLS = {key_of(spell.zone.name): spell for spell in _SPELLS}


def spell_zone(spell: Spell, edition: Edition) -> Zone:
    return replace(spell.zone, **spell.changes_in_2014) if edition == "2014" else spell.zone
