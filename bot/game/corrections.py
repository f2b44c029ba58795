"""A DM's corrections of one token, and the answers to an opportunity attack."""

from typing import Literal

from msgspec.structs import replace

from bot.game import actions, limits
from bot.game.aftermath import note_secrets_met, relocate
from bot.game.describe import users
from bot.game.encounter import Attack, Order, Token, Trail
from bot.game.events import Moved
from bot.game.lookup import check_runs, find_square, may_run, still_there
from bot.game.moving import narrate
from bot.game.names import check_text
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed, within
from bot.game.route_text import read_route
from bot.game.spaces import check_room
from bot.game.turns import refund_ended_turn
from bot.rules.creature import Mode
from bot.rules.jump import RUN_UP_STEPS
from bot.rules.reach import has_reaction
from bot.rules.room import nearest_free
from bot.rules.route import Stride
from bot.rules.speed import main_mode, speeds_here
from bot.rules.square import SQUARE_FEET, Position, Square, format_feet

Answer = Literal["taken", "passed", "stopped"]


def force_move(play: Play, token: Token, order: Order) -> None:
    """No checks, no cost, no attacks. It must still end on the map, clear of walls."""
    play.require_dm("force a move")
    mover = actions.carrier(play, token)
    scene, square = play.scene_for(mover), mover.at
    height = scene.height_of(mover)
    for leg, _ in read_route(play.view, order.to, order.unit):
        if isinstance(leg, Stride):
            square = Square(square.x + leg.dx * leg.squares, square.y + leg.dy * leg.squares)
            height += leg.dz * leg.squares * SQUARE_FEET
        elif isinstance(leg, Square):
            square = leg
        else:
            square = next(iter(nearest_free(scene, mover, leg.at, square)), leg.at)
    if not scene.board.ground.holds(square):
        raise RefusedError(f"That would take {mover.name} off the map. Try a shorter step.")
    height = height if order.height is None else order.height
    _put(play, mover, square, within(height, -limits.HEIGHT, limits.HEIGHT, "height", " ft"))
    play.tell(f"Ruling: {users([play.actor.id])} forces the move, at no cost.", mover)
    narrate(play, play.token(token), order.say)


def _put(play: Play, mover: Token, square: Square, height: int) -> None:
    scene, was_seen = play.scene_for(mover), play.is_seen(mover)
    # It may be put wherever it could have walked, and so into a squeeze.
    narrowest = scene.board.passage(scene.widths(mover)[-1]).fits[square.y, square.x]
    if not (narrowest or scene.effect(mover).incorporeal):
        check_room(play, scene, mover, square, free=False)
    end = Position(*square, scene.floor_under(mover, square) + height)
    if end == mover.position:
        raise RefusedError(f"{mover.name} is at {square} already.")
    relocate(play, mover, end, flying=height > 0 and Mode.FLY in speeds_here(scene, mover))
    _tell_put(play, mover, end, "", secret=not was_seen)
    note_secrets_met(play, mover, [end])


def _tell_put(play: Play, was: Token, end: Position, text: str, *, secret: bool) -> None:
    play.emit(
        Moved(
            tokens=(was.id,),
            secret=secret,
            name=was.name,
            how="is moved",
            path=(was.position, end),
            left=text,
            width=was.size.width,
            above_ground=play.views.truth.height_of(play.token(was)),
        )
    )


def fix(play: Play, token: Token, at: str | None, left: int | None, reason: str | None) -> None:
    play.require_dm("fix a token")
    if at is None and left is None:
        raise RefusedError("Say what is to be put right: at, left, or both.")
    why = check_text(reason or "", "reason", limits.NOTE)
    mover = actions.carrier(play, token)
    text = f"Ruling: {users([play.actor.id])} corrects {token.name}"
    square = None if at is None else find_square(play.view, at)
    if square and (square != mover.at or left is None):
        height = play.scene_for(mover).height_of(mover) if mover.flying else 0
        _put(play, mover, square, height)
    if left is not None:
        within(left, 0, limits.FEET, "left", " ft")
        scene, mover = play.scene_for(mover), play.token(mover)
        mode = Mode.FLY if mover.flying else main_mode(scene, mover)
        pool = speeds_here(scene, mover).get(mode, 0) * (1 + mover.turn.dashes)
        if left > pool:
            raise RefusedError(
                f"{mover.name} has {format_feet(pool)} in all this turn. For more, use /dash, or "
                "/move with allowance."
            )
        play.put_turn(mover, spent=pool - left)
        text += f", who has {format_feet(left)} left"
    play.tell(f"{text}: {why}" if why else f"{text}.", mover)


def interrupt(play: Play, token: Token, at: str) -> None:
    play.require_dm("interrupt a move")
    mover, square = actions.carrier(play, token), find_square(play.view, at)
    if mover.trail is None:
        raise RefusedError(f"{mover.name} has made no move to interrupt. /fix puts it anywhere.")
    route = [footfall.at.square for footfall in mover.trail.footfalls]
    if square not in route or (route.index(square) == len(route) - 1 and square == mover.at):
        raise RefusedError(
            f"Choose an earlier square of {mover.name}'s last route, which went by "
            f"{listed(route, most=30)}. /fix puts it anywhere."
        )
    _go_back(play, mover, mover.trail, route.index(square))


def _go_back(play: Play, mover: Token, trail: Trail, step: int) -> None:
    """It stays there even if the space is shared, and pays only that far."""
    place, was_seen = trail.footfalls[step], play.is_seen(mover)
    truth = play.views.truth
    if truth.board.solid[place.at.y, place.at.x] and not truth.effect(mover).incorporeal:
        raise RefusedError(f"{place.at.square} is now a wall or a closed door. Use /fix instead.")
    relocate(play, mover, place.at, flying=place.flying)
    for key, at in place.dragged:
        if key in truth.moves_with(mover):
            relocate(play, play.token(key), at)
    play.put(mover, trail=replace(trail, footfalls=trail.footfalls[: step + 1]))
    text = "The move is interrupted there."
    unwalked = trail.footfalls[-1].cost - place.cost
    if trail.charged and trail.turn_number == mover.turn_number - 1:
        refund_ended_turn(play, mover, unwalked)
    elif trail.charged and trail.turn_number == mover.turn_number:
        refund = min(mover.turn.spent, unwalked)
        play.put_turn(
            mover,
            spent=round(mover.turn.spent - refund, 9),
            odd_diagonal=place.odd_diagonal,
            run_up=min(step, mover.turn.run_up, RUN_UP_STEPS),
            hazards_met=place.hazards_met,
        )
        text += f" {format_feet(refund)} is refunded: {actions.left_text(play, mover)}"
    _tell_put(play, mover, place.at, text, secret=not was_seen)
    for attack in play.encounter.attacks.values():
        if attack.trail == trail.id and attack.step > step and attack.answer != "stopped":
            _call_off(play, attack)


def _call_off(play: Play, attack: Attack) -> None:
    attacker = play.token(attack.attacker)
    if attack.answer == "taken" and attacker.reactions_renewed == attack.attacker_turn:
        play.put(attacker, reactions_spent=max(0, attacker.reactions_spent - 1))
    play.store("attacks", replace(attack, answer="stopped"))
    play.tell(f"{attacker.name} is not provoked after all.", attacker)


def answer_attack(play: Play, key: int, answer: Answer) -> None:
    if answer == "stopped":
        play.require_dm("stop a move at an opportunity attack")
    attack = _meant_attack(play, key)
    attacker = check_runs(play, still_there(play.view, attack.attacker))
    if attack.answer and (attack.answer, answer) != ("taken", "stopped"):
        done = {"taken": "was taken", "passed": "was passed up", "stopped": "is settled"}
        raise RefusedError(f"That opportunity attack {done[attack.answer]} already.")
    play.store("attacks", replace(attack, answer=answer))
    if answer == "passed":
        play.tell(f"{attacker.name} passes, and keeps the reaction.", attacker)
    elif attack.answer is None:
        # If the reaction that it had then has since come back, there is none of it to spend.
        spare = has_reaction(play.views.truth, attacker, for_an_attack=True)
        if attacker.reactions_renewed == attack.attacker_turn and (spare or answer == "taken"):
            actions.spend_reaction(play, attacker, "attack", on_an_attack=True)
        play.tell(f"{attacker.name} takes the opportunity attack, with the reaction.", attacker)
    if answer == "stopped":
        mover = actions.carrier(play, play.token(attack.mover))
        trail = mover.trail
        if not trail or trail.id != attack.trail or trail.footfalls[-1].at != mover.position:
            raise RefusedError(
                f"{mover.name} has moved since. To put it back even so: /fix token:{mover.label} "
                f"at:{attack.leaving}, with the feet that it has left."
            )
        _go_back(play, mover, trail, attack.step)


def _meant_attack(play: Play, key: int) -> Attack:
    """Of several rows of the same buttons, a player who presses another's means their own."""
    attacks, tokens = play.encounter.attacks, play.view.tokens
    if key not in attacks:
        raise RefusedError("That attack no longer stands: its move was undone, or is long past.")
    pressed = attacks[key]
    others = [a for a in attacks.values() if a.trail == pressed.trail and a.answer is None]
    mine = (
        a for a in (pressed, *others) if a.attacker in tokens and may_run(play, tokens[a.attacker])
    )
    return next(mine, pressed)


def displace(play: Play, token: Token, was: Square, square: Square) -> None:
    """To another of the squares that were as near as the one that it was put on."""
    if token.at != was:
        raise RefusedError(f"{token.name} has moved since, to {token.at}. Nothing was done.")
    scene = play.scene_for(token)
    if not token.flying:
        check_room(play, scene, token, square)
    _put(play, token, square, scene.height_of(token))
