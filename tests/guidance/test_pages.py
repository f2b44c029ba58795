"""The rules page is current, and what the guides say can be typed."""

import re

import pytest

from bot.game import limits
from bot.views.rulebook.prose import setting_meanings
from scripts import rules_page

DOCS = rules_page.PAGE.parent


def read(name):
    return (DOCS / name).read_text(encoding="utf-8")


def fenced(text):
    return [line for block in text.split("```")[1::2] for line in block.strip().splitlines()]


def test_the_rules_page_is_current():
    assert read("rules.md") == rules_page.page(), "Run: python -m scripts.rules_page"


def test_the_rules_page_credits_both_srds_and_its_links_have_headings():
    page = rules_page.page()
    headings = re.findall(r"^#+ (.+)", page, re.MULTILINE)
    anchors = [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]

    assert page.count("Creative Commons Attribution 4.0 International License") == 2
    assert len(set(anchors)) == len(anchors)
    assert set(re.findall(r"\]\(#([^)]+)\)", page)) <= set(anchors)


async def test_the_dms_guides_play_from_top_to_bottom(table):
    for line in fenced(read("dms.md") + read("dungeons.md")):
        if line == "/map private:true":
            assert (await table.type(line)).map.known.for_dm
        else:
            await table.do(line)

    assert len((await table.state()).tokens) == 6


async def test_the_players_guide_plays(table):
    guide = read("players.md")
    await table.mill()
    await table.do("/place Goblin H6", "/token remove Aria")
    await table.do(*fenced(guide), "/teleport A5", who="bob")
    looks = {"/range": "ft left", "/distance": "reach", "/map": "Round", "/log": "Cora"}
    looks |= {
        "preview:true": "would move",
        "to:toward": "would move",
        "/rule": "Prone",
        "/help": "Cora",
    }
    lines = re.findall(r"`(/[^`]+)`", "".join(re.findall(r"^\|.*", guide, re.MULTILINE)))

    for line in lines:
        if look := next((looks[word] for word in line.split() if word in looks), None):
            assert look in (await table.type(line, "bob")).text
        else:
            await table.do(line, *["/undo"] * line.startswith("/move"), who="bob")
    assert len(lines) > 12


def test_the_dms_guide_has_every_setting_with_its_values():
    rows = dict(re.findall(r"^\| (\w+) \| (`.*?) \|", read("dms.md"), re.MULTILINE))

    assert {name: re.findall(r"`(\w+)`", values) for name, values in rows.items()} == {
        name: [value for value in meanings if value != "N"]
        for name, meanings in setting_meanings().items()
    }


@pytest.mark.parametrize(
    "phrase",
    [
        "{MAP_SIDE} squares a side, {MAP_SQUARES:,} in all; heights within {HEIGHT:,} ft",
        "{WALLS:,} pieces, {WALL_LENGTH:,} squares long",
        "{TOKENS} on a map, {TOKENS_AT_ONCE} in one `/place`, {FOG_VIEWERS} in the party",
        "{ZONES} zones; {RULINGS} waiting",
        "{FEET:,} for a speed, allowance, push or zone; {REACH} for a reach",
        "{FEET:,} for a light or a sense",
        "Marks | {MARKS:,} on a map",
        "{DASHES} Dashes a turn; {ORDERS} orders",
        "{ROUTE_PARTS} parts and {ROUTE_TEXT} characters",
        "{NAME} characters in a name, {NOTE} in a note, {NARRATION} in narration",
        "{SAVED_ENCOUNTERS} saved encounters and {SAVED_CHARACTERS} characters",
        "; {gibibytes:g} GiB a server",
        "last {JOURNAL_ENTRIES:,} changes",
        "last {OPEN_ATTACKS} opportunity attacks",
    ],
)
def test_the_dms_guide_states_the_limits_that_the_bot_keeps(phrase):
    assert phrase.format(**vars(limits), gibibytes=limits.SERVER_BYTES / 2**30) in read("dms.md")
