"""Uploads are read in a process of their own, a few at a time."""

import asyncio

import pytest

from bot.game import limits
from bot.game.errors import RefusedError
from bot.maps import worker
from bot.maps.importer import import_map
from bot.maps.reading import Request, read_map
from tests.maps import files


def upload(content):
    async def fetch():
        return files.as_bytes(content)

    return fetch


async def test_the_worker_gives_what_reading_directly_gives():
    document = files.uvtt(picture=files.blank_png(120, 60))
    assert await import_map(upload(document), Request()) == files.read(document)


async def test_the_worker_tells_a_map_from_the_artwork_that_follows_it():
    data, art = files.as_bytes(files.foundry()), files.blank_png(120, 60)
    assert await import_map(upload(data), Request(), upload(art)) == read_map(data, Request(), art)


async def test_a_worker_that_overruns_is_killed(monkeypatch):
    started, start = [], asyncio.create_subprocess_exec

    async def watched(*arguments, **options):
        started.append(await start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(asyncio, "create_subprocess_exec", watched)
    monkeypatch.setattr(worker, "SECONDS", 0.01)
    with pytest.raises(RefusedError, match="too much time or memory"):
        await import_map(upload(files.uvtt()), Request())
    assert started[0].returncode < 0


async def test_one_import_too_many_is_refused_and_the_rest_go_on():
    downloaded = asyncio.Event()

    async def slow():
        await downloaded.wait()
        return b"..#"

    count = limits.WAITING_IMPORTS
    waiting = [asyncio.create_task(import_map(slow, Request())) for _ in range(count)]
    await asyncio.sleep(0)
    with pytest.raises(RefusedError, match="10 files are waiting"):
        await import_map(slow, Request())
    downloaded.set()
    assert [files.size_of(each) for each in await asyncio.gather(*waiting)] == [(3, 1)] * count
