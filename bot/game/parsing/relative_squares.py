"""Reads a square that is given from where a token stands, as in `/jump to:2 north`."""

from bot.game.errors import Reading, RefusedError
from bot.game.parsing.choices import ambiguous
from bot.game.parsing.routes import parse_route
from bot.game.parsing.squares import loose_square
from bot.game.parsing.strides import Unit, UnitUnknownError
from bot.game.parsing.tokens import matching
from bot.game.phrases import quoted
from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.grid.square import Square
from bot.rules.pathfinding.router import Stride


def as_square(view: Known, text: str, token: Token) -> str:
    """Returns the name of the square for `2 north` or `left of Tom`, and any other text as it is.

    It asks about `3e`, which may be E3, and about `10 north`, which may be feet or squares.
    """
    named = loose_square(text)
    if (named and not text.lstrip()[:1].isdigit()) or matching(view.tokens.values(), text):
        return text
    meant: dict[str, Square | None]
    try:
        meant = {"From here": _end_of(view, text, None, token)}
    except UnitUnknownError:
        meant = {
            "Feet": _end_of(view, text, "feet", token),
            "Squares": _end_of(view, text, "squares", token),
        }
    if not any(meant.values()):
        return text
    labelled = [(f"{label} ({square})", square) for label, square in meant.items()]
    readings = [
        Reading(label, str(square))
        for label, square in [*labelled, (f"Square {named}", named)]
        if square and view.ground.holds(square)
    ]
    if not readings:
        raise RefusedError(f"{quoted(text)} from {token.at} is off the map.")
    if len({reading.text for reading in readings}) > 1:
        raise ambiguous(text, readings)
    return readings[0].text


def _end_of(view: Known, text: str, unit: Unit | None, token: Token) -> Square | None:
    """Returns where a route of level strides, or of one square, ends. Any other gives None."""
    try:
        route = parse_route(view, text, unit, token)
    except UnitUnknownError:
        raise
    except RefusedError:
        return None
    legs = [part.leg for part in route.parts]
    strides = [leg for leg in legs if isinstance(leg, Stride) and not leg.dz]
    if route.options or not legs:
        return None
    if len(strides) == len(legs):
        east = sum(stride.dx * stride.squares for stride in strides)
        south = sum(stride.dy * stride.squares for stride in strides)
        return Square(token.at.x + east, token.at.y + south)
    return legs[0] if len(legs) == 1 and isinstance(legs[0], Square) else None
