"""Text as sprites, and what to write when the font lacks a letter."""

import unicodedata
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont
from ttf_opensans import OPENSANS_BOLD

from bot.views.picture import theme
from bot.views.picture.cache import SPRITES
from bot.views.picture.sketch import Sketch
from bot.views.picture.theme import Colour

_CAP_HEIGHT = 0.714
_NO_SUCH_LETTER = "\uffff"


@lru_cache(maxsize=24)
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(OPENSANS_BOLD.path), size, layout_engine=ImageFont.Layout.BASIC)


@SPRITES.cached
def lettering(text: str, size: int) -> Image.Image:
    """Return text as a mask, as wide as its ink and centred on the height of a capital."""
    font = _font(max(size, 4))
    left, _, right, _ = font.getbbox(text, anchor="ls")
    cap, spare = round(size * _CAP_HEIGHT), round(size * 0.26)
    mask = Image.new("L", (max(1, int(right - left)), cap + 2 * spare))
    ImageDraw.Draw(mask).text((-left, spare + cap), text, 255, font, anchor="ls")
    return mask


@SPRITES.cached
def fitted(text: str, size: int, width: int) -> Image.Image:
    """Return text no wider than `width`. It is narrowed first, and then shrunk."""
    mask = lettering(text, size)
    if mask.width <= width:
        return mask
    shrink = min(1.0, width / mask.width / 0.78)
    return mask.resize(
        (max(1, width), max(1, round(mask.height * shrink))), Image.Resampling.LANCZOS
    )


@SPRITES.cached
def pill(
    text: str, size: int, fill: Colour, ink: Colour = theme.WHITE, arrow: int = 0
) -> Image.Image:
    """Return text on a rounded plate, after an arrow up (1) or down (-1), if any."""
    words = lettering(text, size)
    height, indent = round(size * 1.36), round(size * 0.66) if arrow else 0
    width = max(height, words.width + indent + round(size * 0.62))
    rim = ink if fill in (theme.GOLD, theme.WHITE) else theme.WHITE
    sprite = _plate(height, width, fill, rim, arrow).copy()
    sprite.paste(ink, ((width + indent - words.width) // 2, (height - words.height) // 2), words)
    return sprite


@SPRITES.cached
def _plate(height: int, width: int, fill: Colour, rim: Colour, arrow: int) -> Image.Image:
    sketch, right = Sketch(height, width), width / height
    sketch.box((0, 0, right, 1), 0.42, rim)
    sketch.box((0.06, 0.06, right - 0.06, 0.94), 0.36, fill)
    if arrow:
        tip, base = 0.5 - 0.24 * arrow, 0.5 + 0.22 * arrow
        sketch.polygon([(0.44, tip), (0.66, base), (0.22, base)], theme.WHITE)
    return sketch.finish()


def on_frame_colour(mask: Image.Image, colour: Colour) -> Image.Image:
    """Put text on the frame's colour in advance, since copying is quicker than blending."""
    words = Image.new("RGB", mask.size, theme.FRAME)
    words.paste(colour, (0, 0), mask)
    return words


def drawable(text: str) -> str | None:
    """Return the text without accents that the font lacks, or None if it lacks a letter."""
    if text.isascii() and text.isprintable():
        return text
    letters = []
    for letter in unicodedata.normalize("NFC", text):
        if unicodedata.category(letter) in ("Mn", "Cf", "Cc", "So", "Sk"):
            continue
        forms = (letter, unicodedata.normalize("NFKD", letter)[0])
        if (form := next(filter(_in_font, forms), None)) is None:
            return None
        letters.append(form)
    return "".join(letters).strip() or None


@lru_cache(maxsize=2048)
def _in_font(letter: str) -> bool:
    font = _font(16)
    return bytes(font.getmask(letter)) != bytes(font.getmask(_NO_SUCH_LETTER))
