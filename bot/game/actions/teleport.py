"""Teleports."""

from bot.game.effects.free_space import NoRoomError, check_room, square_in_view
from bot.game.effects.hazards import is_own_turn, note_secrets_met, tell_all_hazards
from bot.game.effects.relocate import relocate
from bot.game.effects.traps import spring_traps
from bot.game.errors import RefusedError
from bot.game.move.spending import charge, check_can_pay, left_text
from bot.game.parsing.relative_squares import as_square
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.state.events import Moved, MoveKind
from bot.rules.grid.square import SQUARE_FEET, format_feet
from bot.rules.movement.falling import can_stay_flying
from bot.rules.movement.fear import fears_approached
from bot.rules.movement.hazards import Hazards


def teleport(play: Play, token: Token, to: str) -> None:
    """Teleport a token. A rider leaves the saddle, and a mount takes its riders along."""
    square = square_in_view(play, as_square(play.view, to, token), "teleport")
    scene, start = play.scene_for(token), token.position
    if square == token.at:
        raise RefusedError(f"{token.name} is at {square} already.")
    aloft = token.flying and can_stay_flying(scene, token)
    height = scene.height_of(token) if aloft else 0
    try:
        end = check_room(play, scene, token, square, height=height)
    except NoRoomError as error:
        if scene.edition_rules.teleport_finds_room:
            rule = "You can arrive in one of the nearest free spaces instead."
            raise NoRoomError(f"{error.cause} {rule}", error.nearest) from None
        raise
    feet = scene.effect(token).teleport_cost
    if feet:
        check_can_pay(play, token, feet, "step between trees")
        charge(play, token, feet)
    if token.mount is not None:
        play.tell(f"{token.name} leaves the saddle.", token)
    token = play.update_token(token, mount=None)
    relocate(play, token, end, flying=aloft)
    play.update_turn(token, run_up=0)
    cost = f"It costs {format_feet(feet)}. {left_text(play, token)}" if feet else "No cost."
    away = scene.range_between(token, play.token(token))
    play.emit(
        Moved(
            tokens=(token.id,),
            name=token.name,
            how=MoveKind.TELEPORT,
            path=(start, end),
            left=f"{format_feet(away + (token.size.width - 1) * SQUARE_FEET)} away. {cost}",
            width=token.size.width,
            above_ground=height,
        )
    )
    for source in fears_approached(scene, token, scene.body(token), scene.body(token, end)):
        play.tell(
            f"{token.name} is now closer to {source.name}, and the Frightened cannot move closer "
            "by choice. If it was by choice: /undo.",
            token,
            source,
        )
    own_turn = is_own_turn(play, token)
    tell_all_hazards(
        play,
        token,
        lambda scene: Hazards(scene, token, own_turn=own_turn).on_arrival(start, end, flying=aloft),
    )
    note_secrets_met(play, token, [end])
    spring_traps(play, token, [start, end])
