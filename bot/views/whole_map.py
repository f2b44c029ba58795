"""The `Whole map` button, which every message with a cropped picture gets."""

from dataclasses import replace

from bot.game.state.offer import Offer
from bot.views.framing import is_cropped
from bot.views.reply import Button, Message

WHOLE_MAP = "whole-map"
_MOST_ROWS = _MOST_IN_A_ROW = 5
_FIT_ON_A_PHONE = 4  # buttons side by side


def with_whole_map_button(message: Message) -> Message:
    """Add the button, if the message's picture is cropped and Discord has room for one more."""
    if message.map is None or any(offer.command == WHOLE_MAP for offer in message.offers):
        return message
    if not is_cropped(message.map):
        return message
    rows = [list(row) for row in message.rows if row]
    joins_the_only_row = len(rows) == 1 and len(rows[0]) < _FIT_ON_A_PHONE
    if not joins_the_only_row and len(rows) + bool(message.menu) < _MOST_ROWS:
        rows.append([])
    for row in reversed(rows):
        if len(row) < _MOST_IN_A_ROW:
            row.append(Button("Whole map", Offer(WHOLE_MAP)))
            break
    return replace(message, rows=rows)
