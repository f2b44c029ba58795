"""Floods, overload and shutting down."""

import asyncio
from contextlib import ExitStack

import pytest

from bot.chat import rate_limit
from bot.chat.rate_limit import RateLimiter
from bot.game.play import Actor
from bot.service import Call


def call(member, channel):
    return Call(1, 1, channel, Actor(member))


def test_a_flooding_member_is_turned_away_and_nobody_else():
    limiter = RateLimiter()
    with ExitStack() as waiting:
        for _ in range(50):
            assert limiter.refusal(call(1, 1)) is None
            waiting.enter_context(limiter.admitted(call(1, 1)))

        assert "50 is the limit" in limiter.refusal(call(1, 1))
        assert limiter.refusal(call(2, 1)) is None
        assert limiter.refusal(call(1, 2)) is None
    assert limiter.refusal(call(1, 1)) is None


def test_one_member_cannot_fill_the_bot_from_many_channels():
    limiter = RateLimiter()
    with ExitStack() as waiting:
        for channel in range(rate_limit.CAPACITY):
            if not limiter.refusal(call(1, channel)):
                waiting.enter_context(limiter.admitted(call(1, channel)))

        assert limiter.refusal(call(2, 1)) is None


def test_past_capacity_everyone_hears_that_it_is_busy():
    limiter = RateLimiter()
    with ExitStack() as waiting:
        for member in range(rate_limit.CAPACITY):
            waiting.enter_context(limiter.admitted(call(member, member)))

        assert limiter.refusal(call(-1, -1)) == rate_limit.BUSY


async def test_a_member_has_one_turn_at_a_time_in_a_channel_and_two_in_all():
    limiter, begun = RateLimiter(), []

    async def hold(member, channel):
        async with limiter.turn_of(Call(0, 1, channel, Actor(member))):
            begun.append((member, channel))
            await asyncio.Event().wait()

    for place in ((1, 1), (1, 1), (1, 2), (1, 3), (2, 1)):
        limiter.start(hold(*place))
    await asyncio.sleep(0)

    assert begun == [(1, 1), (1, 2), (2, 1)]
    await limiter.drain(0)


@pytest.mark.parametrize(
    ("sent", "rests"), [(rate_limit.FLOOD_AT - 1, 0), (rate_limit.FLOOD_AT + 4, 5)]
)
async def test_only_a_flood_pauses_between_its_commands(monkeypatch, sent, rests):
    limiter, rested, sleep = RateLimiter(), [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: rested.append(seconds) or sleep(0))

    async def command():
        with limiter.admitted(call(1, 1)):
            async with limiter.turn_of(call(1, 1)):
                await sleep(0.001)

    await asyncio.gather(*(command() for _ in range(sent)))
    await command()

    assert len(rested) == rests


async def test_draining_waits_for_work_that_work_starts_and_cuts_off_what_overruns():
    limiter, done = RateLimiter(), []

    async def second():
        done.append("second")

    async def first():
        await asyncio.sleep(0)
        limiter.start(second())

    limiter.start(first())
    limiter.start(asyncio.sleep(60))

    assert await limiter.drain(0.05) == 1
    assert done == ["second"]
    assert limiter.refusal(call(1, 1)) == rate_limit.RESTARTING
