"""Reads "stairs" as a route: the square at their other end."""

import re
from collections.abc import Sequence

from bot.game.errors import Reading, RefusedError, UnclearError
from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.grid.distance import Body
from bot.rules.grid.lines import has_clear_line
from bot.rules.grid.square import Square
from bot.rules.model.creature import PARTY
from bot.rules.movement.free_space import nearest_free

STAIRS = re.compile(
    r"(?i)\s*(?:(?:go|take|use|climb|walk|head|run)\s+)?(?:(?:up|down)\s*)?(?:the\s+)?"
    r"stair(?:s|case|way)?[\s.!]*"
)
_MOST_OFFERED = 5


def other_end(view: Known, text: str, mover: Token | None) -> Square:
    """Returns where the stairs that the mover stands on, or else sees, lead. Otherwise it asks.

    With no `mover`, it is the party that moves.
    """
    movers, ways = _movers(view, mover), _ways(view)
    if not (ways and movers):
        raise RefusedError("I know of no stairs that lead anywhere. A DM joins them: /mark add.")
    scene, at = view.scene, movers[0].at
    near = _stood_on(view, movers) or [
        (start, end)
        for start, end in ways
        if any(
            has_clear_line(
                scene.board, scene.body(each), Body(*start, each.elevation), windows=True
            )
            for each in movers
        )
    ]
    if len(near) == 1:
        return _arrival(view, movers[0], near[0][1])
    nearest = sorted(near or ways, key=lambda way: (way[0].x - at.x) ** 2 + (way[0].y - at.y) ** 2)
    readings = [
        Reading(f"{start} to {end}", str(_arrival(view, movers[0], end)))
        for start, end in nearest[:_MOST_OFFERED]
    ]
    raise UnclearError("Which stairs?", text, readings)


def stairs_underfoot(view: Known, mover: Token | None) -> list[Reading]:
    """Returns what `up` or `down` may mean to a token that stands on stairs."""
    movers = _movers(view, mover)
    return [
        Reading(f"Go by the stairs to {end}", str(_arrival(view, movers[0], end)))
        for _, end in _stood_on(view, movers)
    ]


def _movers(view: Known, mover: Token | None) -> list[Token]:
    tokens = [mover] if mover else [each for each in view.tokens.values() if each.side == PARTY]
    return [view.tokens.get(token.mount or token.id, token) for token in tokens]


def _ways(view: Known) -> list[tuple[Square, Square]]:
    """Returns the start and end of each known flight of stairs, in both directions."""
    flights = [(mark.at, mark.to) for mark in view.marks if mark.kind == "stairs" and mark.to]
    return [*flights, *((end, start) for start, end in flights)]


def _stood_on(view: Known, movers: Sequence[Token]) -> list[tuple[Square, Square]]:
    return [
        (start, end)
        for start, end in _ways(view)
        if any(all(0 <= start[i] - m.at[i] < m.size.width for i in (0, 1)) for m in movers)
    ]


def _arrival(view: Known, mover: Token, end: Square) -> Square:
    """Returns the nearest room to the end of stairs, where someone may be standing."""
    return next(iter(nearest_free(view.scene, mover, end, end)), end)
