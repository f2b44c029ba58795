"""The small things that a creature does on its turn: Dash, Disengage, stand, drop Prone."""

from bot.game import limits
from bot.game.conditions import afflict
from bot.game.describe import left_line, speed_now, way_to_move_again
from bot.game.encounter import Token
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed
from bot.game.turns import check_turn, end_turns
from bot.rules.creature import Condition
from bot.rules.effects import condition_effect, title_of
from bot.rules.reach import has_reaction
from bot.rules.speed import feet_left, half_speed, main_mode, speeds_here
from bot.rules.square import TOLERANCE, Feet, format_feet

AS_A_WARNING = "as a warning, under enforce:warn"


class ShortOfFeetError(RefusedError):
    def __init__(self, text: str, payer: Token) -> None:
        super().__init__(text)
        self.payer = payer


def carrier(play: Play, token: Token) -> Token:
    """Who does its moving, as it is now."""
    return play.token(token.id if token.mount is None else token.mount)


def is_exploring(play: Play) -> bool:
    return play.encounter.turns.mode == "explore"


def check_able(play: Play, token: Token, deed: str) -> None:
    edition = play.encounter.settings.rules
    effects = {c.name: condition_effect(c.name, c.level, edition) for c in token.conditions}
    causes = [title_of(name) for name, e in effects.items() if e.incapacitated or e.no_actions]
    if causes:
        dazed = any(effect.incapacitated for effect in effects.values())
        rule = "and an Incapacitated creature" if dazed else "and so"
        raise RefusedError(
            f"{token.name} is {listed(causes)}, {rule} cannot {deed}. /condition remove takes a "
            "condition off."
        )


def check_can_direct(play: Play, token: Token) -> None:
    if token.mount is not None and play.scene_for(token).effect(token).incapacitated:
        raise RefusedError(
            f"{token.name} is Incapacitated, and cannot direct a mount. For "
            f"{carrier(play, token).name} to go by itself, name it in token."
        )


def check_has_speed(play: Play, token: Token, deed: str) -> None:
    scene = play.scene_for(token)
    if not any(speeds_here(scene, token).values()):
        text = f"{token.name} has {speed_now(scene, token)}, and cannot {deed}."
        raise RefusedError(text + way_to_move_again(scene, token))


def check_can_pay(play: Play, token: Token, feet: Feet, deed: str) -> None:
    check_has_speed(play, token, deed)
    scene = play.scene_for(token)
    left = feet_left(scene, token)[main_mode(scene, token)]
    if feet <= left + TOLERANCE or is_exploring(play):
        return
    text = f"It costs {token.name} {format_feet(feet)} to {deed}, with {format_feet(left)} left."
    if play.encounter.settings.enforce != "warn":
        raise ShortOfFeetError(f"{text} A Dash adds more, and so does a new turn.", token)
    play.tell(f"Ruling: allowed {AS_A_WARNING}, in spite of this. {text}", token)


def charge(play: Play, token: Token, feet: Feet) -> Token:
    token = play.token(token)
    if is_exploring(play):
        return token
    return play.put_turn(token, spent=token.turn.spent + feet, run_up=0)


def left_text(play: Play, token: Token) -> str:
    if is_exploring(play):
        return "Not charged while exploring."
    return f"{left_line(play.scene_for(token), play.token(token))}."


def take_dash(play: Play, mover: Token) -> Token:
    check_able(play, mover, "Dash")
    if mover.turn.dashes >= limits.DASHES:
        raise RefusedError(f"{mover.name} has Dashed {limits.DASHES} times this turn, the limit.")
    return play.put_turn(mover, dashes=mover.turn.dashes + 1)


def dash_first(play: Play, mover: Token) -> Token:
    """On the way to something else, and only if it has taken none this turn."""
    if not (mover.turn.dashes or is_exploring(play)):
        mover = take_dash(play, mover)
        play.tell(f"{mover.name} takes the Dash.", mover)
    return mover


def dash(play: Play, token: Token) -> None:
    check_turn(play, token)
    if is_exploring(play):
        raise RefusedError("Nothing is charged while exploring, so there is no need to Dash.")
    mover = take_dash(play, carrier(play, token))
    again = f" ({mover.turn.dashes} this turn)" if mover.turn.dashes > 1 else ""
    play.tell(f"{mover.name} takes the Dash{again}. {left_text(play, mover)}", mover)


def take_new_turn(play: Play, token: Token) -> None:
    if play.encounter.turns.mode != "free":
        raise RefusedError("There is a turn order now, so a new turn has to come by itself.")
    end_turns(play, [token])


def take_disengage(play: Play, token: Token) -> None:
    mover = carrier(play, token)
    check_able(play, mover, "Disengage")
    play.put_turn(mover, disengaged=True)
    play.tell(f"{mover.name} Disengages, and provokes no opportunity attacks this turn.", mover)


def disengage(play: Play, token: Token) -> None:
    check_turn(play, token)
    if carrier(play, token).turn.disengaged:
        raise RefusedError(f"{token.name} has Disengaged already. It lasts until /endturn.")
    take_disengage(play, token)


def shed(play: Play, token: Token, *names: str) -> Token:
    """Take those conditions off it, without a word."""
    kept = tuple(held for held in play.token(token).conditions if held.name not in names)
    return play.put(token, conditions=kept)


def stand(play: Play, token: Token) -> None:
    token = token if token.has("prone") else carrier(play, token)
    if not token.has("prone"):
        raise RefusedError(f"{token.name} is not Prone, so there is no need to stand.")
    check_turn(play, token)
    feet = half_speed(play.scene_for(token), token)
    check_can_pay(play, token, feet, "stand up")
    token = charge(play, shed(play, token, "prone"), feet)
    play.tell(
        f"{token.name} stands up for {format_feet(feet)}, half the Speed, and is no longer Prone. "
        + left_text(play, token),
        token,
    )


def drop_prone(play: Play, token: Token) -> None:
    scene = play.scene_for(token)
    if token.has("prone"):
        raise RefusedError(f"{token.name} is Prone already. /stand gets up.")
    if "prone" in token.immunities:
        raise RefusedError(f"{token.name} is immune to Prone, as the stat block says.")
    if not scene.book.drops_prone_at_speed_zero:
        check_has_speed(play, token, "drop Prone")
    afflict(play, token, Condition("prone"), ", having dropped at no cost")
    play.put_turn(token, run_up=0)


def prone(play: Play, token: Token) -> None:
    check_turn(play, token)
    drop_prone(play, token)


def spend_reaction(play: Play, token: Token, deed: str, *, on_an_attack: bool = False) -> None:
    check_able(play, token, deed)
    if not has_reaction(play.scene_for(token), token, for_an_attack=on_an_attack):
        if not token.reactions_spent:
            raise RefusedError(f"{token.name} can take no reaction now, so cannot {deed}.")
        raise RefusedError(
            f"{token.name} has spent the reaction, so cannot {deed}. It comes back with the next "
            "turn, or by /reaction used:false."
        )
    play.put(token, reactions_spent=token.reactions_spent + 1)


def mark_reaction(play: Play, token: Token, used: bool) -> None:
    if bool(token.reactions_spent) == used:
        state = "spent. used:false gives it back" if used else "still there"
        raise RefusedError(f"{token.name}'s reaction is {state}.")
    play.put(token, reactions_spent=int(used))
    play.tell(f"{token.name}'s reaction is {'spent' if used else 'back'}.", token)
