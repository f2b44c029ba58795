"""Smooth shapes. Pillow does not antialias, so they are drawn large and then reduced."""

import math
from collections.abc import Iterable

from PIL import Image, ImageDraw

from bot.views.picture.theme import Colour, Wash

Point = tuple[float, float]
Paint = Colour | Wash
CLEAR = (0, 0, 0, 0)
_ZOOM = 4


class Sketch:
    """A transparent sprite, `height` pixels tall. All lengths are fractions of that height."""

    def __init__(self, height: int, width: int | None = None) -> None:
        self._unit = height * _ZOOM
        self._image = Image.new("RGBA", ((width or height) * _ZOOM, self._unit))
        self._pen = ImageDraw.Draw(self._image)

    def polygon(self, points: Iterable[Point], paint: Paint) -> None:
        self._pen.polygon(self._scaled(points), paint)

    def line(self, points: Iterable[Point], width: float, paint: Paint) -> None:
        points = list(points)
        self._pen.line(self._scaled(points), paint, max(1, round(width * self._unit)))
        for x, y in points:
            self.disc(x, y, width / 2, paint)

    def disc(self, x: float, y: float, radius: float, paint: Paint) -> None:
        self._pen.ellipse(self._box(x - radius, y - radius, x + radius, y + radius), paint)

    def box(self, corners: tuple[float, float, float, float], radius: float, paint: Paint) -> None:
        self._pen.rounded_rectangle(self._box(*corners), int(radius * self._unit), paint)

    def finish(self) -> Image.Image:
        return self._image.reduce(_ZOOM)

    def _scaled(self, points: Iterable[Point]) -> list[Point]:
        return [(x * self._unit, y * self._unit) for x, y in points]

    def _box(self, left: float, top: float, right: float, bottom: float) -> list[int]:
        x1, y1, x2, y2 = (round(edge * self._unit) for edge in (left, top, right, bottom))
        return [x1, y1, max(x1, x2 - 1), max(y1, y2 - 1)]


def star(points: int, outer: float, inner: float) -> list[Point]:
    """Return the corners of a star that is centred in a square sketch and points up."""
    return [
        (
            0.5 + (inner if corner % 2 else outer) * math.sin(math.pi * corner / points),
            0.5 - (inner if corner % 2 else outer) * math.cos(math.pi * corner / points),
        )
        for corner in range(2 * points)
    ]
