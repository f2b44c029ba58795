"""What a write on SQLite guarantees, whatever goes wrong around it."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import exc, insert, text

from bot.store import engine, notes
from bot.store.database import Database
from bot.store.errors import StoreError
from bot.store.tables import picture_uses
from tests.store.databases import SERVER, sql

pytestmark = pytest.mark.skipif(bool(SERVER), reason="about SQLite's single writer")


@pytest.fixture
async def database(url, monkeypatch):
    monkeypatch.setattr(engine, "WAIT_SECONDS", 0.05)
    opened = await Database.open(url)
    yield opened
    await opened.close()


@pytest.fixture
def other_program(url):
    with closing(sqlite3.connect(engine.parse_url(url).database, timeout=0)) as connection:
        yield connection


async def test_every_connection_syncs_to_disk_and_checks_foreign_keys(database):
    async def settings(db):
        names = ("journal_mode", "synchronous", "foreign_keys", "secure_delete")
        return [(await db.rows(text(f"PRAGMA {name}")))[0][0] for name in names]

    assert await database.write(settings) == await database.read(settings) == ["wal", 2, 1, 1]


async def test_a_write_that_only_has_read_so_far_locks_out_other_writers(database, other_program):
    async def work(db):
        await notes.get(db, "a")
        other_program.execute("BEGIN IMMEDIATE")

    with pytest.raises(StoreError, match="locked"):
        await database.write(work)


async def test_a_failed_commit_is_not_carried_into_the_next(database, url):
    async def fails_at_commit(db):
        await notes.put(db, "a", "lost")
        await db.run(text("PRAGMA defer_foreign_keys = ON"))
        await db.run(insert(picture_uses).values(kind="table", owner=1, key="", digest="none"))

    with pytest.raises(exc.IntegrityError):
        await database.write(fails_at_commit)
    await database.write(notes.put, "b", "kept")

    assert await sql(url, "SELECT * FROM notes") == [("b", "kept")]


async def test_writes_that_wait_together_wait_only_once_for_a_lock(database, other_program):
    started = []

    async def work(db, key):
        started.append(key)
        await notes.put(db, key, "")

    other_program.execute("BEGIN IMMEDIATE")
    writes = (database.write(work, key) for key in "abc")
    outcomes = await asyncio.gather(*writes, return_exceptions=True)

    assert [type(outcome) for outcome in outcomes] == [StoreError] * 3
    assert started == ["a"]


async def test_a_cancelled_caller_does_not_disturb_a_shared_commit(database, url):
    async def cancels_its_caller(db):
        first.cancel()
        await notes.put(db, "a", "")

    first = asyncio.create_task(database.write(cancels_its_caller))
    await asyncio.create_task(database.write(notes.put, "b", ""))

    assert await sql(url, "SELECT key FROM notes ORDER BY key") == [("a",), ("b",)]


async def test_cancelled_reads_do_not_use_up_the_connections(database):
    await database.write(notes.put, "a", "kept")
    for steps in range(20):
        read = asyncio.create_task(database.read(notes.get, "a"))
        for _ in range(steps):
            await asyncio.sleep(0)
        read.cancel()
        await asyncio.gather(read, return_exceptions=True)

        assert await asyncio.wait_for(database.read(notes.get, "a"), 5) == "kept"


async def test_items_that_wait_together_share_a_call_and_a_bad_one_fails_alone(database, url):
    calls = []

    async def work(db, keys):
        calls.append("".join(keys))
        for key in keys:
            await notes.put(db, key, "")
        if "b" in keys:
            raise KeyError

    writes = (database.write_in_bulk(work, key) for key in "abc")
    outcomes = await asyncio.gather(*writes, return_exceptions=True)

    assert calls[0] == "abc"
    assert [isinstance(outcome, KeyError) for outcome in outcomes] == [False, True, False]
    assert await sql(url, "SELECT key FROM notes ORDER BY key") == [("a",), ("c",)]
