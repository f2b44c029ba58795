"""An open database. It runs the store's functions: a read as it comes, a write all or nothing.

Those functions await nothing but their link, since on SQLite they run in another thread.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import aiosqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store.engine import connected, is_sqlite, make_engine, parse_url
from bot.store.errors import StoreError, explained, sqlstate
from bot.store.link import Link, PostgresqlLink, SqliteLink
from bot.store.schema import bring_up_to_date

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[[Link], Awaitable[T]]

_SQLITE_READERS = 2
_STATEMENT_SECONDS = 30
# A deadlock, or a picture swept away just as it found a use: a second try settles either.
_WORTH_RETRYING = ("40P01", "23503")


class Database(ABC):
    def __init__(self, resources: AsyncExitStack) -> None:
        self._resources = resources

    @staticmethod
    async def open(database_url: str) -> "Database":
        url = parse_url(database_url)
        engine = make_engine(url)
        try:
            with explained():
                async with AsyncExitStack() as stack:
                    stack.push_async_callback(engine.dispose)
                    opener = _Sqlite.connect if is_sqlite(url) else _Postgresql.connect
                    return await opener(engine, stack)
        except StoreError as error:
            where = url.database if is_sqlite(url) else f"{url.database} on {url.host}"
            raise StoreError(f"{error} (The database is {where}.)") from error

    async def read(
        self, work: Callable[Concatenate[Link, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Each statement sees the latest commit, so two of them may see different ones."""
        with explained():
            return await self._read(lambda link: work(link, *args, **kwargs))

    async def write(
        self, work: Callable[Concatenate[Link, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """On disk when it returns, and rolled back if it raises. `work` may be run again."""
        with explained():
            return await self._write(lambda link: work(link, *args, **kwargs))

    async def close(self) -> None:
        await self._resources.aclose()

    @abstractmethod
    async def _read(self, work: Work[T]) -> T: ...

    @abstractmethod
    async def _write(self, work: Work[T]) -> T: ...


class _Postgresql(Database):
    def __init__(self, resources: AsyncExitStack, engine: AsyncEngine) -> None:
        super().__init__(resources)
        self._engine = engine
        self._reader = engine.execution_options(isolation_level="AUTOCOMMIT")

    @classmethod
    async def connect(cls, engine: AsyncEngine, stack: AsyncExitStack) -> Database:
        async with connected(engine) as connection:
            await bring_up_to_date(connection)
        await engine.dispose()
        # A migration may take as long as it needs; a command may not.
        serving = make_engine(engine.url, _STATEMENT_SECONDS)
        stack.push_async_callback(serving.dispose)
        return cls(stack.pop_all(), serving)

    async def _read(self, work: Work[T]) -> T:
        async with self._reader.connect() as connection:
            return await work(PostgresqlLink(connection))

    async def _write(self, work: Work[T], retries: int = 2) -> T:
        try:
            async with self._engine.begin() as connection:
                return await work(PostgresqlLink(connection))
        except Exception as error:
            if not retries or sqlstate(error) not in _WORTH_RETRYING:
                raise
        return await self._write(work, retries - 1)


@dataclass(eq=False)
class _Write:
    work: Work[Any]
    outcome: asyncio.Future[Any]


class _Sqlite(Database):
    """One writer, which commits together all that queued up while it was busy."""

    def __init__(
        self,
        resources: AsyncExitStack,
        writer: aiosqlite.Connection,
        readers: list[aiosqlite.Connection],
    ) -> None:
        super().__init__(resources)
        self._writer = writer
        self._readers = dict.fromkeys(readers, 0)  # how many reads each is serving
        self._queue: list[_Write] = []
        self._draining: asyncio.Task[None] | None = None

    @classmethod
    async def connect(cls, engine: AsyncEngine, stack: AsyncExitStack) -> Database:
        first = await stack.enter_async_context(connected(engine))
        await bring_up_to_date(first)
        # A database in memory exists for one connection only.
        count = 0 if engine.url.database in (None, "", ":memory:") else _SQLITE_READERS
        others = [await stack.enter_async_context(connected(engine)) for _ in range(count)]
        writer, *readers = [await _driver(connection) for connection in (first, *others)]
        return cls(stack.pop_all(), writer, readers)

    async def close(self) -> None:
        if self._draining:
            await self._draining
        await super().close()

    async def _read(self, work: Work[T]) -> T:
        if not self._readers:
            return await self._write(work)
        reader = min(self._readers, key=self._readers.__getitem__)
        self._readers[reader] += 1
        try:
            return await _in_its_thread(reader, work)
        finally:
            self._readers[reader] -= 1

    async def _write(self, work: Work[T]) -> T:
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._queue.append(_Write(work, outcome))
        if self._draining is None:
            self._draining = asyncio.create_task(self._drain())
        return await outcome

    async def _drain(self) -> None:
        try:
            while self._queue:
                batch, self._queue = self._queue, []
                await self._commit(batch)
        finally:
            self._draining = None

    async def _commit(self, batch: list[_Write]) -> None:
        under_way: _Write | None = None

        async def transaction(link: SqliteLink) -> list[object]:
            nonlocal under_way
            results = []
            link.driver.execute("BEGIN IMMEDIATE")
            with link.driver:
                for under_way in batch:
                    result = await under_way.work(link)
                    results.append(result)
                under_way = None
            return results

        try:
            results = await _in_its_thread(self._writer, transaction)
        except Exception as error:
            # A write that fails is answered alone, and the others of its batch go round again.
            failed = [under_way] if under_way else batch
            self._queue[:0] = [write for write in batch if write not in failed]
            for write in failed:
                if not write.outcome.done():
                    write.outcome.set_exception(error)
        else:
            for write, result in zip(batch, results, strict=True):
                if not write.outcome.done():
                    write.outcome.set_result(result)


async def _in_its_thread(
    connection: aiosqlite.Connection, work: Callable[[SqliteLink], Awaitable[T]]
) -> T:
    """All of `work` in one trip: each trip waits its turn at the GIL and then at the event loop.

    aiosqlite has no public way to do that, which is one reason why its version is pinned.
    """

    def to_the_end() -> Any:
        try:
            next(work(SqliteLink(connection._conn)).__await__())
        except StopIteration as finished:
            return finished.value
        raise RuntimeError("The store's functions may await nothing but their link.")

    result: T = await connection._execute(to_the_end)  # type: ignore[no-untyped-call]
    return result


async def _driver(connection: AsyncConnection) -> aiosqlite.Connection:
    return cast(aiosqlite.Connection, (await connection.get_raw_connection()).driver_connection)
