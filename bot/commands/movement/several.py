"""The question about a /move whose `token` names several."""

from bot.game import limits
from bot.game.describe import titled
from bot.game.errors import RefusedError
from bot.game.parsing.default_token import own_tokens
from bot.game.play import Play
from bot.game.state.encounter import Order
from bot.game.state.offer import Offer
from bot.views.reply import Button


def move_all_button(play: Play, token: str, order: Order) -> Button | None:
    """Return a button that gives each of those tokens the same route, if /moves could do that."""
    try:
        tokens = [each for each in own_tokens(play, token) if not each.has("dead")]
    except RefusedError:
        return None
    if not 1 < len(tokens) <= limits.ORDERS or order != Order(to=order.to, end=order.end):
        return None
    orders = "; ".join(f"{titled(each)}: {order.to}" for each in tokens)
    offer = Offer("moves", {"orders": orders, "end": order.end}, play.actor.id, single_use=True)
    return Button(f"Move all {len(tokens)}", offer, "primary")
