"""Mounting and dismounting."""

from bot.game.actions.out_of_reach import out_of_reach_error
from bot.game.effects.free_space import NoRoomError, check_room, is_mapped
from bot.game.effects.hazards import note_secrets_met, tell_all_hazards
from bot.game.effects.opportunity_attacks import provoke
from bot.game.effects.relocate import relocate
from bot.game.effects.traps import spring_traps
from bot.game.errors import RefusedError
from bot.game.move.spending import charge, check_can_pay, half_speed_text, is_exploring, left_text
from bot.game.parsing.relative_squares import as_square
from bot.game.parsing.squares import find_square
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Token, Trail, TrailPoint
from bot.game.turns.order import check_turn
from bot.rules.grid.distance import Body
from bot.rules.grid.square import SQUARE_FEET, Feet, Position, Square
from bot.rules.movement.falling import can_stay_flying
from bot.rules.movement.fear import fears_approached
from bot.rules.movement.free_space import nearest_free
from bot.rules.movement.hazards import Hazards
from bot.rules.movement.speed import half_speed
from bot.rules.reach import Reach, Threats
from bot.rules.scene import Scene


def mount(play: Play, rider: Token, steed: Token) -> None:
    check_turn(play, rider)
    scene = play.scene_for(rider)
    if rider.mount is not None:
        raise RefusedError(f"{rider.name} is mounted already. /dismount first.")
    if steed.size.rank <= rider.size.rank:
        raise RefusedError(
            f"{steed.name} is {steed.size.title()} and {rider.name} is {rider.size.title()}. "
            "A mount must be at least one size larger than its rider."
        )
    if rider.is_enemy(steed) or steed.has("dead"):
        why = "dead" if steed.has("dead") else "an enemy. /token edit side: changes that"
        raise RefusedError(f"A mount must be willing, and {steed.name} is {why}.")
    if steed.mount is not None or scene.riders_of(rider) or rider.hidden != steed.hidden:
        raise RefusedError("A mount cannot ride too, and is hidden only together with its rider.")
    known = play.view.scene
    if not Reach(known, rider, known.body(rider), SQUARE_FEET).touches(known.body(steed)):
        raise out_of_reach_error(
            play, rider, steed, f"{steed.name} must be within 5 ft to be mounted."
        )
    _check_fear(known, rider, known.body(rider), known.body(steed))
    feet = _pay_half_speed(play, rider, "mount")
    play.update_token(rider, mount=steed.id, at=steed.at, elevation=steed.elevation, flying=False)
    left = "." if is_exploring(play) else f", on the mount's movement: {left_text(play, steed)}"
    play.tell(
        f"{rider.name} mounts {steed.name}{half_speed_text(play, feet)}. They now move "
        f"together{left}",
        rider,
        steed,
        shows_map=True,
    )
    _provoke(play, scene, rider, scene.body(steed), feet)
    # A rider's feet are off the ground, so only zones that fill the air count.
    step = [(rider.position, steed.position, True)]
    tell_all_hazards(play, rider, lambda scene: Hazards(scene, rider).along(step))


def dismount(play: Play, rider: Token, to: str) -> None:
    if rider.mount is None:
        riders = listed(each.name for each in play.view.scene.riders_of(rider))
        raise RefusedError(
            f"{rider.name} is not mounted." + (f" Name the rider: {riders}." if riders else "")
        )
    check_turn(play, rider)
    square = find_square(play.view, as_square(play.view, to, rider))
    steed, start = play.token(rider.mount), rider.position
    mounted_scene, mounted_rider, feet = play.scene_for(rider), rider, 0.0
    if not rider.has("prone"):
        feet = _pay_half_speed(play, rider, "dismount")
        text = f"dismounts to {square}{half_speed_text(play, feet)}."
    else:
        text = f"falls from the saddle to {square}."
    rider = play.update_token(rider, mount=None)
    scene, known = play.scene_for(rider), play.known_scene(rider)
    beside = known.body(rider, _landing(known, rider, steed, square))
    if not Reach(known, steed, known.body(steed), SQUARE_FEET).touches(beside):
        free = [s for s in nearest_free(known, rider, steed.at, square) if is_mapped(play, s)]
        raise NoRoomError(f"{square} is not within 5 ft of {steed.name}.", free)
    ground = check_room(play, scene, rider, square)
    if not rider.has("prone"):
        _check_fear(known, rider, known.body(steed), beside)
    end = _landing(scene, rider, steed, square)
    aloft = end != ground
    relocate(play, rider, end, flying=aloft and can_stay_flying(scene, rider), loose=aloft)
    play.tell(f"{rider.name} {text} {left_text(play, rider)}", rider, shows_map=True)
    if not rider.has("prone"):
        _provoke(play, mounted_scene, mounted_rider, scene.body(rider, end), feet)
    tell_all_hazards(play, rider, lambda scene: Hazards(scene, rider).along([(start, end, False)]))
    note_secrets_met(play, rider, [end])
    spring_traps(play, rider, [start, end])


def _provoke(play: Play, scene: Scene, rider: Token, space: Body, feet: Feet) -> None:
    """Record the attacks provoked by mounting or dismounting into that space.

    `scene` and `rider` are as they were just before.
    """
    disengaged = rider.turn.disengaged or scene.carrier(rider).turn.disengaged
    threats = Threats(scene, rider, disengaged=disengaged, provokes=not rider.hidden)
    if attackers := threats.provoked_by_leaving_for(space):
        trail = Trail(
            id=play.new_id(),
            turn_number=rider.turn_number,
            charged=not is_exploring(play),
            footfalls=(TrailPoint(rider.position, 0), TrailPoint(play.token(rider).position, feet)),
        )
        mover = play.update_token(rider, trail=trail)
        for attacker in attackers:
            provoke(play, mover, trail, 0, attacker)


def _check_fear(scene: Scene, rider: Token, before: Body, after: Body) -> None:
    """Refuse to let a Frightened rider mount or dismount toward the source of its fear."""
    if feared := fears_approached(scene, rider, before, after):
        names = listed(source.name for source in feared)
        raise RefusedError(
            f"{rider.name} is Frightened of {names}, and cannot willingly move closer, as that "
            "would. Go no nearer than now."
        )


def _landing(scene: Scene, rider: Token, steed: Token, square: Square) -> Position:
    """Where a rider gets down: on the ground, or in the air beside a mount that is."""
    floor = scene.floor_under(rider, square)
    return Position(*square, max(floor, steed.elevation) if scene.height_of(steed) > 0 else floor)


def _pay_half_speed(play: Play, rider: Token, action: str) -> Feet:
    scene = play.scene_for(rider)
    if rider.has("prone"):
        raise RefusedError(f"{rider.name} is Prone, and cannot {action}. /stand first.")
    if rider.turn.mounted and scene.edition_rules.mounts_once_a_move and not is_exploring(play):
        raise RefusedError("Under the 2014 rules you can mount or dismount only once a turn.")
    feet = half_speed(scene, rider)
    check_can_pay(play, rider, feet, action)
    play.update_turn(charge(play, rider, feet), mounted=True)
    return feet
