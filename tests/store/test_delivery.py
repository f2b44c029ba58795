import asyncio

import pytest
from msgspec.structs import replace

from bot.game.errors import RefusedError
from bot.game.state.encounter import Turns
from bot.game.turns.order import waiting_key
from bot.service import Pin, Shards
from bot.store.messages import SETTLED
from bot.views.reply import Message, Reply
from tests.store.table import (
    ANN,
    ARIA,
    BRAM,
    CHANNEL,
    CONFIRM,
    DAY,
    GUILD,
    HOUR,
    Table,
    hours,
    question,
    up,
)

OWN_SHARD = Shards(3, [(GUILD >> 22) % 3])
OTHER_SHARDS = Shards(3, [shard for shard in range(3) if shard not in OWN_SHARD.ids])


async def rung(service, shards=None):
    alarms = await service.claim_alarms(shards)
    for alarm in alarms:
        await service.silence(alarm)
    return [alarm.kind for alarm in alarms]


async def test_offers_outlive_a_restart_whether_or_not_the_command_changed_anything(
    table, open_service
):
    acted, kept = question(), question(private=True)
    await table.step(messages=[acted])
    await table.service.keep(table.call(), Reply([acted, kept]))
    restarted = await open_service()

    for message in (acted, kept):
        assert [await restarted.offer(CHANNEL, message.id, i) for i in (0, 1)] == message.offers


async def test_an_offer_is_refused_elsewhere_out_of_range_or_when_old(table, clock):
    message = question()
    await table.service.keep(table.call(), Reply([message]))

    for press in ((7, message.id, 0), (CHANNEL, message.id, 2), (CHANNEL, message.id, -1)):
        with pytest.raises(RefusedError, match="expired"):
            await table.service.offer(*press)
    clock.now += 179 * DAY
    await table.service.sweep()
    assert await table.service.offer(CHANNEL, message.id, 0) == CONFIRM
    clock.now += 2 * DAY
    await table.service.sweep()
    with pytest.raises(RefusedError, match="expired"):
        await table.service.offer(CHANNEL, message.id, 0)


async def test_of_two_presses_at_once_only_one_counts(table, open_service):
    message = question()
    await table.service.keep(table.call(), Reply([message]))
    places = (table, Table(await open_service()))

    outcomes = await asyncio.gather(
        *(p.step(call=p.call(ANN, message.id)) for p in places), return_exceptions=True
    )
    assert [str(o) for o in outcomes if isinstance(o, RefusedError)] == [SETTLED]
    assert await table.column() == 1
    with pytest.raises(RefusedError, match=SETTLED[:20]):
        await table.service.offer(CHANNEL, message.id, 1)


async def test_a_press_that_changes_nothing_settles_nothing(table):
    message = question()
    await table.service.keep(table.call(), Reply([message]))
    await table.change(lambda state: state, call=table.call(ANN, message.id), events=[])

    assert await table.service.offer(CHANNEL, message.id, 0) == CONFIRM


async def test_what_was_never_posted_is_claimed_once_in_order(table, open_service, clock):
    lost, posted = [question(pings=(ANN,)), Message("b"), Message("c")], Message("Seen.")
    await table.step(messages=[posted, *lost, question(private=True)])
    await table.service.posted(CHANNEL, posted.id)
    services = (table.service, await open_service())

    assert await table.service.claim_unposted() == []
    clock.now += 60
    assert await table.service.claim_unposted(OTHER_SHARDS) == []
    claims = await asyncio.gather(*(service.claim_unposted(OWN_SHARD) for service in services))
    claimed = [late.message for claim in claims for late in claim]
    assert [message.text for message in claimed] == ["Sure?", "b", "c"]
    assert (claimed[0].id, claimed[0].pings) == (lost[0].id, (ANN,))
    assert claimed[0].offers == lost[0].offers


async def test_a_claimed_message_that_was_not_posted_is_tried_again_for_a_day(table, clock):
    await table.step(messages=[Message("Aria moves.")])
    counts = []
    for wait in (60, 60, HOUR, DAY, HOUR):
        clock.now += wait
        counts.append(len(await table.service.claim_unposted()))

    assert counts == [1, 0, 1, 1, 0]


async def test_the_pin_outlives_changes(table):
    assert await table.service.pin(CHANNEL) is None
    await table.service.set_pin(CHANNEL, Pin(1 << 62, "abc"))
    await table.step()
    assert await table.service.pin(CHANNEL) == Pin(1 << 62, "abc")
    await table.service.set_pin(CHANNEL, None)
    assert await table.service.pin(CHANNEL) is None


async def test_a_skip_keeps_the_time_that_it_had_left_when_the_bot_stopped(
    table, open_service, clock
):
    await table.change(hours(remind=2, skip=5))
    await table.change(up(ARIA))
    await table.service.is_up(OWN_SHARD)
    for _ in range(HOUR // 10):
        clock.now += 10
        await table.service.is_up(OWN_SHARD)
    elsewhere, restarted = await open_service(), await open_service()
    await elsewhere.is_up(OTHER_SHARDS)

    clock.now += DAY
    await elsewhere.is_up(OTHER_SHARDS)
    await restarted.is_up(OWN_SHARD)

    assert await rung(restarted) == ["remind"]
    clock.now += 4 * HOUR - 1
    assert await rung(restarted) == []
    clock.now += 2
    assert await rung(restarted) == ["skip"]


async def test_with_no_note_of_uptime_the_bot_was_down_since_its_last_change(table, clock):
    await table.change(hours(remind=0, skip=5))
    await table.change(up(ARIA))
    clock.now += HOUR
    await table.step()

    clock.now += DAY
    await table.service.is_up(OWN_SHARD)

    clock.now += 4 * HOUR - 1
    assert await rung(table.service) == []
    clock.now += 2
    assert await rung(table.service) == ["skip"]


async def test_an_alarm_rings_once_across_processes_and_restarts(table, open_service, clock):
    await table.change(hours(remind=2, skip=5))
    await table.change(up(ARIA))
    services = [await open_service() for _ in range(3)]
    clock.now += HOUR
    await table.step()

    assert await rung(table.service) == []
    clock.now += HOUR
    assert await rung(table.service, OTHER_SHARDS) == []
    claims = await asyncio.gather(*(service.claim_alarms(OWN_SHARD) for service in services))
    [alarm] = [alarm for claim in claims for alarm in claim]
    assert (alarm.kind, alarm.key) == ("remind", waiting_key(await table.state()))
    assert (alarm.call.guild, alarm.call.channel) == (GUILD, CHANNEL)
    await table.step(call=alarm.call)
    await table.service.silence(alarm)
    clock.now += 3 * HOUR
    assert await rung(await open_service()) == ["skip"]
    assert await rung(table.service) == []


async def test_an_alarm_left_unsilenced_rings_again_and_is_posted_once(table, open_service, clock):
    await table.change(hours(remind=2))
    await table.change(up(ARIA))
    clock.now += 2 * HOUR
    [stalled] = await table.service.claim_alarms()
    other = await open_service()
    assert await other.claim_alarms() == []

    clock.now += 60
    [again] = await other.claim_alarms()
    reminder = Message("A reminder")

    assert await table.service.silence(stalled, [Message("A stalled reminder")]) == []
    assert await other.silence(again, [reminder]) == [reminder]
    clock.now += HOUR
    assert [each.message.text for each in await other.claim_unposted()] == ["A reminder"]
    assert await other.claim_alarms() == []


async def test_a_new_wait_starts_the_hours_again(table, clock):
    await table.change(hours(remind=2))
    for token in (ARIA, BRAM):
        await table.change(up(token))
        clock.now += 1.5 * HOUR
        assert await rung(table.service) == []
    clock.now += HOUR
    assert await rung(table.service) == ["remind"]

    await table.change(up(ARIA))
    await table.change(lambda state: replace(state, turns=Turns()))
    clock.now += DAY
    assert await rung(table.service) == []


async def test_new_hours_count_from_the_start_of_the_wait_and_ring_no_second_time(table, clock):
    await table.change(up(ARIA))
    clock.now += 3 * HOUR
    await table.change(hours(remind=9, skip=1))
    await table.change(hours(remind=2, skip=0))
    assert await rung(table.service) == ["remind"]

    await table.change(hours(remind=1))
    assert await rung(table.service) == []
