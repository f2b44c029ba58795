"""Adding or removing several conditions that were typed as one list."""

import re
from collections.abc import Callable, Sequence

from bot.game.effects.conditions import NothingToChangeError, condition_key
from bot.game.effects.markers import UnknownConditionError
from bot.game.errors import RefusedError, UnclearError, reading_part
from bot.game.play import Play
from bot.game.state.encounter import Token

_MOST_LISTED = 10
# Words up to a separator or "and". The level of `exhausted, level 3` stays with its condition.
_ITEM = re.compile(r"(?i)\b(?!and\b)\w(?:(?!\sand\s)[^,;&+/]|,(?=\s*(?:level|lvl|[0-9])))*")
_WORD = re.compile(r"\S+")


def for_each_condition(
    play: Play, tokens: Sequence[Token], text: str, change: Callable[[str], None]
) -> None:
    """Call `change` with each condition in `prone, stunned`, or with `text` if it is no list.

    One that changes nothing is only reported, unless none of them changes anything.
    """
    items, skipped = _items(text, tokens), []
    if len(items) > _MOST_LISTED:
        raise RefusedError(f"Name at most {_MOST_LISTED} conditions at once.")
    if not items:
        change(text)
        return
    for item in items:
        try:
            with reading_part(text, *item.span()):
                change(item[0].strip())
        except NothingToChangeError as refusal:
            skipped.append(str(refusal))
        except UnknownConditionError as error:  # a marker is added on its own
            raise UnclearError(str(error), text, error.readings, "condition") from None
    if len(skipped) == len(items):
        raise RefusedError(" ".join(skipped))
    for line in skipped:
        play.tell(line, *tokens)


def _items(text: str, tokens: Sequence[Token]) -> list[re.Match[str]]:
    """Return the parts of a list. Without separators, every word must be a condition."""
    if _is_known(text, tokens) or re.fullmatch(r"(?i)\W*enlarge\W+reduce\W*", text):
        return []
    for pattern, enough in ((_ITEM, any), (_WORD, all)):
        items = list(pattern.finditer(text))
        if len(items) > 1 and enough(_is_known(item[0], tokens) for item in items[:_MOST_LISTED]):
            return items
    return []


def _is_known(text: str, tokens: Sequence[Token]) -> bool:
    try:
        condition_key(text.strip(), tokens)
    except UnclearError:
        return False
    return True
