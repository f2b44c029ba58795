"""What changes about turns while Avrae keeps them. `game/avrae` passes them on."""

from msgspec.structs import replace

from bot.game.errors import RefusedError
from bot.game.play import Play
from bot.game.state.encounter import Token


def avrae_keeps_turns(play: Play) -> bool:
    """Say whether a combat in Avrae is running, and this encounter follows it."""
    encounter = play.encounter
    return encounter.settings.follow == "avrae" and encounter.avrae.turn is not None


def forget_turn_unless_current(play: Play) -> None:
    """Forget whose turn it was in Avrae, if the turn order here is somewhere else by now."""
    tracker, turns = play.encounter.avrae, play.encounter.turns
    if turn := tracker.turn:
        up = {key for slot in tracker.order if slot.name == turn.name for key in slot.tokens}
        if turns.mode != "initiative" or turns.round != turn.round or up.isdisjoint(turns.up):
            play.update(avrae=replace(tracker, turn=None))


def check_turns_are_kept_here(play: Play) -> None:
    """Refuse to end, pass or restart a turn that Avrae keeps."""
    if avrae_keeps_turns(play):
        way_out = " To keep them here, use /encounter settings follow:off." if play.is_dm else ""
        raise RefusedError(
            f"Avrae keeps the turns in this fight. End the turn there, with !i next.{way_out}"
        )


def is_outside_avraes_order(play: Play, token: Token) -> bool:
    """Say whether Avrae will never give this token a turn, so that it may move at any time."""
    order = play.encounter.avrae.order
    if not (order and avrae_keeps_turns(play)):
        return False
    in_avrae = {key for slot in order for key in slot.tokens}
    return all(each.id not in in_avrae for each in play.turn_group(token))
