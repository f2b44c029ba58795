"""Looking at a channel's encounter, and changing it."""

from collections.abc import Callable, Mapping

from bot.game.encounter import Encounter
from bot.game.history import Entry
from bot.game.play import Play
from bot.service.base import Part
from bot.service.call import Call
from bot.views.reply import Reply


class Encounters(Part):
    async def look(self, channel: int) -> Encounter | None:
        """The encounter as stored, ended or not: the same object for as long as it is unchanged."""
        raise NotImplementedError

    async def act(
        self,
        call: Call,
        action: Callable[[Play], Reply],
        pictures: Mapping[str, bytes] | None = None,
    ) -> Reply:
        """Run `action` in a thread, under the channel's lock, and store what it did.

        If it changed `play.state` or added events, the change, the reply's offers, its public
        messages (until `posted`) and the `pictures` it now shows, by digest, are on disk when
        this returns. Otherwise nothing is stored, and the reply's offers need `keep`.

        `action` may run more than once, so it must touch nothing but its Play. Whatever it
        raises comes through, with nothing changed. Also raises AlreadyDoneError, and
        RefusedError if the channel is busy, the server full, or `call.settles` settled.
        """
        raise NotImplementedError

    async def undo(
        self, call: Call, answer: Callable[[Play, Entry], Reply], change: int | None = None
    ) -> Reply:
        """Take back the caller's next change in line, if `change` is its call's id or None."""
        raise NotImplementedError

    async def redo(self, call: Call, answer: Callable[[Play, Entry], Reply]) -> Reply:
        raise NotImplementedError
