"""A token's range as outlines, which leave the ground and the artwork as they are."""

import numpy as np
from PIL import Image

from bot.rules.grid.ground import Mask
from bot.views.picture import theme
from bot.views.picture.cache import SPRITES
from bot.views.picture.canvas import Canvas
from bot.views.picture.sketch import Sketch
from bot.views.picture.theme import Colour
from bot.views.visible import Visible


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
    risky = _with_gaps_filled(reach.provokes, taken, least_sides=3)
    for area, colour, is_dashed, inset in (
        (risky, theme.DANGER, True, width * 1.4),
        (far, theme.WITH_DASH, True, 0),
        (now, theme.IN_RANGE, False, 0),
    ):
        line = canvas.points(1.2) if inset else width
        casing = line + 2 * canvas.points(0.6)
        canvas.outline(area, casing, theme.WHITE, inset=inset, open_to=fog)
        canvas.outline(area, line, colour, is_dashed, inset, open_to=fog)


def _with_gaps_filled(area: Mask, gaps: Mask, least_sides: int = 2) -> Mask:
    """Grow the area into each gap that it borders on enough sides, until there is none left."""
    while True:
        padded = np.pad(area, 1).astype(np.int8)
        sides = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
        if not (filled := gaps & ~area & (sides >= least_sides)).any():
            return area
        area = area | filled


@SPRITES.keeps
def line_symbol(colour: Colour, is_dashed: bool, size: int) -> Image.Image:
    """Return a piece of an outline, for the legend."""
    sketch = Sketch(size, size * 3 // 2)
    sketch.box((0, 0.3, 1.5, 0.7), 0, theme.WHITE)
    for left, right in ((0.1, 0.6), (0.9, 1.4)) if is_dashed else ((0, 1.5),):
        sketch.box((left, 0.36, right, 0.64), 0, colour)
    return sketch.finish()
