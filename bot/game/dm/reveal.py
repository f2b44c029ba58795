"""Revealing hidden tokens, zones and doors, and lifting or lowering the fog."""

import dataclasses

from msgspec.structs import replace

from bot.game.battlemap.doors import door_name, update_door
from bot.game.battlemap.zones import matching_zones, show_zone
from bot.game.describe import titled
from bot.game.effects.hazards import tell_hazards
from bot.game.effects.labels import introduce
from bot.game.errors import Reading, RefusedError, UnclearError
from bot.game.matching import near_misses
from bot.game.parsing.areas import find_area
from bot.game.parsing.sides import side_named
from bot.game.parsing.squares import loose_square
from bot.game.parsing.tokens import everyone_or_range, find_tokens, matching
from bot.game.phrases import listed, quoted
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.tokens.edit import set_hidden
from bot.game.visibility import fog
from bot.game.visibility.audience import OnTheMap
from bot.rules.grid.doors import doors_by, sides_of
from bot.rules.grid.ground import Door
from bot.rules.grid.square import Square
from bot.rules.model.zone import Zone
from bot.rules.movement.hazards import TriggeredHazard, is_inside


def reveal_hidden(play: Play, what: str) -> None:
    hidden = [token for token in play.view.tokens.values() if token.hidden]
    parts = [what] if matching(hidden, what) else what.split(",")
    for part in [part.strip() for part in parts if part.strip()] or [what]:
        _reveal_one(play, part)
    play.revealed = True


def _reveal_one(play: Play, text: str) -> None:
    """Reveal what `text` names. A square means a door first, and a name means a token first."""
    view, square = play.view, loose_square(text)
    tokens = [token for token in view.tokens.values() if token.hidden]
    zones = [zone for zone in view.zones if zone.hidden]
    doors = [door for door in view.doors if door.secret]
    is_group = text.endswith("*") or side_named(text, view.sides) in {t.side for t in tokens}
    is_group = is_group or bool(everyone_or_range(tokens, text))
    if square and view.ground.holds(square) and (beside := doors_by(doors, square)):
        for door in beside:
            _reveal_door(play, door)
    elif there := [token for token in tokens if token.at == square]:
        _reveal_tokens(play, there)
    elif is_group or matching(tokens, text):
        only_hidden = dataclasses.replace(view, tokens={token.id: token for token in tokens})
        _reveal_tokens(play, find_tokens(only_hidden, text))
    elif named := matching_zones(zones, text):
        for zone in named:
            reveal_zone(play, zone)
    elif fogged := [t for t in matching(list(view.tokens.values()), text) if not play.is_seen(t)]:
        raise RefusedError(
            f"{fogged[0].name} is not hidden, only out of the party's sight. "
            f"/fog reveal area:{fogged[0].at} shows it."
        )
    else:
        left = [*map(titled, tokens), *(zone.name for zone in zones), *map(door_name, doors)]
        advice = f"Hidden now: {listed(left)}." if left else "Nothing is hidden."
        near = near_misses(text, [t.name for t in tokens] + [z.name for z in zones], by_word=True)
        message = f"Nothing hidden answers to {quoted(text)}. {advice}"
        raise UnclearError(message, text, (Reading(name, name) for name in near))


def reveal_zone(play: Play, zone: Zone) -> None:
    """Show the table a hidden zone. A trap then acts on whoever stands in it."""
    show_zone(play, replace(zone, hidden=False))
    zone, truth = play.encounter.zones[zone.id], play.views.everything
    for token in truth.creatures.values() if "trap" in zone.effects else ():
        if is_inside(truth, token, zone):
            tell_hazards(play, token, [TriggeredHazard(zone, (token.position,))])


def _reveal_door(play: Play, door: Door) -> None:
    update_door(play, door, secret=False)
    _bring_up_to_date(play, sides_of(door))
    text = f"A secret door is revealed: {door_name(door)}."
    play.tell(text, OnTheMap(door), shows_map=True, squares=sides_of(door))


def _reveal_tokens(play: Play, tokens: list[Token]) -> None:
    for token in tokens:
        set_hidden(play, token, False)
    introduce(play)
    for token in tokens:
        if not play.is_seen(token):
            play.tell(f"{token.name} is no longer hidden, but is out of the party's sight.", token)


def _bring_up_to_date(play: Play, squares: list[Square]) -> None:
    """Update the party's memory of these squares, so that what was revealed there shows."""
    encounter = play.encounter
    outdated = fog.unpack(encounter.fog.outdated, encounter.ground)
    for x, y in filter(encounter.ground.holds, squares):
        outdated[y, x] = False
    play.update(fog=replace(encounter.fog, outdated=fog.pack(outdated)))


def change_fog(play: Play, area: str, *, revealing: bool) -> None:
    encounter = play.encounter
    if encounter.settings.fog == "off":
        raise RefusedError("There is no fog here. /encounter settings fog:on brings it in.")
    region, ground = find_area(play.view, area), encounter.ground
    explored, revealed, covered = (
        fog.unpack(packed, ground) & ~region.squares
        for packed in (encounter.fog.explored, encounter.fog.revealed, encounter.fog.covered)
    )
    (revealed if revealing else covered)[region.squares] = True
    play.update(
        fog=replace(
            encounter.fog,
            explored=fog.pack(explored),
            revealed=fog.pack(revealed),
            covered=fog.pack(covered),
        )
    )
    text = f"The fog {'lifts from' if revealing else 'covers'} {region.name}."
    play.tell(text, shows_map=True, squares=region.corners)
