"""Commands, buttons, menus and forms, through discord.py's own objects."""

from bot.chat.client import OUT_OF_DATE


async def test_a_move_is_answered_in_public_with_its_cost_and_a_described_picture(table):
    moved = await table.run(table.ann, "move", to="E1")

    assert not moved.deferred
    assert not moved.ephemeral
    assert "20 ft" in moved.response.content
    (picture,) = moved.response.attachments
    assert (await picture.read()).startswith(b"\x89PNG")
    assert "Aria" in picture.description
    assert await table.square_of("Aria") == "E1"


async def test_a_refusal_is_private_and_its_button_works_after_a_restart_and_an_hour(table):
    refused = await table.run(table.ann, "move", to="J1")
    assert refused.ephemeral
    assert await table.square_of("Aria") == "A1"

    await table.restart()
    await table.env.advance_time(3600)
    dashed = await table.ann.click(refused.response, label="Dash and move")

    assert "45 ft" in table.posts()[-1].content
    assert dashed.acknowledged
    assert await table.square_of("Aria") == "J1"


async def test_a_press_by_the_wrong_person_is_answered_privately_and_changes_nothing(table):
    moved = await table.run(table.ann, "move", to="E1")

    assert (await table.bob.click(moved.response, label="Undo")).ephemeral
    assert await table.square_of("Aria") == "E1"


async def test_a_menu_carries_the_command_out(table):
    await table.run(table.ann, "place", name="Wolf", at="A2")
    asked = await table.run(table.ann, "move", to="C2")
    (menu,) = asked.response.components[-1]["components"]
    (wolf,) = (option for option in menu["options"] if "Wolf" in option["label"])

    await table.ann.select(asked.response, [wolf["value"]])

    assert await table.square_of("Wolf") == "C2"


async def test_a_form_that_was_open_over_a_restart_starts_the_encounter(table):
    table.channel = table.guild.create_text_channel("other")
    form = await table.run(table.dm, "encounter paste")
    await table.restart()

    field = form.modal["components"][0]["component"]["custom_id"]
    await table.dm.submit_modal(form, {field: "..#\n..."})

    assert (await table.service.look(table.channel.id)).ground.width == 3


async def test_an_attachment_is_read_as_a_map(table):
    table.channel = table.guild.create_text_channel("other")

    await table.run(table.dm, "encounter start", map=("cave.txt", b"..#.\r\n....\r\n"))

    assert (await table.service.look(table.channel.id)).ground.width == 4


async def test_suggestions_stop_at_discords_limit(table):
    await table.run(table.dm, "encounter settings", style="text")
    await table.run(table.dm, "place", name="Rat", at="E1", count=26)

    assert len(await table.dm.autocomplete(table.channel, "move", "token", "")) == 25
    (choice,) = await table.ann.autocomplete(table.channel, "move", "token", "ar")
    assert choice["value"] == "Aria"


async def test_a_message_command_gets_the_text_of_its_message(table):
    summary = "```md\nCurrent initiative: 15 (round 2)\n=====\n# 15: Aria <Healthy>\n  9: Orc\n```"
    message = await table.bob.send(table.channel, summary)

    asked = await table.dm.context_menu(table.channel, "Sync from Avrae", message)

    assert asked.ephemeral
    assert "Orc" in asked.response.content


async def test_only_whoever_is_up_may_be_notified(table):
    await table.start_turns()
    before = len(table.requests("POST"))

    await table.run(table.ann, "move", to="B1", say=f"@everyone {table.bob.mention}")
    await table.run(table.ann, "endturn")

    sent = [request.json["data"] for request in table.requests("POST")[before:]]
    assert [data["allowed_mentions"] for data in sent] == [
        {"parse": []},
        {"parse": [], "users": [table.bob.id]},
    ]


async def test_the_pad_rewrites_its_own_private_message(table):
    await table.start_turns()
    turn = next(m for m in reversed(table.posts()) if m.components)
    pad = await table.ann.click(turn, label="Move")
    before = len(table.channel.history(viewer=table.ann))

    stepped = await table.ann.click(pad.response, label="E")

    assert stepped.response.id == pad.response.id
    assert "B1" in stepped.response.content
    assert len(table.channel.history(viewer=table.ann)) == before


async def test_a_channels_manager_may_name_a_dm_and_a_player_may_not(table):
    manager = table.join("manager", manage_channels=True)

    await table.run(table.ann, "encounter dm", user=table.ann)
    await table.run(manager, "encounter dm", user=table.bob)

    assert (await table.service.look(table.channel.id)).header.dms == (table.dm.id, table.bob.id)


async def test_no_view_stays_in_memory(table):
    await table.run(table.ann, "move", to="E1")
    await table.run(table.dm, "encounter paste")

    views = table.bot._connection._view_store
    assert (views._views, views._synced_message_views, views._modals) == ({}, {}, {})


async def test_a_command_that_this_version_lacks_is_explained(table):
    table.bot.tree.remove_command("stand")

    assert (await table.run(table.ann, "stand")).response.content == OUT_OF_DATE
    table.env.errors  # noqa: B018  (simcord wants the tree's error to be looked at)


async def test_the_push_menu_moves_all_who_are_chosen_at_once(table):
    for name, square in (("Orc", "B1"), ("Wolf", "C1"), ("Rat", "B2")):
        await table.run(table.dm, "place", name=name, at=square)
    cast = await table.run(table.ann, "cast", spell="Thunderwave", at="east")
    (menu,) = cast.response.components[-1]["components"]
    values = {option["label"]: option["value"] for option in menu["options"]}
    assert menu["max_values"] == len(values) == 3

    pushed = await table.ann.select(cast.response, [values["Orc"], values["Wolf"]])

    assert not pushed.ephemeral
    assert [await table.square_of(name) for name in ("Orc", "Wolf", "Rat")] == ["D1", "E1", "B2"]
