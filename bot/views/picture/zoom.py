"""How large the map is drawn. Text is sized in points: the pixels of a phone 390 wide."""

from typing import NamedTuple

from bot.views.visible import Visible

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
# Artwork makes a far larger file, so it is drawn at about two pixels a point, and no more.
_ART_SCALES = ((12, 56), (15, 48), (19, 40), (27, 32), (36, 24), (80, 16), *_SCALES[-2:])
_LEAST_SCALE = 5
_LEAST_POINT = 1.75
_PHONE_MAP_WIDTH = 356  # points, between the row numbers
_CLOSE = 27  # squares across


class Zoom(NamedTuple):
    scale: int  # pixels a square
    point: float  # pixels a point
    is_close: bool  # whether a square is large enough, on a phone, to be written in


def zoom_for(visible: Visible, *, has_art: bool = False) -> Zoom:
    """Choose the zoom. A whole map keeps its detail even over artwork, to be zoomed in on."""
    scales = _ART_SCALES if has_art and not visible.view.whole else _SCALES
    across = max(visible.crop.columns, visible.crop.rows * 4 // 5)
    scale = next((scale for most, scale in scales if across <= most), _LEAST_SCALE)
    point = max(_LEAST_POINT, round(4 * across * scale / _PHONE_MAP_WIDTH) / 4)
    return Zoom(scale, point, across <= _CLOSE)
