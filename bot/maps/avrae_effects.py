"""The conditions among a combatant's effects in Avrae, as its aliases write them."""

import re

from bot.game.parsing.names import clean_name
from bot.game.state.avrae import AvraeCondition
from bot.rules.srd.conditions import CONDITIONS, DEADLY_EXHAUSTION, MARKERS, PASSING, key_of

_ALIASES = {
    "hasted": "haste",
    "slowed": "slow",
    "exhausted": "exhaustion",
    "paralysed": "paralyzed",
    "enlarged": "enlarge",
    "reduced": "reduce",
    "rage": "raging",
    "dodge": "dodging",
    "concentration": "concentrating",
    "knocked-prone": "prone",
    "asleep": "unconscious",
}
_DURATION = re.compile(r"\[[^\]]*\]")
# The note comes last, and can hold anything. `Wildshape: Wolf` looks like one, but is an effect.
_NOTE = re.compile(
    r"(?:^|, )(?:(?:location|size|height|colou?r|token|note|overlay\w*): |\w+: [^,]* \| )",
    re.IGNORECASE,
)
_EFFECT = re.compile(r"(?:\([^()]*\)|[^,])+")  # a comma in brackets does not end it
_AND = re.compile(r"\s*(?:[/&+]|\band\b)\s*", re.IGNORECASE)
_DETAILED = re.compile(
    r"(?P<names>[a-z &/+]+?)"
    r"(?:\s+(?:by|of|from|on|-)\s+(?P<source>.+)"
    r"|\s*[(:]\s*(?:(?:by|of|from)\s+)?(?P<detail>.*?)\)?|\s+(?:level\s+)?\d)?",
    re.IGNORECASE | re.DOTALL,
)
_HAVE_SOURCES = ("charmed", "frightened", "grappled")


def read_effects(extras: str) -> tuple[AvraeCondition, ...]:
    """Return the conditions in the bracket that follows a combatant's hit points."""
    effects = _NOTE.split(_DURATION.sub("", extras), maxsplit=1)[0]
    found = (each for text in _EFFECT.findall(effects) for each in _conditions(text.strip()))
    return tuple(dict.fromkeys(found))


def _conditions(text: str) -> list[AvraeCondition]:
    """Read one effect, which may name several conditions: `Grappled and Restrained by GO1`."""
    if (name := _key(text)) in CONDITIONS or name in PASSING or name in MARKERS:
        return [_condition(name, text, "")]
    parts = _DETAILED.fullmatch(text)
    names = [_key(each) for each in _AND.split(parts["names"])] if parts else []
    # A spell's name with more after it is something else: `Slow (Mastery)` is not Slow.
    if parts is None or not all(name in CONDITIONS or name in MARKERS for name in names):
        return []
    named = re.sub(r"\s*\([^()]*\bDC\b[^()]*\)$", "", parts["source"] or "")
    source = clean_name(named or parts["detail"] or "", "")
    return [_condition(name, text, source) for name in names]


def _condition(name: str, text: str, source: str) -> AvraeCondition:
    if name == "exhaustion":
        level = re.search(r"\b\d\b", text)
        return AvraeCondition(name, min(max(int(level[0]), 1), DEADLY_EXHAUSTION) if level else 1)
    return AvraeCondition(name, source=source if name in _HAVE_SOURCES else "")


def _key(text: str) -> str:
    return _ALIASES.get(key_of(text), key_of(text))
