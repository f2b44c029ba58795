"""Runs SQL statements on a connection, in the same way on SQLite and on PostgreSQL."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any

from sqlalchemy import CompoundSelect, Delete, Dialect, Insert, Select, Table, Update
from sqlalchemy.ext.asyncio import AsyncConnection

Statement = Select[*tuple[Any, ...]] | CompoundSelect[*tuple[Any, ...]] | Insert | Update | Delete
# A dialect's own `insert`. The two are of different types, but spell ON CONFLICT alike.
InsertInto = Callable[[Table], Any]
Row = Sequence[Any]


class Prepared:
    """A statement with named parameters, built once for each kind of database."""

    def __init__(self, statement: Statement | Callable[[InsertInto], Statement]) -> None:
        self._build = statement if callable(statement) else lambda _: statement
        self._built: dict[str, Statement] = {}
        self._compiled: dict[tuple[str, ...], tuple[str, list[str], dict[str, Any]]] = {}

    def for_dialect(self, name: str) -> Statement:
        if name not in self._built:
            self._built[name] = self._build(import_module(f"sqlalchemy.dialects.{name}").insert)
        return self._built[name]

    def as_sql(
        self, dialect: Dialect, rows: Sequence[Mapping[str, object]]
    ) -> tuple[str, list[tuple[object, ...]]]:
        """Returns its SQL, and each row's values in order. Compiling it once speeds up a save."""
        key = (dialect.name, *rows[0])
        if key not in self._compiled:
            sql = self.for_dialect(dialect.name).compile(dialect=dialect, column_keys=[*rows[0]])
            given = sql.construct_params(dict(rows[0])) or {}  # this raises if one is missing
            constants = {name: value for name, value in given.items() if name not in rows[0]}
            self._compiled[key] = (sql.string, sql.positiontup or [], constants)
        text, names, constants = self._compiled[key]
        filled = ({**constants, **row} for row in rows)
        return text, [tuple(row[name] for name in names) for row in filled]


def upsert(table: Table) -> Prepared:
    """Inserts a whole row, or overwrites the one with its primary key."""

    def build(insert: InsertInto) -> Any:
        into = insert(table)
        others = {c.name: into.excluded[c.name] for c in table.columns if not c.primary_key}
        return into.on_conflict_do_update(index_elements=list(table.primary_key), set_=others)

    return Prepared(build)


def insert_if_new(table: Table) -> Prepared:
    return Prepared(lambda insert: insert(table).on_conflict_do_nothing())


class Executor:
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def rows(self, statement: Statement | Prepared, /, **values: object) -> Sequence[Row]:
        return (await self._connection.execute(self._built(statement), values)).all()

    async def run(self, statement: Statement | Prepared, /, **values: object) -> int:
        """Returns how many rows the statement changed."""
        return await self.run_each(statement, [values])

    async def run_each(
        self, statement: Statement | Prepared, rows: Sequence[Mapping[str, object]]
    ) -> int:
        """Runs the statement for each set of values, and returns how many rows that changed.

        PostgreSQL's driver gives that count only for a single set.
        """
        if not rows:
            return 0
        connection = self._connection
        if isinstance(statement, Prepared):
            sql, values = statement.as_sql(connection.dialect, rows)
            return (await connection.exec_driver_sql(sql, values)).rowcount
        options = {"preserve_rowcount": True}
        return (await connection.execute(statement, rows, execution_options=options)).rowcount

    def _built(self, statement: Statement | Prepared) -> Statement:
        if isinstance(statement, Prepared):
            return statement.for_dialect(self._connection.dialect.name)
        return statement


async def scalar(db: Executor, statement: Statement | Prepared, /, **values: object) -> Any:
    """Returns the first value of the first row, or None."""
    rows = await db.rows(statement, **values)
    return rows[0][0] if rows else None
