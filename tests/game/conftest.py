import random

import pytest

from tests.game.table import table_maker


@pytest.fixture(scope="session")
def new_table():
    with table_maker() as make:
        yield make


@pytest.fixture
def table(new_table):
    return new_table()


@pytest.fixture(autouse=True)
def loaded_dice(monkeypatch):
    monkeypatch.setattr(random.SystemRandom, "randint", lambda *_: 10)
