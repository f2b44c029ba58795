"""What the loopback Discord remembers."""

import asyncio
import secrets
import time
from dataclasses import dataclass, field

import discord

from tests.loopback import payloads


@dataclass(eq=False)
class Channel:
    guild: int
    id: int = field(default_factory=payloads.snowflake)
    permissions: discord.Permissions = payloads.PERMISSIONS
    private_thread: bool = False
    has_bot: bool = True  # whether the bot user can see it
    posts: dict = field(default_factory=dict, repr=False)

    @property
    def public(self):
        """What the bot has posted for everyone, the pinned board aside."""
        return [post for post in self._the_bots if not post.private and not post.pinned]

    @property
    def pins(self):
        return [post for post in self._the_bots if post.pinned]

    @property
    def _the_bots(self):
        return (post for post in self.posts.values() if post.author == payloads.BOT_ID)


@dataclass(eq=False)
class Post:
    channel: Channel = field(repr=False)
    exchange: "Exchange | None" = field(default=None, repr=False)
    flags: int = 0
    id: int = field(default_factory=payloads.snowflake)
    text: str = ""
    components: list = field(default_factory=list, repr=False)
    files: dict = field(default_factory=dict, repr=False)
    pings: tuple = ()
    nonce: str | None = None
    pinned: bool = False
    edits: int = 0
    author: int = payloads.BOT_ID
    edited_at: str | None = None

    @property
    def private(self):
        return bool(self.flags & payloads.EPHEMERAL)

    def button(self, label):
        controls = (each for row in self.components for each in row["components"])
        return next(each for each in controls if each.get("label") == label)


@dataclass(eq=False)
class Exchange:
    """One interaction, and what became of it."""

    user: int
    channel: Channel = field(repr=False)
    source: Post | None = None
    id: int = field(default_factory=payloads.snowflake)
    token: str = field(default_factory=secrets.token_hex, repr=False)
    payload: dict = field(default_factory=dict, repr=False)
    original: Post | None = None
    suggestions: list = field(default_factory=list)
    deferred: bool = False
    started: float = field(default_factory=time.perf_counter)
    first_response: float | None = None  # in seconds
    answered: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    @property
    def age(self):
        return time.perf_counter() - self.started

    @property
    def text(self):
        return self.original.text if self.original else ""

    def __await__(self):
        """Wait for a direct answer, or for a deferral to be filled."""

        async def answer():
            async with asyncio.timeout(30):
                await self.answered.wait()
            return self

        return answer().__await__()


@dataclass
class Fault:
    """Requests whose `METHOD /path` matches fail. With `applied`, they take effect first."""

    pattern: str
    status: int
    code: int = 0
    times: int = 1
    applied: bool = False
    delay: float = 0  # before the answer, which with status 200 is the ordinary one
    reached: asyncio.Event = field(default_factory=asyncio.Event)
