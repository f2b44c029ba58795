"""What happens to one token as its turn begins and as it ends."""

from msgspec.structs import replace

from bot.game.battlemap.zones import end_zone
from bot.game.effects.conditions import apply_condition, count_down
from bot.game.effects.durations import end_effects_at_start_of_turn
from bot.game.effects.hazards import forget_earlier_hazards, tell_all_hazards
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import ORDERED, Token
from bot.rules.grid.masks import squares_under
from bot.rules.model.creature import Condition, TurnState
from bot.rules.model.zone import Trigger, Zone
from bot.rules.movement.hazards import triggered_when
from bot.rules.movement.occupancy import knocked_prone_by


def renew_reactions(play: Play, token: Token) -> None:
    play.update_token(
        token, reactions_spent=0, reactions_renewed=play.token(token).reactions_renewed + 1
    )


def clear_late_movement(play: Play, token: Token) -> None:
    if play.token(token).turn.late:
        play.update_token(token, turn=TurnState())


def begin_turn(play: Play, token: Token) -> None:
    renew_reactions(play, token)
    clear_late_movement(play, token)
    end_effects_at_start_of_turn(play, token)
    which = "the" if play.encounter.turns.mode in ORDERED else "the next"
    _tell_hazards(play, token, "start", f"as {which} turn starts")


def _tell_hazards(play: Play, token: Token, trigger: Trigger, when: str) -> None:
    token = play.token(token)
    tell_all_hazards(play, token, lambda scene: triggered_when(scene, token, trigger), when)


def finish_turn(play: Play, token: Token, *, skipped: bool = False) -> None:
    """Apply the effects of a turn's end, count durations down, and reset the token's movement."""
    token = play.token(token)
    if not skipped:
        _check_shared_spaces(play, token)
        forget_earlier_hazards(play, token)
        _tell_hazards(play, token, "end", "as the turn ends")
        truth = play.views.everything
        walled = truth.board.solid[squares_under(truth.body(token))].any()
        if walled and truth.effect(token).incorporeal:
            play.tell(f"{token.name} ends the turn inside a wall: 1d10 Force.", token)
        if play.is_seen(token):
            _reset_once_a_turn_effects(play, token)
    count_down(play, token)
    count_zones_down(play, token)
    play.update_token(token, turn=TurnState(), turn_number=token.turn_number + 1)


def _reset_once_a_turn_effects(play: Play, token: Token) -> None:
    """Reset every token's once-per-turn effects, which apply on any creature's turn."""
    truth, ordered = play.views.everything, play.encounter.turns.mode in ORDERED
    for other in play.encounter.tokens.values():
        if other.reactions_spent and truth.effect(other).reacts_every_turn:
            renew_reactions(play, other)
        # With no turn order, a token that has moved is in the middle of its own turn.
        if other.turn.hazards_met and (ordered or not other.turn.spent):
            play.update_turn(other, hazards_met=())


def _check_shared_spaces(play: Play, token: Token) -> None:
    scene, sharing = play.scene_for(token), play.encounter.settings.sharing
    if token.hidden:
        return
    if sharing == "everyone" and play.is_seen(token):
        checked = list(scene.creatures.values())
    elif sharing == "everyone" or (
        sharing == "rules" and scene.edition_rules.shared_space_knocks_prone
    ):
        checked = [token]
    else:
        return
    for creature in checked:
        others = [
            other for other in knocked_prone_by(scene, creature) if not play.token(other).hidden
        ]
        if others:
            why = f": the turn ended in a space shared with {listed(o.name for o in others)}"
            apply_condition(play, play.token(creature), Condition("prone"), why)


def count_zones_down(play: Play, bearer: Token | None) -> None:
    """Take a round off the zones that follow `bearer`, or with None off those that are fixed."""
    followed = bearer.id if bearer else None
    for zone in play.encounter.zones.values():
        if zone.rounds is not None and _timekeeper(play, zone) == followed:
            if zone.rounds > 1:
                play.save(replace(zone, rounds=zone.rounds - 1))
            else:
                end_zone(play, zone)


def _timekeeper(play: Play, zone: Zone) -> int | None:
    """Return the token whose turns count a zone's rounds: the one it follows, or its caster."""
    return zone.follows or (zone.caster if zone.caster in play.encounter.tokens else None)
