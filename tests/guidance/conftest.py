import itertools
import shutil

import pytest

from bot.commands.core import dispatch, registry
from bot.commands.core.context import Context
from bot.game.play import Actor
from bot.service import Call, Service
from bot.terminal.parse import find_command, read_arguments

USERS = {"dm": 1, "ann": 2, "bob": 3}


class Table:
    """One channel, with commands typed as the guides print them."""

    def __init__(self, service):
        self.service = service
        self.channel = 1
        self._calls = itertools.count(1)

    def _call(self, who):
        return Call(next(self._calls), 1, self.channel, Actor(USERS[who]))

    async def type(self, line, who="dm"):
        command, text = find_command(line)
        arguments = read_arguments(command, text, lambda name: USERS[name.removeprefix("@")])
        ctx = Context(self.service, self._call(who))
        return (await dispatch.run(ctx, command.qualified_name, arguments)).messages[0]

    async def do(self, *lines, who="dm"):
        """Each must change the encounter, which a refusal never does."""
        for line in lines:
            before = await self.state()
            message = await self.type(line, who)
            assert await self.state() != before, f"{line}: {message.text}"

    async def press(self, message, label, who="dm"):
        labels = [button.label for row in message.rows for button in row]
        call = self._call(who)
        reply = await dispatch.run_offer(self.service, call, message.id, labels.index(label))
        return reply.messages[0]

    async def suggest(self, typed):
        return await dispatch.suggest(
            Context(self.service, self._call("ann")), "rule", "topic", typed
        )

    async def state(self):
        return await self.service.recall(self.channel)

    async def mill(self):
        """A fresh encounter in a channel of its own, like the one that `fivefoot play` opens on."""
        self.channel += 1
        await self.do(
            "/encounter start width:14 height:12",
            "/place Aria B4 owner:ann",
            "/place Ogre I3",
        )


@pytest.fixture
async def table(tmp_path, template):
    registry.load()
    service = await Service.open(f"sqlite:///{shutil.copy(template, tmp_path)}")
    yield Table(service)
    await service.close()
