"""One invented monster in each form that people hand in, and text that is no stat block."""

import json
import textwrap

import discord
import pytest
from msgspec.structs import replace

from bot.commands.core.slash_commands import embed_text
from bot.game.errors import RefusedError
from bot.maps.stat_blocks.creature import read_creatures
from bot.rules.model.area_action import AreaAction
from bot.rules.model.creature import Senses, Speeds

BITE = "Bite. Melee Weapon Attack: +7 to hit, reach 10 ft., one target. Hit: 9 (1d10 + 4) damage."
CLAW = "Claw. Melee Weapon Attack: +7 to hit, reach 5 ft., one target. Hit: 7 (1d6 + 4) damage."
BREATH = (
    "Sleet Breath (Recharge 5–6). It exhales in a 30-foot cone. Each creature there must make a "
    "DC 14 Dexterity saving throw, taking 21 (6d6) cold damage on a failure."
)
OLD = f"""Fen Drake
Large dragon, unaligned
Armor Class 16 (natural armor)
Hit Points 85 (10d10 + 30)
Speed 25 ft., fly 60 ft. (hover), swim 40 ft.
STR DEX CON INT WIS CHA
19 (+4) 8 (−1) 16 (+3) 5 (−3) 12 (+1) 7 (−2)
Damage Immunities cold, poison
Condition Immunities poisoned, prone
Senses blindsight 10 ft., darkvision 60 ft., passive Perception 11
Challenge 5 (1,800 XP)
Flyby. It provokes nothing as it flies away.
Actions
{BITE}
{CLAW}
{BREATH}
Slow. One creature is slowed.
"""
NEW_HEAD = """*Large Dragon, Unaligned*
**AC** 16 **Initiative** −1 (9)
**HP** 85 (10d10 + 30)
**Speed** 25 ft., Fly 60 ft. (hover), Swim 40 ft."""
NEW_LINES = """**Immunities** Cold, Poison; Poisoned, Prone
**Senses** Blindsight 10 ft., Darkvision 60 ft.; Passive Perception 11"""
NEW_ACTIONS = """***Bite.*** *Melee Attack Roll:* +7, reach 10 ft. *Hit:* 9 (1d10 + 4) damage.
***Claw.*** *Melee Attack Roll:* +7, reach 5 ft. *Hit:* 7 (1d6 + 4) damage.
***Sleet Breath (Recharge 5–6).*** *Dexterity Saving Throw:* DC 14, each creature in a 30-foot Cone.
*Failure:* 21 (6d6) Cold damage."""
NEW = f"""# Beasts of the fen

## Fen Drake
{NEW_HEAD}

|   |   | MOD | SAVE |   |   | MOD | SAVE |
|---|---|---|---|---|---|---|---|
| **Str** | 19 | +4 | +4 | **Dex** | 8 | −1 | −1 |

{NEW_LINES}
### Traits
***Flyby.*** It provokes nothing as it flies away.
### Actions
{NEW_ACTIONS}
"""
AS_JSON = {
    "name": "Fen Drake",
    "size": ["L"],
    "speed": {"walk": 25, "fly": {"number": 60, "condition": "(hover)"}, "swim": 40},
    "str": 19,
    "dex": 8,
    "senses": ["{@sense blindsight} 10 ft.", "darkvision 60 ft."],
    "conditionImmune": ["poisoned", "prone"],
    "trait": [{"name": "Flyby", "entries": ["It provokes nothing."]}],
    "action": [
        {"name": "Bite", "entries": ["{@atk mw} {@hit 7} to hit, reach 10 ft., one target."]},
        {"name": "Claw", "entries": ["{@atkr m} {@hit 7}, reach 5 ft."]},
        {
            "name": "Sleet Breath {@recharge 5}",
            "entries": [
                (
                    "{@actSave dex} {@dc 14}, each creature in a 30-foot {@variantrule "
                    "Cone [Area of Effect]|XPHB|Cone}. {@actSaveFail} "
                    "21 ({@damage 6d6}) Cold damage."
                )
            ],
        },
    ],
}


def avrae_embed():
    embed = discord.Embed(title="Fen Drake", description=NEW_HEAD)
    for name, value in (
        ("\u200b", "```\n       MOD SAVE\nSTR 19  +4  +4\nDEX  8  -1  -1\n```"),
        ("\u200b", NEW_LINES),
        ("Traits", "***Flyby.*** It provokes nothing as it flies away."),
        ("Actions", NEW_ACTIONS),
    ):
        embed.add_field(name=name, value=value)
    return embed_text(embed)


FORMS = {
    "2024 Markdown": NEW,
    "Avrae's embed": avrae_embed(),
    "wrapped as by a PDF": "\n".join(textwrap.fill(line, 45) for line in OLD.splitlines()),
    "one score name to a line": OLD.replace(
        "STR DEX CON INT WIS CHA", "STR\nDEX\nCON\nINT\nWIS\nCHA"
    ),
    "quoted, with colons": "".join(
        f"> {line}\n" for line in OLD.replace("Speed", "**Speed:**").splitlines()
    ),
    "in a code block, with CRLF": f"```\n{OLD}```".replace("\n", "\r\n\r\n"),
    "with no line breaks": OLD.replace("\n", " "),
    "words split by a PDF": OLD.replace("darkvision", "dark-\nvision")
    .replace("blindsight", "blind\xadsight")
    .replace("Recharge ", "Recharge\n"),
    "scores run together": NEW.replace("**Str** | 19 | +4", "S tr19+4"),
    "padded and coloured": OLD.replace("DC 14", "\x1b[1mDC\0 14\x1b[0m"),
    "under a badge": OLD.replace("Drake\n", "Drake\nLegacy\n"),
    "under a description": OLD.replace("Drake\n", "Drake (CR 5)\nIt waits in the reeds all day.\n"),
    "numbers before their words": OLD.replace("swim 40 ft.", "40 ft. swim")
    .replace("darkvision 60 ft.", "60 ft. darkvision")
    .replace("reach 10 ft.", "10 ft. reach"),
    "brackets and metres": OLD.replace("25 ft.", "25 ft. / 7.5 m")
    .replace(" (hover), swim", ", hover, swimming speed of")
    .replace("darkvision 60 ft.", "darkvision (60 ft.)"),
    "an older 5etools file": json.dumps(
        AS_JSON | {"speed": "25 ft., fly 60 ft. (hover), swim 40 ft."}
    ),
    "5etools": json.dumps({"monster": [AS_JSON]}),
    "a bare JSON list": json.dumps([AS_JSON]),
}


def read(text):
    (creature,) = read_creatures(text if isinstance(text, bytes) else text.encode())
    return creature


def test_a_2014_block_gives_everything_that_bears_on_position():
    token = read(OLD).token
    assert (token.name, token.size, token.reaches) == ("Fen Drake", "large", (5, 10))
    assert token.speeds == Speeds(walk=25, fly=60, swim=40, hover=True)
    assert (token.strength, token.dexterity, token.initiative_modifier) == (19, 8, -1)
    assert token.senses == Senses(blindsight=10, darkvision=60)
    assert (token.traits, token.immunities) == (("flyby",), ("poisoned", "prone"))
    assert token.own_actions == (
        AreaAction(name="Sleet Breath", shape="cone", size=30, save="Dexterity", dc=14, look="ice"),
    )


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_creature(form):
    assert read(FORMS[form]).token == read(OLD).token


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same_creature(encoding):
    assert read(OLD.encode(encoding)).token == read(OLD).token


def test_each_block_of_a_file_is_read_and_a_name_may_start_with_a_size():
    other = OLD.replace("Fen Drake", "Huge Giant Newt").replace(
        "Large dragon", "Medium swarm of Tiny beasts"
    )
    drake, newt = (each.token for each in read_creatures(f"{OLD}\n{other}".encode()))
    assert drake == read(OLD).token
    assert newt == replace(drake, name="Huge Giant Newt", monster="Huge Giant Newt", size="medium")


@pytest.mark.parametrize(
    "speeds",
    [
        "30 ft. (40 ft. in wolf form)",
        "30 ft., 40 ft. (wolf form only), Climb 30 ft. (wolf form only)",
    ],
)
def test_a_speed_of_another_form_is_left_out(speeds):
    assert read(f"Were\nMedium Humanoid, Evil\nSpeed {speeds}").token.speeds == Speeds(walk=30)


@pytest.mark.parametrize(
    ("line", "speeds", "note"),
    [
        ("30 ft. (swim 40 ft.)", Speeds(walk=30, swim=40), ""),
        ("30 ft. swim 40 ft.", Speeds(walk=30, swim=40), ""),
        ("30 ft., climb equal to its walking speed", Speeds(walk=30, climb=30), ""),
        ("30 ft. (climb 30 ft. in bear form)", Speeds(walk=30), ""),
        ("30 ft., Climb or Fly 20 ft.", Speeds(walk=30, climb=20), "may be Fly instead"),
        ("30 ft., fly very fast", Speeds(walk=30), "no Fly Speed"),
    ],
)
def test_a_speed_is_read_or_else_noted(line, speeds, note):
    creature = read(f"Newt\nSmall Beast, Unaligned\nSpeed {line}")
    assert (creature.token.speeds, note in " ".join(creature.assumed)) == (speeds, True)


def test_a_second_block_with_a_type_of_its_own_is_not_taken_for_part_of_the_first():
    other = OLD.replace("Fen Drake", "Huge Rig").replace("Large dragon", "Medium machine")
    drake, rig = (each.token for each in read_creatures(f"{OLD}\n{other}".encode()))
    assert (drake, rig.name, rig.size) == (read(OLD).token, "Huge Rig", "medium")


def test_a_labels_word_in_a_trait_is_no_label():
    trait = "Hunter. It senses with tremorsense 30 ft., and has no immunities to being charmed."
    token = read(f"Newt\nSmall Beast, Unaligned\nSpeed 5 ft.\n{trait}").token
    assert (token.senses, token.immunities) == (Senses(), ())


def test_a_senses_range_is_in_whole_feet():
    creature = read(OLD.replace("sight 10 ft.", "sight 3 m").replace("vision 60", "vision 1,000"))
    assert creature.token.senses == Senses(darkvision=1000)
    assert "no Blindsight, since I found no range in feet" in creature.assumed


@pytest.mark.parametrize("actions", ["2", "Multiattack. It makes two Claw attacks."])
def test_actions_that_are_only_counted_or_cut_off_leave_the_usual_reach(actions):
    assert read(f"{OLD[: OLD.index('Bite')]}{actions}").token.reaches == (5,)


def test_a_block_that_is_cut_short_says_what_was_assumed():
    creature = read(OLD[: OLD.index("STR")])
    assert (creature.token.strength, creature.token.reaches) == (10, (5,))
    assert all(word in " ".join(creature.assumed) for word in ("Strength", "reach 5 ft", "Senses"))


@pytest.mark.parametrize(
    ("text", "area"),
    [
        ("a 60-foot line that is 10 feet wide", {"shape": "line", "size": 60, "breadth": 10}),
        ("a 90-foot-long, 5-foot-wide Line", {"shape": "line", "size": 90}),
        (
            "a 20-foot-radius sphere on a point within 120 feet",
            {"shape": "sphere", "size": 20, "range": 120},
        ),
        (
            "a roar. Each creature within 15 feet of it is pushed 10 feet",
            {"shape": "emanation", "size": 15, "push": 10},
        ),
    ],
)
def test_the_shape_of_an_area(text, area):
    block = f"{OLD}Blast. It makes {text}, with a DC 12 Strength saving throw."
    assert read(block).token.own_actions[-1] == AreaAction(
        name="Blast", save="Strength", dc=12, **area
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Who is bringing snacks?", "no size or Speed"),
        ("", "no name, size or Speed"),
        (
            OLD.replace("Speed 25 ft., fly 60 ft. (hover), swim 40 ft.", "Speed 9 m"),
            "no Speed in feet",
        ),
        (OLD.replace("Speed 25", "Speed 2500"), "from 0 to 1,000"),
        ('{"monster": [{"name": "Big Drake", "_copy": {"name": "Fen Drake"}}]}', "_copy"),
        ('{"monster": [{"name": "Fen Drake", "size": 7, "speed": [1]}]}', "no size or Speed"),
        (OLD * 21, "the limit is 20"),
        ("x" * 600_000, "512 KiB"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_refused_with_the_cause(text, words):
    with pytest.raises(RefusedError, match=words):
        read(text)
