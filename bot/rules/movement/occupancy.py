"""Other creatures' spaces: who may pass through them, at what cost, and who may stop there."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from bot.rules.grid.distance import Body
from bot.rules.grid.square import Position
from bot.rules.model.creature import Creature
from bot.rules.model.size import TINY_PER_SQUARE, Size
from bot.rules.scene import Scene
from bot.rules.srd.editions import PassReason


@dataclass(slots=True, unsafe_hash=True)  # a frozen one takes three times as long to make
class Occupant:
    """Another creature's space, and how it affects one mover."""

    creature: Creature
    body: Body
    pass_reason: PassReason | None  # None if it blocks the mover
    difficult: bool
    bars_stopping: bool


def may_share(scene: Scene, one: Creature, other: Creature) -> bool:
    """Return whether a trait, or riding, lets the two creatures stay in one space."""

    def lets_share(host: Creature, guest: Creature) -> bool:
        effect = scene.effect(host)
        return (
            effect.swarm
            or effect.shares_with_anyone
            or (effect.shares_with_enemies and host.is_enemy(guest))
            or guest.mount == host.id
        )

    return lets_share(one, other) or lets_share(other, one)


def _pass_reason(scene: Scene, mover: Creature, other: Creature) -> PassReason | None:
    """Return the rule that lets the mover pass through the other's space, if there is one."""
    mine, theirs = scene.effect(mover), scene.effect(other)
    if theirs.dead:
        return PassReason.DEAD
    for pass_reason in scene.edition_rules.free_passes + scene.edition_rules.difficult_passes:
        match pass_reason:
            case PassReason.ALLY:
                applies = mover.is_ally(other)
            case PassReason.TINY:
                applies = other.size is Size.TINY
            case PassReason.NEUTRAL:
                applies = not mover.is_enemy(other)
            case PassReason.INCAPACITATED:
                applies = theirs.incapacitated
            case PassReason.TWO_SIZES:
                applies = abs(mover.size.rank - other.size.rank) >= 2
            case PassReason.NIMBLE:
                applies = mine.passes_larger and other.size.rank > mover.size.rank
            case _:
                applies = _passes_by_trait(scene, mover, other)
        if applies:
            return pass_reason
    return None


def _passes_by_trait(scene: Scene, mover: Creature, other: Creature) -> bool:
    mine, theirs = scene.effect(mover), scene.effect(other)
    enters = mine.shares_with_anyone or (mine.shares_with_enemies and mover.is_enemy(other))
    return enters or mine.incorporeal or mine.swarm or theirs.swarm or theirs.can_be_entered


def occupants(scene: Scene, mover: Creature, where: Body | None = None) -> Iterator[Occupant]:
    """Yield every creature that the mover could meet, or only those that overlap `where`.

    Riders are left out, because their mounts fill the same space.
    """
    moving_together = scene.moves_with(mover) | {mover.mount}
    others = [
        other
        for other in scene.creatures.values()
        if other.id not in moving_together
        and other.mount is None
        and (where is None or where.overlaps(scene.bodies[other.id]))
    ]
    is_tiny = mover.size is Size.TINY
    tiny = (o for o in others if o.size is Size.TINY) if is_tiny else ()
    tiny_count = Counter(o.position for o in tiny if not scene.effect(o).dead)
    # A crowd has few kinds of creature, so the rules are applied once for each kind.
    by_kind: dict[Hashable, tuple[PassReason | None, bool, bool]] = {}
    for other in others:
        room = is_tiny and other.size is Size.TINY and tiny_count[other.position] < TINY_PER_SQUARE
        kind = (other.side, other.size, other.traits, other.conditions, room)
        if kind not in by_kind:
            by_kind[kind] = _meeting(scene, mover, other, room=room)
        yield Occupant(other, scene.bodies[other.id], *by_kind[kind])


def _meeting(
    scene: Scene, mover: Creature, other: Creature, *, room: bool
) -> tuple[PassReason | None, bool, bool]:
    """Return an `Occupant`'s last three fields. With `room`, both are Tiny and fit one square."""
    options, pass_reason = scene.options, _pass_reason(scene, mover, other)
    if pass_reason is PassReason.DEAD:
        return pass_reason, options.corpses == "difficult", False
    is_free = pass_reason in scene.edition_rules.free_passes and options.occupied != "difficult"
    cannot_stop = pass_reason is None or not (room or may_share(scene, mover, other))
    return pass_reason, not is_free, cannot_stop


def in_the_way(scene: Scene, mover: Creature, at: Position) -> list[Creature]:
    """Return the creatures that keep the mover from willingly stopping there."""
    there = occupants(scene, mover, scene.body(mover, at))
    return [occupant.creature for occupant in there if occupant.bars_stopping]


def sharing_with(scene: Scene, creature: Creature) -> list[Creature]:
    """Return the living creatures in this one's space that no rule lets share it."""
    if creature.mount is not None or scene.effect(creature).dead:
        return []
    body = scene.bodies[creature.id]
    return [
        other
        for other in scene.creatures.values()
        if other.id != creature.id
        and body.overlaps(scene.bodies[other.id])
        and other.mount is None
        and not scene.effect(other).dead
        and not may_share(scene, creature, other)
    ]


def knocked_prone_by(scene: Scene, creature: Creature) -> list[Creature]:
    """Return the creatures that leave this one Prone if it ends a turn in their space."""
    if creature.size is Size.TINY or "prone" in creature.immunities or creature.has("prone"):
        return []
    return [o for o in sharing_with(scene, creature) if o.size.rank >= creature.size.rank]
