"""Arrows at the edge of a cropped map, with the label and distance of each token out of view."""

import math
from collections.abc import Iterator, Mapping

from PIL import Image

from bot.rules.grid.square import Square, format_feet
from bot.views.out_of_view import Distant, OutOfView
from bot.views.picture import theme
from bot.views.picture.cache import SPRITES
from bot.views.picture.canvas import Canvas
from bot.views.picture.lettering import fitted, on_frame_colour
from bot.views.picture.sketch import Point, Sketch
from bot.views.picture.theme import Colour
from bot.views.picture.token_sprites import SideStyle

# Lengths in points.
_WIDTH, _HEIGHT = 41, 22
_TEXT, _TEXT_WIDTH = 9, 26
_SLIDES = 14  # places tried along the edge


def draw_arrows(
    canvas: Canvas,
    found: OutOfView,
    labels: Mapping[int, str],
    styles: Mapping[str, SideStyle],
) -> None:
    """Put each arrow where the line to its token leaves the map, or as near as there is room."""
    origin = found.origin if isinstance(found.origin, Square) else found.origin.at
    start = canvas.at(origin.x + 0.5, origin.y + 0.5)
    for distant in found.tokens:
        token, feet, octant = distant
        sign = _blank_sign(styles[token.side].colour, octant, canvas.point)
        box = canvas.claim(sign, _places(canvas, start, distant, sign.size))
        if box is None:
            continue
        canvas.surface.patch(sign, box[:2])
        middle = _TEXT_WIDTH / 2 + 2
        x = box[0] + (_WIDTH - middle if _points_west(octant) else middle) * canvas.point
        for text, down in ((labels[token.id], 0.29), (format_feet(round(feet)), 0.74)):
            words, y = _words(text, canvas.point), box[1] + sign.height * down
            canvas.surface.patch(words, (round(x - words.width / 2), round(y - words.height / 2)))


def _places(
    canvas: Canvas, start: Point, distant: Distant, size: tuple[int, int]
) -> Iterator[Point]:
    """Yield the place on the edge in line with the token, and then those on either side of it."""
    width, height = size
    left, top = canvas.box[0] + width / 2, canvas.box[1] + height / 2
    right, bottom = canvas.box[2] - width / 2, canvas.box[3] - height / 2
    at, middle = distant.token.at, distant.token.size.width / 2
    end = canvas.at(at.x + middle, at.y + middle)
    dx, dy = end[0] - start[0], end[1] - start[1]
    to_side = (canvas.box[2 if dx > 0 else 0] - start[0]) / dx if dx else math.inf
    to_end = (canvas.box[3 if dy > 0 else 1] - start[1]) / dy if dy else math.inf
    share = min(to_side, to_end)
    x = min(max(start[0] + dx * share, left), right)
    y = min(max(start[1] + dy * share, top), bottom)
    for slide in range(_SLIDES):
        steps = (slide + 1) // 2 * (-1) ** slide
        if to_side < to_end:
            yield x, min(max(y + steps * (height + 2), top), bottom)
        else:
            yield min(max(x + steps * (width + 2), left), right), y


def _points_west(octant: int) -> bool:
    return 3 <= octant <= 5


@SPRITES.cached
def _words(text: str, point: float) -> Image.Image:
    words = on_frame_colour(
        fitted(text, round(_TEXT * point), round(_TEXT_WIDTH * point)), theme.WHITE
    )
    spare = max(0, words.height - int(_TEXT * point)) // 2
    return words.crop((0, spare, words.width, words.height - spare))


@SPRITES.cached
def _blank_sign(colour: Colour, octant: int, point: float) -> Image.Image:
    """A dark plate for the words, with an arrowhead on the side that it points to."""
    size = round(_WIDTH * point), round(_HEIGHT * point)
    sketch, right = Sketch(size[1], size[0]), size[0] / size[1]
    sketch.box((0, 0, right, 1), 0, theme.FRAME)
    strip = 0.5
    left = 0.04 if _points_west(octant) else right - strip - 0.04
    sketch.box((left, 0.04, left + strip, 0.96), 0, colour)
    cos, sin = math.cos(octant * math.pi / 4), math.sin(octant * math.pi / 4)
    head = ((0.25, 0), (-0.17, 0.18), (-0.07, 0), (-0.17, -0.18))
    x = left + strip / 2
    sketch.polygon([(x + a * cos - b * sin, 0.5 + a * sin + b * cos) for a, b in head], theme.WHITE)
    return sketch.finish().convert("RGB")
