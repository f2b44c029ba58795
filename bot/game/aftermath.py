"""What any change of place brings with it: riders, hazards, attacks and falls."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise

from bot.game import limits
from bot.game.conditions import afflict
from bot.game.encounter import Attack, Token, Trail
from bot.game.events import Provoked
from bot.game.play import Play
from bot.game.refusal import listed
from bot.rules.area import area_of
from bot.rules.creature import Condition, Creature
from bot.rules.distance import Body
from bot.rules.hazards import Due, Hazards
from bot.rules.occupancy import sharing_with
from bot.rules.scene import Scene
from bot.rules.square import Position
from bot.rules.support import Fall
from bot.rules.zone import Zone

_MOST_SWEPT_PLACES = 60


def relocate(
    play: Play, token: Creature, at: Position, *, flying: bool = False, loose: bool = False
) -> Token:
    """Its riders go with it."""
    for rider in play.encounter.tokens.values():
        if rider.mount == token.id:
            play.put(rider, at=at.square, elevation=at.z)
    return play.put(token, at=at.square, elevation=at.z, flying=flying, loose=loose)


def is_known(play: Play, zone: Zone) -> bool:
    """Whether the table knows of a zone, or of a creature's aura."""
    if zone.id == zone.follows:
        return play.is_seen(zone.id)
    return any(other.id == zone.id for other in play.views.in_public.zones)


def due_line(due: Due, name: str, when: str = "") -> str:
    squares = listed(dict.fromkeys(place.square for place in due.places), most=6)
    occasion = when or f"at {squares}"
    return f"{due.zone.name}, for {name} {occasion}: {due.text.rstrip('.')}."


def tell_dues(play: Play, token: Creature, dues: Iterable[Due], when: str = "") -> None:
    for due in dues:
        play.tell(due_line(due, token.name, when), token, secret=not is_known(play, due.zone))
        met = play.token(token).turn.hazards_met
        if due.zone.hazard and not when and due.zone.id not in met:
            play.put_turn(token, hazards_met=(*met, due.zone.id))


def forget_earlier_dues(play: Play, token: Creature) -> None:
    """In free turns, what was due before it spent a foot was due on somebody else's turn."""
    turn = play.token(token).turn
    if play.encounter.turns.mode == "free" and turn.hazards_met and not turn.spent:
        play.put_turn(token, hazards_met=())


def tell_every_due(
    play: Play, token: Creature, find: Callable[[Scene], list[Due]], when: str = ""
) -> None:
    """What the table knows is found apart, or a secret casting would cancel an open one's."""
    scene, truth = play.scene_for(token), play.views.truth
    dues = find(scene)
    if len(truth.all_zones) > len(scene.all_zones):
        dues += [due for due in find(truth) if not is_known(play, due.zone)]
    tell_dues(play, token, dues, when)


def cross_hazards(
    play: Play, scene: Scene, token: Creature, path: Sequence[Position], flying: Sequence[bool]
) -> None:
    """For it and its riders, along a path; `flying` is for each step."""
    steps = list(zip(path, path[1:], flying, strict=False))
    for creature in (token, *scene.riders_of(token)):
        dues = Hazards(scene, creature).along(step for step in steps if step[0] != step[1])
        # A rider's feet are off the ground.
        tell_dues(play, creature, (d for d in dues if creature is token or d.zone.tall != 0))
        for zone in scene.zones:
            if zone.follows == creature.id:
                places = path[:: 1 + len(path) // _MOST_SWEPT_PLACES]
                sweep(play, scene, zone, [scene.body(token, at) for at in (*places, path[-1])])
    if effects := scene.effect(token).on_entering:
        _enter_creatures(play, scene, token, path, "; ".join(effects))


def drag(play: Play, scene: Scene, mover: Creature, paths: Mapping[int, list[Position]]) -> None:
    """Bring those that it holds along their paths."""
    for key, places in paths.items():
        held = scene.creatures[key]
        if places[-1] != places[0]:
            end, rise = places[-1], places[-1].z - places[0].z
            height = end.z - scene.floor_under(held, end.square)
            aloft = height > 0
            relocate(play, held, end, flying=held.flying and aloft, loose=aloft)
            way = f"dragged to {end.square}"
            if end.square == held.at:
                way = f"{'lifted' if rise > 0 else 'lowered'} {abs(rise)} ft"
            if aloft:
                way += ", and hangs there"
            elif height < 0:
                way += ", under water"
            play.tell(f"{held.name} is {way}.", held, mover)
            tell_of_sharing(play, held)
        cross_hazards(play, scene, held, places, [False] * (len(places) - 1))


def tell_of_sharing(play: Play, token: Creature) -> None:
    others = sharing_with(play.scene_for(token), play.token(token))
    if others and play.encounter.settings.sharing != "displace":
        names = listed(other.name for other in others)
        play.tell(f"{token.name} now shares a space with {names}.", token, *others)


def sweep(play: Play, scene: Scene, zone: Zone, origins: Sequence[Body]) -> None:
    """Tell whom a zone comes over, as its origin goes from the first of these to the last."""
    if not zone.hazard or "arrive" not in zone.hazard.triggers:
        return
    areas = [area_of(scene.board, zone, at, scene.options.diagonals) for at in origins]
    for creature in scene.creatures.values():
        if not _enters(area.touches(scene.bodies[creature.id]) for area in areas):
            continue
        spared = scene.effect(creature).dead or zone.id in creature.turn.hazards_met
        if not spared and zone in scene.zones_affecting(creature):
            tell_dues(play, creature, [Due(zone, (creature.position,))])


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
            play.put_turn(token, hazards_met=(*met, other.id))


def provoke(
    play: Play, mover: Token, trail: Trail, step: int, attacker: Creature, *, seen: bool
) -> None:
    """An attack that the table sees gets buttons. The DM keeps count of any other."""
    attacker, leaving = play.token(attacker), trail.footfalls[step].at
    if not seen:
        kind = "Hidden, so no opportunity attack" if attacker.hidden else "Opportunity attack"
        text = f"{kind}: {attacker.name}, as {mover.name} leaves {leaving.square}."
        play.tell(text, attacker, mover, secret=True)
        return
    attack = Attack(
        id=play.new_id(),
        attacker=attacker.id,
        attacker_turn=attacker.reactions_renewed,
        mover=mover.id,
        trail=trail.id,
        step=step,
        leaving=leaving.square,
    )
    play.store("attacks", attack)
    play.discard("attacks", *list(play.encounter.attacks)[: -limits.OPEN_ATTACKS])
    answerers = play.view.runners(attacker)
    mounted = mover.mount is not None or bool(play.views.truth.riders_of(mover))
    # Not through `emit`: the mover was in sight here, even if it no longer is.
    play.events.append(
        Provoked(
            secret=not play.encounter.header.shown,
            tokens=(attacker.id, mover.id),
            attack=attack.id,
            attacker=attacker.name,
            mover=mover.name,
            leaving=leaving,
            or_rider=mounted and play.views.truth.book.attacks_choose_mount_or_rider,
            pings=tuple(user for user in answerers if user != play.actor.id),
        )
    )


def land(play: Play, token: Creature, fall: Fall) -> None:
    """It comes down, with its riders, and is Prone if there are dice."""
    scene = play.scene_for(token)
    start, end = token.position, Position(*token.at, fall.lands_at)
    relocate(play, token, end)
    where = "into water" if fall.into_water else f"at {token.at}"
    harm = f": {fall.dice}d6 Bludgeoning" if fall.dice else ", too short a fall to hurt"
    text = f"falls {fall.feet} ft {where}{harm}"
    if fall.dice and fall.into_water and scene.book.water_landing:
        text += f" ({scene.book.water_landing})"
    for creature in (token, *scene.riders_of(token)):
        play.tell(f"{creature.name} {text}.", creature, shows_map=True)
        if fall.dice and not creature.has("dead"):
            afflict(play, play.token(creature), Condition("prone"), thrown=False)
    tell_every_due(play, token, lambda scene: Hazards(scene, token).along([(start, end, False)]))


def note_secrets_met(play: Play, token: Creature, path: Sequence[Position]) -> None:
    """For the DM's log, when something other than a walk passes what the table does not see."""
    if not play.is_seen(token):
        return
    truth, token = play.views.truth, play.token(token)
    steps = [(start, end, token.flying) for start, end in pairwise(path)]
    dues = Hazards(truth, token).along(steps)
    tell_dues(play, token, [due for due in dues if not is_known(play, due.zone)])
    for other in truth.creatures.values():
        if not play.is_seen(other) and truth.bodies[other.id].overlaps(truth.body(token)):
            play.tell(f"{token.name} is in the space of {other.name}.", token, other)
