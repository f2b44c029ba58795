"""Routes: the line, where it began, what it has cost, and where it provokes."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from PIL import Image

from bot.rules.square import Position, format_feet
from bot.views.map_view import RouteMark
from bot.views.picture import theme, token_sprites
from bot.views.picture.cache import SPRITES
from bot.views.picture.canvas import Canvas, between
from bot.views.picture.lettering import pill
from bot.views.picture.sketch import Point, Sketch, star
from bot.views.picture.theme import Colour
from bot.views.picture.token_sprites import Look
from bot.views.visible import Visible

COLOURS = {
    "walk": theme.ROUTE,
    "jump": theme.ROUTE,
    "teleport": theme.TELEPORT,
    "push": theme.PUSH,
    "ruling": theme.TELEPORT,
}
_MOST_ITEMISED = 2  # routes; any more show only their totals
_ARC_PIECES = 10


def draw_lines(canvas: Canvas, visible: Visible, looks: Mapping[str, Look]) -> None:
    """What goes beneath the tokens."""
    for route in _routes(visible):
        size = canvas.squares(route.width, least=canvas.points(5))
        stands, other = (route.path[0], route.path[-1])[:: 1 if route.planned else -1]
        sides = (t.side for t, _ in visible.tokens if t.at == stands.square and not t.has("dead"))
        look = looks.get(next(sides, ""), Look("circle", COLOURS[route.kind]))
        canvas.stamp(token_sprites.ghost(look, size), _centre(canvas, route, other))
        for place in dict.fromkeys(route.attacks):
            canvas.stamp(_attack_square(size), _centre(canvas, route, place))
        _draw_line(canvas, route, size)


def draw_totals(canvas: Canvas, visible: Visible) -> None:
    """What goes over the tokens, and before any lesser tag."""
    for route in _routes(visible):
        for place in dict.fromkeys(route.attacks):
            x, y = canvas.at(place.x + 0.1, place.y + 0.1)
            burst = attack_sprite(max(canvas.squares(0.52), canvas.points(11)))
            canvas.tag(burst, (x, y), (x + canvas.scale * (route.width - 0.2), y), needed=True)
        if route.running:
            colour = _colour(route, len(route.path) - 1)
            total = pill(format_feet(route.running[-1]), canvas.points(10), colour)
            x, y = _centre(canvas, route, route.path[-1])
            radius = canvas.squares(route.width / 2, least=canvas.points(3))
            dx, dy = radius + total.width / 2, radius + total.height * 0.42
            if _centre(canvas, route, route.path[max(-2, -len(route.path))])[1] < y:
                dy = -dy
            places = [(x, y - dy), (x, y + dy), (x + dx, y), (x - dx, y)]
            canvas.tag(total, *_off_tokens(canvas, visible, places), needed=True)


def draw_running_costs(canvas: Canvas, visible: Visible) -> None:
    routes = _routes(visible)
    for route in routes if len(routes) <= _MOST_ITEMISED else ():
        if route.kind != "walk":
            continue
        stride = 1 if canvas.is_close else math.ceil(canvas.points(40) / canvas.scale)
        size = min(canvas.points(9.5), max(canvas.squares(0.32), canvas.points(7.5)))
        for step in range(stride, min(len(route.running), len(route.path)) - stride, stride):
            feet = f"{round(route.running[step], 1):g}"
            sprite = pill(feet, size, _colour(route, step))
            x, y = _centre(canvas, route, route.path[step])
            if step == len(route.path) - 2:  # leave room for the arrowhead
                x, y = between((x, y), _centre(canvas, route, route.path[step - 1]), 0.14)
            canvas.tag(sprite, (x, y), (x, y + canvas.scale * 0.12), (x, y + canvas.scale * 0.44))


def _routes(visible: Visible) -> list[RouteMark]:
    return [route for route in visible.view.routes if route.path]


def _off_tokens(canvas: Canvas, visible: Visible, places: list[Point]) -> list[Point]:
    """The places, with those that lie on a token last."""
    left, top = canvas.at(0, 0)

    def is_taken(place: Point) -> bool:
        x, y = (int((place[0] - left) // canvas.scale), int((place[1] - top) // canvas.scale))
        return not canvas.crop.holds(x, y) or any(held.holds(x, y) for _, held in visible.tokens)

    return sorted(places, key=is_taken)


def _centre(canvas: Canvas, route: RouteMark, place: Position) -> Point:
    return canvas.at(place.x + route.width / 2, place.y + route.width / 2)


def _colour(route: RouteMark, step: int) -> Colour:
    too_far = route.affordable is not None and step > route.affordable
    return theme.DANGER if too_far else COLOURS[route.kind]


def _draw_line(canvas: Canvas, route: RouteMark, token_size: int) -> None:
    points = [_centre(canvas, route, place) for place in route.path]
    legs = [
        (start, end, _colour(route, step))
        for step, (start, end) in enumerate(pairwise(points), 1)
        if start != end
    ]
    if not legs:
        return
    if route.kind in ("jump", "teleport", "ruling"):
        stops = _arc(points[0], points[-1]) if route.kind == "jump" else [points[0], points[-1]]
        legs = [(start, end, legs[-1][2]) for start, end in pairwise(stops)]
    width = max(canvas.squares(0.11), canvas.points(1.8))
    # The arrow ends at the token's edge, where it can be seen.
    while len(legs) > 1 and math.dist(legs[-1][0], points[-1]) < token_size * 0.46 + width:
        legs.pop()
    start, _, colour = legs.pop()
    length = math.dist(start, points[-1]) or 1
    tip = between(start, points[-1], max(0.3, 1 - token_size * 0.46 / length))
    legs.append((start, between(tip, start, min(1, width / (math.dist(tip, start) or 1))), colour))
    barbs = _barbs(start, tip, width * 2.1)
    casing = width + 2 * canvas.points(0.7)
    for first, last in [leg[:2] for leg in legs] + [(barb, tip) for barb in barbs]:
        canvas.stroke(first, last, casing, theme.WHITE)
    for first, last, paint in legs:
        if route.planned or route.kind in ("teleport", "ruling") or paint == theme.DANGER:
            canvas.dashes(first, last, width, paint, width * 3)
        else:
            canvas.stroke(first, last, width, paint)
        if route.kind == "push":
            for barb in _barbs(first, middle := between(first, last, 0.5), width * 1.7):
                canvas.stroke(barb, middle, width * 2 // 3, paint)
    for barb in barbs:
        canvas.stroke(barb, tip, width, colour)
    canvas.stroke(points[0], points[0], width * 2, legs[0][2])


def _barbs(start: Point, tip: Point, length: float) -> list[Point]:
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


@SPRITES.keeps
def _attack_square(size: int) -> Image.Image:
    sketch, rim = Sketch(size), min(0.1, 3.5 / size)
    sketch.box((0, 0, 1, 1), rim * 2, theme.DANGER)
    sketch.box((rim, rim, 1 - rim, 1 - rim), rim, (*theme.DANGER, 51))
    return sketch.finish()


@SPRITES.keeps
def attack_sprite(size: int) -> Image.Image:
    sketch = Sketch(size)
    sketch.polygon([(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)], theme.WHITE)
    sketch.polygon(star(2, 0.43, 0.43), theme.DANGER)
    sketch.line([(0.5, 0.28), (0.5, 0.52)], 0.11, theme.WHITE)
    sketch.disc(0.5, 0.7, 0.065, theme.WHITE)
    return sketch.finish()
