"""Walls at any angle, which run through the top-left corners of the squares that a DM lists."""

import re
from itertools import pairwise

import numpy as np

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.parsing.areas import Region
from bot.game.parsing.squares import loose_square
from bot.game.phrases import listed, quoted
from bot.rules.grid.ground import Ground, Mask, Segments
from bot.rules.grid.square import Square
from bot.rules.grid.wall_segments import distance_to, pieces

_ON_THE_LINE = 0.05  # squares


class WallLine:
    """The pieces of one such wall. It stands in for the edges of an area."""

    def __init__(self, ground: Ground, text: str) -> None:
        words = re.findall(r"[a-z]+\s*\d+|[^\s,;:>–-]+", text[: limits.ROUTE_TEXT], re.IGNORECASE)
        corners = [_corner(ground, word) for word in words if word.lower() != "to"]
        self._lines = [(*start, *end) for start, end in pairwise(corners) if start != end]
        if not self._lines or len(text) > limits.ROUTE_TEXT:
            raise RefusedError(
                f"A line needs two squares or more, as in area:A1 F6, in up to {limits.ROUTE_TEXT} "
                "characters. It runs through their top-left corners."
            )
        last = np.array([ground.width, ground.height]) - 1
        short = pieces(self.segments())[0]
        xs, ys = np.minimum((short[:, :2] + short[:, 2:]) // 2, last).astype(int).T
        squares = np.zeros((ground.height, ground.width), bool)
        squares[ys, xs] = True
        on_the_map = tuple(Square(*np.minimum(corner, last).tolist()) for corner in corners)
        self.region = Region(squares, listed(corners), on_the_map)

    def segments(self) -> Segments:
        return np.array(self._lines, float)

    def hold(self, short: Segments) -> Mask:
        """Return which short segments lie along the line."""

        def is_on(x: float, y: float) -> bool:
            return any(distance_to(line, x, y) < _ON_THE_LINE for line in self._lines)

        return np.array(
            [is_on(x1, y1) and is_on(x2, y2) for x1, y1, x2, y2 in short.tolist()], bool
        )


def _corner(ground: Ground, word: str) -> Square:
    """The far edges of the map are the top-left corners of the squares just beyond them."""
    square = loose_square(word)
    if square is None or square.x > ground.width or square.y > ground.height:
        last = Square(ground.width, ground.height)
        raise RefusedError(f"{quoted(word)} is not a corner of this map, which has A1 to {last}.")
    return square
