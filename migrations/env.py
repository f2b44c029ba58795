"""Run by Alembic: on the bot's own connection at start, or from the `alembic` command."""

import asyncio
import os

from alembic import context
from sqlalchemy import Connection

from bot.store.engine import changing_schema, connected, make_engine, parse_url
from bot.store.tables import metadata


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    context.run_migrations()


async def connect_and_migrate() -> None:
    engine = make_engine(parse_url(os.environ.get("DATABASE_URL", "")))
    async with connected(engine) as connection, changing_schema(connection):
        await connection.run_sync(migrate)
    await engine.dispose()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    asyncio.run(connect_and_migrate())
