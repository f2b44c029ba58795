import asyncio
import random

import pytest

from bot.commands.core import registry
from bot.service import Service
from tests.game.table import Table


@pytest.fixture(scope="session")
def new_table():
    """Makes a table in a fresh channel. The database is in memory, which is quicker."""
    registry.load()
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        service = runner.run(Service.open("sqlite://"))
        runner.run(service.start_hearing_avrae())
        yield lambda: Table(runner, service)
        runner.run(service.close())


@pytest.fixture
def table(new_table):
    return new_table()


@pytest.fixture(autouse=True)
def loaded_dice(monkeypatch):
    monkeypatch.setattr(random.SystemRandom, "randint", lambda *_: 10)
