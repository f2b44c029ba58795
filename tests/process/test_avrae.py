"""Following Avrae as a real process: its intents, what it hears, and what it missed."""

import discord as discord_py
import pytest

from tests.game.avrae import summary_text, turn_text
from tests.loopback.games import corridor
from tests.loopback.payloads import AVRAE_ID
from tests.loopback.server import ANN, BOB, DM, until

LINES = ("17: Aria <20/24 HP> (AC 15)", "12: GO1 <Healthy> ")
OWN_AVRAE = 99


def arias_turn(round_):
    return turn_text(17, round_, "Aria", [ANN], "Aria <20/24 HP>")


def turns_told(channel):
    return [post for post in channel.public if "is up" in post.text]


async def test_with_the_portals_switch_off_it_names_the_switch_and_runs_without(discord):
    bot = await discord.start_bot(FOLLOW_AVRAE="true")
    channel = await corridor(discord, ANN)

    refusal = await discord.slash(DM, channel, "encounter settings", follow="avrae")

    assert discord.gateway.intents == discord_py.Intents(guilds=True).value
    assert "Message Content Intent" in bot.log
    assert "Ask whoever hosts it" in refusal.text


@pytest.mark.slow
async def test_it_hears_only_its_avrae_and_catches_up_after_a_crash(discord):
    discord.rest.message_content = True
    settings = {"FOLLOW_AVRAE": "true", "AVRAE_USER_ID": str(OWN_AVRAE), "LOG_LEVEL": "debug"}
    bot = await discord.start_bot(**settings)
    channel, other = await corridor(discord, ANN), await corridor(discord, ANN)
    await discord.slash(DM, channel, "encounter settings", follow="avrae")
    wanted = discord_py.Intents(guilds=True, guild_messages=True, message_content=True)
    assert discord.gateway.intents == wanted.value

    summary = discord.post(OWN_AVRAE, channel, "```Awaiting combatants...```")
    summary.pinned = True
    for author, where in ((BOB, channel), (AVRAE_ID, channel), (OWN_AVRAE, other)):
        discord.post(author, where, f"marmalade\n{arias_turn(7)}")
    discord.post(OWN_AVRAE, channel, summary_text(LINES, 8, "Aria"))  # as `!i list` does
    first = discord.post(OWN_AVRAE, channel, arias_turn(1))
    discord.announce("MESSAGE_CREATE", first)
    discord.edit(summary, summary_text(LINES, 1, "Aria"))
    await until(lambda: channel.pins and turns_told(channel))
    await discord.slash(ANN, channel, "move", to="A5")

    await bot.end()
    discord.post(OWN_AVRAE, channel, turn_text(12, 1, "GO1", [DM], "GO1 <Healthy>"))
    discord.post(OWN_AVRAE, channel, arias_turn(2))
    discord.edit(summary, summary_text((LINES[0], "12: GO1 <Bloodied> "), 2, "Aria"))
    await discord.start_bot(**settings)
    await until(lambda: "Round 2" in turns_told(channel)[-1].text)

    tokens = await discord.tokens(channel)
    assert (tokens["Aria"]["movement_spent"], tokens["GO1"]["conditions"]) == (0, ["bloodied"])
    assert [post.pings for post in turns_told(channel)] == [(), ()]
    assert not turns_told(other)

    discord.edit(summary, f"{summary.text} ```-----COMBAT ENDED-----```")
    await until(lambda: "Turns are free" in channel.pins[0].text)
    kept = (path.read_bytes() for path in discord.folder.iterdir() if path.is_file())
    assert not any(b"marmalade" in data for data in kept)
