"""An open database, which runs the store's functions. Each write is all or nothing."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import aiosqlite
from sqlalchemy import URL
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store.engine import connected, is_sqlite, make_engine, parse_url
from bot.store.errors import StoreError, explained, is_busy, sqlstate
from bot.store.schema import bring_up_to_date
from bot.store.statements import Executor, Prepared, Row, Statement

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[[Executor], Awaitable[T]]
BulkWork = Callable[[Executor, Sequence[T]], Awaitable[None]]

_STATEMENT_SECONDS = 30
# A deadlock, or a picture deleted as unused just as it was used again. A retry fixes both.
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
                    if is_sqlite(url):
                        return await _Sqlite.connect(engine, stack)
                    return await _Postgresql.connect(url, engine, stack)
        except StoreError as error:
            where = url.database if is_sqlite(url) else f"{url.database} on {url.host}"
            raise StoreError(f"{error} (The database is {where}.)") from error

    async def read(
        self,
        work: Callable[Concatenate[Executor, P], Awaitable[T]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Runs `work` outside a transaction, so each of its statements sees the latest commit."""
        with explained():
            return await self._read(lambda db: work(db, *args, **kwargs))

    async def write(
        self,
        work: Callable[Concatenate[Executor, P], Awaitable[T]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Runs `work` in a transaction that is on disk on return. `work` may be run again."""
        with explained():
            return await self._write(lambda db: work(db, *args, **kwargs))

    async def write_in_bulk(self, work: BulkWork[T], item: T) -> None:
        """Writes one item. On SQLite, items that wait together go to one call of `work`.

        If that call fails, each item is tried alone, so every caller gets its own outcome.
        """
        with explained():
            await self._write_in_bulk(work, item)

    async def close(self) -> None:
        await self._resources.aclose()

    async def _write_in_bulk(self, work: BulkWork[T], item: T) -> None:
        await self._write(lambda db: work(db, [item]))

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
    async def connect(cls, url: URL, engine: AsyncEngine, stack: AsyncExitStack) -> Database:
        async with connected(engine) as connection:
            await bring_up_to_date(connection)
        await engine.dispose()
        # A migration may take as long as it needs; a command may not.
        serving = make_engine(url, _STATEMENT_SECONDS)
        stack.push_async_callback(serving.dispose)
        return cls(stack.pop_all(), serving)

    async def _read(self, work: Work[T]) -> T:
        async with self._reader.connect() as connection:
            return await work(Executor(connection))

    async def _write(self, work: Work[T], retries: int = 2) -> T:
        try:
            async with self._engine.begin() as connection:
                return await work(Executor(connection))
        except Exception as error:
            if not retries or sqlstate(error) not in _WORTH_RETRYING:
                raise
        return await self._write(work, retries - 1)


@dataclass(eq=False)
class _Write:
    """A queued call of `work` on some items, with a future for the caller of each."""

    work: Callable[[Executor, Sequence[Any]], Awaitable[Any]]
    takes_more: bool = False
    items: list[Any] = field(default_factory=list)
    outcomes: list[asyncio.Future[Any]] = field(default_factory=list)

    def split(self) -> list["_Write"]:
        callers = zip(self.items, self.outcomes, strict=True)
        return [_Write(self.work, False, [item], [outcome]) for item, outcome in callers]

    def waiting(self) -> list[asyncio.Future[Any]]:
        return [outcome for outcome in self.outcomes if not outcome.done()]


class _Sqlite(Database):
    """SQLite allows one writer at a time, so writes queue up and waiting ones share a commit."""

    def __init__(self, resources: AsyncExitStack, writer: AsyncConnection) -> None:
        super().__init__(resources)
        self._writer = writer
        self._in_memory = writer.engine.url.database in (None, "", ":memory:")
        self._queue: list[_Write] = []
        self._draining: asyncio.Task[None] | None = None

    @classmethod
    async def connect(cls, engine: AsyncEngine, stack: AsyncExitStack) -> Database:
        writer = await stack.enter_async_context(connected(engine))
        await bring_up_to_date(writer)
        await writer.rollback()
        return cls(stack.pop_all(), writer)

    async def close(self) -> None:
        if self._draining:
            await self._draining
        await super().close()

    async def _read(self, work: Work[T]) -> T:
        if self._in_memory:  # such a database exists for one connection only
            return await self._write(work)
        async with self._writer.engine.connect() as connection:
            return await work(Executor(connection))

    async def _write(self, work: Work[T]) -> T:
        self._queue.append(write := _Write(lambda db, _: work(db)))
        return cast(T, await self._wait_for(write, None))

    async def _write_in_bulk(self, work: BulkWork[T], item: T) -> None:
        # Each statement costs three trips to the driver's thread, and under load each trip waits
        # for the event loop. Sharing statements is what lets a writer that is behind catch up.
        write = next((w for w in self._queue if w.takes_more and w.work is work), None)
        if write is None:
            self._queue.append(write := _Write(work, takes_more=True))
        await self._wait_for(write, item)

    def _wait_for(self, write: _Write, item: object) -> asyncio.Future[Any]:
        write.items.append(item)
        write.outcomes.append(asyncio.get_running_loop().create_future())
        if self._draining is None:
            # A task of its own, so that a cancelled caller cannot interrupt a shared transaction.
            self._draining = asyncio.create_task(self._drain())
        return write.outcomes[-1]

    async def _drain(self) -> None:
        try:
            while self._queue:
                batch, self._queue = self._queue, []
                await self._commit(batch)
        finally:
            self._draining = None

    async def _commit(self, batch: list[_Write]) -> None:
        results: list[object] = []
        try:
            await self._run_in_a_transaction(batch, results)
        except Exception as error:
            if is_busy(error) or len(results) == len(batch):  # the lock or the commit failed
                failed = batch
            else:  # one write failed, and the others are queued again
                failed = [batch.pop(len(results))]
                if len(failed[0].items) > 1:
                    batch += failed.pop().split()
                self._queue[:0] = batch
            for write in failed:
                for outcome in write.waiting():
                    outcome.set_exception(error)
        else:
            for write, result in zip(batch, results, strict=True):
                for outcome in write.waiting():
                    outcome.set_result(result)

    async def _run_in_a_transaction(self, batch: list[_Write], results: list[object]) -> None:
        """Adds each write's result to `results`, which so tells how far a failed batch got."""
        db = _LockingExecutor(self._writer)
        try:
            for write in batch:
                results.append(await write.work(db, write.items))  # noqa: PERF401
            await self._writer.commit()
        except BaseException:
            await _roll_back(self._writer)
            raise


async def _driver_of(connection: AsyncConnection) -> aiosqlite.Connection:
    return cast(aiosqlite.Connection, (await connection.get_raw_connection()).driver_connection)


async def _roll_back(connection: AsyncConnection) -> None:
    await connection.rollback()
    # SQLite may keep a transaction open after a failed COMMIT, and SQLAlchemy leaves it so.
    if not connection.invalidated and (driver := await _driver_of(connection)).in_transaction:
        await driver.rollback()


class _LockingExecutor(Executor):
    """Takes SQLite's write lock before a read too, so that what a write has read stays true."""

    async def rows(self, statement: Statement | Prepared, /, **values: object) -> Sequence[Row]:
        if not (await _driver_of(self._connection)).in_transaction:
            await self._connection.exec_driver_sql("BEGIN IMMEDIATE")
        return await super().rows(statement, **values)
