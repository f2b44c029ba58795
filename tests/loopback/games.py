"""Small games to play on the loopback Discord."""

from tests.loopback.server import DM, User


async def corridor(discord, player, *, shard=0, length=20, channel=None):
    """A new channel in which the player's Aria stands on A1, and may walk without limit."""
    channel = channel or discord.add_channel(shard)
    await discord.slash(DM, channel, "encounter start", width=3, height=length)
    await discord.slash(
        DM, channel, "place", name="Aria", at="A1", speed="1000", owner=User(player)
    )
    return channel


def moves_told(channel):
    return [post for post in channel.public if "**Aria** moves" in post.text]
