"""/place and /token."""

from dataclasses import asdict, replace
from typing import Any, Literal

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.paging import paged
from bot.commands.core.registry import Upload, UserId, command, group, press
from bot.commands.core.uploads import token_art
from bot.commands.creatures.stat_blocks import is_stat_block, monsters_to_suggest, saved_creature
from bot.game.dm import seats
from bot.game.matching import near_misses
from bot.game.parsing.default_token import any_tokens, own_tokens
from bot.game.parsing.stats import Stats
from bot.game.parsing.tokens import find_tokens, those_still_there
from bot.game.permissions.tokens import hidden_notice
from bot.game.play import Play
from bot.game.state.changes import TokenChanges
from bot.game.state.encounter import Token
from bot.game.state.offer import Offer
from bot.game.tokens.edit import edit_tokens, remove_tokens, set_side
from bot.game.tokens.place import Placing, place_tokens
from bot.rules.model.creature import ENEMIES, PARTY
from bot.rules.srd.bestiary import monster_names
from bot.views.reply import Button, Reply
from bot.views.tokens import info_lines, list_lines, token_line

SizeName = Literal["tiny", "small", "medium", "large", "huge", "gargantuan"]
_STATS = {
    "side": completion.sides,
    "traits": completion.traits,
    "monster": monsters_to_suggest,
    "light": completion.lights,
    "senses": completion.senses,
    "species": completion.species,
}
_SEVERAL = {"token": completion.several_tokens}

group("token", "Change, remove or look up tokens")


@command("place", complete=_STATS | {"name": completion.names_to_place})
async def place(
    ctx: Context,
    name: str,
    at: str,
    size: SizeName | None = None,
    speed: str | None = None,
    reach: str | None = None,
    side: str | None = None,
    owner: UserId | None = None,
    traits: str | None = None,
    strength: int | None = None,
    monster: str | None = None,
    count: int | None = None,
    hidden: bool = False,
    force: bool = False,
    dexterity: int | None = None,
    light: str | None = None,
    senses: str | None = None,
    species: str | None = None,
) -> Reply:
    """Put a token on the map. An SRD monster or a saved character is known by its name.

    Args:
        name: What it is called
        at: Its square, such as C3; the top-left one, for a big token
        size: Medium if left out
        speed: Feet, or a stat block's line: 40 ft., Climb 40 ft., Fly 80 ft. (hover)
        reach: Feet; 5 if left out. Several: 5, 10
        side: party (or ally), enemies (or monster), neutral, or a name for a further faction
        owner: Who plays it. Left out: you, unless you are a DM
        traits: Lasting features, such as halfling-nimbleness, flyby
        strength: The score, for jumps
        monster: An SRD or imported monster whose facts it takes
        count: How many, numbered and spread over free squares
        hidden: DM: keep it from the table until /reveal
        force: DM: put it there even if the space is taken
        dexterity: The score, for initiative and for features that jump by it
        light: What it carries: torch, lantern, any SRD source, feet of bright light, or none
        senses: Such as darkvision 60, blindsight 10; or none
        species: Such as dwarf or wood elf, for its size, speed, senses and traits
    """
    stats = Stats(
        size=size,
        speed=speed,
        reach=reach,
        side=side,
        traits=traits,
        strength=strength,
        dexterity=dexterity,
        monster=monster,
        light=light,
        senses=senses,
        species=species,
    )
    saved = await saved_creature(ctx, monster or name)
    if saved and is_stat_block(saved):
        stats = replace(stats, monster=saved.name, stat_block=saved)
        name = name if monster or name.strip()[-1:].isdigit() else saved.name
    wanted = Placing(
        name=name,
        at=at,
        stats=stats,
        owner=owner,
        count=count,
        hidden=hidden,
        force=force,
        character=saved if stats.monster is None else None,
    )

    def answer(play: Play, tokens: list[Token]) -> Reply:
        keys, other = [token.id for token in tokens], _opposite(tokens[0].side)
        row = [Button("Switch sides", Offer("switch-sides", {"tokens": keys, "side": other}))]
        if tokens[0].monster and not (monster or saved):
            typed = {"tokens": keys, "stats": asdict(replace(stats, side=None))}
            row.append(Button("Not a monster", Offer("not-a-monster", typed)))
        if tokens[0].owner is None and not (tokens[0].monster or saved or size or speed or species):
            names = ", ".join(token.name for token in tokens)
            for meant in near_misses(name, monster_names())[:1]:
                offer = Offer("token edit", {"token": names, "monster": meant}, ctx.user)
                row.append(Button(f"Use SRD {meant}", offer))
        if play.before is None or play.before.header.ended:
            if not play.is_seen(tokens[0]):
                return ctx.report(play)
            row.insert(0, Button("I'm a player", Offer("be-a-player", {"tokens": keys}, ctx.user)))
        return ctx.report(play, [row])

    return await ctx.act(lambda play: place_tokens(play, wanted), answer)


def _opposite(side: str) -> str:
    return ENEMIES if side == PARTY else PARTY


@press("switch-sides")
async def switch_sides(ctx: Context, tokens: list[int], side: str) -> Reply:
    def action(play: Play) -> None:
        found = those_still_there(play.view, tokens)
        set_side(play, found, _opposite(side) if found[0].side == side else side)

    return await ctx.act(action)


@press("not-a-monster")
async def not_a_monster(ctx: Context, tokens: list[int], stats: dict[str, Any]) -> Reply:
    """Take away what tokens got from a monster's name. The `stats` that were typed stay."""
    plain = replace(Stats(**stats), monster="none")
    return await ctx.act(
        lambda play: edit_tokens(play, those_still_there(play.view, tokens), plain, {})
    )


@press("be-a-player")
async def be_a_player(ctx: Context, tokens: list[int]) -> Reply:
    return await ctx.act(
        lambda play: seats.become_player(play, those_still_there(play.view, tokens)),
        lambda play, _: ctx.report(play, [[Button("I'm the DM", Offer("be-the-dm"), "primary")]]),
    )


@press("be-the-dm")
async def be_the_dm(ctx: Context) -> Reply:
    return await ctx.act(seats.become_dm)


@command("token edit", complete=_STATS | _SEVERAL)
async def edit(
    ctx: Context,
    token: str,
    rename: str | None = None,
    art: Upload | None = None,
    size: SizeName | None = None,
    speed: str | None = None,
    reach: str | None = None,
    side: str | None = None,
    owner: UserId | None = None,
    traits: str | None = None,
    strength: int | None = None,
    monster: str | None = None,
    hidden: bool | None = None,
    dexterity: int | None = None,
    light: str | None = None,
    senses: str | None = None,
    species: str | None = None,
) -> Reply:
    """Change a token. An owner may change their own.

    Args:
        token: Which one; or several: GO1,GO2 or GO* or a side
        rename: Its new name
        art: A picture for it: PNG, JPEG or WebP
        size: Its new size
        speed: Feet, or a stat block's line: 40 ft., Climb 40 ft., Fly 80 ft. (hover)
        reach: Feet. Several: 5, 10
        side: party (or ally), enemies (or monster), neutral, or a name for a further faction
        owner: Who plays it
        traits: All its lasting features, such as halfling-nimbleness, flyby; or none
        strength: The score, for jumps
        monster: An SRD monster whose form it takes, as by Wild Shape; none to change back
        hidden: DM: keep it from the table, or show it
        dexterity: The score, for initiative and for features that jump by it
        light: What it carries: torch, lantern, any SRD source, feet of bright light, or none
        senses: Such as darkvision 60, blindsight 10; or none
        species: Such as dwarf or wood elf, for its size, speed, senses and traits
    """
    stats = Stats(
        size=size,
        speed=speed,
        reach=reach,
        side=side,
        traits=traits,
        strength=strength,
        dexterity=dexterity,
        monster=monster,
        light=light,
        senses=senses,
        species=species,
    )
    if monster and (saved := await saved_creature(ctx, monster)) and is_stat_block(saved):
        stats = replace(stats, stat_block=saved)
    changes, pictures = TokenChanges(), {}
    if rename is not None:
        changes["name"] = rename
    if owner is not None:
        changes["owner"] = owner
    if hidden is not None:
        changes["hidden"] = hidden
    if art:
        await ctx.read(lambda play: own_tokens(play, token))  # before the work of reading it
        digest, picture = await token_art(art)
        changes["art"], pictures = digest, {digest: picture}
    return await ctx.act(
        lambda play: edit_tokens(play, find_tokens(play.view, token), stats, changes),
        pictures=pictures,
    )


@command("token remove", complete=_SEVERAL)
async def remove(ctx: Context, token: str | None = None) -> Reply:
    """Take a token off the map.

    Args:
        token: Which one; or several: GO1,GO2 or GO* or a side
    """
    return await ctx.act(lambda play: remove_tokens(play, any_tokens(play, token)))


@command("token info", complete=_SEVERAL)
async def info(ctx: Context, token: str | None = None) -> Reply:
    """Look up a token's speeds, reach, conditions and movement left, in private.

    Args:
        token: Which one; or several: GO1,GO2 or GO* or a side
    """
    return await info_page(ctx, token)


@press("token-info-page")
async def info_page(ctx: Context, token: str | None, page: int | None = None) -> Reply:
    def answer(play: Play) -> Reply:
        lines = ["\n".join(info_lines(play.view, each)) for each in any_tokens(play, token)]
        return paged(lines, "token-info-page", page, token=token)

    return await ctx.read(answer)


@command("token list", complete=_SEVERAL)
async def list_tokens(ctx: Context, token: str | None = None) -> Reply:
    """List the tokens and zones on the map, in private.

    Args:
        token: Only these: GO1,GO2 or GO* or a side
    """
    return await list_page(ctx, token)


@press("token-list-page")
async def list_page(ctx: Context, token: str | None, page: int | None = None) -> Reply:
    def answer(play: Play) -> Reply:
        view = play.view
        if token is None:
            lines = list_lines(view)
            if notice := hidden_notice(play):
                lines = [notice, *lines] if view.tokens else [notice]
        else:
            lines = [token_line(view, each) for each in find_tokens(view, token)]
        return paged(lines, "token-list-page", page, token=token)

    return await ctx.read(answer)
