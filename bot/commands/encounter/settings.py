"""/encounter settings, dm and end."""

from typing import Literal

from msgspec.structs import asdict

from bot.commands.core.context import Context
from bot.commands.core.layout import messages, private
from bot.commands.core.registry import UserId, command, group, press
from bot.game import lifecycle
from bot.game.describe import users
from bot.game.dm import seats
from bot.game.dm.settings import change_settings, setting_text
from bot.game.errors import RefusedError
from bot.game.state.offer import Offer
from bot.game.turns.order import MODE_MEANINGS
from bot.rules.options import AmbientLight, Diagonals, Edition
from bot.views.markdown import bold
from bot.views.reply import Button, Reply
from bot.views.rulebook.as_played import setting_meaning

_CANNOT_FOLLOW = (
    "This copy of the bot cannot hear Avrae, so no setting has changed. Ask whoever hosts it to "
    "set FOLLOW_AVRAE=true, switch on Message Content Intent in Discord's developer portal, and "
    "restart it. Until then, use Sync from Avrae in the Apps menu of Avrae's summary."
)

group("encounter", "Start, set up, save and end this channel's encounter")


@command("encounter settings")
async def settings(
    ctx: Context,
    rules: Edition | None = None,
    diagonals: Diagonals | None = None,
    occupied: Literal["rules", "difficult"] | None = None,
    sharing: Literal["rules", "everyone", "displace", "ignore"] | None = None,
    footprint: Literal["any", "entered"] | None = None,
    corpses: Literal["clear", "difficult"] | None = None,
    pushes: Literal["enter", "stop"] | None = None,
    enforce: Literal["refuse", "warn"] | None = None,
    control: Literal["owners", "anyone"] | None = None,
    style: Literal["picture", "text"] | None = None,
    fog: Literal["on", "off"] | None = None,
    sight: int | None = None,
    remind: float | None = None,
    skip: float | None = None,
    join: Literal["anyone", "invited"] | None = None,
    light: AmbientLight | None = None,
    follow: Literal["off", "avrae"] | None = None,
) -> Reply:
    """DM: change the rules and house options. With no option, anyone sees them.

    Args:
        rules: The edition
        diagonals: standard is 5 ft, alternating 5-10-5, exact 7.07 ft, double 10 ft
        occupied: difficult makes every occupied square Difficult Terrain
        sharing: When a turn ends in a shared space: Prone by the rules, for everyone, or neither
        footprint: A big creature pays for Difficult Terrain under any square, or those entered
        corpses: Whether the dead are Difficult Terrain
        pushes: Whether a push enters a creature's space, or stops before it
        enforce: warn lets a move that is too far, or passes a creature, go ahead
        control: anyone lets every member run every visible token
        style: How maps are shown
        fog: Players see only what the party sees
        sight: How many feet the party sees under fog; 0 for no limit
        remind: Hours until whoever is up is reminded, once; 0 for never
        skip: Hours until whoever is up is skipped; 0 for never
        join: invited lets members only look, until a DM gives them a token
        light: How the map is lit where no torch or spell shines
        follow: avrae takes turns, conditions and newcomers from Avrae's combat in this channel
    """
    given = {
        "rules": rules,
        "diagonals": diagonals,
        "occupied": occupied,
        "sharing": sharing,
        "footprint": footprint,
        "corpses": corpses,
        "pushes": pushes,
        "enforce": enforce,
        "control": control,
        "style": style,
        "fog": fog,
        "sight": sight,
        "remind": remind,
        "skip": skip,
        "light": light,
        "join": join,
        "follow": follow,
    }
    if follow == "avrae" and not ctx.service.hears_avrae:
        await ctx.look()  # refuses anyone who could not change it anyway
        raise RefusedError(_CANNOT_FOLLOW)
    if changes := {name: value for name, value in given.items() if value is not None}:
        return await ctx.act(lambda play: change_settings(play, changes))
    encounter = (await ctx.look()).encounter
    lines = [
        f"{bold(f'{name}: {setting_text(value)}')} · {setting_meaning(name, encounter.settings)}"
        for name, value in asdict(encounter.settings).items()
    ]
    lines += [
        f"{bold(f'turns: {encounter.turns.mode}')} · {MODE_MEANINGS[encounter.turns.mode]}",
        f"**DM**: {users(encounter.header.dms) or 'nobody'}",
        "-# For a setting's other values, look its name up with /rule.",
    ]
    return Reply(messages(lines, private=True))


@command("encounter dm")
async def dm(ctx: Context, user: UserId, remove: bool = False) -> Reply:
    """DM, or a manager of the channel: name a DM, or remove one.

    Args:
        user: Who
        remove: Take the DM's seat away from them
    """
    return await ctx.act(lambda play: seats.name_dm(play, user, remove=remove))


@command("encounter end")
async def end(ctx: Context) -> Reply:
    """DM: end this channel's encounter. /undo brings it back."""
    await ctx.look()  # refuses anyone who could not confirm
    confirm = Button("Confirm", Offer("end-encounter", user=ctx.user, single_use=True), "danger")
    return private("End this encounter? /undo can bring it back.", [[confirm]])


@press("end-encounter")
async def end_encounter(ctx: Context) -> Reply:
    return await ctx.act(lifecycle.end)
