"""A DM and two players in one channel of simcord's Discord, with the real client and database."""

import json
import time

import discord

from bot.chat.client import Fivefoot
from bot.service import Service


class Clock:
    def __init__(self):
        self.ahead = 0

    def __call__(self):
        return time.time() + self.ahead


class Table:
    def __init__(self, database_url):
        self.database_url = database_url
        self.clock = Clock()

    async def new_bot(self):
        self.service = await Service.open(self.database_url, self.clock)
        self.bot = Fivefoot(self.service, shard_count=1)
        return self.bot

    async def sit_down(self, env):
        self.env = env
        await self.bot.jobs.stop()  # tests run each job when they want it
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        self.dm, self.ann, self.bob = map(self.join, ("dm", "ann", "bob"))
        await env.settle()

    def join(self, name, **permissions):
        role = self.guild.create_role(name, permissions=discord.Permissions(**permissions))
        return self.guild.add_member(self.env.create_user(name), roles=[role])

    async def restart(self):
        old = self.service
        await self.env.restart_bot(await self.new_bot())
        await self.bot.jobs.stop()
        await old.close()

    async def run(self, who, command, /, **options):
        return await who.slash(self.channel, command, **options)

    async def set_up(self):
        await self.run(self.dm, "encounter start", width=10, height=3)
        await self.run(self.dm, "place", name="Aria", at="A1", owner=self.ann)
        await self.run(self.dm, "place", name="Bram", at="A3", owner=self.bob)

    async def start_turns(self):
        await self.run(self.ann, "initiative", value="20")
        await self.run(self.bob, "initiative", value="10")
        return await self.run(self.dm, "turns start", mode="initiative")

    async def run_job(self, job, *, after):
        self.clock.ahead += after
        with self.env.time_context():
            await job()
            await self.bot.limiter.drain(5)
        self.bot.limiter.closing = False

    async def square_of(self, name):
        (file,) = (await self.run(self.dm, "encounter export")).response.attachments
        tokens = json.loads(await file.read())["tokens"]
        return next(token["at"] for token in tokens if token["name"] == name)

    def posts(self, text=""):
        """What everyone can read that has this text, the board aside."""
        everyone = (m for m in self.channel.history() if not m.flags.ephemeral and not m.pinned)
        return [message for message in everyone if text in message.content]

    def requests(self, method, ending=""):
        made = self.env.http_requests
        return [each for each in made if each.method == method and each.path.endswith(ending)]
