"""Telling the table of the saves and damage that zones trigger."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import ORDERED
from bot.game.visibility.audience import Passing
from bot.rules.grid.distance import Body
from bot.rules.grid.square import Position
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Zone
from bot.rules.movement.hazards import Hazards, TriggeredHazard
from bot.rules.scene import Scene
from bot.rules.zone_area import area_of

_MOST_SWEPT_PLACES = 60


def hazard_line(triggered: TriggeredHazard, name: str, when: str = "") -> str:
    squares = listed(dict.fromkeys(place.square for place in triggered.places), most=6)
    occasion = when or f"at {squares}"
    return f"{triggered.zone.name} affects {name} {occasion}: {triggered.text.rstrip('.')}."


def tell_hazards(
    play: Play, token: Creature, triggered_hazards: Iterable[TriggeredHazard], when: str = ""
) -> None:
    for triggered in triggered_hazards:
        play.tell(
            hazard_line(triggered, token.name, when),
            token,
            triggered.zone,
            Passing(token.id, triggered.places),
        )
        met = play.token(token).turn.hazards_met
        hazard = triggered.zone.hazard
        counts = hazard and not when and (hazard.once_a_turn or not triggered.as_cast)
        if counts and triggered.zone.id not in met:
            play.update_turn(token, hazards_met=(*met, triggered.zone.id))


def forget_earlier_hazards(play: Play, token: Creature) -> None:
    """In free turns, forget the hazards that a token met before it first moved.

    They were triggered on someone else's turn, so they can trigger again on its own.
    """
    turn = play.token(token).turn
    if play.encounter.turns.mode == "free" and turn.hazards_met and not turn.spent:
        play.update_turn(token, hazards_met=())


def is_own_turn(play: Play, token: Creature, *, forced: bool = False) -> bool:
    """Whether something happens during the token's own turn.

    With no turn order to go by, only `forced` movement is taken to be on another creature's turn.
    """
    turns = play.encounter.turns
    if turns.mode not in ORDERED or not play.is_seen(token):
        return not forced
    return any(each.id in turns.up for each in play.turn_group(token))


def tell_all_hazards(
    play: Play, token: Creature, find: Callable[[Scene], list[TriggeredHazard]], when: str = ""
) -> None:
    """Announce the hazards that `find` returns, both visible and hidden.

    The visible ones are found separately. Two castings of a spell do not stack, so a hidden casting
    would otherwise cancel the announcement of a visible one.
    """
    scene, truth = play.scene_for(token), play.views.everything
    triggered_hazards = find(scene)
    if len(truth.all_zones) > len(scene.all_zones):
        triggered_hazards += [
            triggered for triggered in find(truth) if not play.table_sees(triggered.zone)
        ]
    tell_hazards(play, token, triggered_hazards, when)


def cross_hazards(
    play: Play,
    scene: Scene,
    token: Creature,
    path: Sequence[Position],
    flying: Sequence[bool],
    *,
    own_turn: bool = True,
) -> None:
    """Announce the hazards that a token and its riders trigger along a path.

    `flying` has one value for each step.
    """
    steps = list(zip(path, path[1:], flying, strict=False))
    for creature in (token, *scene.riders_of(token)):
        triggered_hazards = Hazards(scene, creature, own_turn=own_turn).along(
            step for step in steps if step[0] != step[1]
        )
        # A rider's feet are off the ground.
        tell_hazards(
            play, creature, (d for d in triggered_hazards if creature is token or d.zone.tall != 0)
        )
        for zone in scene.zones:
            if zone.follows == creature.id:
                places = path[:: 1 + len(path) // _MOST_SWEPT_PLACES]
                sweep(play, scene, zone, [scene.body(token, at) for at in (*places, path[-1])])
    if effects := scene.effect(token).on_entering:
        _enter_creatures(play, scene, token, path, "; ".join(effects))


def sweep(play: Play, scene: Scene, zone: Zone, origins: Sequence[Body]) -> None:
    """Announce a moving zone's hazard for each creature it reaches as it passes `origins`."""
    if not zone.hazard or "arrive" not in zone.hazard.triggers:
        return
    areas = [area_of(scene.board, zone, at, scene.options.diagonals) for at in origins]
    for creature in scene.creatures.values():
        if not _enters(area.touches(scene.bodies[creature.id]) for area in areas):
            continue
        spared = scene.effect(creature).dead or zone.id in creature.turn.hazards_met
        if not spared and zone in scene.zones_affecting(creature):
            tell_hazards(play, creature, [TriggeredHazard(zone, (creature.position,))])


def _enters(inside: Iterable[bool]) -> bool:
    return any(now and not before for before, now in pairwise(inside))


def _enter_creatures(
    play: Play, scene: Scene, token: Creature, path: Sequence[Position], effect: str
) -> None:
    bodies = [scene.body(token, at) for at in path]
    for other in scene.creatures.values():
        body, met = scene.bodies[other.id], play.token(token).turn.hazards_met
        enters = _enters(each.overlaps(body) for each in bodies)
        if enters and other.id not in (token.id, *met) and not scene.effect(other).dead:
            play.tell(f"{token.name} enters the space of {other.name}: {effect}.", token, other)
            play.update_turn(token, hazards_met=(*met, other.id))


def note_secrets_met(play: Play, token: Creature, path: Sequence[Position]) -> None:
    """Tell the DM of hidden hazards and tokens on the path of a push, drag, jump or placing."""
    if not play.is_seen(token):
        return
    truth, token = play.views.everything, play.token(token)
    steps = [(start, end, token.flying) for start, end in pairwise(path)]
    triggered_hazards = Hazards(truth, token).along(steps)
    tell_hazards(
        play,
        token,
        [triggered for triggered in triggered_hazards if not play.table_sees(triggered.zone)],
    )
    for other in truth.creatures.values():
        if not play.is_seen(other) and truth.bodies[other.id].overlaps(truth.body(token)):
            play.tell(f"{token.name} is in the space of {other.name}.", token, other)
