"""Reads a light, a list of senses or a species from what was typed."""

import re

from msgspec.structs import replace

from bot.game import limits
from bot.game.errors import RefusedError, reading_part, within
from bot.game.matching import match_key, words_of
from bot.game.parsing.choices import choose
from bot.game.parsing.directions import find_direction
from bot.game.parsing.numbers import SQUARE_METRES
from bot.game.phrases import quoted
from bot.rules.grid.square import SQUARE_FEET
from bot.rules.model.creature import SENSE_NAMES, Senses
from bot.rules.model.light import Light
from bot.rules.options import Edition
from bot.rules.srd.lights import light_sources
from bot.rules.srd.species import LINEAGES, SPECIES, Species

_LONGEST_TEXT = 200
_NOTHING = ("none", "no", "off", "out", "nothing", "normal", "0")
_FEET = r"(?:\s*(?:ft\b\.?|feet\b|foot\b|['’]))?"
_METRES = re.compile(r"(?i)(?<![0-9.])([0-9]{1,4}(?:[.,]5)?) ?(?:m|metres?|meters?)\b")
_OTHER_NAMES = {
    "lantern": "Hooded Lantern",
    "lantern hooded": "Hooded Lantern",
    "lantern bullseye": "Bullseye Lantern",
    "lantern hooded hood down": "Hooded Lantern (hood down)",
    "hood down": "Hooded Lantern (hood down)",
    "light cantrip": "Light",
    "light spell": "Light",
}
_COMPASS_WORD = r"(?:north|south)[\s-]?(?:east|west)|north|south|east|west|[ns][ew]?|[ew]"
_AIMED = re.compile(rf"(.+?)[\s,]+(?:(?:facing|pointing)\s+)?({_COMPASS_WORD})", re.IGNORECASE)
_SENSE = re.compile(
    rf"(?P<before>[0-9]{{1,9}})?{_FEET}\s*(?P<name>[^\W\d][^\d,;/&]*)"
    rf"(?(before)|(?P<after>[0-9]{{1,9}})?{_FEET})[\s,;/&.]*",
    re.IGNORECASE,
)


def read_light(text: str, edition: Edition, option: str = "light") -> Light | None:
    """Returns the light in `torch`, `bullseye lantern ne`, `30` or `dim 10`, or None for `none`."""
    if match_key(text) in _NOTHING:
        return None
    if re.search(r"[0-9]", text):
        return _light_in_feet(_in_feet(text))
    sources, typed = light_sources(edition), text.strip()
    aimed = _AIMED.fullmatch(typed[:_LONGEST_TEXT])
    name = re.sub(r"(?i)^(?:an?|the)\s+", "", aimed[1] if aimed else typed)
    advice = "Give an SRD source such as torch, or feet such as 30, or none."
    with reading_part(text, 0, len(text)):
        found = choose("light", name, sources, advice, synonyms=_OTHER_NAMES, option=option)
    if not aimed:
        return sources[found].light
    if not sources[found].is_cone:
        raise RefusedError(f"{found} shines all round, so it takes no direction. Give just {name}.")
    return replace(sources[found].light, direction=find_direction(aimed[2]))


def _in_feet(text: str) -> str:
    """Returns the text with each length in metres as feet, at 1.5 m to a square."""

    def feet(found: re.Match[str]) -> str:
        return f"{round(float(found[1].replace(',', '.')) / SQUARE_METRES) * SQUARE_FEET} ft"

    return _METRES.sub(feet, text)


def light_of(bright: int, dim: int) -> Light:
    """Returns a light with so many feet of bright light and of further dim light."""
    for feet in (bright, dim):
        within(feet, 0, limits.FEET, "The range of a light", " ft")
    if not bright + dim:
        raise RefusedError("A light of 0 ft lights nothing. Give feet, such as 20.")
    return Light(bright=bright, dim=dim)


def _light_in_feet(text: str) -> Light | None:
    """One number is bright light, with as much dim light again, as most SRD sources give."""
    filler = ("ft", "feet", "foot", "light", "and", "of", "more", "further", "radius")
    words = [word for word in words_of(text) if word not in filler]
    numbers = [int(word) for word in words if word.isdecimal()]
    kinds = [word for word in words if not word.isdecimal()]
    is_signed = re.search(r"(?<![\w ])\s*-\s*[0-9]|[0-9]\.[0-9]", text)
    if not kinds and len(numbers) in (1, 2) and not is_signed:
        return light_of(numbers[0], numbers[-1]) if any(numbers) else None
    if len(set(kinds) & {"bright", "dim"}) == len(kinds) == len(numbers) and not is_signed:
        feet = dict(zip(kinds, numbers, strict=True))
        return light_of(feet.get("bright", 0), feet.get("dim", 0))
    raise RefusedError(
        f"{quoted(text)} is not a light. Give a source such as torch; or feet, such as 30, or "
        "bright 20, dim 10; or none."
    )


def read_senses(text: str) -> dict[str, int]:
    """Returns the feet of each sense in a stat block's line: `darkvision 60, blindsight 10`."""
    if match_key(text) in _NOTHING:
        return dict.fromkeys(Senses.__struct_fields__, 0)
    example = "Give each with its feet, as in darkvision 60, blindsight 10; or none."
    # Blank out what is no sense, so that a suggestion still replaces the right part of the text.
    text = _in_feet(text)
    extras = r"(?i)\([^()]*\)|passive perception\W*[0-9]+|^\s*senses\b:?|\band\b"
    line = re.sub(extras, lambda found: " " * len(found[0]), text[:_LONGEST_TEXT])
    fields, senses = {name: field for field, name in SENSE_NAMES.items()}, {}
    at = len(line) - len(line.lstrip(" ,;"))
    while found := _SENSE.match(line, at):
        with reading_part(text, *found.span("name")):
            name = choose("sense", found["name"].strip(" :.="), fields, example, option="senses")
        if not (feet := found["before"] or found["after"]):
            raise RefusedError(f"{name} needs a range. {example}")
        senses[fields[name]] = within(int(feet), 0, limits.FEET, name, " ft")
        at = found.end()
    if not senses or line[at:].strip():
        raise RefusedError(f"{quoted(text)} is not a list of senses. {example}")
    return senses


def read_species(text: str, edition: Edition) -> Species:
    """Returns the species that `text` names, as that edition has it."""
    advice = "Leave species out, and give size, speed and senses yourself."
    known = SPECIES[edition]
    return known[choose("SRD species", text, known, advice, synonyms=LINEAGES, option="species")]
