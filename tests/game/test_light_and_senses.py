"""Typing lights, senses and species, and what the table is then shown."""

import pytest

from bot.game.errors import RefusedError
from bot.game.parsing.light_and_senses import read_light, read_senses
from bot.maps.document import read_documents
from bot.maps.export import write_export
from bot.maps.export_reader import read_export
from bot.rules.model.creature import Senses

DARK = "fog:on light:dark"
HALL = "a . . . . . . . . . . . . . . . . . . ."


@pytest.mark.parametrize(
    ("text", "bright", "dim"),
    [
        ("TORCH", 20, 20),
        ("a lantern", 30, 30),
        ("Lantern, Bullseye", 60, 60),
        ("hood down", 0, 5),
        ("light", 20, 20),
        ("15 ft", 15, 15),
        ("dim 10", 0, 10),
        ("15 ft bright, 30 ft dim", 15, 30),
    ],
)
def test_a_light_is_read_by_name_or_in_feet(text, bright, dim):
    light = read_light(text, "2024")
    assert (light.bright, light.dim) == (bright, dim)


def test_a_light_is_that_of_the_edition():
    assert [read_light("produce flame", rules).bright for rules in ("2024", "2014")] == [20, 10]


@pytest.mark.parametrize("text", ["-5", "2.5", "5000", "2 torches", "torch east", "1 2 3", "?"])
def test_what_is_no_light_is_refused(text):
    with pytest.raises(RefusedError):
        read_light(text, "2024")


@pytest.mark.parametrize(
    "text",
    [
        "darkvision 60, blindsight 10",
        "Senses Blindsight 10 ft. (blind beyond), Darkvision 60 ft.; Passive Perception 14",
        "60ft dark vision and 10' blindsight",
    ],
)
def test_senses_are_read_as_a_stat_block_or_a_player_writes_them(text):
    assert read_senses(text) == {"darkvision": 60, "blindsight": 10}


@pytest.mark.parametrize("text", ["darkvision", "60", "smell 30", "darkvision 60 70"])
def test_what_is_no_list_of_senses_is_refused(text):
    with pytest.raises(RefusedError):
        read_senses(text)


@pytest.mark.parametrize(("rules", "speed", "darkvision"), [("2024", 30, 120), ("2014", 25, 60)])
def test_a_species_is_that_of_the_edition(table, rules, speed, darkvision):
    table.draw(HALL, f"rules:{rules}", a="Aria species:dwarf senses:blindsight 10")
    assert table["Aria"].speeds.walk == speed
    assert table["Aria"].senses == Senses(darkvision=darkvision, blindsight=10)


def test_a_new_species_replaces_only_what_the_old_one_gave(table):
    table.draw(HALL, a="Aria species:halfling traits:cunning-action speed:30, fly 20")
    assert table["Aria"].traits == ("halfling-nimbleness", "cunning-action")
    table.does("dm", "/token edit Aria species:goliath")
    aria = table["Aria"]
    assert (aria.traits, aria.speeds.walk, aria.speeds.fly) == (("cunning-action",), 35, 20)


def test_a_walk_with_a_torch_stops_when_the_light_reaches_an_enemy(table):
    table.draw(HALL, DARK, a="Aria owner:ann light:torch").does("dm", "/place Zombie L1")
    assert "Now in sight: Zombie" in table.does("ann", "/move G1").public
    assert table.at("Aria") == "D1"


def test_a_fixed_light_shows_who_stands_in_it_until_it_is_removed(table):
    table.draw(HALL, DARK).does("dm", "/place Zombie R1")
    assert "Now in sight: Zombie" in table.does("dm", "/mark add light T1 feet:5").public
    assert "No longer in sight: Zombie" in table.does("dm", "/mark remove T1").public
    assert "Only a DM" in table.refused("ann", "/mark add light A1")


def test_a_light_that_the_party_cannot_see_is_kept_from_it(table):
    table.draw("a . # . .", DARK)
    for line in ("/mark add light E1", "/mark remove E1"):
        assert table.does("dm", line).public == ""
        assert table.ann("/map").messages[0].map.known.marks == ()


def test_distance_counts_light_from_a_bearer_that_the_party_cannot_see(table):
    table.draw(HALL, DARK).does("dm", "/place Zombie R1", "/place Orc T1 hidden:true light:torch")
    table.does("dm", "/condition add invisible token:Orc")
    assert "Zombie" not in table.ann("/token list")
    table.does("dm", "/token edit Orc hidden:false")
    assert "Orc" not in table.ann("/token list")
    assert "In line of sight" in table.ann("/distance Zombie")


def test_the_table_is_not_told_where_an_enemy_goes_in_the_dark(table):
    table.draw(HALL, DARK, a="Aria owner:ann light:candle").does("dm", "/place Orc C1")
    told = table.does("dm", "/move H1 token:Orc").public
    assert "No longer in sight: Orc" in told
    assert "H1" not in told


def test_a_hiding_token_keeps_its_turn_and_provokes_only_blindsight(table):
    table.draw("o a . . .\nw . . . .", "fog:on", w="Bat").order("Aria", "Orc", "Bat")
    table.does("ann", "/condition add hiding", "/move E1 route:cheapest")
    assert table.up == ["Aria"]
    assert [attack.attacker for attack in table.state.attacks.values()] == [table["Bat"].id]


@pytest.mark.parametrize("line", ["/move B1", "/move B1 token:Aria", "/help", "/token list"])
def test_a_player_whose_token_is_hidden_is_told_so(table, line):
    table.draw(HALL).does("dm", "/token edit Aria hidden:true")
    assert "A DM has hidden your token" in table.refused("ann", line)
    assert "hidden" not in table.refused("bob", line)


def test_lights_and_marks_come_back_from_an_export(table):
    table.draw(HALL, DARK, a="Aria light:bullseye east").does("dm", "/mark add light T1")
    (document,) = read_documents(write_export(table.state, {}))
    loaded, saved = read_export(document).encounter, table.state
    assert (loaded.marks, loaded.tokens, loaded.settings) == (
        saved.marks,
        saved.tokens,
        saved.settings,
    )


def names_in_sight(table):
    return {token.name for token in table.ann("/map").messages[0].map.known.tokens.values()}


@pytest.mark.parametrize(
    "line",
    [
        "/cast Light",
        "/cast Light at:B1",
        "/cast Dancing Lights at:C1 G1",
        "/cast Daylight at:B1",
        "/cast Darkvision",
        "/zone add Light at:B1",
    ],
)
def test_a_spell_of_light_or_sight_shows_who_was_in_the_dark(table, line):
    table.draw(HALL, DARK).does("dm", "/place Zombie H1")
    assert "Now in sight: Zombie" in table.does("ann", line).public


def test_a_spell_that_needs_sight_goes_by_the_casters_own_senses(table):
    table.draw("a . . . .\nb . . . .", "light:dark", b="Bram owner:bob species:dwarf")
    assert "too dark" in table.refused("ann", "/cast Misty Step at:E1")
    table.does("bob", "/cast Misty Step at:E2")


def test_darkness_ends_a_light_spell_that_shines_on_it_and_daylight_ends_darkness(table):
    table.draw("a . . . . . . . . . . . . . . . . . . .\nb" + " ." * 19, "light:dark")
    table.does("bob", "/cast Light", "/token edit Bram light:torch")
    table.does("ann", "/cast Darkness at:M1")
    assert table["Bram"].has("light")
    table.does("ann", "/cast Darkness at:L1")
    assert (table["Bram"].has("light"), table["Bram"].light.name) == (False, "Torch")
    assert "Darkness ends" in table.does("bob", "/cast Daylight at:C1").public
    assert [zone.name for zone in table.state.zones.values()] == ["Daylight"]


@pytest.mark.parametrize(
    "line", ["/cast See Invisibility token:Aria", "/condition add faerie fire token:Stalker"]
)
def test_an_invisible_stalker_is_off_the_players_map_until_magic_shows_it(table, line):
    table.draw(HALL, "fog:on").does("dm", "/place Stalker F1 monster:Invisible Stalker size:medium")
    assert names_in_sight(table) == {"Aria"}
    table.does("dm", line)
    assert names_in_sight(table) == {"Aria", "Stalker"}
