"""How long an upload is expected to take, and which ones wait for the line."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from bot.chat import uplink as module
from bot.chat.uplink import SLOW_LINE, Uplink


async def test_uploads_under_way_count_against_the_next():
    uplink = Uplink()

    async with uplink.carrying(2 * SLOW_LINE, urgent=True):
        assert uplink.seconds_for(SLOW_LINE) == pytest.approx(3, abs=0.5)


async def test_a_finished_upload_raises_the_estimate_and_a_late_one_lowers_it():
    uplink = Uplink()

    async with uplink.carrying(20 * SLOW_LINE, urgent=True):
        pass
    assert uplink.speed > 10 * SLOW_LINE

    uplink.was_too_slow()
    assert uplink.speed == SLOW_LINE


@pytest.mark.parametrize(("believed_for", "seconds"), [(3600, 0), (0, 60)])
async def test_a_crowd_of_uploads_trusts_only_a_recent_speed(monkeypatch, believed_for, seconds):
    monkeypatch.setattr(module, "CROWD_MEASURE_SECONDS", believed_for)
    uplink = Uplink()
    async with uplink.carrying(10_000 * SLOW_LINE, urgent=True):
        pass
    assert uplink.seconds_for(60 * SLOW_LINE) < 1

    async with uplink.carrying(60 * SLOW_LINE, urgent=True):
        assert uplink.seconds_for(1) == pytest.approx(seconds, abs=5)


async def test_an_upload_with_no_deadline_waits_until_the_line_has_room():
    uplink = Uplink()

    async with AsyncExitStack() as stack:
        async with uplink.carrying(60 * SLOW_LINE, urgent=True):
            board = asyncio.create_task(stack.enter_async_context(uplink.carrying(1, urgent=False)))
            await asyncio.sleep(0.01)
            assert not board.done()
        await asyncio.wait_for(board, 5)
