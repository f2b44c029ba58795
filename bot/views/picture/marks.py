"""Drawing stairs, and the numbers of a DM's notes."""

from PIL import Image

from bot.views.marks import notes_shown, stairs_shown
from bot.views.picture import theme
from bot.views.picture.cache import SPRITES
from bot.views.picture.canvas import Canvas
from bot.views.picture.lettering import pill
from bot.views.picture.sketch import Sketch
from bot.views.visible import Visible

# The side view of three steps, in fractions of the sprite.
_STEPS = [(0, 1), (0, 0.67), (0.33, 0.67), (0.33, 0.33), (0.67, 0.33), (0.67, 0), (1, 0), (1, 1)]


def draw_marks(canvas: Canvas, visible: Visible) -> None:
    for square, _ in stairs_shown(visible):
        size = canvas.squares(0.8, least=canvas.points(7))
        canvas.stamp(stairs_sprite(size), canvas.at(square.x + 0.5, square.y + 0.5))
    for number, mark in notes_shown(visible):
        label = pill(str(number), canvas.squares(0.45, least=canvas.points(7)), theme.SECRET)
        canvas.stamp(label, canvas.at(mark.at.x + 0.5, mark.at.y + 0.5))


@SPRITES.cached
def stairs_sprite(size: int) -> Image.Image:
    sketch = Sketch(size)
    for margin, colour in ((0, theme.WHITE), (0.08, theme.INK)):
        scale = 1 - 2 * margin
        sketch.polygon(
            [
                (1.5 * margin + x * (scale - margin / 2), 1.5 * margin + y * (scale - margin / 2))
                for x, y in _STEPS
            ],
            colour,
        )
    return sketch.finish()
