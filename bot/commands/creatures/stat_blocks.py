"""/character import and Read stat block: a user's own monsters, kept in their library."""

import asyncio
import re

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.layout import messages
from bot.commands.core.registry import Upload, command, message_command, press
from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.matching import match_key, singulars
from bot.game.state.encounter import Token
from bot.maps.stat_blocks.creature import check_stat_block_size, read_creatures
from bot.views.markdown import escape
from bot.views.reply import Form, Reply
from bot.views.stat_blocks import stat_block_lines

_MOST_SUGGESTED = 10  # each is read from the database, to tell it from a character


@command("character import")
async def import_character(ctx: Context, file: Upload | None = None) -> Reply:
    """Read a stat block into your library, so that /place knows the monster by name.

    Args:
        file: A 2014 or 2024 stat block as text or Markdown, or 5etools JSON. Left out: paste one
    """
    if file is None:
        hint = "Its name first, then its size and type, Speed, scores, senses and actions"
        return Reply(form=Form("A stat block", "Paste it here", hint, "stat-block-pasted", "text"))
    check_stat_block_size(file.size)
    return await _read_and_save(ctx, await file.read())


@press("stat-block-pasted")
async def stat_block_pasted(ctx: Context, text: str) -> Reply:
    return await _read_and_save(ctx, text.encode(errors="replace"))


@message_command("Read stat block")
async def read_stat_block(ctx: Context, text: str) -> Reply:
    """Read the stat block in a message, such as Avrae's `!monster`, into your library."""
    return await stat_block_pasted(ctx, text)


async def _read_and_save(ctx: Context, data: bytes) -> Reply:
    creatures = await asyncio.to_thread(read_creatures, data)
    names = [*await ctx.service.characters(ctx.user), *(each.token.name for each in creatures)]
    if len({name.casefold() for name in names}) > limits.SAVED_CHARACTERS:
        raise RefusedError(
            f"Your library holds {limits.SAVED_CHARACTERS} creatures, so nothing was saved. "
            "/character forget makes room."
        )
    lines = []
    for each in creatures:
        replaced = await ctx.service.save_character(ctx.user, each.token)
        lines += stat_block_lines(each.token, each.assumed, replaced=replaced)
    lines.append(escape(f"Saved to your library. Try /place name:{creatures[0].token.name} at:C3."))
    return Reply(messages(lines, private=True))


async def saved_creature(ctx: Context, text: str) -> Token | None:
    """Return the user's saved creature of that name. A monster's may be plural or numbered."""
    stem = re.sub(r"[\W\d]+$", "", text)
    by_key = {match_key(name): name for name in await ctx.service.characters(ctx.user)}
    for form in (text, stem, *singulars(stem)):
        name = by_key.get(match_key(form))
        saved = await ctx.service.character(ctx.user, name) if name else None
        if saved and (form == text or is_stat_block(saved)):
            return saved
    return None


async def monsters_to_suggest(ctx: Context, typed: str) -> list[str]:
    """Suggest the user's own stat blocks, and then the SRD's monsters."""
    names = completion.best(await ctx.service.characters(ctx.user), typed)[:_MOST_SUGGESTED]
    saved = [await ctx.service.character(ctx.user, name) for name in names]
    own = [each.name for each in saved if each and is_stat_block(each)]
    return [*own, *await completion.monsters(ctx, typed)]


def is_stat_block(saved: Token) -> bool:
    """Whether a library's entry is a kind of monster, and not one character."""
    return saved.own_actions is not None and saved.name == saved.monster
