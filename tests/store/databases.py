"""Fresh databases: SQLite files, or on the PostgreSQL server in TEST_DATABASE_URL."""

import os
import secrets
import shutil
import sqlite3
from contextlib import asynccontextmanager, closing

from bot.store.engine import make_engine, parse_url

SERVER = os.environ.get("TEST_DATABASE_URL")


async def sql(url, statement):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(parse_url(url).database, isolation_level=None)) as connection:
            return connection.execute(statement).fetchall()
    engine = make_engine(parse_url(url))
    async with engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
        result = await connection.exec_driver_sql(statement)
        rows = [tuple(row) for row in result] if result.returns_rows else None
    await engine.dispose()
    return rows


@asynccontextmanager
async def fresh_database(folder, template=None):
    """The URL of an empty database. On SQLite it can start as a copy, to save migrating."""
    name = f"test_{secrets.token_hex(6)}"
    if not SERVER:
        if template:
            shutil.copy(template, folder / f"{name}.db")
        yield f"sqlite:///{folder / name}.db"
        return
    await sql(SERVER, f"CREATE DATABASE {name}")
    try:
        yield parse_url(SERVER).set(database=name).render_as_string(hide_password=False)
    finally:
        await sql(SERVER, f"DROP DATABASE {name} WITH (FORCE)")
