"""The size, speeds, reach, senses and traits of every SRD monster."""

import csv
import re
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

from msgspec.structs import replace

from bot.rules.model.creature import Condition, Senses, Speeds
from bot.rules.model.size import Size
from bot.rules.options import Edition
from bot.rules.srd.lights import light_sources

_ALWAYS_INVISIBLE = ("Invisible Stalker",)


@dataclass(frozen=True)
class Monster:
    name: str
    edition: Edition
    facts: dict[str, Any]  # fields of a Creature


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _monster(row: dict[str, str], edition: Edition) -> Monster:
    def numbers(*columns: str) -> dict[str, int]:
        return {column: int(row[column]) for column in columns}

    def words(column: str) -> tuple[str, ...]:
        return tuple(filter(None, row[column].split(",")))

    speeds = numbers("walk", "climb", "swim", "fly", "burrow")
    facts = {
        "size": Size(row["size"]),
        "speeds": Speeds(**speeds, hover=row["hover"] == "true"),
        "reaches": tuple(map(int, words("reach"))),
        "strength": int(row["strength"]),
        # Only the modifier is recorded, so this is the higher of the two scores that give it.
        "dexterity": min(30, 11 + 2 * int(row["initiative"])),
        "initiative_modifier": int(row["initiative"]),
        "senses": Senses(**numbers(*Senses.__struct_fields__)),
        "traits": words("traits"),
        "immunities": words("condition_immunities"),
    }
    source = light_sources(edition).get(row["name"])
    if source and source.kind == "monster":
        facts["light"] = replace(source.light, name="Glow")
    if row["name"] in _ALWAYS_INVISIBLE:
        facts["conditions"] = (Condition("invisible"),)
    return Monster(row["name"], edition, facts)


@cache
def _bestiary(edition: Edition) -> dict[str, Monster]:
    text = (resources.files("bot.rules") / f"data/bestiary-{edition}.tsv").read_text("utf-8")
    lines = (line for line in text.splitlines() if not line.startswith("#"))
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return {_key(row["name"]): _monster(row, edition) for row in rows}


def find_monster(name: str, edition: Edition) -> Monster | None:
    """Return the monster from that edition, or failing that from the other.

    Letter case and punctuation do not matter.
    """
    key = _key(name)
    # The 2014 SRD lists shape-shifters only by form.
    for monsters in (_bestiary(edition), _bestiary("2014" if edition == "2024" else "2024")):
        for form in ("", "humanform", "vampireform"):
            if key + form in monsters:
                return monsters[key + form]
    return None


@cache
def monster_names() -> list[str]:
    return sorted({m.name for edition in ("2024", "2014") for m in _bestiary(edition).values()})
