"""Universal VTT, as Dungeondraft, Arkenforge and DungeonFog write it."""

from itertools import compress, pairwise

import numpy as np
from msgspec import Struct

from bot.game import limits
from bot.maps.document import Document, readable_items, typed, unbase64
from bot.maps.plain import FixedLight, PlainMap, left_out, light_of, open_floor
from bot.maps.segments import (
    as_segment,
    check_coordinates,
    check_wall_count,
    clip,
    groups_by_shared_end,
    has_length,
    walls_within,
)
from bot.maps.sniffing import picture_format
from bot.rules.grid.ground import Door, Ground, Segments
from bot.rules.grid.square import SQUARE_FEET

KIND = "Universal VTT map"
# Walls outside a cropped export do not count towards the limit, but clipping them takes time.
_MOST_CLIPPED = 10 * limits.WALLS


class _Point(Struct, frozen=True, gc=False):
    x: float
    y: float


class _Resolution(Struct):
    map_size: _Point
    map_origin: _Point | None = None


class _Portal(Struct):
    bounds: list[_Point] | None = None
    closed: bool | None = None


class _Light(Struct):
    position: _Point
    range: float  # in squares


class _File(Struct):
    resolution: _Resolution
    line_of_sight: list[list[_Point]] | None = None
    objects_line_of_sight: list[list[_Point]] | None = None
    portals: list[_Portal] | None = None


def is_uvtt(document: Document) -> bool:
    return "resolution" in document or "line_of_sight" in document


def read_uvtt(document: Document) -> PlainMap:
    file = typed(document, _File, KIND)
    size, origin = file.resolution.map_size, file.resolution.map_origin or _Point(0, 0)
    cells = open_floor(size.x, size.y)
    height, width = cells.shape
    check_coordinates((origin.x, origin.y))
    outlines = (file.line_of_sight or []) + (file.objects_line_of_sight or [])
    if (count := sum(max(len(points) - 1, 0) for points in outlines)) > _MOST_CLIPPED:
        check_wall_count(count)
    lines, on_map = clip(_segments(outlines, origin), width, height)
    walls = lines[on_map & has_length(lines)]
    placed = [portal for portal in file.portals or () if len(portal.bounds or ()) > 1]
    ends = [[portal.bounds[0], portal.bounds[-1]] for portal in placed if portal.bounds]
    portals, inside = clip(_segments(ends, origin), width, height)
    check_wall_count(len(walls) + int(inside.sum()))
    leaves = [as_segment(row) for row in portals[inside]]
    # `closed: false` is a window to one program and an open door to another. Both can be seen
    # through, and starting them shut keeps a token from walking out of a window.
    clear = [portal.closed is False for portal in compress(placed, inside)]
    doors = [
        Door(id=index + 1, segment=leaves[index], group=group, see_through=clear[index])
        for index, group in enumerate(groups_by_shared_end(leaves))
    ]
    picture = unbase64(document.get("image"))
    notes = left_out(int((~on_map).sum()), "wall", "outside the map")
    notes += left_out(len(ends) - len(doors), "door", "outside the map")
    notes += left_out(len(file.portals or ()) - len(ends), "door", "with no place given")
    sources, unreadable = readable_items(document, "lights", _Light)
    # The format has one radius, of which the inner half is taken to be bright.
    lights = [
        FixedLight(source.position.x - origin.x, source.position.y - origin.y, light)
        for source in sources
        if (light := light_of(source.range * SQUARE_FEET / 2, source.range * SQUARE_FEET))
    ]
    notes += left_out(unreadable + len(sources) - len(lights), "light", "with no place or range")
    if doors:
        notes.append("Doors start closed. This format lists windows as doors.")
    if any(clear):
        notes.append("Those that the file marks as not closed can be seen through.")
    if picture_format(picture) is None:
        picture = b""
    ground = Ground.of(cells, walls)
    return PlainMap(
        KIND,
        ground,
        doors,
        notes=notes,
        picture=picture,
        frame=(0, 0, size.x, size.y),
        lights=lights,
        objects=walls_within(_segments(file.objects_line_of_sight or [], origin), width, height),
    )


def _segments(outlines: list[list[_Point]], origin: _Point) -> Segments:
    numbers = (n for line in outlines for a, b in pairwise(line) for n in (a.x, a.y, b.x, b.y))
    return np.asarray(np.fromiter(numbers, np.float64).reshape(-1, 4) - [origin.x, origin.y] * 2)
