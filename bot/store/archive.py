"""The backup file: gzip around a line that names the revision, and batches of rows."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from msgspec import DecodeError, Struct, msgpack

from bot.store.errors import StoreError

_MAGIC = b"fivefoot backup "
_LENGTH_BYTES = 4


class Batch(Struct, array_like=True):
    table: str
    columns: list[str]
    rows: list[list[Any]]


@contextmanager
def writing(file: BinaryIO, revision: str) -> Iterator[Callable[[Batch], None]]:
    with gzip.GzipFile("", "wb", 1, file) as stream:

        def write(batch: Batch) -> None:
            data = msgpack.encode(batch)
            stream.write(len(data).to_bytes(_LENGTH_BYTES) + data)

        stream.write(_MAGIC + revision.encode() + b"\n")
        yield write


def is_backup(path: Path) -> bool:
    """Returns whether the file starts like a backup, or is empty."""
    try:
        with gzip.open(path) as stream:
            return stream.read(len(_MAGIC)) in (_MAGIC, b"")
    except (OSError, EOFError, zlib.error):
        return False


def verify(path: Path) -> str:
    """Check the whole file against its checksum. Returns the revision of its tables."""
    with _reading(path) as (revision, stream):
        while stream.read(1 << 20):
            pass
    return revision


def batches(path: Path) -> Iterator[Batch]:
    with _reading(path) as (_, stream):
        while length := stream.read(_LENGTH_BYTES):
            yield msgpack.decode(stream.read(int.from_bytes(length)), type=Batch)


def damaged(path: Path) -> StoreError:
    return StoreError(
        f"{path} is damaged, cut short, or not made by `fivefoot backup`. Nothing has changed; "
        "try another backup."
    )


@contextmanager
def _reading(path: Path) -> Iterator[tuple[str, gzip.GzipFile]]:
    try:
        with gzip.open(path) as stream:
            line = stream.readline(100)
            if not line.startswith(_MAGIC):
                raise gzip.BadGzipFile
            yield line.removeprefix(_MAGIC).strip().decode(errors="replace"), stream
    except (gzip.BadGzipFile, EOFError, zlib.error, DecodeError) as error:
        raise damaged(path) from error
    except OSError as error:
        raise StoreError(f"Cannot read {path}: {error.strerror}. Check the name.") from error
