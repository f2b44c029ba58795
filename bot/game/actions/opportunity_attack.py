"""Answering an opportunity attack: take it, pass, or stop the move there."""

from typing import Literal

from msgspec.structs import replace

from bot.game.effects.conditions import apply_condition
from bot.game.errors import RefusedError
from bot.game.move.rewind import rewind_to
from bot.game.move.spending import carrier, spend_reaction
from bot.game.parsing.tokens import still_there
from bot.game.permissions.tokens import check_may_stop_a_move, check_runs, may_run
from bot.game.play import Play
from bot.game.state.encounter import Attack
from bot.rules.model.creature import Condition
from bot.rules.reach import has_reaction

AttackAnswer = Literal["taken", "passed", "stopped"]


def answer_attack(play: Play, key: int, answer: AttackAnswer) -> None:
    attack = _meant_attack(play, key)
    attacker = check_runs(play, still_there(play.view, attack.attacker))
    halts = play.views.everything.effect(attacker).halts_on_a_hit
    if answer == "stopped":
        check_may_stop_a_move(play, attacker)
    if attack.answer and (attack.answer, answer) != ("taken", "stopped"):
        done = {"taken": "was taken", "passed": "was passed up", "stopped": "was answered"}
        raise RefusedError(f"That opportunity attack {done[attack.answer]} already.")
    play.save(replace(attack, answer=answer))
    if answer == "passed":
        play.tell(f"{attacker.name} passes, and keeps the reaction.", attacker)
    elif attack.answer is None:
        # If its reaction has been renewed since the move, a late answer does not spend the new one.
        spare = has_reaction(play.views.everything, attacker, for_an_attack=True)
        if attacker.reactions_renewed == attack.attacker_turn and (spare or answer == "taken"):
            spend_reaction(play, attacker, "attack", on_an_attack=True)
        play.tell(f"{attacker.name} takes the opportunity attack, with the reaction.", attacker)
    if answer == "stopped":
        mover = play.token(attack.mover)
        if not (mover.trail and mover.trail.id == attack.trail):
            mover = carrier(play, mover)
        trail = mover.trail
        if not trail or trail.id != attack.trail or trail.footfalls[-1].at != mover.position:
            raise RefusedError(
                f"{mover.name} has moved since. To put it back even so: /fix token:{mover.label} "
                f"at:{attack.leaving}, with the feet that it has left."
            )
        if mover.mount is not None:  # it was stopped as it mounted
            play.update_token(mover, mount=None)
        if halts and trail.charged and trail.turn_number == mover.turn_number:
            apply_condition(play, mover, Condition("halted", attacker.id, rounds=1))
        rewind_to(play, mover, trail, attack.step)


def _meant_attack(play: Play, key: int) -> Attack:
    """Return the attack that a press answers.

    When one move provokes several, a player who presses another's button means their own attack.
    """
    attacks, tokens = play.encounter.attacks, play.view.tokens
    if key not in attacks:
        raise RefusedError(
            "That attack can no longer be made: the move was undone, or was too long ago."
        )
    pressed = attacks[key]
    others = [a for a in attacks.values() if a.trail == pressed.trail and a.answer is None]
    mine = (
        a for a in (pressed, *others) if a.attacker in tokens and may_run(play, tokens[a.attacker])
    )
    return next(mine, pressed)
