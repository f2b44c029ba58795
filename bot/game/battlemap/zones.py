"""Adding, moving and removing spell areas and hazards."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot.game import limits
from bot.game.battlemap.spell_walls import laid_along, push_aside
from bot.game.describe_zone import effect_phrases, shape_phrase, wall_ends
from bot.game.effects.conditions import drop_conditions
from bot.game.effects.hazards import sweep, tell_hazards
from bot.game.errors import Reading, RefusedError, UnclearError, unknown, within
from bot.game.matching import match_key, matches, near_misses
from bot.game.parsing.choices import ambiguous
from bot.game.parsing.default_token import usual_token
from bot.game.parsing.directions import DIRECTION_NAMES, find_direction
from bot.game.parsing.names import check_name, check_text
from bot.game.parsing.places import find_places
from bot.game.parsing.sides import side_named
from bot.game.parsing.spells import choose_spell
from bot.game.parsing.tokens import find_token, find_tokens, matching
from bot.game.phrases import listed, quoted
from bot.game.play import Play
from bot.game.state.changes import ZoneChanges
from bot.game.visibility.known import Known
from bot.rules.grid.square import SQUARE_FEET, Square
from bot.rules.model.zone import Shape, Zone, ZoneEffect
from bot.rules.movement.hazards import TriggeredHazard, is_inside
from bot.rules.shapes.walls import squares_through, wall_length
from bot.rules.srd.conditions import CONCENTRATING, key_of
from bot.rules.srd.spells import Spell, area_spells_of, spells_of

_NOBODY = ("none", "nobody")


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
    if zone.squares:
        where = wall_ends(zone)
    elif followed:
        where = f"{'from' if zone.is_pointed else 'around'} {followed.name}"
    elif zone.shape == "emanation":
        where = f"around {zone.at}"
    else:
        where = f"from the top-left corner of {zone.at}"
    if zone.is_pointed or (zone.shape in ("cone", "line") and not zone.squares):
        where += f", {DIRECTION_NAMES[zone.direction]}"
    parts = [f"{zone.name}: {shape_phrase(zone)} {where}", *effect_phrases(view, zone)]
    return "; ".join(parts) + "."


def check_room_for_a_zone(play: Play) -> None:
    if len(play.view.zones) >= limits.ZONES or len(play.encounter.zones) >= limits.ZONES_STORED:
        raise RefusedError(f"There are {limits.ZONES} zones, the limit. /zone remove one first.")


def add_zone(play: Play, name: str, options: ZoneOptions, *, hidden: bool = False) -> None:
    name = check_name(name)
    hidden = hidden or options.effect == "trap"
    check_room_for_a_zone(play)
    spell = _spell_named(play, name, options)
    zone = spell.zone if spell else _own_zone(name, options)
    zone = _with_options(play, replace(zone, id=play.new_id(), hidden=hidden), options)
    is_conjured = spell is not None and spell.origin == "point"
    if options.at is None and options.follows is None:
        if zone.shape != "emanation" or is_conjured:
            raise RefusedError(f"Say where {zone.name} is: at:C3, or follows: and a token.")
        zone = replace(zone, follows=usual_token(play, option="follows").id)
    spares = spell and spell.spares == "side" and key_of(options.exempt or "") not in _NOBODY
    if spares and zone.follows is not None:
        sides = dict.fromkeys([play.token(zone.follows).side, *zone.exempt_sides])
        zone = replace(zone, exempt_sides=tuple(sides))
    show_zone(play, zone)
    _tell_who_is_inside(play, play.encounter.zones[zone.id])
    push_aside(play, play.encounter.zones[zone.id])


def _tell_who_is_inside(play: Play, zone: Zone) -> None:
    """Give each creature's save if one is made at casting, or else just name them."""
    truth = play.views.everything
    inside = [token for token in play.encounter.tokens.values() if is_inside(truth, token, zone)]
    if zone.hazard and "cast" in zone.hazard.triggers:
        for token in inside:
            tell_hazards(play, token, [TriggeredHazard(zone, (token.position,), as_cast=True)])
        return
    for tokens in play.by_audience(inside):
        play.tell(f"Inside it: {listed(token.name for token in tokens)}.", *tokens, zone)


def _spell_named(play: Play, name: str, options: ZoneOptions) -> Spell | None:
    """Return the spell that is meant. With options of its own, only its exact name means one."""
    edition = play.view.settings.rules
    lights = {key: spell.on_an_object for key, spell in spells_of(edition).items() if spell.light}
    spells = lights | area_spells_of(edition)
    if options.shape or options.size is not None or options.effect or options.note:
        return _exact_spell(name, list(spells.values()), options)
    advice = "For a zone of your own, give its shape and size, and an effect or a note."
    return choose_spell(name, spells.values(), advice, "name")


def _exact_spell(name: str, spells: Sequence[Spell], options: ZoneOptions) -> Spell | None:
    """Return the spell with just that name. Ask about a near miss, which would lose its effect."""
    if found := [spell for spell in spells if match_key(spell.name) == match_key(name)]:
        return found[0]
    is_described = options.effect or options.note or (options.shape and options.size is not None)
    near = [] if is_described else near_misses(name, (s.name for s in spells))
    if not near:
        return None
    own = Reading("A zone of my own", name, {"effect": "none"})
    raise UnclearError(
        f"There is no known spell called {quoted(name)}. Did you mean {listed(near, 'or')}?",
        name,
        [*(Reading(each, each) for each in near), own],
        "name",
    )


def _own_zone(name: str, options: ZoneOptions) -> Zone:
    """Return the default zone for a name that is not a known spell."""
    shape: Shape = "sphere" if options.size else "cube"
    if options.follows is not None:
        shape = "emanation"
    return Zone(id=0, name=name, shape=shape, size=SQUARE_FEET)


def store_zone(play: Play, zone: Zone) -> Zone:
    """Store a zone, and return it with its name numbered if its viewers know another by it."""
    play.save(zone)
    view = play.views.players if play.table_sees(zone) else play.view
    taken = {other.name.casefold() for other in view.zones if other.id != zone.id}
    stem = zone.name[: limits.NAME - 4]
    names = itertools.chain([zone.name], (f"{stem} {number}" for number in itertools.count(2)))
    name = next(name for name in names if name.casefold() not in taken)
    if name != zone.name:
        play.save(zone := replace(zone, name=name))
    return zone


def show_zone(play: Play, zone: Zone) -> None:
    """Store and announce a zone. A player may put one only where the party sees some of it."""
    if not (play.is_dm or _seems_in_sight(play, zone)):
        raise RefusedError(
            f"The party sees none of that area, so only a DM can put {zone.name} there."
        )
    zone = store_zone(play, zone)
    view = play.views.players if play.table_sees(zone) else play.view
    middle = zone.at if zone.follows is None else play.token(zone.follows).at
    play.tell(zone_line(view, zone), zone, shows_map=True, squares=[middle])


def _seems_in_sight(play: Play, zone: Zone) -> bool:
    """Whether the party would see some of the zone, going by the map as they know it."""
    view = play.views.players
    if view.in_sight is None or zone.follows is not None:
        return True
    return bool((view.scene.area(zone) & view.in_sight).any())


def _with_options(play: Play, zone: Zone, options: ZoneOptions) -> Zone:
    """Return the zone as the options change it. Several places in `at` make a line a wall."""
    view = play.view
    places = [] if options.at is None else find_places(view, options.at)
    points = [place if isinstance(place, Square) else place.at for place in places]
    zone = replace(zone, **_fields(play, zone, options, points))
    if zone.follows is not None or zone.shape != "line":
        if len(points) > 1:
            raise RefusedError(
                f"{zone.name} takes one square in at, and a size in feet: shape:cube size:10 "
                "covers 2×2 squares, east and south of it. Only shape:line takes several."
            )
        effects = tuple(effect for effect in zone.effects if effect != "solid")
        return replace(zone, squares=(), effects=effects)
    is_resized = options.direction is not None or options.size is not None
    if len(points) > 1:
        feet = wall_length(points, view.settings.diagonals)
        within(round(feet), SQUARE_FEET, limits.FEET, "A wall's length", " ft")
    elif is_resized if zone.squares else "solid" in zone.effects:
        (x, y), (dx, dy), steps = zone.at, zone.direction, zone.size // SQUARE_FEET - 1
        points, feet = [zone.at, Square(x + dx * steps, y + dy * steps)], zone.size
    else:
        return zone
    return laid_along(zone, list(filter(view.ground.holds, squares_through(points))), feet)


def _fields(play: Play, zone: Zone, options: ZoneOptions, points: Sequence[Square]) -> ZoneChanges:
    view = play.view
    fields: ZoneChanges = {}
    if options.shape:
        fields["shape"] = options.shape
    if options.size is not None:
        fields["size"] = within(options.size, SQUARE_FEET, limits.FEET, "A zone's size", " ft")
    if options.direction is not None:
        fields |= {"direction": find_direction(options.direction), "aim": None}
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
    elif points:
        square = points[0]
        there = [t.id for t in play.views.players.tokens.values() if t.at == square]
        # An emanation from a creature's square is that creature's.
        emanates = fields.get("shape", zone.shape) == "emanation" and there
        if zone.caster is not None and zone.follows is None:  # a conjured thing stays apart
            emanates = False
        floor = int(view.scene.board.heights[square.y, square.x])
        fields |= {"at": square, "elevation": floor, "follows": there[0] if emanates else None}
    return fields


def _exemptions(view: Known, text: str) -> ZoneChanges:
    parts = [part.strip() for part in text.split(",") if match_key(part) not in ("", *_NOBODY)]
    everyone = view.tokens.values()
    sides = {part: side for part in parts if (side := side_named(part, view.sides))}
    sides = {p: s for p, s in sides.items() if p.casefold() == s or not matching(everyone, p)}
    tokens = [token.id for name in parts if name not in sides for token in find_tokens(view, name)]
    return {"exempt_sides": tuple(dict.fromkeys(sides.values())), "exempt": tuple(tokens)}


def matching_zones(zones: Sequence[Zone], text: str) -> list[Zone]:
    """Return the zones that `text` names, in full or abbreviated."""
    names = matches(text, (zone.name for zone in zones))
    found = [zone for zone in zones if zone.name in names]
    # Only a hidden zone can share a name with another, and the one in the open goes first.
    is_exact = all(match_key(name) == match_key(text) for name in names)
    return sorted(found, key=lambda zone: zone.hidden)[:1] if is_exact else found


def find_zone(view: Known, text: str) -> Zone:
    found, names = matching_zones(view.zones, text), [zone.name for zone in view.zones]
    if len(found) > 1:
        raise ambiguous(text, (Reading(zone.name, zone.name) for zone in found))
    if not found:
        advice = (
            f"On the map: {listed(names)}." if names else "There are none: /zone add makes one."
        )
        raise unknown("zone", text, names, advice)
    return found[0]


def move_zone(play: Play, name: str, options: ZoneOptions) -> None:
    zone, before = find_zone(play.view, name), play.views.everything
    moved = _with_options(play, zone, options)
    if moved == zone:
        raise RefusedError(f"Say where {zone.name} goes: another at, follows or direction.")
    show_zone(play, moved)
    moved = play.encounter.zones[zone.id]
    sweep(play, play.views.everything, moved, [before.origin_of(zone), before.origin_of(moved)])
    push_aside(play, moved)


def end_zone(play: Play, zone: Zone) -> None:
    play.tell(f"{zone.name} ends.", zone)
    play.delete(zone)
    if zone.concentration and (caster := play.encounter.tokens.get(zone.caster or 0)):
        drop_conditions(play, caster, CONCENTRATING)
