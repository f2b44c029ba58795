"""Validating an export's map: its ground, doors, artwork, zones, lights and marks."""

from functools import reduce
from operator import or_

import numpy as np
from msgspec.structs import replace

from bot.game import limits
from bot.game.parsing.names import check_name, check_text
from bot.game.state.encounter import Artwork, Encounter, Memory
from bot.maps.document import damaged
from bot.maps.validation.bounds import HIGHEST, KIND, MOST_FEET, MOST_ROUNDS, check_within
from bot.rules.grid.ground import Door, Ground, Terrain
from bot.rules.grid.square import DIRECTIONS
from bot.rules.model.light import Light
from bot.rules.model.mark import Mark
from bot.rules.model.size import Size
from bot.rules.model.zone import Zone


def check_ground(ground: Ground) -> None:
    cells = ground.cells
    if (cells["kinds"] > reduce(or_, Terrain).value).any():
        raise damaged(KIND, "its ground has an unknown kind of terrain")
    for height in (cells["height"].min(), cells["height"].max()):
        check_within("a height of the ground", int(height), -limits.HEIGHT, limits.HEIGHT)
    for made_for in ("furniture", "narrow"):
        check_within(f"the size of {made_for}", int(cells[made_for].max()), 0, Size.GARGANTUAN.rank)
    with np.errstate(invalid="ignore"):
        points = np.vstack([ground.walls, ground.windows]).reshape(-1, 2)
    if not ((points >= 0) & (points <= (ground.width, ground.height))).all():
        raise damaged(KIND, "a wall lies off the map")


def check_memory(memory: Memory, ground: Ground) -> None:
    old = memory.ground
    shape = (old.width, old.height, len(old.packed_cells))
    ragged = len(old.packed_walls) % 16 or len(old.packed_windows) % 16
    if ragged or shape != (ground.width, ground.height, len(ground.packed_cells)):
        raise damaged(KIND, "the map that its party remembers is not the size of its map")
    check_ground(old)
    for door in memory.doors:
        check_door(door, ground)


def check_door(door: Door, ground: Ground) -> None:
    x1, y1, x2, y2 = door.segment
    inside = min(door.segment) >= 0 and max(x1, x2) <= ground.width and max(y1, y2) <= ground.height
    if not inside or (door.square is not None and not ground.holds(door.square)):
        raise damaged(KIND, "a door lies off the map")


def check_artwork(artwork: Artwork) -> None:
    for side in (artwork.square_width, artwork.square_height):
        check_within("the artwork's square", side, 0.001, 10_000_000)
    for offset in (artwork.left, artwork.top):
        check_within("the artwork's offset", offset, -(10**9), 10**9)
    check_within("the artwork's scale", artwork.upload_scale, 0.0001, 10)


def valid_zone(zone: Zone, encounter: Encounter) -> Zone:
    name = check_name(zone.name)
    if not encounter.ground.holds(zone.at) and zone.follows is None:
        raise damaged(KIND, f"{name} lies off the map")
    if zone.direction not in DIRECTIONS:
        raise damaged(KIND, f"{name} points in no direction")
    for length in (zone.size, zone.breadth, zone.tall):
        check_within(f"{name}'s size", length, 0, limits.AREA_FEET)
    check_within(f"{name}'s source", zone.source_width, 1, Size.GARGANTUAN.width)
    check_within(f"{name}'s number of squares", len(zone.squares), 0, 2 * limits.MAP_SIDE)
    for offset in (each for square in zone.squares for each in square):
        check_within(f"a square of {name}", offset, -limits.MAP_SIDE, limits.MAP_SIDE)
    for feet in zone.aim or ():
        check_within(f"{name}'s aim", feet, -MOST_FEET, MOST_FEET)
    check_within(f"{name}'s elevation", zone.elevation, -HIGHEST, HIGHEST)
    check_within(f"{name}'s rounds", zone.rounds, 0, MOST_ROUNDS)
    hazard = zone.hazard
    if hazard:
        for number in hazard.dice or ():
            check_within(f"{name}'s dice", number, 1, 100)
        hazard = replace(hazard, text=_note(hazard.text), when_cast=_note(hazard.when_cast))
    return replace(
        zone, name=name, hazard=hazard, note=_note(zone.note), light=valid_light(zone.light)
    )


def valid_light(light: Light | None) -> Light | None:
    if light is None:
        return None
    for feet in (light.bright, light.dim):
        check_within("the range of a light", feet, 0, limits.FEET)
    if light.direction not in (None, *DIRECTIONS):
        raise damaged(KIND, "a light points in no direction")
    return replace(light, name=check_text(light.name, "light", 100)) if light.feet else None


def valid_mark(mark: Mark, ground: Ground) -> Mark:
    if not ground.holds(mark.at) or not ground.holds(mark.to or mark.at):
        raise damaged(KIND, f"a mark of the kind {mark.kind} lies off the map")
    check_within("the cost of stairs", mark.feet, 0, limits.FEET)
    source = valid_light(mark.source) if mark.kind == "light" else None
    return replace(mark, source=source, text=_note(mark.text))


def _note(text: str) -> str:
    return check_text(text, "note", 2 * limits.NOTE)
