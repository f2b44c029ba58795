"""The players in a terminal game, who have only a name."""

import json
import zlib
from typing import Self

from bot.commands.core.registry import UserId
from bot.game.errors import RefusedError
from bot.game.limits import NAME
from bot.service import Service

FIRST = "dm"
_NOTE = "terminal:players"


class Players:
    def __init__(self, service: Service, names: list[str]) -> None:
        self._service = service
        self._names = {_id(name): name for name in (FIRST, *names)}
        self._saved = len(self._names)

    @classmethod
    async def load(cls, service: Service) -> Self:
        return cls(service, json.loads(await service.note(_NOTE) or "[]"))

    async def save(self) -> None:
        if len(self._names) != self._saved:
            await self._service.set_note(_NOTE, json.dumps(self.names))
            self._saved = len(self._names)

    @property
    def names(self) -> list[str]:
        return list(self._names.values())

    def id_of(self, typed: str) -> UserId:
        name = " ".join(typed.removeprefix("@").split())
        if not (0 < len(name) <= NAME and name.isprintable()):
            raise RefusedError(f"A player's name has 1 to {NAME} characters, such as ann.")
        self._names.setdefault(_id(name), name)
        return _id(name)

    def name_of(self, user: int) -> str:
        return self._names.get(UserId(user), f"user {user}")


def _id(name: str) -> UserId:
    """Derive a user id from a name: above the clock's id, and far below any of Discord's."""
    return UserId(zlib.crc32(name.casefold().encode()) + 1)
