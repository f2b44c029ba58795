"""Keeping things for later: the export, saved encounters and saved characters."""

import asyncio
import re

from msgspec.structs import replace

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.layout import private
from bot.commands.core.registry import command, group
from bot.commands.encounter.opening import begin
from bot.game.describe import stat_line
from bot.game.dm.next_map import Arrival
from bot.game.effects.labels import for_a_new_table
from bot.game.errors import RefusedError, unknown
from bot.game.matching import match_key
from bot.game.parsing.choices import choose
from bot.game.parsing.default_token import any_token
from bot.game.parsing.names import check_name
from bot.game.permissions.tokens import is_own
from bot.game.phrases import listed, quoted
from bot.game.play import Play
from bot.game.state.encounter import KeptMap, Token
from bot.game.state.records import unpack_whole
from bot.maps.export import write_export
from bot.views.reply import File, Message, Reply

group("character", "Your characters, kept from one encounter to the next")


async def _saved_encounters(ctx: Context, typed: str) -> list[str]:
    return completion.best(await ctx.service.saved_encounters(ctx.user), typed)


async def _maps_to_load(ctx: Context, typed: str) -> list[str]:
    return completion.best([*await _kept_maps(ctx), *await _saved_encounters(ctx, typed)], typed)


async def _kept_maps(ctx: Context) -> dict[str, KeptMap]:
    """The maps that the party has left, under each of their names, if the caller is a DM."""
    play = await ctx.look()
    kept = list(play.encounter.kept_maps.values()) if play.running and play.is_dm else []
    return {each.loaded_as: each for each in kept} | {each.name: each for each in kept}


async def _characters(ctx: Context, typed: str) -> list[str]:
    return completion.best(await ctx.service.characters(ctx.user), typed)


@command("encounter export")
async def export(ctx: Context) -> Reply:
    """Get the whole encounter as a file that /encounter start opens (DM)."""
    encounter = replace((await ctx.look()).encounter, kept_maps={})
    pictures = await ctx.service.pictures(encounter.pictures)
    data = await asyncio.to_thread(write_export, encounter, pictures)
    stem = "-".join(re.findall(r"[a-z0-9]+", encounter.header.name.casefold())) or "encounter"
    text = "The whole encounter, with all that is hidden. /encounter start map: opens it."
    return Reply([Message(text, private=True, files=[File(f"{stem}.json", data)])])


@command("encounter save")
async def save(ctx: Context, name: str) -> Reply:
    """Keep this encounter in your own library, to load in any channel (DM).

    Args:
        name: What to keep it under; one of the same name is replaced
    """
    encounter = replace((await ctx.look()).encounter, kept_maps={})
    name = check_name(name)
    replaced = await ctx.service.save_encounter(ctx.user, name, encounter)
    instead = ", in place of the earlier one" if replaced else ""
    return private(f"Saved as {quoted(name)}{instead}. /encounter load starts it in any channel.")


@command("encounter load", complete={"name": _maps_to_load})
async def load(ctx: Context, name: str, party: str | None = None) -> Reply:
    """Start one of your saved encounters here, and show it to the table.

    Args:
        name: What you saved it under, or a map that the party has left
        party: A square to bring the players' tokens to. The channel keeps the map that they leave
    """
    kept, names = await _kept_maps(ctx), await ctx.service.saved_encounters(ctx.user)
    by_key = {each.casefold(): each for each in (*names, *kept)}
    name = choose("saved encounter", name, by_key.values(), "Save one with /encounter save.")
    if party is not None and name in kept:
        left = await asyncio.to_thread(unpack_whole, kept[name].packed)
        return await begin(ctx, left, {}, arrival=Arrival(at=party, kept=kept[name].id))
    if name.casefold() not in map(str.casefold, names):
        raise RefusedError(f"The party left {quoted(name)}. To return, give party: a square there.")
    saved = await ctx.service.saved_encounter(ctx.user, name)
    shown = replace(saved, header=replace(saved.header, shown=True, loaded_as=name))
    arrival = None if party is None else Arrival(at=party)
    return await begin(ctx, await asyncio.to_thread(for_a_new_table, shown), {}, arrival=arrival)


@command("encounter forget", complete={"name": _saved_encounters})
async def forget_encounter(ctx: Context, name: str) -> Reply:
    """Delete one of your saved encounters.

    Args:
        name: What you saved it under
    """
    names = await ctx.service.saved_encounters(ctx.user)
    name = _in_full(name, names)
    if await ctx.service.forget_encounter(ctx.user, name):
        return private(f"{quoted(name)} is gone from your library.")
    raise unknown("saved encounter", name, names, _you_have(names))


@command("character save", complete={"token": completion.own_tokens})
async def save_character(ctx: Context, token: str | None = None) -> Reply:
    """Keep your token, so that /place knows it by name in later encounters.

    Args:
        token: Which of your tokens
    """

    def own(play: Play) -> Token:
        found = any_token(play, token)
        if not is_own(play, found):
            raise RefusedError(f"{found.name} is not your token. You can save only your own.")
        return replace(found, trail=None, conditions=())

    kept = await ctx.read(own)
    replaced = await ctx.service.save_character(ctx.user, kept)
    return private(
        f"{kept.name} is saved{' anew' * replaced}: {stat_line(kept)}. "
        "In any later encounter, /place needs only that name and a square."
    )


@command("character forget", complete={"name": _characters})
async def forget_character(ctx: Context, name: str) -> Reply:
    """Delete one of your saved characters. Its tokens stay where they are.

    Args:
        name: Which character
    """
    names = await ctx.service.characters(ctx.user)
    name = _in_full(name, names)
    if await ctx.service.forget_character(ctx.user, name):
        return private(f"{quoted(name)} is no longer saved.")
    raise unknown("saved character", name, names, _you_have(names))


def _in_full(text: str, names: list[str]) -> str:
    """Return the saved name that was typed whole. An abbreviation is too little to delete by."""
    found = [name for name in names if match_key(name) == match_key(text)]
    return found[0] if len(found) == 1 else text


def _you_have(names: list[str]) -> str:
    return f"You have {listed(names) or 'none'}."
