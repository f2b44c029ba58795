"""The symbol of each look of a zone, so that no look is told by its colour alone."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from bot.rules.model.look import Look
from bot.views.picture.cache import TILES
from bot.views.picture.sketch import Paint, Point, Sketch, star

Path = list[Point]


class _Symbol(NamedTuple):
    """Filled shapes and lines, in a square of side 1."""

    shapes: Sequence[Path] = ()
    lines: Sequence[Path] = ()


def _arc(x: float, y: float, radius: float, start: float = 0, stop: float = 360) -> Path:
    """Return part of a circle, between two angles in degrees, clockwise from east."""
    angles = (math.radians(start + (stop - start) * step / 16) for step in range(17))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def _spokes(count: int, inner: float, outer: float) -> list[Path]:
    starts, ends = star(count, inner, inner)[::2], star(count, outer, outer)[::2]
    return [list(spoke) for spoke in zip(starts, ends, strict=True)]


def _ring(points: Path) -> Path:
    return [*points, points[0]]


def _wave(y: float) -> Path:
    return [(step / 16, y + 0.09 * math.sin(step * math.pi / 4)) for step in range(17)]


def _spiral() -> Path:
    turns = (step / 16 for step in range(33))
    return [_arc(0.5, 0.5, 0.04 + turn * 0.22, turn * 360)[0] for turn in turns]


_FLAME = [(0.52, 0), (0.62, 0.26), (0.84, 0.52), *_arc(0.5, 0.66, 0.34, 0, 180)]
_FLAME += [(0.24, 0.3), (0.38, 0.46), (0.38, 0.2)]
_BOLT = [(0.66, 0), (0.18, 0.58), (0.46, 0.58), (0.34, 1), (0.84, 0.4), (0.54, 0.4)]
_SKULL = [*_arc(0.5, 0.42, 0.36, 130, 410), (0.7, 0.92), (0.3, 0.92)]
_CLOUD = _arc(0.22, 0.6, 0.18, 90, 270) + _arc(0.48, 0.44, 0.24, 190, 350)
_CLOUD += _arc(0.78, 0.6, 0.18, 270, 450)
_LEAF = _arc(0.8, 0.8, 0.68, 180, 270) + _arc(0.12, 0.12, 0.68, 0, 90)
_BRICKS = [[(0.0, y), (1.0, y)] for y in (0.15, 0.5, 0.85)]
_BRICKS += [[(x, y), (x, y + 0.35)] for x, y in ((0.5, 0.15), (0.2, 0.5), (0.8, 0.5))]
_SWARM = ((0.2, 0.25), (0.62, 0.12), (0.5, 0.5), (0.88, 0.52), (0.18, 0.74), (0.62, 0.88))

_SYMBOLS: dict[Look, _Symbol] = {
    "plain": _Symbol(),
    "fire": _Symbol([_FLAME]),
    "ice": _Symbol(lines=[*_spokes(6, 0, 0.5), _ring(star(6, 0.14, 0.3))]),
    "lightning": _Symbol([_BOLT]),
    "thunder": _Symbol(lines=[_arc(0.05, 0.5, r, -42, 42) for r in (0.25, 0.52, 0.8)]),
    "acid": _Symbol([[(0.5, 0), *_arc(0.5, 0.66, 0.3, -30, 210)]]),
    "poison": _Symbol(lines=[_arc(0.34, 0.66, 0.26), _arc(0.74, 0.26, 0.16)]),
    "radiant": _Symbol([_arc(0.5, 0.5, 0.2)], _spokes(8, 0.34, 0.48)),
    "necrotic": _Symbol([_arc(x, 0.46, 0.1) for x in (0.36, 0.64)], [_ring(_SKULL)]),
    "psychic": _Symbol(lines=[_spiral()]),
    "force": _Symbol([star(4, 0.54, 0.15)]),
    "web": _Symbol(lines=[*_spokes(8, 0, 0.7), _ring(star(8, 0.42, 0.33))]),
    "darkness": _Symbol([_arc(0.5, 0.5, 0.42, 50, 310) + _arc(0.72, 0.5, 0.325, 278, 82)]),
    "fog": _Symbol(lines=[_ring(_CLOUD)]),
    "plants": _Symbol([_LEAF], [[(0.0, 0.92), (0.3, 0.62)]]),
    "wind": _Symbol(
        lines=[
            [(0, 0.4), *_arc(0.62, 0.24, 0.16, 90, -170)],
            [(0.1, 0.62), *_arc(0.82, 0.77, 0.15, -90, 170)],
        ]
    ),
    "water": _Symbol(lines=[_wave(0.3), _wave(0.7)]),
    "stone": _Symbol(lines=_BRICKS),
    "grease": _Symbol([_arc(0.36, 0.58, 0.28), _arc(0.62, 0.5, 0.2), _arc(0.86, 0.2, 0.09)]),
    "swarm": _Symbol([_arc(x, y, 0.1) for x, y in _SWARM]),
    "blades": _Symbol(
        [[(1, 0), (0.9, 0.26), (0.38, 0.74), (0.26, 0.62), (0.74, 0.1)]],
        [[(0.16, 0.52), (0.48, 0.84)], [(0.32, 0.68), (0.08, 0.92)]],
    ),
}


@TILES.cached
def zone_symbol(look: Look, paint: Paint, scale: int, middle: Point, size: float) -> Image.Image:
    """Return one square, with the symbol `size` squares wide at `middle`."""
    symbol, sketch = _SYMBOLS[look], Sketch(scale)

    def placed(path: Path) -> Path:
        return [(middle[0] + (x - 0.5) * size, middle[1] + (y - 0.5) * size) for x, y in path]

    for shape in symbol.shapes:
        sketch.polygon(placed(shape), paint)
    for line in symbol.lines:
        sketch.line(placed(line), 0.045, paint)
    return sketch.finish()
