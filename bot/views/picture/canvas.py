"""The image being drawn, and where the map lies on it."""

import math
from itertools import pairwise

import numpy as np
from PIL import Image

from bot.rules.ground import Mask
from bot.views.crop import Crop, runs
from bot.views.picture.cache import SPRITES
from bot.views.picture.sketch import Point
from bot.views.picture.surfaces import Box, Surface
from bot.views.picture.theme import Colour

# Pixels a square, by the most squares across. Few scales keep the caches warm, and multiples of 8
# keep each JPEG block inside one square.
_SCALES = (
    (11, 72),
    (14, 64),
    (17, 56),
    (21, 48),
    (27, 40),
    (40, 32),
    (56, 24),
    (80, 16),
    (130, 12),
    (220, 8),
)
_LEAST_SCALE = 5
_PHONE_MAP_WIDTH = 356
_FINE = 4  # a slanted stroke is placed to this fraction of a pixel
_LONGEST_PIECE = 112


def scale_for(crop: Crop) -> int:
    across = _across(crop)
    return next((scale for most, scale in _SCALES if across <= most), _LEAST_SCALE)


def point_size(crop: Crop) -> float:
    """The pixels that become one when the picture is shown 390 wide, as on a phone."""
    return max(1.75, round(4 * _across(crop) * scale_for(crop) / _PHONE_MAP_WIDTH) / 4)


def _across(crop: Crop) -> int:
    return max(crop.columns, crop.rows * 4 // 5)


class Canvas:
    def __init__(self, surface: Surface, corner: tuple[int, int], crop: Crop) -> None:
        self.surface = surface
        self.crop = crop
        self.scale = scale_for(crop)
        self.point = point_size(crop)
        left, top = corner
        self.box = (left, top, left + crop.columns * self.scale, top + crop.rows * self.scale)
        self._origin = (left - crop.left * self.scale, top - crop.top * self.scale)
        self._tags: list[Box] = []

    @property
    def is_close(self) -> bool:
        """Whether a square is large enough, on a phone, to be written in."""
        return self.scale / self.point >= 13

    def points(self, length: float) -> int:
        return max(1, round(length * self.point))

    def squares(self, length: float, least: int = 1) -> int:
        return max(least, round(length * self.scale))

    def at(self, x: float, y: float) -> Point:
        """The pixel at a place on the map."""
        return self._origin[0] + x * self.scale, self._origin[1] + y * self.scale

    def stamp(self, sprite: Image.Image, centre: Point) -> None:
        self.surface.stamp(sprite, _corner(sprite, centre))

    def write(self, mask: Image.Image, centre: Point, colour: Colour) -> None:
        self.surface.stencil(mask, _corner(mask, centre), colour)

    def tag(self, sprite: Image.Image, *centres: Point, needed: bool = False) -> None:
        """Stamp on the map at the first place clear of other tags; if none is, only if needed."""
        boxes = [self._inside(sprite, centre) for centre in centres]
        box = next(filter(self._is_clear, boxes), boxes[0] if needed else None)
        if box is not None:
            self.reserve(box)
            self.surface.stamp(sprite, box[:2])

    def reserve(self, box: Box) -> None:
        """Keep later tags off this part of the picture."""
        self._tags.append(box)

    def bar(self, start: Point, end: Point, width: int, colour: Colour) -> None:
        """A level or upright line with square ends."""
        (x1, y1), (x2, y2) = sorted((start, end))
        left, top = round(x1) - width // 2, round(min(y1, y2)) - width // 2
        right, bottom = round(x2) - width // 2 + width, round(max(y1, y2)) - width // 2 + width
        self.surface.fill((left, top, right, bottom), colour)

    def stroke(self, start: Point, end: Point, width: int, colour: Colour) -> None:
        """A smooth line with round ends, at any angle."""
        pieces = max(1, math.ceil(math.dist(start, end) / _LONGEST_PIECE))
        stops = (between(start, end, piece / pieces) for piece in range(pieces + 1))
        # The odd bias keeps round numbers away from where rounding could go either way.
        fine = [(math.floor(x * _FINE + 0.437), math.floor(y * _FINE + 0.437)) for x, y in stops]
        for (x1, y1), (x2, y2) in pairwise(fine):
            left = min(x1, x2) // _FINE - width // 2 - 1
            top = min(y1, y2) // _FINE - width // 2 - 1
            mask = _stroke(x1 - left * _FINE, y1 - top * _FINE, x2 - x1, y2 - y1, width)
            self.surface.stencil(mask, (left, top), colour)

    def dashes(self, start: Point, end: Point, width: int, colour: Colour, pitch: float) -> None:
        count = max(1, round(math.dist(start, end) / pitch))
        for dash in range(count):
            first, last = (dash + 0.32) / count, (dash + 0.68) / count
            self.stroke(between(start, end, first), between(start, end, last), width, colour)

    def outline(self, area: Mask, width: int, colour: Colour, dashed: bool = False) -> None:
        """Draw around the squares of a mask of the crop, but not where the crop cuts it."""
        left, top = self.crop.left, self.crop.top
        edges = [(a, row + 1, b, row + 1) for row, a, b in runs(area[1:] != area[:-1])]
        edges += [(col + 1, a, col + 1, b) for col, a, b in runs((area[:, 1:] != area[:, :-1]).T)]
        for x1, y1, x2, y2 in edges:
            start, end = self.at(left + x1, top + y1), self.at(left + x2, top + y2)
            if not dashed or not self.is_close:
                self.bar(start, end, width, colour)
                continue
            count = 2 * (x2 - x1 + y2 - y1)
            for dash in range(count):
                first, last = (dash + 0.25) / count, (dash + 0.75) / count
                self.bar(between(start, end, first), between(start, end, last), width, colour)

    def _inside(self, sprite: Image.Image, centre: Point) -> Box:
        x, y = _corner(sprite, centre)
        x = max(self.box[0], min(x, self.box[2] - sprite.width))
        y = max(self.box[1], min(y, self.box[3] - sprite.height))
        return x, y, x + sprite.width, y + sprite.height

    def _is_clear(self, box: Box) -> bool:
        left, top, right, bottom = box
        return not any(
            left < x2 and x1 < right and top < y2 and y1 < bottom for x1, y1, x2, y2 in self._tags
        )


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _corner(sprite: Image.Image, centre: Point) -> tuple[int, int]:
    width, height = sprite.size
    return math.floor(centre[0] - width / 2 + 0.5), math.floor(centre[1] - height / 2 + 0.5)


@SPRITES.keeps
def _stroke(x: int, y: int, dx: int, dy: int, width: int) -> Image.Image:
    """A mask in which each pixel is as dark as it is near the line."""
    columns, rows = (
        np.arange(0.5, max(start, start + step) / _FINE + width / 2 + 1, dtype=np.float32)
        - start / _FINE
        for start, step in ((x, dx), (y, dy))
    )
    rows, across, down = rows[:, None], dx / _FINE, dy / _FINE
    along = ((columns * across + rows * down) / (across**2 + down**2 or 1)).clip(0, 1)
    distance = np.sqrt((columns - along * across) ** 2 + (rows - along * down) ** 2)
    return Image.fromarray(((width / 2 + 0.5 - distance).clip(0, 1) * 255).astype(np.uint8))
