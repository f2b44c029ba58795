import asyncio
import random
from functools import partial

import pytest

from bot.commands.core import registry
from bot.service import Service
from tests.game.table import Table
from tests.secrecy.twins import Twins


@pytest.fixture
def table_makers(monkeypatch):
    """Each of the two has a database of its own, since what users save outlives a channel."""
    registry.load()
    monkeypatch.setattr(random.SystemRandom, "randint", lambda *_: 10)
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        services = [runner.run(Service.open("sqlite://")) for _ in ("plain", "secretive")]
        for service in services:
            runner.run(service.start_hearing_avrae())
        yield [partial(Table, runner, service) for service in services]
        for service in services:
            runner.run(service.close())


@pytest.fixture
def make_twins(table_makers):
    return partial(Twins, table_makers)
