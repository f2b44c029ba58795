"""Growing and shrinking, as by Enlarge/Reduce, and returning to a creature's natural size."""

from msgspec.structs import replace

from bot.game.effects.relocate import relocate
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.grid.square import Position, Square
from bot.rules.model.size import Size
from bot.rules.movement.free_space import nearest_free, room_to_grow
from bot.rules.options import Edition
from bot.rules.srd.conditions import effect_on


def update_sizes(play: Play) -> None:
    """Give each token the size that its effects call for, if it has the room."""
    edition, earlier = play.encounter.settings.rules, (play.before or play.encounter).tokens
    for token in play.encounter.tokens.values():
        if not (token.natural_size or token.conditions or token.traits):
            continue
        size = intended_size(token, edition)
        if size is token.size and not token.natural_size:
            continue
        if size is not token.size and not _resize(play, play.token(token), size):
            was = earlier.get(token.id)
            if was is None or intended_size(was, edition) is not size:
                text = f"{token.name} has no room to become {size.title()}, and grows once it has."
                play.tell(text, token)
        natural = token.natural_size or token.size
        is_natural = play.token(token).size is natural is size
        play.update_token(token, natural_size=None if is_natural else natural)


def intended_size(token: Token, edition: Edition) -> Size:
    """Return the size that the token has, or will have once there is room."""
    return (token.natural_size or token.size).changed_by(effect_on(token, edition).size_change)


def _resize(play: Play, token: Token, size: Size) -> bool:
    """Change the token's size, moving it only as far as its new space needs, if it can."""
    scene, resized = play.scene_for(token), replace(token, size=size)
    square: Square | None = token.at
    if token.mount is not None:
        square = token.at if size.rank < scene.carrier(token).size.rank else None
    elif size.width > token.size.width:
        square = room_to_grow(scene, token, size)
    if square is None:
        return False
    z = scene.floor_under(resized, square) + scene.height_of(token)
    play.update_token(token, size=size)
    relocate(play, token, Position(*square, z), flying=token.flying, loose=token.loose)
    where = "" if square == token.at else f", with its top-left square at {square}"
    play.tell(f"{token.name} is now {size.title()}{where}.", token, shows_map=True)
    for rider in scene.riders_of(token):
        if rider.size.rank >= size.rank:
            _unseat(play, play.token(rider))
    return True


def _unseat(play: Play, rider: Token) -> None:
    """Set a rider down beside a mount that has become too small to carry it."""
    rider = play.update_token(rider, mount=None)
    scene = play.scene_for(rider)
    square = next(iter(nearest_free(scene, rider, rider.at, rider.at)), rider.at)
    floor = scene.floor_under(rider, square)
    z = max(floor, rider.elevation) if scene.height_of(rider) > 0 else floor
    relocate(play, rider, Position(*square, z), loose=z > floor)
    play.tell(f"{rider.name} is too big for the mount now, and slides off to {square}.", rider)
