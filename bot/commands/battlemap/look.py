"""/map, /range and /distance."""

import re
from typing import Literal

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.layout import messages
from bot.commands.core.registry import command, press
from bot.game.describe import left_line, titled
from bot.game.matching import match_key
from bot.game.move.measure import Measure, Survey, measure, survey
from bot.game.move.plan import Problem
from bot.game.move.why_illegal import objection
from bot.game.parsing.areas import find_area
from bot.game.parsing.default_token import any_place, any_token, usual_token
from bot.game.parsing.squares import loose_square
from bot.game.parsing.tokens import exactly, find_tokens, matching
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.visibility.known import Known
from bot.rules.cover import Cover
from bot.rules.grid.square import Square, format_feet, parse_square
from bot.rules.model.creature import Mode
from bot.rules.sight import Hindrance
from bot.views.crop import footprint
from bot.views.framing import picture_crop
from bot.views.map_view import MapView, RangeMark
from bot.views.markdown import bold, escape
from bot.views.marks import key_lines, notes_shown, numbered_notes
from bot.views.reply import Reply
from bot.views.tokens import status_line
from bot.views.visible import Visible
from bot.views.whole_map import WHOLE_MAP, zoom_menu

_GOING = {Mode.FLY: "Flying", Mode.SWIM: "Swimming", Mode.BURROW: "Burrowing"}
_HINDRANCES = {
    Hindrance.TOTAL_COVER: "the part in the open is out of sight",
    Hindrance.OBSCURED: "the way is Heavily Obscured",
    Hindrance.DARKNESS: "it is in darkness",
    Hindrance.INVISIBLE: "it is Invisible or hiding",
    Hindrance.BLINDED: "the viewer is Blinded",
    Hindrance.TOO_FAR: "it is beyond the sight setting",
}
_COVER = {
    Cover.NONE: "no cover",
    Cover.HALF: "half cover (+2 to AC and Dexterity saves)",
    Cover.THREE_QUARTERS: "three-quarters cover (+5 to AC and Dexterity saves)",
    Cover.TOTAL: "total cover (it cannot be targeted directly)",
}
_EVERYTHING = ("all", "everyone", "everybody", "everything", "whole", "wholemap", "thewholemap")
_MOST_NOTES = 20


@command("map", complete={"focus": completion.several_tokens})
async def show_map(
    ctx: Context,
    style: Literal["picture", "text"] | None = None,
    focus: str | None = None,
    private: bool = False,
) -> Reply:
    """Show the map as it is now.

    Args:
        style: A picture, or text for a slow connection or a screen reader
        focus: What to show of a large map: tokens such as Aria, GO1 or an area such as C3:F6
        private: For your eyes only. A DM's private map shows everything
    """

    def answer(play: Play) -> Reply:
        alone = private or not play.encounter.header.shown
        known = play.view if alone else play.views.players
        view = MapView(known, style or known.settings.style, _focus(known, _with_me(play, focus)))
        title = f"{bold(known.name)} · " if known.name else ""
        notes = numbered_notes(known)
        if notes and focus:
            notes = notes_shown(Visible(view, picture_crop(view)))
        lines = [title + status_line(known), *key_lines(notes[:_MOST_NOTES])]
        if len(notes) > _MOST_NOTES:
            lines.append(
                f"… and {len(notes) - _MOST_NOTES} more notes. focus shows those of an area."
            )
        return Reply(messages(lines, private=alone, view=view))

    return await ctx.read(answer)


@press(WHOLE_MAP)
async def show_whole_map(ctx: Context) -> Reply:
    """Show the whole map in private, as whoever pressed the button knows it."""
    known = await ctx.read(lambda play: play.view)
    view, menu = MapView(known, "picture", whole=True), zoom_menu(known)
    return Reply(messages([status_line(known)], private=True, view=view, menu=menu))


def _with_me(play: Play, text: str | None) -> str | None:
    """Return the focus with the caller's token in place of "me"."""
    if text is None or exactly(play.view.tokens.values(), "me"):
        return text
    return re.sub(r"(?i)\bme\b", lambda _: titled(usual_token(play)), text)


def _focus(known: Known, text: str | None) -> list[Square]:
    """Return the corners of what was typed: any mix of areas and tokens, separated by commas."""
    if text is None:
        return []
    if match_key(text) in _EVERYTHING and not exactly(known.tokens.values(), text):
        return [Square(0, 0), Square(known.ground.width - 1, known.ground.height - 1)]
    parts = [part for part in re.split("[,;]", text) if part.strip()]
    areas = [part for part in parts if _is_area(known, part)]
    names = ",".join(part for part in parts if part not in areas) if areas else text
    corners = [corner for area in areas for corner in find_area(known, area).corners]
    for token in find_tokens(known, names) if names else ():
        place = footprint(known, token)
        corners += [token.at, Square(place.right - 1, place.bottom - 1)]
    return corners


def _is_area(known: Known, text: str) -> bool:
    """A label such as GO1 reads as a square too, but a square of the map comes first."""
    first = re.split(r"[\s:\-]", text.strip())[0]
    square = parse_square(first) or loose_square(re.split(r":|\bto\b", text)[0])
    is_named = matching(known.tokens.values(), first)
    return bool(square and (known.ground.holds(square) or not is_named))


@command("range", complete={"token": completion.tokens})
async def show_range(ctx: Context, token: str | None = None) -> Reply:
    """See every square that a token can still reach, in private.

    Args:
        token: Whose range, if not your only token's
    """

    def answer(play: Play) -> Reply:
        whose = any_token(play, token)
        found = survey(play, whose)
        mover, squares = found.movement.mover, found.squares
        left = left_line(found.movement.scene, mover)
        if found.after:
            left += f" after {found.after}"
        lines = [
            f"{bold(whose.name)}, at {whose.at}: {escape(left)}.",
            *_range_notes(play.view, found),
        ]
        mark = RangeMark(mover.id, squares.now, squares.with_dash, squares.provokes)
        view = MapView(play.view, play.view.settings.style, [mover.at], range=mark)
        return Reply(messages(lines, private=True, view=view))

    return await ctx.read(answer)


def _range_notes(known: Known, found: Survey) -> list[str]:
    """Return what a player should know about a range besides the feet that are left."""
    squares, mover, notes = found.squares, found.movement.mover, []
    if not squares.now.any():
        dash = " without a Dash" if squares.with_dash.any() else ""
        notes.append(f"No square is in range{dash}.")
    if squares.provokes.any():
        if enemies := found.movement.threats.around(mover.position, flying=mover.flying):
            whose = listed((f"{enemy.name}'s" for enemy in enemies), "or")
            notes.append(f"Leaving {whose} reach provokes an opportunity attack.")
        else:
            notes.append("The way to some squares provokes an opportunity attack.")
    if not known.for_dm and known.explored is not None and not known.explored.all():
        notes.append("Only explored ground is shown.")
    return [escape(" ".join(notes))] if notes else []


@command("distance", complete={"to": completion.tokens, "token": completion.tokens})
async def distance(ctx: Context, to: str, token: str | None = None) -> Reply:
    """How far it is, with reach, line of sight, cover and the cost to walk there, in private.

    Args:
        to: A token or a square
        token: From whom, if not your only token
    """

    def answer(play: Play) -> Reply:
        view, target = play.view, any_place(play, to)
        others = [each for each in view.tokens.values() if each != target]
        whose = usual_token(play, others) if token is None else any_token(play, token)
        found = measure(play, whose, target)
        name = str(target) if isinstance(target, Square) else target.name
        first = f"{bold(whose.name)} to {bold(name)}: {bold(format_feet(found.feet))}"
        first += f", {'within' if found.in_reach else 'out of'} reach."
        return Reply(messages([first, *map(escape, _sight_and_walk(found))], private=True))

    return await ctx.read(answer)


def _sight_and_walk(found: Measure) -> list[str]:
    if found.cover is Cover.TOTAL:
        sight = "No line of sight"
    elif found.perceived:
        sight = "In line of sight"
    else:
        sight = f"A clear line, but it cannot be seen ({_HINDRANCES[found.hindrance]})"
    plan = found.walk
    if isinstance(plan, str):
        walk = plan
    else:
        going = _GOING.get(plan.steps[-1].price.mode, "Walking")
        walk = f"{going} to {plan.path[-1].square} costs {format_feet(plan.feet)}."
        if plan.problem is Problem.TOO_FAR:
            walk += " That is more than is left this turn."
        elif plan.problem:
            walk += f" {objection(plan)}"
    return [f"{sight}: {_COVER[found.cover]}.", walk]
