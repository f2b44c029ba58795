from dataclasses import replace
from unittest.mock import AsyncMock

import pytest

from bot.game import limits
from bot.game.errors import RefusedError
from bot.store import channels
from bot.store.tables import metadata
from bot.views.reply import Message
from tests.store.databases import sql
from tests.store.table import (
    ANN,
    ARIA,
    BOB,
    DAY,
    DM,
    GUILD,
    Table,
    digest,
    question,
    sample,
    with_token,
)

RED, BLUE = b"red" * 10_000, b"blue" * 10_000


async def kept(service):
    await service.sweep()
    return set((await service.pictures([digest(RED), digest(BLUE)])).values())


def painted(picture):
    return with_token(sample(), ARIA, art=digest(picture))


async def test_a_picture_is_stored_once_and_stays_until_nothing_uses_it(table, url):
    other = Table(table.service, 7)
    await other.change(lambda _: sample())
    for place in (table, other):
        await place.paint(RED)
    assert await sql(url, "SELECT count(*) FROM pictures") == [(1,)]

    await table.service.forget_channel(table.channel)
    assert await kept(table.service) == {RED}
    await table.service.forget_channel(other.channel)
    assert await table.service.pictures([digest(RED)]) == {}


async def test_a_picture_stays_while_an_undo_could_bring_it_back(table, monkeypatch):
    monkeypatch.setattr(limits, "JOURNAL_ENTRIES", 2)
    await table.paint(RED)
    await table.paint(BLUE)
    await table.step()
    assert await kept(table.service) == {RED, BLUE}

    await table.step()
    assert await kept(table.service) == {BLUE}


async def test_a_picture_stays_while_a_redo_could_bring_it_back(table):
    await table.paint(RED)
    await table.undo()
    assert await kept(table.service) == {RED}

    await table.step()
    assert await kept(table.service) == set()


async def test_a_full_server_is_refused_more_pictures_but_plays_on(table, monkeypatch):
    monkeypatch.setattr(limits, "SERVER_BYTES", 50_000)
    await table.paint(RED)

    with pytest.raises(RefusedError, match="/forget"):
        await table.paint(BLUE)
    with pytest.raises(RefusedError, match="/forget"):
        await table.service.hold(table.call(), painted(BLUE), {digest(BLUE): BLUE})
    assert await table.service.pictures([digest(BLUE)]) == {}
    assert await table.state() == painted(RED)
    await table.step()
    await Table(table.service, 7, guild=8).change(
        lambda _: painted(BLUE), pictures={digest(BLUE): BLUE}
    )
    assert await kept(table.service) == {RED, BLUE}


async def test_an_import_is_held_for_its_owner_for_a_week(table, clock):
    service = table.service
    used, unused = [
        await service.hold(table.call(), painted(picture), {digest(picture): picture})
        for picture in (RED, BLUE)
    ]
    assert await kept(service) == {RED, BLUE}
    with pytest.raises(RefusedError, match="expired"):
        await service.held(ANN, used)
    encounter = await service.held(DM, used)
    await table.change(lambda _: encounter)

    clock.now += 8 * DAY
    assert await kept(service) == {RED}
    with pytest.raises(RefusedError, match="expired"):
        await service.held(DM, unused)


async def test_saved_things_keep_their_pictures_until_they_are_forgotten(table):
    service = table.service
    await table.paint(RED)
    await service.save_character(ANN, (await table.state()).tokens[ARIA])
    await table.paint(BLUE)
    await service.save_encounter(DM, "Crypt", await table.state())
    await service.forget_channel(table.channel)
    assert await kept(service) == {RED, BLUE}

    assert await service.forget_character(ANN, "ARIA")
    assert await kept(service) == {BLUE}
    assert await service.forget_encounter(DM, "crypt")
    assert await kept(service) == set()


async def test_names_match_in_any_case_and_are_each_users_own(service):
    aria = sample().tokens[ARIA]
    assert not await service.save_character(ANN, aria)
    assert not await service.save_encounter(DM, "Große Höhle", sample(1))
    assert await service.save_encounter(DM, "GROSSE  HÖHLE", sample(2))

    assert await service.character(ANN, " aRIA") == aria
    assert await service.character(BOB, "Aria") is None
    assert await service.character(ANN, "%\0'\ud800") is None
    assert await service.characters(ANN) == ["Aria"]
    assert await service.saved_encounter(DM, "große höhle") == sample(2)
    with pytest.raises(RefusedError, match="Did you mean GROSSE HÖHLE"):
        await service.saved_encounter(DM, "grosse hohle")


async def test_past_the_limit_only_an_old_name_can_be_saved(service, monkeypatch):
    monkeypatch.setattr(limits, "SAVED_ENCOUNTERS", 2)
    for name in ("b", "A", "a"):
        await service.save_encounter(DM, name, sample())

    with pytest.raises(RefusedError, match="2 saved encounters"):
        await service.save_encounter(DM, "c", sample())
    assert await service.saved_encounters(DM) == ["a", "b"]


async def test_forgetting_a_user_leaves_the_game_and_other_users(table):
    service = table.service
    await table.step()
    for user in (ANN, BOB):
        await service.set_unit(user, "squares")
        await service.set_unit(user, "feet")
        await service.save_character(user, sample().tokens[ARIA])
    await service.forget_user(ANN)

    assert [await service.unit(user) for user in (ANN, BOB)] == [None, "feet"]
    assert [await service.characters(user) for user in (ANN, BOB)] == [[], ["Aria"]]
    assert [e.actor for e in await service.log(table.channel, 1, for_dm=True)] == [None, DM]
    assert await table.column() == 1


async def test_nothing_of_a_server_remains_a_month_after_leaving_it(table, url, clock):
    await table.paint(RED)
    await table.step(messages=[Message("Aria moves.")])
    await table.service.hold(table.call(), painted(BLUE), {digest(BLUE): BLUE})
    await table.service.left(GUILD)
    clock.now += 29 * DAY
    await table.service.sweep()
    assert await table.column() == 1

    clock.now += 2 * DAY
    await table.service.sweep()
    assert await table.state() is None
    assert [name for name in metadata.tables if await sql(url, f"SELECT 1 FROM {name}")] == []


async def test_rejoining_cancels_the_deletion_even_if_it_was_missed(service, clock):
    back, back_unseen, gone_unseen, terminal = tables = [
        Table(service, channel=guild + 1, guild=guild) for guild in (1, 2, 3, 0)
    ]
    for table in tables:
        await table.change(lambda _: sample())
    await service.left(back_unseen.guild)
    await service.present_in([back.guild, back_unseen.guild])
    await service.left(back.guild)
    await service.joined(back.guild)
    clock.now += 31 * DAY
    await service.sweep()

    assert [table for table in tables if await table.state()] == [back, back_unseen, terminal]
    assert await gone_unseen.state() is None


async def test_an_interaction_clears_a_mark_that_another_process_made(table, open_service, clock):
    await table.service.used_in(GUILD, is_member=False)
    other = await open_service()
    await other.present_in([])

    await table.service.used_in(GUILD, is_member=False)
    clock.now += 31 * DAY
    await other.sweep()

    assert await table.state() == sample()


async def test_an_interaction_clears_a_mark_on_a_server_with_the_bot_user(table, url):
    await table.service.used_in(GUILD, is_member=True)
    await table.service.left(GUILD)

    await table.service.used_in(GUILD, is_member=True)

    assert await sql(url, "SELECT * FROM left_servers") == []


@pytest.mark.parametrize("is_member", [True, False])
async def test_an_interaction_in_an_unmarked_server_writes_nothing(service, monkeypatch, is_member):
    writes = AsyncMock()
    monkeypatch.setattr(service._database, "write", writes)

    await service.used_in(GUILD, is_member=is_member)

    writes.assert_not_called()


async def test_a_server_that_comes_back_during_the_sweep_keeps_its_game(table, clock, monkeypatch):
    service, channels_of = table.service, channels.of_server
    await table.step(messages=[asked := question()])
    await service.left(GUILD)
    clock.now += 31 * DAY

    async def comes_back(db, guild):
        await service.used_in(guild, is_member=False)
        return await channels_of(db, guild)

    monkeypatch.setattr(channels, "of_server", comes_back)
    await service.sweep()

    assert await table.column() == 1
    assert await service.offer(table.channel, asked.id, 0)


@pytest.mark.parametrize(("call_id", "survives"), [(7, True), (-7, False)])
async def test_a_players_recent_change_outweighs_an_old_mark(table, clock, call_id, survives):
    await table.service.left(GUILD)
    clock.now += 29 * DAY
    await table.step(call=replace(table.call(), id=call_id))
    clock.now += 2 * DAY
    await table.service.sweep()

    assert (await table.state() is not None) == survives


async def test_a_note_is_kept(service):
    assert await service.note("commands") is None
    await service.set_note("commands", "abc")
    await service.set_note("commands", "def")
    assert await service.note("commands") == "def"
