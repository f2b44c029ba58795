"""Checks names and free text, so that they cannot ping, open a code block or break a line."""

import re
import unicodedata

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.phrases import quoted

# `*` and `;` are refused since lists of tokens and of orders use them; `?` starts a hidden label.
_FORBIDDEN = re.compile(r"[@`<>*;|\\]|^\?|://")
_MOST_MARKS = 3  # on one letter; more would spill over the neighbouring lines


def _printable(text: str) -> str:
    """Returns the text on one line, without invisible characters or stacks of accents."""
    kept, marks = [], 0
    for character in unicodedata.normalize("NFC", " ".join(text.split())):
        category = unicodedata.category(character)
        marks = marks + 1 if category[0] == "M" else 0
        if category[0] != "C" and marks <= _MOST_MARKS:
            kept.append(character)
    return " ".join("".join(kept).split())


def check_name(text: str, what: str = "name") -> str:
    """Returns the name tidied up, or refuses one that is too long or has a forbidden sign."""
    name = _printable(text)
    if len(name) > limits.NAME:
        raise RefusedError(
            f"That {what} has {len(name)} characters, and the limit is {limits.NAME}. Shorten it."
        )
    if found := _FORBIDDEN.search(name):
        sign = "a backtick" if found[0] == "`" else f"“{found[0]}”"
        raise RefusedError(
            f"A {what} cannot have {sign} in it. Letters, digits, spaces and hyphens all work."
        )
    if not any(character.isalnum() for character in name):
        raise RefusedError(f"The {what} {quoted(name)} needs at least one letter or digit.")
    return name


def clean_name(text: str, otherwise: str = "Token") -> str:
    """Returns a name from another program, cut down until `check_name` accepts it."""
    name = _printable(text)
    while _FORBIDDEN.search(name):
        name = _printable(_FORBIDDEN.sub(" ", name))
    name = name[: limits.NAME].strip()
    return name if any(character.isalnum() for character in name) else otherwise


def check_text(text: str, what: str, most: int) -> str:
    """Returns narration or a note on one line, with any mention of a user made harmless."""
    line = _printable(text)
    if len(line) > most:
        raise RefusedError(f"That {what} has {len(line)} characters, and the limit is {most}.")
    return line.replace("<@", "<\u200b@")
