"""What tokens look like. A side has a shape of its own as well as a colour."""

import math
from itertools import product
from typing import NamedTuple

from PIL import Image

from bot.game.visibility.known import Known
from bot.rules.model.creature import ENEMIES, NEUTRAL, PARTY
from bot.views.picture import theme
from bot.views.picture.cache import SPRITES
from bot.views.picture.sketch import CLEAR, Point, Sketch, star
from bot.views.picture.stored import unpack
from bot.views.picture.theme import Colour


def _rounded(power: float, radius: float) -> list[Point]:
    """Return the outline of a circle at power 2, which nears a square as the power grows."""
    angles = (step * math.pi / 36 for step in range(72))
    return [
        (
            0.5 + radius * math.copysign(abs(math.cos(angle)) ** (2 / power), math.cos(angle)),
            0.5 + radius * math.copysign(abs(math.sin(angle)) ** (2 / power), math.sin(angle)),
        )
        for angle in angles
    ]


_OUTLINES: dict[str, list[Point]] = {
    "circle": _rounded(2, 0.495),
    "spiked": star(10, 0.535, 0.445),
    "square": _rounded(7, 0.44),
    "hexagon": [(0, 0.5), (0.25, 0.06), (0.75, 0.06), (1, 0.5), (0.75, 0.94), (0.25, 0.94)],
    "shield": [(0.06, 0.06), (0.94, 0.06), (0.94, 0.68), (0.5, 1), (0.06, 0.68)],
    "house": [(0.06, 0.94), (0.94, 0.94), (0.94, 0.32), (0.5, 0), (0.06, 0.32)],
    "keystone": [(0, 0.08), (1, 0.08), (0.82, 0.92), (0.18, 0.92)],
}
_FACTION_SHAPES = ("hexagon", "shield", "house", "keystone")


class SideStyle(NamedTuple):
    shape: str
    colour: Colour


def side_styles(known: Known) -> dict[str, SideStyle]:
    """Give each side its shape and colour."""
    styles = {
        PARTY: SideStyle("circle", theme.PARTY),
        ENEMIES: SideStyle("spiked", theme.ENEMIES),
        NEUTRAL: SideStyle("square", theme.NEUTRAL),
    }
    factions = dict.fromkeys(t.side for t in known.tokens.values() if t.side not in styles)
    for index, side in enumerate(factions):
        shape = _FACTION_SHAPES[index % len(_FACTION_SHAPES)]
        styles[side] = SideStyle(shape, theme.FACTIONS[index % len(theme.FACTIONS)])
    return styles


def _outline(shape: str, size: int, inset: float) -> list[Point]:
    """Return a shape's outline, shrunk by `inset` pixels all round."""
    share = 1 - 2 * inset / size
    return [(0.5 + (x - 0.5) * share, 0.5 + (y - 0.5) * share) for x, y in _OUTLINES[shape]]


def _rim(size: int) -> float:
    return min(3.0, size / 26)


@SPRITES.cached
def body(style: SideStyle, size: int) -> Image.Image:
    sketch, rim = Sketch(size), _rim(size)
    sketch.polygon(_outline(style.shape, size, rim * 0.4), (*theme.INK, 150))
    sketch.polygon(_outline(style.shape, size, rim * 0.9), theme.WHITE)
    sketch.polygon(_outline(style.shape, size, rim * 1.8), style.colour)
    return sketch.finish()


@SPRITES.cached
def corpse(shape: str, size: int) -> Image.Image:
    sketch = Sketch(size)
    sketch.polygon(_outline(shape, size, _rim(size)), theme.DEAD)
    sketch.polygon(_outline(shape, size, 1.6 * _rim(size)), (*theme.FRAME_TEXT, 215))
    sketch.line([(0.22, 0.22), (0.78, 0.78)], 0.07, theme.FRAME_FAINT)
    sketch.line([(0.78, 0.22), (0.22, 0.78)], 0.07, theme.FRAME_FAINT)
    return sketch.finish()


@SPRITES.cached
def ghost(style: SideStyle, size: int) -> Image.Image:
    """Return the faint outline of a token, for where it was or would be."""
    sketch, rim = Sketch(size), _rim(size)
    sketch.polygon(_outline(style.shape, size, rim * 1.4), (*theme.WHITE, 170))
    sketch.polygon(_outline(style.shape, size, rim * 2), style.colour)
    sketch.polygon(_outline(style.shape, size, rim * 3), (*theme.WHITE, 120))
    return sketch.finish()


@SPRITES.cached
def hidden_body(style: SideStyle, size: int) -> Image.Image:
    """Return a token that only a DM can see: pale, with a broken rim."""
    sketch, rim = Sketch(size), _rim(size)
    sketch.polygon(_outline(style.shape, size, rim), style.colour)
    spokes = star(12, 0.8, 0.8)
    for index in range(0, len(spokes), 2):
        sketch.line([(0.5, 0.5), spokes[index]], 0.075, CLEAR)
    sketch.polygon(_outline(style.shape, size, rim * 2.8), (*theme.WHITE, 215))
    return sketch.finish()


@SPRITES.cached
def halo(size: int) -> Image.Image:
    """Return the gold backing of a token whose turn it is."""
    sketch, rim = Sketch(size), _rim(size) / size
    sketch.box((0, 0, 1, 1), 0.24, theme.WITH_DASH)
    sketch.box((rim * 0.7, rim * 0.7, 1 - rim * 0.7, 1 - rim * 0.7), 0.22, theme.GOLD)
    return sketch.finish()


@SPRITES.cached
def target(size: int) -> Image.Image:
    """Return four corner brackets, which mark a token that an area catches."""
    sketch = Sketch(size)
    line = min(0.1, max(0.04, 5 / size))
    edge = line * 0.9
    for width, colour in ((line * 1.8, theme.WHITE), (line, theme.INK)):
        for x, y in product((0, 1), repeat=2):
            corner = [(0.28, edge), (edge, edge), (edge, 0.28)]
            sketch.line([(abs(x - a), abs(y - b)) for a, b in corner], width, colour)
    return sketch.finish()


@SPRITES.cached
def health_bar(health: str, width: int, height: int) -> Image.Image:
    """Return a bar that empties as the health word worsens."""
    sketch, right = Sketch(height, width), width / height
    quarters, colour = theme.HEALTH[health]
    sketch.box((0, 0, right, 1), 0.3, theme.INK)
    sketch.box((0.2, 0.2, right - 0.2, 0.8), 0.1, theme.ROCK_GRAIN)
    if quarters:
        sketch.box((0.2, 0.2, 0.2 + (right - 0.4) * quarters / 4, 0.8), 0.1, colour)
    return sketch.finish()


@SPRITES.cached
def _disc(size: int) -> Image.Image:
    sketch = Sketch(size)
    sketch.disc(0.5, 0.5, 0.5, theme.WHITE)
    return sketch.finish().getchannel("A")


@SPRITES.cached
def _face(portrait: bytes, size: int) -> Image.Image:
    face = unpack(portrait).resize((size, size), Image.Resampling.LANCZOS)
    face.putalpha(_disc(size))
    return face


def face(portrait: bytes, size: int) -> Image.Image:
    """Crop token art to a circle that leaves the ring of a body of this size showing."""
    return _face(portrait, max(1, round(size * 0.36) * 2 - size % 2))
