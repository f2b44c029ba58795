"""A DM's corrections of one token: a forced move, /fix and /interrupt."""

from bot.game import limits
from bot.game.describe import users
from bot.game.effects.free_space import check_room
from bot.game.effects.hazards import note_secrets_met
from bot.game.effects.relocate import relocate
from bot.game.errors import RefusedError, within
from bot.game.move.rewind import rewind_to, tell_moved_by_dm
from bot.game.move.single import narrate
from bot.game.move.spending import carrier
from bot.game.parsing.names import check_text
from bot.game.parsing.routes import read_route
from bot.game.parsing.squares import find_square
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Order, Token
from bot.game.turns.ending import end_turn_afterwards
from bot.game.turns.order import check_turn
from bot.rules.grid.square import SQUARE_FEET, Position, Square, format_feet
from bot.rules.model.creature import Mode
from bot.rules.movement.free_space import nearest_free
from bot.rules.movement.speed import main_mode, speeds_here
from bot.rules.pathfinding.router import Stride


def force_move(play: Play, token: Token, order: Order) -> None:
    """Move a token with no cost, checks or attacks. It must end on the map, clear of walls."""
    mover = carrier(play, token)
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
    if order.end:
        check_turn(play, token, "Leave out end:true to force the move anyway.")
        end_turn_afterwards(play, token)


def _put(play: Play, mover: Token, square: Square, height: int) -> None:
    scene = play.scene_for(mover)
    # It may be put wherever it could have walked, and so into a squeeze.
    narrowest = scene.board.passage(scene.widths(mover)[-1]).fits[square.y, square.x]
    if not (narrowest or scene.effect(mover).incorporeal):
        check_room(play, scene, mover, square, free=False)
    end = Position(*square, scene.floor_under(mover, square) + height)
    if end == mover.position:
        raise RefusedError(f"{mover.name} is at {square} already.")
    relocate(play, mover, end, flying=height > 0 and Mode.FLY in speeds_here(scene, mover))
    tell_moved_by_dm(play, mover, end, "")
    note_secrets_met(play, mover, [end])


def fix(play: Play, token: Token, at: str | None, left: int | None, reason: str | None) -> None:
    if at is None and left is None:
        raise RefusedError("Say what is to be put right: at, left, or both.")
    why = check_text(reason or "", "reason", limits.NOTE)
    mover = carrier(play, token)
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
        play.update_turn(mover, spent=pool - left)
        text += f", who has {format_feet(left)} left"
    play.tell(f"{text}: {why}" if why else f"{text}.", mover)


def interrupt(play: Play, token: Token, at: str) -> None:
    mover, square = carrier(play, token), find_square(play.view, at)
    if mover.trail is None:
        raise RefusedError(f"{mover.name} has made no move to interrupt. /fix puts it anywhere.")
    route = [point.at.square for point in mover.trail.footfalls]
    if square not in route or (route.index(square) == len(route) - 1 and square == mover.at):
        raise RefusedError(
            f"Choose an earlier square of {mover.name}'s last route, which went by "
            f"{listed(route, most=30)}. /fix puts it anywhere."
        )
    rewind_to(play, mover, mover.trail, route.index(square))


def displace(play: Play, token: Token, was: Square, square: Square) -> None:
    """Move a token that was displaced to `was` to another square that was equally near."""
    if token.at != was:
        raise RefusedError(f"{token.name} has moved since, to {token.at}. Nothing was done.")
    scene = play.scene_for(token)
    if not token.flying:
        check_room(play, scene, token, square)
    _put(play, token, square, scene.height_of(token))
