"""The `Catch up` button: what has changed since the presser's last turn, in private."""

import asyncio
from collections.abc import Sequence

from bot.commands.core.context import Context
from bot.commands.core.layout import ROWS, in_rows, messages
from bot.commands.core.orders_ahead import orders_ahead
from bot.commands.core.registry import press
from bot.commands.core.report import attack_row
from bot.game.permissions.tokens import is_own
from bot.game.play import Play
from bot.game.state.encounter import Attack
from bot.game.state.events import Event, TurnEnded
from bot.game.state.history import Entry, events_for
from bot.game.visibility.known import Known
from bot.views.events import marked_lines, only_passes_the_turn, route_marks
from bot.views.map_view import MapView
from bot.views.markdown import escape
from bot.views.reply import TEXT_LIMIT, Message, Reply
from bot.views.tokens import status_line

_ENTRIES_READ = 200
_MOST_ROUTES = 12  # more would hide each other in the picture
_LEFT_OUT = "… /log has what came before."


@press("catch-up")
async def catch_up(ctx: Context) -> Reply:
    play = await ctx.look()
    entries = await ctx.service.log(
        ctx.call.channel, play.encounter.header.id, for_dm=play.is_dm, count=_ENTRIES_READ
    )
    return await asyncio.to_thread(_summary, play, entries)


def _summary(play: Play, entries: Sequence[Entry]) -> Reply:
    view = play.view
    mine = {token.id for token in view.tokens.values() if is_own(play, token)}
    events, has_played = _since_last_turn(entries, mine, for_dm=play.is_dm)
    waiting = [a for a in play.encounter.attacks.values() if a.attacker in mine and not a.answer]
    attacks = waiting[-ROWS:]

    since = "since your last turn" if has_played else "so far"
    heading = f"**What happened {since}**" if events else f"Nothing has happened {since}."
    footer = [status_line(play.views.players)[: TEXT_LIMIT // 4]]
    if attacks:
        footer += ["**Opportunity attacks that you have not answered**"]
        footer += [escape(_attack_line(view, attack)) for attack in attacks]
    lines = [line for event in events for line in marked_lines(event, brief=True)]
    room = TEXT_LIMIT - len("\n".join([heading, _LEFT_OUT, *footer]))
    text = "\n".join([heading, *_newest_that_fit(lines, room), *footer])

    focus = [view.tokens[key].at for key in mine]
    picture = MapView(view, view.settings.style, focus, route_marks(events)[-_MOST_ROUTES:])
    rows = [
        attack_row(a.id, f"{view.tokens[a.attacker].name}, {a.leaving}" if waiting[1:] else None)
        for a in attacks
    ]
    summary = Message(text, private=True, map=picture, rows=rows)
    ahead, buttons = orders_ahead(play, view.tokens.values())
    if not ahead:
        return Reply([summary])
    return Reply([summary, *messages(ahead, private=True, rows=in_rows(buttons))])


def _since_last_turn(
    entries: Sequence[Entry], mine: set[int], *, for_dm: bool
) -> tuple[list[Event], bool]:
    """Return the events since one of `mine` last ended a turn, and whether one ever has."""
    found: list[Event] = []
    for entry in entries:
        for event in [] if entry.undone else reversed(events_for(entry, for_dm)):
            if isinstance(event, TurnEnded) and not mine.isdisjoint(event.tokens):
                return found[::-1], True
            if not only_passes_the_turn(event):
                found.append(event)
    return found[::-1], False


def _newest_that_fit(lines: Sequence[str], room: int) -> list[str]:
    for count, line in enumerate(reversed(lines)):
        room -= len(line) + 1
        if room < 0:
            return [_LEFT_OUT, *lines[len(lines) - count :]]
    return list(lines)


def _attack_line(view: Known, attack: Attack) -> str:
    mover = view.tokens[attack.mover].name if attack.mover in view.tokens else "an enemy"
    return f"{view.tokens[attack.attacker].name} may attack {mover}, who left {attack.leaving}."
