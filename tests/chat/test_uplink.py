"""How long an upload is expected to take, and which ones wait for the line."""

import asyncio
from contextlib import AsyncExitStack

import pytest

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


async def test_an_upload_with_no_deadline_waits_until_the_line_has_room():
    uplink = Uplink()

    async with AsyncExitStack() as stack:
        async with uplink.carrying(60 * SLOW_LINE, urgent=True):
            board = asyncio.create_task(stack.enter_async_context(uplink.carrying(1, urgent=False)))
            await asyncio.sleep(0.01)
            assert not board.done()
        await asyncio.wait_for(board, 5)
