"""Turns an action's events into messages, with their map and buttons."""

from collections.abc import Sequence

from bot.commands.core.cast_controls import failed_save_menu
from bot.commands.core.layout import BUTTONS_IN_A_ROW, ROWS, Rows, in_rows, messages, private
from bot.commands.core.orders_ahead import readied_line, trigger_button
from bot.commands.core.turn_controls import destination_menu, end_turn_button, turn_buttons
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.state.events import (
    Cast,
    Displaced,
    Event,
    HandedBack,
    Moved,
    Provoked,
    StoppedOnTrap,
    TurnBegan,
)
from bot.game.state.offer import Offer
from bot.game.turns.order import is_its_turn
from bot.game.visibility.known import Known
from bot.views.casts import area_marks, cast_title, closing_lines, target_files
from bot.views.events import event_lines, pinged_by, route_marks, shows_map
from bot.views.map_view import MapView
from bot.views.reply import Button, File, Message, Reply

_MOST_ATTACKS_WITH_BUTTONS = 14
_MOST_TRAP_ROWS = 4
_MOST_ITEMISED_MOVES = 6


def report(play: Play, change: int, rows: Rows = (), *, whole_map: bool = False) -> Reply:
    """Report the public events to the table, and the secret ones to the caller if that is a DM.

    `rows` are added to the first message. `change` is the id of the call that `Undo` takes back.
    """
    told: list[Message] = []
    for secret in (False, True) if play.is_dm else (False,):
        events = [event for event in play.events if event.secret == secret]
        if not events:
            continue
        brief = sum(isinstance(event, Moved) for event in events) > _MOST_ITEMISED_MOVES
        lines = [line for event in events for line in event_lines(event, brief=brief)]
        view: MapView | None = None
        buttons: Rows = []
        if play.is_open:
            known = play.views.dm if secret else play.views.players
            if any(map(shows_map, events)) or (play.revealed and not secret):
                view = _map_of(known, events, whole_map)
            buttons = _buttons(play, events, change)
        pings = list(dict.fromkeys(user for event in events for user in pinged_by(event)))
        if not told:
            buttons = [*rows, *buttons]
        has_new_turn = any(isinstance(event, TurnBegan) for event in events)
        menu = destination_menu(play.views.players) if has_new_turn and play.is_open else None
        files: list[File] = []
        casts = [event for event in events if isinstance(event, Cast)]
        for cast in casts:
            lines += closing_lines(cast, named=len(casts) > 1)
            files += target_files(cast)
        saves = [(cast, each) for cast in casts if (each := failed_save_menu(cast, change))]
        menu = saves[0][1] if saves else menu
        told += messages(
            lines, private=secret, rows=buttons, view=view, pings=pings, menu=menu, files=files
        )
        for cast, each in saves[1:]:  # a message has one menu
            told += messages([cast_title(cast)], private=secret, menu=each)
    if told:
        return Reply([*told, *_readied_moves(play)])
    return private("Done, out of the party's sight." if play.events else "Nothing has changed.")


def _readied_moves(play: Play) -> list[Message]:
    """Remind a DM of the players' readied moves, after a move or cast that may trigger one."""
    if not (play.is_open and play.is_dm and any(isinstance(e, Moved | Cast) for e in play.events)):
        return []
    moves = (move for move in play.encounter.readied.values() if move.user != play.actor.id)
    readied = [(play.token(move.id), move) for move in moves if move.id in play.encounter.tokens]
    lines = [readied_line(token, move) for token, move in readied]
    rows = in_rows(trigger_button(token) for token, _ in readied)
    return messages(lines, private=True, rows=rows) if readied else []


def _map_of(known: Known, events: Sequence[Event], whole: bool) -> MapView:
    about = dict.fromkeys(key for event in events if shows_map(event) for key in event.tokens)
    focus = [known.tokens[key].at for key in about if key in known.tokens]
    focus += [square for event in events for square in event.squares]
    overview = any(isinstance(event, TurnBegan) for event in events)
    routes = route_marks(events)
    return MapView(
        known,
        known.settings.style,
        focus,
        routes,
        whole=whole,
        overview=overview,
        areas=area_marks(known, events),
    )


def _buttons(play: Play, events: Sequence[Event], change: int) -> list[list[Button]]:
    moves = [event for event in events if isinstance(event, Moved)]
    turns = [event for event in events if isinstance(event, TurnBegan)]
    attacks = [event for event in events if isinstance(event, Provoked)]
    casts = [event for event in events if isinstance(event, Cast)]
    main = []
    if turns:
        main += turn_buttons([play.token(key) for key in turns[-1].tokens])
    elif play.encounter.turns.mode != "explore" and (movers := _still_in_turn(play, events)):
        main.append(end_turn_button(movers))
    if moves or casts:
        main.append(Button("Undo", Offer("undo-change", {"change": change})))
    rows = [main]
    for attack in attacks[:_MOST_ATTACKS_WITH_BUTTONS]:
        title = f"{attack.attacker}, {attack.leaving.square}" if len(attacks) > 1 else None
        rows.append(attack_row(attack.attack, title))
    stops = [event for event in events if isinstance(event, StoppedOnTrap)]
    rows += [_trap_row(play, stop, named=len(stops) > 1) for stop in stops[:_MOST_TRAP_ROWS]]
    displaced = [event for event in events if isinstance(event, Displaced)]
    others = (_other_squares(event, named=len(displaced) > 1) for event in displaced)
    rows += in_rows(button for buttons in others for button in buttons)[:ROWS]
    returned = [event for event in events if isinstance(event, HandedBack)]
    rows += in_rows(_retry_button(play, event, named=len(returned) > 1) for event in returned)
    return rows


def _retry_button(play: Play, event: HandedBack, *, named: bool) -> Button:
    whose = f"{play.token(event.tokens[0]).name}'s" if named else "my"
    return Button(f"Show {whose} order", event.retry)


def _trap_row(play: Play, event: StoppedOnTrap, *, named: bool) -> list[Button]:
    token = play.token(event.tokens[0])
    reveal = Offer("reveal-trap", {"zones": list(event.zones)})
    title = [Button(f"{event.name}, {event.at.square}:", reveal, disabled=True)] if named else []
    row = [*title, Button("Reveal", reveal, "danger")]
    if not event.walking:
        return row
    onward = {
        "token": token.id,
        "at": list(event.at),
        "turn": token.turn_number,
        "rest": event.rest,
        "crawling": event.crawling,
        "with_party": event.with_party,
        "allowance": event.allowance,
        "disengaged": event.disengaged,
    }
    return [*row, Button("Carry on", Offer("carry-on", onward))]


def _still_in_turn(play: Play, events: Sequence[Event]) -> list[Token]:
    """List the tokens that cast or moved by their own choice and have not ended their turn."""
    earlier = play.before.tokens if play.before else {}
    acts = (
        e for e in events if isinstance(e, Cast) or (isinstance(e, Moved) and e.how.is_voluntary)
    )
    movers = map(play.token, dict.fromkeys(event.tokens[0] for event in acts))
    return [
        token
        for token in movers
        if is_its_turn(play, token)
        and (token.turn.spent or token.turn_number == earlier.get(token.id, token).turn_number)
    ]


def _other_squares(event: Displaced, *, named: bool) -> list[Button]:
    arguments = {"token": event.tokens[0], "was": list(event.to)}
    who = f"{event.name} to " if named else ""
    return [
        Button(f"{who}{square}", Offer("displace", arguments | {"to": list(square)}))
        for square in event.others[: 2 * BUTTONS_IN_A_ROW]
    ]


def attack_row(attack: int, title: str | None) -> list[Button]:
    """Make the buttons that answer one opportunity attack. A `title` tells several rows apart."""

    def answer(how: str) -> Offer:
        return Offer("answer-attack", {"attack": attack, "answer": how})

    return [
        *([Button(f"{title}:", answer("passed"), disabled=True)] if title else []),
        Button("Take it", answer("taken"), "danger"),
        Button("Pass", answer("passed")),
        Button("Stop here", answer("stopped")),
    ]
