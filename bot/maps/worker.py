"""The short-lived process that reads one upload: `python -m bot.maps.worker`.

Standard input has a Job as a line of JSON, then the file, then any artwork. Standard output gets
a JobResult as MessagePack. Whatever memory the work took goes back when the process ends.
"""

import os
import sys
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from bot.game import limits
from bot.game.errors import RefusedError
from bot.maps.imported import Imported
from bot.maps.packs import SceneMenu, WhichSceneError
from bot.maps.reading import Request, read_map

SECONDS = 30
MEMORY_BYTES = 1024 * limits.MIB
TOO_HEAVY = (
    "That file takes too much time or memory to read. Save it smaller, or shrink it on your own "
    "computer with “fivefoot convert FILE -o small.json”."
)


class Job(Struct, frozen=True):
    task: Literal["map", "token art"]
    length: int
    request: Request = Request()


class JobResult(Struct, frozen=True):
    imported: Imported | None = None
    art: bytes = b""
    refusal: str | None = None
    scenes: SceneMenu | None = None  # to choose from, after a refusal


def work(job: Job, data: bytes, art: bytes) -> JobResult:
    try:
        if job.task == "map":
            return JobResult(read_map(data, job.request, art))
        from bot.maps.pictures import make_token_art

        return JobResult(art=make_token_art(data))
    except WhichSceneError as refusal:
        return JobResult(refusal=str(refusal), scenes=refusal.menu)
    except RefusedError as refusal:
        return JobResult(refusal=str(refusal))
    except MemoryError:
        return JobResult(refusal=TOO_HEAVY)


def _limit_resources() -> None:
    """Lower this process's priority, and cap its memory and CPU time in case the bot dies."""
    if sys.platform == "win32":
        return
    import resource

    os.nice(10)
    for limit, most in ((resource.RLIMIT_DATA, MEMORY_BYTES), (resource.RLIMIT_CPU, SECONDS)):
        with suppress(ValueError, OSError):  # the host's own limit is already lower
            resource.setrlimit(limit, (most, most))


def main() -> None:
    _limit_resources()
    source = sys.stdin.buffer
    job = msgspec.json.decode(source.readline(), type=Job)
    answer = work(job, source.read(job.length), source.read())
    sys.stdout.buffer.write(msgspec.msgpack.encode(answer))


if __name__ == "__main__":
    main()
