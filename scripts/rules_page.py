"""`python -m scripts.rules_page` rewrites docs/rules.md from the topics that /rule answers with."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from bot.views.rulebook.contents import chapters
from bot.views.rulebook.prose import setting_meanings
from bot.views.rulebook.topic import BOOK_TITLES, Chapter, Line, Topic

_ROOT = Path(__file__).parents[1]
PAGE = _ROOT / "docs" / "rules.md"
_INTRODUCTION = """\
# How the bot rules

**2024** is SRD 5.2.1, the default, and **2014** is SRD 5.1. A line holds in both unless it is
marked. A *table ruling* is the bot's answer where the SRD gives none. In Discord, `/rule` shows any
one topic as your encounter plays it.

This page is generated from `bot/views/rulebook/` by `python -m scripts.rules_page`.
"""


def page() -> str:
    lines = [_INTRODUCTION, *map(_contents, chapters()), "- [Every setting](#every-setting)", ""]
    for chapter in chapters():
        lines += [f"## {chapter.title}", ""]
        if chapter.index:
            lines += [*(line.text for line in chapter.index.rules[1:]), ""]
            lines += ["| Name | What it does | Source |", "|---|---|---|"]
            lines += [*map(_row, chapter.topics), ""]
        else:
            lines += (line for topic in chapter.topics for line in _section(topic))
    lines += [
        "## Every setting",
        "",
        "`/encounter settings` changes them. Defaults come first.",
        "",
    ]
    lines += ["| Setting | Meaning |", "|---|---|", *_setting_rows(), ""]
    return "\n".join([*lines, "## Attribution", "", _attribution(), ""])


def _link(title: str) -> str:
    return f"[{title}](#{re.sub(r'[^a-z0-9-]', '', title.lower().replace(' ', '-'))})"


def _contents(chapter: Chapter) -> str:
    topics = ", ".join(_link(topic.title) for topic in chapter.topics)
    return f"- {_link(chapter.title)}" + ("" if chapter.index else f": {topics}")


def _marked(line: Line) -> str:
    marks = (value if name == "rules" else f"`{name}:{value}`" for name, value in line.when)
    return f"**{', '.join(marks)}:** {line.text}" if line.when else line.text


def _bullets(lines: Iterable[Line]) -> list[str]:
    bullets = [f"- {_marked(line)}" for line in lines]
    return [*bullets, ""] if bullets else []


def _section(topic: Topic) -> Iterator[str]:
    yield from (f"### {topic.title}", "")
    if topic.srd:
        yield from (f"*{_source(topic)}*", "")
    yield from _bullets(topic.rules)
    if topic.rulings:
        yield from (f"Table ruling{'s' * (len(topic.rulings) > 1)}:", "", *_bullets(topic.rulings))
    ending = [_settings(topic), topic.example and f"Example: `{topic.example}`"]
    if any(ending):
        yield from (" ".join(filter(None, ending)), "")


def _row(topic: Topic) -> str:
    rulings = (f"*Table ruling:* {_marked(line)}" for line in topic.rulings)
    lines = filter(None, [*map(_marked, topic.rules), *rulings, _settings(topic)])
    return f"| {topic.title} | {'<br>'.join(lines)} | {_source(topic) or 'Table ruling'} |"


def _settings(topic: Topic) -> str:
    names = ", ".join(f"`{name}`" for name in topic.settings)
    return names and f"[Setting{'s' * (len(topic.settings) > 1)}](#every-setting): {names}."


def _source(topic: Topic) -> str:
    sections = [topic.srd.get(edition) for edition in BOOK_TITLES]
    if len(set(sections)) == 1:
        return f"Both SRDs: {sections[0]}." if topic.srd else ""
    return " ".join(
        f"{edition}: {section or 'not in the SRD, so a table ruling'}."
        for edition, section in zip(BOOK_TITLES, sections, strict=True)
    )


def _setting_rows() -> Iterator[str]:
    for name, meanings in setting_meanings().items():
        yield from (f"| `{name}:{value}` | {meaning} |" for value, meaning in meanings.items())


def _attribution() -> str:
    """The statements that the licence asks for, which must stay word for word."""
    paragraphs = (_ROOT / "NOTICE").read_text(encoding="utf-8").strip().split("\n\n")
    statements = [text for text in paragraphs if text.startswith("This work includes")]
    return "\n\n".join(["This page rewords and abridges parts of both SRDs.", *statements])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
