"""/rule, and its examples and figures against the bot itself."""

import pytest

from bot.views.rulebook.contents import all_topics

# What an example needs on the map beyond Aria at B4 and an Ogre at I3.
NEEDS = {
    "/grapple target:Ogre": ["/teleport H3 token:Aria"],
    "/mount target:Warhorse": ["/place Warhorse C4 side:party"],
    "/jump to:B4": ["/teleport B2 token:Aria"],
    "/move to:G7 token:Owl height:15": ["/place Owl B8"],
    "/move to:K9 token:Bulette mode:burrow height:-10": ["/place Bulette H8"],
}
LOOKS = {
    "/move to:toward C3": "would move",
    "/distance to:Ogre": "35 ft",
    "/move to:C3 G7 preview:true": "would move",
    "/encounter settings": "diagonals: standard",
    "/map style:text": "Round 1",
}
FOR_THE_OWNER = ("/move", "/jump", "/teleport", "/grapple", "/mount", "/prone", "/reaction")
FOR_THE_OWNER += ("/initiative", "/distance")


async def test_with_no_encounter_it_answers_on_the_defaults_in_private(table):
    message = await table.type("/rule stunned", "ann")

    assert message.private
    assert "2024" in message.text
    assert "can still move" in message.text
    assert await table.state() is None


async def test_it_follows_the_edition_and_settings_until_the_encounter_ends(table):
    await table.mill()
    await table.do("/encounter settings rules:2014 diagonals:alternating")

    assert "Speed 0" in (await table.type("/rule stunned", "ann")).text
    assert "5, 10, 5, 10" in (await table.type("/rule diagonals", "ann")).text

    await table.press(await table.type("/encounter end"), "Confirm")
    assert "can still move" in (await table.type("/rule stunned", "ann")).text


async def test_an_unknown_topic_offers_the_nearest_as_buttons(table):
    message = await table.type("/rule squeesing", "ann")

    assert message.private
    assert "Did you mean Squeezing?" in message.text
    assert (await table.press(message, "Squeezing", "ann")).text.startswith("**Squeezing**")


@pytest.mark.parametrize("typed", ["@everyone `**zq", "<@1>", "?!", "z" * 6000, "龍"])
async def test_nonsense_is_pointed_to_the_list_and_pings_nobody(table, typed):
    message = await table.type(f"/rule {typed}", "ann")

    assert message.text.startswith("There is no topic called")
    assert len(message.text) < 200
    assert "@everyone" not in message.text
    assert not message.pings
    assert "Opportunity attacks" in (await table.press(message, "Topics", "ann")).text


async def test_suggestions_start_with_the_lists_and_know_other_words(table):
    everything = await table.suggest("")

    assert everything[:5] == ["Topics", "Conditions", "Effects", "Spells", "Traits"]
    assert len(everything) == 25
    assert (await table.suggest("aoo"))[0] == "Opportunity attacks"
    assert {"Grappling", "Grappled", "Grappler"} <= set(await table.suggest("grap"))


async def test_every_example_works(table):
    await table.mill()
    for example in sorted({topic.example for topic in all_topics()} - {""}):
        is_hers = example.startswith(FOR_THE_OWNER) and "token:" not in example
        who, needs = "ann" if is_hers else "dm", NEEDS.get(example, [])
        if example in LOOKS:
            assert LOOKS[example] in (await table.type(example, who)).text
            continue
        if example.startswith("/cast"):  # as typed, it may first ask about an ally
            assert "would cast" in (await table.type(f"{example} preview:true", "ann")).text
            continue
        await table.do(*needs)
        await table.do(example, who=who)
        await table.do(*["/undo"] * (1 + len(needs)))


@pytest.mark.parametrize(
    ("topic", "claim", "setup", "move", "answer"),
    [
        ("pits", "10-ft ledge is 25 ft", ["/terrain clear C4 height:10"], "/move C4", "for 25 ft"),
        (
            "plant growth",
            "25 ft a square",
            ["/terrain rubble C4", "/zone add Plant Growth at:C4"],
            "/move e",
            "for 25 ft",
        ),
        (
            "standing up",
            "At Speed 25 it is 12 ft, leaving 13",
            ["/token edit Aria speed:25", "/prone token:Aria"],
            "/stand",
            "13 ft left",
        ),
        (
            "speed changes",
            "Speed 30 with Longstrider and Haste is 80",
            ["/condition add haste token:Aria", "/condition add longstrider token:Aria"],
            "/move e",
            "75 ft left",
        ),
        (
            "speed",
            "after 25 ft on foot, 5 ft of walking or 15 ft of flying",
            ["/token edit Aria speed:30, fly 40"],
            "/move 25ft s",
            "5 ft left (fly 15 ft)",
        ),
        (
            "hazards",
            "two squares of Spike Growth are 4d4",
            ["/zone add Spike Growth at:B4"],
            "/move 2e",
            "4d4 Piercing",
        ),
    ],
)
async def test_a_worked_figure_is_what_the_bot_charges(table, topic, claim, setup, move, answer):
    await table.mill()
    await table.do(*setup)

    assert claim in (await table.type(f"/rule {topic}")).text
    assert answer in (await table.type(move, "ann")).text.replace("**", "")
