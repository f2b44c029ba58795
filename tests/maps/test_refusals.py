"""Whatever the file, the answer is a map or a clear refusal."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.game.errors import RefusedError
from bot.maps.avrae import read_summary
from bot.maps.export import write_export
from bot.rules.grid.board import board_of
from tests.maps import files
from tests.maps.bad_files import BAD_FILES
from tests.maps.files import read

quickly = settings(max_examples=60, deadline=None, derandomize=True, database=None)
NUMBERS = st.integers(-3, 700) | st.integers() | st.floats() | st.sampled_from([1e308, 1 << 70])
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.text(max_size=6) | st.sampled_from(["nan", "A1"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("xyc"), inner),
    max_leaves=4,
)
PICTURE = files.painting(48, 32)
DOCUMENTS = {
    "uvtt": files.uvtt(picture=files.saved(PICTURE)),
    "foundry": files.foundry(shiftX=0),
    "donjon": files.donjon(),
    "watabou": files.watabou(water=[{"x": -4, "y": -2}]),
    "minimal export": files.minimal_export(conditions=["prone"]),
    "export": json.loads(write_export(read(files.foundry()).encounter, {})),
}


def opens_or_is_refused(content, **request):
    """What opens must be fit to walk on, and must come back from its own export."""
    try:
        imported, cause = read(content, **request), None
    except RefusedError as refusal:
        cause = str(refusal)
    if cause is not None:
        assert 15 < len(cause) < 600
        return
    encounter = imported.encounter
    board_of(encounter.ground, encounter.doors.values()).passage(2)
    assert all(encounter.ground.holds(token.at) for token in encounter.tokens.values())
    assert read(write_export(encounter, imported.pictures)).encounter.ground == encounter.ground


def places_in(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(name):
    make, cause = BAD_FILES[name]
    with pytest.raises(RefusedError, match=cause):
        read(make())


@pytest.mark.parametrize("kind", DOCUMENTS)
@quickly
@given(st.data())
def test_json_with_any_value_changed_or_missing_opens_or_is_refused(kind, data):
    document = copy.deepcopy(DOCUMENTS[kind])
    for _ in range(data.draw(st.integers(1, 2))):
        places = list(places_in(document))
        holder, key = places[data.draw(st.integers(0, len(places) - 1))]
        if data.draw(st.integers(0, 5)):
            holder[key] = data.draw(NUMBERS | VALUES)
        else:
            del holder[key]
    opens_or_is_refused(json.dumps(document))


@pytest.mark.parametrize("form", ["PNG", "JPEG", "WEBP", "JSON"])
@quickly
@given(st.integers(0, 700), st.integers(0, 9), st.binary(max_size=4))
def test_a_file_with_any_bytes_changed_opens_or_is_refused(form, at, length, new):
    data = files.as_bytes(files.foundry()) if form == "JSON" else files.saved(PICTURE, form)
    opens_or_is_refused(data[:at] + new + data[at + length :], grid="3x2")


def text_made_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=1), max_size=40).map("".join)


@quickly
@given(text_made_of(*'.#:~+/ ,;\t\n\n\n12AB"', "F", "DST", "```", "~~~", "Hall", "#,#,#"))
def test_any_text_opens_or_is_refused(text):
    opens_or_is_refused(text)


@quickly
@given(text_made_of(*"//__-:*@$~?%", "a1", "c3", "zz99", "b0", "-d", "-s", "4x4", "0x0", "Gr", "L"))
def test_any_otfbm_address_opens_or_is_refused(path):
    opens_or_is_refused(f"https://otfbm.io/{path}")


@quickly
@given(text_made_of(*"x+-., ", "0", "3", "16", "999999", "px"))
def test_any_grid_option_opens_or_is_refused(grid):
    opens_or_is_refused(files.saved(PICTURE), grid=grid)


@quickly
@given(
    text_made_of("\n", "# ", " 7: ", "     - ", "Orc", " <None>", " <0/9 HP>", " (", ")", "Size: ")
)
def test_any_initiative_summary_is_read_or_refused(entries):
    try:
        roster = read_summary(f"Fight: 7 (round 1)\n====\n 9: Kit <Dead> \n{entries}")
    except RefusedError:
        return
    assert all(combatant.name for combatant in roster.combatants)
