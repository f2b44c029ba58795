"""Adding, moving and removing spell areas and hazards."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot.game import limits
from bot.game.effects.hazards import sweep, tell_hazards
from bot.game.errors import RefusedError, unknown, within
from bot.game.parsing.areas import DIRECTION_NAMES, find_direction
from bot.game.parsing.choices import AmbiguousError
from bot.game.parsing.default_token import usual_token
from bot.game.parsing.names import check_name, check_text
from bot.game.parsing.tokens import find_place, find_token, find_tokens
from bot.game.phrases import counted, listed, quoted
from bot.game.play import Play
from bot.game.state.changes import ZoneChanges
from bot.game.visibility.known import Known
from bot.rules.grid.square import SQUARE_FEET, Square
from bot.rules.model.creature import ENEMIES, NEUTRAL, PARTY
from bot.rules.model.zone import Shape, Zone, ZoneEffect
from bot.rules.movement.hazards import triggered_when
from bot.rules.srd.conditions import key_of
from bot.rules.srd.spells import SPELLS, spell_zone

_NOBODY = ("none", "nobody")
_EFFECTS: dict[ZoneEffect, str] = {
    "difficult": "Difficult Terrain",
    "half-speed": "Speed is halved",
    "obscured": "it blocks sight",
    "thick": "4 ft of movement a foot",
    "wind": "2 ft of movement a foot against it",
}


@dataclass(frozen=True, kw_only=True)
class ZoneOptions:
    """The options of `/zone add` and `/zone move`. None means that one was not given."""

    at: str | None = None
    shape: Shape | None = None
    size: int | None = None
    direction: str | None = None
    follows: str | None = None
    effect: ZoneEffect | None = None
    note: str | None = None
    exempt: str | None = None
    rounds: int | None = None


def zone_line(view: Known, zone: Zone) -> str:
    """Describe a zone, as in `Web: a 20-ft cube at C3; Difficult Terrain`."""
    followed = None if zone.follows is None else view.tokens.get(zone.follows)
    text = f"{zone.name}: a {zone.size}-ft {zone.shape} "
    is_aimed = zone.shape in ("cone", "line")
    if followed:
        text += f"{'from' if is_aimed else 'around'} {followed.name}"
    else:
        text += f"from the top-left corner of {zone.at}"
    if is_aimed:
        text += f", {DIRECTION_NAMES[zone.direction]}"
    parts = [text, *(_EFFECTS[effect] for effect in zone.effects)]
    spared = [*zone.exempt_sides, *(view.tokens[k].name for k in zone.exempt if k in view.tokens)]
    if spared:
        parts.append(f"spares {listed(spared)}")
    if zone.rounds:
        parts.append(f"lasts {counted(zone.rounds, 'round')}")
    return "; ".join(parts) + "."


def add_zone(play: Play, name: str, options: ZoneOptions, *, hidden: bool = False) -> None:
    view, name = play.view, check_name(name)
    if len(view.zones) >= limits.ZONES or len(play.encounter.zones) >= limits.ZONES_STORED:
        raise RefusedError(f"There are {limits.ZONES} zones, the limit. /zone remove one first.")
    spell = SPELLS.get(key_of(name))
    zone = spell_zone(spell, view.settings.rules) if spell else _own_zone(name, options)
    zone = replace(zone, id=play.new_id(), hidden=hidden, **_fields(play, zone, options))
    if options.at is None and options.follows is None:
        if zone.shape != "emanation":
            raise RefusedError(f"Say where {zone.name} is: at:C3, or follows: and a token.")
        zone = replace(zone, follows=usual_token(play, option="follows").id)
    spares = spell and spell.spares_own_side and key_of(options.exempt or "") not in _NOBODY
    if spares and zone.follows is not None:
        sides = dict.fromkeys([play.token(zone.follows).side, *zone.exempt_sides])
        zone = replace(zone, exempt_sides=tuple(sides))
    show_zone(play, zone)
    truth = play.views.everything
    for token in play.encounter.tokens.values():
        triggered_hazards = [
            triggered
            for triggered in triggered_when(truth, token, "cast")
            if triggered.zone.id == zone.id
        ]
        tell_hazards(play, token, triggered_hazards)


def _own_zone(name: str, options: ZoneOptions) -> Zone:
    """Return the default zone for a name that is not a known spell."""
    if not (options.shape or options.size is not None or options.effect or options.note):
        advice = "For a zone of your own, give its shape and size, and an effect or a note."
        nearest = unknown("known spell", name, (each.zone.name for each in SPELLS.values()), "")
        raise RefusedError(f"{str(nearest).strip()} {advice}")
    shape: Shape = "sphere" if options.size else "cube"
    if options.follows is not None:
        shape = "emanation"
    return Zone(id=0, name=name, shape=shape, size=SQUARE_FEET)


def show_zone(play: Play, zone: Zone) -> None:
    """Store and announce a zone, numbering its name if its viewers know another by that name."""
    play.save(zone)
    known = play.table_sees(zone)
    if not (play.is_dm or _seems_in_sight(play, zone)):
        raise RefusedError(
            f"The party sees none of that area, so only a DM can put {zone.name} there."
        )
    view = play.views.players if known else play.view
    taken = {other.name.casefold() for other in view.zones if other.id != zone.id}
    stem = zone.name[: limits.NAME - 4]
    names = itertools.chain([zone.name], (f"{stem} {number}" for number in itertools.count(2)))
    zone = replace(zone, name=next(name for name in names if name.casefold() not in taken))
    play.save(zone)
    middle = zone.at if zone.follows is None else play.token(zone.follows).at
    play.tell(zone_line(view, zone), zone, shows_map=True, squares=[middle])


def _seems_in_sight(play: Play, zone: Zone) -> bool:
    """Whether the party would see some of the zone, going by the map as they know it."""
    view = play.views.players
    if view.in_sight is None or zone.follows is not None:
        return True
    return bool((view.scene.area(zone) & view.in_sight).any())


def _fields(play: Play, zone: Zone, options: ZoneOptions) -> ZoneChanges:
    view = play.view
    fields: ZoneChanges = {}
    if options.shape:
        fields["shape"] = options.shape
    if options.size is not None:
        fields["size"] = within(options.size, SQUARE_FEET, limits.FEET, "A zone's size", " ft")
    if options.direction is not None:
        fields["direction"] = find_direction(options.direction)
    if options.effect:
        fields["effects"] = () if options.effect == "none" else (options.effect,)
    if options.note is not None:
        fields["note"] = check_text(options.note, "note", limits.NOTE)
    if options.rounds is not None:
        fields["rounds"] = within(options.rounds, 1, limits.ROUNDS, "rounds")
    if options.exempt is not None:
        fields |= _exemptions(view, options.exempt)
    if options.follows is not None:
        fields["follows"] = find_token(view, options.follows).id
    elif options.at is not None:
        place = find_place(view, options.at)
        square = place if isinstance(place, Square) else place.at
        there = [t.id for t in play.views.players.tokens.values() if t.at == square]
        # An emanation from a creature's square is that creature's.
        emanates = fields.get("shape", zone.shape) == "emanation" and there
        floor = int(view.scene.board.heights[square.y, square.x])
        fields |= {"at": square, "elevation": floor, "follows": there[0] if emanates else None}
    return fields


def _exemptions(view: Known, text: str) -> ZoneChanges:
    sides = {PARTY, ENEMIES, NEUTRAL, *(token.side for token in view.tokens.values())}
    parts = [part.strip().casefold() for part in text.split(",") if part.strip()]
    names = [part for part in parts if part not in (*sides, *_NOBODY)]
    tokens = [token.id for name in names for token in find_tokens(view, name)]
    return {"exempt_sides": tuple(part for part in parts if part in sides), "exempt": tuple(tokens)}


def matching_zones(zones: Sequence[Zone], text: str) -> list[Zone]:
    key = key_of(text)
    exact = [zone for zone in zones if key_of(zone.name) == key]
    # Only a hidden zone can share a name with another, and the one in the open goes first.
    exact.sort(key=lambda zone: zone.hidden)
    return exact[:1] or [zone for zone in zones if key and key_of(zone.name).startswith(key)]


def find_zone(view: Known, text: str) -> Zone:
    found, names = matching_zones(view.zones, text), [zone.name for zone in view.zones]
    if len(found) > 1:
        raise AmbiguousError(f"{quoted(text)} could be {listed((z.name for z in found), 'or')}.")
    if not found:
        advice = (
            f"On the map: {listed(names)}." if names else "There are none: /zone add makes one."
        )
        raise unknown("zone", text, names, advice)
    return found[0]


def move_zone(play: Play, name: str, options: ZoneOptions) -> None:
    zone, before = find_zone(play.view, name), play.views.everything
    moved = replace(zone, **_fields(play, zone, options))
    if moved == zone:
        raise RefusedError(f"Say where {zone.name} goes: another at, follows or direction.")
    show_zone(play, moved)
    moved = play.encounter.zones[zone.id]
    sweep(play, play.views.everything, moved, [before.origin_of(zone), before.origin_of(moved)])


def end_zone(play: Play, zone: Zone) -> None:
    play.tell(f"{zone.name} ends.", zone)
    play.delete(zone)
