"""Making a new encounter from a blank map, a file, an address or pasted text; fixing its grid."""

import asyncio
import dataclasses
from typing import Literal

from discord.app_commands import Range
from msgspec import convert, to_builtins
from msgspec.structs import replace

from bot.commands.core.context import Context
from bot.commands.core.layout import in_rows, private
from bot.commands.core.registry import Upload, command, press
from bot.commands.core.uploads import read_address, read_text, read_upload
from bot.commands.encounter.opening import begin, report_with_map
from bot.game import lifecycle, limits
from bot.game.dm.next_map import Arrival
from bot.game.errors import RefusedError
from bot.game.parsing.names import check_name, check_text, clean_name
from bot.game.state.offer import Offer
from bot.maps import packs
from bot.maps.imported import Imported, summarise
from bot.maps.picture_maps import grid_notes
from bot.maps.reading import Request
from bot.maps.regrid import regrid, regridded
from bot.rules.options import Edition
from bot.views.reply import Button, Choice, Form, Menu, Message, Reply

_Fog = Literal["on", "off"]
_LONGEST_LABEL = 100


@command("encounter start")
async def start(
    ctx: Context,
    width: Range[int, 1, limits.MAP_SIDE] | None = None,
    height: Range[int, 1, limits.MAP_SIDE] | None = None,
    name: str | None = None,
    rules: Literal["2024", "2014"] | None = None,
    map: Upload | None = None,  # noqa: A002
    url: str | None = None,
    grid: str | None = None,
    fog: Literal["on", "off"] | None = None,
    art: Upload | None = None,
    party: str | None = None,
) -> Reply:
    """Start an encounter on a blank map, or on one that you have.

    Args:
        width: Squares across; 20 if left out
        height: Squares down; 20 if left out
        name: What to call it, or which scene of a Foundry pack to open
        rules: Which edition's rules; 2024 if left out
        map: A picture, Universal VTT, Foundry scene, donjon or Watabou dungeon, text map or export
        url: An OTFBM address, as Avrae's map alias writes it
        grid: A picture's squares across and down (30x20), or pixels a square (140px, 140px+12+8)
        fog: Whether the players see only what their tokens see
        art: A picture to lay under a map that has none
        party: A square to bring the players' tokens to. The channel keeps the map that they leave
    """
    name = name and (check_text(name, "name", packs.LONGEST_NAME) if map else check_name(name))
    await ctx.look()  # refuses before the map is read
    arrival = _arrival(party, rules, fog)
    if map and url:
        raise RefusedError("Give map or url, not both. A picture to lie under the map goes in art.")
    sides = f"{width}x{height}" if width and height else None
    request = Request(grid=grid or sides, name=name or "", edition=rules or "2024")
    if url:
        imported = await read_address(url, request, art)
    elif upload := map or art:
        try:
            imported = await read_upload(upload, request, art if map else None)
        except packs.WhichSceneError as error:
            return Reply([await _scene_menu(ctx, str(error), error.menu, rules, fog, party)])
    elif grid:
        raise RefusedError("grid is for a picture in map. For a blank map, give width and height.")
    else:
        sizes = (lifecycle.USUAL_SIDE if side is None else side for side in (width, height))
        imported = Imported(lifecycle.blank(*sizes), {}, "", [])
    # A name that picked a scene, or repeats the file's own, may be too long to name an encounter.
    if name and (imported.other_scenes or clean_name(name) == imported.encounter.header.name):
        name = None
    reply = await _begin_import(
        ctx, _as_asked(imported, name and check_name(name), rules, fog), arrival
    )
    if imported.other_scenes:
        menu = await _scene_menu(
            ctx, "The file's other scenes:", imported.other_scenes, rules, fog, party
        )
        return Reply([*reply.messages, menu])
    return reply


@press("start-scene")
async def start_scene(
    ctx: Context,
    digest: str,
    index: int,
    rules: Edition | None,
    fog: _Fog | None,
    party: str | None = None,
) -> Reply:
    await ctx.look()  # refuses before the map is read
    packed = (await ctx.service.pictures([digest])).get(digest)
    if packed is None:
        raise RefusedError("That import has expired. Start it again with /encounter start.")
    scene = await asyncio.to_thread(packs.unpack_scene, packed, index)
    imported = await read_text(scene.decode(), Request(edition=rules or "2024"))
    return await _begin_import(
        ctx, _as_asked(imported, None, rules, fog), _arrival(party, rules, fog)
    )


def _arrival(party: str | None, rules: Edition | None, fog: _Fog | None) -> Arrival | None:
    foggy = None if fog is None else fog == "on"
    return None if party is None else Arrival(at=party, rules=rules, fog=foggy)


def _as_asked(
    imported: Imported, name: str | None, rules: Edition | None, fog: _Fog | None
) -> Imported:
    """Apply the name and the settings that were given with a file."""
    header, settings = imported.encounter.header, imported.encounter.settings
    encounter = replace(
        imported.encounter,
        header=replace(header, name=name or header.name),
        settings=replace(settings, rules=rules or settings.rules, fog=fog or settings.fog),
    )
    return replace(imported, encounter=encounter)


async def _scene_menu(
    ctx: Context,
    text: str,
    scenes: packs.SceneMenu,
    rules: Edition | None,
    fog: _Fog | None,
    party: str | None,
) -> Message:
    """Keep a pack's scenes for a while, and return a private message with a menu of them."""
    digest = await ctx.service.hold_file(ctx.call, scenes.packed)
    arguments = {"digest": digest, "rules": rules, "fog": fog, "party": party}
    choices = [
        Choice(name[:_LONGEST_LABEL], Offer("start-scene", arguments | {"index": index}, ctx.user))
        for index, name in enumerate(scenes.names)
    ]
    return dataclasses.replace(private(text).messages[0], menu=Menu("Open a scene", choices))


@command("encounter paste")
async def paste(ctx: Context) -> Reply:
    """Start an encounter on a text map that you paste into a form."""
    await ctx.look()  # so that nobody types a map only to be refused
    legend = (
        ". clear  # wall  : difficult  ~ deep water  ^ climb  _ pit  + closed door  / open door"
    )
    return Reply(form=Form("A text map", "One character a square", legend, "start-pasted", "text"))


@press("start-pasted")
async def start_pasted(ctx: Context, text: str) -> Reply:
    await ctx.look()  # refuses before the map is read
    return await _begin_import(ctx, await read_text(text, Request()))


@press("start-on-grid")
async def start_on_grid(ctx: Context, key: str, grid: str, arrival: object = None) -> Reply:
    held = await ctx.service.held(ctx.user, key)
    pictures = await ctx.service.pictures(held.pictures)
    encounter, laid = await asyncio.to_thread(regridded, held, pictures, grid)
    lines = [summarise("picture", encounter), *grid_notes(laid, "as you chose it")]
    return await begin(ctx, encounter, pictures, lines, convert(arrival, Arrival | None))


@command("encounter grid")
async def correct_grid(ctx: Context, grid: str) -> Reply:
    """Correct the grid over the map's picture, keeping the tokens (DM).

    Args:
        grid: Squares across and down (30x20), or pixels a square (140px, with an offset 140px+12+8)
    """
    artwork = (await ctx.look()).encounter.header.artwork
    pictures = await ctx.service.pictures([artwork.digest] if artwork else [])
    return await ctx.act(lambda play: regrid(play, pictures, grid), report_with_map(ctx))


async def _begin_import(ctx: Context, imported: Imported, arrival: Arrival | None = None) -> Reply:
    if imported.question is None:
        lines = [line for line in (imported.summary, *imported.notes) if line]
        return await begin(
            ctx, imported.encounter, imported.pictures, lines, arrival, imported.light_to_offer
        )
    key = await ctx.service.hold(ctx.call, imported.encounter, imported.pictures)
    guesses = [
        Button(
            guess,
            Offer(
                "start-on-grid",
                {"key": key, "grid": guess, "arrival": to_builtins(arrival)},
                ctx.user,
                single_use=True,
            ),
        )
        for guess in imported.question.guesses
    ]
    choose = "Choose one, which /encounter grid can correct later, or start" if guesses else "Start"
    advice = f"{choose} again with grid: squares across and down (30x20), or pixels (140px)."
    return private(f"{imported.question.text}\n{advice}", in_rows(guesses))
