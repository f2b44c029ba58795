"""Paying for things on a turn: movement and reactions, and whether a creature can act at all."""

from bot.game.describe import left_line, speed_now, way_to_move_again
from bot.game.errors import RefusedError
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.grid.square import TOLERANCE, Feet, format_feet
from bot.rules.movement.falling import can_stay_flying, has_hold
from bot.rules.movement.speed import feet_left, main_mode, main_speed
from bot.rules.reach import has_reaction
from bot.rules.srd.conditions import condition_effect, title_of

ALLOWED_WITH_A_WARNING = "Allowed anyway: this table only warns."


class ShortOfFeetError(RefusedError):
    """An action costs more movement than `payer` has left."""

    def __init__(self, text: str, payer: Token) -> None:
        super().__init__(text)
        self.payer = payer


def carrier(play: Play, token: Token) -> Token:
    """Return the token's mount if it is riding, and otherwise the token, as it is now."""
    return play.token(token.id if token.mount is None else token.mount)


def is_exploring(play: Play) -> bool:
    return play.encounter.turns.mode == "explore"


def check_able(play: Play, token: Token, action: str) -> None:
    """Refuse an action to a token that is Incapacitated or cannot act."""
    edition = play.encounter.settings.rules
    effects = {c.name: condition_effect(c.name, c.level, edition) for c in token.conditions}
    causes = [title_of(name) for name, e in effects.items() if e.incapacitated or e.no_actions]
    if causes:
        dazed = any(effect.incapacitated for effect in effects.values())
        rule = "and an Incapacitated creature" if dazed else "and so"
        raise RefusedError(
            f"{token.name} is {listed(causes)}, {rule} cannot {action}. /condition remove takes a "
            "condition off."
        )


def check_can_direct(play: Play, token: Token) -> None:
    """Refuse a token that cannot choose where it goes, whatever its Speed."""
    if token.mount is not None and play.scene_for(token).effect(token).incapacitated:
        raise RefusedError(
            f"{token.name} is Incapacitated, and cannot direct a mount. For "
            f"{carrier(play, token).name} to go by itself, name it with token:."
        )
    mover = carrier(play, token)
    scene = play.scene_for(mover)
    hangs = scene.effect(mover).hangs_in_the_air and scene.height_of(mover) > 0
    if hangs and not (can_stay_flying(scene, mover) or has_hold(scene, mover, mover.position)):
        raise RefusedError(
            f"{mover.name} hangs in the air, with nothing in reach to push against. Whoever cast "
            f"Levitate changes the height, as in /cast spell:Levitate at:{mover.name} 0 ft up."
        )


def check_has_speed(play: Play, token: Token, action: str) -> None:
    scene = play.scene_for(token)
    if not main_speed(scene, token):
        text = f"{token.name} has {speed_now(scene, token)}, and cannot {action}."
        raise RefusedError(text + way_to_move_again(scene, token))


def check_can_pay(
    play: Play, token: Token, feet: Feet, action: str, *, dragging: bool = False
) -> None:
    check_has_speed(play, token, action)
    scene = play.scene_for(token)
    left = feet_left(scene, token, dragging=dragging)[main_mode(scene, token)]
    if feet <= left + TOLERANCE or is_exploring(play):
        return
    text = f"It costs {token.name} {format_feet(feet)} to {action}, with {format_feet(left)} left."
    if play.encounter.settings.enforce != "warn":
        raise ShortOfFeetError(f"{text} A Dash adds more, and so does a new turn.", token)
    play.tell(f"{ALLOWED_WITH_A_WARNING} {text}", token)


def charge(play: Play, token: Token, feet: Feet) -> Token:
    """Spend feet on something other than a step, which also ends a run-up."""
    token = play.token(token)
    if is_exploring(play):
        return token
    return play.update_turn(token, spent=token.turn.spent + feet, run_up=0)


def half_speed_text(play: Play, feet: Feet) -> str:
    """Return ` for 15 ft, half the Speed`, or nothing while no feet are charged."""
    return "" if is_exploring(play) else f" for {format_feet(feet)}, half the Speed"


def left_text(play: Play, token: Token) -> str:
    if is_exploring(play):
        return "Exploring costs no movement."
    return f"{left_line(play.scene_for(token), play.token(token))}."


def spend_reaction(play: Play, token: Token, action: str, *, on_an_attack: bool = False) -> None:
    """Spend a token's reaction, or refuse the action if it has none."""
    check_able(play, token, action)
    if not has_reaction(play.scene_for(token), token, for_an_attack=on_an_attack):
        if not token.reactions_spent:
            raise RefusedError(f"{token.name} can take no reaction now, so cannot {action}.")
        raise RefusedError(
            f"{token.name} has spent the reaction, so cannot {action}. It comes back with the next "
            "turn, or by /reaction used:false."
        )
    play.update_token(token, reactions_spent=token.reactions_spent + 1)
