"""The Discord client: it turns the gateway's events into work for the other parts."""

import asyncio
import logging
from typing import Any

import aiohttp
import discord
from discord import app_commands

from bot.chat import components, faults
from bot.chat.answer import DEFER_SECONDS, Answer
from bot.chat.avrae import AvraeListener
from bot.chat.background import BackgroundJobs
from bot.chat.interactions import InteractionHandler
from bot.chat.notices import Notices
from bot.chat.pins import Pins
from bot.chat.posting import Poster
from bot.chat.presence import Presence
from bot.chat.rate_limit import RateLimiter
from bot.commands.core import dispatch, registry
from bot.commands.core.completion import label_of
from bot.commands.core.context import Context
from bot.commands.core.slash_commands import roots
from bot.game import limits
from bot.service import Service, Shards

log = logging.getLogger(__name__)

DRAIN_SECONDS = 20
LONGEST_SUGGESTION = 100
OUT_OF_DATE = "That command has changed. Reload Discord (Ctrl+R, or reopen the app), and retype it."


class Tree(app_commands.CommandTree["Fivefoot"]):
    async def on_error(
        self, interaction: "discord.Interaction[Fivefoot]", error: app_commands.AppCommandError
    ) -> None:
        """Answers a command that Discord lists but this version does not have."""
        log.warning("A command did not match those registered: %s", error)
        if interaction.type is discord.InteractionType.application_command:
            await Answer(interaction, self.client.poster).tell(OUT_OF_DATE)


class Fivefoot(discord.AutoShardedClient):
    def __init__(
        self,
        service: Service,
        shard_count: int | None = None,
        shard_ids: list[int] | None = None,
        avrae: int | None = None,
        connector: aiohttp.BaseConnector | None = None,
    ) -> None:
        """With `avrae`, that bot's user id, it asks for messages and follows combats."""
        hears = avrae is not None
        options: dict[str, Any] = {"shard_count": shard_count, "shard_ids": shard_ids}
        super().__init__(
            connector=connector,
            intents=discord.Intents(guilds=True, guild_messages=hears, message_content=hears),
            allowed_mentions=discord.AllowedMentions.none(),
            member_cache_flags=discord.MemberCacheFlags.none(),
            max_messages=None,
            **options,
        )
        self.service = service
        self.limiter = RateLimiter()
        self.poster = Poster(self, service)
        self._shards = Shards(shard_count, shard_ids) if shard_count and shard_ids else None
        self._presence = Presence(self, service, self._shards)
        pins = Pins(self, service, self.poster, self.limiter)
        self._handler = InteractionHandler(self.limiter, self.poster, pins, Notices(self, service))
        self.jobs = BackgroundJobs(service, self._shards, self.limiter, self.poster, pins)
        self._avrae = AvraeListener(self, avrae, service, self.limiter, self.poster, pins)
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        registry.load()
        for root in roots():
            self.tree.add_command(root)

    @property
    def connected(self) -> bool:
        return bool(self.shards) and not any(shard.is_closed() for shard in self.shards.values())

    async def setup_hook(self) -> None:
        assert self.application_id
        log.info("Add the bot to a server: %s", faults.invite_address(self.application_id))
        if self.application and self.application.interactions_endpoint_url:
            log.error(faults.ENDPOINT_IS_SET)
        if self.intents.message_content:
            await self.service.start_hearing_avrae(self._shards)
        await self.jobs.start(self.tree, lambda: self.connected)

    async def drain(self) -> None:
        """Finishes the commands in flight, while staying connected to refuse new ones."""
        self.limiter.closing = True
        log.info("Stopping, with %d commands in flight.", self.limiter.in_flight)
        await self.jobs.stop()
        if cut_off := await self.limiter.drain(DRAIN_SECONDS):
            log.warning("%d answers were cut off. What was stored is posted next time.", cut_off)

    async def close(self) -> None:
        await self.jobs.stop()  # discord.py closes itself when Discord refuses the login
        await super().close()

    async def answer(
        self, interaction: discord.Interaction, name: str, arguments: dict[str, Any]
    ) -> None:
        plain = {option: components.plain_argument(value) for option, value in arguments.items()}
        self._handler.handle(
            interaction,
            lambda call: dispatch.run(Context(self.service, call), name, plain),
            slow=any(isinstance(value, components.AttachedFile) for value in plain.values()),
        )

    async def suggest(
        self, interaction: discord.Interaction, name: str, option: str, typed: str
    ) -> list[app_commands.Choice[str]]:
        call = components.call_of(interaction)
        if self.limiter.refusal(call):
            return []
        ctx = Context(self.service, call, filled=dict(iter(interaction.namespace)))
        try:
            async with asyncio.timeout(DEFER_SECONDS):
                found = await dispatch.suggest(ctx, name, option, typed)
        except TimeoutError:
            return []
        fitting = [text for text in dict.fromkeys(found) if 0 < len(text) <= LONGEST_SUGGESTION]
        return [
            app_commands.Choice(name=label_of(text)[:LONGEST_SUGGESTION], value=str(text))
            for text in fitting[: limits.MENU_CHOICES]
        ]

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.guild_id:  # commands and autocompletes come here too
            self.limiter.start(self._presence.heard_from(interaction.guild_id))
        if interaction.type is discord.InteractionType.component:
            message, places = components.pressed(interaction)
            self._handler.handle(
                interaction, lambda call: dispatch.run_offer(self.service, call, message, *places)
            )
        elif interaction.type is discord.InteractionType.modal_submit:
            await self.answer(interaction, *components.submitted(interaction))

    async def on_message(self, message: discord.Message) -> None:
        self._avrae.hear(message)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        self._avrae.hear(event.message, is_edit=True)

    async def on_shard_ready(self, shard_id: int) -> None:
        self.limiter.start(self._avrae.catch_up(shard_id))

    async def on_shard_connect(self, shard_id: int) -> None:
        log.info("Shard %d is connected, as %s.", shard_id, self.user)

    async def on_shard_resumed(self, shard_id: int) -> None:
        log.info("Shard %d has resumed.", shard_id)

    async def on_ready(self) -> None:
        await self._presence.compare_with_discord()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.service.joined(guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.service.left(guild.id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.service.forget_channel(channel.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.service.forget_channel(event.thread_id)
