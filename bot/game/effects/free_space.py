"""Checking that a token fits on a square, and finding nearby squares where it would."""

import numpy as np
from msgspec.structs import replace

from bot.game.describe import taken_by
from bot.game.errors import RefusedError
from bot.game.parsing.squares import find_square
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.grid.ground import Mask
from bot.rules.grid.masks import footprint, gather, window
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
    """The token's place on that square of `scene`, `height` feet up, or a refusal.

    A player's request is checked on what the players know, so the refusal describes nothing else.
    """
    known, alone = scene if play.is_dm else play.views.players_scene, replace(token, mount=None)
    if cause := _why_no_room(known, alone, square, free=free, height=height):
        z = int(known.board.heights[square.y, square.x]) + height if height else None
        nearest = nearest_free(known, alone, square, token.at, z)
        here = known.creatures[token.id].at if token.id in known.creatures else None
        raise NoRoomError(
            cause, [s for s in nearest if _is_all_mapped(play, token, s) and s != here]
        )
    if is_mapped(play, square) and not _is_all_mapped(play, token, square):
        raise RefusedError(
            f"{token.name} would stand partly on ground that the party has not seen. Choose a "
            f"square farther from the fog than {square}."
        )
    if known is not scene:
        check_nothing_unseen(scene, alone, square)
    return Position(*square, scene.floor_under(alone, square) + height)


def check_nothing_unseen(scene: Scene, token: Token, square: Square) -> None:
    """Refuse a square that has room as the party knows it but none in `scene`, naming no cause."""
    if not _fits(scene, token, square):
        raise RefusedError(f"There is no room at {square}. Try a square that the party sees.")


def _fits(scene: Scene, token: Token, square: Square) -> bool:
    return bool(room_for(scene, replace(token, at=square), free=False)[square.y, square.x])


def _why_no_room(scene: Scene, token: Token, square: Square, *, free: bool, height: int) -> str:
    width = token.size.width
    space = f"{token.name} is {token.size.title()} and fills {width}×{width} squares"
    if not scene.board.ground.holds(Square(square.x + width - 1, square.y + width - 1)):
        return f"{space}, so from {square} it would hang off the map."
    if _fits(scene, token, square):
        at = Position(*square, scene.floor_under(token, square) + height)
        others = in_the_way(scene, token, at) if free else []
        return taken_by(square, width, others) if others else ""
    if scene.board.solid[square.y, square.x]:
        return f"{square} is a wall or a closed door."
    if width == 1:
        return f"{square} is too narrow for {token.name}."
    return f"{space}, and walls leave no room at {square}."


def _is_all_mapped(play: Play, token: Token, square: Square) -> bool:
    under = (Square(square.x + dx, square.y + dy) for dx, dy in footprint(token.size.width))
    return all(is_mapped(play, each) for each in under if play.view.ground.holds(each))


def spread(scene: Scene, token: Token, count: int, within: Mask | None = None) -> list[Square]:
    """Return `count` squares for a group: the token's own, then the nearest on the same floor.

    With `within`, only those squares are used.
    """
    squares, width = [token.at], token.size.width
    if count == 1:
        return squares
    room, floor = room_for(scene, token, free=True), scene.board.floor(width).astype(int)
    room &= abs(floor - floor[token.at.y, token.at.x]) <= STEP_HEIGHT
    if within is not None:
        room &= gather(within, footprint(width), np.logical_and)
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
