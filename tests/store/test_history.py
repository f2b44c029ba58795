import random

import pytest
from msgspec.structs import replace

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.state.events import Note
from tests.store.databases import sql
from tests.store.table import ANN, ARIA, BOB, BRAM, DM, LURKER, Table, sample, stepped, with_token


async def test_a_dm_undoes_and_redoes_everything_exactly(table, open_service):
    states = [None, await table.state()]
    for edit in (
        lambda s: stepped(s, ARIA),
        lambda s: replace(s, header=replace(s.header, ended=True)),
        lambda s: replace(sample(2), tokens={}),
    ):
        await table.change(edit)
        states.append(await table.state())
    reader = Table(await open_service())

    for expected in reversed(states[:-1]):
        await table.undo()
        assert await reader.state() == expected
    with pytest.raises(RefusedError, match="nothing to undo"):
        await table.undo()
    with pytest.raises(RefusedError, match="nothing"):
        await table.redo(ANN)
    for expected in states[1:]:
        await table.redo()
        assert await reader.state() == expected
    with pytest.raises(RefusedError, match="nothing to redo"):
        await table.redo()


async def test_a_new_dm_cannot_undo_past_the_start_of_their_own_encounter(table):
    await table.change(lambda _: sample(2, dm=BOB), BOB)
    await table.undo(BOB)

    with pytest.raises(RefusedError, match="someone else's"):
        await table.undo(BOB)
    await table.redo(BOB)
    assert (await table.state()).header.dms == (BOB,)


async def test_a_player_undoes_their_own_changes_until_someone_elses(table):
    await table.step(BRAM, BOB)
    await table.step()
    await table.step()

    with pytest.raises(RefusedError, match="someone else's"):
        await table.undo(BOB)
    await table.undo(ANN)
    await table.undo(ANN)
    with pytest.raises(RefusedError, match="someone else's"):
        await table.undo(ANN)
    assert [await table.column(ARIA), await table.column(BRAM)] == [0, 1]


async def test_only_a_dm_undoes_what_revealed_something(table):
    await table.step(revealed=True)

    with pytest.raises(RefusedError, match="revealed"):
        await table.undo(ANN)
    await table.undo(DM)
    assert await table.column() == 0


async def test_a_player_cannot_redo_what_a_dm_undid(table):
    await table.step()
    await table.undo(DM)

    with pytest.raises(RefusedError, match="your own /undo"):
        await table.redo(ANN)


async def test_a_new_change_ends_the_chance_to_redo(table):
    await table.step()
    await table.undo(ANN)
    await table.step(BRAM, BOB)
    await table.undo(BOB)
    await table.redo(BOB)

    for user in (ANN, DM):
        with pytest.raises(RefusedError, match="nothing to redo"):
            await table.redo(user)


async def test_the_undo_button_undoes_only_its_own_change(table):
    first, second = await table.step(), await table.step()

    with pytest.raises(RefusedError, match="no longer the latest"):
        await table.undo(ANN, first.id)
    with pytest.raises(RefusedError, match="someone else's"):
        await table.undo(BOB, second.id)
    await table.undo(ANN, second.id)
    with pytest.raises(RefusedError, match="no longer the latest"):
        await table.undo(DM, second.id)
    await table.undo(DM, first.id)
    assert await table.column() == 0


async def test_a_secret_change_outlives_a_players_undo_and_can_still_be_undone(table):
    await table.change(lambda s: with_token(stepped(s, ARIA), LURKER, turn_number=1), ANN)
    await table.step(LURKER, DM)

    await table.undo(ANN)
    assert await table.state() == stepped(sample(), LURKER)
    await table.undo(DM)
    assert await table.state() == sample()


async def test_a_player_cannot_undo_into_an_import_that_is_not_shown_yet(table):
    await table.step()
    await table.secretly(lambda _: stepped(sample(2), ARIA))

    with pytest.raises(RefusedError, match="nothing to undo"):
        await table.undo(ANN)


@pytest.mark.parametrize("seed", range(3))
async def test_secret_changes_alter_nothing_that_a_player_is_told(service, seed):
    async def told(table, verb, user):
        try:
            await (table.step(user - 1, user) if verb == "step" else getattr(table, verb)(user))
        except RefusedError as refusal:
            return str(refusal)
        state = await table.state()
        log = await service.log(table.channel, 1, for_dm=False)
        return state.tokens[ARIA].at, state.tokens[BRAM].at, [(e.actor, e.undone) for e in log]

    chance = random.Random(seed)
    plain, secretive = Table(service, 1), Table(service, 2)
    for table in (plain, secretive):
        await table.change(lambda _: sample())
    kept = 0
    for _ in range(40):
        if chance.random() < 0.5:
            await secretive.secretly(lambda s, n=kept + 1: with_token(s, ARIA, strength=100 + n))
            kept += 1
            if chance.random() < 0.3:
                await secretive.step(LURKER, DM)
                await secretive.undo(DM)
        order = chance.choice(["step", "undo", "undo", "redo"]), chance.choice([ANN, ANN, BOB])
        assert await told(plain, *order) == await told(secretive, *order)
    assert (await secretive.state()).tokens[ARIA].strength == 100 + kept


async def test_the_log_shows_this_encounter_and_only_what_the_viewer_may_see(table):
    async def calls(**options):
        return [entry.call for entry in await table.service.log(table.channel, 2, **options)]

    await table.step()
    start = (await table.change(lambda _: sample(2))).id
    chance = [Note(text="Aria steps.", tokens=(ARIA,)), Note(text="!", tokens=(BRAM,), secret=True)]
    mixed = (await table.change(lambda s: s, events=chance)).id
    secret, bram = (await table.step(LURKER, DM)).id, (await table.step(BRAM, BOB)).id
    await table.undo()

    assert await calls(for_dm=True) == [bram, secret, mixed, start]
    assert await calls(for_dm=False) == [bram, mixed, start]
    assert await calls(for_dm=True, token=BRAM) == [bram, mixed]
    assert await calls(for_dm=False, token=BRAM) == [bram]
    assert await calls(for_dm=False, start=mixed, count=1) == [mixed]


async def test_the_oldest_entries_are_dropped_past_the_limit(table, url, monkeypatch):
    monkeypatch.setattr(limits, "JOURNAL_ENTRIES", 3)
    for _ in range(5):
        await table.step()

    [(count, size)] = await sql(url, "SELECT count(*), sum(size) FROM journal")
    assert count == 3
    assert await sql(url, "SELECT journal_bytes FROM channels") == [(size,)]
    for _ in range(3):
        await table.undo()
    with pytest.raises(RefusedError, match="nothing to undo"):
        await table.undo()
    assert await table.column() == 2
