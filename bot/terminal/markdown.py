"""Showing Discord's markdown as styled text.

A CommonMark library would join its lines and drop its indents.
"""

import re
from collections.abc import Callable
from datetime import UTC, datetime

from rich.text import Text

_MARK = re.compile(
    r"""```(?:\w*\n)?(?P<block>.*?)\n?```
    | \\(?P<escaped>[^\w\s]|_)
    | `(?P<code>[^`]+)`
    | \*\*(?P<bold>(?:\\.|[^\\\n])+?)\*\*
    | ~~(?P<strike>(?:\\.|[^\\\n])+?)~~
    | \*(?P<italic>(?=\S)(?:\\.|[^\\*\n])+)\*
    | ^-\#\ (?P<dim>[^\n]*)
    | ^\#{1,3}\ (?P<underline>[^\n]*)
    | <@!?(?P<user>\d+)>
    | <t:(?P<time>\d{1,10})(?::\w)?>""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# A name must not be able to send the terminal an escape sequence.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b]")


def plain(text: str, style: str = "") -> Text:
    return Text(_UNPRINTABLE.sub("", text), style=style)


def styled(markdown: str, name_of: Callable[[int], str], style: str = "") -> Text:
    text, done = Text(style=style), 0
    for mark in _MARK.finditer(markdown):
        text += plain(markdown[done : mark.start()])
        done, kind = mark.end(), mark.lastgroup or ""
        inner = mark[kind]
        if kind in ("block", "escaped", "code"):
            text += plain(inner, "cyan" if kind == "code" else "")
        elif kind == "user":
            text += plain(f"@{name_of(int(inner))}", "magenta")
        elif kind == "time":
            text += f"{datetime.fromtimestamp(int(inner), UTC).astimezone():%d %b %H:%M}"
        else:
            text += styled(inner, name_of, kind)
    return text + plain(markdown[done:])
