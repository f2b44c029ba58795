"""Choosing a scene of a Foundry pack or adventure, and naming files that the bot does not read."""

import json

import pytest

from bot.commands.core import dispatch
from bot.game.errors import RefusedError
from tests.maps.files import foundry, minimal_export, read, size_of

MANOR = "The Old Manor on the Hill – "
SCENES = [
    foundry(name=f"{MANOR}{room}", width=width)
    for room, width in [("Ballroom", 500), ("Stable Yard", 600), ("Stable Loft", 700)]
]
PACK = "\n".join(map(json.dumps, SCENES))


async def choose(table, answer, label):
    message = answer.messages[-1]
    offer = next(choice.offer for choice in message.menu.choices if choice.label == label)
    reply = await dispatch.run_offer(
        table.service, table.call("dm"), message.id, message.offers.index(offer)
    )
    return type(answer)(reply)


async def test_a_scene_opens_by_a_full_name_too_long_for_an_encounter(table):
    assert "7×3" in (await table.upload(PACK, name=f"{MANOR}Stable Loft")).text


@pytest.mark.parametrize("name", ["Cellar", "Stable", "room", f"{MANOR}Stable Lofts", "?"])
def test_a_name_that_fits_no_scene_or_several_opens_none(name):
    with pytest.raises(RefusedError, match=r"nothing was opened.*Stable Loft"):
        read(PACK, name=name)


async def test_after_a_wrong_name_a_scene_is_chosen_from_a_menu_with_the_same_settings(table):
    answer = await table.upload(PACK, name="Cellar", fog="on", rules="2014")
    assert await table.state() is None
    await choose(table, answer, f"{MANOR}Stable Yard")
    state = await table.state()
    assert (state.ground.width, state.settings.fog, state.settings.rules) == (6, "on", "2014")


async def test_with_no_name_the_first_scene_opens_and_the_others_are_in_a_menu(table):
    answer = await table.upload(PACK)
    assert (answer.public, (await table.state()).ground.width) == ("", 5)
    await table.click("dm", await choose(table, answer, f"{MANOR}Stable Loft"), "Confirm")
    assert (await table.state()).ground.width == 7


def test_an_adventure_opens_its_scenes():
    adventure = {"_id": "a", "name": "Manor", "actors": [], "scenes": SCENES}
    assert size_of(read(json.dumps(adventure, indent=2), name="loft")) == (7, 3)
    assert size_of(read(adventure | {"scenes": SCENES[1:2]}, name="Session 4")) == (6, 3)


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ({"walls": [{"wallSection": "0 0 150 0", "type": 0}], "grid": "1 1"}, "for Roll20"),
        ('!dungeonalchemist {"walls": []}', "for Roll20"),
        ({"tilewidth": 32, "layers": [], "width": 4, "height": 4}, "a Tiled map"),
        ({"name": "Manor", "actors": [], "scenes": []}, "adventure with no scene"),
        ({"name": "Orc", "type": "npc", "img": "orc.png", "items": []}, "a Foundry actor"),
        (b"\0\1scenes\x57\xfb\x80\x8b\x24\x75\x47\xdb", "Foundry 11 or later"),
    ],
)
def test_an_unread_format_is_called_what_it_is(content, kind):
    with pytest.raises(RefusedError, match=kind):
        read(content)


ZONE = {"id": 1, "name": "Snare", "shape": "cube", "size": 5, "at": [2, 2]}


@pytest.mark.parametrize(
    ("export", "named"),
    [
        (minimal_export() | {"setings": {}}, "“setings” (did you mean settings?)"),
        (minimal_export() | {"settings": {"fogg": "on"}}, "“fogg” in settings (did you mean fog?)"),
        (minimal_export() | {"zones": [ZONE | {"hiden": True}]}, "“hiden” in zones"),
        (minimal_export(speeds={"wlak": 20}), "“wlak” in tokens.speeds"),
        (
            minimal_export(conditions=["prone"], condition_details=[{"name": "prone", "x": 1}]),
            "“x” in tokens.condition_details",
        ),
        (minimal_export() | {"header": {"artwork": None, "title": "A"}}, "“title” in header"),
    ],
)
def test_an_exports_unknown_field_is_named_at_any_depth(export, named):
    (note,) = read(export).notes
    assert named in note
