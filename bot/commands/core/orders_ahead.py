"""Private lists of queued orders and readied moves, with their buttons."""

from collections.abc import Iterable

from bot.game.ahead.queue import order_text, orders_of
from bot.game.ahead.readied import readied_move_of, readied_text
from bot.game.play import Play
from bot.game.state.encounter import QueuedMove, QueuedOrder, ReadiedMove, Token
from bot.game.state.offer import Offer
from bot.views.markdown import bold, escape
from bot.views.reply import Button


def cancel_button(token: Token, queued: QueuedOrder, label: str = "Cancel") -> Button:
    return Button(label, Offer("cancel-order", {"token": token.id, "kind": _kind(queued)}))


def _kind(queued: QueuedOrder) -> str:
    return "move" if isinstance(queued, QueuedMove) else "cast"


def readied_line(token: Token, move: ReadiedMove) -> str:
    return f"{bold(token.name)} has readied {escape(readied_text(move))}"


def trigger_button(token: Token) -> Button:
    return Button(f"Move {token.name} now", Offer("make-readied-move", {"token": token.id}))


def orders_ahead(play: Play, tokens: Iterable[Token]) -> tuple[list[str], list[Button]]:
    """Return a line and a button for each of these tokens' orders that the actor may see."""
    lines, buttons = [], []
    for token in tokens:
        for queued in orders_of(play, token):
            lines.append(f"Queued for {bold(token.name)}: {escape(order_text(queued))}.")
            buttons.append(cancel_button(token, queued, f"Cancel {token.name}'s {_kind(queued)}"))
        if move := readied_move_of(play, token):
            lines.append(readied_line(token, move))
            buttons.append(trigger_button(token))
    return lines, buttons
