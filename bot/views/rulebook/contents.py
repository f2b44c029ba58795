"""Every topic in its chapter, and the way to one from what was typed."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from bot.game.matching import words_of
from bot.rules.options import Edition
from bot.rules.srd.conditions import CONDITIONS, PASSING, TRAITS
from bot.rules.srd.magic_items import MAGIC_ITEMS
from bot.views.rulebook.prose import entries
from bot.views.rulebook.rows import SPELL_SECTIONS, effect_topics, spell_topics
from bot.views.rulebook.topic import BOOK_TITLES, Chapter, Line, Topic

_WRITTEN = {
    "moving": "Moving",
    "creatures": "Other creatures",
    "heights": "Heights and leaps",
    "sight": "Walls, sight and areas",
    "table": "Running the table",
}
_CONDITION_SECTIONS: dict[Edition, str] = {"2024": "Rules Glossary", "2014": "Conditions"}
_TRAIT_SECTIONS: dict[Edition, str] = dict.fromkeys(BOOK_TITLES, "Monster stat blocks")
_ITEM_SECTIONS: dict[Edition, str] = dict.fromkeys(BOOK_TITLES, "Magic Items")
_FILLER = {"a", "an", "the", "of", "and", "rule", "rules", "for", "condition", "trait", "setting"}
_SHORTEST_START = 4
_MOST_NEAR = 4


@cache
def chapters() -> tuple[Chapter, ...]:
    written = [
        Chapter(title, tuple(entry.topic(name) for name, entry in entries(file).items()))
        for file, title in _WRITTEN.items()
    ]
    adding, editing = "/condition add condition:{} token:Aria", "/token edit token:Aria traits:{}"
    tables = {
        "Conditions": ("condition", effect_topics(CONDITIONS, _CONDITION_SECTIONS, adding)),
        "Effects": ("spell", effect_topics(PASSING, SPELL_SECTIONS, adding)),
        "Spells": ("spell", spell_topics()),
        "Traits": ("trait", effect_topics(TRAITS, _TRAIT_SECTIONS, editing)),
        "Magic items": ("item", effect_topics(MAGIC_ITEMS, _ITEM_SECTIONS, adding)),
    }
    taken = {_key(name) for c in written for t in c.topics for name in (t.title, *t.also)}
    tabled = []
    for title, (kind, rows) in tables.items():
        topics = []
        for row in rows:
            # Flying keeps the word `fly`, so the spell is `Fly (spell)`.
            namesake = _key(row.title) in taken
            topics.append(replace(row, title=f"{row.title} ({kind})") if namesake else row)
            taken.add(_key(row.title))
        tabled.append(Chapter(title, tuple(topics), _index(title, topics)))
    return (*written, *tabled)


def _index(title: str, topics: Iterable[Topic]) -> Topic:
    index = entries("lists")[title].topic(title)
    names = ", ".join(topic.title for topic in topics)
    return replace(index, rules=(Line(f"{names}."), *index.rules))


@cache
def all_topics() -> tuple[Topic, ...]:
    """With the lists, the first of which names every written topic."""
    written = (topic for chapter in chapters() if not chapter.index for topic in chapter.topics)
    lists = (chapter.index for chapter in chapters() if chapter.index)
    return (_index("Topics", written), *lists, *(t for c in chapters() for t in c.topics))


def _words(text: str) -> list[str]:
    return list(words_of(text))


def _key(text: str) -> str:
    """The same for any case, spacing, punctuation and plural."""
    words = _words(text)
    kept = [word for word in words if word not in _FILLER] or words
    return "".join(re.sub(r"(?<=\w\w)(es|s|e)$", "", word.replace("ies", "y")) for word in kept)


@cache
def _by_title() -> dict[str, Topic]:
    return {"".join(_words(topic.title)): topic for topic in all_topics()}


@cache
def _by_key() -> dict[str, Topic]:
    """Titles come before other words. Of two topics with one key, the first keeps it."""
    names = [(topic.title, topic) for topic in all_topics()]
    names += [(word, topic) for topic in all_topics() for word in topic.also]
    found: dict[str, Topic] = {}
    for name, topic in names:
        found.setdefault(_key(name), topic)
    return found


def _starting_with(key: str) -> list[Topic]:
    return _distinct(topic for each, topic in _by_key().items() if each.startswith(key))


def find_topic(text: str) -> Topic | None:
    """By a title, another word for it, or a start that only one topic has."""
    words, key, known = _words(text), _key(text), _by_key()
    unlabelled = _key(" ".join(word for word in words if word != "spell"))
    if found := _by_title().get("".join(words)) or known.get(key) or known.get(unlabelled):
        return found
    started = _starting_with(key)
    return started[0] if len(started) == 1 and len(key) >= _SHORTEST_START else None


def suggestions(typed: str) -> list[Topic]:
    """What it names, then those with a name that starts with it, then any that hold it."""
    key, spelt = _key(typed), "".join(_words(typed))
    found = [
        *filter(None, [find_topic(typed)]),
        *(topic for title, topic in _by_title().items() if title.startswith(spelt)),
        *_starting_with(key),
        *(topic for each, topic in _by_key().items() if key in each),
    ]
    return _distinct(found) or nearest(typed)


def nearest(text: str) -> list[Topic]:
    """Suggest topics for a typo, a question that names one, or the start of several."""
    key, known, words = _key(text), _by_key(), _words(text)

    def alike(cutoff: float) -> list[Topic]:
        return [known[each] for each in difflib.get_close_matches(key, known, _MOST_NEAR, cutoff)]

    spans = ((at, at + size) for size in (3, 2, 1) for at in range(len(words) - size + 1))
    runs = (" ".join(words[start:end]) for start, end in spans)
    named = [known[each] for each in map(_key, runs) if each in known]
    found = [*alike(0.82), *named, *(_starting_with(key) if key else ())]
    return _distinct(found or alike(0.75))[:_MOST_NEAR]


def _distinct(topics: Iterable[Topic]) -> list[Topic]:
    return list({topic.title: topic for topic in topics}.values())
