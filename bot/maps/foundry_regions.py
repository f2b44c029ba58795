"""The regions of a Foundry scene that make movement cost more."""

import math
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from bot.game.phrases import listed, quoted
from bot.maps.document import Document, readable_items
from bot.maps.plain import counted, left_out
from bot.rules.grid.ground import Mask
from bot.rules.grid.wall_segments import CENTRE_X, CENTRE_Y, Numbers, runs

_Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
_SIDES_OF_AN_ELLIPSE = 48


class _Shape(Struct, rename="camel"):
    type: str
    hole: bool = False
    x: _Number = 0
    y: _Number = 0
    width: _Number = 0
    height: _Number = 0
    radius: _Number = 0
    radius_x: _Number = 0
    radius_y: _Number = 0
    rotation: _Number = 0
    anchor_x: _Number | None = None
    anchor_y: _Number | None = None
    points: list[_Number] = []


class _Behaviour(Struct):
    type: str
    disabled: bool = False
    system: dict[str, Any] = {}


class _Elevation(Struct):
    bottom: float | None = None
    top: float | None = None


class _Region(Struct):
    name: str = ""
    shapes: list[_Shape] = []
    behaviors: list[_Behaviour] = []
    elevation: _Elevation | None = None
    levels: list[str] | None = None


def read_costly_regions(
    document: Document,
    level: str | None,
    shape: tuple[int, int],
    in_squares: Callable[[Any, Any], tuple[Any, Any]],
) -> tuple[Mask, list[str]]:
    """Return the squares that are Difficult Terrain, and notes on what was taken and left out."""
    regions, unreadable = readable_items(document, "regions", _Region)
    difficult, taken, skipped, notes = np.zeros(shape, bool), 0, [], []
    for region in regions:
        if level and region.levels and level not in region.levels:
            continue
        cost, outlines = _cost_of(region), list(map(_outline, region.shapes))
        if cost <= 1 or any(outline is None for outline in outlines):
            skipped.append(quoted(region.name or "unnamed"))
            continue
        covered = np.zeros(shape, bool)
        for part, outline in zip(region.shapes, outlines, strict=True):
            if outline is not None:
                covered[_inside(*in_squares(*outline.T), shape)] = not part.hole
        difficult |= covered
        taken += 1
        if cost != 2:
            notes = ["A region's cost is always taken as double, whatever the file says."]
    if taken:
        notes.insert(0, f"Difficult Terrain: {counted(taken, 'region')} where walking costs more.")
    notes += left_out(len(skipped), "region", f"({listed(skipped, most=4)})")
    return difficult, notes + left_out(unreadable, "region", "that cannot be read")


def _cost_of(region: _Region) -> float:
    """Return how many times the usual it costs to walk there."""
    if region.elevation and (region.elevation.bottom or 0) > 0:  # it is in the air
        return 1
    costs = [1.0]
    for behaviour in region.behaviors:
        difficulties = behaviour.system.get("difficulties")
        if behaviour.disabled:
            continue
        if behaviour.type.endswith("difficultTerrain"):
            costs.append(2)
        elif behaviour.type == "modifyMovementCost" and isinstance(difficulties, dict):
            walk = difficulties.get("walk")
            costs.append(walk if isinstance(walk, int | float) else 1)
    return max(costs)


def _outline(shape: _Shape) -> Numbers | None:
    """Return a shape's corners in pixels, or None if it is of a kind that is not read."""
    origin = np.array([shape.x, shape.y])
    if shape.type == "polygon":
        return np.reshape(shape.points[: len(shape.points) // 2 * 2], (-1, 2))
    if shape.type == "rectangle":
        size = np.array([shape.width, shape.height])
        anchor = (shape.anchor_x or 0, shape.anchor_y or 0)
        if shape.anchor_x is None:  # before version 14 it turns about its middle
            origin, anchor = origin + size / 2, (0.5, 0.5)
        corners = (np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) - anchor) * size
    elif shape.type in ("circle", "ellipse"):
        angles = np.linspace(0, math.tau, _SIDES_OF_AN_ELLIPSE, endpoint=False)
        radii = (shape.radius_x or shape.radius, shape.radius_y or shape.radius)
        corners = np.column_stack([np.cos(angles), np.sin(angles)]) * radii
    else:
        return None
    cos, sin = math.cos(math.radians(shape.rotation)), math.sin(math.radians(shape.rotation))
    return np.asarray(origin + corners @ np.array([[cos, sin], [-sin, cos]]))


def _inside(xs: Numbers, ys: Numbers, shape: tuple[int, int]) -> Mask:
    """Mark the squares whose centres lie in a polygon, by counting the edges west of each."""
    x1, y1 = xs - CENTRE_X, ys - CENTRE_Y
    x2, y2 = np.roll(x1, 1), np.roll(y1, 1)
    first, last = np.ceil(np.sort([y1, y2], axis=0)).clip(0, shape[0]).astype(np.intp)
    edge, row = runs(first, last - first)
    crossing = x1[edge] + (row - y1[edge]) * (x2 - x1)[edge] / (y2 - y1)[edge]
    edges = np.zeros((shape[0], shape[1] + 1), np.intp)
    np.add.at(edges, (row, np.ceil(crossing).clip(0, shape[1]).astype(np.intp)), 1)
    return np.asarray(edges.cumsum(axis=1)[:, :-1] % 2 == 1)
