"""Writes a file so that an interruption leaves no part of it behind."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_OWNER_ONLY = 0o600


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    """Yields a file with no name, which replaces `path` once it is complete and on disk.

    The system deletes a file with no name however the process ends, even by SIGKILL.
    """
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        with _nameless_file(path.parent) as file:
            yield file
            file.flush()
            try:
                _link(file, partial)
            except OSError:
                _copy(file, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _nameless_file(folder: Path) -> BinaryIO:
    if sys.platform == "linux":
        with suppress(OSError):  # not every file system has O_TMPFILE
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, _OWNER_ONLY), "w+b")
    return tempfile.TemporaryFile(dir=folder)


def _link(file: BinaryIO, path: Path) -> None:
    """Names the file without copying it, which only Linux can do."""
    descriptors = os.open("/proc/self/fd", os.O_RDONLY)
    try:
        os.fsync(file.fileno())
        os.link(str(file.fileno()), path, src_dir_fd=descriptors)
    finally:
        os.close(descriptors)


def _copy(file: BinaryIO, path: Path) -> None:
    file.seek(0)
    path.touch(_OWNER_ONLY, exist_ok=False)
    with path.open("wb") as copy:
        shutil.copyfileobj(file, copy)
        copy.flush()
        os.fsync(copy.fileno())
