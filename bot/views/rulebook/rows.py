"""A topic for each row of the rules' own tables, with whatever `data/rows.toml` adds to it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from bot.game.phrases import listed
from bot.rules.model.zone import Hazard, Trigger, Zone, ZoneEffect
from bot.rules.options import Edition
from bot.rules.srd.conditions import Row, in_edition, title_of
from bot.rules.srd.spells import SPELLS, Spell, spell_zone
from bot.views.rulebook.prose import Entry, entries
from bot.views.rulebook.topic import BOOK_TITLES, Line, Topic

SPELL_SECTIONS: dict[Edition, str] = dict.fromkeys(BOOK_TITLES, "Spell descriptions")

_EFFECTS: dict[ZoneEffect, str] = {
    "difficult": "It is Difficult Terrain.",
    "half-speed": "Speed is halved inside.",
    "obscured": "It blocks sight.",
    "thick": "Each foot costs 4 ft, so 20 ft a square.",
    "wind": "Each foot against the wind costs 2 ft.",
}
_UNDERFOOT: dict[ZoneEffect, str] = {"difficult": "Its ground is Difficult Terrain."}
_MOMENTS: dict[Trigger, str] = {
    "cast": "when it is cast",
    "step": "for each square moved into or within it",
    "enter": "on entering",
    "enter-once": "on a turn's first entry",
    "arrive": "when it moves over a creature",
    "start": "on starting a turn there",
    "end": "on ending a turn there",
}


def effect_topics(
    table: Mapping[str, Row], sections: dict[Edition, str], example: str
) -> list[Topic]:
    """`example` has `{}` for the row's name."""

    def topic(key: str, row: Row) -> Topic:
        lines = _by_edition(lambda edition: [in_edition(row, edition).summary])
        return _topic(key, title_of(key), lines, sections, example.format(key))

    return [topic(key, row) for key, row in table.items()]


def spell_topics() -> list[Topic]:
    def topic(key: str, spell: Spell) -> Topic:
        lines = _by_edition(lambda edition: _zone_lines(spell_zone(spell, edition)))
        if spell.spares_own_side:
            lines += (
                Line(
                    "It spares the caster's side and whoever `exempt` names; `exempt:none`, nobody."
                ),
            )
        zone = spell.zone
        where = "follows:Aria" if zone.shape == "emanation" else "at:F6"
        where += " direction:e" if zone.shape in ("cone", "line") else ""
        return _topic(key, zone.name, lines, SPELL_SECTIONS, f"/zone add name:{zone.name} {where}")

    return [topic(key, spell) for key, spell in sorted(SPELLS.items())]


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


def _zone_lines(zone: Zone) -> list[str]:
    texts = _EFFECTS | (_UNDERFOOT if zone.tall and zone.slows_the_ground else {})
    effects = (texts[effect] for effect in zone.effects)
    return [" ".join([_shape(zone), *effects]), _due(zone.hazard) if zone.hazard else ""]


def _shape(zone: Zone) -> str:
    feet, flat = zone.size, zone.tall == 0
    text = {
        "sphere": f"A {feet}-ft radius",
        "cylinder": f"A {feet}-ft radius",
        "cube": f"A {feet}-ft {'square' if flat else 'cube'}",
        "cone": f"A {feet}-ft cone",
        "line": f"A line {feet} ft long and {zone.breadth} ft wide",
        "emanation": f"All within {feet} ft of the caster",
    }[zone.shape]
    return text + (" on the ground." if flat else f", {zone.tall} ft high." if zone.tall else ".")


def _due(hazard: Hazard) -> str:
    dice = "{}d{} ".format(*hazard.dice) if hazard.dice else ""
    triggers = set(hazard.triggers) - ({"cast"} if hazard.when_cast else set())
    moments = listed(text for trigger, text in _MOMENTS.items() if trigger in triggers)
    first = f"Applies {_MOMENTS['cast']}: {hazard.when_cast}. " if hazard.when_cast else ""
    limit = ", once a turn at most" if hazard.once_a_turn else ""
    return f"{first}Applies {moments}{limit}: {dice}{hazard.text}."
