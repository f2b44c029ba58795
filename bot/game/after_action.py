"""What follows from any action, worked out once after it: falls, sight, names and turns."""

from collections.abc import Callable

from bot.game import limits
from bot.game.concentration import end_broken_concentration
from bot.game.effects.conditions import end_conditions
from bot.game.effects.falling import land
from bot.game.effects.labels import introduce
from bot.game.effects.relocate import relocate
from bot.game.effects.sightings import (
    tell_of_sightings,
    update_fog,
)
from bot.game.effects.size_changes import update_sizes
from bot.game.errors import RefusedError
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.state.events import Displaced
from bot.game.turns.advance import keep_order
from bot.game.turns.ending import end_requested_turns
from bot.game.visibility import fog
from bot.rules.grid.square import Position
from bot.rules.movement.falling import can_stay_flying, fall_of
from bot.rules.movement.free_space import nearest_free
from bot.rules.movement.occupancy import in_the_way
from bot.rules.reach import within_reach


def apply_consequences(play: Play, d20: Callable[[], int]) -> None:
    """Apply what follows from an action. `d20` rolls initiative for tokens that have joined."""
    if not play.is_open or (play.state is play.before and not play.events):
        return
    _check_viewers(play)
    introduce(play)
    end_broken_concentration(play)
    update_sizes(play)
    _end_grapples_and_fall(play)
    _make_room(play)
    update_fog(play)
    if end_requested_turns(play):  # the end of a turn can end a spell
        _end_grapples_and_fall(play)
        update_fog(play)
    tell_of_sightings(play)
    before = play.state
    keep_order(play, d20)
    if play.state is not before:  # a skipped turn can end a spell
        update_sizes(play)
        _end_grapples_and_fall(play)
        update_fog(play)


def _check_viewers(play: Play) -> None:
    encounter = play.encounter
    if encounter.settings.fog == "on" and len(fog.viewers(encounter)) > limits.FOG_VIEWERS:
        raise RefusedError(
            f"Under fog the party may have {limits.FOG_VIEWERS} tokens. Put the rest on another "
            "side, or turn fog off."
        )


def _end_grapples_and_fall(play: Play) -> None:
    """Repeat until stable: a fall can end a grapple, and an ended grapple can cause a fall."""
    before = None
    while play.state is not before:
        before = play.state
        for key in list(play.encounter.tokens):
            token = play.token(key)
            if token.conditions:
                _check_grapples(play, token)
            if token.flying and play.views.everything.height_of(token) == 0:
                play.update_token(
                    token, flying=can_stay_flying(play.views.everything, play.token(key))
                )
        # All fall at once, so that a grappler and the creature it holds land together.
        truth = play.views.everything
        for creature in truth.creatures.values():
            may_be_aloft = creature.elevation or not truth.board.is_flat
            if may_be_aloft and (fall := fall_of(truth, creature)):
                land(play, play.token(creature), fall)


def _check_grapples(play: Play, token: Token) -> None:
    truth = play.views.everything
    for held in token.conditions:
        if held.name != "grappled" or held.source is None:
            continue
        grappler = truth.creatures.get(held.source)
        if grappler is None:
            why = "is gone"
        elif truth.effect(grappler).incapacitated:
            why = "is dead" if grappler.has("dead") else "is Incapacitated"
        elif not within_reach(truth, grappler, token):
            why = "is out of reach"
        else:
            continue
        name = grappler.name if grappler and play.is_seen(grappler) else "the grappler"
        end_conditions(play, token, [held], f": {name} {why}")


def _make_room(play: Play) -> None:
    """Under `sharing:displace`, move any token that has arrived in another's space out of it."""
    encounter, earlier = play.encounter, play.before
    if encounter.settings.sharing != "displace" or not earlier:
        return
    if earlier.header.id != encounter.header.id:
        return
    for key in encounter.tokens:
        token, was = play.token(key), earlier.tokens.get(key)
        if (was and was.position == token.position) or token.mount or token.has("dead"):
            continue
        scene = play.scene_for(token)
        others = in_the_way(scene, token, token.position)
        z = token.elevation if token.flying else None
        free = nearest_free(scene, token, token.at, (was or token).at, z) if others else []
        if free and not token.hidden:
            height = scene.floor_under(token, free[0]) if z is None else z
            relocate(play, token, Position(*free[0], height), flying=token.flying)
            play.emit(
                Displaced(
                    tokens=(key, others[0].id),
                    name=token.name,
                    sharer=others[0].name,
                    to=free[0],
                    others=tuple(free[1:]),
                )
            )
            _end_grapples_and_fall(play)
