"""The pinned board."""

from bot.service import StoreError


def edits(table):
    return len([each for each in table.requests("PATCH") if each.path.startswith("/channels")])


async def test_one_board_is_edited_only_when_the_tables_view_changes(table):
    await table.start_turns()
    (board,) = table.channel.pinned_messages()
    assert "Aria" in board.content

    await table.run(table.ann, "map")
    await table.run(table.dm, "place", name="Lurker", at="J2", hidden=True)
    assert edits(table) == 0

    await table.restart()
    await table.run(table.ann, "endturn")
    (edited,) = table.channel.pinned_messages()
    assert (edited.id, edits(table)) == (board.id, 1)
    assert edited.content != board.content


async def test_a_deleted_board_is_put_up_again(table):
    await table.start_turns()
    (board,) = table.channel.pinned_messages()
    await table.join("moderator", manage_messages=True).delete(board)

    await table.run(table.ann, "move", to="B1")

    (new,) = table.channel.pinned_messages()
    assert new.id != board.id


async def test_a_board_that_cannot_be_pinned_is_explained_once_and_kept_current(table):
    table.env.inject_error("PUT", "*/pins/*", status=403, code=50013, times=None)

    started = await table.start_turns()
    moved = await table.run(table.ann, "move", to="B1")

    assert started.followups[-1].ephemeral
    assert "Pin Messages" in started.followups[-1].content
    assert (moved.followups, edits(table)) == ([], 1)


async def test_a_board_that_an_outage_left_behind_catches_up_by_itself(table):
    await table.start_turns()
    table.env.inject_error("PATCH", "/channels/*", status=503)
    await table.run(table.ann, "endturn")
    assert "Bram" not in table.channel.pinned_messages()[0].content

    for _ in range(2):
        await table.run_job(table.bot.jobs.retry_boards, after=10)

    assert "Bram" in table.channel.pinned_messages()[0].content
    assert edits(table) == 2


async def test_a_board_that_an_outage_left_unpinned_is_pinned_later(table):
    table.env.inject_error("PUT", "*/pins/*", status=503)
    await table.start_turns()
    (board,) = table.posts("The board")

    await table.run_job(table.bot.jobs.retry_boards, after=10)

    assert [pinned.id for pinned in table.channel.pinned_messages()] == [board.id]
    assert table.posts("The board") == []


async def test_a_board_that_could_not_be_stored_is_pinned_later(table, monkeypatch):
    async def locked(*_):
        raise StoreError("The database is locked.")

    with monkeypatch.context() as patch:
        patch.setattr(table.service, "set_pin", locked)
        await table.start_turns()
    (board,) = table.posts("The board")

    await table.run_job(table.bot.jobs.retry_boards, after=10)

    assert [pinned.id for pinned in table.channel.pinned_messages()] == [board.id]


async def test_a_board_is_not_pinned_if_its_channel_was_forgotten_meanwhile(table, monkeypatch):
    send = table.bot.poster.send

    async def overtaken(channel, part):
        await table.service.forget_channel(channel)
        return await send(channel, part)

    monkeypatch.setattr(table.bot.poster, "send", overtaken)
    await table.start_turns()

    assert len(table.posts("The board")) == 1
    assert table.channel.pinned_messages() == []


async def test_a_board_too_old_to_edit_is_replaced(table):
    await table.start_turns()
    (board,) = table.channel.pinned_messages()
    table.env.inject_error("PATCH", "/channels/*", status=429, code=30046)

    await table.run(table.ann, "move", to="B1")

    (new,) = table.channel.pinned_messages()
    assert new.id != board.id


async def test_the_board_comes_down_when_the_encounter_ends(table):
    await table.start_turns()

    asked = await table.run(table.dm, "encounter end")
    await table.dm.click(asked.response, label="Confirm")

    assert table.channel.pinned_messages() == []
    assert await table.service.pin(table.channel.id) is None


async def test_the_board_comes_down_when_the_channel_is_forgotten(table):
    await table.start_turns()
    await table.restart()

    asked = await table.run(table.dm, "forget", what="channel")
    await table.dm.click(asked.response, label="Confirm")

    assert table.channel.pinned_messages() == []
