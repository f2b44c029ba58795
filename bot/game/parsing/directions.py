"""The words for directions: compass points, left and right, up and down."""

import re

from bot.game.errors import Reading, UnclearError
from bot.game.matching import near_misses
from bot.game.phrases import listed, quoted
from bot.rules.grid.square import COMPASS, Direction

_WINDS = {"n": "north", "s": "south", "e": "east", "w": "west"}
DIRECTION_NAMES = {way: "-".join(_WINDS[c] for c in key) for key, way in COMPASS.items()}
DIRECTION_WORDS = COMPASS | {name.replace("-", ""): way for way, name in DIRECTION_NAMES.items()}

_TOP, _BOTTOM = "up|upper|top", "down|lower|bottom"
_DIAGONALS = {
    (dx, dy): rf"(?:diagonal(?:ly)?\s+)?(?:{north}[\s-]*{east}|(?:{top})[\s-]*{side}"
    rf"|{side}[\s-]*(?:{top})|{north[0]}\.?{east[0]})(?:wards?)?(?:\s+diagonal(?:ly)?)?"
    for dy, north, top in ((-1, "north", _TOP), (1, "south", _BOTTOM))
    for dx, east, side in ((1, "east", "right"), (-1, "west", "left"))
}
# Each pattern, with its step east, south and upward. The longer patterns come first.
_PATTERNS = {
    **{(*way, 0): pattern for way, pattern in _DIAGONALS.items()},
    (0, -1, 0): "north(?:wards?)?|n",
    (0, 1, 0): "south(?:wards?)?|s",
    (1, 0, 0): "east(?:wards?)?|right(?:wards?)?|e",
    (-1, 0, 0): "west(?:wards?)?|left(?:wards?)?|w",
    (0, 0, 1): "up(?:wards?)?|u",
    (0, 0, -1): "down(?:wards?)?|d",
}
_ARROWS = {"↑⬆": "n", "↓⬇": "s", "←⬅": "w", "➡": "e", "↖": "nw", "↗": "ne", "↘": "se", "↙": "sw"}
_STEPS = {(*COMPASS[key], 0): f"[{arrows}]" for arrows, key in _ARROWS.items()}
_DIRECTION = re.compile(
    "|".join(
        rf"((?:{words})(?![^\W\d]|['’]\w)|{_STEPS.get(step, '(?!)')})"
        for step, words in _PATTERNS.items()
    ),
    re.IGNORECASE,
)

Step = tuple[int, int, int]


def step_name(step: Step) -> str:
    """Returns the word for a step, such as `north-east` or `up`."""
    return DIRECTION_NAMES.get(step[:2], "up" if step[2] > 0 else "down")


def direction_at(text: str, start: int = 0) -> tuple[Step, int] | None:
    """Returns the direction that starts at that index of `text`, and the index of its end."""
    found = _DIRECTION.match(text, start)
    return (
        (list(_PATTERNS)[found.lastindex - 1], found.end()) if found and found.lastindex else None
    )


def find_direction(text: str) -> Direction:
    """Returns the compass direction that `text` names, or refuses with suggestions."""
    typed = re.sub(r"(?i)^\W*?\b(?:(?:to|towards?|the|due)\s+)*|[\s.,!?\"'”’)]+$", "", text[:100])
    if plain := DIRECTION_WORDS.get(re.sub(r"[\s\-]", "", typed.casefold())):
        return plain
    (dx, dy, dz), end = direction_at(typed) or ((0, 0, 0), 0)
    is_whole = not any(character.isalnum() for character in typed[end:])
    if (dx or dy) and is_whole:
        return dx, dy
    names = list(DIRECTION_NAMES.values())
    near = [DIRECTION_NAMES[0, -dz]] if dz and is_whole else near_misses(typed, names)
    advice = f"Did you mean {listed(near, 'or')}?" if near else f"Use {listed(COMPASS, 'or')}."
    readings = [Reading(name.capitalize(), name) for name in near or names]
    raise UnclearError(f"{quoted(text)} is not a compass direction. {advice}", text, readings)
