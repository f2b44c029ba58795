"""A DM and three players, typing real commands at a real database.

A board is a text map in which a letter marks a token's top-left square. Unless a keyword describes
it as /place would, `a` is Aria (ann's), `b` is Bram (bob's), and `o` is an Orc with no owner.
"""

import itertools
from contextlib import closing, contextmanager
from functools import partial

from bot.commands.core import dispatch, registry
from bot.commands.core.context import Context
from bot.game.play import Actor
from bot.rules.grid.square import Square
from bot.service import Call, Service
from bot.terminal.parse import find_command, read_arguments

try:
    from uvloop import new_event_loop  # as the bot does
except ImportError:
    from asyncio import new_event_loop

USERS = {"avrae": -1, "clock": 0, "dm": 1, "ann": 2, "bob": 3, "cat": 4}
CAST = {"a": "Aria owner:ann", "b": "Bram owner:bob", "o": "Orc"}

_ids = itertools.count(1)


@contextmanager
def table_maker():
    """Yields a function that makes a table in a fresh channel of one database, in memory."""
    registry.load()
    with closing(new_event_loop()) as loop:
        run = loop.run_until_complete
        service = run(Service.open("sqlite://"))
        try:
            run(service.start_hearing_avrae())
            yield partial(Table, run, service)
        finally:
            run(service.close())


class Answer:
    def __init__(self, reply):
        self.messages = reply.messages
        self.text = _plain(self.messages)
        self.public = _plain(message for message in self.messages if not message.private)
        self.buttons = [b.label for m in self.messages for row in m.rows for b in row]
        self.pings = {name for m in self.messages for name, key in USERS.items() if key in m.pings}

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"{self.text} {self.buttons}"


def _plain(messages):
    return "\n".join(m.text for m in messages).replace("**", "").replace("\\", "").replace("`", "")


class Table:
    def __init__(self, run, service):
        self.run, self.service = run, service
        self.channel = next(_ids)
        self.shown = []  # each message, with the user who alone saw it if it was private
        for name in USERS:
            setattr(self, name, partial(self.type, name))

    def draw(self, board, settings="", **cast):
        rows, places = [line.split() for line in board.strip().splitlines()], {}
        for y, row in enumerate(rows):
            for x, word in enumerate(row):
                if word[0].isalpha():
                    places[word[0]], row[x] = Square(x, y), word[1:] or "."
        text = "\n".join(" ".join(row) for row in rows)
        self.command("dm", "start-pasted", {"text": text})
        if settings:
            assert self.dm(f"/encounter settings {settings}").public
        for letter, square in sorted(places.items()):
            self.does("dm", f"/place at:{square} name:{(CAST | cast)[letter]}")
        return self

    def call(self, who):
        return Call(next(_ids), 1, self.channel, Actor(USERS[who]))

    def type(self, who, line, on=None):
        """A command, or `click LABEL` on the newest message that has it, or `on` that answer."""
        if line.startswith("click "):
            return self.press(who, *self.control(who, line.removeprefix("click "), on))
        command, text = find_command(line)
        return self.command(who, command.qualified_name, read_arguments(command, text, USERS.get))

    def press(self, who, message, index):
        press = dispatch.run_offer(self.service, self.call(who), message.id, index)
        return self._answer(who, self.run(press))

    def command(self, who, name, arguments):
        context = Context(self.service, self.call(who))
        return self._answer(who, self.run(dispatch.run(context, name, arguments)))

    def suggest(self, who, name, option, typed=""):
        return self.run(
            dispatch.suggest(Context(self.service, self.call(who)), name, option, typed)
        )

    def control(self, who, label, on):
        seen = on.messages if on else [m for m, reader in self.shown if reader in (None, who)]
        for message in reversed(seen):
            choices = message.menu.choices if message.menu else []
            labels = [each.label for each in [*itertools.chain(*message.rows), *choices]]
            if label in labels:
                return message, labels.index(label)
        raise AssertionError(f"No button {label} is in sight.")

    def _answer(self, who, reply):
        self.shown += [(message, who if message.private else None) for message in reply.messages]
        answer = Answer(reply)
        assert dispatch.FAULT not in answer
        assert not any(m.map.known.for_dm for m in reply.messages if m.map and not m.private)
        return answer

    def does(self, who, *lines):
        """Each must change the encounter. Returns the last answer."""
        for line in lines:
            before, answer = self.state, self.type(who, line)
            assert self.state != before, answer
        return answer

    def refused(self, who, line, on=None):
        """It must be answered in private, and change nothing."""
        before, answer = self.state, self.type(who, line, on)
        assert (answer.public, self.state) == ("", before), answer
        return answer

    def order(self, *names, mode="initiative"):
        for score, name in enumerate(names):
            self.does("dm", f"/initiative {20 - score} token:{name}")
        return self.does("dm", f"/turns start {mode}")

    @property
    def state(self):
        """Only this process writes to the database, so what it has cached is current."""
        return self.run(self.service.recall(self.channel))

    @property
    def up(self):
        return [self.state.tokens[key].name for key in self.state.turns.up]

    def __getitem__(self, name):
        (token,) = (token for token in self.state.tokens.values() if token.name == name)
        return token

    def at(self, name):
        return str(self[name].at)

    def spent(self, name):
        return self[name].turn.spent
