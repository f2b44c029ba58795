import pytest

from tests.loopback.server import Loopback


@pytest.fixture
async def discord(tmp_path):
    async with Loopback(tmp_path) as loopback:
        yield loopback
    for bot in loopback.bots:
        assert "Traceback" not in bot.log, bot.log
