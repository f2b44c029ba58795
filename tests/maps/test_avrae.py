"""Avrae's initiative summary, and what syncing makes of it."""

import pytest

from bot.game.errors import RefusedError
from bot.maps.avrae import has_ended, read_summary, read_turn_message, read_whole_summary


def summary(*entries, round_=2, title="Current initiative"):
    header = f"{title}: 14 (round {round_})"
    return "\n".join(["```md", header, "=" * len(header), *entries]) + "```"


DUMMY = "  20: DM <None> (map)"
MIRA = "  17: Mira Vale <18/24 HP, 5 temp> (AC 15, Bless [9 rounds], Location: C4 | Color: #36F)"
ONE = "# 14: GO1 <Bloodied> (Prone, Location: E5)"
TWO = "   7: GO2 <Healthy> "
FIGHT = summary(DUMMY, MIRA, ONE, TWO)


async def sync(table, text):
    asked = await table.run("dm", "Sync from Avrae", text=text)
    assert not asked.public
    return await table.click("dm", asked, "Confirm")


async def is_up(table):
    state = await table.state()
    return state.turns.round, [state.tokens[key].name for key in state.turns.up]


@pytest.mark.parametrize(
    "text",
    [FIGHT, FIGHT.replace("\n", "\r\n"), FIGHT[5:-3].strip(), " ".join(FIGHT[5:-3].split())],
)
def test_a_summary_is_read_however_it_was_pasted(text):
    assert [
        (each.name, each.initiative, each.is_up, each.at and str(each.at), each.conditions)
        for each in read_summary(text).combatants
    ] == [
        ("Mira Vale", 17, False, "C4", {}),
        ("GO1", 14, True, "E5", {"prone": 0}),
        ("GO2", 7, False, None, {}),
    ]


def test_groups_and_awkward_names_are_read():
    roster = read_summary(
        summary(
            "# 12: Raiders",
            "     - OR1 <Dead> (Location: AA12)",
            "     - OG1 <Healthy> (Size: L (Large) | Note: prone, (sort\nof) | Location: f2)",
            "  12: Rats (9 combatants)",
            "  -1: Tobb (the Bold) <0/31 HP> (AC 18)",
            title="Ford: dusk",
        )
    )
    orc, ogre, tobb = roster.combatants
    assert (roster.name, roster.folded[0].name) == ("Ford: dusk", "Rats")
    assert (orc.is_up, orc.conditions) == (True, {"dead": 0})
    assert (ogre.size, str(ogre.at), ogre.conditions) == ("large", "F2", {})
    assert (tobb.name, tobb.conditions) == ("Tobb (the Bold)", {"unconscious": 0})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Roll for initiative!", "not Avrae's initiative summary"),
        ("```Awaiting combatants...```", "no combatants yet"),
        (f"{FIGHT} ```-----COMBAT ENDED-----```", "has ended"),
    ],
)
def test_other_messages_are_refused(text, cause):
    with pytest.raises(RefusedError, match=cause):
        read_summary(text)


async def test_a_fight_is_taken_over_in_an_empty_channel_and_a_second_sync_finds_nothing(table):
    await sync(table, FIGHT)

    tokens = await table.tokens()
    assert {name: (t["at"], t["side"], t["conditions"]) for name, t in tokens.items()} == {
        "Mira Vale": ("C4", "party", []),
        "GO1": ("E5", "enemies", ["prone", "bloodied"]),
        "GO2": ("A1", "enemies", []),
    }
    assert await is_up(table) == (2, ["GO1"])
    assert "already agrees" in (await table.run("dm", "Sync from Avrae", text=FIGHT)).text
    assert "Only a DM" in (await table.run("ann", "Sync from Avrae", text=FIGHT)).text
    await table.run("dm", "turns next")
    assert await is_up(table) == (2, ["GO2"])


async def test_movement_is_kept_while_a_turn_goes_on_and_is_fresh_after_it(table):
    await sync(table, FIGHT)
    await table.run("dm", "move", to="1e", token="GO1")

    await sync(table, summary(MIRA, "# 14: GO1 <Bloodied> ", "   7: GO2 <Dead> "))
    tokens = await table.tokens()
    assert (tokens["GO1"]["at"], tokens["GO1"]["movement_spent"]) == ("F5", 20)
    assert "dead" in tokens["GO2"]["conditions"]

    await sync(table, summary(f"#{MIRA[1:]}", "  14: GO1 <Bloodied> ", TWO, round_=3))
    tokens = await table.tokens()
    assert (tokens["GO1"]["movement_spent"], tokens["GO2"]["conditions"]) == (0, [])
    assert await is_up(table) == (3, ["Mira Vale"])


async def test_tokens_are_matched_by_label_and_first_name_and_the_hidden_stay_hidden(table):
    await table.run("dm", "encounter start")
    await table.run("ann", "place", name="Mira", at="A1")
    await table.run("dm", "place", name="Goblin", at="H1", count=1)
    await table.run("dm", "place", name="Goblin", at="H8", count=1, hidden=True)

    synced = await sync(table, summary(MIRA, "# 15: GO2 <Healthy> (Location: J9)", f" {ONE[1:]}"))

    places = [(str(token.at), token.hidden) for token in (await table.state()).tokens.values()]
    assert places == [("C4", False), ("E5", False), ("J9", True)]
    assert await is_up(table) == (2, ["Goblin"])
    assert not any(secret in synced.public for secret in ("J9", "GO2", "15"))


@pytest.mark.parametrize("score", [9, 0])
async def test_a_tie_keeps_avraes_order(table, score):
    await table.run("dm", "encounter start")
    for name, at in (("Ash", "A1"), ("Birch", "C1"), ("Cedar", "E1")):
        await table.run("dm", "place", name=name, at=at)
    entries = ("#  {}: Cedar <None> ", "   {}: Ash <None> ", "   {}: Birch <None> ")
    await sync(table, summary(*(entry.format(score) for entry in entries)))
    turns = []
    for _ in range(4):
        turns.append(await is_up(table))
        await table.run("dm", "turns next")
    assert turns == [(2, ["Cedar"]), (2, ["Ash"]), (2, ["Birch"]), (3, ["Cedar"])]


async def test_a_location_in_a_wall_or_off_the_map_and_a_height_without_wings_are_left_out(table):
    await table.upload("..#\n...")
    await table.run("dm", "place", name="Ash", at="A1")
    entries = ("# 9: Ash <None> (Location: C1)", "  8: Elm <None> (Location: Z9 | Height: 20)")

    synced = await sync(table, summary(*entries))

    tokens = await table.tokens()
    assert (tokens["Ash"]["at"], tokens["Elm"]["elevation"]) == ("A1", 0)
    assert all(words in synced.text for words in ("no room at C1", "no room at Z9", "cannot fly"))


@pytest.mark.parametrize("score", [12, 1, 0, -1])
async def test_only_avraes_own_scores_and_combatants_are_said_to_be_from_avrae(table, score):
    await table.run("dm", "encounter start")
    for name, at in (("Ash", "A1"), ("Birch", "C1"), ("Mule", "E1")):
        await table.run("dm", "place", name=name, at=at)
    await table.run("dm", "initiative", token="Mule", value="30")

    synced = await sync(table, summary(f"# {score}: Birch <None> ", f"  {score}: Ash <None> "))

    assert f"from Avrae: Birch {score} and Ash {score}. Not in Avrae" in synced.public
    shown = (await table.run("ann", "turns show")).text.splitlines()[1:]
    assert [line.split()[0] for line in shown] == ["30", str(score), str(score)]


async def test_when_only_the_turn_has_moved_on_the_question_says_just_that(table):
    await sync(table, FIGHT)
    later = summary(MIRA, f" {ONE[1:]}", f"#{TWO[1:]}")
    asked = await table.run("dm", "Sync from Avrae", text=later)
    assert asked.text.splitlines()[1:] == ["Round 2: **GO2** is up. <@1>"]


def test_a_monster_whose_hit_points_are_shown_is_still_a_monster():
    (goblin,) = read_summary(summary("# 14: GO1 <-2/7 HP> (AC 15)")).combatants
    assert (goblin.is_player, goblin.conditions) == (False, {"dead": 0})


@pytest.mark.parametrize(
    ("extras", "effects"),
    [
        ("AC 15, Grappled by GO1 [2 rounds]", [("grappled", 0, "GO1")]),
        ("Grappled by GO1 (escape DC 12), Grappling Aria", [("grappled", 0, "GO1")]),
        ("Grappled (by GO1), Knocked Prone", [("grappled", 0, "GO1"), ("prone", 0, "")]),
        ("Grappled & Restrained - GO1", [("grappled", 0, "GO1"), ("restrained", 0, "")]),
        ("Blinded and Deafened (Sunburst)", [("blinded", 0, ""), ("deafened", 0, "")]),
        ("Rage (Bear), Concentrating on Web", [("raging", 0, ""), ("concentrating", 0, "")]),
        ("Prone and loving it, Immune to Prone", []),
        ("Grappled by Tobb (the Bold)", [("grappled", 0, "Tobb (the Bold)")]),
        ("Wildshape: Wolf, Blinded (Color Spray)", [("blinded", 0, "")]),
        ("Restrained (Web, DC 12), Rage", [("restrained", 0, ""), ("raging", 0, "")]),
        ("Frightened of Mira Vale", [("frightened", 0, "Mira Vale")]),
        ("Exhaustion (Level 3)", [("exhaustion", 3, "")]),
        ("exhausted 2, Hasted", [("exhaustion", 2, ""), ("haste", 0, "")]),
        ("Slow (Mastery), Not Prone, Poisoned Blade, Note: dazed, prone", []),
        ("Plan: hide | Location: C4 | Aim: wait, prone", []),
    ],
)
def test_effects_are_read_as_aliases_write_them(extras, effects):
    (combatant,) = read_summary(summary(f"# 14: Aria <Healthy> ({extras})")).combatants
    assert [(each.name, each.level, each.source) for each in combatant.effects] == effects


@pytest.mark.parametrize(
    "text",
    [FIGHT[:-20], FIGHT.replace("<Healthy>", "<Peachy>"), summary(ONE, TWO, "what?"), "```md```"],
)
def test_a_summary_that_nobody_confirms_must_be_read_whole(text):
    assert read_whole_summary(text) is None
    assert read_whole_summary(FIGHT).turn.name == "GO1"


def test_a_note_cannot_end_the_combat_or_pass_the_turn():
    turn = "**Initiative 3 (round 9)**: GO1 (<@1>)"
    assert not has_ended(summary("# 14: GO1 <Healthy> (-----COMBAT ENDED-----)"))
    assert read_turn_message(f"```md\nGO1 <Healthy>\n# a note\n{turn}\n```") is None


def test_a_turn_message_is_found_among_other_lines():
    message = read_turn_message(
        "GO3 has left.\n**Initiative -1 (round 4)**: Heroes (the Bold) (<@2>, <@!3>)\n"
        "```md\nAria <9/24 HP> (AC 15)\n* Prone\nBram Oak <Injured>```**Next up**: GO1 (<@1>)"
    )
    turn, names = message.turn, [each.name for each in message.combatants]
    assert (turn.round, turn.initiative, turn.name) == (4, -1, "Heroes (the Bold)")
    assert (names, message.users) == (["Aria", "Bram Oak"], (2, 3))
    assert read_turn_message("**Next up**: GO1 (<@1>)") is None


async def test_an_old_location_stays_behind_and_a_condition_given_here_stays(table):
    await sync(table, FIGHT)
    await table.run("dm", "move", to="1e", token="GO1")
    await table.run("dm", "condition add", condition="prone", token="GO2")

    await sync(table, summary(MIRA, ONE.replace("Prone, ", ""), TWO))

    tokens = await table.tokens()
    assert (tokens["GO1"]["at"], tokens["GO1"]["conditions"]) == ("F5", ["bloodied"])
    assert tokens["GO2"]["conditions"] == ["prone"]


async def test_following_is_offered_once_where_the_host_has_not_opted_in(table):
    refusal = await table.click("dm", await sync(table, FIGHT), "Follow Avrae")

    assert "FOLLOW_AVRAE=true" in refusal.text.replace("\\", "")
    assert (await table.state()).settings.follow == "off"
    assert "follow" not in (await sync(table, summary(MIRA, ONE, TWO, round_=3))).text
