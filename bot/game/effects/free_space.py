"""Checking that a token fits on a square, and finding nearby squares where it would."""

from msgspec.structs import replace

from bot.game.errors import RefusedError
from bot.game.parsing.tokens import find_square
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.grid.masks import window
from bot.rules.grid.square import Position, Square
from bot.rules.movement.falling import STEP_HEIGHT
from bot.rules.movement.free_space import nearest_free, rings, room_for
from bot.rules.movement.occupancy import in_the_way
from bot.rules.scene import Scene

_MOST_SUGGESTED = 5


class NoRoomError(RefusedError):
    """A token does not fit on a square. `nearest` lists squares where it would."""

    def __init__(self, cause: str, nearest: list[Square]) -> None:
        self.cause, self.nearest = cause, nearest[:_MOST_SUGGESTED]
        advice = f" The nearest room is at {listed(self.nearest, 'or')}." if nearest else ""
        super().__init__(cause + advice)


def is_mapped(play: Play, square: Square) -> bool:
    """Whether the actor knows what ground lies there."""
    explored = play.view.explored
    return play.is_dm or explored is None or bool(explored[square.y, square.x])


def check_room(
    play: Play, scene: Scene, token: Token, square: Square, *, free: bool = True, height: int = 0
) -> Position:
    """Return the token's position on `square`, `height` feet up, or refuse if it does not fit.

    The refusal says nothing about ground that the actor has not seen.
    """
    width, stranger = token.size.width, replace(token, mount=None)
    space = f"{token.name} is {token.size.title()} and fills {width}×{width} squares"
    if not scene.board.ground.holds(Square(square.x + width - 1, square.y + width - 1)):
        cause = f"{space}, so from {square} it would hang off the map."
    elif room_for(scene, replace(stranger, at=square), free=False)[square.y, square.x]:
        at = Position(*square, scene.floor_under(stranger, square) + height)
        others = in_the_way(scene, stranger, at) if free else []
        if not others:
            return at
        cause = f"{square} is taken by {listed(other.name for other in others)}."
    elif not is_mapped(play, square):
        raise RefusedError(f"There is no room at {square}. Try a square that the party sees.")
    elif scene.board.solid[square.y, square.x]:
        cause = f"{square} is a wall or a closed door."
    elif width == 1:
        cause = f"{square} is too narrow for {token.name}."
    else:
        cause = f"{space}, and walls leave no room at {square}."
    # Without fog the two scenes are alike; with it, suggest only what the player knows.
    known = scene if play.is_dm else play.view.scene
    z = int(known.board.heights[square.y, square.x]) + height if height else None
    nearest = nearest_free(known, stranger, square, token.at, z)
    here = scene.creatures[token.id].at if token.id in scene.creatures else None
    raise NoRoomError(cause, [each for each in nearest if is_mapped(play, each) and each != here])


def spread(scene: Scene, token: Token, count: int) -> list[Square]:
    """Return `count` squares for a group: the token's own, then the nearest on the same floor."""
    squares, width = [token.at], token.size.width
    if count == 1:
        return squares
    room, floor = room_for(scene, token, free=True), scene.board.floor(width).astype(int)
    room &= abs(floor - floor[token.at.y, token.at.x]) <= STEP_HEIGHT
    for ring in rings(scene.board, token.at):
        for x, y in sorted(ring, key=lambda s: (s.y != token.at.y, s.x < token.at.x, s.y, s.x)):
            last = squares[-1]
            room[window(last.x - width + 1, last.y - width + 1, last.x + width, last.y + width)] = 0
            if room[y, x]:
                squares.append(Square(x, y))
            if len(squares) == count:
                return squares
    raise RefusedError(f"There is room for only {len(squares)} of them around {token.at}.")


def square_in_view(play: Play, text: str, action: str) -> Square:
    square = find_square(play.view, text)
    if not is_mapped(play, square):
        raise RefusedError(
            f"The party has not seen {square}, so only a DM can {action} a token there."
        )
    return square
