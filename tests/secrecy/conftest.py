import asyncio
import random
import shutil
from functools import partial

import pytest

from bot.commands.core import registry
from bot.service import Service
from tests.game.table import Table
from tests.secrecy.twins import Twins


class QuickTable(Table):
    @property
    def state(self):
        """Only this process writes to the database, so what it has cached is current."""
        return self.run(self.service.recall(self.channel))


@pytest.fixture
def table_makers(template, tmp_path, monkeypatch):
    """Each of the two has a database of its own, since what users save outlives a channel."""
    registry.load()
    monkeypatch.setattr(random.SystemRandom, "randint", lambda *_: 10)
    paths = [shutil.copy(template, tmp_path / f"{name}.db") for name in ("plain", "secretive")]
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        services = [runner.run(Service.open(f"sqlite+aiosqlite:///{path}")) for path in paths]
        for service in services:
            runner.run(service.start_hearing_avrae())
        yield [partial(QuickTable, runner, service) for service in services]
        for service in services:
            runner.run(service.close())


@pytest.fixture
def make_twins(table_makers):
    return partial(Twins, table_makers)
