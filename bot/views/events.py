"""Turns events into lines of markdown, and into routes on the map."""

from collections.abc import Sequence

from bot.game.describe import altitude, users
from bot.game.phrases import listed, with_verb
from bot.game.state.events import (
    Cast,
    Displaced,
    Event,
    HandedBack,
    Item,
    Moved,
    MoveKind,
    Note,
    Provoked,
    Said,
    StoppedOnTrap,
    TurnBegan,
    TurnEnded,
    Waiting,
)
from bot.rules.grid.square import Feet, format_feet
from bot.views.casts import cast_lines
from bot.views.map_view import RouteKind, RouteMark
from bot.views.markdown import bold, escape

_KINDS: dict[MoveKind, RouteKind] = {
    MoveKind.WALK: "walk",
    MoveKind.JUMP: "jump",
    MoveKind.TELEPORT: "teleport",
    MoveKind.PUSH: "push",
    MoveKind.PULL: "push",
    MoveKind.CORRECTION: "ruling",
}
_VERBS = {
    MoveKind.WALK: "moves",
    MoveKind.JUMP: "jumps",
    MoveKind.TELEPORT: "teleports",
    MoveKind.PUSH: "is pushed",
    MoveKind.PULL: "is pulled",
    MoveKind.CORRECTION: "is moved",
}


def event_lines(event: Event, *, brief: bool = False) -> list[str]:
    """Word one event. With `brief`, a move has no breakdown of its cost."""
    match event:
        case Note() | HandedBack():
            return [escape(event.text)]
        case Cast():
            return cast_lines(event)
        case Said():
            return [f"> {bold(event.name)}: {escape(event.text)}"]
        case Moved():
            return [_headline(event), *(() if brief else item_lines(event.items))]
        case Provoked():
            verb = "enters" if event.entering else "leaves"
            text = f"{event.attacker}, as {event.mover} {verb} {event.leaving.square}."
            if event.or_rider:
                text += " It may strike the mount or the rider."
            called = f" {users(event.pings)}" if event.pings and not brief else ""
            return [f"**Opportunity attack**: {escape(text)}{called}"]
        case StoppedOnTrap():
            text = f"{event.name} stops at {event.at.square}: something happens there."
            if not event.walking:
                text = f"Something happens to {event.name} at {event.at.square}."
            called = f" {users(event.pings)}: /log shows you what." if event.pings else ""
            return [escape(text) + called]
        case Displaced():
            text = f"{event.name} cannot stay in the space of {event.sharer}"
            return [escape(f"{text}, and goes to {event.to}.")]
        case TurnBegan():
            return [turn_line(event.round, event.names, event.awaited)]
        case TurnEnded():
            return [escape(with_verb(event.names, "ends the turn.", "end their turns."))]
        case Waiting():
            return [escape(f"Waiting for {listed(event.names)}. {users(event.pings)}".rstrip())]


def marked_lines(event: Event, *, brief: bool = False) -> list[str]:
    """Word an event for a list that mixes public and secret ones, and mark it if it is secret."""
    first, *rest = event_lines(event, brief=brief)
    return [f"{first} *(secret)*" if event.secret else first, *rest]


def turn_line(round_number: int, names: Sequence[str], awaited: Sequence[int]) -> str:
    verb = "is" if len(names) == 1 else "are"
    return f"Round {round_number}: {bold(listed(names))} {verb} up. {users(awaited)}".rstrip()


def _headline(move: Moved) -> str:
    start, end = move.path[0].square, move.path[-1].square
    way = f"at {end}" if start == end else f"{start} → {end}"
    way += (
        priced(move.above_ground, move.running[-1]) if move.running else altitude(move.above_ground)
    )
    return f"{bold(move.name)} {_verb(move)} {way}. {escape(move.left)}".rstrip()


def _verb(move: Moved) -> str:
    start, end = move.path[0], move.path[-1]
    if move.how == MoveKind.WALK and start.square == end.square:
        if end.z != start.z:
            return "rises" if end.z > start.z else "descends"
        if len(move.path) > 1:
            return "moves and is back"
    return _VERBS[move.how]


def priced(above_ground: int, feet: Feet) -> str:
    """Word the height and cost that follow a last square, as in `, 10 ft up, for 30 ft`."""
    height = f"{altitude(above_ground)}," if above_ground else ""
    return f"{height} for {bold(format_feet(feet))}"


def item_lines(items: Sequence[Item]) -> list[str]:
    """Word a cost breakdown. The feet are in code spans of one width, so that they line up."""
    prices = [format_feet(item.feet) for item in items]
    width = max(map(len, prices), default=0)
    lines = []
    for price, item in zip(prices, items, strict=True):
        parts = filter(None, (item.where, "; ".join(item.reasons)))
        lines.append(f"`{price:>{width}}` {escape(' · '.join(parts))}")
    return lines


def route_marks(events: Sequence[Event]) -> list[RouteMark]:
    attacks = [event for event in events if isinstance(event, Provoked)]
    return [
        RouteMark(
            path=move.path,
            running=move.running,
            width=move.width,
            kind=_KINDS[move.how],
            attacks=[attack.leaving for attack in attacks if attack.tokens[1] in move.tokens],
        )
        for move in events
        if isinstance(move, Moved) and len(move.path) > 1
    ]


def shows_map(event: Event) -> bool:
    if isinstance(event, Note):
        return event.shows_map
    return not isinstance(event, Said | Provoked | TurnEnded | Waiting)


def only_passes_the_turn(event: Event) -> bool:
    """Say whether an event is left out of /log and `Catch up`, as it tells only who is up."""
    return isinstance(event, TurnBegan | TurnEnded | Waiting)


def pinged_by(event: Event) -> tuple[int, ...]:
    may_ping = Note | HandedBack | Provoked | StoppedOnTrap | TurnBegan | Waiting
    return event.pings if isinstance(event, may_ping) else ()
