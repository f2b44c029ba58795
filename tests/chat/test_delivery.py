"""However an answer is delayed or refused, the table learns of a move once."""

import discord
import pytest

from bot.chat import rate_limit
from bot.chat.faults import NO_PICTURES
from bot.views import render

CALLBACK = "/interactions/*/callback"
CHANNEL = "/channels/*/messages"
MOVE = "A1 → E1"


async def test_a_late_move_is_posted_to_the_channel_and_its_deferral_removed(table, impatient):
    moved = await table.run(table.ann, "move", to="E1")

    assert moved.deferred
    assert moved.response is None
    (post,) = table.posts(MOVE)
    assert post.attachments


async def test_an_overloaded_bot_defers_at_once_and_still_moves(table, monkeypatch):
    monkeypatch.setattr(rate_limit, "OVERLOADED_AT", 1)

    assert (await table.run(table.ann, "move", to="E1")).deferred
    assert len(table.posts(MOVE)) == 1


async def test_a_late_refusal_stays_private(table, impatient):
    before = len(table.posts())

    refused = await table.run(table.ann, "move", to="J1")

    assert table.requests("PATCH", "/@original")
    assert refused.response.ephemeral
    assert "45 ft" in refused.response.content
    assert len(table.posts()) == before


async def test_a_late_turn_is_announced_in_a_new_message_that_notifies(table, impatient):
    await table.start_turns()

    await table.run(table.ann, "endturn")

    allowed = table.requests("POST", "/messages")[-1].json["allowed_mentions"]
    assert allowed["users"] == [table.bob.id]


async def test_a_late_form_asks_to_try_again(table, impatient):
    assert "Try again" in (await table.run(table.dm, "encounter paste")).response.content


@pytest.mark.parametrize(("status", "code"), [(404, 10062), (500, 0), (429, 0)])
async def test_a_move_whose_answer_is_lost_is_posted_once(table, status, code):
    table.env.inject_error("POST", CALLBACK, status=status, code=code)

    await table.run(table.ann, "move", to="E1")
    await table.run_job(table.bot.jobs.empty_outbox, after=3600)

    assert len(table.posts(MOVE)) == 1


async def test_a_move_made_in_an_outage_is_posted_after_it_with_map_and_buttons(table):
    table.env.inject_error("POST", "*", status=503, times=None)
    await table.run(table.ann, "move", to="E1")
    assert table.posts(MOVE) == []
    table.env.backend.faults.clear()

    await table.run_job(table.bot.jobs.empty_outbox, after=60)
    await table.run_job(table.bot.jobs.empty_outbox, after=3600)

    (post,) = table.posts(MOVE)
    assert post.attachments
    await table.ann.click(post, label="Undo")
    assert await table.square_of("Aria") == "A1"


async def test_what_was_posted_but_not_recorded_is_not_posted_again_by_a_restart(
    table, monkeypatch
):
    async def crash(*_):
        pass

    monkeypatch.setattr(table.service, "posted", crash)
    await table.run(table.ann, "move", to="E1")
    await table.run(table.ann, "prone")
    before = len(table.posts())

    await table.restart()

    assert len(table.posts()) == before
    assert await table.service.claim_unposted(grace=-3600) == []


@pytest.mark.parametrize(
    ("status", "code", "fix"),
    [
        (403, 50013, "Send Messages"),
        (403, 50001, "View Channel"),
        (400, 50083, "archived"),
        (403, 160005, "unlock"),
    ],
)
async def test_a_post_that_is_forbidden_names_the_fix_and_goes_out_as_a_follow_up(
    table, impatient, status, code, fix
):
    table.env.inject_error("POST", CHANNEL, status=status, code=code, times=None)

    moved = await table.run(table.ann, "move", to="E1")

    assert moved.response.ephemeral
    assert fix in moved.response.content
    assert len(table.posts(MOVE)) == 1


async def test_the_text_map_replaces_a_picture_that_is_refused(table):
    table.env.inject_error("POST", CALLBACK, status=413, code=40005)

    moved = (await table.run(table.ann, "move", to="E1")).response

    assert (moved.attachments, MOVE in moved.content, "```" in moved.content) == ([], True, True)


async def test_without_attach_files_the_text_map_says_what_is_missing(table):
    deny = {table.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    table.channel = table.guild.create_text_channel("bare", overwrites=deny)

    placed = (await table.run(table.ann, "place", name="Aria", at="A1")).response

    assert placed.attachments == []
    assert "```" in placed.content
    assert placed.content.endswith(NO_PICTURES)


async def test_the_text_map_replaces_a_picture_that_cannot_be_drawn(table, monkeypatch, caplog):
    monkeypatch.setattr(render, "draw_picture", lambda *_: 1 / 0)

    assert "```" in (await table.run(table.ann, "move", to="E1")).response.content
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


async def test_a_text_map_too_long_to_share_a_message_follows_in_its_own(table, monkeypatch):
    await table.run(table.dm, "encounter settings", style="text")
    monkeypatch.setattr(render, "draw_text", lambda _: "." * 1990)

    moved = await table.run(table.ann, "move", to="E1")

    assert MOVE in moved.response.content
    assert [message.content for message in moved.followups] == ["." * 1990]
