import logging

import pytest
import simcord

from bot.chat import desk
from tests.chat.table import Table


@pytest.fixture
async def table(tmp_path, caplog, monkeypatch):
    """Aria (ann's) on A1 and Bram (bob's) on A3. Nothing may be logged as a bug."""
    monkeypatch.setattr(desk, "PATIENCE_UNDER_LOAD", 2.9)  # a busy machine is not under test
    table = Table(f"sqlite+aiosqlite:///{tmp_path / 'bot.db'}")
    try:
        async with simcord.run(await table.new_bot(), settle_timeout=30) as env:
            await table.sit_down(env)
            await table.set_up()
            yield table
    finally:
        await table.service.close()
    assert [r.message for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


@pytest.fixture
def impatient(table, monkeypatch):
    """Every command from now on takes too long for a direct answer."""
    monkeypatch.setattr(desk, "PATIENCE", 0)
    monkeypatch.setattr(desk, "PATIENCE_UNDER_LOAD", 0)
