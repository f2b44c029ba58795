import random
from functools import partial

import pytest

from tests.game.table import table_maker
from tests.secrecy.twins import Twins


@pytest.fixture
def table_makers(monkeypatch):
    """Each of the two has a database of its own, since what users save outlives a channel."""
    monkeypatch.setattr(random.SystemRandom, "randint", lambda *_: 10)
    with table_maker() as plain, table_maker() as secretive:
        yield [plain, secretive]


@pytest.fixture
def make_twins(table_makers):
    return partial(Twins, table_makers)
