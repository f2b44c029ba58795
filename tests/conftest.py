import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.service import Service


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """An empty SQLite database to copy, which is quicker than migrating."""

    async def migrate():
        await (await Service.open(f"sqlite:///{path}")).close()

    path = tmp_path_factory.mktemp("template") / "empty.db"
    with ThreadPoolExecutor() as thread:  # leaves the tests' own event loop alone
        thread.submit(asyncio.run, migrate()).result()
    return path
