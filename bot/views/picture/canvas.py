"""The image being drawn, and where the map lies on it."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from PIL import Image

from bot.rules.grid.ground import Mask
from bot.views.crop import Crop, runs, slid
from bot.views.picture.cache import SPRITES
from bot.views.picture.sketch import Point
from bot.views.picture.surfaces import Box, Surface
from bot.views.picture.theme import Colour
from bot.views.picture.zoom import Zoom

_FINE = 4  # a slanted stroke is placed to this fraction of a pixel
_LONGEST_PIECE = 112
_OFF = 2 * _LONGEST_PIECE  # a piece that starts this far off the picture does not reach it


class Canvas:
    """Draws on a surface in terms of the map, and keeps labels and badges off one another."""

    def __init__(self, surface: Surface, corner: tuple[int, int], crop: Crop, zoom: Zoom) -> None:
        self.surface = surface
        self.crop = crop
        self.scale, self.point, self.is_close = zoom
        left, top = corner
        self.box = (left, top, left + crop.columns * self.scale, top + crop.rows * self.scale)
        self._origin = (left - crop.left * self.scale, top - crop.top * self.scale)
        self._slack = self.points(3)
        self._tags: list[Box] = []

    def points(self, length: float) -> int:
        """Convert a length on a phone's screen to pixels."""
        return max(1, round(length * self.point))

    def squares(self, length: float, least: int = 1) -> int:
        """Convert a length on the map to pixels."""
        return max(least, round(length * self.scale))

    def token_size(self, width: float) -> int:
        """Return a token's width in pixels, which is never too small to be seen."""
        return self.squares(width, least=self.points(5))

    def at(self, x: float, y: float) -> Point:
        """Return the pixel of a place on the map."""
        return self._origin[0] + x * self.scale, self._origin[1] + y * self.scale

    def in_crop(self, column: float, row: float) -> Point:
        """Return the pixel of a place that is counted from the crop's top-left corner."""
        return self.box[0] + column * self.scale, self.box[1] + row * self.scale

    def shows(self, pixel: Point) -> bool:
        return self.box[0] <= pixel[0] < self.box[2] and self.box[1] <= pixel[1] < self.box[3]

    def stamp(self, sprite: Image.Image, centre: Point) -> None:
        self.surface.stamp(sprite, _corner(sprite, centre))

    def write(self, mask: Image.Image, centre: Point, colour: Colour) -> None:
        self.surface.stencil(mask, _corner(mask, centre), colour)

    def tag(self, sprite: Image.Image, centres: Iterable[Point], needed: bool = False) -> bool:
        """Stamp a label or badge at the first place that is clear of others, and say if it was.

        If no place is clear, one that is `needed` takes the first anyway.
        """
        if box := self.claim(sprite, centres, needed):
            self.surface.stamp(sprite, box[:2])
        return box is not None

    def claim(
        self, sprite: Image.Image, centres: Iterable[Point], needed: bool = False
    ) -> Box | None:
        """Reserve the place that `tag` would take."""
        chosen = None
        for centre in centres:
            box = self.fitted(sprite, centre)
            if self._is_clear(box):
                chosen = box
                break
            if needed and chosen is None:
                chosen = box
        if chosen:
            self.reserve(chosen)
        return chosen

    def fitted(self, sprite: Image.Image, centre: Point) -> Box:
        """Return the sprite's box, moved onto the map, or centred if the map is too narrow.

        It may lie a little over the frame, rather than be pushed onto the label of its token.
        """
        (x, y), (width, height) = _corner(sprite, centre), sprite.size
        left, top, right, bottom = self.box
        x, y = slid(x, width, left, right), slid(y, height, top - self._slack, bottom + self._slack)
        return x, y, x + width, y + height

    def reserve(self, box: Box) -> None:
        """Keep later tags off this part of the picture."""
        self._tags.append(box)

    def bar(self, start: Point, end: Point, width: int, colour: Colour) -> None:
        """Draw a horizontal or vertical line with square ends."""
        (x1, y1), (x2, y2) = sorted((start, end))
        left, top = round(x1) - width // 2, round(min(y1, y2)) - width // 2
        right, bottom = round(x2) - width // 2 + width, round(max(y1, y2)) - width // 2 + width
        self.surface.fill((left, top, right, bottom), colour)

    def stroke(self, start: Point, end: Point, width: int, colour: Colour) -> None:
        """Draw a smooth line with round ends, at any angle."""
        pieces = math.ceil(math.dist(start, end) / _LONGEST_PIECE)
        stops = [start, *(between(start, end, piece / pieces) for piece in range(1, pieces)), end]
        # The odd bias keeps round numbers away from where rounding could go either way.
        fine = [(math.floor(x * _FINE + 0.437), math.floor(y * _FINE + 0.437)) for x, y in stops]
        for (x1, y1), (x2, y2) in pairwise(fine):
            left = min(x1, x2) // _FINE - width // 2 - 1
            top = min(y1, y2) // _FINE - width // 2 - 1
            if not (-_OFF < left < self.box[2] and -_OFF < top < self.box[3]):
                continue
            mask = _stroke(x1 - left * _FINE, y1 - top * _FINE, x2 - x1, y2 - y1, width)
            self.surface.stencil(mask, (left, top), colour)

    def dashes(self, start: Point, end: Point, width: int, colour: Colour, pitch: float) -> None:
        count = max(1, round(math.dist(start, end) / pitch))
        for dash in range(count):
            first, last = (dash + 0.32) / count, (dash + 0.68) / count
            self.stroke(between(start, end, first), between(start, end, last), width, colour)

    def outline(
        self,
        area: Mask,
        width: int,
        colour: Colour,
        dashed: bool = False,
        inset: float = 0,
        open_to: Mask | None = None,
    ) -> None:
        """Draw around the squares of a mask, except at the crop's edge or beside `open_to`."""
        shift, outside = inset / self.scale, ~area if open_to is None else ~(area | open_to)
        edges = [((a, y), (b, y)) for y, a, b in _edges(area, outside, shift)]
        edges += [((x, a), (x, b)) for x, a, b in _edges(area.T, outside.T, shift)]
        for first, last in edges:
            start, end = self.in_crop(*first), self.in_crop(*last)
            if not dashed or not self.is_close:
                self.bar(start, end, width, colour)
                continue
            count = max(1, round(2 * math.dist(first, last)))
            for dash in range(count):
                one, other = (dash + 0.25) / count, (dash + 0.75) / count
                self.bar(between(start, end, one), between(start, end, other), width, colour)

    def _is_clear(self, box: Box) -> bool:
        left, top, right, bottom = box
        for x1, y1, x2, y2 in self._tags:
            if left < x2 and x1 < right and top < y2 and y1 < bottom:
                return False
        return True


def _edges(area: Mask, outside: Mask, inset: float) -> Iterator[tuple[float, float, float]]:
    """Yield an area's horizontal edges as (y, x1, x2), moved inwards so that the corners meet."""
    for inner, outer, inwards in (
        (area[1:], outside[:-1], inset),
        (area[:-1], outside[1:], -inset),
    ):
        for row, a, b in runs(inner & outer):
            start = a - inset if a == 0 or inner[row, a - 1] else a + inset
            stop = b + inset if b == area.shape[1] or inner[row, b] else b - inset
            yield row + 1 + inwards, start, stop


def between(start: Point, end: Point, share: float) -> Point:
    """Return the point that lies `share` of the way from start to end."""
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _corner(sprite: Image.Image, centre: Point) -> tuple[int, int]:
    width, height = sprite.size
    return math.floor(centre[0] - width / 2 + 0.5), math.floor(centre[1] - height / 2 + 0.5)


@SPRITES.cached
def _stroke(x: int, y: int, dx: int, dy: int, width: int) -> Image.Image:
    """Return an antialiased mask of a line with round ends."""
    columns, rows = (
        np.arange(0.5, max(start, start + step) / _FINE + width / 2 + 1, dtype=np.float32)
        - start / _FINE
        for start, step in ((x, dx), (y, dy))
    )
    rows, across, down = rows[:, None], dx / _FINE, dy / _FINE
    along = ((columns * across + rows * down) / (across**2 + down**2 or 1)).clip(0, 1)
    distance = np.sqrt((columns - along * across) ** 2 + (rows - along * down) ** 2)
    return Image.fromarray(((width / 2 + 0.5 - distance).clip(0, 1) * 255).astype(np.uint8))
