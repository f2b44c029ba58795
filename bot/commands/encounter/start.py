"""Starting an encounter, from nothing or from a map, and showing it to the table."""

import asyncio
import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

import numpy as np
from discord.app_commands import Range
from msgspec import convert, to_builtins
from msgspec.structs import replace

from bot.commands.core.context import Context
from bot.commands.core.registry import Upload, command, press
from bot.commands.core.report import in_rows, private
from bot.commands.core.uploads import read_address, read_text, read_upload
from bot.game import lifecycle, limits
from bot.game.dm.next_map import Arrival, bring_party
from bot.game.effects.labels import close_gaps
from bot.game.errors import RefusedError
from bot.game.parsing.names import check_name, check_text, clean_name
from bot.game.play import Play
from bot.game.state.encounter import Encounter
from bot.game.state.offer import Offer
from bot.game.turns.order import announce
from bot.maps import packs
from bot.maps.imported import Imported, summarise
from bot.maps.picture_maps import grid_notes
from bot.maps.reading import Request
from bot.maps.regrid import regrid, regridded
from bot.rules.options import AmbientLight, Edition
from bot.views.reply import Button, Choice, Form, Menu, Message, Reply

_Fog = Literal["on", "off"]
_LONGEST_LABEL = 100
_UNSHOWN = "Only DMs see this. Prepare it as you like, then press Show the table (/encounter show)."


class _RunningError(Exception):
    """The channel has an encounter, and replacing it has not been confirmed.

    Its arguments are lines to add to the question.
    """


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
    await ctx.look()  # so that nobody uploads or types a map only to be refused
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
    await ctx.look()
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
    await ctx.look()  # so that nobody uploads or types a map only to be refused
    legend = (
        ". clear  # wall  : difficult  ~ deep water  ^ climb  _ pit  + closed door  / open door"
    )
    return Reply(form=Form("A text map", "One character a square", legend, "start-pasted", "text"))


@press("start-pasted")
async def start_pasted(ctx: Context, text: str) -> Reply:
    await ctx.look()  # so that nobody uploads or types a map only to be refused
    return await _begin_import(ctx, await read_text(text, Request()))


@press("start-held")
async def start_held(
    ctx: Context,
    key: str,
    lines: list[str],
    arrival: object = None,
    light: AmbientLight | None = None,
) -> Reply:
    encounter = await ctx.service.held(ctx.user, key)
    party = convert(arrival, Arrival | None)
    return await ctx.act(lambda play: _open(play, encounter, lines, party), _with_map(ctx, light))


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
    return await ctx.act(lambda play: regrid(play, pictures, grid), _with_map(ctx))


@command("encounter show")
async def show(ctx: Context) -> Reply:
    """Show the table the encounter that you have been preparing (DM)."""

    def action(play: Play) -> None:
        header = play.encounter.header
        if header.shown:
            raise RefusedError("The table has been shown this encounter already. See /map.")
        play.update(header=replace(header, shown=True))
        _tell_table(play)

    return await ctx.act(action, _with_map(ctx))


async def begin(
    ctx: Context,
    encounter: Encounter,
    pictures: Mapping[str, bytes],
    lines: Sequence[str] = (),
    arrival: Arrival | None = None,
    light: AmbientLight | None = None,
) -> Reply:
    """Start an encounter at once, or after `Confirm` if one is running.

    `lines` tell the DM what was read, and `light` is a setting to offer as a button.
    """

    def action(play: Play) -> None:
        if arrival:
            # It is tried now, so that a square with no room is refused before the question.
            raise _RunningError(*bring_party(play.fork(), encounter, arrival))
        if play.running:
            raise _RunningError
        _open(play, encounter, lines)

    try:
        return await ctx.act(action, _with_map(ctx, light), pictures)
    except _RunningError as running:
        notes = running.args
        key = await ctx.service.hold(ctx.call, encounter, pictures)
    offer = Offer(
        "start-held",
        {"key": key, "lines": list(lines), "arrival": to_builtins(arrival), "light": light},
        ctx.user,
        single_use=True,
    )
    doing = "Take the party to" if arrival else "Replace the encounter that is running here with"
    question = f"{doing} {_described(encounter)}? /undo brings the old one back."
    return private("\n".join([question, *notes, *lines]), [[Button("Confirm", offer, "danger")]])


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
                True,
            ),
        )
        for guess in imported.question.guesses
    ]
    choose = "Choose one, which /encounter grid can correct later, or start" if guesses else "Start"
    advice = f"{choose} again with grid: squares across and down (30x20), or pixels (140px)."
    return private(f"{imported.question.text}\n{advice}", in_rows(guesses))


def _open(
    play: Play, encounter: Encounter, lines: Sequence[str], arrival: Arrival | None = None
) -> None:
    if arrival:
        bring_party(play, encounter, arrival)
    else:
        kept = play.encounter.kept_maps if play.running else {}
        lifecycle.start(play, replace(encounter, kept_maps=kept))
    if arrival and encounter.header.shown:
        play.tell(f"The party arrives at {_described(encounter)}.", shows_map=True)
    elif encounter.header.shown:
        _tell_table(play)
    whole_map = np.ones(encounter.ground.cells.shape, bool)
    for line in lines:
        play.tell(line, whole_map, shows_map=True)
    if not encounter.header.shown:
        play.tell(_UNSHOWN, shows_map=True)


def _tell_table(play: Play) -> None:
    close_gaps(play)
    encounter = play.encounter
    play.tell(
        f"<@{play.actor.id}> starts {_described(encounter)}, under the {encounter.settings.rules} "
        "rules. Put a token down with /place, then /move it.",
        shows_map=True,
    )
    if up := [key for key in encounter.turns.up if play.is_seen(key)]:
        announce(play, up, ())


def _described(encounter: Encounter) -> str:
    name, ground = encounter.header.name, encounter.ground
    return f"{f'“{name}”' if name else 'an encounter'} on {ground.width}×{ground.height} squares"


def _with_map(ctx: Context, light: AmbientLight | None = None) -> Callable[[Play, None], Reply]:
    def answer(play: Play, _: None) -> Reply:
        encounter = play.encounter
        if encounter.header.shown:
            return ctx.report(play, whole_map=encounter.settings.fog == "off")
        buttons = [Button("Show the table", Offer("encounter show", user=ctx.user), "primary")]
        if light and encounter.settings.light == "bright":
            darken = Offer("encounter settings", {"light": light}, ctx.user)
            buttons.append(Button(f"Make it {light}", darken))
        return ctx.report(play, [buttons], whole_map=True)

    return answer
