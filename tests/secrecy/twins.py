"""Two tables that differ only in what the players may not know, and a check that they agree.

Every command is run on both, and every button that it offers is pressed on both.
"""

import dataclasses
import re
from collections.abc import Mapping

import numpy as np
from msgspec import Struct, structs

from bot.game.state.offer import Offer
from bot.game.visibility.audience import table_sees
from bot.game.visibility.views import Views, known
from bot.views.reply import Message, Reply
from tests.secrecy.samples import SECRET_NAMES, SECRETS

BOARD = """
    . . . . # . . . . .
    . . . . # . . . . .
    . . . . + . . . . .
    . . . . # . . . . .
    . . . . # . . . . .
"""
HIDDEN = (
    "/place Lurker D5 side:enemies hidden:true",
    "/zone add Snare at:C5 effect:difficult note:Snap hidden:true",
    "/wall add E1 kind:secret-door",
    "/door lock E3",
    "/mark add note B1 text:Lurker",
)
FOGGED = (
    "/place Ghoul G2",
    "/mark add stairs F5 to:J5",
    "/zone add Mire at:I4 effect:difficult",
    "/terrain wall I1",
    "/terrain rubble F3:H4 height:5",
    "/wall add G4 edge:e kind:door",
)
# In the dark, only the darkness hides the Lurker, and secret things shed light or block sight.
IN_THE_DARK = (
    "/token edit Lurker hidden:false",
    "/place Wisp A5 side:enemies light:torch hidden:true",
    "/zone add Darkness at:C2 hidden:true",
    "/mark add light H2",
    "/token edit Ghoul light:torch",
)
IN_THE_OPEN = (
    "/place Aria B2 owner:ann light:candle",
    "/place Mule A3 owner:ann size:large",
    "/place Bram A1 owner:bob",
    "/place Orc C3",
    "/zone add Grease at:C1 size:5",
)
MOST_PRESSES_IN_A_ROW = 3


class LeakError(AssertionError):
    """The players could tell the two tables apart."""


def as_data(value):
    """Anything in a reply as plain data that can be compared, less what is never shown."""
    if isinstance(value, Offer):
        return value.command
    if isinstance(value, Message):
        value = dataclasses.replace(value, id="", text=re.sub(r"<t:\d+:R>", "", value.text))
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if isinstance(value, Struct):
        return as_data(structs.asdict(value))
    if dataclasses.is_dataclass(value):
        return {f.name: as_data(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key: as_data(each) for key, each in value.items()}
    return [as_data(each) for each in value] if isinstance(value, list | tuple) else value


def players_view(state):
    return state and as_data(known(state, for_dm=False))


def controls_of(answer):
    """Each enabled control, as the index of its message, its own index, and its offer."""
    for number, message in enumerate(answer.messages):
        buttons = [button for row in message.rows for button in row]
        for index, offer in enumerate(message.offers):
            if index >= len(buttons) or not buttons[index].disabled:
                yield number, index, offer


def table_with(new_table, state):
    def put(play):
        play.state = state
        return Reply()

    table = new_table()
    table.run(table.service.act(table.call("dm"), put))
    return table


def _locks_in_sight(state):
    views = state and Views(state)
    doors = state.doors.values() if state else ()
    return {door.id for door in doors if door.locked and table_sees(views, None, door)}


def _public_routes(answer):
    return [route for m in answer.messages if m.map and not m.private for route in m.map.routes]


class Twins:
    def __init__(self, table_makers, settings, mode):
        self.table_makers = table_makers
        self.pressed, self.tried = set(), set()
        self.secrets = SECRETS if "fog:on" in settings else ("Lurker", "Snare")
        table = table_makers[0]().draw(BOARD, settings)
        bare = table.state
        table.does("dm", *HIDDEN, *(FOGGED if "fog:on" in settings else ()))
        if "light:dark" in settings:
            table.does("dm", *IN_THE_DARK)
        secret_ids = {*table.state.tokens, *table.state.zones}
        table.does("dm", *IN_THE_OPEN, "/initiative 20 token:Aria", f"/turns start {mode}")
        secretive = table.state
        # Taking the secrets out again leaves everything else with the same ids on both tables.
        plain = structs.replace(
            secretive,
            ground=bare.ground,
            doors=bare.doors,
            marks=bare.marks,
            tokens={key: t for key, t in secretive.tokens.items() if key not in secret_ids},
            zones={key: z for key, z in secretive.zones.items() if key not in secret_ids},
        )
        self.states, self.tables = (plain, secretive), None

    def fresh_tables(self):
        if self.tables is None or tuple(t.state for t in self.tables) != self.states:
            self.tables = list(map(table_with, self.table_makers, self.states))
        return self.tables

    def check(self, who, name, arguments, presses=()):
        """Run a command and `presses`, then go on to each kind of control that they offer."""
        tables = self.fresh_tables()
        doing = f"{who}: /{name} {arguments}, then {presses}"
        is_aimed = any(value in self.secrets for value in arguments.values()) and name != "fog hide"
        before = [table.state for table in tables]
        answers = [table.command(who, name, arguments) for table in tables]
        for presser, number, index in presses:
            before = [table.state for table in tables]
            answers = [
                table.press(presser, answer.messages[number], index)
                for table, answer in zip(tables, answers, strict=True)
            ]
        last = presses[-1][0] if presses else who
        if not self._agree(last, before, answers, doing, is_aimed and not presses):
            return
        if len(presses) < MOST_PRESSES_IN_A_ROW:
            for press in self._new_presses(last, answers, is_aimed):
                self.check(who, name, arguments, (*presses, press))

    def _new_presses(self, who, answers, is_aimed):
        """Each kind of button is pressed by each user who sees it: with a secret, and without."""
        on_the_plain = {(n, i, offer.command) for n, i, offer in controls_of(answers[0])}
        for number, index, offer in controls_of(answers[1]):
            message = answers[1].messages[number]
            for presser in (who,) if message.private else ("ann", "dm"):
                kind = (
                    presser,
                    is_aimed,
                    offer.command,
                    *(k for k, v in offer.arguments.items() if v),
                )
                if (number, index, offer.command) in on_the_plain and kind not in self.tried:
                    self.tried.add(kind)
                    self.pressed.add(offer.command)
                    yield presser, number, index

    def _agree(self, who, before, answers, doing, is_aimed):
        """Raises LeakError. Returns False if the players have rightly found something out."""
        after = [table.state for table in self.tables]
        seen = [players_view(state) for state in after]
        shown = [as_data([m for m in a.messages if who != "dm" or not m.private]) for a in answers]
        self._check_nothing_is_named(*answers, doing)
        if any(
            self._revealed(t) for t, was in zip(self.tables, before, strict=True) if t.state != was
        ):
            return False
        if who != "dm" and (seen[0] != seen[1] or shown[0] != shown[1]):
            raise LeakError(f"{doing}\n{answers[0]}\n{answers[1]}")
        if seen[0] != seen[1]:  # the DM did something in the open that took a secret
            return False
        if after[0] == before[0] and _locks_in_sight(after[1]) < _locks_in_sight(before[1]):
            return False  # a DM who unlocks a door before the party's eyes means them to know
        if shown[1] and shown[0] != shown[1]:
            raise LeakError(f"{doing}\n{answers[0].public}\n{answers[1].public}")
        in_secret = after[1] != before[1] and seen[1] == players_view(before[1])
        if is_aimed and in_secret and (shown[1] or self._is_in_the_log(self.tables[1])):
            raise LeakError(f"{doing}\n{answers[1].public}")
        return True

    def _check_nothing_is_named(self, plain, answer, doing):
        """Even as something comes to light, no post has a name or a route that has not."""
        if not answer.public or self.tables[1].state is None:
            return
        view = known(self.tables[1].state, for_dm=False)
        shown = " ".join(each.name for each in (*view.tokens.values(), *view.zones))
        named = [
            name
            for name in SECRET_NAMES
            if name in self.secrets and name in answer.public and name not in shown
        ]
        # A player may plan a route into the fog. It tells nothing if it is the same on both tables.
        plans = [route for route in _public_routes(plain) if route.planned]
        places = [at for route in _public_routes(answer) if route not in plans for at in route.path]
        if named or not (view.explored is None or all(view.explored[y, x] for x, y, _ in places)):
            raise LeakError(f"{doing}\n{answer.public}")

    def _last_entry(self, table):
        log = table.service.log(
            table.channel, table.state.header.id if table.state else 0, for_dm=True, count=1
        )
        return next(iter(table.run(log)), None)

    def _revealed(self, table):
        return (entry := self._last_entry(table)) is not None and entry.revealed

    def _is_in_the_log(self, table):
        return self._last_entry(table).visible

    def check_completion(self, name, option, typed):
        plain, secretive = (t.suggest("ann", name, option, typed) for t in self.fresh_tables())
        if plain != secretive:
            raise LeakError(f"/{name} {option}:{typed}\n{plain}\n{secretive}")
