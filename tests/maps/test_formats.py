"""Each outside format gives the walls, doors and tokens that its program shows."""

import json

import pytest

from bot.rules.grid.ground import Terrain
from bot.rules.model.size import Size
from tests.maps import files
from tests.maps.files import donjon, foundry, line, read, size_of, uvtt, watabou
from tests.maps.walking import separated_by


def tokens_of(content):
    return list(read(content).encounter.tokens.values())


@pytest.mark.parametrize("origin", [(0, 0), (2, 12), (-4, 1.5)])
def test_universal_vtt_counts_from_its_origin_and_starts_its_doors_closed(origin):
    imported = read(uvtt(origin=origin))
    assert imported.summary == "Universal VTT map: 6×3 squares, 2 walls, 1 door, 0 tokens."
    assert separated_by(imported.encounter, "C2", "D2") == "door"
    assert not imported.shown


def test_the_outline_of_an_object_is_a_wall():
    pillar = line(0, 0, 1, 0, 1, 1, 0, 1, 0, 0)
    assert separated_by(read(uvtt(objects_line_of_sight=[pillar])).encounter, "A1", "B1") == "wall"


def test_a_cropped_export_loses_the_doors_outside_it():
    imported = read(uvtt(portals=[{"bounds": line(30, 1, 30, 2)}]))
    assert imported.encounter.doors == {}
    assert "Left out: 1 door outside the map." in imported.notes


def test_a_portal_without_bounds_costs_only_itself():
    imported = read(uvtt(portals=[{"bounds": []}, {}, *uvtt()["portals"]]))
    assert len(imported.encounter.doors) == 1
    assert "Left out: 2 doors with no place given." in imported.notes


def test_portals_that_outline_one_door_are_one_group():
    sides = [(2.9, 1, 3.1, 1), (3.1, 1, 3.1, 2), (3.1, 2, 2.9, 2), (2.9, 2, 2.9, 1), (5, 0, 5, 1)]
    doors = read(uvtt(portals=[{"bounds": line(*side)} for side in sides])).encounter.doors
    *outline, apart = [door.group for door in doors.values()]
    assert (len(set(outline)), None in outline, apart) == (1, False, None)


def test_an_image_that_is_a_path_is_never_opened(tmp_path):
    (path := tmp_path / "hall.png").write_bytes(files.blank_png(120, 60))
    assert read(uvtt(image=str(path))).encounter.header.artwork is None


@pytest.mark.parametrize(
    "version",
    [
        {},
        {"grid": 100, "gridType": 1, "gridDistance": 5},
        {"padding": None},
        {"levels": [{"_id": "ground"}], "shiftX": 35},
    ],
)
def test_a_foundry_scene_loses_its_padding_in_every_version(version):
    encounter = read(foundry(**version)).encounter
    assert separated_by(encounter, "C2", "D2") == "door"
    assert [(t.name, str(t.at), t.side) for t in encounter.tokens.values()] == [
        ("Keeper", "C1", "enemies")
    ]


def test_a_padding_of_zero_is_a_real_value():
    scene = foundry(padding=0, walls=[{"c": [100, 0, 100, 300], "move": 1}])
    assert separated_by(read(scene).encounter, "A1", "B1") == "wall"


@pytest.mark.parametrize(
    ("wall", "parting", "windows"),
    [
        ({"move": 0, "sight": 20}, None, 0),
        ({"move": 20, "sight": 0}, "wall", 1),
        ({"move": 1, "sense": 1, "dir": 1}, "wall", 0),
        ({"move": 20, "door": 1, "ds": 1}, None, 0),
        ({"move": 20, "door": 2, "ds": 2}, "door", 0),
        ({"move": 20, "levels": ["attic"]}, None, 0),
    ],
)
def test_a_foundry_wall_blocks_by_its_move_field(wall, parting, windows):
    levels = [{"_id": "ground"}, {"_id": "attic"}]
    encounter = read(foundry(walls=[{"c": [500, 100, 500, 400]} | wall], levels=levels)).encounter
    assert (separated_by(encounter, "C2", "D2"), len(encounter.ground.windows)) == (
        parting,
        windows,
    )


def test_foundry_tokens_keep_size_side_and_secrecy_and_monsters_get_their_speed():
    bear, spy = tokens_of(
        foundry(
            tokens=[
                {"name": "Brown Bear", "x": 200, "y": 100, "width": 2, "disposition": 1},
                {"name": "<@1> `Spy`", "x": 710, "y": 290, "hidden": True, "disposition": 0},
                {"name": "In the padding", "x": 0, "y": 0},
            ]
        )
    )
    assert (bear.size, bear.side, bear.speeds.walk) == (Size.LARGE, "party", 40)
    assert (spy.name, str(spy.at), spy.side, spy.hidden) == ("1 Spy", "F3", "neutral", True)


def test_in_an_old_pack_a_later_line_of_the_same_scene_wins():
    scenes = [foundry(_id="a"), foundry(_id="b"), foundry(_id="a", width=800)]
    imported = read("\n".join(map(json.dumps, scenes)))
    assert size_of(imported) == (8, 3)
    assert "Left out: 1 other map in the file." in imported.notes


@pytest.mark.parametrize(("name", "width"), [("", 6), ("crypt", 8), ("Old", 7), ("old-CRYPT", 7)])
def test_the_encounters_name_picks_a_scene_from_a_pack(name, width):
    scenes = [foundry(), foundry(name="Old Crypt", width=700), foundry(name="Crypt", width=800)]
    imported = read("\n".join(map(json.dumps, scenes)), name=name)
    assert size_of(imported) == (width, 3)
    assert any("start again with name: “" in note for note in imported.notes)


@pytest.mark.parametrize(
    ("bit", "parting", "locked", "secret"),
    [
        (0x10000, None, False, False),
        (0x20000, "door", False, False),
        (0x40000, "door", True, False),
        (0x80000, "door", False, False),
        (0x100000, "door", False, True),
        (0x200000, "door", False, False),
    ],
)
def test_a_donjon_cell_is_four_squares_and_each_kind_of_door_holds(bit, parting, locked, secret):
    imported = read(donjon(bit))
    doors = imported.encounter.doors.values()
    assert size_of(imported) == (6, 6)
    assert separated_by(imported.encounter, "A3", "F4") == parting
    assert separated_by(imported.encounter, "A3", "A2") == "wall"
    assert (any(d.locked for d in doors), any(d.secret for d in doors)) == (locked, secret)


def test_a_donjon_table_keeps_its_rows_of_rock():
    imported = read(files.DONJON_TABLE)
    assert size_of(imported) == (10, 8)
    assert "2 doors (1 secret)" in imported.summary
    assert separated_by(imported.encounter, "C3", "G5") == "door"
    assert separated_by(imported.encounter, "C3", "C7") == "door"


@pytest.mark.parametrize("door_type", range(10))
def test_watabou_doors_are_closed_and_its_arches_and_stairs_open(door_type):
    imported = read(watabou(door_type))
    closed = door_type in (1, 4, 5, 6, 7)
    assert size_of(imported) == (7, 3)
    assert separated_by(imported.encounter, "A1", "G3") == ("door" if closed else None)
    assert ("1 secret" in imported.summary) == (door_type == 6)


def test_watabou_water_is_shallow():
    ground = read(watabou(water=[{"x": -4, "y": -2}])).encounter.ground
    assert ground.cells["kinds"][0, :3].tolist() == [0, Terrain.SHALLOWS, 0]


@pytest.mark.parametrize(
    ("path", "size"),
    [("", (10, 10)), ("5x7", (5, 7)), ("m3:q6", (17, 6)), ("M3:5X4", (17, 6)), ("3x3/4x2", (4, 2))],
)
def test_an_otfbm_map_runs_from_a1_to_the_far_corner_of_its_view(path, size):
    assert size_of(read(f"https://otfbm.io/{path}")) == size


def test_a_token_outside_the_map_aliass_window_brings_the_whole_map():
    imported = read("http://otfbm.io/30x20/C3:8x8/_B2B9/@c60/D4Mb-Aria/Z18Lr-OG1?a=1&cid=1&sid=2")
    assert (size_of(imported), len(imported.encounter.tokens)) == ((30, 20), 2)


@pytest.mark.parametrize(
    ("part", "name", "size"),
    [
        ("D4G-Kit", "Kit", Size.MEDIUM),
        ("D4Gr-Kit", "Kit", Size.GARGANTUAN),
        ("D4GY-Kit", "Kit", Size.GARGANTUAN),
        ("D4MGY-Kit", "Kit", Size.MEDIUM),
        ("d4l~3366FF-Half-orc_Kit~abc12~", "Half-orc Kit", Size.LARGE),
        ("D4T-Zo%C3%AB", "Zoë", Size.TINY),
    ],
)
def test_otfbm_tokens_are_imported(part, name, size):
    (token,) = tokens_of(f"otfbm.io/@c60/{part}/*c20rd5/a1$po")
    assert (token.name, str(token.at), token.size) == (name, "D4", size)


@pytest.mark.parametrize(
    ("walls", "parting"),
    [("_D1D4", "wall"), ("_-cbD1-dD4", "door"), ("_D1D2-sD4", "door"), ("_D1-oD4", None)],
)
def test_otfbm_walls_run_between_top_left_corners(walls, parting):
    assert separated_by(read(f"https://otfbm.io/6x3/{walls}").encounter, "C1", "D1") == parting


def test_what_an_otfbm_address_would_fetch_is_said_to_be_skipped():
    notes = " ".join(read("https://otfbm.io/5x5?bg=https://x.invalid/a&load=b").notes)
    assert "Skipped the bg= picture" in notes
    assert "walls and tokens may be missing" in notes


@pytest.mark.parametrize(
    "form",
    [
        "![map]({})",
        "[Map](<{}>)",
        "https://images-ext-1.discordapp.net/external/a_B-9/https/{bare}?format=webp&width=440",
    ],
)
def test_an_address_as_it_is_copied_from_a_message(form):
    copied = form.format(files.ADDRESS, bare=files.ADDRESS.removeprefix("https://"))
    assert read(copied) == read(files.ADDRESS)


def test_what_discords_link_would_have_loaded_is_said_to_be_skipped():
    link = "https://images-ext-2.discordapp.net/external/x/%3Fload%3Dm.json/https/otfbm.io/5x5"
    assert "Skipped load=" in read(link).notes[0]


def test_a_typo_in_a_wall_is_named_and_the_wall_goes_on():
    imported = read("otfbm.io/5x5/_B1B3,D3")
    assert imported.encounter.ground.walls.tolist() == [[1, 0, 1, 2], [1, 2, 3, 2]]
    assert "“,”" in imported.notes[0]


def test_walls_that_a_cropped_export_leaves_outside_are_counted():
    imported = read(files.uvtt(objects_line_of_sight=[files.line(7, 0, 9, 0, 9, 2)]))
    assert "Left out: 2 walls outside the map." in imported.notes
