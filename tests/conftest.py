import asyncio
import gc
from concurrent.futures import ThreadPoolExecutor

import pytest


def pytest_configure():
    """Collects garbage less often. At Python's own pace, that takes a twentieth of the run."""
    gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks all that was imported


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """An empty SQLite database to copy, which is quicker than migrating."""
    from bot.service import Service  # here, since the process that starts the workers needs none

    async def migrate():
        await (await Service.open(f"sqlite:///{path}")).close()

    path = tmp_path_factory.mktemp("template") / "empty.db"
    with ThreadPoolExecutor() as thread:  # leaves the tests' own event loop alone
        thread.submit(asyncio.run, migrate()).result()
    return path
