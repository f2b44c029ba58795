"""Putting tokens where Avrae's notes say, and finding room for newcomers."""

import re

from msgspec.structs import replace

from bot.game import limits
from bot.game.avrae.roster import Combatant
from bot.game.describe import altitude
from bot.game.effects.labels import introduce
from bot.game.effects.relocate import relocate
from bot.game.errors import RefusedError
from bot.game.parsing.stats import facts_of
from bot.game.play import Play
from bot.game.state.avrae import AvraeEntry
from bot.game.state.encounter import Token
from bot.game.visibility import fog
from bot.rules.grid.square import SQUARE_FEET, Position, Square
from bot.rules.model.creature import ENEMIES, PARTY
from bot.rules.movement.falling import can_stay_flying
from bot.rules.movement.free_space import nearest_free, room_for
from bot.rules.srd.bestiary import find_monster

# These effects change a token's size themselves, so a `Size` note would change it twice.
_RESIZING = frozenset({"enlarge", "reduce", "large-form"})


def add_token(play: Play, combatant: Combatant) -> Token:
    """Put a new token down for the combatant. Raises RefusedError if there is no room."""
    encounter, scene = play.encounter, play.views.seen_on_true_map
    if len(encounter.tokens) >= limits.TOKENS:
        raise RefusedError(f"A map holds {limits.TOKENS} tokens. /token remove some first.")
    name, side = combatant.name, PARTY if combatant.is_player else ENEMIES
    token = Token(id=play.new_id(), name=name, at=Square(0, 0), side=side)
    monster = find_monster(re.sub(r"\s*\d+$", "", name), encounter.settings.rules)
    token = replace(token, **facts_of(monster)) if monster else token
    token = replace(token, size=combatant.size or token.size)
    at, why = combatant.at, ""
    if _would_lift_fog(play, token, at):
        # Anyone can join a combat in Avrae, and must not get to see behind the fog by it.
        party = fog.viewers(encounter)
        token = replace(token, at=party[0].at) if party else replace(token, hidden=True)
        at, why = _nearest_room(play, token, token.at), ", with the party" if party else ""
    elif at is None or not _fits(play, token, at):
        if at is None:
            why = ", as Avrae gives no location"
        elif not encounter.ground.holds(at) or play.table_sees(at):
            why = f", as there is no room at {at}"
        at = _nearest_room(play, token, at if at and encounter.ground.holds(at) else token.at)
    play.save(replace(token, at=at, elevation=scene.floor_under(token, at)))
    introduce(play)
    token = _set_down(play, play.token(token), at, combatant.height or 0)
    where = f"{at}{altitude(play.views.everything.height_of(token))}"
    play.tell(f"New: {token.name}, {token.size.title()}, at {where}{why}.", token, shows_map=True)
    return token


def update_place(play: Play, token: Token, was: AvraeEntry, now: AvraeEntry) -> None:
    """Apply the location, size and height that are new since the last reading."""
    at = now.at if now.at and now.at != was.at else token.at
    size = now.size if now.size and now.size != was.size else token.size
    if token.natural_size or any(effect.name in _RESIZING for effect in now.effects):
        size = token.size
    height = None if now.height == was.height else now.height or 0
    if token.mount is not None or (at, size, height) == (token.at, token.size, None):
        return  # a rider is wherever its mount is
    if at != token.at and _would_lift_fog(play, token, at):
        play.tell_dm(f"{token.name} stays where it is: the party does not see {at}.", token)
        return
    if (size, at) != (token.size, token.at) and not _fits(play, replace(token, size=size), at):
        play.tell_dm(f"{token.name} stays as it is: there is no room at {at}.", token)
        return
    moved = play.update_token(token, size=size)
    if at != token.at or height is not None:
        above_ground = play.views.everything.height_of(token) if height is None else height
        moved = _set_down(play, moved, at, above_ground)
    if size != token.size:
        play.tell(f"{token.name} is now {size.title()}.", moved, shows_map=True)
    if moved.position != token.position:
        moved = play.update_token(moved, trail=None)
        where = f"{at}{altitude(play.views.everything.height_of(moved))}"
        play.tell(f"{token.name} is put at {where}.", moved, shows_map=True)


def _would_lift_fog(play: Play, token: Token, at: Square | None) -> bool:
    """Whether one of the party would land where the party does not see, with no DM to confirm."""
    encounter = play.encounter
    if play.is_dm or encounter.settings.fog == "off" or not fog.is_ours(encounter, token):
        return False
    return at is None or not (encounter.ground.holds(at) and play.table_sees(at))


def _fits(play: Play, token: Token, at: Square) -> bool:
    """Whether the token fits between the walls. Avrae lets tokens share a square."""
    scene = play.views.everything
    return scene.board.ground.holds(at) and bool(room_for(scene, token, free=False)[at.y, at.x])


def _nearest_room(play: Play, token: Token, near: Square) -> Square:
    free = nearest_free(play.views.seen_on_true_map, token, near, near)
    if not free:
        raise RefusedError(f"There is no room for {token.name}. /place it, then sync again.")
    return free[0]


def _set_down(play: Play, token: Token, at: Square, height: int) -> Token:
    """Put the token on a square, at `height` only if it can fly, or it would fall at once."""
    truth = play.views.everything
    height = min(max(height, 0), limits.HEIGHT) // SQUARE_FEET * SQUARE_FEET
    if height and not can_stay_flying(truth, token):
        play.tell_dm(f"{token.name} cannot fly, so its height is left out.", token)
        height = 0
    place = Position(*at, truth.floor_under(token, at) + height)
    return relocate(play, token, place, flying=height > 0)
