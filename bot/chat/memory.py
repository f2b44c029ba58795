"""Tunes the garbage collector for speed, and glibc's allocator, where there is one, for size.

Left alone, glibc gives each thread a heap of its own, and each stays as large as its biggest
picture once made it.
"""

import ctypes
import gc
import mmap
import platform
from pathlib import Path

from bot.game.limits import MIB

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # as in malloc.h
_NEW_OBJECTS_PER_COLLECTION = 10_000  # with Python's 700, every move sets one off
_GROWTH_PER_TRIM = 6 * MIB
_libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Makes all threads share a heap that reuses picture buffers. Call it before any starts."""
    if _libc:
        _libc.mallopt(_ARENA_MAX, 1)
        _libc.mallopt(_MMAP_THRESHOLD, 4 * MIB)
        _libc.mallopt(_TRIM_THRESHOLD, 8 * MIB)


def collect_garbage_seldom() -> None:
    """Keeps collections from holding up replies. Call it once everything is imported."""
    gc.freeze()  # or each full collection walks all that was imported
    gc.set_threshold(_NEW_OBJECTS_PER_COLLECTION)


class Heap:
    """Returns free pages to the system. Taking them back slows the next moves, so it waits."""

    def __init__(self) -> None:
        self._trimmed_to = 0

    def trim_if_grown(self) -> None:
        if _libc and _resident_bytes() > self._trimmed_to + _GROWTH_PER_TRIM:
            _libc.malloc_trim(0)
            self._trimmed_to = _resident_bytes()


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
