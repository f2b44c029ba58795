"""Stat blocks as 5etools-style JSON."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import msgspec

from bot.game.errors import RefusedError
from bot.game.phrases import quoted
from bot.maps.document import Document
from bot.maps.stat_blocks.block import Feature, StatBlock
from bot.maps.stat_blocks.speeds import read_speeds
from bot.rules.model.creature import Mode
from bot.rules.model.size import Size

_SIZES = {size.value[0]: size for size in Size}
_ACTIONS = ("action", "bonus", "reaction", "legendary", "mythic")
_ABILITIES = ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
_LONGEST_SPEED_LINE = 300
_TAG = re.compile(r"\{@(\w+) ?([^{}|]*)[^{}]*\}")


def read_json_blocks(documents: list[Document]) -> list[StatBlock]:
    """Return each creature of a `{"monster": [...]}` file, a bare list, or one object."""
    blocks = []
    for document in documents:
        whole = {key: msgspec.json.decode(value) for key, value in document.items()}
        listed = whole.get("monster", [whole])
        creatures = listed if isinstance(listed, list) else [listed]
        blocks += [_block(each) for each in creatures if isinstance(each, dict)]
    return blocks or [StatBlock()]


def _block(creature: dict[str, Any]) -> StatBlock:
    name = creature.get("name")
    block = StatBlock(name=name if isinstance(name, str) else None)
    if "_copy" in creature:
        raise RefusedError(
            f"{quoted(block.name or '')} is only a list of changes to another creature (_copy). "
            "Give its whole stat block instead, as JSON or as text."
        )
    sizes = [
        _SIZES[s] for s in (t[:1].lower() for t in _texts(creature.get("size"))) if s in _SIZES
    ]
    # Like the printed "Medium or Small", which the format lists the other way round.
    block.size = Size.MEDIUM if Size.MEDIUM in sizes else next(iter(sizes), None)
    if block.size and len(sizes) > 1:
        block.notes.append(f"{block.size.title()}, one of its {len(sizes)} sizes")
    _read_speeds(block, creature.get("speed"))
    block.strength, block.dexterity = _whole(creature.get("str")), _whole(creature.get("dex"))
    block.initiative = _initiative(creature, block.dexterity)
    block.senses = _untagged(" ".join(_texts(creature.get("senses"))))
    block.immunities = " ".join(_texts(creature.get("conditionImmune")))
    actions = [feature for key in _ACTIONS for feature in _features(creature.get(key))]
    block.features = [*_features(creature.get("trait")), *actions]
    block.actions = " ".join(feature.text for feature in actions) if actions else None
    return block


def _whole(value: object) -> int | None:
    """A whole number, which hand-written files may have put in quotes."""
    found = re.fullmatch(r"([+-]?[0-9]{1,9})(?:\.0+| ?ft\.?)?", str(value).strip())
    return int(found[1]) if found else None


def _read_speeds(block: StatBlock, speed: object) -> None:
    if isinstance(speed, str) and _whole(speed) is None:  # as older files have it
        read_speeds(block, speed[:_LONGEST_SPEED_LINE])
        return
    speeds: dict[str, Any] = speed if isinstance(speed, dict) else {"walk": speed}
    block.hover = bool(speeds.get("canHover") or speeds.get("hover"))
    for mode in Mode:
        value = speeds.get(mode.value)
        remark = str(value.get("condition", "")) if isinstance(value, dict) else ""
        feet = _whole(value.get("number") if isinstance(value, dict) else value)
        if value is True:  # equal to its walking Speed
            feet = block.speeds.get(Mode.WALK.value)
        block.hover |= "hover" in remark
        if feet is not None and "only" in remark and block.speeds:
            block.notes.append(
                f"no {mode.title()} Speed, which it has {quoted(remark.strip('()'))}"
            )
        elif feet is not None:
            block.speeds[mode.value] = feet
        elif mode.value in speeds:
            block.notes.append(f"no {mode.title()} Speed, since it is not a number")
    if speeds.keys() & {"alternate", "choose"}:
        block.notes.append("none of the speeds that it has only at times, or by choice")


def _initiative(creature: dict[str, Any], dexterity: int | None) -> int | None:
    given = creature.get("initiative")
    if not isinstance(given, dict):
        return _whole(given)
    times, rating = _whole(given.get("proficiency")), next(_texts(creature.get("cr")), "")
    if "initiative" in given or not (
        times and dexterity and re.fullmatch(r"\d{1,2}(/[248])?", rating)
    ):
        return _whole(given.get("initiative"))
    proficiency_bonus = 2 + max(0, int(Fraction(rating)) - 1) // 4
    return dexterity // 2 - 5 + times * proficiency_bonus


def _features(entries: object) -> Iterator[Feature]:
    """Each named entry, and those named within it, as a dragon's two breaths are."""
    for entry in entries if isinstance(entries, list) else ():
        if not isinstance(entry, dict):
            continue
        parts = entry.get("entries") or entry.get("items") or [entry.get("entry")]
        inner = list(_features(parts))
        if isinstance(name := entry.get("name"), str) and isinstance(parts, list):
            own = [part for part in parts if isinstance(part, str)] if inner else parts
            title = re.sub(r"\{@recharge[^}]*\}|\(.*", "", name).strip(" .")
            yield Feature(_untagged(title), _untagged(" ".join(_texts(own))))
        yield from inner


def _texts(value: object) -> Iterator[str]:
    """Every string in a value, however it is nested."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _untagged(text: str) -> str:
    """The text with each `{@tag ...}` as it is printed, as far as this reader cares."""

    def printed(tag: re.Match[str]) -> str:
        kind, words = tag[1], tag[2].partition(" [")[0]
        if kind == "actSave":
            ability = next((each for each in _ABILITIES if each.lower().startswith(words)), "")
            return f"{ability} Saving Throw:"
        if kind in ("atk", "atkr"):
            return "Melee Attack:" if "m" in words else "Ranged Attack:"
        return f"DC {words}" if kind == "dc" else words

    return _TAG.sub(printed, text)
