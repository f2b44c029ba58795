"""A token's range as outlines, which leave the ground and the artwork as they are."""

import numpy as np
from PIL import Image

from bot.rules.grid.ground import Cells, Mask
from bot.rules.grid.masks import window
from bot.views.picture import theme
from bot.views.picture.cache import SPRITES
from bot.views.picture.canvas import Canvas
from bot.views.picture.routes import attack_sprite
from bot.views.picture.sketch import Sketch
from bot.views.picture.theme import Colour
from bot.views.visible import Visible

_APART = 2  # squares left clear between warnings


def draw_range(canvas: Canvas, visible: Visible) -> None:
    """Outline what is in range, what needs a Dash, and what can be reached only by provoking.

    No line is drawn against unexplored ground, since the range may or may not end there.
    """
    if (reach := visible.range) is None:
        return
    crop, width, fog = visible.crop, canvas.points(2), ~visible.shown
    # Nobody can stop on a token, but a line around each one would only be clutter.
    taken, own = np.zeros((2, *fog.shape), bool)
    for token, place in visible.tokens:
        squares = own if token.id == reach.token else taken
        squares[place.within(crop).moved(-crop.left, -crop.top).slices] = True
    now = _with_gaps_filled(reach.now, taken | own)
    far = _with_gaps_filled(reach.now | reach.with_dash, taken | own)
    safe = far & ~reach.provokes
    edge, thin = canvas.points(0.6), canvas.points(1.2)
    for area, colour, is_dashed in ((far, theme.WITH_DASH, True), (now, theme.IN_RANGE, False)):
        canvas.outline(area, width + 2 * edge, theme.WHITE, open_to=fog)
        canvas.outline(area, width, colour, is_dashed, open_to=fog)
    canvas.outline(reach.provokes, thin + 2 * edge, theme.WHITE, inset=width, open_to=~safe)
    canvas.outline(reach.provokes, thin, theme.DANGER, inset=width, open_to=~safe)
    _mark_provoking_side(canvas, reach.provokes & (_sides_on(safe | own) > 0))


def _mark_provoking_side(canvas: Canvas, border: Mask) -> None:
    """Put a warning on a few of the squares just past the red line, to say which side provokes."""
    sprite, marked = attack_sprite(canvas.points(11)), np.zeros_like(border)
    for y, x in np.argwhere(border).tolist():
        if not marked[window(x - _APART, y - _APART, x + _APART + 1, y + _APART + 1)].any():
            marked[y, x] = True
            canvas.stamp(sprite, canvas.in_crop(x + 0.5, y + 0.5))


def _sides_on(area: Mask) -> Cells:
    """Return how many of each square's four sides touch the area."""
    padded = np.pad(area, 1).astype(np.int8)
    sides: Cells = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
    return sides


def _with_gaps_filled(area: Mask, gaps: Mask) -> Mask:
    """Grow the area into each gap that it borders on two sides, until there is none left."""
    while (filled := gaps & ~area & (_sides_on(area) >= 2)).any():
        area = area | filled
    return area


@SPRITES.cached
def line_symbol(colour: Colour, is_dashed: bool, size: int) -> Image.Image:
    """Return a piece of an outline, for the legend."""
    sketch = Sketch(size, size * 3 // 2)
    sketch.box((0, 0.3, 1.5, 0.7), 0, theme.WHITE)
    for left, right in ((0.1, 0.6), (0.9, 1.4)) if is_dashed else ((0, 1.5),):
        sketch.box((left, 0.36, right, 0.64), 0, colour)
    return sketch.finish()
