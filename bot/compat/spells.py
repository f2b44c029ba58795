"""The table of spells in the form that 1.0 gave it: one zone, and what differs in 2014."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict, replace

from bot.rules.model.zone import Zone
from bot.rules.options import Edition
from bot.rules.srd.spells import area_spells_of


@dataclass(frozen=True)
class Spell:
    zone: Zone
    changes_in_2014: dict[str, Any]
    spares_own_side: bool = False


def _changes(new: Zone, old: Zone) -> dict[str, Any]:
    return {field: value for field, value in asdict(old).items() if value != getattr(new, field)}


_OLD = area_spells_of("2014")
SPELLS = {
    key: Spell(new.zone, _changes(new.zone, _OLD.get(key, new).zone), new.spares == "side")
    for key, new in area_spells_of("2024").items()
}


def spell_zone(spell: Spell, edition: Edition) -> Zone:
    return replace(spell.zone, **spell.changes_in_2014) if edition == "2014" else spell.zone
