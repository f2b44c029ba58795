import asyncio
import socket
import sqlite3
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from bot.service import Service, StoreError
from bot.store import engine
from bot.store.schema import MIGRATIONS
from bot.store.tables import REVISION, metadata
from tests.store.databases import SERVER, fresh_database, sql
from tests.store.table import Table, sample

on_sqlite = pytest.mark.skipif(bool(SERVER), reason="about SQLite's file")
on_postgresql = pytest.mark.skipif(not SERVER, reason="needs TEST_DATABASE_URL")

OPEN_ON_CUE = """
import asyncio, sys
from bot.service import Service

async def main():
    await (await Service.open(sys.argv[1])).close()

print("ready", flush=True)
sys.stdin.read()
asyncio.run(main())
print("alembic" in sys.modules)
"""


async def test_the_migrations_build_just_the_tables_that_the_code_declares(service, url):
    made = engine.make_engine(engine.parse_url(url))
    async with made.connect() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )
    await made.dispose()

    assert differences == []
    assert ScriptDirectory(str(MIGRATIONS)).get_current_head() == REVISION


@pytest.mark.slow
async def test_of_processes_that_start_together_one_migrates(tmp_path):
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    async with fresh_database(tmp_path) as url:
        command = (sys.executable, "-c", OPEN_ON_CUE, url)
        processes = [
            await asyncio.create_subprocess_exec(*command, cwd=MIGRATIONS.parent, **pipes)
            for _ in range(2)
        ]
        for process in processes:
            await process.stdout.readline()
        outputs = await asyncio.gather(*(process.communicate(b"go") for process in processes))

    assert sorted(output.strip() for output, _ in outputs) == [b"False", b"True"]


async def test_a_database_from_a_newer_version_is_left_alone(table, url):
    await sql(url, "UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(StoreError, match=r"newer version.*Upgrade"):
        await Service.open(url)
    assert await sql(url, "SELECT * FROM alembic_version") == [("9999",)]


async def test_a_damaged_record_is_named_and_the_channel_can_be_forgotten(table, url, open_service):
    await sql(url, "UPDATE records SET value = substr(value, 1, 3) WHERE key = 'tokens/1'")
    restarted = Table(await open_service())

    with pytest.raises(StoreError, match=r"damaged.*restore"):
        await restarted.step()
    await restarted.service.forget_channel(table.channel)
    assert await restarted.state() is None


@pytest.mark.parametrize("typed", ["", "fivefoot.db", "mysql://ann:hunter2@db/x", "sqlite://a.db"])
async def test_a_url_of_another_kind_is_refused_with_examples(typed):
    with pytest.raises(StoreError, match=r"sqlite:///fivefoot\.db") as raised:
        await Service.open(typed)
    assert "hunter2" not in str(raised.value)


def test_a_hosts_postgres_url_is_understood():
    url = engine.parse_url("postgres://ann@db/x?sslmode=require")

    assert str(url) == "postgresql+asyncpg://ann@db/x?ssl=require"


async def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    path = tmp_path / "notes.db"
    path.write_text("Not a database.\n" * 100)

    with pytest.raises(StoreError, match=r"damaged.*notes\.db"):
        await Service.open(f"sqlite:///{path}")
    assert path.read_text() == "Not a database.\n" * 100


async def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(StoreError, match=r"cannot be opened.*nowhere"):
        await Service.open(f"sqlite:///{tmp_path}/nowhere/a.db")


@on_sqlite
async def test_a_locked_database_is_named_and_works_once_free(url, open_service, monkeypatch):
    monkeypatch.setattr(engine, "WAIT_SECONDS", 0.05)
    table = Table(await open_service())
    await table.change(lambda _: sample())

    with closing(sqlite3.connect(engine.parse_url(url).database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="locked by another program"):
            await table.step()
        assert await table.column() == 0
    await table.step()
    assert await table.column() == 1


@on_sqlite
async def test_a_full_disk_is_named_and_loses_nothing(table):
    async def allow(db, pages):
        await db.rows(text(f"PRAGMA max_page_count = {pages}"))

    await table.service._database.write(allow, 1)
    with pytest.raises(StoreError, match="disk is full"):
        await table.paint(bytes(100_000))
    assert await table.state() == sample()

    await table.service._database.write(allow, 10_000)
    await table.paint(bytes(100_000))
    assert (await table.state()).pictures


@on_postgresql
async def test_a_server_that_is_down_is_named():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        port = not_listening.getsockname()[1]
        with pytest.raises(StoreError, match="cannot be reached") as raised:
            await Service.open(f"postgresql://ann:hunter2@127.0.0.1:{port}/fivefoot")
    assert "hunter2" not in str(raised.value)


@on_postgresql
@pytest.mark.parametrize(
    ("mistake", "cause"), [({"username": "nobody"}, "login"), ({"database": "absent"}, "createdb")]
)
async def test_a_mistake_in_the_url_is_named(mistake, cause):
    wrong = engine.parse_url(SERVER).set(**mistake).render_as_string(hide_password=False)

    with pytest.raises(StoreError, match=cause):
        await Service.open(wrong)


@on_postgresql
async def test_dropped_connections_are_made_again(table, url):
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    await sql(url, f"SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity WHERE {others}")

    await table.step()
    assert await table.column() == 1
