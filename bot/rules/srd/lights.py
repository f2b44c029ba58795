"""Every source of light in the SRDs."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib import resources

from bot.rules.model.light import Light
from bot.rules.options import Edition

# Darkness dispels a light spell of a lower level than this, and is lit by any other.
LEVEL_THAT_LIGHTS_DARKNESS = 3


@dataclass(frozen=True)
class LightSource:
    light: Light
    kind: str  # gear, spell, class feature, magic item or monster
    spell_level: int | None
    is_cone: bool


def _source(row: dict[str, str]) -> LightSource:
    level = int(row["spell_level"]) if row["spell_level"] else None
    is_strong = row["kind"] == "magic item" or (level or 0) >= LEVEL_THAT_LIGHTS_DARKNESS
    light = Light(
        name=row["name"],
        bright=int(row["bright"]),
        dim=int(row["dim"]),
        lights_magical_darkness=is_strong,
    )
    return LightSource(light, row["kind"], level, row["cone"] == "true")


@cache
def light_sources(edition: Edition) -> dict[str, LightSource]:
    """That edition's sources by name, and those that only the other edition has."""
    text = (resources.files("bot.rules") / "data/lights.tsv").read_text("utf-8")
    lines = (line for line in text.splitlines() if not line.startswith("#"))
    sources: dict[str, LightSource] = {}
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        if row["edition"] == edition or row["name"] not in sources:
            sources[row["name"]] = _source(row)
    return sources
