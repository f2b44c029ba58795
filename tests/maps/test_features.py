"""An import keeps the lights, costly regions, room keys, stairs and traps that the DM made."""

import pytest

from bot.maps.export import write_export
from bot.rules.grid.ground import Terrain
from bot.rules.model.light import Light
from tests.maps.files import DONJON_TABLE, donjon, foundry, line, read, uvtt, watabou


def marks(content, kind):
    found = read(content).encounter.marks.values()
    return {str(mark.at): mark.source or mark.text for mark in found if mark.kind == kind}


def lamp(x, y, squares=4):
    return {"position": {"x": x, "y": y}, "range": squares}


def test_a_universal_vtt_light_counts_from_the_origin_and_is_bright_for_half_its_range():
    content = uvtt(origin=(10, 20), lights=[lamp(11.5, 22.5), lamp(1, 1), {"range": "far"}])
    assert marks(content, "light") == {"B3": Light(bright=10, dim=10)}
    notes = read(content).notes
    assert "Left out: 1 light outside the map." in notes
    assert "Left out: 1 light with no place or range." in notes


def test_a_light_stays_on_its_own_side_of_an_off_grid_wall():
    content = uvtt(line_of_sight=[line(3.3, 0, 3.3, 3)], portals=[], lights=[lamp(3.2, 1.5)])
    assert list(marks(content, "light")) == ["C2"]


@pytest.mark.parametrize(
    ("light", "distance", "expected"),
    [
        ({"dim": 40, "bright": 20}, 5, Light(bright=20, dim=20)),
        ({"config": {"dim": 40, "bright": 20}}, 10, Light(bright=10, dim=10)),
        ({"dim": 0, "bright": 35}, 5, Light(bright=35)),
        ({"dim": 1, "bright": 0}, 5, Light(dim=5)),
        ({"rotation": 90, "config": {"dim": 30, "angle": 60}}, 5, Light(dim=30, direction=(-1, 0))),
    ],
)
def test_a_foundry_light_is_measured_in_the_scenes_units(light, distance, expected):
    grid = {"size": 100, "distance": distance}
    assert marks(foundry(grid=grid, lights=[{"x": 350, "y": 250} | light]), "light") == {
        "B2": expected
    }


@pytest.mark.parametrize(
    "light", [{"dim": 20, "hidden": True}, {"config": {"dim": 20, "negative": True}}, {"dim": -20}]
)
def test_a_foundry_light_that_is_off_or_sheds_darkness_is_named_as_left_out(light):
    imported = read(foundry(lights=[{"x": 350, "y": 250} | light]))
    assert not imported.encounter.marks
    assert any(note.startswith("Left out: 1 light") for note in imported.notes)


@pytest.mark.parametrize(
    "fields", [{"light": {"bright": 20, "dim": 40}}, {"brightLight": 20, "dimLight": 40}]
)
def test_a_foundry_token_keeps_its_torch(fields):
    (token,) = read(foundry(tokens=[{"x": 400, "y": 100} | fields])).encounter.tokens.values()
    assert token.light == Light(bright=20, dim=20)


@pytest.mark.parametrize("replacing", [False, True])
async def test_a_dark_scene_stays_bright_until_the_dm_presses_the_button(table, replacing):
    if replacing:
        await table.run("dm", "encounter start")
    answer = await table.upload(foundry(tokenVision=True, globalLight=False))
    if replacing:
        answer = await table.click("dm", answer, "Confirm")
    assert (await table.state()).settings.light == "bright"
    assert (await table.click("dm", answer, "Make it dark")).public == ""
    assert (await table.state()).settings.light == "dark"


async def test_a_lit_scene_with_no_lights_offers_no_darkness(table):
    answer = await table.upload(foundry(tokenVision=True, globalLight=True))
    assert answer.labels == ["Show the table"]


MUD = {"type": "modifyMovementCost", "system": {"difficulties": {"walk": 2}}}
BOX = {"type": "rectangle", "x": 200, "y": 100, "width": 300, "height": 300}


@pytest.mark.parametrize(
    ("shapes", "rows"),
    [
        ([BOX], [":::...", ":::...", ":::..."]),
        (
            [BOX, {"type": "circle", "x": 350, "y": 250, "radius": 60, "hole": True}],
            [":::...", ":.:...", ":::..."],
        ),
        ([BOX | {"y": 200, "height": 100, "rotation": 90}], [".:....", ".:....", ".:...."]),
        (
            [{"type": "polygon", "points": [200, 100, 520, 100, 200, 420]}],
            [":::...", "::....", ":....."],
        ),
    ],
)
def test_a_costly_region_is_difficult_terrain(shapes, rows):
    ground = read(foundry(regions=[{"shapes": shapes, "behaviors": [MUD]}])).encounter.ground
    difficult = ground.cells["kinds"] == Terrain.DIFFICULT
    assert ["".join(":" if cell else "." for cell in row) for row in difficult] == rows


@pytest.mark.parametrize(
    "fields",
    [
        {"behaviors": [{"type": "teleportToken"}]},
        {"behaviors": [MUD | {"disabled": True}]},
        {"elevation": {"bottom": 20}},
        {"shapes": [{"type": "cone"}]},
    ],
)
def test_any_other_region_is_named_as_left_out(fields):
    region = {"name": "Mire", "shapes": [BOX], "behaviors": [MUD]} | fields
    imported = read(foundry(regions=[region]))
    assert not imported.encounter.ground.cells["kinds"].any()
    assert "Left out: 1 region (“Mire”)." in imported.notes


def stocked_donjon(bleed=0):
    """A room, a trapped door, and a corridor with a pit, a mural and stairs."""
    row = [2, 4 | 0x80000, 4, 4, 4]
    blank = [[0] * (5 + bleed)] * bleed
    door = {"row": 0, "col": 1, "desc": "Iron Door", "trap": "Falling Block: DC 10 to find"}
    detail = {"monster": ["2 x Orc", "--", "Treasure: 5 gp"], "room_features": "A <@1> statue"}
    room = {"id": 1, "north": 0, "south": 0, "west": 0, "east": 0, "doors": {"east": [door]}}
    return {
        "cells": [*blank, [0] * bleed + row],
        "settings": {"bleed": bleed},
        "rooms": [None, room | {"contents": {"detail": detail}}],
        "stairs": [{"row": 0, "col": 4, "key": "down"}],
        "details": {"illumination": "Shadowy (candles every 20 ft.)"},
        "corridor_features": {
            "a": {"summary": "Spiked Pit", "detail": "Spiked Pit", "marks": [{"row": 0, "col": 2}]},
            "c": {"summary": "A faded mural", "detail": "A mural", "marks": [{"row": 0, "col": 3}]},
        },
    }


def test_a_donjon_dungeon_keeps_its_keys_stairs_and_traps_past_its_bleed():
    content = stocked_donjon(bleed=1)
    assert marks(content, "note") == {
        "C3": "Room 1: 2 x Orc; Treasure: 5 gp. A <\u200b@1> statue.",
        "I3": "A mural",
    }
    assert marks(content, "stairs") == {"K3": "down"}
    imported = read(content)
    assert [(z.name, str(z.at), z.size, z.hidden) for z in imported.encounter.zones.values()] == [
        ("Falling Block", "E3", 10, True),
        ("Spiked Pit", "G3", 10, True),
    ]
    assert imported.light_to_offer == "dim"


def test_an_imports_marks_and_traps_survive_an_export():
    encounter = read(stocked_donjon()).encounter
    again = read(write_export(encounter, {}))
    assert (again.encounter.marks, again.encounter.zones) == (encounter.marks, encounter.zones)
    assert again.notes == []


def test_traps_past_the_limit_become_notes():
    imported = read(donjon() | {"cells": [[4 | 0x80000] * 90]})
    assert (len(imported.encounter.zones), len(imported.encounter.marks)) == (80, 10)
    assert len({zone.name for zone in imported.encounter.zones.values()}) == 80


async def test_players_learn_nothing_of_keys_or_traps(table):
    await table.upload(stocked_donjon())
    told = [await table.run("dm", "encounter show"), await table.run("ann", "map")]
    for message in (message for answer in told for message in answer.messages if message.map):
        assert not message.map.known.zones
        assert all(mark.kind != "note" for mark in message.map.known.marks)
    assert not any(word in answer.text for answer in told for word in ("Orc", "Pit", "zone"))


async def test_a_walk_stops_on_an_imported_trap_without_naming_it(table):
    await table.upload(stocked_donjon())
    await table.run("dm", "encounter show")
    await table.run("ann", "place", name="Aria", at="I1")
    answer = await table.run("ann", "move", to="D1")
    assert (await table.tokens())["Aria"]["at"] == "F1"
    assert "Pit" not in answer.text


def test_a_donjon_table_keeps_its_stairs():
    assert marks(DONJON_TABLE, "stairs") == {"G5": "up"}


def test_a_watabou_dungeon_keeps_its_notes_and_stairs():
    content = watabou(door_type=8, notes=[{"text": "A key.", "pos": {"x": -3.5, "y": -0.5}}])
    assert marks(content, "note") == {"B2": "A key."}
    assert marks(content, "stairs") == {"D2": "down"}
