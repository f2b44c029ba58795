"""The small things that a creature does on its turn: Dash, Disengage, stand, drop Prone."""

from bot.game import limits
from bot.game.effects.conditions import apply_condition, check_may_stop_being_prone, drop_conditions
from bot.game.errors import RefusedError
from bot.game.move.spending import (
    carrier,
    charge,
    check_able,
    check_can_pay,
    check_has_speed,
    half_speed_text,
    is_exploring,
    left_text,
)
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.turns.order import check_turn, end_turns
from bot.rules.model.creature import Condition
from bot.rules.movement.speed import half_speed


def take_dash(play: Play, mover: Token) -> Token:
    """Add one Dash to the mover's turn, without announcing it."""
    check_able(play, mover, "Dash")
    if mover.turn.dashes >= limits.DASHES:
        raise RefusedError(f"{mover.name} has Dashed {limits.DASHES} times this turn, the limit.")
    return play.update_turn(mover, dashes=mover.turn.dashes + 1)


def dash_first(play: Play, mover: Token) -> Token:
    """Take the Dash before a move or a jump, unless one was taken this turn already."""
    if not (mover.turn.dashes or is_exploring(play)):
        mover = take_dash(play, mover)
        play.tell(f"{mover.name} takes the Dash.", mover)
    return mover


def dash(play: Play, token: Token) -> None:
    check_turn(play, token)
    if is_exploring(play):
        raise RefusedError("Exploring costs no movement, so there is no need to Dash.")
    mover = take_dash(play, carrier(play, token))
    again = f" ({mover.turn.dashes} this turn)" if mover.turn.dashes > 1 else ""
    play.tell(f"{mover.name} takes the Dash{again}. {left_text(play, mover)}", mover)


def take_new_turn(play: Play, token: Token) -> None:
    """End the token's turn and start its next, which only free turns allow."""
    if play.encounter.turns.mode != "free":
        raise RefusedError("A turn order has started since, so wait for your next turn.")
    end_turns(play, [token])


def take_disengage(play: Play, token: Token) -> None:
    mover = carrier(play, token)
    check_able(play, mover, "Disengage")
    play.update_turn(mover, disengaged=True)
    play.tell(f"{mover.name} Disengages, and provokes no opportunity attacks this turn.", mover)


def disengage(play: Play, token: Token) -> None:
    check_turn(play, token)
    if carrier(play, token).turn.disengaged:
        raise RefusedError(f"{token.name} has Disengaged already. It lasts until /endturn.")
    take_disengage(play, token)


def stand(play: Play, token: Token) -> None:
    token = token if token.has("prone") else carrier(play, token)
    if not token.has("prone"):
        raise RefusedError(f"{token.name} is not Prone, so there is no need to stand.")
    check_turn(play, token)
    feet = half_speed(play.scene_for(token), token)
    check_can_pay(play, token, feet, "stand up")
    check_may_stop_being_prone(play, token)
    token = charge(play, drop_conditions(play, token, "prone"), feet)
    play.tell(
        f"{token.name} stands up{half_speed_text(play, feet)}, and is no longer Prone. "
        + left_text(play, token),
        token,
    )


def drop_prone(play: Play, token: Token) -> None:
    scene = play.scene_for(token)
    if token.has("prone"):
        raise RefusedError(f"{token.name} is Prone already. /stand gets up.")
    if "prone" in token.immunities:
        raise RefusedError(f"{token.name} is immune to Prone, as the stat block says.")
    if not scene.edition_rules.drops_prone_at_speed_zero:
        check_has_speed(play, token, "drop Prone")
    apply_condition(play, token, Condition("prone"), ", having dropped at no cost")
    play.update_turn(token, run_up=0)


def prone(play: Play, token: Token) -> None:
    check_turn(play, token)
    drop_prone(play, token)


def mark_reaction(play: Play, token: Token, used: bool) -> None:
    """Mark a token's reaction as spent, or give it back."""
    if bool(token.reactions_spent) == used:
        state = "spent already. To give it back, add used:false" if used else "not spent"
        raise RefusedError(f"{token.name}'s reaction is {state}.")
    play.update_token(token, reactions_spent=int(used))
    play.tell(f"{token.name}'s reaction is {'spent' if used else 'back'}.", token)
