"""Turns DATABASE_URL into an engine whose connections are set up for durability."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import URL, AsyncAdaptedQueuePool, event, exc, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.store.errors import BAD_OPTION, StoreError, explained, is_busy
from bot.store.postgres_options import split_options

WAIT_SECONDS = 5  # for a lock, or for a server to answer
_SCHEMA_LOCK = int.from_bytes(b"fivefoot")
_PRAGMAS = (
    "synchronous = FULL",
    "fullfsync = ON",  # on macOS, a plain fsync leaves the data in the drive's cache
    "foreign_keys = ON",
    "cache_size = -500",  # kB for each connection; the system caches the file too
    "secure_delete = ON",
    f"journal_size_limit = {16 << 20}",
)


def parse_url(text: str) -> URL:
    """Reads a URL in the plain form that hosts hand out, or one that names the driver."""
    try:
        url = make_url(text.strip())
    except (exc.ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() == "sqlite" and not url.host:
        return url.set(drivername="sqlite+aiosqlite")
    if url.get_backend_name() in ("postgresql", "postgres"):
        query = {"ssl" if key == "sslmode" else key: value for key, value in url.query.items()}
        return url.set(drivername="postgresql+asyncpg", query=query)
    raise StoreError(
        "DATABASE_URL names no SQLite or PostgreSQL database. It should look like "
        "sqlite:///fivefoot.db or postgresql://user:password@host/fivefoot."
    )


def is_sqlite(url: URL) -> bool:
    return url.get_backend_name() == "sqlite"


def make_engine(url: URL, statement_seconds: float | None = None) -> AsyncEngine:
    """Makes an engine. On PostgreSQL, a statement times out after `statement_seconds`."""
    if is_sqlite(url):
        # The driver sends BEGIN IMMEDIATE along with a transaction's first INSERT, UPDATE or
        # DELETE. Sending it as a statement of our own would cost three trips to its thread.
        engine = create_async_engine(
            url,
            poolclass=AsyncAdaptedQueuePool,
            pool_size=3,  # one to write, and two to read
            max_overflow=0,
            hide_parameters=True,
            connect_args={"timeout": WAIT_SECONDS, "isolation_level": "IMMEDIATE"},
        )
        event.listen(engine.sync_engine, "connect", _set_pragmas)
        return engine
    with explained():
        plain_url, arguments = split_options(url)
    settings = {"lock_timeout": f"{WAIT_SECONDS}s", "application_name": "fivefoot"}
    try:
        return create_async_engine(
            plain_url,
            pool_pre_ping=True,
            pool_size=8,
            max_overflow=0,
            hide_parameters=True,
            connect_args={
                "timeout": WAIT_SECONDS,
                "command_timeout": statement_seconds,
                "server_settings": settings,
                **arguments,
            },
        )
    except ImportError as error:
        raise StoreError(
            "PostgreSQL needs the asyncpg package. Install Fivefoot with its `postgres` extra."
        ) from error


def _set_pragmas(connection: DBAPIConnection, _: object) -> None:
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


@asynccontextmanager
async def connected(
    engine: AsyncEngine, *, to_write: bool = True
) -> AsyncIterator[AsyncConnection]:
    try:
        connection = await engine.connect()
    except exc.OperationalError:
        # aiosqlite's thread has yet to report back, and prints a traceback if the loop has closed.
        await asyncio.sleep(0.1)
        raise
    except exc.DBAPIError as error:
        if isinstance(refusal := getattr(error.orig, "__cause__", None), ValueError):
            raise StoreError(BAD_OPTION.format(str(refusal).partition("\n")[0])) from error
        raise
    try:
        if to_write and is_sqlite(engine.url):
            await _use_write_ahead_log(connection)
        yield connection
    finally:
        await connection.close()


async def _use_write_ahead_log(connection: AsyncConnection) -> None:
    """Switches to WAL, with retries: SQLite does not wait if two processes do so at once."""
    deadline = asyncio.get_running_loop().time() + WAIT_SECONDS
    while True:
        try:
            await connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        except exc.OperationalError as error:
            if not is_busy(error) or asyncio.get_running_loop().time() > deadline:
                raise
            await asyncio.sleep(0.02)
        else:
            return


@asynccontextmanager
async def changing_schema(connection: AsyncConnection) -> AsyncIterator[None]:
    """Opens a transaction for schema changes, which one process at a time can hold."""
    await connection.rollback()
    async with connection.begin():
        if is_sqlite(connection.engine.url):
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            await connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_SCHEMA_LOCK})")
        yield
