"""Ending a turn in the same command as a move, as `end:true` asks.

The turn ends only after the move's falls and sightings are known. It goes on if the move brought
a surprise, because the player chose to end it without knowing that.
"""

from bot.game.errors import RefusedError
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.state.events import StoppedOnTrap
from bot.game.turns.kept_by_avrae import avrae_keeps_turns
from bot.game.turns.order import finish_turns, is_its_turn
from bot.game.visibility.fog import is_ours


def can_end_turn(play: Play, token: Token) -> bool:
    """Say whether it makes sense to offer the end of this token's turn."""
    if avrae_keeps_turns(play):
        return False
    return play.encounter.turns.mode != "explore" and is_its_turn(play, token)


def check_may_end_turn(play: Play, token: Token) -> None:
    """Refuse `end:true` on something that is done out of turn."""
    if not is_its_turn(play, token):
        raise RefusedError(f"It is not {token.name}'s turn, so leave out end:true.")


def end_turn_afterwards(play: Play, token: Token) -> None:
    """Have the token's turn end once the consequences of this action are known."""
    play.turns_to_end += (token.id,)


def keep_turn(play: Play, token: Token, why: str) -> None:
    """Let a turn go on and say why, though its end was asked for."""
    play.turns_to_keep += tuple(each.id for each in play.turn_group(token))
    text = f"{token.name}'s turn has not ended, because {why}."
    if is_ours(play.encounter, token):
        play.tell(text, token)
    else:  # the table need not learn that a DM's own creature was meant to go further
        play.tell_from_view(text, token)


def end_requested_turns(play: Play) -> bool:
    """End the turns that this action asked to end, and say whether there were any."""
    tokens = [play.token(key) for key in dict.fromkeys(play.turns_to_end)]
    for token in tokens:
        if token.id not in play.turns_to_keep and avrae_keeps_turns(play):
            keep_turn(play, token, "Avrae keeps the turns. End it there, with !i next")
        if token.id not in play.turns_to_keep and has_found_an_enemy(play, token):
            keep_turn(play, token, "an enemy has come into view")
        if token.id not in play.turns_to_keep and has_sprung_a_trap(play, token):
            keep_turn(play, token, "the DM has yet to say what happens")
    ending = [token for token in tokens if token.id not in play.turns_to_keep]
    play.turns_to_end = play.turns_to_keep = ()
    if ending:
        finish_turns(play, ending)
    return bool(ending)


def has_sprung_a_trap(play: Play, token: Token) -> bool:
    """Say whether the table has been told, in this action, that something happens to the token."""
    return any(
        isinstance(event, StoppedOnTrap) and not event.secret and token.id in event.tokens
        for event in play.events
    )


def has_found_an_enemy(play: Play, token: Token) -> bool:
    """Say whether the token is in the party, and this action has shown it a new enemy."""
    if play.views_before is None or not is_ours(play.encounter, token):
        return False
    seen_before = play.views_before.seen_on_true_map.creatures
    return any(
        key not in seen_before and token.is_enemy(other) and not other.has("dead")
        for key, other in play.views.seen_on_true_map.creatures.items()
    )
