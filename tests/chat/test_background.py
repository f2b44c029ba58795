"""Reminders, the outbox, registering commands and deleting old data."""

from functools import partial

import pytest

from bot.chat import rate_limit

HOUR = 3600
DAY = 24 * HOUR


async def test_a_reminder_pings_once_even_across_a_restart(table):
    await table.run(table.dm, "encounter settings", remind=2)
    await table.start_turns()
    before = len(table.posts())
    await table.run_job(table.bot.jobs.ring_alarms, after=HOUR)
    assert len(table.posts()) == before

    await table.restart()
    await table.run_job(table.bot.jobs.ring_alarms, after=2 * HOUR)
    await table.run_job(table.bot.jobs.ring_alarms, after=DAY)

    assert len(table.posts()) == before + 1
    allowed = table.requests("POST", "/messages")[-1].json["allowed_mentions"]
    assert allowed["users"] == [table.ann.id]


async def test_a_reminder_that_discord_drops_pings_within_seconds(table):
    await table.run(table.dm, "encounter settings", remind=2)
    await table.start_turns()
    table.env.inject_error("POST", "/channels/*/messages", status=503, times=2)
    await table.run_job(table.bot.jobs.ring_alarms, after=3 * HOUR)
    await table.run_job(table.bot.jobs.empty_outbox, after=6)
    assert table.posts("reminder") == []

    await table.run_job(table.bot.jobs.empty_outbox, after=10)

    assert len(table.posts("reminder")) == 1
    assert table.requests("POST", "/messages")[-1].json["allowed_mentions"]["users"] == [
        table.ann.id
    ]


@pytest.mark.parametrize(("setting", "words"), [("remind", "reminder"), ("skip", "is skipped")])
async def test_an_alarm_that_a_crash_cut_short_rings_later(table, setting, words):
    await table.run(table.dm, "encounter settings", **{setting: 2})
    await table.start_turns()
    await table.run_job(table.service.claim_alarms, after=3 * HOUR)
    await table.service.set_note("up", str(table.clock()))  # it ran through those hours
    await table.restart()
    assert table.posts(words) == []

    for _ in range(2):
        await table.run_job(table.bot.jobs.ring_alarms, after=61)

    assert len(table.posts(words)) == 1


async def test_a_skipped_turn_is_announced_and_the_board_follows(table):
    await table.run(table.dm, "encounter settings", skip=2)
    await table.start_turns()
    (board,) = table.channel.pinned_messages()

    await table.run_job(table.bot.jobs.ring_alarms, after=3 * HOUR)

    assert table.bob.mention in table.posts()[-1].content
    assert table.channel.pinned_messages()[0].content != board.content


@pytest.mark.parametrize("cause", ["stopped", "disconnected", "asleep"])
async def test_time_while_the_bot_is_down_does_not_count_toward_a_skip(table, cause):
    await table.run(table.dm, "encounter settings", skip=2)
    await table.start_turns()
    await table.run_job(partial(table.bot.jobs.keep_time, True), after=0)

    table.clock.ahead += 2 * DAY
    if cause == "stopped":
        await table.restart()
    elif cause == "disconnected":
        await table.run_job(partial(table.bot.jobs.keep_time, False), after=0)
    await table.run_job(partial(table.bot.jobs.keep_time, True), after=0)
    await table.run(table.dm, "encounter settings", skip=3)
    await table.run_job(table.bot.jobs.ring_alarms, after=3 * HOUR - 120)
    assert table.posts("is skipped") == []

    await table.run_job(table.bot.jobs.ring_alarms, after=240)
    assert len(table.posts("is skipped")) == 1


async def test_a_reminder_that_was_refused_is_reported_once_at_the_dms_next_command(table):
    await table.run(table.dm, "encounter settings", remind=2)
    await table.start_turns()
    table.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    await table.run_job(table.bot.jobs.ring_alarms, after=3 * HOUR)
    table.env.backend.faults.clear()
    await table.restart()

    player, first, second = [await table.run(who, "map") for who in (table.ann, table.dm, table.dm)]

    (notice,) = first.followups
    assert notice.ephemeral
    assert "could not post a reminder" in notice.content
    assert "Send Messages" in notice.content
    assert (player.followups, second.followups) == ([], [])


async def test_commands_are_registered_only_when_they_differ(table):
    await table.restart()
    assert len(table.requests("PUT", "/commands")) == 1

    old = table.service
    changed = await table.new_bot()
    changed.tree.remove_command("stand")
    await table.env.restart_bot(changed)
    await old.close()
    assert len(table.requests("PUT", "/commands")) == 2


async def test_a_deleted_channel_is_forgotten(table):
    table.env.backend.delete_channel(table.channel.id)
    await table.env.settle()

    assert await table.service.look(table.channel.id) is None


async def test_a_servers_data_outlasts_the_bots_removal_by_a_month(table):
    table.env.backend.remove_guild(table.guild.id)
    await table.env.settle()

    await table.run_job(table.service.sweep, after=29 * DAY)
    assert await table.service.look(table.channel.id) is not None
    await table.run_job(table.service.sweep, after=2 * DAY)
    assert await table.service.look(table.channel.id) is None


@pytest.mark.parametrize("kind", ["look", "refusal", "too busy", "autocomplete", "button"])
async def test_any_interaction_cancels_the_deletion(table, monkeypatch, kind):
    moved = await table.run(table.ann, "move", to="B1")
    await table.service.present_in([])

    match kind:
        case "look":
            await table.run(table.ann, "map")
        case "refusal":
            await table.run(table.ann, "move", to="Z99")
        case "too busy":
            monkeypatch.setattr(rate_limit, "CAPACITY", 0)
            await table.run(table.ann, "map")
        case "autocomplete":
            await table.ann.autocomplete(table.channel, "move", "token", "ar")
        case "button":
            await table.bob.click(moved.response, label="Undo")  # not his, so refused
    await table.run_job(table.service.sweep, after=31 * DAY)

    assert await table.service.look(table.channel.id) is not None
