"""What a button stands for."""

from typing import Any

from msgspec import Struct, structs


class Offer(Struct, frozen=True, omit_defaults=True):
    """A command to run when a button is pressed. It is stored, so it outlives a restart.

    The command itself checks from its arguments that it still applies. `user` limits who may press.
    Once a `single_use` offer has changed the encounter, no button on its message works any more.
    """

    command: str
    arguments: dict[str, Any] = {}
    user: int | None = None
    single_use: bool = False
    encounter: int = 0  # the Header.id that it was made for, if any

    def joined(self, other: "Offer") -> "Offer":
        """Return one offer for two choices of a menu, which differ only in their list arguments."""
        lists = {
            name: [*value, *other.arguments[name]]
            for name, value in self.arguments.items()
            if isinstance(value, list) and value != other.arguments.get(name, value)
        }
        return structs.replace(self, arguments=self.arguments | lists)
