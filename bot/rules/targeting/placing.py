"""Putting a spell's area where it is aimed."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from bot.rules.grid.distance import Body
from bot.rules.grid.square import SQUARE_FEET, Position, Square
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Aim, Zone
from bot.rules.movement.falling import STEP_HEIGHT
from bot.rules.movement.push import heading
from bot.rules.scene import Scene
from bot.rules.shapes.pointed import aim_between
from bot.rules.srd.spells import Spell


def cast_zone(spell: Spell, caster: Creature) -> Zone:
    """Return the spell's area with its caster and those whom it spares, but not yet placed."""
    return replace(
        spell.zone,
        caster=caster.id,
        concentration=spell.concentration,
        follows=caster.id if spell.origin == "caster" else None,
        exempt=(caster.id,) if spell.spares == "caster" else (),
        exempt_sides=(caster.side,) if spell.spares == "side" else (),
    )


def placed_at(zone: Zone, place: Position) -> Zone:
    return replace(zone, at=place.square, elevation=place.z)


def centred_on(zone: Zone, body: Body) -> Zone:
    """Return the area around a creature's space, where it stays when the creature leaves."""
    if zone.shape == "emanation":
        return replace(placed_at(zone, Position(*body[:3])), source_width=body.width)
    side = zone.size // SQUARE_FEET if zone.shape == "cube" else 0
    shift = (body.width - side) // 2
    return placed_at(zone, Position(max(0, body.x + shift), max(0, body.y + shift), body.z))


def pointed_at(scene: Scene, zone: Zone, target: Creature | Square) -> Zone | None:
    """Return the cone, line or cube turned toward a target, or None if that gives no direction."""
    start = scene.origin_of(zone)
    aim: Aim
    if isinstance(target, Square):
        body = Body(*target, start.z)
        east, south, up = map(float, aims_at_squares(scene, start, *target))
        aim = (east, south, up)
    else:
        body = scene.body(target)
        aim = aim_between(start, body)
    if not any(aim):
        return None
    return replace(zone, aim=aim, direction=heading(start, body) or zone.direction)


def aims_at_squares(scene: Scene, start: Body, xs: Any, ys: Any) -> tuple[Any, Any, Any]:
    """Return the aim at the ground of a square, or of many. A step up or down counts as level."""
    middle = (start.width - 1) / 2
    rise = scene.board.heights[ys, xs].astype(int) - start.z
    return (
        (xs - start.x - middle) * SQUARE_FEET,
        (ys - start.y - middle) * SQUARE_FEET,
        np.where(abs(rise) <= STEP_HEIGHT, 0, rise),
    )
