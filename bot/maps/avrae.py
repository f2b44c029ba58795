"""Avrae's initiative summary, with the locations in its notes, and Avrae's turn messages."""

import itertools
import re
from typing import get_args

from msgspec.structs import replace

from bot.game import limits
from bot.game.avrae.roster import Combatant, Roster, TurnMessage
from bot.game.errors import RefusedError
from bot.game.parsing.names import clean_name
from bot.game.state.avrae import AvraeTurn
from bot.game.state.encounter import Health
from bot.maps.avrae_effects import read_effects
from bot.rules.grid.square import parse_square
from bot.rules.model.size import Size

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
_ENDED = re.compile(r"```\s*-+COMBAT ENDED-+\s*```\s*\Z")
_CODE_BLOCK = re.compile(r"(```.*?```)", re.DOTALL)
_TURN = re.compile(
    r"^\*\*Initiative (-?\d{1,6}) \(round (\d{1,6})\)\*\*: (.{1,150}?) "
    r"\((<@!?\d{1,20}>(?:, ?<@!?\d{1,20}>)*)\) *$",
    re.MULTILINE,
)
_REMOVED = re.compile(r"^(.{1,150}) automatically removed from combat\.$", re.MULTILINE)
_STATUS = re.compile(rf"^(?![*#] )(?P<name>.{{1,150}}?) {_HP}", re.MULTILINE)
# With this many entries and not one extra, the extras were dropped for length.
_LONG_LIST = 12


def read_summary(text: str) -> Roster:
    """Read a summary, even one that lost its fences or line breaks in pasting."""
    if "COMBAT ENDED" in text:
        raise RefusedError("That combat has ended in Avrae. Use this on a fight that is running.")
    text = _plain(text)
    header = _HEADER.search(text)
    if header is None and "Awaiting combatants" not in text:
        raise RefusedError(
            "That message is not Avrae's initiative summary. "
            "Use this on the summary that Avrae pins, or on what !i list posts."
        )
    roster = _entries(text[header.end() :].strip(), int(header[1])) if header else None
    if not (header and roster and roster.combatants + roster.folded):
        raise RefusedError("That fight has no combatants yet. Add some in Avrae, then sync again.")
    title = text[: header.start()].strip().rpartition("\n")[2]
    return replace(roster, name="" if title == _UNNAMED else clean_name(title, ""))


def has_ended(text: str) -> bool:
    """Say whether this is the summary of a combat that is over."""
    return _ENDED.search(text) is not None


def read_whole_summary(text: str) -> Roster | None:
    """Read a summary that nobody will confirm. Return None unless every line is understood."""
    text = _ENDED.sub("", text)
    plain = _plain(text)
    header = _HEADER.search(plain)
    if not (header and text.startswith("```") and text.rstrip().endswith("```")):
        return None
    body = plain[header.end() :].strip()
    pattern = _entry_pattern(body)
    is_whole = all(e["hp"] or e["folded"] or e["group"] is not None for e in pattern.finditer(body))
    if not is_whole or pattern.sub("", body).strip():
        return None
    return _entries(body, int(header[1]))


def read_turn_message(text: str) -> TurnMessage | None:
    """Read the message with which Avrae begins a turn. Return None for any other message."""
    # Outside code blocks only, since a combatant's note can hold any text.
    parts = _CODE_BLOCK.split(text)
    for index in range(0, len(parts), 2):
        if found := _TURN.search(parts[index]):
            turn = AvraeTurn(int(found[2]), int(found[1]), clean_name(found[3]))
            status = _plain("".join(parts[index + 1 : index + 2]))
            combatants = [
                _with_details(Combatant(name=clean_name(line["name"]), initiative=0), line, "")
                for line in _STATUS.finditer(status)
                if line["hp"] != "None"  # it may be a placeholder, which only the summary shows
            ]
            users = tuple(dict.fromkeys(map(int, re.findall(r"\d+", found[4]))))
            slain = tuple(map(clean_name, _REMOVED.findall("\n".join(parts[::2]))))
            return TurnMessage(turn, _told_apart(combatants), users, slain)
    return None


def _plain(text: str) -> str:
    return re.sub(r"```(?:md)?", "", text[:_LONGEST].replace("\r\n", "\n").replace("\xa0", " "))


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


def _entries(body: str, round_: int) -> Roster:
    """Read the lines below the header into a roster that has no name yet."""
    listed, folded, turn, has_extras = [], [], None, False
    score, group, is_up, handed_on = 0, "", False, False
    for line, entry in enumerate(_entry_pattern(body).finditer(body)):
        name = clean_name(entry["name"])
        if entry["score"]:  # a member of a group has none, and takes its group's
            score, is_up = int(entry["score"]), bool(entry["up"]) or handed_on
            handed_on = is_up and _is_dummy(entry)
            group = "" if entry["group"] is None else name
            turn = AvraeTurn(round_, score, name) if entry["up"] else turn
        combatant = Combatant(name=name, initiative=score, is_up=is_up, group=group, line=line)
        has_extras = has_extras or bool(entry["extras"])
        if entry["folded"]:
            folded.append(combatant)
        elif entry["group"] is None and not _is_dummy(entry):
            listed.append(_with_details(combatant, entry, entry["extras"] or ""))
    return Roster(
        name="",
        round=round_,
        combatants=_told_apart(listed),
        folded=tuple(folded),
        lists_effects=has_extras or len(listed) < _LONG_LIST,
        has_extras=has_extras,
        turn=turn,
    )


def _told_apart(combatants: list[Combatant]) -> tuple[Combatant, ...]:
    """Number names that came out the same, as long ones do when they are cut short."""
    named: dict[str, Combatant] = {}
    for combatant in combatants:
        numbered = (f"{combatant.name[: limits.NAME - 4]} {n}" for n in itertools.count(2))
        name = next(n for n in itertools.chain([combatant.name], numbered) if n not in named)
        named[name] = replace(combatant, name=name)
    return tuple(named.values())


def _is_dummy(entry: re.Match[str]) -> bool:
    """Whether this is the placeholder combatant on which the map alias keeps its settings."""
    extras = entry["extras"] or ""
    named = entry["name"].casefold() in ("dm", "map", "lair") or "map" in extras.split(", ")
    return entry["hp"] == "None" and named and "location" not in extras.casefold()


def _with_details(combatant: Combatant, hit_points: re.Match[str], extras: str) -> Combatant:
    def field(key: str, value: str) -> str | None:
        found = re.search(_NOTE_FIELD.format(key, value), extras, re.IGNORECASE | re.ASCII)
        return found[1] if found else None

    # Avrae hides a monster's hit points unless it is told not to.
    left, word = hit_points["left"], (hit_points["hp"] or "").lower()
    is_player = left is not None and not _MONSTER_NAME.fullmatch(combatant.name)
    effects = read_effects(extras)
    conditions = {effect.name: effect.level for effect in effects}
    down = "dead" if word == "dead" else ""
    if left and int(left) <= 0:
        down = "unconscious" if is_player and "dead" not in conditions else "dead"
    height = field("height", r"[+-]?\d{1,4}")
    return replace(
        combatant,
        is_player=is_player,
        at=parse_square(field("location", r"[a-z]{1,3}\d{1,4}") or ""),
        size=_SIZES.get((field("size", "[a-z]") or "").lower()),
        height=None if height is None else int(height),
        conditions=conditions | ({down: 0} if down else {}),
        effects=effects,
        down=down,
        health="dead" if down == "dead" else word if word in get_args(Health) else "",
        shows_armor_class=bool(re.match(r"AC -?\d", extras)),
    )
