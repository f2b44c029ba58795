"""Avrae's side of a combat: the messages that it would post, delivered to a table."""

import itertools

from tests.game.table import USERS

_seconds = itertools.count(1)


def now():
    """A later moment than the last, as a Discord id."""
    return next(_seconds) * 1000 << 22


def summary_text(lines, round_=1, up=None):
    """`lines` are like `17: Aria <20/24 HP> (AC 15)`, or `- GO1 <Healthy>` for a group's member."""
    marked = [
        f"     {line}" if line[0] == "-" else f"{'#' if _name(line) == up else ' '} {line}"
        for line in lines
    ]
    header = f"Current initiative: {_score(lines, up) if up else 0} (round {round_})"
    return "\n".join(["```md", header, "=" * len(header), *marked]) + "```"


def turn_text(score, round_, name, users, status):
    mentions = ", ".join(f"<@{user}>" for user in users)
    return f"**Initiative {score} (round {round_})**: {name} ({mentions})\n```md\n{status}```"


def _name(line):
    return line.partition(": ")[2].partition(" <")[0].partition(" (")[0]


def _score(lines, name):
    return next(line.partition(":")[0] for line in lines if _name(line) == name)


class Combat:
    def __init__(self, table, *lines):
        self.table, self.lines = table, list(lines)
        self.message = now()
        self.round, self.up = 0, None

    def set(self, line):
        """Replace the line of that combatant, and edit the summary."""
        self.lines = [line if _name(old) == _name(line) else old for old in self.lines]
        return self.edit()

    def edit(self, round_=None, up=None, *, time=None, text=None):
        text = text or summary_text(self.lines, round_ or self.round, up or self.up)
        arguments = {"text": text, "message": self.message, "time": time or now()}
        return self.table.command("avrae", "avrae-summary", arguments)

    def announce(self, round_, name, *who, time=None, status=None):
        """Post a turn message, and leave the summary as it is."""
        self.round, self.up = round_, name
        (index,) = (i for i, line in enumerate(self.lines) if _name(line) == name)
        members = itertools.takewhile(lambda line: line[0] == "-", self.lines[index + 1 :])
        status = status or "\n".join(line[2:] for line in members)
        status = status or self.lines[index].partition(": ")[2]
        users = [USERS[each] for each in who or ("dm",)]
        text = turn_text(_score(self.lines, name), round_, name, users, status)
        return self.table.command("avrae", "avrae-turn", {"text": text, "message": time or now()})

    def turn(self, round_, name, *who):
        """Pass the turn as Avrae does: a message, and then an edit. Returns the first answer."""
        answer = self.announce(round_, name, *who)
        assert not self.edit().public
        return answer

    def end(self):
        text = summary_text(self.lines, self.round, self.up)
        return self.edit(text=f"{text} ```-----COMBAT ENDED-----```")
