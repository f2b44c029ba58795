"""Putting a token back on an earlier square of its last route."""

from msgspec.structs import replace

from bot.game.effects.relocate import relocate
from bot.game.errors import RefusedError
from bot.game.move.spending import left_text
from bot.game.play import Play
from bot.game.state.encounter import Attack, Token, Trail
from bot.game.state.events import Moved, MoveKind
from bot.game.turns.order import refund_ended_turn
from bot.rules.grid.square import Position, format_feet
from bot.rules.movement.jump import RUN_UP_STEPS


def tell_moved_by_dm(play: Play, was: Token, end: Position, text: str) -> None:
    play.emit(
        Moved(
            tokens=(was.id,),
            name=was.name,
            how=MoveKind.CORRECTION,
            path=(was.position, end),
            left=text,
            width=was.size.width,
            above_ground=play.views.everything.height_of(play.token(was)),
        )
    )


def rewind_to(play: Play, mover: Token, trail: Trail, step: int) -> None:
    """Put a token back on a square of its last route, even a shared one, and refund the rest."""
    place = trail.footfalls[step]
    truth = play.views.everything
    if truth.board.solid[place.at.y, place.at.x] and not truth.effect(mover).incorporeal:
        raise RefusedError(f"{place.at.square} is now a wall or a closed door. Use /fix instead.")
    relocate(play, mover, place.at, flying=place.flying)
    for key, at in place.dragged:
        if key in truth.moves_with(mover):
            relocate(play, play.token(key), at)
    play.update_token(mover, trail=replace(trail, footfalls=trail.footfalls[: step + 1]))
    text = "The move is interrupted there."
    unwalked = trail.footfalls[-1].cost - place.cost
    if trail.charged and trail.turn_number == mover.turn_number - 1:
        refund_ended_turn(play, mover, unwalked)
    elif trail.charged and trail.turn_number == mover.turn_number:
        refund = min(mover.turn.spent, unwalked)
        play.update_turn(
            mover,
            spent=round(mover.turn.spent - refund, 9),
            odd_diagonal=place.odd_diagonal,
            run_up=min(step, mover.turn.run_up, RUN_UP_STEPS),
            hazards_met=place.hazards_met,
        )
        text += f" {format_feet(refund)} is refunded: {left_text(play, mover)}"
    tell_moved_by_dm(play, mover, place.at, text)
    for attack in play.encounter.attacks.values():
        if attack.trail == trail.id and attack.step > step and attack.answer != "stopped":
            _call_off(play, attack)


def _call_off(play: Play, attack: Attack) -> None:
    attacker = play.token(attack.attacker)
    if attack.answer == "taken" and attacker.reactions_renewed == attack.attacker_turn:
        play.update_token(attacker, reactions_spent=max(0, attacker.reactions_spent - 1))
    play.save(replace(attack, answer="stopped"))
    play.tell(f"{attacker.name} is not provoked after all.", attacker)
