"""All stored data as one file, which any supported database can take in.

The tables are read as they are, with no migration, so a backup can be made before an upgrade.
A restore builds the tables of the backup's own revision, fills them, and migrates from there.
"""

from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection, MetaData, func, insert, literal, select

from bot.store import archive
from bot.store.engine import changing_schema, connected, is_sqlite, make_engine, parse_url
from bot.store.errors import NEWER, StoreError, explained
from bot.store.schema import VERSION_TABLE, revision_of, upgrade
from bot.store.tables import REVISION, metadata
from bot.store.whole_file import written_whole


async def backup(database_url: str, path: Path) -> int:
    """Write one consistent copy, even while the bot runs. Returns how many channels it holds."""
    url = parse_url(database_url)
    if is_sqlite(url) and not _exists(Path(url.database or "")):
        raise StoreError(f"There is no database at {url.database} to back up. Check DATABASE_URL.")
    if _exists(path) and not archive.is_backup(path):
        raise StoreError(f"{path} exists and is not a backup. Name another file.")
    engine = make_engine(url)
    try:
        with explained():
            async with connected(engine) as connection:
                if is_sqlite(url):
                    await connection.exec_driver_sql("BEGIN")
                else:
                    await connection.execution_options(isolation_level="REPEATABLE READ")
                return await connection.run_sync(_write_file, path)
    finally:
        await engine.dispose()


async def restore(database_url: str, path: Path, *, replace: bool = False) -> int:
    """Load a backup, all or nothing. A database that holds data is refused unless `replace`."""
    revision = archive.verify(path)
    engine = make_engine(parse_url(database_url))
    try:
        with explained():
            async with connected(engine) as connection, changing_schema(connection):
                await upgrade(connection, REVISION)
                await connection.run_sync(_clear, replace)
                await upgrade(connection, revision)
                channels = await connection.run_sync(_fill, path)
                await upgrade(connection, REVISION)
                return channels
    finally:
        await engine.dispose()


def _exists(path: Path) -> bool:
    return path.is_file()


def _our_tables(connection: Connection) -> MetaData:
    """Reflects Fivefoot's tables as they are now, and ignores any others in the database."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in metadata.tables or name == VERSION_TABLE)
    return found


def _channel_count(connection: Connection, tables: MetaData) -> int:
    return connection.scalar(select(func.count()).select_from(tables.tables["channels"])) or 0


def _write_file(connection: Connection, path: Path) -> int:
    """Writes the backup, replacing an earlier one only once the new one is whole and on disk."""
    revision = revision_of(connection)
    if revision is None:
        raise StoreError("That database holds no Fivefoot data to back up. Check DATABASE_URL.")
    if revision > REVISION:
        raise StoreError(NEWER)
    tables = _our_tables(connection)
    try:
        with written_whole(path) as file:
            _dump(connection, tables, revision, file)
    except OSError as error:
        cause = error.strerror or "the write failed"
        raise StoreError(f"Cannot write {path}: {cause}. Name another place for it.") from error
    return _channel_count(connection, tables)


def _dump(connection: Connection, tables: MetaData, revision: str, file: BinaryIO) -> None:
    with archive.writing(file, revision) as write:
        for table in tables.sorted_tables:
            if table.name != VERSION_TABLE:
                columns = [str(column.name) for column in table.columns]
                size = 1 if table.name == "pictures" else 200
                result = connection.execute(select(table).execution_options(yield_per=size))
                for rows in result.partitions():
                    write(archive.Batch(str(table.name), columns, [list(row) for row in rows]))


def _clear(connection: Connection, replace: bool) -> None:
    tables = _our_tables(connection)
    data = [table for table in tables.sorted_tables if table.name not in (VERSION_TABLE, "notes")]
    if not replace and any(
        connection.scalar(select(literal(1)).select_from(t).limit(1)) for t in data
    ):
        raise StoreError(
            "That database already holds data, which a restore would erase. Point DATABASE_URL "
            "at an empty one, or add --replace."
        )
    tables.drop_all(connection)


def _fill(connection: Connection, path: Path) -> int:
    tables = _our_tables(connection)
    for batch in archive.batches(path):
        table = tables.tables.get(batch.table)
        if table is None or set(batch.columns) != set(table.columns.keys()):
            raise archive.damaged(path)
        rows = [dict(zip(batch.columns, row, strict=True)) for row in batch.rows]
        connection.execute(insert(table), rows)
    return _channel_count(connection, tables)
