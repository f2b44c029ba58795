"""/undo, /redo and /log."""

from bot.commands.core import completion
from bot.commands.core.context import Context, stamped
from bot.commands.core.layout import in_rows, messages
from bot.commands.core.orders_ahead import orders_ahead
from bot.commands.core.paging import one_page
from bot.commands.core.registry import command, press
from bot.commands.core.turn_controls import destination_menu, turn_buttons
from bot.game.describe import users
from bot.game.effects.labels import introduce
from bot.game.parsing.tokens import find_token
from bot.game.play import AVRAE, CLOCK, Play
from bot.game.state.events import Event, TurnBegan
from bot.game.state.history import Entry, changes_seats, events_for
from bot.game.state.offer import Offer
from bot.game.turns.order import awaited
from bot.views.events import event_lines, marked_lines, only_passes_the_turn, shows_map
from bot.views.map_view import MapView
from bot.views.markdown import pages
from bot.views.reply import TEXT_LIMIT, Button, Reply
from bot.views.tokens import status_line

_ENTRIES_SHOWN = 12
_ENTRIES_READ = 200  # many of them only pass the turn on, and are not shown
_LINES_REPEATED = 6
_PAGE = TEXT_LIMIT - 100  # leaves room for the heading


@command("undo")
async def undo(ctx: Context) -> Reply:
    """Take back your latest change. A DM takes back anyone's, again and again."""
    return await _offer_to_cancel(ctx) or await ctx.service.undo(ctx.call, _report_undo_or_redo)


async def _offer_to_cancel(ctx: Context) -> Reply | None:
    """Offer `Cancel` to a player whose latest change is an order ahead, which /undo would skip."""
    play = await ctx.look()
    if not play.is_open or play.is_dm or not (play.encounter.queues or play.encounter.readied):
        return None
    lines, buttons = orders_ahead(play, play.view.tokens.values())
    if not lines:
        return None
    header = play.encounter.header
    entries = await ctx.service.log(ctx.call.channel, header.id, for_dm=True, count=_ENTRIES_READ)
    known = (e for e in entries if not e.undone and (e.visible or e.actor == ctx.user))
    if (latest := next(known, None)) is None or latest.visible:
        return None
    lines.insert(0, "Your latest change is an order for later. Take it back with its button.")
    return Reply(messages(lines, private=True, rows=in_rows(buttons)))


@press("undo-change")
async def undo_change(ctx: Context, change: int) -> Reply:
    return await ctx.service.undo(ctx.call, _report_undo_or_redo, change)


@command("redo")
async def redo(ctx: Context) -> Reply:
    """Bring back what was just undone."""
    return await ctx.service.redo(ctx.call, _report_undo_or_redo)


def _report_undo_or_redo(play: Play, entry: Entry) -> Reply:
    """The reply is public only if the change itself was."""
    secret = not entry.visible
    events = events_for(entry, for_dm=secret)
    lines = [f"{'Redone' if entry.undone else 'Undone'} by {users([play.actor.id])}:"]
    lines += _quoted(events)
    if changes_seats(entry) and play.state:
        dms = users(play.state.header.dms)
        lines.append(f"Only /encounter dm makes someone a DM. The seat is now held by {dms}.")
    if play.is_open:
        introduce(play)  # a player's undo can open a view on one that was placed in secret since
    state, before = play.state, play.before
    for_dm = secret and play.is_dm
    view, menu, rows, pings = None, None, [], []
    if state and not state.header.ended and (state.header.shown or for_dm):
        known = play.views.dm if for_dm else play.views.players
        if any(map(shows_map, events)) or _looks_different(play):
            about = (key for event in events for key in event.tokens if key in known.tokens)
            view = MapView(known, known.settings.style, [known.tokens[key].at for key in about])
        if known.up and not secret and (not before or before.turns != state.turns):
            lines.append(status_line(known))
            already = awaited(play.views_before.players) if play.views_before else ()
            pings = [user for user in awaited(known) if user not in (play.actor.id, *already)]
            rows.append(turn_buttons(known.tokens_up))
            menu = destination_menu(play.views.players)
    reply = Reply(messages(lines, private=secret, rows=rows, view=view, pings=pings, menu=menu))
    return stamped(reply, state.header.id if state else 0)


def _looks_different(play: Play) -> bool:
    """Say whether the table now sees another encounter, or other tokens."""
    before = play.views_before
    if before is None or before.encounter.header != play.encounter.header:
        return True
    return before.seen_on_true_map.creatures.keys() != play.views.seen_on_true_map.creatures.keys()


def _quoted(events: list[Event]) -> list[str]:
    actions = [event for event in events if not isinstance(event, TurnBegan)] or events
    lines = [line for event in actions for line in event_lines(event, brief=True)]
    if len(lines) > _LINES_REPEATED:
        lines[_LINES_REPEATED:] = ["…"]
    return [f"> {line.removeprefix('> ')}" for line in lines]


@command("log", complete={"token": completion.tokens})
async def log(ctx: Context, token: str | None = None) -> Reply:
    """What has happened, with costs and who ordered it, in private.

    Args:
        token: Only what is about this token
    """
    about = await ctx.read(lambda play: None if token is None else find_token(play.view, token).id)
    return await log_page(ctx, about)


@press("log-page")
async def log_page(ctx: Context, token: int | None, starts: list[int] | None = None) -> Reply:
    """Show one page of the log. `starts` has the first call of each later page so far."""
    play = await ctx.look()
    entries = await ctx.service.log(
        ctx.call.channel,
        play.encounter.header.id,
        for_dm=play.is_dm,
        token=token,
        start=starts[-1] if starts else None,
        count=_ENTRIES_READ + 1,
    )
    blocks: list[str] = []
    read = 0
    for entry in entries[:_ENTRIES_READ]:
        if lines := _entry_lines(entry, for_dm=play.is_dm):
            block = pages(lines, _PAGE)[0]
            if len(blocks) == _ENTRIES_SHOWN or len("\n".join([*blocks, block])) > _PAGE:
                break
            blocks.append(block)
        read += 1

    def turn(label: str, to: list[int]) -> Button:
        return Button(label, Offer("log-page", {"token": token, "starts": to}))

    row = [turn("Previous", starts[:-1])] if starts else []
    if older := entries[read:]:
        row.append(turn("Next", [*(starts or ()), older[0].call]))
    empty = "Nothing but turns passing." if entries else "Nothing has happened yet."
    text = "\n".join(["The latest first:", *blocks]) if blocks else empty
    return one_page(text, [row], replaces=starts is not None)


def _entry_lines(entry: Entry, *, for_dm: bool) -> list[str]:
    names = {None: "someone", CLOCK.id: "the clock", AVRAE.id: "Avrae"}
    who = names.get(entry.actor) or f"<@{entry.actor}>"
    undone = " · undone" if entry.undone else ""
    events = [event for event in events_for(entry, for_dm) if not only_passes_the_turn(event)]
    lines = [line for event in events for line in marked_lines(event)]
    return [f"-# <t:{int(entry.time)}:R> · {who}{undone}", *lines] if lines else []
