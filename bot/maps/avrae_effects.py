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
}
_DURATION = re.compile(r"\[[^\]]*\]")
# The note comes last, and can hold anything. `Wildshape: Wolf` looks like one, but is an effect.
_NOTE = re.compile(
    r"(?:^|, )(?:(?:location|size|height|colou?r|token|note|overlay\w*): |\w+: [^,]* \| )",
    re.IGNORECASE,
)
_EFFECT = re.compile(r"(?:\([^()]*\)|[^,])+")  # a comma in brackets does not end it
_DETAILED = re.compile(
    r"(?P<name>[a-z]+)"
    r"(?:\s+(?:by|of|from)\s+(?P<source>.+)|\s*[(:]\s*(?P<detail>.*?)\)?|\s+(?:level\s+)?\d)",
    re.IGNORECASE | re.DOTALL,
)
_HAVE_SOURCES = ("charmed", "frightened", "grappled")


def read_effects(extras: str) -> tuple[AvraeCondition, ...]:
    """Return the conditions in the bracket that follows a combatant's hit points."""
    effects = _NOTE.split(_DURATION.sub("", extras), maxsplit=1)[0]
    found = (_condition(text.strip()) for text in _EFFECT.findall(effects))
    return tuple(dict.fromkeys(condition for condition in found if condition))


def _condition(text: str) -> AvraeCondition | None:
    name, source = _key(text), ""
    if not (name in CONDITIONS or name in PASSING or name in MARKERS):
        # Only a true condition may have more after it: `Slow (Mastery)` is not the spell.
        parts = _DETAILED.fullmatch(text)
        if parts is None or (name := _key(parts["name"])) not in CONDITIONS:
            return None
        if name in _HAVE_SOURCES:
            named = re.sub(r"\s*\([^()]*\bDC\b[^()]*\)$", "", parts["source"] or "")
            source = clean_name(named or parts["detail"] or "", "")
    if name == "exhaustion":
        level = re.search(r"\b\d\b", text)
        return AvraeCondition(name, min(max(int(level[0]), 1), DEADLY_EXHAUSTION) if level else 1)
    return AvraeCondition(name, source=source)


def _key(text: str) -> str:
    return _ALIASES.get(key_of(text), key_of(text))
