"""Checks that the bot could use a database, without creating, migrating or writing to it."""

import os
from pathlib import Path

from sqlalchemy import URL, Connection, inspect, text

from bot.store import errors
from bot.store.engine import connected, is_sqlite, make_engine, parse_url
from bot.store.errors import StoreError, explained
from bot.store.schema import revision_of
from bot.store.tables import REVISION, metadata


async def check_database(database_url: str) -> str:
    """Returns a sentence about the database, or raises StoreError with what to fix."""
    url = parse_url(database_url)
    name = url.database if is_sqlite(url) else f"{url.database} on {url.host}"
    if is_sqlite(url) and not _file_exists(url):
        return f"{name} will be created at the first start."
    engine = make_engine(url)
    try:
        with explained():
            async with connected(engine, to_write=False) as connection:
                revision = await connection.run_sync(_checked_revision)
    finally:
        await engine.dispose()
    if revision == REVISION:
        return f"{name} is up to date."
    return f"{name} will be {'upgraded' if revision else 'set up'} at the next start."


def _file_exists(url: URL) -> bool:
    """Raises StoreError unless the bot may write the file, and its log in the same folder."""
    if url.database in (None, "", ":memory:"):
        raise StoreError("DATABASE_URL names no file, so every game would be lost at a restart.")
    path = Path(str(url.database))
    with explained():
        usable = path.parent.is_dir() and os.access(path.parent, os.W_OK | os.X_OK)
        if not usable or (path.exists() and not (path.is_file() and os.access(path, os.W_OK))):
            raise StoreError(f"{errors.NO_ACCESS} (The database is {path}.)")
        return path.exists()


def _checked_revision(connection: Connection) -> str | None:
    revision = revision_of(connection)
    if revision and revision > REVISION:
        raise StoreError(errors.NEWER)
    present = set(inspect(connection).get_table_names()) & set(metadata.tables)
    if (revision == REVISION and present != set(metadata.tables)) or (present and not revision):
        raise StoreError(errors.DAMAGED)
    if is_sqlite(connection.engine.url):
        if connection.scalar(text("PRAGMA quick_check(1)")) != "ok":
            raise StoreError(errors.DAMAGED)
    elif not _may_write(connection, has_tables=bool(revision)):
        raise StoreError(errors.NO_ACCESS)
    return revision


def _may_write(connection: Connection, has_tables: bool) -> bool:
    allowed = (
        "has_table_privilege('channels', 'UPDATE')"
        if has_tables
        else "has_schema_privilege(current_schema(), 'CREATE')"
    )
    writable = "current_setting('transaction_read_only') = 'off'"
    return bool(connection.scalar(text(f"SELECT {allowed} AND {writable}")))
