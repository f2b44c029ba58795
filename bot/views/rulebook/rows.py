"""A topic for each row of the rules' own tables, with whatever `data/rows.toml` adds to it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from bot.game.describe_zone import hazard_rule
from bot.rules.model.modifiers import Row
from bot.rules.model.zone import Zone, ZoneEffect
from bot.rules.options import Edition
from bot.rules.srd.conditions import in_edition, title_of
from bot.rules.srd.spells import Spell, spells_of
from bot.views.rulebook.prose import Entry, entries
from bot.views.rulebook.topic import BOOK_TITLES, Line, Topic

SPELL_SECTIONS: dict[Edition, str] = dict.fromkeys(BOOK_TITLES, "Spell descriptions")

_EFFECTS: dict[ZoneEffect, str] = {
    "difficult": "It is Difficult Terrain.",
    "half-speed": "Speed is halved inside.",
    "obscured": "It blocks sight.",
    "thick": "Each foot costs 4 ft, so 20 ft a square.",
    "solid": "Nothing passes through it.",
    "wind": "Each foot against the wind costs 2 ft.",
}
_UNDERFOOT: dict[ZoneEffect, str] = {"difficult": "Its ground is Difficult Terrain."}


def effect_topics(
    table: Mapping[str, Row], sections: dict[Edition, str], example: str
) -> list[Topic]:
    """`example` has `{}` for the row's name."""

    def topic(key: str, row: Row) -> Topic:
        lines = _by_edition(lambda edition: [in_edition(row, edition).summary])
        return _topic(key, title_of(key), lines, sections, example.format(key))

    return [topic(key, row) for key, row in table.items()]


def spell_topics() -> list[Topic]:
    """Return a topic for each spell whose area goes on acting on movement, sight or saves."""

    def topic(key: str, spell: Spell) -> Topic:
        lines = _by_edition(lambda edition: _spell_lines(spells_of(edition).get(key)))
        if spell.spares == "side":
            lines += (Line("It spares the caster's side."),)
        where = {"wall": " at:F2 F8", "caster": " at:F6" if spell.is_pointed else ""}
        example = f"/cast spell:{spell.name}{where.get(spell.origin, ' at:F6')}"
        return _topic(key, spell.name, lines, SPELL_SECTIONS, example)

    spells = spells_of("2024").items()
    return [topic(key, spell) for key, spell in spells if spell.effects or spell.hazard]


def _topic(
    key: str, title: str, lines: tuple[Line, ...], sections: dict[Edition, str], example: str
) -> Topic:
    entry = entries("rows").get(key, Entry())
    added = entry.topic(title)
    return replace(
        added,
        srd=sections if entry.srd is None else added.srd,
        rules=lines + added.rules,
        example=added.example or example,
    )


def _by_edition(texts: Callable[[Edition], Iterable[str]]) -> tuple[Line, ...]:
    lines = []
    for new, old in zip(texts("2024"), texts("2014"), strict=True):
        apart = [Line(new, (("rules", "2024"),)), Line(old, (("rules", "2014"),))]
        lines += [Line(new)] if new == old else apart
    return tuple(line for line in lines if line.text)


def _spell_lines(spell: Spell | None) -> list[str]:
    if spell is None:
        return ["This edition's SRD has no such area.", "", ""]
    zone = spell.zone
    texts = _EFFECTS | (_UNDERFOOT if zone.tall and zone.slows_the_ground else {})
    effects = (texts[effect] for effect in zone.effects)
    hazard = hazard_rule(zone.hazard) if zone.hazard else ""
    return [" ".join([_shape(zone), *effects]), hazard, spell.note]


def _shape(zone: Zone) -> str:
    feet, flat = zone.size, zone.tall == 0
    text = {
        "sphere": f"A {feet}-ft radius",
        "cylinder": f"A {feet}-ft radius",
        "cube": f"A {feet}-ft {'square' if flat else 'cube'}",
        "cone": f"A {feet}-ft cone",
        "line": f"A line {feet} ft long and {zone.breadth} ft wide",
        "emanation": f"All within {feet} ft of its source",
    }[zone.shape]
    return text + (" on the ground." if flat else f", {zone.tall} ft high." if zone.tall else ".")
