"""The export comes back whole, and its fixed fields are enough."""

import json

import pytest
from msgspec.structs import replace

from bot.cli import main
from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.state.encounter import Settings
from bot.maps.export import write_export
from bot.maps.pictures import digest_of, make_token_art
from bot.rules.grid.square import Square
from bot.rules.model.creature import Condition, TurnState
from bot.rules.model.zone import Zone
from tests.maps import files
from tests.maps.files import minimal_export, painting, read, saved, size_of


def fight():
    imported = read(files.ADDRESS, art=saved(painting(600, 300)))
    art = make_token_art(saved(painting(90, 90)))
    aria, brute = imported.encounter.tokens.values()
    held = (Condition("grappled", source=brute.id), Condition("exhaustion", level=2, rounds=3))
    aria = replace(aria, owner=7, art=digest_of(art), conditions=held, turn=TurnState(spent=7.5))
    encounter = replace(
        imported.encounter,
        settings=Settings(rules="2014", diagonals="exact"),
        tokens={aria.id: aria, brute.id: replace(brute, hidden=True)},
        zones={9: Zone(id=9, name="Web", shape="cube", size=10, at=Square(0, 0))},
    )
    return encounter, imported.pictures | {aria.art: art}


def test_an_export_comes_back_whole_with_its_pictures():
    encounter, pictures = fight()
    back = read(write_export(encounter, pictures))
    assert (back.encounter, back.pictures) == (encounter, pictures)


def test_the_fixed_fields_are_written():
    document = json.loads(write_export(*fight()))
    aria = {"name": "Aria", "at": "C1", "elevation": 0, "movement_spent": 7.5}
    assert document.items() >= {"format": 1, "round": 1, "width": 6, "height": 3}.items()
    assert document["tokens"][0].items() >= aria.items()
    assert document["tokens"][0]["conditions"] == ["grappled", "exhaustion"]


def test_the_fixed_fields_alone_make_an_encounter():
    imported = read(minimal_export(conditions=["Prone"], movement_spent=20, size=" Large "))
    (aria,) = imported.encounter.tokens.values()
    assert (size_of(imported), imported.encounter.turns.round) == ((8, 5), 3)
    assert (str(aria.at), aria.has("prone"), aria.turn.spent) == ("E1", True, 20)
    assert aria.size == "large"


def test_deleting_a_token_by_hand_leaves_no_reference_to_it():
    document = json.loads(write_export(*fight()))
    del document["tokens"][1]
    (aria,) = read(document).encounter.tokens.values()
    assert aria.sources_of("grappled") == []


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (minimal_export() | {"format": 2}, "format 2"),
        (minimal_export(at="Z9"), "no square of its 8×5 map"),
        (minimal_export(conditions=["pron"]), "in Aria.*Did you mean prone"),
        (minimal_export(size="big"), "in “Aria”.*big"),
        (minimal_export(movement_spent=-5), "movement_spent is -5"),
        (minimal_export(name="@everyone"), "cannot have “@”"),
    ],
)
def test_a_wrong_edit_is_named(document, cause):
    with pytest.raises(RefusedError, match=cause):
        read(document)


def test_an_export_that_would_be_too_large_gets_coarser_artwork(monkeypatch):
    imported = read(saved(painting(1200, 900), quality=95), grid="12x9")
    limit = len(write_export(imported.encounter, imported.pictures)) * 2 // 3
    monkeypatch.setattr(limits, "EXPORT_BYTES", limit)
    export = write_export(imported.encounter, imported.pictures)
    assert len(export) <= limit
    assert read(export).encounter.header.artwork is not None


def test_convert_shrinks_a_file_that_is_over_the_upload_limit(tmp_path, monkeypatch, capsys):
    source, target = tmp_path / "keep.dd2vtt", tmp_path / "keep.json"
    source.write_bytes(files.as_bytes(files.uvtt(picture=saved(painting(900, 450), "PNG"))))
    monkeypatch.setattr(limits, "UPLOAD_BYTES", source.stat().st_size // 2)
    assert main(["convert", str(source), "-o", str(target)]) == 0
    assert "6×3 squares, 2 walls, 1 door" in capsys.readouterr().out
    assert read(target.read_bytes()).encounter.header.artwork is not None


def test_convert_joins_a_scene_and_its_picture(tmp_path, capsys):
    scene, art, target = (tmp_path / name for name in ("scene.json", "art.jpg", "tower.json"))
    scene.write_bytes(files.as_bytes(files.foundry()))
    arguments = ["convert", str(scene), "--art", str(art), "-o"]
    assert main([*arguments, str(target)]) == 2
    assert f"Cannot read {art}" in capsys.readouterr().err

    art.write_bytes(saved(painting(600, 300)))
    assert main([*arguments, str(art)]) == 2
    assert main([*arguments, str(target)]) == 0
    assert read(target.read_bytes()).encounter.header.artwork is not None


@pytest.mark.parametrize(
    ("output", "cause"), [("field.jpg", "overwrite"), ("a.json", "It may be 6x4. Add --grid")]
)
def test_convert_says_what_it_needs(tmp_path, capsys, output, cause):
    (source := tmp_path / "field.jpg").write_bytes(picture := saved(painting(300, 200)))
    assert main(["convert", str(source), "-o", str(tmp_path / output)]) == 2
    assert cause in capsys.readouterr().err
    assert source.read_bytes() == picture


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        ({"speed": 40}, "not understood: “speed”"),
        ({"size": "huge", "at": "H1"}, "over the edge: Aria"),
        ({"elevation": -10}, "In rock or over the edge: Aria"),
    ],
)
def test_a_doubtful_edit_is_pointed_out(edit, note):
    assert note in "".join(read(minimal_export(**edit)).notes)


def test_a_field_set_to_null_is_left_at_its_default():
    emptied = minimal_export(conditions=None, elevation=None, movement_spent=None)
    assert read(emptied) == read(minimal_export())
    assert read(emptied).notes == []


def test_the_commas_that_deleting_last_lines_leaves_are_forgiven():
    clean = minimal_export(name="Aria ,]")
    assert read(json.dumps(clean).replace("}]}", ",},\n ] ,}")) == read(clean)
