"""Every topic in its chapter, and the way to one from what was typed."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from bot.rules.effects import CONDITIONS, PASSING, TRAITS
from bot.rules.options import Edition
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
_FILLER = {"a", "an", "the", "of", "and", "rule", "rules", "for", "condition", "trait", "setting"}
_LONGEST_TYPED = 100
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
    }
    taken = {key: t for chapter in written for t in chapter.topics for key in _keys(t)}
    tabled = []
    for title, (kind, rows) in tables.items():
        topics = []
        for row in rows:
            # Flying keeps the word `fly`, so the spell is `Fly (spell)`.
            namesake = _key(row.title) in taken
            topics.append(replace(row, title=f"{row.title} ({kind})") if namesake else row)
            taken[_key(topics[-1].title)] = topics[-1]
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
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text[:_LONGEST_TYPED].casefold()))


def _key(text: str) -> str:
    """The same for any case, spacing, punctuation and plural."""
    words = _words(text)
    kept = [word for word in words if word not in _FILLER] or words
    return "".join(re.sub(r"(?<=\w\w)(es|s|e)$", "", word.replace("ies", "y")) for word in kept)


def _keys(topic: Topic) -> list[str]:
    return [_key(name) for name in (topic.title, *topic.also)]


@cache
def _by_key() -> dict[str, Topic]:
    return {key: topic for topic in reversed(all_topics()) for key in _keys(topic)}


def find_topic(text: str) -> Topic | None:
    """By a title, another word for it, or a start that only one topic has."""
    spelt = _words(text)
    exact = next((topic for topic in all_topics() if _words(topic.title) == spelt), None)
    keys = [_key(text), _key(re.sub(r"(?i)\bspell\b", "", text))]
    if found := exact or next(filter(None, map(_by_key().get, keys)), None):
        return found
    started = _distinct(t for key, t in _by_key().items() if keys[0] and key.startswith(keys[0]))
    return started[0] if len(started) == 1 and len(keys[0]) > 3 else None


def suggestions(typed: str) -> list[Topic]:
    """What it names, then titles and other words that start with it, then any that hold it."""
    key, topics = _key(typed), all_topics()
    found = _distinct(
        [
            *filter(None, [find_topic(typed)]),
            *(t for t in topics if _key(t.title).startswith(key)),
            *(t for t in topics if any(each.startswith(key) for each in _keys(t))),
            *(t for t in topics if any(key in each for each in _keys(t))),
        ]
    )
    return found or nearest(typed)


def nearest(text: str) -> list[Topic]:
    """For a slip of the thumb, the start of several topics, or a question with a topic in it."""
    key, known, words = _key(text), _by_key(), _words(text)
    runs = (" ".join(words[at : at + size]) for size in (3, 2, 1) for at in range(len(words)))
    keys = [
        *difflib.get_close_matches(key, known, _MOST_NEAR, cutoff=0.8),
        *(each for each in map(_key, runs) if each in known),
        *(each for each in reversed(known) if len(key) > 1 and each.startswith(key)),
    ] or difflib.get_close_matches(key, known, _MOST_NEAR, cutoff=0.6)
    return _distinct(known[each] for each in keys)[:_MOST_NEAR]


def _distinct(topics: Iterable[Topic]) -> list[Topic]:
    return list({topic.title: topic for topic in topics}.values())
