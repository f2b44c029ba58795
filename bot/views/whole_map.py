"""The `Whole map` button, which every message with a cropped picture gets, and its menu."""

import math
from dataclasses import replace

from bot.game import limits
from bot.game.phrases import listed
from bot.game.state.offer import Offer
from bot.game.visibility.known import Known
from bot.views.crop import Crop, whole_map
from bot.views.framing import LEGIBLE, MARGIN, is_cropped
from bot.views.reply import Button, Choice, Menu, Message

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


def zoom_menu(known: Known) -> Menu | None:
    """Offer the parts of a map that is too large to read whole, each with who is in it."""
    whole, side = whole_map(known), LEGIBLE - 2 * MARGIN
    if max(whole.columns, whole.rows) <= LEGIBLE:
        return None
    while math.ceil(whole.columns / side) * math.ceil(whole.rows / side) > limits.MENU_CHOICES:
        side += 1
    parts = [
        Crop(left, top, right, bottom)
        for top, bottom in _evenly(whole.rows, side)
        for left, right in _evenly(whole.columns, side)
    ]
    if known.explored is not None and not known.for_dm:
        parts = [part for part in parts if known.explored[part.slices].any()]
    choices = [
        Choice(
            str(part),
            Offer("map", {"style": "picture", "focus": str(part), "private": True}),
            listed((t.label for t in known.tokens.values() if part.holds(*t.at)), most=6),
        )
        for part in parts
    ]
    return Menu("Zoom in", choices) if choices else None


def _evenly(length: int, most: int) -> list[tuple[int, int]]:
    """Cut a length into as few equal spans as keeps each within `most`."""
    count = math.ceil(length / most)
    return [(length * index // count, length * (index + 1) // count) for index in range(count)]
