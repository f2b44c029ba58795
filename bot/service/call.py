"""Identifies a request: who made it, and in which channel."""

from dataclasses import dataclass

from bot.game.play import Actor


@dataclass(frozen=True)
class Call:
    id: int  # the interaction's: it changes the table at most once
    guild: int
    channel: int
    actor: Actor
    settles: str | None = None  # the id of the message whose single-use offer was pressed


class AlreadyDoneError(Exception):
    """This call has changed the table before. It needs no second answer."""
