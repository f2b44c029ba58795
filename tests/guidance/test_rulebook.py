"""The topics themselves: all there, each found by the words for it, and short."""

import itertools
from typing import get_args, get_type_hints

import pytest
from msgspec.structs import asdict

from bot.game.dm.settings import setting_text
from bot.game.state.encounter import Settings
from bot.rules.model.modifiers import Effect
from bot.rules.srd.conditions import CONDITIONS, PASSING, TRAITS, in_edition
from bot.rules.srd.magic_items import MAGIC_ITEMS
from bot.rules.srd.spells import spells_of
from bot.views.rulebook.as_played import as_played
from bot.views.rulebook.contents import all_topics, find_topic, nearest, suggestions
from bot.views.rulebook.prose import entries, setting_meanings
from bot.views.rulebook.rows import effect_topics

CHOICES = {name: get_args(kind) for name, kind in get_type_hints(Settings).items()}
A_PHONE_SCREEN_OR_TWO = 1300


def said(topic, **settings):
    return as_played(find_topic(topic), Settings(**settings))


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("OA", "Opportunity attacks"),
        ("OAs", "Opportunity attacks"),
        ("AoO", "Opportunity attacks"),
        ("attacks of opportunity", "Opportunity attacks"),
        ("  opportunity-attack? ", "Opportunity attacks"),
        ("DIFFICULT TERRAIN", "Difficult Terrain"),
        ("diagonal", "Diagonals"),
        ("5-10-5", "Diagonals"),
        ("squeeze", "Squeezing"),
        ("fly", "Flying"),
        ("fly spell", "Fly (spell)"),
        ("grapples", "Grappling"),
        ("grappled", "Grappled"),
        ("shoves", "Shoving"),
        ("the cover rules", "Cover"),
        ("spikegrowth", "Spike Growth"),
        ("web spell", "Web"),
        ("spirit guard", "Spirit Guardians"),
        ("Land’s Stride", "Land’s Stride"),
        ("allies", "Sides"),
        ("condition", "Conditions"),
        ("traits", "Traits"),
        ("spell", "Spells"),
        ("rules", "Editions"),
    ],
)
def test_the_words_that_people_type_find_their_topic(typed, title):
    assert find_topic(typed).title == title


def test_every_title_and_other_word_leads_to_its_own_topic():
    astray = [
        (word, topic.title)
        for topic in all_topics()
        for word in (topic.title, *topic.also)
        if find_topic(word) is not topic
    ]
    assert astray == []


def test_every_button_names_a_topic_and_one_row_holds_them():
    titles = {topic.title for topic in all_topics()}

    assert {title for topic in all_topics() for title in topic.see} <= titles
    assert max(len(topic.see) for topic in all_topics()) <= 5


@pytest.mark.parametrize("edition", ["2024", "2014"])
@pytest.mark.parametrize(
    ("index", "table"),
    [
        ("conditions", CONDITIONS),
        ("effects", PASSING),
        ("traits", TRAITS),
        ("magic items", MAGIC_ITEMS),
    ],
)
def test_every_row_of_the_tables_is_listed_and_explained(index, table, edition):
    titles = find_topic(index).rules[0].text.removesuffix(".").split(", ")

    for title, row in zip(titles, table.values(), strict=True):
        assert in_edition(row, edition).summary in said(title, rules=edition)


def test_a_new_row_needs_no_other_entry():
    (topic,) = effect_topics({"cloud-walk": Effect("Drifts.")}, {"2024": "Spells"}, "/use {}")

    assert as_played(topic, Settings()).splitlines() == [
        "**Cloud Walk** (2024 rules)",
        "- Drifts.",
        "Type: `/use cloud-walk`",
        "-# SRD 5.2.1: Spells",
    ]


def test_nothing_is_written_about_a_row_that_is_gone():
    assert entries("rows").keys() <= {
        *CONDITIONS,
        *PASSING,
        *TRAITS,
        *MAGIC_ITEMS,
        *spells_of("2024"),
    }


def test_a_spell_is_described_from_its_zone_in_that_edition():
    assert all(
        spell.name in said("spells") for spell in spells_of("2024").values() if spell.effects
    )
    assert "A 20-ft radius, 40 ft high." in said("sleet storm")
    assert "A 40-ft radius, 20 ft high." in said("sleet storm", rules="2014")
    assert "for each square moved into or within it: 2d4 Piercing." in said("spike growth")


def test_every_value_of_every_setting_has_a_meaning_under_the_settings_name():
    for name, default in asdict(Settings()).items():
        values = CHOICES[name] or (default, 12)
        assert list(setting_meanings()[name]) == list(CHOICES[name] or ("0", "N"))
        for value in values:
            assert f"`{name}:{setting_text(value)}`: " in said(name, **{name: value})
    assert "skipped after 1.5 h." in said("skip", skip=1.5)


def test_every_line_holds_under_some_settings():
    for topic in all_topics():
        for line in (*topic.rules, *topic.rulings):
            assert all(value in CHOICES[name] for name, value in line.when), line
            assert not line.text.startswith("["), line


def test_every_topic_is_short_and_says_something_however_the_table_plays():
    for topic, rules, pick in itertools.product(all_topics(), CHOICES["rules"], range(4)):
        house = {name: values[pick % len(values)] for name, values in CHOICES.items() if values}
        text = as_played(topic, Settings(**house | {"rules": rules}))
        assert "\n- " in text
        assert len(text) <= A_PHONE_SCREEN_OR_TWO, topic.title


def test_a_house_setting_replaces_the_line_that_it_makes_untrue():
    assert "no extra cost" in said("passing")
    assert "no extra cost" not in said("passing", occupied="difficult")
    assert "no extra cost" not in said("passing", rules="2014")
    assert "you fall Prone" in said("sharing")
    assert "Prone" not in said("sharing", sharing="ignore")


def test_what_the_srd_leaves_open_is_marked():
    assert said("grid").endswith("-# SRD 5.2.1: Playing on a Grid")
    assert "Not in SRD 5.1, so a table ruling" in said("grid", rules="2014")
    assert said("pits").splitlines()[1] == "**Table rulings**"
    assert said("pits").endswith("SRD 5.2.1 leaves this to the table.")


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("oportunity atack", "Opportunity attacks"),
        ("frigthened", "Frightened"),
        ("how far can I jump", "Jumping"),
        ("can i move through allies", "Passing creatures"),
    ],
)
def test_a_typo_or_a_question_finds_its_topic(typed, title):
    assert find_topic(typed) is None
    assert nearest(typed)[0].title == title
    assert suggestions(typed)[0].title == title
