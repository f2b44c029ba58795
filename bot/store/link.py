"""How statements reach a database: the same three calls on SQLite and on PostgreSQL."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol

from sqlalchemy import CompoundSelect, Delete, Insert, Select, Table, Update
from sqlalchemy.dialects import sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

Statement = Select[*tuple[Any, ...]] | CompoundSelect[*tuple[Any, ...]] | Insert | Update | Delete
# A dialect's own `insert`. The two are of different types, but spell ON CONFLICT alike.
InsertInto = Callable[[Table], Any]
Row = Sequence[Any]

_SQLITE = sqlite.dialect(paramstyle="named")


class Prepared:
    """A statement with named parameters, built and compiled once for each kind of database."""

    def __init__(self, statement: Statement | Callable[[InsertInto], Statement]) -> None:
        self._build = statement if callable(statement) else lambda _: statement

    @cached_property
    def for_sqlite(self) -> tuple[str, Mapping[str, Any]]:
        compiled = self._build(sqlite.insert).compile(dialect=_SQLITE)
        return str(compiled), compiled.params or {}

    @cached_property
    def for_postgresql(self) -> Statement:
        from sqlalchemy.dialects import postgresql

        return self._build(postgresql.insert)


def upsert(table: Table) -> Prepared:
    """Insert a whole row, or overwrite the one with its primary key."""

    def build(insert: InsertInto) -> Any:
        into = insert(table)
        others = {c.name: into.excluded[c.name] for c in table.columns if not c.primary_key}
        return into.on_conflict_do_update(index_elements=list(table.primary_key), set_=others)

    return Prepared(build)


def insert_if_new(table: Table) -> Prepared:
    return Prepared(lambda insert: insert(table).on_conflict_do_nothing())


class Link(Protocol):
    async def rows(self, statement: Statement | Prepared, /, **values: object) -> Sequence[Row]: ...

    async def run(self, statement: Statement | Prepared, /, **values: object) -> int:
        """Returns how many rows it changed."""

    async def run_each(self, statement: Prepared, rows: Sequence[Mapping[str, object]]) -> None: ...


async def scalar(link: Link, statement: Statement | Prepared, /, **values: object) -> Any:
    """The first value of the first row, or None."""
    rows = await link.rows(statement, **values)
    return rows[0][0] if rows else None


class SqliteLink:
    """Runs compiled statements at once, so it is for the connection's own thread."""

    def __init__(self, driver: sqlite3.Connection) -> None:
        self.driver = driver

    async def rows(self, statement: Statement | Prepared, /, **values: object) -> Sequence[Row]:
        sql, fixed = _compiled(statement)
        return self.driver.execute(sql, {**fixed, **values}).fetchall()

    async def run(self, statement: Statement | Prepared, /, **values: object) -> int:
        sql, fixed = _compiled(statement)
        return self.driver.execute(sql, {**fixed, **values}).rowcount

    async def run_each(self, statement: Prepared, rows: Sequence[Mapping[str, object]]) -> None:
        if rows:
            sql, fixed = statement.for_sqlite
            self.driver.executemany(sql, [{**fixed, **row} for row in rows])


def _compiled(statement: Statement | Prepared) -> tuple[str, Mapping[str, Any]]:
    if isinstance(statement, Prepared):
        return statement.for_sqlite
    compiled = statement.compile(dialect=_SQLITE, compile_kwargs={"render_postcompile": True})
    return str(compiled), compiled.params or {}


class PostgresqlLink:
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def rows(self, statement: Statement | Prepared, /, **values: object) -> Sequence[Row]:
        return (await self._connection.execute(_built(statement), values)).all()

    async def run(self, statement: Statement | Prepared, /, **values: object) -> int:
        options = {"preserve_rowcount": True}
        result = await self._connection.execute(
            _built(statement), values, execution_options=options
        )
        return result.rowcount

    async def run_each(self, statement: Prepared, rows: Sequence[Mapping[str, object]]) -> None:
        if rows:
            await self._connection.execute(statement.for_postgresql, rows)


def _built(statement: Statement | Prepared) -> Statement:
    return statement.for_postgresql if isinstance(statement, Prepared) else statement
