"""Routes: the line, where it began, and the squares where it provokes."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from PIL import Image

from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.views.map_view import RouteMark, RouteOption
from bot.views.picture import theme, token_sprites
from bot.views.picture.cache import SPRITES
from bot.views.picture.canvas import Canvas, between
from bot.views.picture.sketch import Point, Sketch, star
from bot.views.picture.theme import Colour
from bot.views.picture.token_sprites import SideStyle
from bot.views.visible import Visible

_COLOURS = {
    "walk": theme.ROUTE,
    "jump": theme.ROUTE,
    "teleport": theme.TELEPORT,
    "push": theme.PUSH,
    "ruling": theme.TELEPORT,
}
_ARC_PIECES = 10
_LONGEST_STEP = 2.5  # squares between the middles of a token that squeezes on a diagonal
_LANE = 0.24  # squares from the middle


class Track(NamedTuple):
    """A route, with the pixel at which each of its places is drawn, and the mover's width there."""

    route: RouteMark
    option: RouteOption | None
    points: list[Point]
    widths: list[int]
    mover: Token | None

    def colour(self, step: int) -> Colour:
        if self.route.is_beyond(step):
            return theme.DANGER
        return theme.PUSH if self.option is RouteOption.CHEAPEST else _COLOURS[self.route.kind]


def tracks_of(canvas: Canvas, visible: Visible) -> list[Track]:
    """Work out the pixels that each of the view's routes runs through."""
    known, tracks = visible.known, []
    for route, option in visible.view.route_options:
        mover, widths = _mover(known, route), [route.width] * len(route.path)
        if mover and route.width > 1:  # it may squeeze
            widths = [known.scene.width_of(mover, place.square) for place in route.path]
        middles = [
            canvas.at(place.x + width / 2, place.y + width / 2)
            for place, width in zip(route.path, widths, strict=True)
        ]
        tracks.append(Track(route, option, _in_lanes(canvas, middles), widths, mover))
    return tracks


def _mover(known: Known, route: RouteMark) -> Token | None:
    square = route.path[0 if route.planned else -1].square
    there = (token for token in known.tokens.values() if token.at == square)
    return next((t for t in there if t.size.width == route.width and not t.has("dead")), None)


def _in_lanes(canvas: Canvas, points: list[Point]) -> list[Point]:
    """Keep to the right on a square that is crossed twice, so that both ways show."""
    stays = [(point, len(list(same))) for point, same in groupby(points)]
    visits = Counter(point for point, _ in stays)
    if len(visits) == len(stays):
        return points
    laid = []
    for index, ((x, y), count) in enumerate(stays):
        if visits[x, y] > 1 and 0 < index < len(stays) - 1:
            (x1, y1), (x2, y2) = stays[index - 1][0], stays[index + 1][0]
            share = _LANE * canvas.scale / (math.hypot(x2 - x1, y2 - y1) or 1)
            laid += [(x - (y2 - y1) * share, y + (x2 - x1) * share)] * count
        else:
            laid += [(x, y)] * count
    return laid


def draw_lines(canvas: Canvas, tracks: Sequence[Track], styles: Mapping[str, SideStyle]) -> None:
    """Draw what lies beneath the tokens: each route's line, start and provoking squares."""
    for route, _, points, widths, mover in tracks:
        style = styles[mover.side] if mover else SideStyle("circle", _COLOURS[route.kind])
        other = -1 if route.planned else 0
        canvas.stamp(token_sprites.ghost(style, canvas.token_size(widths[other])), points[other])
        width_at = dict(zip(route.path, widths, strict=True))
        for place in dict.fromkeys(route.attacks):
            width = width_at.get(place, route.width)
            middle = canvas.at(place.x + width / 2, place.y + width / 2)
            canvas.stamp(_attack_square(canvas.token_size(width)), middle)
    drawn: set[tuple[Point, Point, Colour]] = set()
    for track in tracks:
        _draw_line(canvas, track, drawn)


def _draw_line(canvas: Canvas, track: Track, drawn: set[tuple[Point, Point, Colour]]) -> None:
    """Draw one route, but for the legs that are `drawn` already, as most of a march's are."""
    route, points = track.route, track.points
    legs = [
        (start, end, track.colour(step))
        for step, (start, end) in enumerate(pairwise(points), 1)
        if start != end
    ]
    if not legs:
        return
    if route.kind in ("jump", "teleport", "ruling"):
        stops = _arc(points[0], points[-1]) if route.kind == "jump" else [points[0], points[-1]]
        legs = [(start, end, legs[-1][2]) for start, end in pairwise(stops)]
    width = max(canvas.squares(0.11), canvas.points(1.8))
    # The arrow ends at the token's edge, or at the corner of its backing, where it can be seen.
    (x1, y1), (x2, y2), _ = legs[-1]
    edge = canvas.token_size(track.widths[-1]) * (0.5 if x1 == x2 or y1 == y2 else 0.58)
    while len(legs) > 1 and math.dist(legs[-1][0], points[-1]) < edge + width:
        legs.pop()
    start, _, colour = legs.pop()
    length = math.dist(start, points[-1]) or 1
    tip = between(start, points[-1], max(0.3, 1 - edge / length))
    legs.append((start, between(tip, start, min(1, width / (math.dist(tip, start) or 1))), colour))
    barbs, start_colour = _arrowhead(start, tip, width * 2.1), legs[0][2]
    legs = [leg for leg in legs if leg not in drawn]
    drawn.update(legs)
    casing = width + 2 * canvas.points(0.7)
    for first, last in [leg[:2] for leg in legs] + [(barb, tip) for barb in barbs]:
        canvas.stroke(first, last, casing, theme.WHITE)
    for first, last, paint in legs:
        by_stairs = route.kind == "walk" and math.dist(first, last) > _LONGEST_STEP * canvas.scale
        if (
            route.planned
            or by_stairs
            or route.kind in ("teleport", "ruling")
            or paint == theme.DANGER
        ):
            canvas.dashes(first, last, width, paint, width * 3)
        else:
            canvas.stroke(first, last, width, paint)
        if route.kind == "push":
            for barb in _arrowhead(first, middle := between(first, last, 0.5), width * 1.7):
                canvas.stroke(barb, middle, width * 2 // 3, paint)
    for barb in barbs:
        canvas.stroke(barb, tip, width, colour)
    canvas.stroke(points[0], points[0], width * 2, start_colour)


def _arrowhead(start: Point, tip: Point, length: float) -> list[Point]:
    back = math.atan2(start[1] - tip[1], start[0] - tip[0])
    return [
        (tip[0] + length * math.cos(back + turn), tip[1] + length * math.sin(back + turn))
        for turn in (-0.66, 0.66)
    ]


def _arc(start: Point, end: Point) -> Sequence[Point]:
    dx, dy = end[0] - start[0], end[1] - start[1]
    bulge = 0.7 if dx >= 0 else -0.7
    points = []
    for piece in range(_ARC_PIECES + 1):
        share = piece / _ARC_PIECES
        (x, y), lift = between(start, end, share), share * (1 - share) * bulge
        points.append((x + dy * lift, y - dx * lift))
    return points


@SPRITES.cached
def _attack_square(size: int) -> Image.Image:
    sketch, rim = Sketch(size), min(0.1, 3.5 / size)
    sketch.box((0, 0, 1, 1), rim * 2, theme.DANGER)
    sketch.box((rim, rim, 1 - rim, 1 - rim), rim, (*theme.DANGER, 51))
    return sketch.finish()


@SPRITES.cached
def attack_sprite(size: int) -> Image.Image:
    sketch = Sketch(size)
    sketch.polygon([(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)], theme.WHITE)
    sketch.polygon(star(2, 0.43, 0.43), theme.DANGER)
    sketch.line([(0.5, 0.28), (0.5, 0.52)], 0.11, theme.WHITE)
    sketch.disc(0.5, 0.7, 0.065, theme.WHITE)
    return sketch.finish()
