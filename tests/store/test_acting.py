import asyncio
import threading

import pytest

from bot.game import limits
from bot.game.errors import RefusedError
from bot.service import AlreadyDoneError, Service, snapshots
from bot.views.reply import Message, Reply
from tests.store.databases import sql
from tests.store.table import ANN, ARIA, BRAM, Table, sample, stepped


async def test_an_empty_channel_has_no_encounter(service):
    assert await service.look(5) is None


async def test_a_change_is_stored_by_the_time_it_is_answered(table, open_service):
    await table.step()

    assert await Table(await open_service()).state() == stepped(sample(), ARIA)


async def test_an_unchanged_encounter_is_the_same_object(table):
    first = await table.state()
    assert await table.state() is first

    await table.step()
    assert (await table.state()).ground is first.ground


async def test_an_action_that_raises_changes_nothing(table):
    def faulty(play):
        play.state = stepped(play.state, ARIA)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        await table.service.act(table.call(), faulty)
    assert await table.state() == sample()


async def test_an_action_that_only_looks_leaves_no_entry(table, url):
    await table.change(lambda state: state, events=[])

    assert await sql(url, "SELECT count(*) FROM journal") == [(1,)]


async def test_a_call_acts_once_even_in_another_process(table, open_service):
    call = await table.step()

    for place in (table, Table(await open_service())):
        with pytest.raises(AlreadyDoneError):
            await place.step(call=call)
    assert await table.column() == 1


async def test_a_repeated_call_is_not_answered_with_a_refusal(table):
    def refuse(state):
        raise RefusedError("Aria is there already.")

    call = await table.step()
    with pytest.raises(AlreadyDoneError):
        await table.change(refuse, call=call)


async def test_a_repeated_undo_undoes_once(table):
    await table.step()
    await table.step()
    call = table.call(ANN)
    await table.service.undo(call, lambda *_: Reply())

    with pytest.raises(AlreadyDoneError):
        await table.service.undo(call, lambda *_: Reply())
    assert await table.column() == 1
    await table.undo(ANN)
    assert await table.column() == 0


async def test_no_answer_comes_from_a_stale_cache(table, open_service):
    def report(play):
        if play.state.tokens[ARIA].at.x == 0:
            raise RefusedError("Aria has not moved.")
        return Reply([Message(str(play.state.tokens[ARIA].at))])

    other = Table(await open_service())
    for expected in ("B1", "C1"):
        await other.step()
        assert (await table.service.act(table.call(), report)).messages[0].text == expected


async def test_a_channel_forgotten_and_begun_again_is_not_mistaken_for_the_old_one(
    table, open_service
):
    other = Table(await open_service())
    await other.service.forget_channel(other.channel)
    await other.change(lambda _: stepped(sample(), BRAM))

    await table.step()
    assert [await other.column(ARIA), await other.column(BRAM)] == [1, 1]


async def test_two_services_racing_on_one_channel_lose_no_move(table, open_service):
    other = Table(await open_service())

    await asyncio.gather(*(place.step() for place in (table, other) for _ in range(15)))
    assert await table.column() == await other.column() == 30


async def test_two_services_starting_one_channel_take_turns(open_service):
    places = [Table(await open_service()) for _ in range(2)]

    await asyncio.gather(*(p.change(lambda s: stepped(s or sample(), ARIA)) for p in places))
    assert await places[0].column() == 2


async def test_a_write_that_fails_does_not_fail_other_channels(service):
    tables = [Table(service, channel) for channel in range(1, 9)]
    calls = [await table.change(lambda _: sample()) for table in tables]

    outcomes = await asyncio.gather(
        *(t.step(call=calls[i] if i % 3 == 1 else None) for i, t in enumerate(tables)),
        return_exceptions=True,
    )
    assert [isinstance(o, AlreadyDoneError) for o in outcomes] == [i % 3 == 1 for i in range(8)]
    assert [await table.column() for table in tables] == [1, 0, 1, 1, 0, 1, 1, 0]


async def test_a_flooded_channel_says_it_is_busy_and_holds_up_no_other(table):
    gate = threading.Event()
    slow = asyncio.create_task(table.change(lambda state: gate.wait(10) and state))
    queue = [asyncio.create_task(table.step()) for _ in range(limits.WAITING_COMMANDS)]
    await asyncio.sleep(0)
    try:
        with pytest.raises(RefusedError, match="busy"):
            await table.step()
        await Table(table.service, 7).change(lambda _: sample())
        assert not slow.done()
    finally:
        gate.set()
        await asyncio.gather(slow, *queue)
    assert await table.column() == limits.WAITING_COMMANDS


async def test_the_cache_evicts_what_does_not_fit(open_service, monkeypatch):
    monkeypatch.setattr(snapshots, "CACHE_BYTES", 15_000)
    service = await open_service()
    first, second = Table(service, 1), Table(service, 2)
    await first.change(lambda _: sample())
    cached = await first.state()
    await second.change(lambda _: sample())

    assert await first.state() == cached
    assert await first.state() is not cached


async def test_a_database_in_memory_works():
    table = Table(await Service.open("sqlite://"))
    await table.change(lambda _: sample())
    await asyncio.gather(table.step(), table.state(), table.step())

    assert await table.column() == 2
    await table.service.close()
