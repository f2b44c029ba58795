"""A creature's current speeds, and the movement that it has left this turn."""

from bot.rules.grid.board import is_buried
from bot.rules.grid.square import Feet
from bot.rules.model.creature import Creature, Mode
from bot.rules.model.size import Size
from bot.rules.scene import Scene
from bot.rules.srd.conditions import condition_effect


def burdens(scene: Scene, grappler: Creature) -> list[Creature]:
    """Return the creatures that slow the grappler when it, or its rider, drags them."""
    effect = scene.effect(grappler)

    def is_light(held: Creature) -> bool:
        smaller_by = grappler.size.rank - held.size.rank
        return (
            effect.drags_anything
            or smaller_by >= (0 if effect.drags_own_size else 2)
            or (held.size is Size.TINY and scene.edition_rules.drags_tiny_freely)
        )

    holders = [grappler, *scene.riders_of(grappler)]
    return [held for holder in holders for held in scene.held_by(holder) if not is_light(held)]


def own_speeds(scene: Scene, creature: Creature) -> dict[Mode, int]:
    """Return each speed that the creature has, before any bonus or penalty."""
    effect, listed = scene.effect(creature), creature.speeds
    speeds = {mode: getattr(listed, mode.value) for mode in Mode}
    if effect.only_flies:
        return {Mode.FLY: effect.fly_speed}
    speeds[Mode.FLY] = max(listed.fly, effect.fly_speed)
    speeds[Mode.SWIM] = max(listed.swim, effect.swim_speed)
    for mode in effect.gains_speed:
        speeds[mode] = max(speeds[mode], listed.walk)
    return {mode: feet for mode, feet in speeds.items() if feet}


def speeds(
    scene: Scene, creature: Creature, *, in_slowing_zone: bool = False, dragging: bool = True
) -> dict[Mode, int]:
    """Return the creature's speeds after every bonus and penalty.

    Flat changes apply first, then doubling, then each halving, rounding down. "Speed 0" overrides
    them all. Without `dragging`, the 2014 halving for moving a grappled creature is left out.
    """
    effect = scene.effect(creature)
    drags = dragging and scene.edition_rules.dragging_halves_speed and burdens(scene, creature)
    halvings = effect.halvings + bool(drags) + in_slowing_zone
    return {
        mode: 0
        if effect.immobile
        else max(0, feet + effect.speed_bonus) << effect.doublings >> halvings
        for mode, feet in own_speeds(scene, creature).items()
    }


def speeds_here(scene: Scene, creature: Creature, *, dragging: bool = True) -> dict[Mode, int]:
    """Return the creature's speeds where it stands, which a zone may halve."""
    body, immune = scene.body(creature), scene.effect(creature).freedom_of_movement
    slowed = not immune and any(
        "half-speed" in zone.effects
        and (scene.height_of(creature) == 0 if zone.tall == 0 else not is_buried(scene.board, body))
        and scene.space_of(zone).touches(body)
        for zone in scene.zones_affecting(creature)
    )
    return speeds(scene, creature, in_slowing_zone=slowed, dragging=dragging)


def feet_left(scene: Scene, creature: Creature, *, dragging: bool = True) -> dict[Mode, Feet]:
    """Return the movement that the creature has left this turn, for each of its speeds."""
    turn = creature.turn
    return {
        mode: max(0, speed * (1 + turn.dashes) - turn.spent)
        for mode, speed in speeds_here(scene, creature, dragging=dragging).items()
    }


def main_mode(scene: Scene, creature: Creature) -> Mode:
    """Return walking, or the creature's fastest mode if it cannot walk."""
    own = own_speeds(scene, creature)
    return Mode.WALK if Mode.WALK in own or not own else max(own, key=own.__getitem__)


def main_speed(scene: Scene, creature: Creature) -> int:
    """Return the creature's Speed for anything that does not move a creature it grapples."""
    return speeds_here(scene, creature, dragging=False).get(main_mode(scene, creature), 0)


def can_stand(scene: Scene, creature: Creature) -> bool:
    """Return whether the creature could get up from Prone, given enough movement left."""
    return main_speed(scene, creature) > 0 and not scene.effect(creature).falls_prone


def half_speed(scene: Scene, creature: Creature) -> int:
    """Return the cost of standing up, mounting or dismounting."""
    return main_speed(scene, creature) // 2


def stopped_by(scene: Scene, creature: Creature) -> list[str]:
    """Return the conditions that make its Speed 0, or if there are none, those that lower it."""
    edition = scene.options.rules
    effects = {c.name: condition_effect(c.name, c.level, edition) for c in creature.conditions}
    return [name for name, effect in effects.items() if effect.immobile] or [
        name for name, effect in effects.items() if effect.speed_bonus < 0 or effect.halvings
    ]
