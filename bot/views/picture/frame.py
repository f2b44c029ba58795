"""What surrounds the map: the axes on all four sides, and the legend."""

from collections.abc import Mapping

from bot.rules.square import column_name
from bot.views.picture import theme
from bot.views.picture.canvas import Canvas, point_size, scale_for
from bot.views.picture.legend import legend_rows
from bot.views.picture.lettering import lettering
from bot.views.picture.token_sprites import Look
from bot.views.visible import Visible

# Lengths in points.
_AXIS_TEXT = 10
_AXIS_HEIGHT = 16
_LEGEND_ROW = 17
_LEAST_WIDTH = 300
_STRIDES = (1, 2, 5, 10, 20, 50)
_JPEG_BLOCK = 8


class Frame:
    """Lays the picture out and makes its `canvas`. Drawn last, it trims whatever ran off the map."""

    def __init__(self, visible: Visible, looks: Mapping[str, Look]) -> None:
        crop = visible.crop
        scale, point = scale_for(crop), point_size(crop)
        self._text_size = round(_AXIS_TEXT * point)
        self._side = _in_blocks((6 * max(2, len(str(crop.bottom))) + 4) * point)
        self._top = _in_blocks(_AXIS_HEIGHT * point - _JPEG_BLOCK / 2)
        left = max(self._side, _in_blocks((_LEAST_WIDTH * point - crop.columns * scale) / 2))
        width = crop.columns * scale + 2 * left
        self._legend = legend_rows(visible, looks, point, width - 2 * self._side)
        legend_height = (len(self._legend) * _LEGEND_ROW + 4) * point if self._legend else 0
        height = crop.rows * scale + 2 * self._top + round(legend_height)
        self.canvas = Canvas((width, height), (left, self._top), crop)

    def draw(self) -> None:
        canvas = self.canvas
        (left, top, right, bottom), (width, height) = canvas.box, canvas.image.size
        canvas.fill((0, 0, width, top), theme.FRAME)
        canvas.fill((0, top, left, bottom), theme.FRAME)
        canvas.fill((right, top, width, bottom), theme.FRAME)
        canvas.fill((0, bottom, width, height), theme.FRAME)
        self._draw_axes()
        self._draw_legend()

    def _draw_axes(self) -> None:
        canvas, crop = self.canvas, self.canvas.crop
        left, top, right, bottom = canvas.box
        stride, size = self._fit(0.8 * len(column_name(crop.right - 1)) + 0.15)
        for x in range(crop.left + -crop.left % stride, crop.right, stride):
            name, middle = lettering(column_name(x), size), canvas.at(x + 0.5, 0)[0]
            canvas.write(name, (middle, top - self._top / 2), theme.FRAME_TEXT)
            canvas.write(name, (middle, bottom + self._top / 2), theme.FRAME_TEXT)
            for y in (top - 3, bottom + 3) if stride > 1 else ():
                canvas.bar((middle, y - 2), (middle, y + 2), 2, theme.FRAME_FAINT)
        stride, size = self._fit(1.1)
        for y in range(crop.top + -(crop.top + 1) % stride, crop.bottom, stride):
            name, middle = lettering(str(y + 1), size), canvas.at(0, y + 0.5)[1]
            canvas.write(name, (left - self._side / 2, middle), theme.FRAME_TEXT)
            canvas.write(name, (right + self._side / 2, middle), theme.FRAME_TEXT)
            for x in (left - 2, right + 2) if stride > 1 else ():
                canvas.bar((x - 1, middle), (x + 1, middle), 2, theme.FRAME_FAINT)

    def _fit(self, ems: float) -> tuple[int, int]:
        """Every how many squares to write a name so many ems long, and how large."""
        room = self.canvas.scale / ems
        stride = next((n for n in _STRIDES if n * room >= self._text_size * 0.75), _STRIDES[-1])
        return stride, min(self._text_size, int(stride * room))

    def _draw_legend(self) -> None:
        canvas = self.canvas
        for index, row in enumerate(self._legend):
            y = canvas.box[3] + self._top + (index + 0.5) * _LEGEND_ROW * canvas.point
            for offset, (symbol, words) in row:
                x = self._side + offset
                if symbol is not None:
                    canvas.stamp(symbol, (x + symbol.width / 2, y))
                    x += symbol.width + canvas.points(3)
                colour = theme.FRAME_FAINT if symbol is None else theme.FRAME_TEXT
                canvas.write(words, (x + words.width / 2, y), colour)


def _in_blocks(pixels: float) -> int:
    return int(-(-pixels // _JPEG_BLOCK)) * _JPEG_BLOCK
