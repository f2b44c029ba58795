"""From a file to a fight, and keeping it for later."""

import pytest

from tests.maps import files
from tests.maps.files import painting, saved

FIELD = saved(painting(600, 400))


async def test_an_import_is_the_dms_alone_until_it_is_shown(table):
    started = await table.upload(files.watabou(6), name="Crypt", rules="2014")
    placed = await table.run("dm", "place", name="Orc", at="A1")
    early = await table.run("ann", "place", name="Aria", at="B1")
    assert "1 door (1 secret)" in started.text
    assert (started.public, placed.public, early.public) == ("", "", "")
    assert "still preparing" in early.text

    shown = await table.click("dm", started, "Show the table")

    assert "“Crypt” on 7×3 squares, under the 2014 rules" in shown.public
    assert "secret" not in shown.text
    assert not shown.messages[0].map.known.for_dm
    assert "already" in (await table.run("dm", "encounter show")).text


async def test_a_text_map_is_shown_at_once_and_under_fog_its_doors_are_not_counted_aloud(table):
    started = await table.upload(files.TEXT_MAP, fog="on")
    assert "7×4 squares" in started.public
    assert "2 doors" in started.text
    assert "doors" not in started.public


async def test_over_a_running_encounter_the_file_is_read_first_and_confirm_works_once(table):
    await table.run("dm", "encounter start", width=5, height=5)
    running = await table.state()
    assert (await table.upload("##\n#")).labels == []
    assert "Only a DM" in (await table.upload(files.TEXT_MAP, who="ann")).text
    asked = await table.upload(files.TEXT_MAP)
    assert (asked.public, await table.state()) == ("", running)

    await table.click("dm", asked, "Confirm")
    replaced = await table.state()
    await table.click("dm", asked, "Confirm")

    assert (replaced.ground.width, await table.state()) == (7, replaced)
    await table.run("dm", "undo")
    assert await table.state() == running


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"url": "https://example.invalid/map.png"}, "fetches nothing"),
        ({"grid": "30x20"}, "grid is for a picture"),
        ({"width": 400, "height": 400}, "100,000"),
        ({"name": "@everyone"}, "cannot have"),
    ],
)
async def test_a_start_that_cannot_be_is_refused(table, options, cause):
    assert cause in (await table.run("dm", "encounter start", **options)).text
    assert await table.state() is None


async def test_an_unsure_grid_is_asked_for_and_can_be_corrected_around_tokens_and_doors(table):
    asked = await table.upload(FIELD)
    assert await table.state() is None
    await table.click("dm", asked, "12x8")
    await table.run("dm", "place", name="Aria", at="B2")
    await table.run("dm", "place", name="Ogre", at="K7")
    await table.run("dm", "wall add", area="D1:D2", edge="e", kind="door")

    corrected = await table.run("dm", "encounter grid", grid="100px")

    state = await table.state()
    assert (state.ground.width, state.header.artwork.square_width) == (6, 100)
    assert {name: t["at"] for name, t in (await table.tokens()).items()} == {
        "Aria": "B2",
        "Ogre": "E3",
    }
    assert {door.segment[0] for door in state.doors.values()} == {2}
    assert corrected.labels == ["Show the table"]


async def test_an_export_opens_in_another_channel_as_it_was(table):
    await table.click("dm", await table.upload(FIELD, width=6, height=4), "Show the table")
    await table.run("ann", "place", name="Aria", at="A1")
    await table.run("dm", "place", name="Goblin", at="E3", count=2, hidden=True)
    await table.run("dm", "turns start", mode="initiative")
    await table.run("ann", "move", to="C1")
    export = await table.export()

    table.channel = 2
    shown = await table.click("dm", await table.upload(export), "Show the table")

    assert await table.export() | {"header": None} == export | {"header": None}
    assert "**Aria** is up" in shown.public
    assert "Goblin" not in shown.public


async def test_the_library_is_each_users_own_and_keeps_artwork_past_its_channel(table):
    await table.upload(FIELD, grid="6x4")
    await table.run("dm", "encounter save", name="Ambush")
    await table.click("dm", await table.run("dm", "forget", what="channel"), "Confirm")
    assert await table.state() is None

    assert "no saved encounter" in (await table.run("ann", "encounter load", name="Ambush")).text
    assert (await table.run("dm", "encounter load", name="ambush")).public
    assert len((await table.export())["pictures"]) == 1
    await table.run("dm", "encounter forget", name="AMBUSH")
    assert await table.service.saved_encounters(1) == []


async def test_a_character_is_its_owners_to_save_and_to_have_forgotten(table):
    await table.run("dm", "encounter start")
    await table.run("dm", "place", name="Orc", at="C3")
    await table.run("ann", "place", name="Aria", at="A1", speed="40")
    assert "only your own" in (await table.run("ann", "character save", token="Orc")).text
    await table.run("ann", "character save")
    assert "Did you mean Aria" in (await table.run("ann", "character forget", name="Ari")).text

    asked = await table.run("ann", "forget", what="me")
    assert (await table.service.character(2, "aria")).speeds.walk == 40
    await table.click("ann", asked, "Confirm")

    assert await table.service.characters(2) == []


async def test_a_channel_is_forgotten_by_its_dm_or_a_manager_even_after_the_end(table):
    await table.run("dm", "encounter start")
    await table.click("dm", await table.run("dm", "encounter end"), "Confirm")
    answers = [await table.run(who, "forget", what="channel") for who in ("ann", "dm", "admin")]
    assert [answer.labels for answer in answers] == [[], ["Confirm"], ["Confirm"]]


async def test_a_loaded_import_has_no_gap_in_its_numbers_where_one_was_hidden(table):
    await table.run("dm", "encounter start", url="otfbm.io/5x5/A1-Goblin/C1-Goblin/E1-Goblin")
    await table.run("dm", "token edit", token="Goblin 2", hidden=True)
    await table.run("dm", "encounter save", name="Ambush")
    table.channel = 2

    await table.run("dm", "encounter load", name="Ambush")

    seen = [token for token in (await table.state()).tokens.values() if not token.hidden]
    assert [(t.name, t.label) for t in seen] == [("Goblin 1", "GO1"), ("Goblin 2", "GO2")]
