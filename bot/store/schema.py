"""Bringing a database's tables up to date."""

import asyncio
from pathlib import Path
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, inspect, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.engine import changing_schema
from bot.store.errors import NEWER, StoreError
from bot.store.tables import REVISION

VERSION_TABLE = "alembic_version"

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package once installed; beside it in a checkout.
MIGRATIONS = _PACKAGE / "migrations"
if not MIGRATIONS.is_dir():
    MIGRATIONS = _PACKAGE.parent / "migrations"

# Alembic keeps the migration under way in module globals.
_alembic_locks: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


async def bring_up_to_date(connection: AsyncConnection) -> None:
    if await connection.run_sync(revision_of) != REVISION:
        async with changing_schema(connection):
            await upgrade(connection, REVISION)


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))  # type: ignore[no-any-return]


async def upgrade(connection: AsyncConnection, revision: str) -> None:
    """Migrates the tables to a revision. Call it within `changing_schema`."""
    if await connection.run_sync(revision_of) != revision:
        async with _alembic_locks.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
            await connection.run_sync(_run_alembic, revision)


def _run_alembic(connection: Connection, revision: str) -> None:
    # Imported only when there is work for it: it would slow every start.
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if not {revision_of(connection), revision} <= {None, *known}:
        raise StoreError(NEWER)
    command.upgrade(config, revision)
