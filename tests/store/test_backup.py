import asyncio
import gzip
import subprocess
import sys

import pytest

from bot.service import StoreError, backup, restore
from bot.store.tables import REVISION, metadata
from bot.store.whole_file import written_whole
from tests.store.databases import fresh_database, sql
from tests.store.table import ANN, ARIA, DM, Table, hours, question, sample, up


@pytest.fixture
def file(tmp_path):
    return tmp_path / "table.backup"


async def contents(url):
    return {name: set(await sql(url, f"SELECT * FROM {name}")) for name in metadata.tables}


async def test_every_table_survives_a_round_trip_through_sqlite(table, url, file, tmp_path):
    service = table.service
    await table.paint(b"red")
    await table.change(lambda state: hours(remind=1)(up(ARIA)(state)))
    await table.step(messages=[question()])
    await table.undo()
    await service.save_encounter(DM, "Crypt", await table.state())
    await service.set_unit(ANN, "feet")
    await service.set_note("commands", "abc")
    await service.left(7)
    original = await contents(url)
    assert all(original.values())

    halfway = f"sqlite:///{tmp_path}/halfway.db"
    async with fresh_database(tmp_path) as destination:
        for source, target in ((url, halfway), (halfway, destination)):
            assert await backup(source, file) == await restore(target, file) == 1
            assert await contents(target) == original


async def test_a_backup_made_during_play_is_consistent(table, url, file, tmp_path, open_service):
    copying = asyncio.create_task(backup(url, file))
    while not copying.done():
        await table.step()
    await copying
    copy = f"sqlite:///{tmp_path}/copy.db"
    await restore(copy, file)

    [(entries,)] = await sql(copy, "SELECT count(*) FROM journal")
    assert await sql(copy, "SELECT version FROM channels") == [(entries,)]
    assert await Table(await open_service(copy)).column() == entries - 1


async def test_a_restore_erases_data_only_when_told_to(table, url, file):
    await backup(url, file)
    await table.step()

    with pytest.raises(StoreError, match="--replace"):
        await restore(url, file)
    assert await table.column() == 1
    await restore(url, file, replace=True)
    assert await table.state() == sample()


async def test_a_bad_file_is_refused_with_nothing_lost(table, url, file):
    await backup(url, file)
    good = file.read_bytes()
    plain = gzip.decompress(good)
    await table.step()
    before = await contents(url)

    for bad, cause in (
        (b"", "damaged"),
        (b"{}", "damaged"),
        (good[:-9], "damaged"),
        (good[:99] + bytes([good[99] ^ 1]) + good[100:], "damaged"),
        (gzip.compress(plain[:-9]), "damaged"),
        (gzip.compress(plain.replace(b"journal_bytes", b"journal_bites")), "damaged"),
        (gzip.compress(plain.replace(REVISION.encode(), b"9999", 1)), "newer version"),
    ):
        file.write_bytes(bad)
        with pytest.raises(StoreError, match=cause):
            await restore(url, file, replace=True)
    assert await contents(url) == before


async def test_a_backup_overwrites_no_other_kind_of_file(table, url, file):
    file.write_text("My campaign notes")

    with pytest.raises(StoreError, match="not a backup"):
        await backup(url, file)
    assert file.read_text() == "My campaign notes"


async def test_a_wrong_path_is_named(table, url, file, tmp_path):
    with pytest.raises(StoreError, match=r"no database at .*absent\.db"):
        await backup(f"sqlite:///{tmp_path}/absent.db", file)
    with pytest.raises(StoreError, match=r"Cannot write .*nowhere"):
        await backup(url, tmp_path / "nowhere" / "a")
    with pytest.raises(StoreError, match=r"Cannot read .*table\.backup"):
        await restore(url, file)


KILLED_WHILE_WRITING = """
import os, pathlib, sys
from bot.store.whole_file import written_whole

with written_whole(pathlib.Path(sys.argv[1])) as file:
    file.write(b"the DM's secrets")
    file.flush()
    os._exit(9)
"""


def test_a_killed_backup_leaves_only_the_earlier_one(file):
    file.write_bytes(b"earlier")

    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, file], check=False)

    assert killed.returncode == 9
    assert {each: each.read_bytes() for each in file.parent.iterdir()} == {file: b"earlier"}


@pytest.mark.parametrize("can_link", [True, False])
def test_a_finished_backup_replaces_the_earlier_one_and_its_leftovers(file, monkeypatch, can_link):
    def refuse(*_, **__):
        raise OSError

    file.write_bytes(b"earlier")
    file.with_name(f".{file.name}.partial").write_bytes(b"left over")
    if not can_link:
        monkeypatch.setattr("os.link", refuse)

    with written_whole(file) as draft:
        draft.write(b"later")

    assert {each: each.read_bytes() for each in file.parent.iterdir()} == {file: b"later"}
    assert sys.platform == "win32" or file.stat().st_mode & 0o077 == 0
