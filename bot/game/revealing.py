"""A DM's showing and covering: hidden things, and the fog."""

import dataclasses

from msgspec.structs import replace

from bot.game import fog
from bot.game.areas import find_area
from bot.game.doors import door_name, doors_by, sides_of, swing
from bot.game.editing import set_hidden
from bot.game.lookup import find_tokens, matching
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed, quoted
from bot.game.zones import matching_zones, show_zone
from bot.rules.square import Square, parse_square


def reveal(play: Play, what: str) -> None:
    play.require_dm("reveal something")
    view = play.view
    hidden = {key: token for key, token in view.tokens.items() if token.hidden}
    parts = [what] if matching(hidden.values(), what) else what.split(",")
    for part in [part.strip() for part in parts if part.strip()] or [what]:
        _reveal_one(play, part)
    play.revealed = True


def _reveal_one(play: Play, text: str) -> None:
    view, square = play.view, parse_square(text)
    tokens = [token for token in view.tokens.values() if token.hidden]
    zones = [zone for zone in view.zones if zone.hidden]
    doors = [door for door in view.doors if door.secret]
    on_the_map = square is not None and view.ground.holds(square)
    if square and on_the_map and (found := doors_by(doors, square)):
        for door in found:
            swing(play, door, secret=False)
            _bring_up_to_date(play, sides_of(door))
            known = any(other.id == door.id for other in play.views.table.doors)
            text = f"A secret door is revealed: {door_name(door)}."
            play.tell(text, secret=not known, shows_map=True, squares=sides_of(door))
        return
    there = [token for token in tokens if on_the_map and token.at == square]
    is_group = text.endswith("*") or text.casefold() in {token.side for token in tokens}
    if not (there or is_group or matching(tokens, text)) and (named := matching_zones(zones, text)):
        for zone in named:
            play.store("zones", replace(zone, hidden=False))
            show_zone(play, replace(zone, hidden=False))
        return
    if not (there or is_group or matching(tokens, text)):
        left = [f"{token.name} ({token.label})" for token in tokens] + [zone.name for zone in zones]
        left += [door_name(door) for door in doors]
        advice = f"Hidden now: {listed(left)}." if left else "Nothing is hidden."
        raise RefusedError(f"Nothing hidden answers to {quoted(text)}. {advice}")
    only_hidden = dataclasses.replace(view, tokens={token.id: token for token in tokens})
    for token in there or find_tokens(only_hidden, text):
        set_hidden(play, token, False)
        if not play.is_seen(token):
            play.tell(f"{token.name} is no longer hidden, but is out of the party's sight.", token)


def _bring_up_to_date(play: Play, squares: list[Square]) -> None:
    """What is revealed shows even where the party has only its memory to go by."""
    encounter = play.encounter
    outdated = fog.unpack(encounter.fog.outdated, encounter.ground)
    for x, y in filter(encounter.ground.holds, squares):
        outdated[y, x] = False
    play.change(fog=replace(encounter.fog, outdated=fog.pack(outdated)))


def change_fog(play: Play, area: str, *, revealing: bool) -> None:
    encounter = play.require_dm("change the fog")
    if encounter.settings.fog == "off":
        raise RefusedError("There is no fog here. /encounter settings fog:on brings it in.")
    patch, ground = find_area(play.view, area), encounter.ground
    explored, revealed, covered = (
        fog.unpack(packed, ground) & ~patch.squares
        for packed in (encounter.fog.explored, encounter.fog.revealed, encounter.fog.covered)
    )
    (revealed if revealing else covered)[patch.squares] = True
    play.change(
        fog=replace(
            encounter.fog,
            explored=fog.pack(explored),
            revealed=fog.pack(revealed),
            covered=fog.pack(covered),
        )
    )
    text = f"The fog {'lifts from' if revealing else 'covers'} {patch.name}."
    play.tell(text, shows_map=True, squares=patch.corners)
