"""The label that is drawn on each token, which players can also type."""

import itertools
import re
import unicodedata
from collections.abc import Iterable

from bot.game.state.encounter import Token

# Latin, Greek and Cyrillic letters, all of which the picture's font has.
DRAWN_LETTERS = re.compile("[ -~À-ÖØ-öø-ſƠơƯưȘ-țΆΈ-ΊΌΎ-ΡΣ-ώЀ-ҁҊ-ԓẠ-ỹ]")


def labels_as_drawn(tokens: Iterable[Token]) -> dict[int, str]:
    """Returns each token's drawn label by its id: `#1`, `#2`… if its own cannot be drawn."""
    # Older tokens have no stored number. The hidden go last, so that a DM has the same numbers.
    tokens = sorted(tokens, key=lambda token: (not token.drawn_number, token.hidden))
    labels, taken = {}, {token.label for token in tokens}
    for token in tokens:
        label = token.label if token.label.isascii() else _in_drawn_letters(token.label)
        if label != token.label or not label:
            if not label or label in taken:
                label = f"#{_free_number(taken, token.drawn_number or 1)}"
            taken.add(label)
        labels[token.id] = label
    return labels


def number_for(label: str, others: Iterable[Token]) -> int:
    """Returns the number to store for a new label that cannot be drawn, or 0 if it can be.

    Once stored, it stays the same as other tokens come and go, or pass out of sight.
    """
    if label.isascii() or _in_drawn_letters(label):
        return 0
    return _free_number(set(labels_as_drawn(others).values()), 1)


def _free_number(taken: set[str], first: int) -> int:
    return next(number for number in itertools.count(first) if f"#{number}" not in taken)


def _in_drawn_letters(label: str) -> str:
    """Drops the accents that cannot be drawn. Returns nothing if a whole letter cannot be."""
    letters = [
        letter if DRAWN_LETTERS.match(letter) else unicodedata.normalize("NFKD", letter)[0]
        for letter in unicodedata.normalize("NFC", label)
        if unicodedata.category(letter) not in ("Mn", "Cf", "Cc", "So", "Sk")
    ]
    return "".join(letters).strip() if all(map(DRAWN_LETTERS.match, letters)) else ""
