"""The spells that `/cast` and `/zone add` know, read from `data/spells.toml`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import resources
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.rules.model.light import Light
from bot.rules.model.look import Look
from bot.rules.model.zone import Hazard, Shape, Spread, Zone, ZoneEffect
from bot.rules.options import Edition
from bot.rules.srd.conditions import key_of
from bot.rules.srd.lights import light_sources

# point:    an area on a square within range.
# caster:   an emanation that moves with the caster, or a cone, line or cube that points from it.
# here:     an area around the caster that stays where it was cast.
# wall:     a row of squares within range.
# creature: one creature within range, and perhaps an emanation from it.
# teleport: the caster goes to a square within range.
Origin = Literal["point", "caster", "here", "wall", "creature", "teleport"]


class Spell(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A spell, or a monster's action or aura, as far as position matters. Lengths are in feet."""

    name: str
    only_in: Edition | None = None  # the one edition that these facts are from
    level: int | None = None  # None for a monster's action
    origin: Origin
    range: int = 0
    shape: Shape | None = None  # None if it has no area
    size: int = 0
    breadth: int = 5
    tall: int | None = None
    source_width: int = 1  # squares a side of the conjured thing that an emanation comes from
    places: int = 1  # how many such areas one casting can have
    spread: Spread = "straight"
    needs_sight: bool = False
    # A legendary action or a reaction comes on any turn. A trait works even for the dead.
    timing: Literal["own turn", "any turn", "always"] = "own turn"
    purpose: Literal["harm", "help", "other"] = "other"
    spares: Literal["nobody", "caster", "side"] = "nobody"
    save: str = ""  # the ability's full name
    dc: int | None = None
    push: int = 0  # how far a failed save pushes a creature
    condition: str = ""  # given to its one target, or to those in its area who fail the save
    lasts: bool = False  # its area stays on the map as a zone
    rounds: int | None = None
    concentration: bool = False
    effects: tuple[ZoneEffect, ...] = ()
    tags: tuple[str, ...] = ()
    hazard: Hazard | None = None
    light: Light | None = None  # in the data, `true` stands for its row in `lights.tsv`
    dispels: Literal["light", "darkness"] | None = None  # such spells, where its area meets them
    look: Look = "plain"
    note: str = ""  # what the table has to see to, since the bot does not
    lifts: int = 0  # how far one use raises or lowers its target

    @property
    def is_pointed(self) -> bool:
        """Whether it is a cone, line or cube that points away from the caster."""
        return self.origin == "caster" and self.shape != "emanation"

    @property
    def zone(self) -> Zone:
        """Its area, not yet placed. A spell without an area raises ValueError."""
        if self.shape is None:
            raise ValueError(f"{self.name} has no area.")
        return Zone(
            id=0,
            name=self.name,
            shape=self.shape,
            size=self.size,
            breadth=self.breadth,
            tall=self.tall,
            source_width=self.source_width,
            spread=self.spread,
            effects=self.effects,
            hazard=self.hazard,
            tags=("magic", *self.tags),
            light=self.light,
            look=self.look,
        )

    @property
    def on_an_object(self) -> "Spell":
        """A light spell as it is cast on something on the ground, instead of something carried."""
        return replace(self, origin="point", shape="emanation", lasts=True, condition="")


@cache
def _rows() -> dict[str, dict[str, Any]]:
    return tomllib.loads((resources.files("bot.rules") / "data/spells.toml").read_text("utf-8"))


@cache
def spells_of(edition: Edition) -> Mapping[str, Spell]:
    """Return the edition's spells, by `key_of` their names."""
    spells = {}
    for name, row in sorted(_rows().items()):
        facts = {key: value for key, value in row.items() if key != "2014"} | row.get(edition, {})
        if facts.get("only_in", edition) == edition:
            light = light_sources(edition)[name].light if facts.get("light") else None
            spells[key_of(name)] = msgspec.convert({"name": name, **facts, "light": light}, Spell)
    return spells


def area_spells_of(edition: Edition) -> dict[str, Spell]:
    """Return those of the edition's spells that have an area."""
    return {key: spell for key, spell in spells_of(edition).items() if spell.shape}
