"""What a button stands for."""

from typing import Any

from msgspec import Struct


class Offer(Struct, frozen=True, omit_defaults=True):
    """A command to run on a press. Stored, so the command and its arguments keep working.

    The command itself checks what must still hold, from its arguments. `user` limits who may
    press. Once a `single_use` offer has changed the table, its whole message is settled.
    """

    command: str
    arguments: dict[str, Any] = {}
    user: int | None = None
    single_use: bool = False
    encounter: int = 0  # the Header.id that it was made for, if any
