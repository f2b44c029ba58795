"""Plain text made safe for Discord, and long text cut into messages."""

import re
from collections.abc import Iterable

from bot.views.reply import TEXT_LIMIT

_MARKUP = re.compile(r"[\\*_~|`\[]|<(?!@[0-9]+>)|^[>#]|^-(?=[ #])", re.MULTILINE)
_MASS_MENTION = re.compile(r"@(?=everyone|here)")
_NUMBERED = re.compile(r"^([0-9]+)\.(?= )", re.MULTILINE)


def escape(text: str) -> str:
    """Make Discord show the text as it is, except for `<@id>`, which names a user."""
    text = _NUMBERED.sub(r"\1\\.", _MARKUP.sub(r"\\\g<0>", text))
    return _MASS_MENTION.sub("@\u200b", text)


def bold(text: str) -> str:
    return f"**{escape(text)}**"


def pages(lines: Iterable[str], limit: int = TEXT_LIMIT) -> list[str]:
    """Pack lines into as few messages as the limit allows, and at least one."""
    texts = [""]
    for line in lines:
        for start in range(0, max(1, len(line)), limit):
            part = line[start : start + limit]
            if texts[-1] and len(texts[-1]) + 1 + len(part) > limit:
                texts.append("")
            texts[-1] += f"\n{part}" if texts[-1] else part
    return texts
