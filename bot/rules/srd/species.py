"""The size, Speed, senses and traits of each playable species."""

from dataclasses import dataclass

from bot.rules.model.size import Size
from bot.rules.options import Edition


@dataclass(frozen=True)
class Species:
    speed: int = 30
    darkvision: int = 0
    size: Size = Size.MEDIUM
    traits: tuple[str, ...] = ()


_NIMBLE = ("halfling-nimbleness",)
_2024 = {
    "Dragonborn": Species(darkvision=60),
    "Drow": Species(darkvision=120),
    "Dwarf": Species(darkvision=120),
    "Elf": Species(darkvision=60),
    "Gnome": Species(darkvision=60, size=Size.SMALL),
    "Goliath": Species(35),
    "Halfling": Species(size=Size.SMALL, traits=_NIMBLE),
    "High Elf": Species(darkvision=60),
    "Human": Species(),
    "Orc": Species(darkvision=120, traits=("adrenaline-rush",)),
    "Tiefling": Species(darkvision=60),
    "Wood Elf": Species(35, darkvision=60),
}
_2014 = {
    "Dragonborn": Species(),
    "Dwarf": Species(25, darkvision=60),
    "Elf": Species(darkvision=60),
    "Gnome": Species(25, darkvision=60, size=Size.SMALL),
    "Half-Elf": Species(darkvision=60),
    "Half-Orc": Species(darkvision=60),
    "Halfling": Species(25, size=Size.SMALL, traits=_NIMBLE),
    "Human": Species(),
    "Tiefling": Species(darkvision=60),
}

# A species that an edition lacks comes from the other.
SPECIES: dict[Edition, dict[str, Species]] = {"2024": _2014 | _2024, "2014": _2024 | _2014}
# Lineages that move and see as their species does.
LINEAGES = {
    "Hill Dwarf": "Dwarf",
    "Mountain Dwarf": "Dwarf",
    "Dark Elf": "Drow",
    "Forest Gnome": "Gnome",
    "Rock Gnome": "Gnome",
    "Lightfoot Halfling": "Halfling",
    "Stout Halfling": "Halfling",
}
SPECIES_TRAITS = frozenset(trait for each in SPECIES["2024"].values() for trait in each.traits)
