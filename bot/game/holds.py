"""Grapples and mounts."""

from bot.game import actions
from bot.game.aftermath import note_secrets_met, relocate, tell_every_due
from bot.game.conditions import afflict, relieve
from bot.game.encounter import Order, Token
from bot.game.lookup import find_square, find_token, may_run
from bot.game.moving import MoveRefusedError, preview
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed
from bot.game.remedies import Remedy
from bot.game.spaces import NoRoomError, check_room
from bot.game.turns import check_turn
from bot.rules.creature import Condition
from bot.rules.hazards import Hazards
from bot.rules.reach import Reach, within_reach
from bot.rules.room import nearest_free
from bot.rules.speed import half_speed
from bot.rules.square import SQUARE_FEET, Feet, Position, format_feet
from bot.rules.support import can_stay_flying


def grapple(play: Play, grappler: Token, target: Token) -> None:
    scene = play.views.truth
    if target.id == grappler.id or grappler.mount == target.id or target.mount == grappler.id:
        raise RefusedError(f"{grappler.name} cannot grapple itself, its mount or its rider.")
    actions.check_able(play, grappler, "grapple")
    if target.size.rank > grappler.size.rank + 1:
        raise RefusedError(
            f"{target.name} is {target.size.title()} and {grappler.name} is "
            f"{grappler.size.title()}. One can grapple a creature at most one size larger."
        )
    if "grappled" in target.immunities:
        raise RefusedError(f"{target.name} is immune to Grappled, as the stat block says.")
    if not within_reach(scene, grappler, target):
        feet = scene.range_between(grappler, target)
        is_near = feet <= max(grappler.reaches, default=0)
        where = "behind a wall" if is_near else f"{format_feet(feet)} away"
        text = f"{target.name} is {where}, out of the reach of {grappler.name}."
        raise _out_of_reach(play, grappler, target, text)
    if grappler.id in target.sources_of("grappled"):
        raise RefusedError(f"{grappler.name} holds {target.name} already. /release lets go.")
    afflict(play, target, Condition("grappled", grappler.id))


def _out_of_reach(play: Play, token: Token, target: Token, text: str) -> RefusedError:
    """With the move that closes in, if one would work."""
    try:
        plan, _ = preview(play.fork(), token, Order(to=target.name))
    except RefusedError:
        return RefusedError(f"{text} Come closer with /move.")
    risk = ", and provokes or meets a hazard" if plan.attacks or plan.dues else ""
    text += f" Closing in costs {format_feet(plan.feet)}{risk}."
    return MoveRefusedError(text, None, [Remedy(f"Move to {plan.path[-1].square}", plan)])


def release(play: Play, target: Token, token: str | None) -> None:
    """`target` is either end of the grapple, and `token` the other."""
    view = play.view
    other = None if token is None else find_token(view, token)
    holds = [
        (held, hold)
        for held in view.tokens.values()
        for hold in held.conditions
        if hold.name == "grappled"
        and target.id in (held.id, hold.source)
        and (other is None or other.id in (held.id, hold.source))
    ]
    if not holds:
        raise RefusedError(
            f"{target.name} is in no grapple" + (f" with {other.name}." if other else ".")
        )
    mine = [
        (held, hold)
        for held, hold in holds
        if any(may_run(play, t) for t in view.tokens.values() if t.id in (held.id, hold.source))
    ]
    if not mine:
        raise RefusedError(f"No token of yours is in a grapple with {target.name}. Ask a DM.")
    on_the_target = [(held, hold) for held, hold in mine if held.id == target.id]
    for held, hold in on_the_target or mine:
        relieve(play, held, [hold])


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
    truth = play.views.truth
    if not Reach(truth, rider, scene.body(rider), SQUARE_FEET).touches(truth.body(steed)):
        raise _out_of_reach(play, rider, steed, f"{steed.name} must be within 5 ft to be mounted.")
    feet = _pay_for_the_saddle(play, rider, "mount")
    play.put(rider, mount=steed.id, at=steed.at, elevation=steed.elevation, flying=False)
    play.tell(
        f"{rider.name} mounts {steed.name} for {format_feet(feet)}, half the Speed. They now move "
        f"together, on the mount's movement: {actions.left_text(play, steed)}",
        rider,
        steed,
        shows_map=True,
    )


def dismount(play: Play, rider: Token, to: str) -> None:
    if rider.mount is None:
        riders = listed(each.name for each in play.view.scene.riders_of(rider))
        raise RefusedError(
            f"{rider.name} is not mounted." + (f" Name the rider: {riders}." if riders else "")
        )
    check_turn(play, rider)
    square = find_square(play.view, to)
    steed, start = play.token(rider.mount), rider.position
    if not rider.has("prone"):
        feet = _pay_for_the_saddle(play, rider, "dismount")
        text = f"dismounts to {square} for {format_feet(feet)}, half the Speed."
    else:
        text = f"falls from the saddle to {square}."
    rider = play.put(rider, mount=None)
    scene = play.scene_for(rider)
    ground = check_room(play, scene, rider, square)
    end = ground
    if scene.height_of(steed) > 0:
        end = Position(*square, max(ground.z, steed.elevation))
    if not Reach(scene, steed, scene.body(steed), SQUARE_FEET).touches(scene.body(rider, end)):
        free = nearest_free(scene, rider, steed.at, square)
        raise NoRoomError(f"{square} is not within 5 ft of {steed.name}.", free)
    aloft = end != ground
    relocate(play, rider, end, flying=aloft and can_stay_flying(scene, rider), loose=aloft)
    play.tell(f"{rider.name} {text} {actions.left_text(play, rider)}", rider, shows_map=True)
    tell_every_due(play, rider, lambda scene: Hazards(scene, rider).along([(start, end, False)]))
    note_secrets_met(play, rider, [end])


def _pay_for_the_saddle(play: Play, rider: Token, deed: str) -> Feet:
    scene = play.scene_for(rider)
    if rider.has("prone"):
        raise RefusedError(f"{rider.name} is Prone, and cannot {deed}. /stand first.")
    if rider.turn.mounted and scene.book.mounts_once_a_move and not actions.is_exploring(play):
        raise RefusedError("Under the 2014 rules one mounts or dismounts only once in a turn.")
    feet = half_speed(scene, rider)
    actions.check_can_pay(play, rider, feet, deed)
    play.put_turn(actions.charge(play, rider, feet), mounted=True)
    return feet
