"""Compares typed text with names: of tokens, conditions, spells, zones and everything else.

Case, accents, spacing and punctuation never matter. A *match* is sure enough to act on. A *near
miss* is only ever offered as a suggestion.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

_LONGEST_TEXT = 100
_MOST_NEAR_MISSES = 3
_ALIKE = 0.75  # "orge" is this much like "ogre"; "sleep" is 0.67 like "leap"
_PLURAL_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ves", "f"),
    ("men", "man"),
    ("i", "us"),
    ("ice", "ouse"),
    ("oxen", "ox"),
)


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """Returns the words and numbers in `text`: `Éowyn's Wolf#2` has `eowyns`, `wolf` and `2`."""
    letters = unicodedata.normalize("NFKD", re.sub("['’‘`´]", "", text[:_LONGEST_TEXT]).casefold())
    # Only Latin-style accents go. In other scripts a mark makes a different letter.
    plain = re.sub("[\u0300-\u036f\ufe0f]", "", letters)
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain)
    return tuple(re.findall(r"[0-9]+|[^0-9 ]+", spaced))


def match_key(text: str) -> str:
    """Returns a key that is equal for two ways of typing the same name."""
    return "".join(words_of(text))


def singulars(text: str) -> list[str]:
    """Returns what `text` might be the plural of. Check the results against real names."""
    words = " ".join(words_of(text))
    return [
        words.removesuffix(plural) + singular
        for plural, singular in _PLURAL_ENDINGS
        if words.endswith(plural) and len(words) > 3
    ]


def abbreviates(text: str, name: str) -> bool:
    """Returns whether `text` is short for `name`, as `gob 2` is for Goblin Boss 2.

    Each typed word must start a word of the name, in order. A number must be typed whole, so that
    `Goblin 1` never means Goblin 12.
    """
    typed, words = words_of(text), words_of(name)
    if not typed or not words:
        return False
    if len(typed) == 1 and not typed[0].isdigit() and "".join(words).startswith(typed[0]):
        return True
    first = typed[0]
    if (first.isdigit() or len(first) < 3 or first == "the") and not _starts(first, words[0]):
        return False  # too little to pick out a word from the middle of a name
    remaining = iter(words)
    return all(any(_starts(part, word) for word in remaining) for part in typed)


def _starts(part: str, word: str) -> bool:
    return part == word if part.isdigit() else word.startswith(part)


def matches(text: str, names: Iterable[str]) -> list[str]:
    """Returns the names that `text` means: in full, else as a plural, else abbreviated."""
    names = list(dict.fromkeys(names))
    if text.strip() in names:
        return [text.strip()]
    for keys in ({match_key(text)} - {""}, set(map(match_key, singulars(text)))):
        if found := [name for name in names if match_key(name) in keys]:
            return found
    found = [name for name in names if abbreviates(text, name)]
    if len(words_of(text)) > 1:  # "spider clim" is Spider Climb, not Slippers of Spider Climbing
        return [name for name in found if match_key(name).startswith(match_key(text))] or found
    return found


def near_misses(text: str, names: Iterable[str], *, by_word: bool = False) -> list[str]:
    """Returns the few names that `text` could be a misspelling of, the likeliest first.

    With `by_word`, a misspelling of any one word of a name counts too.
    """
    typed, scores = match_key(text), {}
    for name in names:
        spellings = [match_key(name), *(words_of(name) if by_word else ())]
        scores[name] = max(_likeness(typed, spelling) for spelling in spellings)
    near = [name for name, score in scores.items() if score >= _ALIKE]
    return sorted(near, key=lambda name: -scores[name])[:_MOST_NEAR_MISSES]


def _likeness(typed: str, name: str) -> float:
    if not typed or typed.isdigit():
        return 0
    if len(typed) == len(name) >= 3 and _is_one_slip(typed, name):
        return max(_ALIKE, 1 - 1 / len(name))
    matcher = SequenceMatcher(None, typed, name)
    return matcher.ratio() if matcher.real_quick_ratio() >= _ALIKE else 0


def _is_one_slip(typed: Sequence[str], name: Sequence[str]) -> bool:
    """Returns whether one letter is wrong, or two neighbouring letters are swapped."""
    wrong = [index for index in range(len(name)) if typed[index] != name[index]]
    swapped = len(wrong) == 2 and wrong[1] - wrong[0] == 1 and sorted(typed) == sorted(name)
    return len(wrong) == 1 or swapped
