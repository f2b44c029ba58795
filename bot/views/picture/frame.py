"""What surrounds the map: the axes on all four sides, and the legend."""

from collections.abc import Iterator

from bot.views.crop import Crop
from bot.views.picture import theme
from bot.views.picture.axes import Axes, in_blocks
from bot.views.picture.canvas import Canvas
from bot.views.picture.legend import LegendItem, in_rows
from bot.views.picture.zoom import Zoom

# Lengths in points.
_LEGEND_ROW = 17
_LEAST_WIDTH = 300


class Frame:
    """Works out the picture's `size`, and where the map's top-left `corner` lies in it."""

    def __init__(self, crop: Crop, zoom: Zoom, legend: Iterator[LegendItem]) -> None:
        scale, point, axes = zoom.scale, zoom.point, Axes(crop, zoom)
        left = max(axes.side, in_blocks((_LEAST_WIDTH * point - crop.columns * scale) / 2))
        width = crop.columns * scale + 2 * left
        self._axes = axes
        self._legend = in_rows(legend, point, width - 2 * axes.side)
        legend_height = (len(self._legend) * _LEGEND_ROW + 4) * point if self._legend else 0
        height = crop.rows * scale + 2 * axes.top + round(legend_height)
        self.size, self.corner = (width, height), (left, axes.top)

    def draw(self, canvas: Canvas) -> None:
        """Draw the frame, which also covers anything that was drawn beyond the map's edge."""
        (left, top, right, bottom), (width, height) = canvas.box, self.size
        canvas.surface.fill((0, 0, width, top), theme.FRAME)
        canvas.surface.fill((0, top, left, bottom), theme.FRAME)
        canvas.surface.fill((right, top, width, bottom), theme.FRAME)
        canvas.surface.fill((0, bottom, width, height), theme.FRAME)
        self._axes.draw(canvas)
        self._draw_legend(canvas)

    def _draw_legend(self, canvas: Canvas) -> None:
        for index, row in enumerate(self._legend):
            y = canvas.box[3] + self._axes.top + (index + 0.5) * _LEGEND_ROW * canvas.point
            for offset, (symbol, words) in row:
                x = self._axes.side + offset
                if symbol is not None:
                    canvas.stamp(symbol, (x + symbol.width / 2, y))
                    x += symbol.width + canvas.points(3)
                canvas.surface.patch(words, (x, round(y - words.height / 2)))
