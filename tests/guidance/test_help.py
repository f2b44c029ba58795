"""/help, in each state that a channel can be in."""

import re

from bot.game import lifecycle
from bot.game.play import Actor
from bot.game.state.encounter import Encounter, Header
from bot.service import Call
from bot.views.reply import Reply

ORDER = ("/initiative 20 token:Aria", "/initiative 5 token:Ogre", "/turns start initiative")


async def advice(table, who):
    """The first line, and the three things to type."""
    message = await table.type("/help", who)
    state, *steps = message.text.splitlines()
    assert message.private
    assert len(steps) == 3
    return state, [re.match(r"- `(/[^`]+)` ", step)[1] for step in steps]


def names(steps):
    return [re.sub(r" \w+:.*", "", step) for step in steps]


async def test_in_an_empty_channel_its_three_steps_lead_to_a_first_move(table):
    state, steps = await advice(table, "ann")

    assert state == "No encounter is running here."
    await table.do(*steps, who="ann")
    assert [str(token.at) for token in (await table.state()).tokens.values()] == ["G7"]


async def test_only_the_dm_of_an_ended_encounter_is_offered_it_back(table):
    await table.mill()
    await table.press(await table.type("/encounter end"), "Confirm")

    assert (await advice(table, "dm"))[1][0] == "/undo"
    assert "/undo" not in (await advice(table, "ann"))[1]


async def test_a_dms_steps_work_on_an_empty_map_and_a_newcomers_on_a_small_one(table):
    await table.do("/encounter start width:3 height:2")

    await table.do(*(await advice(table, "dm"))[1])
    state, steps = await advice(table, "bob")

    assert state == "You have no token here yet."
    await table.do(steps[1], who="bob")


async def test_an_import_is_the_dms_to_show_and_players_learn_nothing_of_it(table):
    def prepare(play):
        blank = lifecycle.blank(9, 9)
        lifecycle.start(
            play, Encounter(header=Header(name="Lair", shown=False), ground=blank.ground)
        )
        play.tell("Read.")
        return Reply()

    await table.service.act(Call(-1, 1, table.channel, Actor(1)), prepare)
    await table.do("/encounter settings rules:2014")

    state, steps = await advice(table, "ann")
    assert state.startswith("The DM is still preparing")
    assert steps == ["/map private:true", "/place", "/move"]
    assert "2024" in (await table.type("/rule prone", "ann")).text
    await table.do(*(await advice(table, "dm"))[1][1:])
    assert (await table.state()).header.shown


async def test_whoever_is_up_is_told_to_move_and_the_others_who_that_is(table):
    await table.mill()
    await table.do(*ORDER)

    state, steps = await advice(table, "ann")
    assert state == "You run Aria. Round 1: Aria is up."
    assert names(steps) == ["/move", "/range", "/endturn"]
    assert (await advice(table, "dm"))[1][0] == "/turns next"
    await table.do(steps[0], steps[2], who="ann")

    state, steps = await advice(table, "ann")
    assert state.endswith("Ogre is up.")
    assert steps == ["/turns show", "/range", "/away"]
    await table.do(*(await advice(table, "dm"))[1][:2])
    assert (await table.state()).turns.round == 2


async def test_a_waiting_request_comes_first_for_the_dm(table):
    await table.mill()
    await table.press(await table.type("/move N12", "ann"), "Ask the DM", "ann")

    state, steps = await advice(table, "dm")

    assert state == "You are the DM. 1 request waits for you."
    assert steps[0] == "/rulings"
    assert (await advice(table, "ann"))[0] == "You run Aria. Your request waits for the DM."


async def test_a_player_who_cannot_move_or_is_away_is_told_what_to_do(table):
    await table.mill()
    await table.do("/teleport H3 token:Aria", "/grapple Aria token:Ogre")

    await table.do((await advice(table, "ann"))[1][1], "/away", who="ann")
    await table.do((await advice(table, "ann"))[1][0], who="ann")

    assert names((await advice(table, "ann"))[1]) == ["/move", "/range", "/endturn"]


async def test_explorers_are_told_how_to_march(table):
    await table.mill()
    await table.do("/turns start explore")

    marching = (await advice(table, "ann"))[1][2]

    assert marching.endswith("token:party")
    await table.do(marching, who="ann")


async def test_hidden_things_change_nothing_that_a_player_is_told(table):
    await table.mill()
    before = [await advice(table, who) for who in ("ann", "bob")]

    await table.do("/place Wolf A3 count:8 hidden:true", "/zone add Web at:A1 hidden:true")

    assert [await advice(table, who) for who in ("ann", "bob")] == before
    assert "/reveal" in names((await advice(table, "dm"))[1])
