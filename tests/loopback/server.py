"""A small Discord on 127.0.0.1, for tests and benchmarks that need the bot as a real process.

async with Loopback(folder) as discord:
    bot = await discord.start_bot()
    answer = await discord.slash(ANN, discord.add_channel(), "map")
"""

import asyncio
import json
import os
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from tests.loopback import payloads
from tests.loopback.gateway import Gateway
from tests.loopback.records import Channel, Exchange, Fault, Post
from tests.loopback.rest import Rest

PROJECT = Path(__file__).parents[2]
DM, ANN, BOB = 11, 12, 13
_SETTINGS = ("SHARD_", "HEALTH_", "FOLLOW_")
_OPTION_TYPES = {str: 3, int: 4, bool: 5, float: 10}


class User(int):
    """Marks an option's value as a member."""


class Upload(NamedTuple):
    filename: str
    data: bytes


async def until(condition, seconds=20):
    async with asyncio.timeout(seconds):
        while not (result := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return result


class BotProcess:
    def __init__(self, process, log_file):
        self.process = process
        self.ready_after = None
        self._log_file = log_file

    @property
    def log(self):
        return self._log_file.read_text()

    async def end(self, how=None):
        """Send the signal, or without one kill the process."""
        if self.process.returncode is None and how:
            self.process.send_signal(how)
        elif self.process.returncode is None:
            self.process.kill()
        return await self.process.wait()


class Loopback:
    def __init__(self, folder):
        self.folder = folder
        self.database_url = f"sqlite+aiosqlite:///{folder / 'bot.db'}"
        self.guilds = {}
        self.gateway = Gateway(self.guilds)
        self.rest = Rest(self.gateway)
        self.bots = []

    async def __aenter__(self):
        self._runner = web.AppRunner(self.rest.application(), access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self.gateway.url = f"ws://127.0.0.1:{self.port}/gateway"
        return self

    async def __aexit__(self, *_):
        for bot in self.bots:
            await bot.end()
        await self._runner.cleanup()

    async def spawn_bot(self, command="run", **settings):
        log_file = self.folder / f"bot-{payloads.snowflake()}.log"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_SETTINGS)}
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start compiles the whole bot
        ours = {"DISCORD_TOKEN": payloads.TOKEN, "DATABASE_URL": self.database_url}
        with log_file.open("wb") as log:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "tests.loopback.launch", str(self.port), command),
                cwd=self.folder,
                env=inherited | ours | {"PYTHONPATH": str(PROJECT)} | settings,
                stdout=log,
                stderr=log,
            )
        self.bots.append(BotProcess(process, log_file))
        return self.bots[-1]

    async def start_bot(self, **settings):
        """Spawn the bot, and wait until it takes commands."""
        started = time.perf_counter()
        bot = await self.spawn_bot(**settings)
        await until(lambda: "is connected" in bot.log or bot.process.returncode is not None, 60)
        assert bot.process.returncode is None, bot.log
        bot.ready_after = time.perf_counter() - started
        return bot

    def add_channel(self, shard=0, **fields):
        """A channel in a new guild, which with two shards belongs to the one given."""
        guild = (1000 + 2 * len(self.rest.channels) + shard) << 22
        channel = Channel(guild, **fields)
        self.guilds[guild] = [channel]
        self.rest.channels[channel.id] = channel
        self.gateway.emit(guild, "GUILD_CREATE", payloads.guild(guild, [channel]))
        return channel

    def add_channel_without_bot_user(self):
        """A channel in a new guild that has added only the commands."""
        channel = Channel((1000 + 2 * len(self.rest.channels)) << 22, has_bot=False)
        self.rest.channels[channel.id] = channel
        return channel

    def use_line(self, line):
        """From now on, put this line between the bot and Discord, and enforce the rate limits."""
        self.gateway.line = line
        self.rest.rate_limits.enforced = True

    def fail(self, *arguments, **options):
        self.rest.faults.append(Fault(*arguments, **options))
        return self.rest.faults[-1]

    def slash(self, user, channel, command, /, **values):
        """Send a command at once. Await the result for its answer."""
        options, users, files = [], {}, {}
        for name, value in values.items():
            if isinstance(value, User):
                users[str(int(value))] = payloads.user(int(value))
                options.append({"name": name, "type": 6, "value": str(int(value))})
            elif isinstance(value, Upload):
                key = str(payloads.snowflake())
                self.rest.uploads[key] = value.data
                url = f"http://127.0.0.1:{self.port}/uploads/{key}"
                described = {"id": key, "filename": value.filename, "size": len(value.data)}
                files[key] = described | {"url": url, "proxy_url": url}
                options.append({"name": name, "type": 11, "value": key})
            else:
                options.append({"name": name, "type": _OPTION_TYPES[type(value)], "value": value})
        root, _, leaf = command.partition(" ")
        if leaf:
            options = [{"name": leaf, "type": 1, "options": options}]
        data = {"id": "1", "type": 1, "name": root, "options": options}
        resolved = {"users": users, "attachments": files}
        return self._interact(Exchange(user, channel), 2, data | {"resolved": resolved})

    def type(self, user, channel, command, option, typed):
        """Ask for the suggestions for an option of a top-level command."""
        options = [{"name": option, "type": 3, "value": typed, "focused": True}]
        data = {"id": "1", "type": 1, "name": command, "options": options}
        return self._interact(Exchange(user, channel), 4, data)

    def click(self, user, post, label):
        data = {"component_type": 2, "custom_id": post.button(label)["custom_id"]}
        return self._interact(Exchange(user, post.channel, post), 3, data)

    def post(self, user, channel, text):
        """Write an ordinary message, as a member or another bot."""
        post = Post(channel, text=text, author=user)
        channel.posts[post.id] = post
        self.announce("MESSAGE_CREATE", post)
        return post

    def edit(self, post, text):
        post.text, post.edited_at = text, datetime.now(UTC).isoformat()
        self.announce("MESSAGE_UPDATE", post)

    def announce(self, event, post):
        guild = post.channel.guild
        in_guild = {"guild_id": str(guild), "member": payloads.member(post.author)}
        self.gateway.emit(guild, event, payloads.message(post) | in_guild)

    def deliver(self, exchange):
        self.gateway.emit(exchange.channel.guild, "INTERACTION_CREATE", exchange.payload)

    async def tokens(self, channel):
        """The stored tokens by name, as the DM's export has them."""
        (data,) = (await self.slash(DM, channel, "encounter export")).original.files.values()
        return {token["name"]: token for token in json.loads(data)["tokens"]}

    def _interact(self, exchange, kind, data):
        exchange.payload = payloads.interaction(exchange, kind, data)
        if exchange.source:
            exchange.payload["message"] = payloads.message(exchange.source)
        self.rest.exchanges[exchange.token] = exchange
        self.deliver(exchange)
        return exchange
