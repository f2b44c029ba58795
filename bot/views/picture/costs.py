"""What is written along a route: the feet so far, the total, and where it provokes."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from PIL import Image

from bot.rules.grid.square import format_feet
from bot.views.map_view import route_title
from bot.views.picture import theme
from bot.views.picture.canvas import Canvas, between
from bot.views.picture.lettering import pill
from bot.views.picture.routes import Track, attack_sprite
from bot.views.picture.sketch import Point
from bot.views.picture.theme import Colour

_MOST_ITEMISED = 2  # routes; any more show only their totals
_MOST_TOTALS = 12  # more would hide the tokens, and the message has them all
_STEPS_KEPT_CLEAR = 8  # at the end of each route, of any total


def cost_sprite(text: str, size: int, colour: Colour) -> Image.Image:
    """Return a label of feet. An unaffordable cost is hollow, and not only red."""
    return (
        pill(text, size, theme.WHITE, colour)
        if colour == theme.DANGER
        else pill(text, size, colour)
    )


def draw_totals(canvas: Canvas, tracks: Sequence[Track], tokens: Sequence[Point]) -> None:
    """Draw each route's opportunity attacks and total, clear of the `tokens`' centres."""
    busy = list(tokens)
    for track in tracks:
        route, ending = track.route, track.points[-_STEPS_KEPT_CLEAR:]
        busy += ending + [between(start, end, 0.5) for start, end in pairwise(ending)]
        for place in dict.fromkeys(route.attacks):
            if canvas.crop.holds(place.x, place.y):
                x, y = canvas.at(place.x + 0.03, place.y + 0.03)
                burst = attack_sprite(max(canvas.squares(0.52), canvas.points(11)))
                corners = [(x, y), (x + canvas.scale * (route.width - 0.06), y)]
                canvas.tag(burst, corners, needed=True)
    for track in tracks if len(tracks) <= _MOST_TOTALS else ():
        if track.route.running:
            _draw_total(canvas, track, busy)


def _draw_total(canvas: Canvas, track: Track, busy: Sequence[Point]) -> None:
    route, last = track.route, len(track.points) - 1
    text = f"{route_title(track.option)} {format_feet(route.running[-1])}".lstrip()
    shown = next((step for step in range(last, 0, -1) if canvas.shows(track.points[step])), 0)
    if shown < last:
        text += f" to {route.path[-1].square}"
    total = cost_sprite(text, canvas.points(10), track.colour(last))
    x, y = track.points[shown]
    radius = canvas.token_size(track.widths[shown]) / 2
    dx, dy = radius + total.width / 2, radius + total.height * 0.42
    # Away from where it came from; but one of two that end together stays by its own route.
    came_from = track.points[max(0, shown - 2)][1] - y
    if came_from > 0 if track.option else came_from < 0:
        dy = -dy
    sides = [(x, y - dy), (x, y + dy), (x + dx, y), (x - dx, y)]
    corners = [(x + across * 0.9, y + down) for down in (-dy, dy) for across in (dx, -dx)]
    places = [sides[0], *corners[:2], *sides[1:], *corners[2:]] if track.option else sides + corners
    margin = canvas.scale * 0.3
    near = [at for at in busy if abs(at[0] - x) < 3 * dx and abs(at[1] - y) < 3 * abs(dy)]

    def hides(place: Point) -> int:
        """Count the tokens and steps that the total would cover at this place."""
        left, top, right, bottom = canvas.fitted(total, place)
        return sum(
            left - margin < px < right + margin and top - margin < py < bottom + margin
            for px, py in near
        )

    def in_order() -> Iterator[Point]:
        """Yield the places that hide nothing, and only then sort the rest, which is slower."""
        yield from (place for place in places if not hides(place))
        yield from sorted(places, key=hides)

    canvas.tag(total, in_order(), needed=True)


def draw_running_costs(canvas: Canvas, tracks: Sequence[Track]) -> None:
    """Write the feet spent so far along each route."""
    size = min(canvas.points(9.5), max(canvas.squares(0.32), canvas.points(7.5)))
    written = set()
    for track in reversed(tracks) if len(tracks) <= _MOST_ITEMISED else ():
        route, points = track.route, track.points
        for step in _steps(canvas, track) if route.kind == "walk" else ():
            x, y = points[step]
            feet = f"{round(route.running[step], 1):g}"
            if not canvas.shows((x, y)) or (x, y, feet) in written:
                continue
            written.add((x, y, feet))
            if step == len(points) - 2:  # leave room for the arrowhead
                x, y = between((x, y), points[step - 1], 0.14)
            places = [(x, y + canvas.scale * down) for down in (0, 0.12, 0.44)]
            canvas.tag(cost_sprite(feet, size, track.colour(step)), places)


def _steps(canvas: Canvas, track: Track) -> Iterator[int]:
    """Yield the steps to label: the last affordable one first, then as many as fit."""
    route = track.route
    count = min(len(route.running), len(route.path))
    if route.affordable and route.affordable < count - 1:
        yield route.affordable
    stride = 1 if canvas.is_close else math.ceil(canvas.points(40) / canvas.scale)
    yield from range(stride, count - stride, stride)
