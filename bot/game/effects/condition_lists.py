"""Adding or removing several conditions at once: a typed list, or all of them."""

import re
from collections.abc import Callable, Sequence

from bot.game.effects.conditions import NothingToChangeError, condition_key, end_conditions
from bot.game.effects.markers import UnknownConditionError
from bot.game.errors import RefusedError, UnclearError, reading_part
from bot.game.matching import match_key
from bot.game.phrases import with_verb
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.model.creature import Condition
from bot.rules.srd.conditions import key_of

_MOST_LISTED = 10
# Words up to a separator or "and". The level of `exhausted, level 3` stays with its condition.
_ITEM = re.compile(r"(?i)\b(?!and\b)\w(?:(?!\sand\s)[^,;&+/]|,(?=\s*(?:level|lvl|[0-9])))*")
_WORD = re.compile(r"\S+")
_EVERYTHING = {match_key(words) for words in ("all", "all conditions", "everything", "every")}


def for_each_condition(
    play: Play,
    tokens: Sequence[Token],
    text: str,
    change: Callable[[str], None],
    *,
    adding: bool = False,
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
            advice = " To put it on as a marker, add it on its own." if adding else ""
            raise UnclearError(f"{error}{advice}", text, error.readings, "condition") from None
    if len(skipped) == len(items):
        raise RefusedError(" ".join(skipped))
    for line in skipped:
        play.tell(line, *tokens)


def means_every_condition(text: str, tokens: Sequence[Token]) -> bool:
    """Return whether `text` is a word such as "all", and not a marker that a token has."""
    is_all = text.strip() == "*" or match_key(text) in _EVERYTHING
    return is_all and not any(token.has(key_of(text)) for token in tokens)


def remove_every_condition(play: Play, tokens: Sequence[Token], source: Token | None) -> None:
    """Remove all conditions, effects and markers, or those from `source`. The dead stay dead."""

    def removable(token: Token) -> list[Condition]:
        held = [] if token.has("dead") else play.token(token).conditions
        return [each for each in held if source is None or each.source == source.id]

    if not any(map(removable, tokens)):
        who = with_verb((token.name for token in tokens), "has", "have")
        whose = f" from {source.name}" if source else ""
        dead = any(token.has("dead") for token in tokens)
        advice = " To revive the dead, remove Dead by name." if dead else ""
        raise NothingToChangeError(f"{who} nothing{whose} to remove.{advice}")
    for token in tokens:
        end_conditions(play, token, removable(token))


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
