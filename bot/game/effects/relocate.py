"""Putting a token and its riders in a new place."""

from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.grid.square import Position
from bot.rules.model.creature import Creature
from bot.rules.movement.occupancy import sharing_with
from bot.rules.srd.editions import STAY_MOUNTED


def relocate(
    play: Play, token: Creature, at: Position, *, flying: bool = False, loose: bool = False
) -> Token:
    """Put a token and its riders at a new position, with no checks and no announcement."""
    for rider in play.encounter.tokens.values():
        if rider.mount == token.id:
            play.update_token(rider, at=at.square, elevation=at.z)
    return play.update_token(token, at=at.square, elevation=at.z, flying=flying, loose=loose)


def tell_of_saves_to_stay_mounted(play: Play, mount: Creature) -> None:
    """Ask each rider of a mount that was moved against its will for the save to stay on."""
    for rider in play.scene_for(mount).riders_of(mount):
        play.tell(f"{rider.name}, to stay mounted: {STAY_MOUNTED}.", rider, mount)


def tell_of_sharing(play: Play, token: Creature) -> None:
    others = sharing_with(play.scene_for(token), play.token(token))
    if others and play.encounter.settings.sharing != "displace":
        names = listed(other.name for other in others)
        play.tell(f"{token.name} now shares a space with {names}.", token, *others)
