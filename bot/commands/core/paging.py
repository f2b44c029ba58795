"""Private lists that outgrow a message."""

from collections.abc import Iterable
from typing import Any

from bot.commands.core.layout import Rows
from bot.game.state.offer import Offer
from bot.views.markdown import pages
from bot.views.reply import TEXT_LIMIT, Button, Message, Reply

_FOOTER = 30


def page_buttons(command: str, arguments: dict[str, Any], page: int, count: int) -> list[Button]:
    """`command` takes the arguments, and `page`, counted from 0."""
    turns = [("Previous", page - 1), ("Next", page + 1)] if count > 1 else []
    return [
        Button(label, Offer(command, arguments | {"page": to}), disabled=not 0 <= to < count)
        for label, to in turns
    ]


def paged(lines: Iterable[str], command: str, page: int | None, **arguments: Any) -> Reply:
    """A `page` that was asked for by a button takes the place of the one before."""
    texts = pages(lines, TEXT_LIMIT - _FOOTER)
    shown = min(page or 0, len(texts) - 1)
    footer = f"\nPage {shown + 1} of {len(texts)}" if len(texts) > 1 else ""
    buttons = page_buttons(command, arguments, shown, len(texts))
    return one_page(texts[shown] + footer, [buttons], replaces=page is not None)


def one_page(text: str, rows: Rows, *, replaces: bool) -> Reply:
    filled = [row for row in rows if row]
    return Reply([Message(text, private=True, rows=filled, replaces=replaces)])
