"""Thin walls, windows and doors."""

import math

from PIL import Image, ImageDraw

from bot.rules.grid.ground import Door, Segments
from bot.views.picture import theme
from bot.views.picture.cache import SPRITES
from bot.views.picture.canvas import Canvas, between
from bot.views.picture.lettering import pill
from bot.views.picture.sketch import CLEAR, Point, Sketch
from bot.views.picture.theme import Colour
from bot.views.visible import Visible

Line = tuple[Point, Point]

_MOST_STROKES = 120  # slanted lines; any more are quicker to draw on one mask
LEAST_MARKED = 24  # pixels a square, for a door to carry its padlock
_SWING = math.radians(55)


def draw_walls(canvas: Canvas, visible: Visible, over_art: bool) -> None:
    walls, windows = _lines(canvas, visible.walls), _lines(canvas, visible.windows)
    width = canvas.squares(0.08 if over_art else 0.125, least=canvas.points(1.2))
    rim = 2 * canvas.squares(0.025, least=canvas.points(0.8 if over_art else 0.45))
    if over_art:
        _draw(canvas, walls, width + rim, theme.FLOOR)
    _draw(canvas, windows, width + rim, theme.INK)
    _draw(canvas, windows, max(1, width - rim // 2), theme.GLASS)
    _draw(canvas, walls, width, theme.INK)


def _lines(canvas: Canvas, segments: Segments) -> list[Line]:
    if not len(segments):
        return []
    pixels = segments * canvas.scale + canvas.at(0, 0) * 2
    return [((x1, y1), (x2, y2)) for x1, y1, x2, y2 in (pixels + 0.013).round().tolist()]


def _draw(canvas: Canvas, lines: list[Line], width: int, colour: Colour) -> None:
    slanted = []
    for start, end in lines:
        if start[0] == end[0] or start[1] == end[1]:
            canvas.bar(start, end, width, colour)
        else:
            slanted.append((start, end))
    if len(slanted) <= _MOST_STROKES:
        for start, end in slanted:
            canvas.stroke(start, end, width, colour)
        return
    doubled = Image.new("L", (2 * canvas.box[2], 2 * canvas.box[3]))
    pen, radius = ImageDraw.Draw(doubled), width - 0.5
    for start, end in slanted:
        ends = [(2 * x, 2 * y) for x, y in (start, end)]
        pen.line(ends, 255, 2 * width)
        for point in ends if width > 3 else ():
            pen.circle(point, radius, 255)
    canvas.surface.stencil(doubled.reduce(2), (0, 0), colour)


def draw_doors(canvas: Canvas, visible: Visible) -> None:
    for door in sorted(visible.doors, key=lambda door: door.segment):
        colour = theme.SECRET if door.secret else theme.WOOD
        start, end = sorted((canvas.at(*door.segment[:2]), canvas.at(*door.segment[2:])))
        middle = between(start, end, 0.5)
        if door.square is not None:
            middle = canvas.at(door.square.x + 0.5, door.square.y + 0.5)
            canvas.stamp(door_sprite(canvas.scale, colour, door.open), middle)
        elif door.open:
            _draw_open(canvas, start, end, colour)
        else:
            inset = min(0.25, 0.12 * canvas.scale / max(1, math.dist(start, end)))
            leaf = between(start, end, inset), between(start, end, 1 - inset)
            _draw(canvas, [(start, end)], canvas.squares(0.125, least=2), theme.INK)
            _draw(canvas, [leaf], canvas.squares(0.28, least=canvas.points(3)), theme.INK)
            _draw(canvas, [leaf], canvas.squares(0.19, least=canvas.points(2.2)), colour)
        _mark(canvas, door, middle)


def _draw_open(canvas: Canvas, hinge: Point, jamb: Point, colour: Colour) -> None:
    angle = math.atan2(jamb[1] - hinge[1], jamb[0] - hinge[0]) - _SWING
    length = min(math.dist(hinge, jamb), canvas.scale) * 0.6
    tip = hinge[0] + length * math.cos(angle), hinge[1] + length * math.sin(angle)
    canvas.dashes(hinge, jamb, canvas.squares(0.05), colour, max(6, canvas.scale / 4))
    canvas.stroke(hinge, tip, canvas.squares(0.17, least=3), theme.INK)
    canvas.stroke(hinge, tip, canvas.squares(0.1, least=2), colour)
    for post in (hinge, jamb):
        canvas.bar(post, post, canvas.squares(0.18, least=2), theme.INK)


def _mark(canvas: Canvas, door: Door, middle: Point) -> None:
    if canvas.scale < LEAST_MARKED:
        return
    marks = [pill("S", canvas.squares(0.3), theme.SECRET)] if door.secret else []
    if door.locked and not door.open:
        marks.append(padlock(canvas.squares(0.5)))
    for index, mark in enumerate(marks):
        shift = (index - (len(marks) - 1) / 2) * canvas.scale * 0.42
        canvas.stamp(mark, (middle[0] + shift, middle[1]))


@SPRITES.cached
def door_sprite(size: int, colour: Colour, is_open: bool) -> Image.Image:
    """Return a door that fills a square."""
    sketch = Sketch(size)
    sketch.box((0.04, 0.04, 0.96, 0.96), 0.06, theme.INK)
    sketch.box((0.1, 0.1, 0.9, 0.9), 0.03, colour)
    if is_open:
        sketch.box((0.15, 0.15, 0.85, 0.85), 0, CLEAR)
        sketch.box((0.28, 0, 0.72, 1), 0, CLEAR)
        sketch.box((0, 0.28, 1, 0.72), 0, CLEAR)
        sketch.line([(0.16, 0.84), (0.5, 0.36)], 0.17, theme.INK)
        sketch.line([(0.16, 0.84), (0.5, 0.36)], 0.1, colour)
    else:
        for x in (0.37, 0.63):
            sketch.line([(x, 0.1), (x, 0.9)], 0.025, theme.LEDGE)
        sketch.disc(0.77, 0.52, 0.055, theme.INK)
    return sketch.finish()


@SPRITES.cached
def window_symbol(size: int) -> Image.Image:
    sketch = Sketch(size)
    sketch.box((0, 0, 1, 1), 0, theme.FLOOR)
    sketch.box((0, 0.32, 1, 0.68), 0, theme.INK)
    sketch.box((0.12, 0.4, 0.88, 0.6), 0, theme.GLASS)
    return sketch.finish()


@SPRITES.cached
def padlock(size: int) -> Image.Image:
    sketch = Sketch(size)
    sketch.disc(0.5, 0.5, 0.5, theme.INK)
    sketch.box((0.33, 0.16, 0.67, 0.64), 0.16, theme.GOLD)
    sketch.box((0.41, 0.24, 0.59, 0.6), 0.08, theme.INK)
    sketch.box((0.25, 0.43, 0.75, 0.79), 0.05, theme.GOLD)
    return sketch.finish()
