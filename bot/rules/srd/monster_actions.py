"""The breath weapons, auras and other areas of the SRD's monsters."""

import csv
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib import resources
from typing import Any

import msgspec

from bot.rules.options import Edition
from bot.rules.srd.conditions import key_of
from bot.rules.srd.spells import Spell


def _action(row: dict[str, str], edition: Edition) -> Spell:
    facts: dict[str, Any] = {column: value for column, value in row.items() if value}
    for column in facts.keys() & {"effects", "tags"}:
        facts[column] = facts[column].split(",")
    if trigger := facts.pop("trigger", None):
        facts["hazard"] = {"triggers": [trigger], "text": f"DC {row['dc']} {row['save']} save"}
    return msgspec.convert(facts | {"only_in": edition}, Spell, strict=False)


@cache
def _table(edition: Edition) -> dict[str, dict[str, Spell]]:
    path = resources.files("bot.rules") / f"data/monster-actions-{edition}.tsv"
    lines = (line for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    table: dict[str, dict[str, Spell]] = defaultdict(dict)
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        monster = row.pop("monster")
        table[monster][key_of(row["name"])] = _action(row, edition)
    return dict(table)


@cache
def monster_actions(edition: Edition) -> Mapping[str, Mapping[str, Spell]]:
    """Return each monster's actions, by its name and then by `key_of` theirs.

    An action that only the other edition's table has is included, and its `only_in` says so.
    """
    own, other = _table(edition), _table("2014" if edition == "2024" else "2024")
    return {monster: other.get(monster, {}) | own.get(monster, {}) for monster in own | other}
