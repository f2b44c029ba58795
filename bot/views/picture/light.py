"""Light in the picture: a shade over dim and dark squares, and a flame on each fixed light."""

from collections.abc import Iterator

from PIL import Image

from bot.rules.model.light import Brightness
from bot.views.light import LIGHT_NAMES, fixed_lights, light_areas
from bot.views.picture import theme, tiles
from bot.views.picture.cache import SPRITES
from bot.views.picture.canvas import Canvas
from bot.views.picture.sketch import Sketch
from bot.views.picture.tiles import Codes
from bot.views.visible import Visible


def shade_unlit(codes: Codes, visible: Visible) -> None:
    """Add to each square's tile code how far it is from brightly lit."""
    for level, area in light_areas(visible).items():
        codes[area] |= _code(level)


def draw_flames(canvas: Canvas, visible: Visible) -> None:
    for mark in fixed_lights(visible):
        size = canvas.squares(0.7, least=canvas.points(6))
        canvas.stamp(_flame(size), canvas.at(mark.at.x + 0.5, mark.at.y + 0.5))


def light_key(visible: Visible, size: int) -> Iterator[tuple[Image.Image, str]]:
    """The legend's entries for the levels of light and the flames in the picture."""
    for level in light_areas(visible):
        swatch = Image.frombytes("RGBA", (size, size), tiles.tile(_code(level), size, False))
        yield swatch, LIGHT_NAMES[level].removesuffix(" light")
    if fixed_lights(visible):
        yield _flame(size), "a light"


def ambient_code(visible: Visible) -> int:
    """The tile code of bare floor that no light falls on."""
    return _code(Brightness[visible.known.settings.light.upper()])


def _code(level: Brightness) -> int:
    return Brightness.BRIGHT - level << tiles.GLOOM


@SPRITES.cached
def _flame(size: int) -> Image.Image:
    sketch = Sketch(size)
    for scale, colour in ((1, theme.INK), (0.84, theme.PUSH), (0.5, theme.GOLD)):
        sketch.disc(0.5, 0.64, 0.32 * scale, colour)
        shoulder, side = 0.64 - 0.16 * scale, 0.277 * scale
        tip = (0.5, 0.64 - 0.62 * scale)
        sketch.polygon([(0.5 - side, shoulder), tip, (0.5 + side, shoulder)], colour)
    return sketch.finish()
