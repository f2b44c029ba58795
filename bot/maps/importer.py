"""Reading uploads without holding up the bot: each in a process of its own, a few at a time."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from weakref import WeakKeyDictionary

import msgspec

from bot.game import limits
from bot.game.errors import RefusedError
from bot.maps import worker
from bot.maps.imported import Imported
from bot.maps.packs import WhichSceneError
from bot.maps.reading import Request, read_map
from bot.maps.sniffing import picture_format
from bot.maps.worker import Job, JobResult

# A file is fetched only when its turn comes, so those that wait take no memory.
Fetch = Callable[[], Awaitable[bytes]]

AT_ONCE = 2
# A text file this small is quick to read, so it gets a thread instead of a process.
_SMALL_BYTES = 16_000
_PASSED_ON = ("PATH", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX", "SYSTEMROOT")


class _Queue:
    def __init__(self) -> None:
        self.length = 0
        self.places = asyncio.Semaphore(AT_ONCE)


_queues: WeakKeyDictionary[asyncio.AbstractEventLoop, _Queue] = WeakKeyDictionary()


async def import_map(fetch: Fetch, request: Request, fetch_art: Fetch | None = None) -> Imported:
    async with _turn():
        data = await fetch()
        art = await fetch_art() if fetch_art else b""
        if not art and _is_small_text(data):
            return await asyncio.to_thread(read_map, data, request)
        answer = await _run(Job("map", len(data), request), (data, art))
    assert answer.imported is not None
    return answer.imported


async def import_token_art(fetch: Fetch) -> bytes:
    async with _turn():
        data = await fetch()
        if picture_format(data) is None:
            raise RefusedError("That file is not a picture. Token art is a PNG, JPEG or WebP.")
        return (await _run(Job("token art", len(data)), (data,))).art


def _is_small_text(data: bytes) -> bool:
    return len(data) <= _SMALL_BYTES and not picture_format(data) and b"{" not in data


@asynccontextmanager
async def _turn() -> AsyncIterator[None]:
    queue = _queues.setdefault(asyncio.get_running_loop(), _Queue())
    if queue.length >= limits.WAITING_IMPORTS:
        raise RefusedError(
            f"{limits.WAITING_IMPORTS} files are waiting to be read, which is the limit. "
            "Try again in a minute."
        )
    queue.length += 1
    try:
        async with queue.places:
            yield
    finally:
        queue.length -= 1


def _environment() -> dict[str, str]:
    """Return the worker's environment: the paths to the same code, and none of the secrets."""
    path = [str(Path(__file__).resolve().parents[2]), *filter(None, sys.path)]
    kept = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    return kept | {"PYTHONPATH": os.pathsep.join(path), "OPENBLAS_NUM_THREADS": "1"}


async def _run(job: Job, files: Sequence[bytes]) -> JobResult:
    answer = msgspec.msgpack.decode(await _worker_output(job, files), type=JobResult)
    if answer.refusal is not None and answer.scenes:
        raise WhichSceneError(answer.refusal, answer.scenes)
    if answer.refusal is not None:
        raise RefusedError(answer.refusal)
    return answer


async def _worker_output(job: Job, files: Sequence[bytes]) -> bytes:
    pipe = asyncio.subprocess.PIPE
    command = (sys.executable, "-P", "-m", worker.__name__)
    process = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, stderr=pipe, env=_environment()
    )
    assert process.stdin and process.stdout and process.stderr  # noqa: PT018
    try:
        async with asyncio.timeout(worker.SECONDS):
            output, errors, _ = await asyncio.gather(
                process.stdout.read(),
                process.stderr.read(),
                _feed(process.stdin, (msgspec.json.encode(job) + b"\n", *files)),
            )
            await process.wait()
    except TimeoutError:
        raise RefusedError(worker.TOO_HEAVY) from None
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if process.returncode and process.returncode < 0:  # stopped by the system, for time or memory
        raise RefusedError(worker.TOO_HEAVY)
    if process.returncode:
        raise RuntimeError(f"The import worker failed:\n{errors[-2000:].decode(errors='replace')}")
    return output


async def _feed(pipe: asyncio.StreamWriter, files: Sequence[bytes]) -> None:
    """Write the files in pieces, so that the pipe's buffer never holds a second copy."""
    piece = limits.MIB // 4
    with suppress(ConnectionError):  # the worker has ended, and its exit code will say why
        for data in files:
            for start in range(0, len(data), piece):
                if pipe.is_closing():  # uvloop would raise a RuntimeError
                    return
                pipe.write(data[start : start + piece])
                await pipe.drain()
    pipe.close()
