"""Lays text and buttons out as messages that fit Discord's limits."""

from collections.abc import Iterable, Sequence

from bot.views.map_view import MapView
from bot.views.markdown import escape, pages
from bot.views.reply import Button, File, Menu, Message, Reply

Rows = Sequence[Sequence[Button]]
ROWS = BUTTONS_IN_A_ROW = 5
_MOST_MESSAGES = 5  # of text, so that no one command floods a channel


def private(text: str, rows: Rows = ()) -> Reply:
    """Make a reply of plain text that only the caller sees."""
    return Reply(messages([escape(text)], private=True, rows=rows))


def in_rows(buttons: Iterable[Button]) -> list[list[Button]]:
    """Split buttons into rows that Discord accepts."""
    row = list(buttons)
    return [row[i : i + BUTTONS_IN_A_ROW] for i in range(0, len(row), BUTTONS_IN_A_ROW)]


def messages(
    lines: Iterable[str],
    *,
    private: bool,
    rows: Rows = (),
    view: MapView | None = None,
    pings: Sequence[int] = (),
    menu: Menu | None = None,
    files: Sequence[File] = (),
) -> list[Message]:
    """Lay out as many messages as the text and buttons need. The map goes with the last text.

    The menu is a shortcut, so it is left out when the buttons fill the message.
    """
    *earlier, last = pages(lines)
    if len(earlier) >= _MOST_MESSAGES:  # the end stays, since it says who is up
        left_out = len(earlier) - _MOST_MESSAGES + 2
        earlier[_MOST_MESSAGES - 2 :] = [f"… {left_out} messages are left out here."]

    def called(text: str) -> tuple[int, ...]:
        return () if private else tuple(user for user in pings if f"<@{user}>" in text)

    rows = [row for row in rows if row]
    more = [rows[start : start + ROWS] for start in range(ROWS, len(rows), ROWS)]
    return [
        *(Message(text, private, called(text)) for text in earlier),
        Message(
            last,
            private,
            called(last),
            view,
            rows[:ROWS],
            menu if len(rows) < ROWS else None,
            files,
        ),
        *(Message("More to answer:", private, rows=each) for each in more),
    ]
