"""The label that is drawn on each token, which players can also type."""

import re
import unicodedata
from collections.abc import Iterable

from bot.game.state.encounter import Token

# Latin, Greek and Cyrillic letters, all of which the picture's font has.
DRAWN_LETTERS = re.compile("[ -~À-ÖØ-öø-ſƠơƯưȘ-țΆΈ-ΊΌΎ-ΡΣ-ώЀ-ҁҊ-ԓẠ-ỹ]")


def labels_as_drawn(tokens: Iterable[Token]) -> dict[int, str]:
    """Returns each token's drawn label by its id: `#1`, `#2`… if its own cannot be drawn."""
    tokens = sorted(tokens, key=lambda token: token.hidden)  # so that a DM has the same numbers
    labels, taken, number = {}, {token.label for token in tokens}, 0
    for token in tokens:
        label = token.label if token.label.isascii() else _in_drawn_letters(token.label)
        if label != token.label or not label:
            while not label or label in taken:
                number += 1
                label = f"#{number}"
            taken.add(label)
        labels[token.id] = label
    return labels


def _in_drawn_letters(label: str) -> str:
    """Drops the accents that cannot be drawn. Returns nothing if a whole letter cannot be."""
    letters = [
        letter if DRAWN_LETTERS.match(letter) else unicodedata.normalize("NFKD", letter)[0]
        for letter in unicodedata.normalize("NFC", label)
        if unicodedata.category(letter) not in ("Mn", "Cf", "Cc", "So", "Sk")
    ]
    return "".join(letters).strip() if all(map(DRAWN_LETTERS.match, letters)) else ""
