"""What a command is given: the way to look at its channel's encounter, and to change it."""

import asyncio
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from msgspec import structs

from bot.commands.core.layout import Rows
from bot.commands.core.report import report
from bot.game.after_action import apply_consequences
from bot.game.ahead.run import run_orders_ahead
from bot.game.errors import RefusedError
from bot.game.permissions.roles import check_permission
from bot.game.play import Play
from bot.game.state.dangling_references import without_dangling_references
from bot.game.state.offer import Offer
from bot.service import Call, Service
from bot.views.reply import Message, Reply
from bot.views.whole_map import with_whole_map_button

_Result = TypeVar("_Result")


@dataclass
class Context:
    service: Service
    call: Call
    encounter: int = 0  # the Header.id that a pressed button was made for
    met: int = 0  # and that of the encounter that the command last looked at
    dice: random.Random = field(default_factory=random.SystemRandom)
    # The handlers now running, with their arguments. Each look checks the permission for them.
    running: list[tuple[str, Mapping[str, object]]] = field(default_factory=list)
    filled: Mapping[str, object] = field(default_factory=dict)  # a completion's other options

    @property
    def user(self) -> int:
        return self.call.actor.id

    async def look(self) -> Play:
        """The encounter as it is now. Nothing that is done to this Play is stored."""
        return self._checked(Play(await self.service.look(self.call.channel), self.call.actor))

    async def read(self, answer: Callable[[Play], _Result]) -> _Result:
        """Work something out from `look`, off the event loop."""
        return await asyncio.to_thread(answer, await self.look())

    async def act(
        self,
        action: Callable[[Play], _Result],
        answer: Callable[[Play, _Result], Reply] | None = None,
        pictures: Mapping[str, bytes] | None = None,
    ) -> Reply:
        """Run `action`, apply what follows, and store it all, with the `pictures` that it shows.

        The reply is the report of its events, or else what `answer` makes of the action's result.
        """
        whole = partial(self._act_and_answer, action, answer)
        return await self.service.act(self.call, whole, pictures)

    def _act_and_answer(
        self,
        action: Callable[[Play], _Result],
        answer: Callable[[Play, _Result], Reply] | None,
        play: Play,
    ) -> Reply:
        result = action(self._checked(play))
        d20 = partial(self.dice.randint, 1, 20)
        apply_consequences(play, d20)
        run_orders_ahead(play, d20)
        reply = answer(play, result) if answer else self.report(play)
        return stamped(reply, play.state.header.id if play.state else 0)

    def report(self, play: Play, rows: Rows = (), *, whole_map: bool = False) -> Reply:
        return report(play, self.call.id, rows, whole_map=whole_map)

    def _checked(self, play: Play) -> Play:
        current = play.state.header.id if play.state else 0
        if self.encounter and self.encounter != current:
            raise RefusedError("That was for another encounter than the one here now. See /map.")
        self.met = current
        if play.state:
            play.state = without_dangling_references(play.state)
        for name, arguments in self.running:
            check_permission(play, name, arguments)
        return play


def stamped(reply: Reply, encounter: int) -> Reply:
    """Tie each of the reply's offers to this encounter, and add `Whole map` where it is needed."""

    def offer(old: Offer) -> Offer:
        return structs.replace(old, encounter=old.encounter or encounter)

    def is_stamped(old: Message) -> bool:
        return all(each.encounter for each in old.offers)

    def message(old: Message) -> Message:
        rows = [[replace(button, offer=offer(button.offer)) for button in row] for row in old.rows]
        choices = [replace(c, offer=offer(c.offer)) for c in old.menu.choices] if old.menu else []
        return replace(old, rows=rows, menu=old.menu and replace(old.menu, choices=choices))

    messages = map(with_whole_map_button, reply.messages)
    return replace(reply, messages=[m if is_stamped(m) else message(m) for m in messages])
