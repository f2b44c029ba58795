"""What surrounds the map: the axes on all four sides, and the legend."""

from collections.abc import Iterator

from PIL import Image

from bot.rules.grid.square import column_name
from bot.views.crop import Crop
from bot.views.picture import theme
from bot.views.picture.cache import SPRITES
from bot.views.picture.canvas import Canvas, point_size, scale_for
from bot.views.picture.legend import Wording, in_rows
from bot.views.picture.lettering import fitted, on_frame

# Lengths in points.
_AXIS_TEXT = 10
_AXIS_HEIGHT = 16
_LEGEND_ROW = 17
_LEAST_WIDTH = 300
_STRIDES = (2, 3, 5, 10, 20, 50)
_JPEG_BLOCK = 8


class Frame:
    """The picture's `size`, and the map's `corner` in it. It trims what was drawn off the map."""

    def __init__(self, crop: Crop, legend: Iterator[Wording]) -> None:
        scale, point = scale_for(crop), point_size(crop)
        self._text_size = round(_AXIS_TEXT * point)
        self._side = _in_blocks((6 * max(2, len(str(crop.bottom))) + 4) * point)
        self._top = _in_blocks(_AXIS_HEIGHT * point - _JPEG_BLOCK / 2)
        left = max(self._side, _in_blocks((_LEAST_WIDTH * point - crop.columns * scale) / 2))
        width = crop.columns * scale + 2 * left
        self._legend = in_rows(legend, point, width - 2 * self._side)
        legend_height = (len(self._legend) * _LEGEND_ROW + 4) * point if self._legend else 0
        height = crop.rows * scale + 2 * self._top + round(legend_height)
        self.size, self.corner = (width, height), (left, self._top)

    def draw(self, canvas: Canvas) -> None:
        (left, top, right, bottom), (width, height) = canvas.box, self.size
        canvas.surface.fill((0, 0, width, top), theme.FRAME)
        canvas.surface.fill((0, top, left, bottom), theme.FRAME)
        canvas.surface.fill((right, top, width, bottom), theme.FRAME)
        canvas.surface.fill((0, bottom, width, height), theme.FRAME)
        self._draw_axes(canvas)
        self._draw_legend(canvas)

    def _draw_axes(self, canvas: Canvas) -> None:
        crop, scale, patch = canvas.crop, canvas.scale, canvas.surface.patch
        left, top, right, bottom = canvas.box
        stride, size = self._fit(scale / (0.56 * len(column_name(crop.right - 1)) + 0.36))
        widest = min(2 * self._side, stride * scale * 5 // 6)
        for x in range(crop.left + -crop.left % stride, crop.right, stride):
            middle = left + (x - crop.left) * scale + scale // 2
            name = _name(column_name(x), size, widest, self._top)
            start, margin = middle - name.width // 2, (self._top - name.height) // 2
            patch(name, (start, top - self._top + margin))
            patch(name, (start, bottom + margin))
            for y in (top - 3, bottom + 3) if stride > 1 else ():
                canvas.bar((middle, y - 2), (middle, y + 2), 2, theme.FRAME_FAINT)
        stride, size = self._fit(scale / 1.15)
        for y in range(crop.top + -(crop.top + 1) % stride, crop.bottom, stride):
            middle = top + (y - crop.top) * scale + scale // 2
            name = _name(str(y + 1), size, self._side, self._top)
            start, margin = middle - name.height // 2, (self._side - name.width) // 2
            patch(name, (left - self._side + margin, start))
            patch(name, (right + margin, start))
            for x in (left - 2, right + 2) if stride > 1 else ():
                canvas.bar((x - 1, middle), (x + 1, middle), 2, theme.FRAME_FAINT)

    def _fit(self, room: float) -> tuple[int, int]:
        """Every how many squares to write a name, and how large, if one square fits size `room`."""
        if room >= self._text_size * 0.72:
            return 1, min(self._text_size, int(room))
        stride = next((n for n in _STRIDES if n * room >= self._text_size * 1.25), _STRIDES[-1])
        return stride, self._text_size

    def _draw_legend(self, canvas: Canvas) -> None:
        for index, row in enumerate(self._legend):
            y = canvas.box[3] + self._top + (index + 0.5) * _LEGEND_ROW * canvas.point
            for offset, (symbol, words) in row:
                x = self._side + offset
                if symbol is not None:
                    canvas.stamp(symbol, (x + symbol.width / 2, y))
                    x += symbol.width + canvas.points(3)
                canvas.surface.patch(words, (x, round(y - words.height / 2)))


@SPRITES.keeps
def _name(text: str, size: int, most_width: int, most_height: int) -> Image.Image:
    name = on_frame(fitted(text, size, most_width), theme.FRAME_TEXT)
    spare = max(0, name.height - most_height)
    return name.crop((0, spare // 2, name.width, name.height - (spare + 1) // 2))


def _in_blocks(pixels: float) -> int:
    return int(-(-pixels // _JPEG_BLOCK)) * _JPEG_BLOCK
