"""The pattern of each kind of terrain, so that none is told by its tint alone."""

import math

from PIL import Image

from bot.rules.grid.ground import Terrain
from bot.views.picture import theme
from bot.views.picture.cache import TILES
from bot.views.picture.sketch import Point, Sketch

Lines = list[list[Point]]


def _wave(left: float, right: float, y: float) -> list[Point]:
    xs = (left + (right - left) * step / 24 for step in range(25))
    return [(x, y + 0.04 * math.sin(x * 4 * math.pi)) for x in xs]


def _tuft(x: float, y: float) -> Lines:
    return [[(x, y), (x + dx, y - dy)] for dx, dy in ((-0.12, 0.15), (0, 0.22), (0.12, 0.15))]


def _flake(x: float, y: float) -> Lines:
    arms = ((0, 0.12), (0.104, 0.06), (0.104, -0.06))
    return [[(x - dx, y - dy), (x + dx, y + dy)] for dx, dy in arms]


def _hatch(count: int) -> Lines:
    return [[(step / count, 0), (step / count - 1, 1)] for step in range(2 * count + 1)]


_LINES: dict[Terrain, Lines] = {
    Terrain.DIFFICULT: _hatch(3),
    Terrain.SLOPE: [[(0.2, 0.76), (0.8, 0.76), (0.8, 0.3), (0.2, 0.76)]],
    Terrain.CLIMB: [[(0.28, y + 0.17), (0.5, y), (0.72, y + 0.17)] for y in (0.18, 0.42, 0.66)],
    Terrain.UNDERGROWTH: _tuft(0.28, 0.42) + _tuft(0.7, 0.84),
    Terrain.SNOW: _flake(0.7, 0.28) + _flake(0.3, 0.7),
    Terrain.ICE: [
        [(0.16, 0.3), (0.3, 0.16)],
        [(0.16, 0.5), (0.5, 0.16)],
        [(0.56, 0.84), (0.84, 0.56)],
    ],
    Terrain.SHALLOWS: [_wave(0.1, 0.48, 0.3), _wave(0.52, 0.9, 0.72)],
    Terrain.WATER: [_wave(0, 1, y) for y in (1 / 6, 0.5, 5 / 6)],
    Terrain.PIT: _hatch(3) + [[(1 - x, y) for x, y in line] for line in _hatch(3)],
    Terrain.WALL: _hatch(4),
}
_SHAPES: dict[Terrain, Lines] = {
    Terrain.RUBBLE: [
        [(0.14, 0.34), (0.22, 0.17), (0.38, 0.19), (0.42, 0.35), (0.28, 0.42)],
        [(0.54, 0.74), (0.62, 0.55), (0.8, 0.56), (0.87, 0.74), (0.7, 0.83)],
        [(0.66, 0.3), (0.74, 0.19), (0.83, 0.31)],
        [(0.19, 0.76), (0.26, 0.65), (0.36, 0.72), (0.3, 0.81)],
    ],
    Terrain.FURNITURE: [
        [(0.18, 0.3), (0.82, 0.3), (0.82, 0.42), (0.18, 0.42)],
        [(0.26, 0.42), (0.35, 0.42), (0.33, 0.74), (0.26, 0.74)],
        [(0.65, 0.42), (0.74, 0.42), (0.74, 0.74), (0.67, 0.74)],
    ],
    Terrain.NARROW: [
        [(x, y), (abs(x - 0.32), y), (x, abs(y - 0.32))] for x in (0, 1) for y in (0, 1)
    ],
}


@TILES.cached
def pattern(kind: Terrain, scale: int) -> Image.Image:
    paint = theme.ROCK_GRAIN if kind is Terrain.WALL else theme.TERRAIN[kind][1]
    sketch = Sketch(scale)
    for line in _LINES.get(kind, ()):
        sketch.line(line, 0.042, paint)
    for shape in _SHAPES.get(kind, ()):
        sketch.polygon(shape, paint)
    return sketch.finish()
