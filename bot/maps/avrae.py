"""Avrae's initiative summary, with the locations that its map alias keeps in the notes."""

import re

from msgspec.structs import replace

from bot.game.avrae.roster import Combatant, Roster
from bot.game.errors import RefusedError
from bot.game.parsing.names import clean_name
from bot.rules.grid.square import parse_square
from bot.rules.model.size import Size
from bot.rules.srd.conditions import CONDITIONS, DEADLY_EXHAUSTION, PASSING, key_of

_LONGEST = 8000
_UNNAMED = "Current initiative"
_HEADER = re.compile(r":\s*-?\d{1,6} \(round (\d{1,6})\)\s*(?:={3,}|$)", re.MULTILINE)
_HP = (
    r"<(?P<hp>None|Healthy|Injured|Bloodied|Critical|Dead|Very Dead|\d+ temp"
    r"|(?P<left>-?\d{1,9})(?:/-?\d+)? HP(?:, \d+ temp)?)>"
)
_MARK = r"(?:(?:#\s*)?-?\d{1,6}:|-)\s"
_NOTE_FIELD = r"(?:^|[,|\n(])\s*{}\s*:\s*({})"
_MONSTER_NAME = re.compile(r"[A-Z]{2,4}\d{1,3}")  # as Avrae makes one up: GO2
_SIZES = {size.value[0]: size for size in Size}
_ALIASES = {
    "hasted": "haste",
    "slowed": "slow",
    "exhausted": "exhaustion",
    "paralysed": "paralyzed",
}
# With this many entries and not one extra, the extras were dropped for length.
_LONG_LIST = 12


def read_summary(text: str) -> Roster:
    if "COMBAT ENDED" in text:
        raise RefusedError("That combat has ended in Avrae. Use this on a fight that is running.")
    text = re.sub(r"```(?:md)?", "", text[:_LONGEST].replace("\r\n", "\n").replace("\xa0", " "))
    header = _HEADER.search(text)
    if header is None and "Awaiting combatants" not in text:
        raise RefusedError(
            "That message is not Avrae's initiative summary. "
            "Use this on the summary that Avrae pins, or on what !i list posts."
        )
    listed, folded, any_extras = _entries(text[header.end() :].strip() if header else "")
    if header is None or not listed + folded:
        raise RefusedError("That fight has no combatants yet. Add some in Avrae, then sync again.")
    title = text[: header.start()].strip().rpartition("\n")[2]
    return Roster(
        name="" if title == _UNNAMED else clean_name(title, ""),
        round=int(header[1]),
        combatants=tuple(listed),
        folded=tuple(folded),
        lists_effects=any_extras or len(listed) < _LONG_LIST,
    )


def _entry_pattern(body: str) -> re.Pattern[str]:
    """Build the pattern for one combatant.

    Avrae escapes nothing, so a combatant's effects end only at a bracket that another combatant
    follows.
    """
    gap = r"[ \t]*\n\s*" if re.search(rf"\n\s*{_MARK}", body) else r"\s+"
    member_gap = r"\s{2,}" if gap == r"\s+" and "     - " in body else gap
    follows = rf"{gap}{_MARK}[^\n]{{1,150}}?(?:<|combatants\)|{member_gap}-\s)|\s*\Z"
    return re.compile(
        r"(?<!\S)(?:(?P<up>#\s*)?(?P<score>-?\d{1,6}):|-)\s+(?P<name>[^\n]{1,150}?)"
        rf"(?:\s*{_HP}(?:\s*\((?P<extras>.*?)\)(?={follows}))?"
        rf"|\s*\((?P<folded>\d+) combatants\)|(?P<group>(?={member_gap}-\s))"
        r"|(?(score)(?=[ \t]*(?:\n|\Z))|(?!)))",
        re.DOTALL,
    )


def _entries(body: str) -> tuple[list[Combatant], list[Combatant], bool]:
    listed, folded, any_extras = [], [], False
    score, is_up, handed_on = 0, False, False
    for entry in _entry_pattern(body).finditer(body):
        if entry["score"]:  # a member of a group has none, and takes its group's
            score, is_up = int(entry["score"]), bool(entry["up"]) or handed_on
            handed_on = is_up and _is_dummy(entry)
        combatant = Combatant(name=clean_name(entry["name"]), initiative=score, is_up=is_up)
        any_extras = any_extras or bool(entry["extras"])
        if entry["folded"]:
            folded.append(combatant)
        elif entry["group"] is None and not _is_dummy(entry):
            listed.append(_with_details(combatant, entry))
    return listed, folded, any_extras


def _is_dummy(entry: re.Match[str]) -> bool:
    """Whether this is the placeholder combatant on which the map alias keeps its settings."""
    extras = entry["extras"] or ""
    named = entry["name"].casefold() in ("dm", "map", "lair") or "map" in extras.split(", ")
    return entry["hp"] == "None" and named and "location" not in extras.casefold()


def _with_details(combatant: Combatant, entry: re.Match[str]) -> Combatant:
    extras = entry["extras"] or ""

    def field(key: str, value: str) -> str | None:
        found = re.search(_NOTE_FIELD.format(key, value), extras, re.IGNORECASE | re.ASCII)
        return found[1] if found else None

    # Avrae hides a monster's hit points unless it is told not to.
    is_player = entry["left"] is not None and not _MONSTER_NAME.fullmatch(combatant.name)
    conditions = _conditions(extras)
    if entry["hp"] == "Dead":
        conditions["dead"] = 0
    elif entry["left"] and int(entry["left"]) <= 0 and "dead" not in conditions:
        conditions["unconscious" if is_player else "dead"] = 0
    height = field("height", r"[+-]?\d{1,4}")
    return replace(
        combatant,
        is_player=is_player,
        at=parse_square(field("location", r"[a-z]{1,3}\d{1,4}") or ""),
        size=_SIZES.get((field("size", "[a-z]") or "").lower()),
        height=None if height is None else int(height),
        conditions=conditions,
    )


def _conditions(extras: str) -> dict[str, int]:
    """Return the effects that are named after a known condition, ignoring the trailing note."""
    effects = re.sub(r"\[[^\]]*\]", "", extras)
    effects = re.split(r"(?:^|, )[A-Za-z]+: ", effects, maxsplit=1)[0]
    conditions = {}
    for effect in effects.split(","):
        parts = re.fullmatch(
            r"(.*?)(?:[ (]+(?:level )?(\d)\)?)?", effect.strip().lower(), re.DOTALL
        )
        assert parts is not None
        name = _ALIASES.get(key_of(parts[1]), key_of(parts[1]))
        if name == "exhaustion":
            conditions[name] = min(max(int(parts[2] or 1), 1), DEADLY_EXHAUSTION)
        elif name in CONDITIONS or name in PASSING:
            conditions[name] = 0
    return conditions
