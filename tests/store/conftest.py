import pytest

from bot.service import Service
from tests.store.databases import fresh_database
from tests.store.table import Clock, Table, sample


@pytest.fixture
async def url(tmp_path, template):
    async with fresh_database(tmp_path, template) as fresh:
        yield fresh


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def open_service(url, clock):
    """Each call stands for another process, or a restart."""
    opened = []

    async def open_one(other_url=None):
        opened.append(await Service.open(other_url or url, clock))
        return opened[-1]

    yield open_one
    for one in opened:
        await one.close()


@pytest.fixture
async def service(open_service):
    return await open_service()


@pytest.fixture
async def table(service):
    started = Table(service)
    await started.change(lambda _: sample())
    return started
