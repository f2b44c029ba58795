"""Handing queued orders back to whoever gave them.

Only a public message can ping. So the ping has only the general reason, and no square, cost, spell,
creature or zone. The rest is behind a button that only the order's giver can press.
"""

from collections.abc import Sequence
from enum import StrEnum

from msgspec.structs import asdict

from bot.game.describe import titled, users
from bot.game.errors import RefusedError
from bot.game.play import Play
from bot.game.state.encounter import QueuedMove, QueuedOrder, Token
from bot.game.state.events import HandedBack
from bot.game.state.offer import Offer

_MOVE_OPTIONS = ("to", "dash", "disengage", "say", "mode", "height", "route")


class Reason(StrEnum):
    """Why an order was not carried out, in words that the whole table may read."""

    BLOCKED = "the way is blocked now"
    COST = "it costs more movement now"
    ATTACK = "it would now provoke an opportunity attack"
    HAZARD = "it would now run into a hazard"
    TARGETS = "its targets have changed"
    OUT_OF_RANGE = "it is out of range now"
    IMPOSSIBLE = "it is no longer possible"
    LATE = "the turn that it was meant for has passed"
    SURPRISE = "something unexpected happened first"


class WorseError(RefusedError):
    """A queued order is not as good as it was. Its text is only for the order's giver and DMs."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(detail or reason.value)
        self.reason = reason


def hand_back(play: Play, token: Token, orders: Sequence[QueuedOrder], why: WorseError) -> None:
    """Ping each user who gave one of these orders, once. `why` is about the first order."""
    first_is_a_dms = orders[0].user in play.encounter.header.dms
    # A DM's order is planned on what only DMs know, so even its general reason stays private.
    reason = "" if first_is_a_dms else f": {why.reason}"
    for user in dict.fromkeys(each.user for each in orders):
        detail = str(why) if user == orders[0].user else "the order before it was not carried out"
        previews = [_preview_of(token, each) for each in orders if each.user == user]
        retry = Offer("show-handed-back", {"reason": detail, "previews": previews}, user)
        text = f"{users([user])}, {token.name}'s queued order was not carried out{reason}."
        play.emit(HandedBack(tokens=(token.id,), text=text, pings=(user,), retry=retry))
    if first_is_a_dms:
        play.tell_dm(f"The reason: {why}.", token)


def _preview_of(token: Token, queued: QueuedOrder) -> tuple[str, dict[str, object]]:
    """Return the command that previews the order again, and its arguments."""
    arguments: dict[str, object] = {
        "token": titled(token),
        "preview": True,
        "end": queued.ends_turn,
    }
    if isinstance(queued, QueuedMove):
        given = asdict(queued.order)
        return "move", arguments | {key: given[key] for key in _MOVE_OPTIONS}
    order = queued.order
    return "cast", arguments | {"spell": order.spell, "at": order.at, "say": order.say}
