"""What a player's undo may not do, and who may delete a channel's history.

Which entry an undo takes back is decided in `state/history.py`.
"""

from collections.abc import Iterable

from bot.game.errors import RefusedError
from bot.game.play import Play
from bot.game.state.encounter import Header
from bot.game.state.history import Entry, changes_seats
from bot.rules.grid.board import is_buried
from bot.rules.model.creature import Creature
from bot.rules.scene import Scene


def check_players_undo(play: Play, entry: Entry) -> None:
    """Check an undo or redo that has been applied to `play`, unless it is a DM's.

    A player's undo skips the DM's secret changes, so it can give a state that never existed.
    """
    before = play.views_before
    if before is None or play.is_dm or not play.is_open:
        return
    if play.actor.id in before.encounter.header.dms:
        return
    if changes_seats(entry):
        raise RefusedError(
            "Who is a DM is not changed by /undo or /redo. A DM, or whoever manages this channel, "
            "can change it with /encounter dm."
        )
    was, now = before.everything, play.views.everything
    for token in play.views.players.tokens.values():
        old = was.creatures.get(token.id)
        if _is_in_rock(now, token) and not (old and _is_in_rock(was, old)):
            raise RefusedError(
                f"{token.name} can no longer go back there. Move it, or ask a DM to /undo or /fix."
            )


def _is_in_rock(scene: Scene, token: Creature) -> bool:
    """Whether it is inside a wall, a closed door or the ground, and has no way of being there."""
    token = scene.carrier(token)
    effect, body = scene.effect(token), scene.body(token)
    if effect.incorporeal:
        return False
    through = scene.board.passage(body.width, "rock" if effect.burrows_rock else "nothing")
    buried = is_buried(scene.board, body) and not token.speeds.burrow
    return buried or not through.fits[body.y, body.x]


def check_may_forget_channel(play: Play, earlier: Iterable[Header]) -> None:
    """Refuse anyone but a channel manager, or a DM of every encounter that the channel keeps."""
    headers = [*earlier, *([play.state.header] if play.state else [])]
    if not (play.actor.manages_channel or all(play.actor.id in each.dms for each in headers)):
        raise RefusedError(
            "Only whoever manages this channel, or a DM of every encounter played in it, can "
            "delete them. /forget what:me deletes what is kept about you."
        )
