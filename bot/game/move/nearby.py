"""The creatures that a token is most likely to move toward, or away from."""

from collections.abc import Sequence

from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.grid.distance import range_between
from bot.rules.grid.square import Feet


def nearest_creatures(view: Known, movers: Sequence[Token]) -> list[tuple[Token, Feet]]:
    """List the other living creatures with their distance from the nearest mover, enemies first."""
    scene = view.scene
    bodies = [scene.body(mover) for mover in movers]
    moving = {key for mover in movers for key in (mover.id, mover.mount)} - {None}
    found = [
        (token, min(range_between(at, scene.body(token), view.settings.diagonals) for at in bodies))
        for token in view.tokens.values()
        if token.id not in moving and token.mount not in moving and not token.has("dead")
    ]
    return sorted(found, key=lambda pair: (not movers[0].is_enemy(pair[0]), pair[1]))
