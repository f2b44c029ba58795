"""Private lists of queued orders and readied moves, with their buttons."""

from collections.abc import Iterable

from bot.game.ahead.queue import order_text, orders_of
from bot.game.ahead.readied import readied_move_of, readied_text
from bot.game.play import Play
from bot.game.state.encounter import QueuedCast, QueuedMove, QueuedOrder, ReadiedMove, Token
from bot.game.state.offer import Offer
from bot.views.markdown import bold, escape
from bot.views.reply import Button

# What a button stores for each kind of order, and what it calls it.
_KINDS = {
    QueuedMove: ("move", "move"),
    QueuedCast: ("cast", "cast"),
    ReadiedMove: ("readied", "readied move"),
}


def cancel_button(token: Token, order: QueuedOrder | ReadiedMove, *, named: bool = False) -> Button:
    """Make the button that drops an order. A `named` one says which, to stand among others."""
    kind, noun = _KINDS[type(order)]
    label = f"Cancel {token.name}'s {noun}" if named else "Cancel"
    return Button(label, Offer("cancel-order", {"token": token.id, "kind": kind}))


def readied_line(token: Token, move: ReadiedMove) -> str:
    return f"{bold(token.name)} has readied {escape(readied_text(move))}"


def trigger_button(token: Token) -> Button:
    return Button(f"Move {token.name} now", Offer("make-readied-move", {"token": token.id}))


def orders_ahead(play: Play, tokens: Iterable[Token]) -> tuple[list[str], list[Button]]:
    """Return a line and the buttons for each of these tokens' orders that the actor may see."""
    lines, buttons = [], []
    for token in tokens:
        for queued in orders_of(play, token):
            lines.append(f"Queued for {bold(token.name)}: {escape(order_text(queued))}.")
            buttons.append(cancel_button(token, queued, named=True))
        if move := readied_move_of(play, token):
            lines.append(readied_line(token, move))
            buttons += [trigger_button(token), cancel_button(token, move, named=True)]
    return lines, buttons
