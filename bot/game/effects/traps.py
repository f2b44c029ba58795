"""Calling the DMs when a creature comes onto a hidden trap without walking there."""

from collections.abc import Sequence

from bot.game.play import Play
from bot.game.state.events import StoppedOnTrap
from bot.game.visibility.fog import is_ours
from bot.rules.grid.square import Position
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Zone
from bot.rules.scene import Scene


def spring_traps(play: Play, creature: Creature, path: Sequence[Position]) -> None:
    """Tell the table, without naming it, of each hidden trap that the path enters."""
    truth, token = play.views.everything, play.token(creature)
    traps = [z for z in truth.zones if z.hidden and "trap" in z.effects]
    if not traps or not play.is_seen(token):
        return
    earlier = (e for e in play.events if isinstance(e, StoppedOnTrap) and token.id in e.tokens)
    sprung = {key for event in earlier for key in event.zones}
    by_place: dict[Position, list[Zone]] = {}
    for trap in traps:
        if trap.id in sprung or trap not in truth.zones_affecting(token):
            continue
        touched = [at for at in path if _touches(truth, trap, token, at)]
        if touched and touched[0] != path[0]:
            by_place.setdefault(touched[0], []).append(trap)
    for at, zones in by_place.items():
        event = StoppedOnTrap(
            tokens=(token.id,),
            name=token.name,
            at=at,
            zones=tuple(zone.id for zone in zones),
            rest="",
            pings=tuple(dm for dm in play.encounter.header.dms if dm != play.actor.id),
            walking=False,
        )
        # When a DM moves a creature of their own onto one, the table need not learn of it.
        is_the_dms = play.is_dm and not is_ours(play.encounter, token)
        play.emit(event, *(zones if is_the_dms else ()))
        play.revealed |= not is_the_dms


def traps_under(play: Play, token: Creature) -> list[Zone]:
    """Return the hidden traps that a token is on."""
    truth = play.views.everything
    traps = (z for z in truth.zones_affecting(token) if z.hidden and "trap" in z.effects)
    return [trap for trap in traps if _touches(truth, trap, token, token.position)]


def note_traps_under(play: Play, token: Creature) -> None:
    """Tell the DM of the hidden traps that a token has been put down on."""
    for trap in traps_under(play, token):
        play.tell(f"{token.name} is on the trap {trap.name}, at {token.at}.", token, trap)


def _touches(scene: Scene, trap: Zone, creature: Creature, at: Position) -> bool:
    is_aloft = at.z != scene.floor_under(creature, at.square)
    passes_over = trap.tall == 0 and is_aloft
    return not passes_over and scene.space_of(trap).touches(scene.body(creature, at))
