"""Final names and map labels, given when the table first sees a token.

Only tokens that the table has met count as taken, so that no number reveals one that it has not.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from bot.game import limits
from bot.game.play import Play
from bot.game.state.encounter import Encounter, Token
from bot.game.visibility.drawn_labels import number_for
from bot.game.visibility.views import known

_NUMBERED = re.compile(r"(.*?\D)\s*(\d{1,4})")


def introduce(play: Play, glimpsed: Token | None = None) -> None:
    """Name and label whoever has come into sight, and label the rest for the DM."""
    strangers = [token for token in play.encounter.tokens.values() if not token.introduced]
    if not strangers:
        return
    seen = {token.id for token in strangers if play.is_seen(token)}
    if glimpsed:
        seen.add(glimpsed.id)
    met = [token for token in play.encounter.tokens.values() if token.introduced]
    names, labels = {t.name.casefold() for t in met}, {t.label.casefold() for t in met}
    secret_labels = {token.label for token in strangers}
    spare = (label for n in itertools.count(1) if (label := f"?{n}") not in secret_labels)
    for token in strangers:
        if token.id in seen:
            name = _free_name(token, names)
            label = free_label(name, labels | names, bare=token.owner is not None)
            unshown = not play.encounter.header.shown
            names.add(name.casefold())
            labels.add(label.casefold())
            play.update_token(token, name=name, label=label, introduced=True, provisional=unshown)
            play.update_token(token, numbered=token.numbered and unshown)
            met.append(play.update_token(token, drawn_number=number_for(label, met)))
        elif not token.label:
            play.update_token(token, label=next(spare))


def close_gaps(play: Play) -> None:
    """Renumber and relabel tokens when an import is shown, so that no gap reveals a hidden one."""
    for token in play.encounter.tokens.values():
        parts = _NUMBERED.fullmatch(token.name)
        if token.numbered and parts and (token.introduced or token.hidden):
            play.update_token(token, name=parts[1].strip())
        if token.introduced and (token.provisional or token.numbered):
            play.update_token(token, label="", introduced=False)
        play.update_token(token, provisional=False)
    introduce(play)


def for_a_new_table(encounter: Encounter) -> Encounter:
    """Mark a loaded encounter's groups for `close_gaps` to renumber, if a member is now unseen."""
    seen = known(encounter, for_dm=False).tokens
    met = [token for token in encounter.tokens.values() if token.introduced and not token.owner]
    lost = {_stem(token) for token in met if token.id not in seen}
    if not lost:
        return encounter
    groups = {stem for stem, count in Counter(map(_stem, met)).items() if count > 1} & lost
    afresh = {
        token.id: replace(token, provisional=True, numbered=_stem(token) in groups) for token in met
    }
    return replace(encounter, tokens=encounter.tokens | afresh)


def _stem(token: Token) -> str:
    parts = _NUMBERED.fullmatch(token.name)
    return (parts[1] if parts else token.name).strip().casefold()


def relabel(play: Play, token: Token) -> None:
    """Give a renamed token a new label."""
    play.update_token(
        token, introduced=False, numbered=False, label="" if token.introduced else token.label
    )
    introduce(play)


def _free_name(token: Token, taken: set[str]) -> str:
    if not token.numbered and token.name.casefold() not in taken:
        return token.name
    parts = None if token.numbered else _NUMBERED.fullmatch(token.name)
    stem = (parts[1] if parts else token.name)[: limits.NAME - 4].strip()
    names = (f"{stem} {number}" for number in _numbers_after(stem, taken))
    return next(name for name in names if name.casefold() not in taken)


def free_label(name: str, taken: set[str], *, bare: bool) -> str:
    """Return an unused label of two letters and a number, such as GO2.

    With `bare`, as for a player's token, the number is left off if it is not needed.
    """
    parts = _NUMBERED.fullmatch(name)
    words = re.findall(r"[^\W\d_]+", re.sub(r"['’]", "", name)) or ["T"]
    words = [word for word in words if word not in ("of", "the")] or words
    stem = (words[0][:2] if len(words) == 1 else words[0][0] + words[1][0]).upper()[:2]
    wishes = []
    if parts:
        wishes.append(f"{stem}{int(parts[2])}")
    elif bare:
        wishes.append(stem)
    numbered = (f"{stem}{number}" for number in _numbers_after(stem, taken))
    return next(each for each in itertools.chain(wishes, numbered) if each.casefold() not in taken)


def _numbers_after(stem: str, taken: set[str]) -> Iterator[int]:
    """Count from 1, or from 2 if a token already has the stem with no number."""
    return itertools.count(2 if stem.casefold() in taken else 1)
