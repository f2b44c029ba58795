"""Short phrases about a zone: its shape, its place and what it does."""

from bot.game.describe import light_ranges
from bot.game.phrases import counted, listed
from bot.game.visibility.known import Known
from bot.rules.model.zone import Hazard, Trigger, Zone, ZoneEffect

_EFFECTS: dict[ZoneEffect, str] = {
    "difficult": "Difficult Terrain",
    "half-speed": "Speed is halved",
    "obscured": "it blocks sight",
    "solid": "nothing passes through it",
    "thick": "4 ft of movement a foot",
    "trap": "a trap",
    "wind": "2 ft of movement a foot against it",
}
_MOMENTS: dict[Trigger, str] = {
    "cast": "when it is cast",
    "step": "for each square moved into or within it",
    "enter": "on entering",
    "enter-once": "on a turn's first entry",
    "enter-square": "on a turn's first step into any square of it",
    "enter-own-turn": "on entering during one's own turn",
    "arrive": "when it moves over a creature",
    "start": "on starting a turn there",
    "end": "on ending a turn there",
}


def shape_phrase(zone: Zone) -> str:
    """Return `a 20-ft sphere`. A flat cube is a square, and a flat sphere or cylinder a circle."""
    if zone.light and not zone.size:
        return "a light"
    shape: str = "wall" if zone.squares else zone.shape
    if zone.tall == 0:
        shape = {"cube": "square", "sphere": "circle", "cylinder": "circle"}.get(shape, shape)
    article = "an" if str(zone.size).startswith("8") else "a"
    return f"{article} {zone.size}-ft {shape}"


def wall_ends(zone: Zone) -> str:
    """Return `from E1 to E8`, `in a ring through E1`, or `at E1` for a wall of one square."""
    first, *rest = zone.wall_squares
    if len(rest) > 2 and abs(rest[-1].x - first.x) + abs(rest[-1].y - first.y) == 1:
        return f"in a ring through {first}"
    return f"from {first} to {rest[-1]}" if rest else f"at {first}"


def effect_phrases(view: Known, zone: Zone) -> list[str]:
    """Return what the zone does to movement and sight, whom it spares, and how long it lasts."""
    phrases = [_EFFECTS[effect] for effect in zone.effects]
    if zone.light:
        phrases.append(f"it sheds light ({light_ranges(zone.light)})")
    spared = [*zone.exempt_sides, *(view.tokens[k].name for k in zone.exempt if k in view.tokens)]
    if spared:
        phrases.append(f"spares {listed(spared)}")
    if zone.rounds:
        phrases.append(f"lasts {counted(zone.rounds, 'round')}")
    return phrases


def hazard_text(hazard: Hazard) -> str:
    """Return the save or dice of one triggering."""
    return ("{}d{} ".format(*hazard.dice) if hazard.dice else "") + hazard.text


def later_moments(hazard: Hazard) -> str:
    """Return when the hazard applies after it is cast, or nothing if it never does."""
    later = set(hazard.triggers) - {"cast"}
    return listed(text for trigger, text in _MOMENTS.items() if trigger in later)


def hazard_rule(hazard: Hazard) -> str:
    """Return whole sentences that say when a hazard applies, and what it is."""
    triggers = set(hazard.triggers) - ({"cast"} if hazard.when_cast else set())
    moments = listed(text for trigger, text in _MOMENTS.items() if trigger in triggers)
    first = f"Applies {_MOMENTS['cast']}: {hazard.when_cast}. " if hazard.when_cast else ""
    limit = ", once a turn at most" if hazard.once_a_turn else ""
    return f"{first}Applies {moments}{limit}: {hazard_text(hazard)}."
