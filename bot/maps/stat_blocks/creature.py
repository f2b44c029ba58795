"""From a file or a paste to the creatures in it, with what had to be assumed about each."""

import re
from dataclasses import dataclass

from bot.game import limits
from bot.game.errors import RefusedError, within
from bot.game.parsing.names import clean_name
from bot.game.phrases import listed, quoted
from bot.game.state.encounter import Token
from bot.maps.decoding import decode_text
from bot.maps.document import read_documents
from bot.maps.stat_blocks.area_actions import area_action
from bot.maps.stat_blocks.block import Feature, StatBlock
from bot.maps.stat_blocks.fivetools import read_json_blocks
from bot.maps.stat_blocks.text import read_text_blocks
from bot.rules.grid.square import SQUARE_FEET, Square
from bot.rules.model.creature import Condition, Senses, Speeds
from bot.rules.model.light import Light
from bot.rules.srd.conditions import CONDITIONS, TRAITS, key_of

_USUAL_SCORE = 10
_REACH = re.compile(r"\breach:? (\d{1,4}) ?(?:ft|feet|['’])|\b(\d{1,4}) ?ft\.? reach\b(?!:? \d)")
_EXAMPLE = (
    "A stat block starts with its name, then a line such as “Large Beast, Unaligned”, and has a "
    "line such as “Speed 30 ft.”. 5etools-style JSON works too."
)


@dataclass(frozen=True)
class ReadCreature:
    token: Token
    assumed: list[str]


def check_stat_block_size(size: int) -> None:
    if size > limits.STAT_BLOCK_BYTES:
        raise RefusedError(
            f"That file is over {limits.STAT_BLOCK_BYTES // 1024} KiB, the limit for stat blocks. "
            "Copy the creatures that you need into a text file of their own."
        )


def read_creatures(data: bytes) -> list[ReadCreature]:
    """Return every creature in the file, or refuse it with what the first faulty one lacks."""
    check_stat_block_size(len(data))
    documents = read_documents(data)
    blocks = (
        read_text_blocks(decode_text(data)) if documents is None else read_json_blocks(documents)
    )
    if len(blocks) > limits.STAT_BLOCKS_AT_ONCE:
        raise RefusedError(
            f"That has {len(blocks)} stat blocks, and the limit is {limits.STAT_BLOCKS_AT_ONCE} at "
            "a time. Copy the ones that you need into a file of their own."
        )
    return [creature_of(block) for block in blocks]


def creature_of(block: StatBlock) -> ReadCreature:
    """Return the block as a token that is not on any map."""
    name, notes = clean_name(block.name or "", ""), list(block.notes)
    if not (name and block.size and block.speeds):
        parts = {"name": name, "size": block.size, "Speed in feet": block.speeds}
        missing = listed((part for part, found in parts.items() if not found), "or")
        what = quoted(name) if name and (block.size or block.speeds) else "That"
        raise RefusedError(
            f"{what} is not a stat block that I can read: I found no {missing}. {_EXAMPLE}"
        )
    if name != block.name:
        notes.append(f"the name {quoted(name)}, since the one given cannot be a token's")
    strength = _score(block.strength, f"{name}'s Strength", notes)
    dexterity = _score(block.dexterity, f"{name}'s Dexterity", notes)
    initiative = dexterity // 2 - 5 if block.initiative is None else block.initiative
    if block.initiative is None:
        notes.append(f"Initiative {initiative:+}, from Dexterity")
    if block.senses is None:
        notes.append("no special senses, since it has no Senses line")
    speeds = {
        mode: within(feet, 0, limits.FEET, f"{name}'s Speed", " ft")
        for mode, feet in ({"walk": 0} | block.speeds).items()
    }
    immune_to = re.findall(r"[a-z]+", block.immunities.lower())
    areas = {area.name: area for area in map(area_action, block.features) if area}
    token = Token(
        id=0,
        name=name,
        at=Square(0, 0),
        size=block.size,
        speeds=Speeds(**speeds, hover=block.hover and "fly" in speeds),
        reaches=_reaches(block.actions, notes),
        strength=strength,
        dexterity=dexterity,
        initiative_modifier=within(
            initiative, -limits.ABILITY_SCORE, limits.ABILITY_SCORE, f"{name}'s Initiative"
        ),
        senses=_senses(block, notes),
        traits=tuple(dict.fromkeys(filter(None, map(_trait, block.features)))),
        immunities=tuple(condition for condition in CONDITIONS if condition in immune_to),
        light=next(filter(None, map(_glow, block.features)), None),
        conditions=(Condition("invisible"),)
        if any(map(_is_always_invisible, block.features))
        else (),
        monster=name,
        own_actions=tuple(areas.values())[: limits.OWN_ACTIONS],
    )
    return ReadCreature(token, notes)


def _score(score: int | None, what: str, notes: list[str]) -> int:
    if score is None:
        notes.append(f"{what} is {_USUAL_SCORE}, since I found no score")
    return within(_USUAL_SCORE if score is None else score, 1, limits.ABILITY_SCORE, what)


def _reaches(actions: str | None, notes: list[str]) -> tuple[int, ...]:
    text = (actions or "").lower()
    found = sorted({int(after or before) for after, before in _REACH.findall(text)})
    usable = [feet for feet in found if feet <= limits.REACH and not feet % SQUARE_FEET]
    if left_out := [feet for feet in found if feet not in usable[: limits.REACHES]]:
        notes.append(f"no reach of {listed(left_out, 'or')} ft, which a token cannot have")
    if usable:
        return tuple(usable[: limits.REACHES])
    lacks_its_attacks = "multiattack" in text and not re.search("ranged|saving throw", text)
    if actions is None or "melee" in text or lacks_its_attacks:
        notes.append(f"reach {SQUARE_FEET} ft, since I found none: the actions may be cut off")
        return (SQUARE_FEET,)
    notes.append("no opportunity attacks, since none of its actions has a reach")
    return ()


def _senses(block: StatBlock, notes: list[str]) -> Senses:
    text, feet = (block.senses or "").lower().replace("dark vision", "darkvision"), {}
    for sense in (each for each in Senses.__struct_fields__ if each in text):
        after = re.search(rf"{sense}[ (:]*(?:out to |of )?(\d{{1,9}})(?![\d.,]* ?m\b)", text)
        if found := after or re.search(rf"(\d{{1,9}}) ?(?:ft\.?|feet) {sense}", text):
            feet[sense] = min(int(found[1]), limits.FEET)
        else:
            notes.append(f"no {sense.title()}, since I found no range in feet")
    traits = {key_of(feature.name) for feature in block.features}
    if "magical darkness" in text or "devils-sight" in traits:
        feet["devils_sight"] = feet.get("darkvision", 0)
    return Senses(**feet)


def _glow(feature: Feature) -> Light | None:
    """The light that an Illumination trait sheds."""
    radius = re.findall(r"(\d{1,3})[- ](?:foot|feet|ft)", feature.text)
    if key_of(feature.name) != "illumination" or len(radius) < 2:
        return None
    return Light(name="Glow", bright=int(radius[0]), dim=int(radius[1]))


def _is_always_invisible(feature: Feature) -> bool:
    """Whether it is a trait that says only that, and not an action that turns it invisible."""
    pattern = r"the [^.]{1,40} (?:is invisible|has the invisible condition)\."
    return key_of(feature.name) == "invisibility" and bool(re.match(pattern, feature.text.lower()))


def _trait(feature: Feature) -> str | None:
    """The key of the trait of that name, if the rules know one."""
    key = key_of(feature.name)
    # Standing Leap is one name for several distances.
    distance = re.search(r"(\d+) (?:ft|feet)", feature.text)
    if key == "standing-leap" and distance and f"{key}-{distance[1]}" in TRAITS:
        return f"{key}-{distance[1]}"
    # Devil's Sight is among its senses, with the range of its own Darkvision.
    return key if (key in TRAITS or key == "spider-climb") and key != "devils-sight" else None
