"""Finding the shape, size and save of an area in the text of a trait or an action."""

import re
from typing import cast, get_args

from bot.game import limits
from bot.game.parsing.names import clean_name
from bot.maps.stat_blocks.block import Feature
from bot.rules.model.area_action import Ability, AreaAction
from bot.rules.model.look import Look
from bot.rules.model.zone import Shape

_FEET = r"(\d{1,4})[- ]{1,2}(?:foot|feet|ft\.?)"
_LINE = rf"{_FEET}(?:[- ]+long)?(?:,? \d+[- ]+\w+[- ]+wide)? line"
_WITHIN = rf"\b(?:each|any|every) (?!of which)[^.]{{0,70}}? within {_FEET} of (?:it|the)\b"
_SHAPES: dict[Shape, str] = {
    "cone": rf"{_FEET} cone",
    "line": rf"{_LINE}|line (?:of \w+ )?(?:that is )?{_FEET} long",
    "cylinder": rf"{_FEET}[- ]+radius,? \d+[- ]+\w+[- ]+(?:high|tall) cylinder",
    "sphere": rf"{_FEET}(?:[- ]+radius\b| sphere)",
    "cube": rf"{_FEET} cube",
    "emanation": rf"{_FEET} emanation|{_WITHIN}",
}
_ABILITIES = "|".join(filter(None, get_args(Ability))).lower()
_SAVE = re.compile(rf"dc (\d\d?) ({_ABILITIES}) sav|({_ABILITIES}) saving throw:? dc (\d\d?)")
_POINT = re.compile(rf"\bpoint\b[^.]{{0,50}}? within {_FEET}")
# What each kind of damage looks like, where that is not a look of the same name.
_LOOKS: dict[str, Look] = {"cold": "ice", **{look: look for look in get_args(Look)}}


def area_action(feature: Feature) -> AreaAction | None:
    """Return the feature's area, if it has one that forces a save or deals damage."""
    text = feature.text.lower()
    found = [
        (match, shape) for shape, pattern in _SHAPES.items() if (match := re.search(pattern, text))
    ]
    save, damage = _SAVE.search(text), re.search(r"\) (\w+) damage", text)
    if not found or not (save or damage) or "melee" in text[:30]:
        return None
    # "A 20-foot cone. Each creature within..." is a cone, so an emanation comes last.
    match, shape = min(found, key=lambda each: (each[1] == "emanation", each[0].start()))
    size, point = int(next(filter(None, match.groups()))), _POINT.search(text)
    if point and shape == "emanation":
        shape = "sphere"
    elif shape == "sphere" and not point:
        shape = "emanation"
    if not 1 <= size <= limits.FEET:
        return None
    return AreaAction(
        name=clean_name(feature.name, "Area"),
        shape=shape,
        size=size,
        range=_feet(_POINT, text, 0) if shape not in ("cone", "line") else 0,
        breadth=_feet(re.compile(rf"{_FEET}[- ]+wide"), text, 5) if shape == "line" else 5,
        tall=_feet(re.compile(rf"{_FEET}[- ]+(?:high|tall)"), text, 5)
        if shape == "cylinder"
        else None,
        save=cast(Ability, (save[2] or save[3]).title()) if save else "",
        dc=int(save[1] or save[4]) if save else None,
        push=_feet(re.compile(rf"pushed (?:up to )?{_FEET}"), text, 0),
        look=_LOOKS.get(damage[1], "plain") if damage else "plain",
    )


def _feet(pattern: re.Pattern[str], text: str, usual: int) -> int:
    found = pattern.search(text)
    return min(max(int(found[1]), 1), limits.FEET) if found else usual
