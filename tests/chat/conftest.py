import asyncio
import logging
import shutil

import pytest
import simcord

from bot.chat import background
from bot.chat.interactions import InteractionHandler
from tests.chat.table import Table


@pytest.fixture
async def table(tmp_path, caplog, monkeypatch, template):
    """Aria (ann's) on A1 and Bram (bob's) on A3. Nothing may be logged as a bug."""
    for pause in ("ALARM_SECONDS", "OUTBOX_SECONDS", "BOARD_SECONDS", "MEMORY_SECONDS"):
        monkeypatch.setattr(background, pause, 3600)  # simcord would wait out a short one
    table = Table(f"sqlite:///{shutil.copy(template, tmp_path)}")
    started, finished = asyncio.get_running_loop().create_future(), asyncio.Event()

    async def host():
        """simcord must begin and end in one context, which a fixture's two halves are not."""
        async with simcord.run(await table.new_bot(), settle_timeout=30) as env:
            started.set_result(env)
            await finished.wait()

    hosting = asyncio.create_task(host())
    try:
        await asyncio.wait([started, hosting], return_when=asyncio.FIRST_COMPLETED)
        await table.sit_down(started.result())
        await table.set_up()
        yield table
    finally:
        finished.set()
        try:
            await hosting
        finally:
            await table.service.close()
    assert [r.message for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


@pytest.fixture
def impatient(table, monkeypatch):
    """Every command from now on takes too long for a direct answer."""

    async def never(*_):
        return False

    monkeypatch.setattr(InteractionHandler, "_done_in_time", never)
