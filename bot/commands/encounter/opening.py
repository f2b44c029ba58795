"""Opening an encounter in a channel, after `Confirm` if need be, and showing it to the table."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from msgspec import convert, to_builtins
from msgspec.structs import replace

from bot.commands.core.context import Context
from bot.commands.core.layout import private
from bot.commands.core.registry import command, press
from bot.game import lifecycle
from bot.game.dm.next_map import Arrival, bring_party, note_what_they_stand_on
from bot.game.effects.labels import close_gaps
from bot.game.errors import RefusedError
from bot.game.play import Play
from bot.game.state.encounter import Encounter
from bot.game.state.offer import Offer
from bot.game.turns.order import announce
from bot.rules.options import AmbientLight
from bot.views.reply import Button, Reply

_UNSHOWN = "Only DMs see this. Prepare it as you like, then press Show the table (/encounter show)."


class _RunningError(Exception):
    """The channel has an encounter, and replacing it has not been confirmed.

    Its arguments are lines to add to the question.
    """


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
        return await ctx.act(action, report_with_map(ctx, light), pictures)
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
    return await ctx.act(
        lambda play: _open(play, encounter, lines, party), report_with_map(ctx, light)
    )


@command("encounter show")
async def show(ctx: Context) -> Reply:
    """Show the table the encounter that you have been preparing (DM)."""

    def action(play: Play) -> None:
        header = play.encounter.header
        if header.shown:
            raise RefusedError("The table has been shown this encounter already. See /map.")
        play.update(header=replace(header, shown=True))
        _tell_table(play)

    return await ctx.act(action, report_with_map(ctx))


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
    if arrival:
        note_what_they_stand_on(play)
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


def report_with_map(
    ctx: Context, light: AmbientLight | None = None
) -> Callable[[Play, None], Reply]:
    """Make the answer to an action on the whole map, with `Show the table` while it is private."""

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
