"""One action in progress: a working copy of the encounter, and the events so far."""

from dataclasses import dataclass

from bot.game.encounter import Encounter
from bot.game.events import Event


@dataclass(frozen=True)
class Actor:
    id: int
    manages_channel: bool = False


# The bot itself, when it skips a turn that has waited too long.
CLOCK = Actor(0)


class Play:
    """`version` counts the channel's changes, and keeps new ids apart from all earlier ones."""

    def __init__(self, state: Encounter | None, actor: Actor, version: int = 0) -> None:
        self.before = state
        self.state = state
        self.actor = actor
        self.version = version
        self.events: list[Event] = []
        self.revealed = False  # the table has learnt something that an undo cannot take back
