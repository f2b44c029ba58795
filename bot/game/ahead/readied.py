"""Readied moves: a move and its trigger, kept until the trigger happens or the next turn starts."""

from contextlib import suppress

from msgspec.structs import replace

from bot.game.describe import users
from bot.game.errors import RefusedError
from bot.game.move.plan import AlreadyThereError
from bot.game.move.planner import Planner, new_budget
from bot.game.move.spending import carrier, check_has_speed, spend_reaction
from bot.game.play import Play
from bot.game.state.encounter import ORDERED, Order, ReadiedMove, Token
from bot.game.turns.ending import end_turn_afterwards
from bot.game.turns.order import check_turn, is_its_turn
from bot.rules.movement.speed import speeds_here


def ready_move(play: Play, token: Token, order: Order, trigger: str) -> ReadiedMove:
    """Record a move of up to the token's Speed, to be made as a reaction. Only DMs are told."""
    mover = carrier(play, token)
    check_has_speed(play, mover, "ready a move")
    spend_reaction(play.fork(), token, "ready a move")
    speed = max(speeds_here(play.known_scene(mover), mover).values())
    readied = replace(order, allowance=order.allowance or int(speed), end=False)
    if order.to:  # a route that cannot be read is refused now, while its player is here
        with suppress(AlreadyThereError):
            Planner(play, token, new_budget(play)).plan(readied)
    if order.end:
        check_turn(play, token, "Leave out end:true.")
        end_turn_afterwards(play, token)
    lapses = token.turn_number + is_its_turn(play, token)
    move = ReadiedMove(
        id=token.id, user=play.actor.id, order=readied, trigger=trigger, lapses=lapses
    )
    play.save(move)
    play.tell_dm(f"{users([move.user])} readies for {token.name}: {readied_text(move)}", token)
    return move


def readied_move_of(play: Play, token: Token) -> ReadiedMove | None:
    """Return the token's readied move, if it has one that the actor may know of."""
    move = play.encounter.readied.get(token.id)
    return move if move and (play.is_dm or move.user == play.actor.id) else None


def find_readied_move(play: Play, token: Token) -> ReadiedMove:
    """Return the readied move that a button was made for, or refuse the button."""
    if move := readied_move_of(play, token):
        return move
    raise RefusedError("That move is no longer readied: it was made or cancelled, or has lapsed.")


def order_of(play: Play, move: ReadiedMove) -> Order:
    """Return the order to make. A player's route is never planned on what only a DM knows."""
    return replace(move.order, for_a_player=bool(move.order.to) and move.user not in play.view.dms)


def drop_lapsed_moves(play: Play) -> None:
    """Forget each readied move whose token has spent its reaction or started its next turn."""
    for move in play.encounter.readied.values():
        if token := play.encounter.tokens.get(move.id):
            # With no turn order to go by, the next turn starts with its first step.
            is_ordered = play.encounter.turns.mode in ORDERED and play.is_seen(token)
            is_playing = is_its_turn(play, token) if is_ordered else token.turn.spent > 0
            if token.reactions_spent or token.turn_number + is_playing > move.lapses:
                play.delete(move)


def readied_text(move: ReadiedMove) -> str:
    """Describe a readied move with its trigger."""
    route = f" ({move.order.to})" if move.order.to else ""
    return f"a move of up to {move.order.allowance} ft{route}. Trigger: {move.trigger}"
