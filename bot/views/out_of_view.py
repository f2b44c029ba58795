"""The living tokens that a crop leaves out, with the direction and distance of each."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from bot.game.state.encounter import Token
from bot.rules.grid.distance import Body, range_between
from bot.rules.grid.square import Feet, Square, format_feet
from bot.views.captions import tokens_by_interest
from bot.views.visible import Visible

_MOST_LISTED, _MOST_BESIDE_A_ROUTE = 8, 3
_COMPASS = (
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
    "north",
    "north-east",
)


class Distant(NamedTuple):
    """A token outside the crop."""

    token: Token
    feet: Feet
    octant: int  # its direction, in eighths of a turn clockwise from east


class OutOfView(NamedTuple):
    """The distant tokens that matter most, as seen from a token or a square in the crop."""

    origin: Token | Square
    tokens: Sequence[Distant]


def out_of_view(visible: Visible) -> OutOfView | None:
    """List who is up or has just moved, then enemies, then the rest; the nearest of each first."""
    known, view = visible.known, visible.view
    if not visible.tokens_elsewhere:
        return None
    origin = _origin(visible)
    if isinstance(origin, Square):
        eye = Body(*origin, int(known.ground.cells["height"][origin.y, origin.x]))
    else:
        eye = known.scene.body(origin)
    shown = {token.id for token, _ in visible.tokens}
    others = [t for t in known.tokens.values() if t.id not in shown and not t.has("dead")]
    others.sort(key=lambda token: (token.at.x - eye.x) ** 2 + (token.at.y - eye.y) ** 2)
    route_ends = {route.path[-1].square for route in view.routes if route.path}
    acting = (t for t in others if t.at in route_ends or t.id in known.up[:1])
    enemies = filter(origin.is_enemy, others) if isinstance(origin, Token) else ()
    most = _MOST_BESIDE_A_ROUTE if view.routes and not view.overview else _MOST_LISTED
    listed: dict[int, Token] = {}
    for token in chain(acting, enemies, others):
        listed[token.id] = token
        if len(listed) == most:
            break
    distant = []
    for token in listed.values():
        body = known.scene.body(token)
        shift = (body.width - eye.width) / 2
        angle = math.atan2(body.y - eye.y + shift, body.x - eye.x + shift)
        feet = range_between(eye, body, known.settings.diagonals)
        distant.append(Distant(token, feet, round(angle * 4 / math.pi) % 8))
    return OutOfView(origin, distant) if distant else None


def _origin(visible: Visible) -> Token | Square:
    """Return what distances are measured from: the token that matters most, or the middle."""
    view, crop = visible.view, visible.crop
    tokens = tokens_by_interest(visible)
    up = [token for token in tokens if token.id in visible.known.up]
    if tokens:
        return up[0] if view.overview and up else tokens[0]
    return Square((crop.left + crop.right) // 2, (crop.top + crop.bottom) // 2)


def out_of_view_caption(found: OutOfView) -> str:
    """Return words such as `Out of view, from Aria: Ogre at Z4, 90 ft east`."""
    origin = found.origin.name if isinstance(found.origin, Token) else str(found.origin)
    places = (
        f"{token.name} at {token.at}, {format_feet(feet)} {_COMPASS[octant]}"
        for token, feet, octant in found.tokens
    )
    return f"Out of view, from {origin}: {'; '.join(places)}"
