"""The names of the columns and rows on all four sides of the map, and guides across a large one."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from PIL import Image

from bot.rules.grid.square import Square, column_name
from bot.views.crop import Crop
from bot.views.picture import theme
from bot.views.picture.cache import SPRITES
from bot.views.picture.canvas import Canvas
from bot.views.picture.lettering import fitted, on_frame_colour, pill
from bot.views.picture.zoom import Zoom

# Lengths in points.
_TEXT, _LEAST_TEXT = 10, 7.2
_LINE = 16
_GUIDE_PITCH, _NAME_PITCH = 16, 55
_TINY_SQUARE = 8
_STRIDES = (5, 10, 20, 50, 100)
_JPEG_BLOCK = 8


class _Ruler(NamedTuple):
    """How the names along one axis are written."""

    text_size: int
    lines: int = 1  # with 2, the names take turns, which gives each twice the room
    stride: int = 1  # a name every so many squares

    @classmethod
    def fitting(cls, zoom: Zoom, length: float) -> "_Ruler":
        """Name every square if that can be read. A name is `length` times its text size long."""
        room, full = zoom.scale / length, round(_TEXT * zoom.point)
        for lines in (1, 2):
            if lines * room >= _LEAST_TEXT * zoom.point:
                return cls(min(full, int(lines * room)), lines)
        return cls(full, stride=next((n for n in _STRIDES if n * room >= full), _STRIDES[-1]))

    def named(self, first: int, beyond: int) -> Iterator[tuple[int, int]]:
        """Yield each column or row that is named, with the line that its name is on."""
        for index in range(first + -first % self.stride, beyond, self.stride):
            yield index, index % self.lines


class Axes:
    """The names around the map. The margins that they need are `side` and `top` pixels thick."""

    def __init__(self, crop: Crop, zoom: Zoom) -> None:
        self._columns = _Ruler.fitting(zoom, 0.56 * len(column_name(crop.right - 1)) + 0.36)
        self._rows = _Ruler.fitting(zoom, 1.15)
        digits = max(2, len(str(crop.bottom)))
        if self._rows.lines == 1:
            self.side = in_blocks((6 * digits + 4) * zoom.point)
        else:
            self.side = in_blocks(2 * (0.58 * digits + 0.15) * self._rows.text_size)
        if self._columns.lines == 1:
            self.top = in_blocks(_LINE * zoom.point - _JPEG_BLOCK / 2)
        else:
            self.top = in_blocks(2.4 * self._columns.text_size)

    def draw(self, canvas: Canvas) -> None:
        self._draw_columns(canvas)
        self._draw_rows(canvas)

    def _draw_columns(self, canvas: Canvas) -> None:
        ruler, crop, scale = self._columns, canvas.crop, canvas.scale
        left, top, _, bottom = canvas.box
        depth, squares = self.top // ruler.lines, ruler.stride * ruler.lines
        widest = min(2 * self.side, squares * scale * 5 // 6)
        for x, line in ruler.named(crop.left, crop.right):
            middle = left + (x - crop.left) * scale + scale // 2
            name = _name(column_name(x), ruler.text_size, widest, depth)
            start, away = middle - name.width // 2, line * depth + (depth - name.height) // 2
            canvas.surface.patch(name, (start, top - away - name.height))
            canvas.surface.patch(name, (start, bottom + away))
            for y in (top - 3, bottom + 3) if ruler.stride > 1 else ():
                canvas.bar((middle, y - 2), (middle, y + 2), 3, theme.FRAME_TEXT)

    def _draw_rows(self, canvas: Canvas) -> None:
        ruler, crop, scale = self._rows, canvas.crop, canvas.scale
        left, top, right, _ = canvas.box
        depth = self.side // ruler.lines
        for y, line in ruler.named(crop.top, crop.bottom):
            middle = top + (y - crop.top) * scale + scale // 2
            name = _name(str(y + 1), ruler.text_size, depth, self.top)
            start, away = middle - name.height // 2, line * depth + (depth - name.width) // 2
            canvas.surface.patch(name, (left - away - name.width, start))
            canvas.surface.patch(name, (right + away, start))
            for x in (left - 2, right + 2) if ruler.stride > 1 else ():
                canvas.bar((x - 1, middle), (x + 1, middle), 3, theme.FRAME_TEXT)


def draw_guides(canvas: Canvas) -> None:
    """On a map seen from afar, rule a line every few squares to lead the eye to the axes."""
    if canvas.is_close:
        return
    crop, stride, width = canvas.crop, _stride(canvas, _GUIDE_PITCH), canvas.points(0.6)
    for x in range(crop.left + -crop.left % stride, crop.right, stride):
        canvas.bar(canvas.at(x, crop.top), canvas.at(x, crop.bottom), width, theme.GUIDE)
    for y in range(crop.top + -crop.top % stride, crop.bottom, stride):
        canvas.bar(canvas.at(crop.left, y), canvas.at(crop.right, y), width, theme.GUIDE)


def name_squares(canvas: Canvas) -> None:
    """Where squares are tiny, box the square after some crossings of the guides, and name it."""
    if canvas.scale >= _TINY_SQUARE * canvas.point:
        return
    crop, stride = canvas.crop, _stride(canvas, _NAME_PITCH)
    for y in range(crop.top // stride * stride + stride, crop.bottom - 1, stride):
        for x in range(crop.left // stride * stride + stride, crop.right - stride // 2, stride):
            name = pill(str(Square(x, y)), canvas.points(7.5), theme.FLOOR, theme.ROCK)
            left, middle = canvas.at(x + 1, y + 0.5)
            if canvas.tag(name, [(left + name.width / 2, middle)]):
                corners = [canvas.at(x + a, y + b) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
                for start, end in pairwise([*corners, corners[0]]):
                    canvas.bar(start, end, canvas.points(0.8), theme.ROCK)


def _stride(canvas: Canvas, points: float) -> int:
    return next((n for n in _STRIDES if n * canvas.scale >= points * canvas.point), _STRIDES[-1])


@SPRITES.cached
def _name(text: str, size: int, most_width: int, most_height: int) -> Image.Image:
    name = on_frame_colour(fitted(text, size, most_width), theme.FRAME_TEXT)
    spare = max(0, name.height - most_height)
    return name.crop((0, spare // 2, name.width, name.height - (spare + 1) // 2))


def in_blocks(pixels: float) -> int:
    """Round up to whole JPEG blocks, so that the map's squares line up with them."""
    return int(-(-pixels // _JPEG_BLOCK)) * _JPEG_BLOCK
