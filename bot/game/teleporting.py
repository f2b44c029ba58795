"""Teleports."""

from bot.game import actions
from bot.game.aftermath import note_secrets_met, relocate, tell_every_due
from bot.game.encounter import Token
from bot.game.events import Moved
from bot.game.play import Play
from bot.game.refusal import RefusedError
from bot.game.spaces import NoRoomError, check_room, square_in_view
from bot.rules.hazards import Hazards
from bot.rules.square import SQUARE_FEET, format_feet
from bot.rules.support import can_stay_flying


def teleport(play: Play, token: Token, to: str) -> None:
    """A rider leaves the saddle; a mount takes its riders along."""
    square = square_in_view(play, to, "teleport")
    scene, start = play.scene_for(token), token.position
    if square == token.at:
        raise RefusedError(f"{token.name} is at {square} already.")
    was_seen = play.is_seen(token)
    aloft = token.flying and can_stay_flying(scene, token)
    height = scene.height_of(token) if aloft else 0
    try:
        end = check_room(play, scene, token, square, height=height)
    except NoRoomError as error:
        if scene.book.teleport_finds_room:
            rule = "One who teleports into such a space arrives in the nearest free one, by choice."
            raise NoRoomError(f"{error.cause} {rule}", error.nearest) from None
        raise
    feet = scene.effect(token).teleport_cost
    if feet:
        actions.check_can_pay(play, token, feet, "step between trees")
        actions.charge(play, token, feet)
    if token.mount is not None:
        play.tell(f"{token.name} leaves the saddle.", token)
    token = play.put(token, mount=None)
    relocate(play, token, end, flying=aloft)
    play.put_turn(token, run_up=0)
    cost = f"It costs {format_feet(feet)}. {actions.left_text(play, token)}" if feet else "No cost."
    away = scene.range_between(token, play.token(token))
    play.emit(
        Moved(
            tokens=(token.id,),
            secret=not was_seen,
            name=token.name,
            how="teleports",
            path=(start, end),
            left=f"{format_feet(away + (token.size.width - 1) * SQUARE_FEET)} away. {cost}",
            width=token.size.width,
            above_ground=height,
        )
    )
    tell_every_due(
        play, token, lambda scene: Hazards(scene, token).on_arrival(start, end, flying=aloft)
    )
    note_secrets_met(play, token, [end])
