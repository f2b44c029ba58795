"""From DATABASE_URL to connections that are set up for durability."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import URL, NullPool, exc, make_url
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.store.errors import StoreError

WAIT_SECONDS = 5  # for a lock, or for a server to answer
_SCHEMA_LOCK = int.from_bytes(b"fivefoot")
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
    f"journal_size_limit = {16 << 20}",
)


def parse_url(text: str) -> URL:
    """Takes the plain forms that hosts hand out, as well as those that name the driver."""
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
    """With `statement_seconds`, a server that falls silent is given up on after that long."""
    if is_sqlite(url):
        # Autocommit stops the driver from opening transactions: ours begin IMMEDIATE.
        return create_async_engine(
            url,
            isolation_level="AUTOCOMMIT",
            poolclass=NullPool,
            hide_parameters=True,
            connect_args={"timeout": WAIT_SECONDS},
        )
    settings = {"lock_timeout": f"{WAIT_SECONDS}s", "application_name": "fivefoot"}
    try:
        return create_async_engine(
            url,
            pool_pre_ping=True,
            pool_size=8,
            max_overflow=0,
            hide_parameters=True,
            connect_args={
                "timeout": WAIT_SECONDS,
                "command_timeout": statement_seconds,
                "server_settings": settings,
            },
        )
    except ImportError as error:
        raise StoreError(
            "PostgreSQL needs the asyncpg package. Install Fivefoot with its `postgres` extra."
        ) from error


@asynccontextmanager
async def connected(engine: AsyncEngine) -> AsyncIterator[AsyncConnection]:
    try:
        connection = await engine.connect()
    except exc.OperationalError:
        # aiosqlite's thread has yet to report back, and prints a traceback if the loop has closed.
        await asyncio.sleep(0.1)
        raise
    try:
        if is_sqlite(engine.url):
            for pragma in _PRAGMAS:
                await _insist(connection, f"PRAGMA {pragma}")
        yield connection
    finally:
        await connection.close()


async def _insist(connection: AsyncConnection, sql: str) -> None:
    """SQLite does not wait its turn when two processes put a new file into WAL at once."""
    deadline = asyncio.get_running_loop().time() + WAIT_SECONDS
    while True:
        try:
            await connection.exec_driver_sql(sql)
        except exc.OperationalError as error:
            busy = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
            if not busy or asyncio.get_running_loop().time() > deadline:
                raise
            await asyncio.sleep(0.02)
        else:
            return


@asynccontextmanager
async def changing_schema(connection: AsyncConnection) -> AsyncIterator[None]:
    """One transaction, for one process at a time."""
    await connection.rollback()
    async with connection.begin():
        if is_sqlite(connection.engine.url):
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            await connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_SCHEMA_LOCK})")
        yield
