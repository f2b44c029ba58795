"""Reads a creature's facts as people type them, and turns them into a token's fields."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import cast

from msgspec.structs import replace

from bot.game import limits
from bot.game.errors import RefusedError, reading_part, within
from bot.game.matching import match_key, singulars
from bot.game.parsing.choices import choose
from bot.game.parsing.light_and_senses import read_light, read_senses, read_species
from bot.game.parsing.numbers import SQUARE_METRES, in_digits
from bot.game.parsing.sides import read_side
from bot.game.phrases import quoted
from bot.game.state.changes import TokenChanges
from bot.game.state.encounter import Form, Token
from bot.rules.grid.square import SQUARE_FEET
from bot.rules.model.creature import Creature, Mode, Senses, Speeds
from bot.rules.model.size import Size
from bot.rules.options import Edition
from bot.rules.srd.bestiary import Monster, find_monster, monster_names
from bot.rules.srd.conditions import AS_TRAIT, key_of, title_of
from bot.rules.srd.species import SPECIES_TRAITS, Species

_LONGEST_LIST = 500
_FEET = r"(?:\s*(?:ft\b\.?|feet\b|['’]))?"
_MODE = r"walk|climb|swim|fly|burrow"
_SPEED = re.compile(
    rf"(?:(?P<before>{_MODE})\w*[\s:]*)?(?:speed[\s:]*)?(?P<feet>[0-9]{{1,9}}){_FEET}"
    rf"(?(before)|(?:\s*(?P<after>{_MODE})\w*(?![\w\s:]*[0-9]))?)[\s,;/.]*"
)


@dataclass(frozen=True, kw_only=True)
class Stats:
    """The facts that were typed for a token. None means that an option was left out."""

    size: str | None = None
    speed: str | None = None
    reach: str | None = None
    side: str | None = None
    traits: str | None = None
    strength: int | None = None
    dexterity: int | None = None
    monster: str | None = None
    light: str | None = None
    senses: str | None = None
    species: str | None = None
    stat_block: Token | None = None  # from the user's library, if `monster` names one there

    @property
    def gives_senses(self) -> bool:
        return self.senses is not None or self.species is not None

    @property
    def is_no_monster(self) -> bool:
        """Whether `monster:none` was typed."""
        return key_of(self.monster or "") == "none"

    def fields(self, edition: Edition, sides: Collection[str] = ()) -> TokenChanges:
        """Returns the monster's facts and the species', overridden by whatever else was typed."""
        fields: TokenChanges = {}
        if self.stat_block:
            fields |= _facts_of_stat_block(self.stat_block)
        elif self.monster is not None and not self.is_no_monster:
            fields |= facts_of(read_monster(self.monster, edition))
        species = None if self.species is None else read_species(self.species, edition)
        if species:
            fields |= _facts_of_species(species)
        if self.senses is not None:
            inborn = fields["senses"] if species else Senses()
            fields["senses"] = replace(inborn, **read_senses(self.senses))
        if self.light is not None:
            fields["light"] = read_light(self.light, edition)
        if self.size is not None:
            fields["size"] = Size(self.size)
        if self.speed is not None:
            fields["speeds"] = read_speeds(self.speed)
        if self.reach is not None:
            fields["reaches"] = read_reaches(self.reach)
        if self.side is not None:
            fields["side"] = read_side(self.side, sides)
        if self.traits is not None:
            traits = (*(species.traits if species else ()), *read_traits(self.traits))
            fields["traits"] = tuple(dict.fromkeys(traits))
        if self.strength is not None:
            fields["strength"] = within(self.strength, 1, limits.ABILITY_SCORE, "Strength")
        if self.dexterity is not None:
            fields["dexterity"] = within(self.dexterity, 1, limits.ABILITY_SCORE, "Dexterity")
            fields["initiative_modifier"] = self.dexterity // 2 - 5
        return fields

    def keeping(self, token: Creature, fields: TokenChanges) -> TokenChanges:
        """Returns the fields to write to a token, so that it keeps what they do not replace.

        A new species leaves its other speeds and traits, and a monster's nature its conditions.
        """
        fields = fields.copy()
        if self.species is not None and self.monster is None:
            if self.speed is None:
                fields["speeds"] = replace(token.speeds, walk=fields["speeds"].walk)
            if self.traits is None:
                learnt = (trait for trait in token.traits if trait not in SPECIES_TRAITS)
                fields["traits"] = (*fields["traits"], *learnt)
        if "conditions" in fields:
            new = (held for held in fields["conditions"] if not token.has(held.name))
            fields["conditions"] = (*token.conditions, *new)
        return fields


def _facts_of_stat_block(saved: Token) -> TokenChanges:
    facts = {field: getattr(saved, field) for field in Form.__struct_fields__}
    nature = {"light": saved.light, "conditions": saved.conditions, "art": saved.art}
    return cast(TokenChanges, facts | {field: value for field, value in nature.items() if value})


def _facts_of_species(species: Species) -> TokenChanges:
    return TokenChanges(
        size=species.size,
        speeds=Speeds(walk=species.speed),
        senses=Senses(darkvision=species.darkvision),
        traits=species.traits,
    )


def read_monster(text: str, edition: Edition) -> Monster:
    """Returns the SRD monster that `text` names, in full or abbreviated, or asks which."""
    advice = "Leave monster out, and give size, speed and reach yourself."
    monster = monster_called(text, edition) or find_monster(
        choose("SRD monster", text, monster_names(), advice, option="monster"), edition
    )
    assert monster
    return monster


def monster_called(name: str, edition: Edition) -> Monster | None:
    """Returns the SRD monster with just this name, which may be plural, numbered or "an Ogre"."""
    stem = re.sub(r"(?i)^(?:an?|the)\s+|[\W\d]+$", "", name)
    first, of, rest = stem.partition(" of ")  # "Swarms of Rats"
    names = [stem, *singulars(stem), *(each + of + rest for each in singulars(first))]
    return next(filter(None, (find_monster(each, edition) for each in names)), None)


def counted_monsters(name: str, edition: Edition) -> tuple[str, int] | None:
    """Returns the monster's name and the count in `3 goblins`, `two ogres` or `Zombie x3`."""
    before = re.fullmatch(r"(?i)(?P<count>[0-9]+|[a-z]+)(?:\s*[x×])?\s+(?P<name>.+)", name)
    after = re.fullmatch(r"(?i)(?P<name>.+?)\s+\(?[x×]\s*(?P<count>[0-9]+)\)?", name)
    for found in filter(None, (before, after)):
        count = in_digits(found["count"].casefold())
        if count.isdigit() and (monster := monster_called(found["name"], edition)):
            return monster.name, int(count)
    return None


def facts_of(monster: Monster) -> TokenChanges:
    return cast(TokenChanges, monster.facts | {"monster": monster.name, "own_actions": None})


def _in_feet(text: str) -> str:
    """Rewrites number words and metres as digits and feet, and drops quotes and end punctuation."""
    line = re.sub(r"[“”\"‘]|[.!?\s]+$", "", text[:_LONGEST_LIST].casefold())
    line = re.sub(r"\b([a-z]+ty)[ -]five\b", lambda found: in_digits(found[1])[:-1] + "5", line)
    line = re.sub(r"[a-z]+", lambda found: in_digits(found[0]), line)

    def feet(metres: re.Match[str]) -> str:
        squares = float(metres[1].replace(",", ".")) / SQUARE_METRES
        return f"{squares * SQUARE_FEET:.0f} ft" if squares.is_integer() else metres[0]

    return re.sub(r"([0-9]{1,4}(?:[.,]5)?)\s*m(?:etres?|eters?)?\b", feet, line)


def read_speeds(text: str) -> Speeds:
    """Returns the speeds in `30`, `30 ft`, `9 m` or a stat block's line."""
    line = _in_feet(text)
    rest = re.sub(r"\([^()]*\)|\bhover\b", " ", line).strip()
    feet: dict[str, int] = {}
    while found := _SPEED.match(rest):
        mode = found["before"] or found["after"] or Mode.WALK.value
        if mode in feet:
            break
        feet[mode] = within(int(found["feet"]), 0, limits.FEET, "A speed", " ft")
        rest = rest[found.end() :]
    if rest or not feet:
        raise RefusedError(
            f"{quoted(text)} is not a speed. Give feet from 0 to {limits.FEET:,}, such as 30, or a "
            "stat block's line: 30 ft., Climb 30 ft., Fly 60 ft. (hover)."
        )
    return Speeds(**({Mode.WALK.value: 0} | feet), hover="hover" in line)


def read_reaches(text: str) -> tuple[int, ...]:
    if match_key(text) == "none":
        return ()
    words = re.sub(r"ft\b\.?|feet|or|and|[,;/'’]", " ", _in_feet(text)).split()
    if not words or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise RefusedError(
            f"{quoted(text)} is not a reach. Give feet from 0 to {limits.REACH}: 10, or 5, 10 for "
            "two attacks, or none."
        )
    reaches = sorted({within(int(word), 0, limits.REACH, "A reach", " ft") for word in words})
    if len(reaches) > limits.REACHES or any(feet % SQUARE_FEET for feet in reaches):
        raise RefusedError(f"Give up to {limits.REACHES} reaches, each a multiple of 5 ft.")
    return tuple(reaches)


def read_traits(text: str) -> tuple[str, ...]:
    """Returns the keys of the traits in a list, which commas or just spaces separate."""
    traits: list[str] = []
    titles = {title_of(key): key for key in AS_TRAIT}
    for part in re.finditer(r"(?i)(?:(?!\band\b)[^,;&])+|and", text[:_LONGEST_LIST]):
        name, keys = part[0].strip(), [key_of(word) for word in part[0].split()]
        if match_key(name) in ("", "none", "and"):
            continue
        if key_of(name) in AS_TRAIT:
            traits.append(key_of(name))
        elif all(key in AS_TRAIT for key in keys):
            traits += keys
        else:
            with reading_part(text, *part.span()):
                advice = "/rule topic:traits lists them all."
                traits.append(titles[choose("trait", name, titles, advice, option="traits")])
    return tuple(dict.fromkeys(traits))
